"""Phrases that every rendering of a report shares."""

from research_agent.report import Source, Usage


def source_details(source: Source) -> list[str]:
    extent = {"full": [], "partial": ["read in part"], "snippet": ["snippet only"]}[source.read]
    return [source.site, source.published or "undated", *extent]


def usage_line(usage: Usage) -> str:
    tokens = usage.input_tokens + usage.output_tokens
    return f"Model calls: {usage.model_calls} · tokens: {tokens:,} · searches: {usage.searches} · {usage.seconds:.1f} s"
