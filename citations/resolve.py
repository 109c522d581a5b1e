"""Turning what a model wrote into a draft in which every citation names a ledger source, or says that none does."""

import re
from html import unescape

from citations.draft import NO_SOURCE, Draft, cite, labels_in
from citations.ledger import Ledger
from citations.markdown import code_spans
from citations.markers import MARKER, Label, Marker, find_markers, parse_labels
from citations.reference_lists import without_reference_lists
from citations.text import inert, replaced
from citations.urls import url_spans

REMOVED_LINK = "(link removed)"
LINK_NOTE = "The model wrote a link to something it had not read. The link was removed."
LIST_NOTE = "The model wrote its own reference list, which was removed."
NO_SOURCE_NOTE = "[?] marks a citation that names no source that was read."

LINK = re.compile(
    r"(?P<image>!?)\[(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]{0,40}\]){0,300})\]"
    r"\(\s?<?(?P<url>(?:[^\s()<>]|\([^\s()]{0,200}\)){1,2048})>?(?:\s[\"'][^\n]{0,200}?[\"'])?\s?\)"
)
_ANCHOR = re.compile(r"<a\s[^<>]{0,200}?href=[\"']?([^\s\"'<>]+)[^<>]{0,200}>([^<]{0,300})</a>", re.IGNORECASE)
_LAYOUT_TAG = re.compile(r"<br ?/?>|</?sup>(?=[\[【])|(?<=[\]】])</sup>", re.IGNORECASE)
_AFTER_ROW = re.compile(rf"^(\|.*?) ?\| ?((?:{MARKER.pattern} ?){{1,9}})\.?$", re.MULTILINE)
_RAISED_NUMBER = re.compile(r"(?<=[.,;])<sup>([\d, ]{1,20})</sup>")
# With no marker to go by, the reader would take the ledger number for a display number.
_SOURCE_BY_NUMBER = re.compile(r"\b(Source) (\d{1,3})\b(?![^\n]{0,400}[\]】])")
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_ENTITY = re.compile(r"&#?\w{1,24};")
_TAG_START = re.compile(r"(?<!\\)(\\*)<(?=[A-Za-z/!?])")
# What would still make a link, or define one for every marker with that number.
_LINK_SYNTAX = re.compile("\\](?=[(:])|^[ >*+-]{0,20}\ufdd0[^\ufdd1]*\ufdd1(?=:)", re.MULTILINE)
# Past its nesting limit, a Markdown parser drops text without a word.
_DEEP_PREFIX = re.compile(r"^(?=(?:[ \t>*+.)\d-]){60})(?:[ \t>]|[*+-] |\d{1,9}[.)] ){30,}", re.MULTILINE)
_QUOTATION = re.compile(r"\"[^\"\n]*\"|“[^“”\n]*”|«[^«»\n]*»|^ {0,3}>.*", re.MULTILINE)
_RUN = re.compile("\ufdd0[^\ufdd1]*\ufdd1(?:[ ,،]{0,2}\ufdd0[^\ufdd1]*\ufdd1)+")
_WRAPPED = re.compile(rf"[(\[<](\ufdd0[^\ufdd1]*\ufdd1|{re.escape(REMOVED_LINK)})[)\]>]")
_OPEN_BRACKET = re.compile(r"[\[【][^\]】\n]{0,300}\Z")


def resolve(markdown: str, ledger: Ledger) -> Draft:
    written = _DEEP_PREFIX.sub("", inert(markdown)).strip()
    text = without_reference_lists(written, ledger)
    notes = [LIST_NOTE] if text != written else []
    # A table shows nothing that stands after a row's last cell.
    text = _AFTER_ROW.sub(r"\1 \2 |", text).strip()
    resolver = _Resolver(ledger)
    pieces, position = [], 0
    for start, end in code_spans(text):
        pieces += [resolver.prose(text[position:start]), resolver.code(text[start:end])]
        position = end
    text = "".join([*pieces, resolver.prose(text[position:])])
    if resolver.removed_a_link:
        notes.append(LINK_NOTE)
    if NO_SOURCE in labels_in(text):
        notes.append(NO_SOURCE_NOTE)
    return Draft(text, tuple(notes))


def resolve_unfinished(markdown: str, ledger: Ledger) -> Draft:
    """For text that is still arriving: its last word may be half a marker or half a URL."""
    last_break = max(map(markdown.rfind, " \n。"))
    return resolve(_OPEN_BRACKET.sub("", markdown[: last_break + 1]), ledger)


def _may_be_an_interval(marker: Marker) -> bool:
    return len(marker.labels) == 2 and all(label.passage is not None for label in marker.labels)


class _Resolver:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.removed_a_link = False

    def prose(self, text: str) -> str:
        # An entity could spell a marker or a URL that only appears once rendered.
        text = _ENTITY.sub(lambda match: inert(unescape(match[0])), text)
        text = _RAISED_NUMBER.sub(r"[\1]", _TIMES.sub(r"\\*", text.replace(" ¶ ", " — ")))
        text = _SOURCE_BY_NUMBER.sub(r"\1 [\2]", text)
        text = _LAYOUT_TAG.sub(lambda match: " " if "br" in match[0].lower() else "", text)
        text = LINK.sub(self._link, _ANCHOR.sub(r"[\2](\1)", text))
        text = replaced(text, url_spans(text), self._address)
        text = _WRAPPED.sub(r"\1", self._markers(text))
        text = _RUN.sub(lambda run: cite(labels_in(run[0])), text)
        text = _TAG_START.sub(lambda match: match[0] if len(match[1]) % 2 else f"{match[1]}\\<", text)
        return _LINK_SYNTAX.sub(r"\g<0>\\", text).replace("![", "!\\[")

    def code(self, code: str) -> str:
        """Code stays as written, but for a URL that no source gives, dressed up as code."""
        address = code.strip("` \n")
        is_url = list(url_spans(address)) == [(0, len(address))]
        return self._address(address) if is_url and not self._in_a_source(address) else code

    def _link(self, link: re.Match[str]) -> str:
        text, url = link["text"], link["url"]
        if not re.search(r"[/:#]|\w\.\w", url):
            return link[0]
        if link["image"]:
            self.removed_a_link = True
            return text
        is_marker = MARKER.fullmatch(text) or MARKER.fullmatch(f"[{text}]")
        if is_marker and url.startswith("#"):
            return cite(map(self._known, parse_labels(text)))
        citation = self._address(url)
        if is_marker:
            # The address says which source the model meant; the number beside it may be its own invention.
            return cite([NO_SOURCE]) if citation == REMOVED_LINK else citation
        return citation if any(url_spans(text, bare_sites=True)) else f"{text} {citation}"

    def _address(self, url: str) -> str:
        if number := self._ledger.number_at(url):
            return cite([Label(number)])
        self.removed_a_link = True
        return REMOVED_LINK

    def _markers(self, text: str) -> str:
        quoted = {offset for match in _QUOTATION.finditer(text) for offset in range(*match.span())}
        citations = {
            (marker.start, marker.end): cite(map(self._known, marker.labels))
            for marker in find_markers(text, len(self._ledger))
            if not ((marker.start in quoted or _may_be_an_interval(marker)) and self._copied(text, marker))
        }
        replacements = iter(citations.values())
        return replaced(text, citations, lambda _: next(replacements))

    def _copied(self, text: str, marker: Marker) -> bool:
        """Whether what looks like a marker is the page's own: its footnote mark, or its data."""
        written = text[marker.start : marker.end]
        if _may_be_an_interval(marker):
            return self._in_a_source(written)
        lead_in = re.split('["“«>\n]', text[max(0, marker.start - 12) : marker.start])[-1]
        return bool(lead_in) and self._in_a_source(lead_in + written)

    def _in_a_source(self, text: str) -> bool:
        return any(text in document.text for document in self._ledger)

    def _known(self, label: Label) -> Label:
        if label.source not in self._ledger:
            return NO_SOURCE
        exists = label.passage and label.passage <= len(self._ledger[label.source].passages)
        return label if exists else Label(label.source)
