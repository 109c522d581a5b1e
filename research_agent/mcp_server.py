"""`research` and `check` as tools of the Model Context Protocol. Needs the extra `mcp`."""

from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from research_agent.checking.auditing import parse_report
from research_agent.core import Core
from research_agent.errors import ResearchError
from research_agent.events import Event, Finished
from research_agent.language import parse_language
from research_agent.render.markdown import to_markdown
from research_agent.render.wording import activity
from research_agent.report import Report
from research_agent.services import Services


def server_for(services: Services) -> MCPServer[Any]:
    """Calls share rate budgets and the cache, but each is a conversation of its own. None can name a local file."""
    server: MCPServer[Any] = MCPServer("research-agent", log_level="WARNING")
    read_only = ToolAnnotations(read_only_hint=True, open_world_hint=True)

    @server.tool(annotations=read_only)
    async def research(
        question: str,
        context: Context[Any, Any],
        depth: Literal["quick", "standard", "deep"] | None = None,
        lang: str | None = None,
    ) -> Annotated[CallToolResult, Report]:
        """Search the web and write a short report, with each cited sentence checked against its source."""

        def ask() -> AsyncIterator[Event]:
            core, settings = Core(services), services.settings
            if depth == "deep" and not settings.models:
                raise ToolError("depth deep needs a provider, and the server has none")
            core.settings = replace(
                settings, depth=depth or settings.depth, language=parse_language(lang) if lang else settings.language
            )
            return core.ask(question)

        return await _result(ask, context)

    @server.tool(annotations=read_only)
    async def check(report: str, context: Context[Any, Any]) -> Annotated[CallToolResult, Report]:
        """Audit the text of a Markdown or HTML report: fetch what it cites, and give each sentence a verdict."""
        return await _result(lambda: Core(services).audit(parse_report(report)), context)

    return server


async def _result(start: Callable[[], AsyncIterator[Event]], context: Context[Any, Any]) -> CallToolResult:
    steps = 0
    try:
        async for event in start():
            if isinstance(event, Finished):
                report = event.report
            elif message := activity(event):
                steps += 1
                await context.report_progress(steps, message=message)
    except ResearchError as error:
        raise ToolError(str(error)) from error
    return CallToolResult(
        content=[TextContent(type="text", text=to_markdown(report))], structured_content=report.to_dict()
    )
