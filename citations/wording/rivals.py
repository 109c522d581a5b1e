"""What all objections share.

One idea serves figures, names and opposites alike: object if the source has a rival in surroundings more like the
claim's than those of the claim's own word. The thresholds are affinities, fitted as docs/checking.md describes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from citations.verdicts import Quote
from citations.wording.alignment import Alignment, Counterpart, Line
from citations.wording.figures import CALENDAR
from citations.wording.lexicon import FILLER
from citations.wording.sentences import Sentence, Term

DOUBTFUL = 0.28
SAME_PLACE = 0.55
MARGIN = 0.2
_SMALLEST_SHARE = 0.2


@dataclass(frozen=True)
class Objection:
    reason: str
    line: Line | None = None
    hard: bool = False
    binding: bool = True
    """False if another choice of words could explain it."""

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return (Quote(self.line.document, self.line.sentence.text),) if self.line else ()


def other_word(theirs: Term, ours: Term) -> str:
    return f"The source says “{theirs.text}” where this says “{ours.text}”."


def other_way_round(first: Term, second: Term) -> str:
    return f"The source has {first.text} and {second.text} the other way round."


def best_affinity(counterparts: Sequence[Counterpart]) -> float:
    return counterparts[0].affinity if counterparts else -1.0


def is_stranger(term: Term, claim: Sentence) -> bool:
    return (
        term.capital
        and term.key not in FILLER
        and term.key not in claim.keys
        and term.key not in claim.initials
        and term.initials not in claim.acronyms
    )


def about_the_same(alignment: Alignment, term: Term, line: Line) -> bool:
    """False if the sentence is about another time or another subject than the term's clause is."""
    found, claim = alignment.found[line], alignment.claim
    their_units = {other.unit for other in line.sentence.figures if other.key not in claim.keys}
    for other in claim.terms:
        if other is term or other in found:
            continue
        same_clause = other.clause == term.clause
        same_date = term.unit in CALENDAR and abs(other.place - term.place) < 5
        # A date alone in its clause, as in "In 2021, …", governs the whole sentence.
        governs = same_clause or not any(each.clause == other.clause for each in found)
        if other.unit in their_units & {*CALENDAR} and governs and not same_date:
            return False
        dates_it = term.unit in CALENDAR and (same_clause or not any(each.clause == term.clause for each in found))
        if dates_it and other.unit in their_units - {*CALENDAR}:
            return False
        if same_clause and other.capital and _names_another(alignment, other, line):
            return False
    return alignment.share(line) >= _SMALLEST_SHARE and not line.sentence.is_hedged


def _names_another(alignment: Alignment, name: Term, line: Line) -> bool:
    if name.is_name:
        return not alignment.anywhere(name)
    opener = line.sentence.terms[0]
    return name.key not in FILLER and is_stranger(opener, alignment.claim) and not name.text.endswith("s")
