"""Names that the source lacks, and names or words in whose place it has others."""

from collections.abc import Iterator

from citations.wording.alignment import Alignment, Counterpart
from citations.wording.lexicon import FILLER
from citations.wording.rivals import MARGIN, SAME_PLACE, Objection, best_affinity, is_stranger, other_word
from citations.wording.sentences import Sentence, Term

_SAME_SLOT = 0.85


def missing_names(alignment: Alignment) -> Iterator[Objection]:
    """Half a name is enough, since sources often give a surname alone."""
    for term in alignment.claim.terms:
        if (
            term.is_name
            and term.key not in FILLER
            and not any(map(alignment.anywhere, [term, *_rest_of_name(alignment.claim, term)]))
        ):
            yield Objection(f"The source does not mention {term.text}.")


def other_names(alignment: Alignment) -> Iterator[Objection]:
    claim = alignment.claim
    for term in claim.terms if alignment.evidence else ():
        if term.figure or term.key in FILLER or term in alignment.found[alignment.evidence[0]]:
            continue
        own = best_affinity(alignment.occurrences(term, term.key))
        if term.capital:
            rivals = [
                rival
                for rival in alignment.counterparts(term, lambda _, other: is_stranger(other, claim))
                if rival.affinity >= max(SAME_PLACE, own + MARGIN) or _completes_the_name(alignment, term, rival)
            ]
        elif own < 0:
            # A new word in the very slot of another may be a synonym, but may as well be an Arabic name or an opposite.
            others = alignment.counterparts(term, lambda _, other: other.key not in claim.keys and other.key not in FILLER)
            rivals = [rival for rival in others if rival.affinity >= _SAME_SLOT]
        else:
            rivals = []
        for _, line, other in rivals[:1]:
            yield Objection(other_word(other, term), line, binding=term.capital)


def _rest_of_name(claim: Sentence, term: Term) -> list[Term]:
    return [t for t in claim.terms if term.initials and t.initials == term.initials and abs(t.place - term.place) == 1]


def _completes_the_name(alignment: Alignment, term: Term, rival: Counterpart) -> bool:
    """Whether the source finishes the rest of a name with another word, as "Grand Prix" against "Grand Canyon"."""
    return (
        rival.line in alignment.evidence
        and rival.term.is_name
        and any(
            theirs.key == part.key
            and theirs.place - rival.term.place == part.place - term.place
            and not alignment.adjoin(term, part)
            for part in _rest_of_name(alignment.claim, term)
            for theirs in rival.line.sentence.terms
        )
    )
