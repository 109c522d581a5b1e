"""Names that the source lacks, and names or words in whose place it has others."""

from collections.abc import Iterator

from citations.wording.alignment import Alignment, Counterpart, Line
from citations.wording.lexicon import FILLER, NAME_ENDINGS
from citations.wording.rivals import DOUBTFUL, MARGIN, SAME_PLACE, Objection, best_affinity, is_stranger, other_word
from citations.wording.sentences import Sentence, Term

_SAME_SLOT = 0.85
_NEARBY = 3
_NEARLY_ALL = 0.8
_MOST_ADDED_AROUND_A_NAME, _MOST_ADDED_AROUND_A_WORD = 8, 3


def missing_names(alignment: Alignment) -> Iterator[Objection]:
    """The end of a name is enough, since sources often give a surname alone. So is "Harvard" without "University"."""
    for term in alignment.claim.terms:
        if term.is_name and term.key not in FILLER:
            rest = _rest_of_name(alignment.claim, term)
            vouching = [part for part in rest if part.place > term.place or term.key in NAME_ENDINGS]
            if not any(map(alignment.anywhere, [term, *vouching])):
                yield Objection(f"The source does not mention {term.text}.")


def other_names(alignment: Alignment) -> Iterator[Objection]:
    for term in alignment.claim.terms if alignment.evidence else ():
        if term.figure or term.key in FILLER or _in_context(alignment, alignment.evidence[0], term):
            continue
        rivals = _rival_names(alignment, term) if term.capital else _rival_words(alignment, term)
        if rival := next(rivals, None):
            yield Objection(other_word(rival.term, term), rival.line, binding=term.capital)


def _rival_names(alignment: Alignment, name: Term) -> Iterator[Counterpart]:
    """A page is full of other names, so only those in the evidence count."""
    claim = alignment.claim
    mentions = [each for each in alignment.occurrences(name, name.key) if _in_context(alignment, each.line, name)]
    own = best_affinity(mentions)
    for rival in alignment.counterparts(name, lambda _, other: is_stranger(other, claim), alignment.evidence):
        restates = _restates(alignment, rival.line, name)
        is_likelier = rival.affinity >= max(DOUBTFUL if restates and not mentions else SAME_PLACE, own + MARGIN)
        in_its_place = restates or _on_the_same_side(claim, name, rival)
        if (is_likelier and in_its_place) or _completes_the_name(alignment, name, rival):
            yield rival


def _rival_words(alignment: Alignment, word: Term) -> Iterator[Counterpart]:
    """A new word in the very slot of another may be a synonym, but may as well be an Arabic name or an opposite."""
    claim = alignment.claim
    if any(word.key in line.sentence.keys for line in alignment.lines):
        return
    # Arabic moves its words about freely, so its neighbours say little.
    neighbours = _adjacent_keys(claim, word) if word.text.isascii() else None
    restating = [line for line in alignment.evidence if _restates(alignment, line, word)]

    def fits(line: Line, other: Term) -> bool:
        is_new = other.key not in claim.keys and other.key not in FILLER
        return is_new and (line in restating or neighbours in (None, _adjacent_keys(line.sentence, other)))

    yield from (rival for rival in alignment.counterparts(word, fits) if rival.affinity >= _SAME_SLOT)


def _in_context(alignment: Alignment, line: Line, term: Term) -> bool:
    """Whether a sentence has a word and more of the claim. The parts of one name cannot vouch for each other."""
    found, rest = alignment.found[line], _rest_of_name(alignment.claim, term)
    return term in found and (not rest or not found <= {term, *rest})


def _restates(alignment: Alignment, line: Line, without: Term) -> bool:
    """Whether a sentence has the rest of the claim, so that its word order need not match."""
    added = sum(term.key not in alignment.claim.keys for term in line.sentence.terms)
    rest = set(alignment.claim.terms) - {without, *_rest_of_name(alignment.claim, without)}
    most_added = _MOST_ADDED_AROUND_A_NAME if without.capital else _MOST_ADDED_AROUND_A_WORD
    return added <= most_added and len(rest & alignment.found[line]) >= _NEARLY_ALL * len(rest) > 0


def _adjacent_keys(sentence: Sentence, term: Term) -> tuple[str, str]:
    terms, index = sentence.terms, sentence.terms.index(term)
    return terms[index - 1].key if index else "", terms[index + 1].key if index + 1 < len(terms) else ""


def _on_the_same_side(claim: Sentence, name: Term, rival: Counterpart) -> bool:
    """Whether some word comes shortly before both names, or shortly after both."""

    def nearby(sentence: Sentence, middle: Term) -> set[tuple[str, bool]]:
        return {(t.key, t.place < middle.place) for t in sentence.terms if 0 < abs(t.place - middle.place) <= _NEARBY}

    return not nearby(claim, name).isdisjoint(nearby(rival.line.sentence, rival.term))


def _rest_of_name(claim: Sentence, term: Term) -> list[Term]:
    return [t for t in claim.terms if term.initials and t.initials == term.initials and abs(t.place - term.place) == 1]


def _completes_the_name(alignment: Alignment, term: Term, rival: Counterpart) -> bool:
    """Whether the source finishes the rest of a name with another word, as "Grand Prix" against "Grand Canyon"."""
    return rival.term.is_name and any(
        theirs.key == part.key
        and theirs.place - rival.term.place == part.place - term.place
        and not alignment.adjoin(term, part)
        for part in _rest_of_name(alignment.claim, term)
        for theirs in rival.line.sentence.terms
    )
