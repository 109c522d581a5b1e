"""Plain text and Markdown."""

import re

from citations.markdown import inline_text
from citations.text import inert
from tools.errors import Unreadable

_SHORTEST_WRAPPED_LINE = 45
_OWN_LINE = re.compile(r"[-*+•|#>]|\d{1,3}[.)] ")
_SENTENCE_END = (".", "!", "?", "؟", ":", "。", "|")


def decode(data: bytes) -> str:
    """A user's file as text, in whichever encoding it was saved."""
    from charset_normalizer import from_bytes

    if (best := from_bytes(data).best()) is None:
        raise Unreadable("it is not text")
    return inert(str(best))


def unwrapped(text: str) -> str:
    """Rejoin lines that were broken only to fit a margin, so that sentences are whole."""
    pieces: list[str] = []
    previous = ""
    for line in (" ".join(line.split()) for line in inert(text).split("\n")):
        open_ended = previous and line and not previous.endswith(_SENTENCE_END) and not _OWN_LINE.match(line)
        wrapped = open_ended and (len(previous) >= _SHORTEST_WRAPPED_LINE or line[0].islower())
        if line:
            pieces += [" " if wrapped else "\n", line]
        previous = line
    return "".join(pieces[1:])


def markdown_text(markdown: str) -> str:
    """What a reader of the rendered page sees, a block to a line."""
    from markdown_it import MarkdownIt

    pieces: list[str] = []
    in_row = False
    for token in MarkdownIt("commonmark").enable("table").parse(markdown):
        if token.type in ("tr_open", "tr_close"):
            in_row = token.type == "tr_open"
            pieces.append("|" if in_row else "\n")
        elif token.type == "inline":
            pieces.append(f" {inline_text(token)} |" if in_row else f"{inline_text(token)}\n")
        elif token.type in ("fence", "code_block"):
            pieces.append(token.content)
        elif token.type == "html_block":
            from tools.formats.html import visible_text

            pieces.append(f"{visible_text(token.content)}\n")
    return inert("".join(pieces))
