"""What we need to know about Markdown: where its code is, what it says, and how to quote text in it."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from citations.text import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

FRONT_MATTER = re.compile(r"\A---\n(?:[\w -][^\n]*\n){1,60}?---\n")
_SPECIAL = re.compile(r"[\\`*\[\]<]|~(?=~)|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BACKTICKS = re.compile(r"(?<![\\`])`+")


@cache
def report_parser() -> "MarkdownIt":
    """A report has no links, images or HTML of its own, so whatever looks like them stays text."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).enable(["table", "strikethrough"])
    return parser.disable(["link", "image", "autolink", "reference"])


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def inline_text(token: "Token") -> str:
    """The words of an inline token, without their markup."""
    return "".join(
        " " if child.type.endswith("break") else child.content
        for child in token.children or ()
        if child.type not in ("html_inline", "image")
    )


def line_starts(text: str) -> list[int]:
    """The offset of each line, and of the end of the text."""
    return [min(start, len(text)) for start in accumulate((len(s) + 1 for s in text.split("\n")), initial=0)]


def code_spans(markdown: str) -> list[Span]:
    """Code blocks and inline code, in order."""
    starts = line_starts(markdown)
    spans: list[Span] = []
    for token in report_parser().parse(markdown):
        if token.map and token.type in ("fence", "code_block"):
            spans.append((starts[token.map[0]], starts[token.map[1]]))
        elif token.map and token.type in ("paragraph_open", "heading_open", "tr_open"):
            spans.extend(_inline_code(markdown, starts[token.map[0]], starts[token.map[1]]))
    return spans


def _inline_code(markdown: str, start: int, end: int) -> Iterator[Span]:
    runs = list(_BACKTICKS.finditer(markdown, start, end))
    later: defaultdict[str, deque[re.Match[str]]] = defaultdict(deque)
    for run in runs:
        later[run[0]].append(run)
    for run in runs:
        later[run[0]].popleft()
        if run.start() >= start and later[run[0]]:
            start = later[run[0]][0].end()
            yield run.start(), start
