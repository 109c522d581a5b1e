"""Phrases that every rendering of a report shares."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from citations.text import one_line, replaced
from research_agent.events import Checking, Event, PageRead, PartProgress, Searching, Thinking, Waiting
from research_agent.report import Claim, Evidence, Report, Source, Usage
from research_agent.translation import translate

_EXTENTS = {"full": [], "partial": ["read in part"], "snippet": ["snippet only"], "none": ["not read"]}


@dataclass(frozen=True)
class Remark:
    """What is said under a report about one of its sentences."""

    label: str
    sentence: str
    reason: str
    evidence: Evidence | None = None


def source_details(source: Source, language: str) -> list[str]:
    return [translate(each, language) for each in (source.site, source.published or "undated", *_EXTENTS[source.read])]


def usage_line(usage: Usage) -> str:
    tokens = usage.input_tokens + usage.output_tokens
    return f"Model calls: {usage.model_calls} · tokens: {tokens:,} · searches: {usage.searches} · {usage.seconds:.1f} s"


def activity(event: Event) -> str | None:
    """What an event says that the work is doing now."""
    match event:
        case Thinking(model):
            return f"Asking {model}"
        case Searching():
            return "Searching"
        case PageRead():
            return "Reading pages"
        case Checking():
            return "Checking sentences against their sources"
        case Waiting(seconds, reason):
            return f"{reason}; trying again in {math.ceil(seconds)} s"
    return None


def part_line(part: PartProgress, language: str) -> str:
    return f"{part.number}. ({translate(part.state, language)}) {part.question}"


def summary_line(report: Report) -> str:
    supported = [claim for claim in report.claims if claim.verdict == "supported"]
    by_wording = sum(claim.checked_by == "wording" for claim in supported)
    counts = len(supported), len(report.claims)
    if not by_wording:
        return f"{counts[0]} of {counts[1]} sentences supported by their sources."
    if by_wording == len(supported):
        return f"{counts[0]} of {counts[1]} sentences supported by their sources (wording matches)."
    return f"{counts[0]} of {counts[1]} sentences supported by their sources (wording matches for {by_wording})."


def remarks(report: Report) -> Iterator[Remark]:
    for claim in report.claims:
        sentence = shortened(claim.text, 110)
        if claim.verdict != "supported":
            evidence = claim.evidence[0] if claim.evidence and claim.verdict == "conflict" else None
            yield Remark(claim.verdict, sentence, claim.reason, evidence)
        if claim.arithmetic:
            yield Remark("calculated", sentence, "; ".join(claim.arithmetic))
        if claim.original:
            yield Remark("corrected", sentence, f"The source did not support the first wording: “{claim.original}”")
        if claim.first_cited:
            yield Remark(
                "marker moved", sentence, f"It first cited {claim.first_cited[0]}, where no support was found."
            )


def with_marks(report: Report, mark: Callable[[Claim], str]) -> str:
    """The answer with a mark after each sentence that is not supported."""
    doubtful = [claim for claim in report.claims if claim.verdict != "supported"]
    marks = map(mark, doubtful)
    return replaced(report.answer, ((claim.span[1], claim.span[1]) for claim in doubtful), lambda _: next(marks))


def shortened(text: str, length: int) -> str:
    text = one_line(text)
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]}…"
