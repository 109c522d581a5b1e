"""The providers that we know: their endpoints, default models and free-tier limits."""

from dataclasses import dataclass

from providers.budget import Limits


@dataclass(frozen=True)
class Provider:
    name: str
    title: str
    adapter: str
    """As module:function; it makes an Adapter from an Endpoint. It is imported at first use, since SDKs load slowly."""
    key_variable: str
    key_page: str
    """Empty if it needs no key."""
    url_variable: str
    url: str
    default_models: tuple[str, ...]
    """The default, and then any smaller sibling with a quota of its own."""
    model_prefixes: tuple[str, ...]
    limits: Limits
    longest_reply: float = 900.0
    """In seconds. A model on the user's own processor can need many."""
    is_free: bool = False
    """Its key is used without being asked for, since that can cost nothing."""

    def owns(self, model: str) -> bool:
        return model.lower().startswith(self.model_prefixes)


GROQ = Provider(
    name="groq",
    title="Groq",
    adapter="providers.groq:connect",
    key_variable="GROQ_API_KEY",
    key_page="https://console.groq.com/keys",
    url_variable="GROQ_BASE_URL",
    url="https://api.groq.com",
    default_models=("openai/gpt-oss-120b", "openai/gpt-oss-20b"),
    model_prefixes=("openai/gpt-oss", "qwen/", "llama-", "meta-llama/", "moonshotai/", "groq/"),
    limits=Limits(request=8_000, output=1_500),
    longest_reply=100.0,
    is_free=True,
)
GEMINI = Provider(
    name="gemini",
    title="Gemini",
    adapter="providers.gemini:connect",
    key_variable="GEMINI_API_KEY",
    key_page="https://aistudio.google.com/apikey",
    url_variable="GOOGLE_GEMINI_BASE_URL",
    url="https://generativelanguage.googleapis.com",
    default_models=("gemini-3.8-flash", "gemini-3.5-flash-lite"),
    model_prefixes=("gemini", "models/gemini", "gemma-"),
    limits=Limits(request=60_000, output=4_000),
    longest_reply=100.0,
    is_free=True,
)
OPENAI = Provider(
    name="openai",
    title="OpenAI",
    adapter="providers.openai:connect",
    key_variable="OPENAI_API_KEY",
    key_page="https://platform.openai.com/api-keys",
    url_variable="OPENAI_BASE_URL",
    url="https://api.openai.com/v1",
    default_models=("gpt-5.6-luna",),
    model_prefixes=("gpt-4", "gpt-5", "gpt-6"),
    limits=Limits(request=30_000, output=3_000),
)
OLLAMA = Provider(
    name="ollama",
    title="Ollama",
    adapter="providers.openai:connect",
    key_variable="OLLAMA_API_KEY",
    key_page="",
    url_variable="OLLAMA_BASE_URL",
    url="http://localhost:11434/v1",
    default_models=("gpt-oss:20b",),
    model_prefixes=(),
    # Its default context. Past it, Ollama silently drops the oldest messages, the question among them.
    limits=Limits(request=4_096, output=1_500),
)
HUGGING_FACE = Provider(
    name="huggingface",
    title="Hugging Face",
    adapter="providers.openai:connect",
    key_variable="HF_TOKEN",
    key_page="https://huggingface.co/settings/tokens",
    url_variable="HF_BASE_URL",
    url="https://router.huggingface.co/v1",
    default_models=("openai/gpt-oss-120b",),
    model_prefixes=(),
    limits=Limits(request=30_000, output=3_000),
)
PROVIDERS = {provider.name: provider for provider in (GROQ, GEMINI, OPENAI, OLLAMA, HUGGING_FACE)}
