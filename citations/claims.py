"""Splitting a draft into claims: its factual sentences, list items and table rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from citations.derivation import Derivation
from citations.draft import CITATION, NO_SOURCE, labels_in
from citations.factual import states_a_fact
from citations.ledger import Document, Ledger, Passage
from citations.markdown import inline_text, line_starts, report_parser
from citations.markers import Label
from citations.text import Span, sentence_spans
from citations.verdicts import Finding
from citations.wording.sentences import Sentence

_LINE_PREFIX = re.compile(r"^(?:[ \t>]*(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]+)*[ \t>]*(?:\[[ xX]\] )?", re.MULTILINE)
_MASKED = re.compile(rf"{CITATION.pattern}|(?<!\\)[*_`]+")
_TRAILER = re.compile(rf"(?:[*_`]+(?=\W|$)|\s*{CITATION.pattern}[.؟!?]?)*")
_SPACED_CITATION = re.compile(rf"(?<!\s)\s*{CITATION.pattern}")
_SOFT_BREAK = re.compile(r"(?<=[^\s.!?؟:\ufdd1])\n")
_WHOLE_QUOTATION = re.compile(rf"> (“.*” {CITATION.pattern})\s*")
_TITLE_LINE = re.compile(r"\s*\*\*[^*\n]{1,60}[^*\n.]\*\*:?\s*")
_VERB = re.compile(r" (?:is|are|was|were|has|have|had) ")


@dataclass
class Claim:
    start: int
    end: int
    markdown: str
    """What stands from `start` to `end` in the draft, or will once it is corrected."""
    labels: list[Label]
    context: str = ""
    """What a reader knows on reaching it: its table's header, or the sentence before."""
    is_row: bool = False
    finding: Finding = field(default_factory=lambda: Finding("uncited", "It cites no source.", settled=True))
    original: str | None = None
    derivation: Derivation | None = None
    first_cited: Sequence[Document] = ()
    """Its sources before its marker was corrected, if it was."""

    @property
    def text(self) -> str:
        return plain(self.markdown)

    @property
    def asserted(self) -> str:
        """What its sources must say: all of it, but for any figure that was calculated from them."""
        return self.derivation.rest if self.derivation else self.text

    @property
    def arithmetic(self) -> list[str]:
        return list(map(str, self.derivation.steps)) if self.derivation else []

    def documents(self, ledger: Ledger) -> list[Document]:
        return list(dict.fromkeys(ledger[label.source] for label in self.labels if label != NO_SOURCE))

    def passages(self, ledger: Ledger) -> list[Passage]:
        return [ledger[label.source].passages[label.passage - 1] for label in self.labels if label.passage]


def plain(markdown: str) -> str:
    (token,) = report_parser().parseInline(_SPACED_CITATION.sub("", _LINE_PREFIX.sub("", f"x {markdown}")[2:]))
    return " ".join(inline_text(token).strip("*_| ").split())


def split_claims(draft: str) -> list[Claim]:
    starts = line_starts(draft)
    claims: list[Claim] = []
    header = previous = ""
    lead_in: list[Label] = []
    tokens = report_parser().parse(draft)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if not token.map or token.type not in ("paragraph_open", "heading_open", "tr_open"):
            continue
        start, end = starts[token.map[0]], starts[token.map[1]]
        block = draft[start:end]
        is_row, is_item = token.type == "tr_open", bool(before and before.type == "list_item_open")
        is_header = bool(before and before.type == "thead_open")
        is_title = (
            is_header
            or token.type == "heading_open"
            or (not is_item and bool(_TITLE_LINE.fullmatch(block)) and not _VERB.search(block))
        )
        inherited = lead_in if is_row or is_item else []
        for first, last in _row(block) if is_row else _sentences(block):
            markdown = block[first:last]
            own, text = labels_in(markdown), plain(markdown)
            if text and (
                _has_a_quantity(text) or own if is_title else states_a_fact(text) or (own and not text.endswith(":"))
            ):
                context = header if is_row else previous
                claims.append(Claim(start + first, start + last, markdown, own or inherited, context, is_row))
            header, previous = text if is_header else header, text
            if not is_row and not is_item:
                # "The five are [1]:" cites for the list or table that it introduces.
                lead_in = own if text.endswith(":") else []
    return claims


def _has_a_quantity(title: str) -> bool:
    return any(term.unit not in ("", "year", "month", "ordinal") for term in Sentence(title).figures)


def _row(line: str) -> Iterator[Span]:
    if cells := line.strip("|> \n"):
        yield line.index(cells), line.index(cells) + len(cells)


def _sentences(block: str) -> Iterator[Span]:
    """Each with its citations. They follow their sentence, unless the block shows that its writer puts them first."""
    if quotation := _WHOLE_QUOTATION.fullmatch(block):
        yield quotation.span(1)
        return
    body = _LINE_PREFIX.sub(lambda prefix: " " * len(prefix[0]), block)
    masked = _MASKED.sub(lambda match: " " * len(match[0]), _SOFT_BREAK.sub(" ", body))
    markers_lead = body.lstrip().startswith("\ufdd0")
    spans = list(sentence_spans(masked))
    taken = 0
    for number, (start, end) in enumerate(spans, 1):
        if not any(character.isalnum() for character in masked[start:end]):
            continue
        if number == len(spans) or not markers_lead:
            end = trailer.end() if (trailer := _TRAILER.match(body, end)) else end
        yield start - len(body[taken:start].lstrip(". \n")), end
        taken = end
