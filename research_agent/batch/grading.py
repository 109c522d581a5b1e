"""Grading reports against expected answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from citations.markers import MARKER
from citations.wording.sentences import Sentence
from research_agent.report import Report

METHOD = "A report matches if it contains an expected answer as whole words, or the same figure or date."
_ARTICLE = re.compile("^(?:an?|the) ")
_ARABIC_PREFIXES = ("و", "ف", "ب", "ل", "ك")


def matches(report: Report, answers: Sequence[str]) -> bool:
    """A date or figure also matches if a sentence has the same values, written another way."""
    text = MARKER.sub("", report.answer).replace("\\", "")
    written = f" {Sentence(text).wording}"
    for answer in answers:
        expected = Sentence(answer)
        wanted = _ARTICLE.sub("", expected.wording.strip())
        # Arabic joins some words to the next, and Chinese has no spaces at all.
        before = ["", *_ARABIC_PREFIXES] if not wanted.isascii() else [""]
        if wanted and (
            any(f" {prefix}{wanted} " in written for prefix in before) or (max(wanted) > "\u2e80" and wanted in written)
        ):
            return True
        terms = expected.terms
        values = {(term.key, term.unit) for term in terms}
        if (
            terms
            and all(term.figure for term in terms)
            and any(values <= _values(claim.text) for claim in report.claims)
        ):
            return True
    return False


def _values(sentence: str) -> set[tuple[str, str | None]]:
    return {(term.key, term.unit) for term in Sentence(sentence).figures}


@dataclass
class Score:
    provider: str
    questions: int = 0
    failed: int = 0
    matched: int = 0
    sentences: int = 0
    supported: int = 0
    calls: int = 0
    tokens: int = 0
    seconds: float = 0.0

    def add(self, report: Report, answers: Sequence[str]) -> None:
        self.questions += 1
        self.failed += report.status != "complete"
        self.matched += report.status == "complete" and matches(report, answers)
        self.sentences += len(report.claims)
        self.supported += sum(claim.verdict == "supported" for claim in report.claims)
        self.calls += report.usage.model_calls
        self.tokens += report.usage.input_tokens + report.usage.output_tokens
        self.seconds += report.usage.seconds

    def row(self) -> dict[str, str | float]:
        """Calls, tokens and seconds are means a question."""
        count = self.questions
        return {
            "provider": self.provider,
            "questions": count,
            "failed": self.failed,
            "answer_match": round(self.matched / count, 3),
            "supported": round(self.supported / max(1, self.sentences), 3),
            "calls": round(self.calls / count, 1),
            "tokens": round(self.tokens / count),
            "seconds": round(self.seconds / count, 2),
        }
