"""Everything that `research_agent` offers to programs and plug-ins."""

from providers.budget import Limits
from providers.catalog import Provider
from providers.errors import KeyRefused, ProviderError, QuotaSpent, Transient
from providers.messages import (
    Adapter,
    AssistantMessage,
    Endpoint,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    UserMessage,
)
from research_agent.api import Conversation, Options, check, check_async, research, research_async
from research_agent.errors import ResearchError, SettingsError
from research_agent.events import (
    Checking,
    Event,
    Finished,
    Notice,
    PageRead,
    PartProgress,
    Preview,
    Searching,
    Step,
    Thinking,
    Waiting,
)
from research_agent.report import Claim, Evidence, Report, Source, Usage
from tools.errors import SearchFailed, ToolError
from tools.search import Backend, SearchResult
from tools.search.filters import Filters

__all__ = [
    "Adapter", "AssistantMessage", "Backend", "Checking", "Claim", "Conversation", "Endpoint", "Event", "Evidence",
    "Filters", "Finished", "KeyRefused", "Limits", "Notice", "Options", "PageRead", "PartProgress", "Preview",
    "Provider", "ProviderError", "QuotaSpent", "Reply", "Report", "Request", "ResearchError", "SearchFailed",
    "SearchResult", "Searching", "SettingsError", "Source", "Step", "Thinking", "ToolCall", "ToolError", "ToolResult",
    "Transient", "Usage", "UserMessage", "Waiting", "check", "check_async", "research", "research_async",
]  # fmt: skip
