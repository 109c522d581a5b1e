"""Figures that were calculated, not copied: they stand if the calculator was given figures from the cited sources."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from citations.ledger import Calculation, Document
from citations.text import words
from citations.verdicts import Quote
from citations.wording.figures import CALENDAR, Figure, relation
from citations.wording.sentences import Sentence, Term, index_of

# What arithmetic itself supplies: halves and squares, percentages, and units of time and scale.
_CONSTANTS = (1, 2, 3, 4, 7, 10, 12, 24, 52, 60, 100, 365, 1e3, 1e6, 1e9)
_RELATING = frozenset(
    words("""
    than total combined together sum difference gap times twice average mean per each percent share ratio by from
    increase decrease rose fell grew more less old ago after later earlier remaining equals equivalent
    أكثر أقل أطول أكبر أصغر مجموع إجمالي معا الفرق فرق أضعاف ضعف متوسط لكل نسبة بنسبة زيادة بزيادة بمقدار يعادل
    """)
)
_SCALES = (1, 1e3, 1e6, 1e9, 1e12)
_NUMBER = re.compile(r"\d*\.?\d+(?:e[-+]?\d+)?")


@dataclass(frozen=True)
class Derivation:
    rest: str
    """The claim without its calculated figures."""
    steps: tuple[Calculation, ...]
    quotes: tuple[Quote, ...]


def derive(claim: str, documents: Sequence[Document], calculations: Sequence[Calculation]) -> Derivation | None:
    steps: list[Calculation] = []
    quotes: list[Quote] = []
    sentence = Sentence(claim)
    # Otherwise any sum of a page's figures could stand in for one that the page gives.
    for term in sentence.figures if not _RELATING.isdisjoint(sentence.words) or "%" in sentence.words else ():
        for place, calculation in reversed(list(enumerate(calculations))):
            if _is_its_result(term, calculation) and (grounds := _grounds(calculations[: place + 1], documents)):
                steps += grounds[0]
                quotes += grounds[1]
                claim = claim.replace(term.text, "", 1)
                break
    return Derivation(claim, tuple(dict.fromkeys(steps)), tuple(dict.fromkeys(quotes))) if steps else None


def _is_its_result(term: Term, calculation: Calculation) -> bool:
    if (figure := term.figure) is None or figure.unit in CALENDAR:
        return False
    claimed = replace(figure, value=abs(figure.value), step=figure.step or _last_digit(term))
    scales = (
        (1, 100) if figure.unit == "percent" else [scale for scale in _SCALES if scale <= max(1, claimed.step * 1e3)]
    )
    results = (Figure(0, 0, abs(calculation.result) * scale, figure.unit, figure.size) for scale in scales)
    return any(relation(claimed, result) == "agrees" for result in results)


def _last_digit(term: Term) -> float:
    return 10.0 ** -len(decimals[1]) if (decimals := re.search(r"[.٫](\d+)", term.text)) else 1.0


def _grounds(
    calculations: Sequence[Calculation], documents: Sequence[Document]
) -> tuple[list[Calculation], list[Quote]] | None:
    """The steps that lead to the last calculation, and the sentences that give their inputs."""
    *earlier, last = calculations
    steps, quotes = [], []
    for number in dict.fromkeys(map(float, _NUMBER.findall(last.expression))):
        sources = [n for n, step in enumerate(earlier) if math.isclose(abs(step.result), number, rel_tol=1e-3)]
        if quote := _stated(number, documents):
            quotes.append(quote)
        elif sources and (grounds := _grounds(earlier[: sources[-1] + 1], documents)):
            steps += grounds[0]
            quotes += grounds[1]
        elif number not in (*_CONSTANTS, date.today().year):
            return None
    return ([*steps, last], quotes) if quotes else None


def _stated(number: float, documents: Sequence[Document]) -> Quote | None:
    for document in documents:
        for sentence in index_of(document).sentences:
            values = (abs(term.figure.value) for term in sentence.figures if term.figure)
            if any(math.isclose(value, number * scale) for value in values for scale in _SCALES):
                return Quote(document, sentence.text)
    return None
