"""Plain text."""

import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from w3lib.encoding import html_to_unicode, read_bom

from citations.text import inert

_SHORTEST_WRAPPED_LINE = 45
_OWN_LINE = re.compile(r"[-*+•|#>]|\d{1,3}[.)] ")
_BROKEN_WORD = re.compile(r"[a-z]{2}-")
_SENTENCE_END = (".", "!", "?", "؟", ":", "。", "|")


def decode(data: bytes) -> str:
    """A user's file as text, in whichever encoding it was saved."""
    # Lacking a declaration, the web's rules are also the best guess at a text file's encoding.
    return inert(html_to_unicode(None, data)[1])


def open_lines(file: Path) -> Iterator[str]:
    """The lines of a file, or of standard input for "-", as they arrive. UTF-8, unless a BOM says otherwise."""
    with open(sys.stdin.fileno() if str(file) == "-" else file, "rb") as stream:  # noqa: PTH123
        encoding, mark = read_bom(stream.peek(4))
        stream.read(len(mark or b""))
        yield from io.TextIOWrapper(stream, encoding or "utf-8", errors="replace")


def unwrapped(text: str) -> str:
    """Rejoin lines that were broken only to fit a margin, so that sentences are whole."""
    pieces: list[str] = []
    previous = ""
    for line in (" ".join(line.split()) for line in inert(text).split("\n")):
        open_ended = previous and line and not previous.endswith(_SENTENCE_END) and not _OWN_LINE.match(line)
        wrapped = open_ended and (len(previous) >= _SHORTEST_WRAPPED_LINE or line[0].islower())
        if wrapped and line[0].islower() and _BROKEN_WORD.search(previous[-3:]):
            pieces[-1:] = [previous[:-1], line]
        elif line:
            pieces += [" " if wrapped else "\n", line]
        previous = line
    return "".join(pieces[1:])
