"""`--verbose`: a line for each thought, call and result."""

from collections.abc import Iterator

from research_agent.events import Event, PageRead, Searching, Step
from research_agent.render.wording import shortened

_LONGEST = 600


def trace_lines(event: Event) -> Iterator[str]:
    match event:
        case Step(kind, text, tokens, seconds):
            yield (
                f"[{kind}, {tokens:,} tokens, {seconds:.2f} s] {shortened(text, _LONGEST)}"
                if tokens
                else f"[{kind}] {shortened(text, _LONGEST)}"
            )
        case Searching(query):
            yield f"[search] {query}"
        case PageRead(url, problem):
            yield f"[page] {url}: {problem or 'read'}"
