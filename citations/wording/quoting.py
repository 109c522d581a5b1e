"""Finding quoted words in a source."""

import re
from collections.abc import Sequence

from citations.ledger import Document
from citations.verdicts import Quote
from citations.wording.sentences import Sentence, index_of

_OMISSION = re.compile(r"\[[^\]]*\]|\.{3}|…|¶")


def find_quote(quoted: str, documents: Sequence[Document]) -> Quote | None:
    """The whole sentences that hold a quotation. Case, accents and punctuation may differ; words may not."""
    pieces = [piece for part in _OMISSION.split(quoted) if (piece := Sentence(part).wording.strip())]
    for document in documents if pieces else ():
        if sentences := index_of(document).holding(pieces):
            first, last = sentences[0], sentences[-1]
            return Quote(document, document.text[first.start : last.start + len(last.text)])
    return None
