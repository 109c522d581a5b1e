"""The particular ways in which a claim can depart from its source."""

import re
from collections.abc import Iterator, Sequence

from citations.ledger import Document
from citations.wording.alignment import Alignment
from citations.wording.figure_objections import exchanged_figures, other_dates, other_figures
from citations.wording.name_objections import missing_names, other_names
from citations.wording.quoting import find_quote
from citations.wording.rivals import (
    Objection,
)
from citations.wording.sense_objections import negations, opposites, swapped_roles
from citations.wording.sentences import Sentence

__all__ = ["missing_names", "objections"]

_QUOTATION = re.compile(r'"([^"]+)"|“([^“”]+)”|«([^«»]+)»')
_SHORTEST_QUOTATION = 4


def objections(alignment: Alignment, documents: Sequence[Document]) -> list[Objection]:
    """Hard findings first."""
    found = [
        *other_dates(alignment),
        *exchanged_figures(alignment),
        *other_figures(alignment),
        *misquotations(alignment, documents),
        *opposites(alignment),
        *negations(alignment),
        *missing_names(alignment),
        *other_names(alignment),
        *swapped_roles(alignment),
    ]
    return sorted(found, key=lambda objection: not objection.hard)


def misquotations(alignment: Alignment, documents: Sequence[Document]) -> Iterator[Objection]:
    for match in _QUOTATION.finditer(alignment.claim.text):
        quoted = Sentence(match[match.lastindex or 0])
        if len(quoted.text.split()) < _SHORTEST_QUOTATION or find_quote(quoted.text, documents):
            continue
        is_title = all(term.capital or term.figure for term in quoted.terms)
        alike = [line for line in alignment.lines if len(quoted.keys & line.sentence.keys) * 2 >= len(quoted.keys)]
        if alike and not is_title:
            yield Objection("The source words this quotation differently.", alike[0], hard=True)
        else:
            yield Objection("The quotation is not in the source.")
