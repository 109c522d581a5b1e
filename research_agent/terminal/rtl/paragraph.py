"""Laying out one styled paragraph: resolve direction, shape, wrap in reading order, and reorder each line."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from unicodedata import category

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from research_agent.language import LEFT_TO_RIGHT, RTL_LETTER
from research_agent.terminal.rtl.bidi import MIRRORS, reordered, resolve_levels
from research_agent.terminal.rtl.modes import Mode
from research_agent.terminal.rtl.shaping import shaped

Line = list[Segment]

LRI, RLI, FSI, PDI, LRM = "\u2066", "\u2067", "\u2068", "\u2069", "\u200e"
_INVISIBLE = frozenset([LRI, RLI, FSI, PDI, "\u200c"])
_ISOLATED = re.compile(
    rf"(?P<marker>(?:\[[\d?][\d,،\ ]*\])+|⟨[^⟨⟩]*⟩) | (?P<quotation>“[^“”]*”) | {LEFT_TO_RIGHT.pattern}", re.VERBOSE
)


class _Cell(NamedTuple):
    text: str
    style: Style | None
    level: int
    width: int


def lay_out(runs: Sequence[Segment], width: int, mode: Mode, *, rtl: bool, isolate: bool = True) -> list[Line]:
    """Lines from left to right, none wider than `width`."""
    characters = [(character, run.style) for run in runs for character in run.text]
    needs_bidi = mode != "logical" and (rtl or any(RTL_LETTER.search(run.text) for run in runs))
    if needs_bidi and isolate:
        characters = _with_isolates(characters, rtl=rtl)
    text = "".join(character for character, _ in characters)
    levels = resolve_levels(text, int(rtl)) if needs_bidi else [0] * len(text)
    starts = [n for n, c in enumerate(text) if not n or c < "\u0300" or category(c) not in ("Mn", "Me")]
    clusters = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=False)]
    cells = []
    level = int(rtl)
    for start, cluster in zip(starts, shaped(clusters) if needs_bidi else clusters, strict=True):
        level = level if (own := levels[start]) is None else own
        if cluster and not (needs_bidi and cluster in _INVISIBLE) and cluster not in (LRI, FSI, PDI):
            shown = MIRRORS.get(cluster, cluster) if level % 2 else cluster
            cells.append(_Cell(shown, characters[start][1], level, cell_len(cluster)))
    return [_segments(reordered(line, [cell.level for cell in line]), mode) for line in _wrapped(cells, width)]


def _with_isolates(characters: list[tuple[str, Style | None]], *, rtl: bool) -> list[tuple[str, Style | None]]:
    text = "".join(character for character, _ in characters)
    result, position = [], 0
    for match in _ISOLATED.finditer(text):
        inner = characters[match.start() : match.end()]
        opener = (RLI if rtl else LRI) if match["marker"] else LRI
        if match["quotation"]:
            quotes_rtl = bool(RTL_LETTER.search(match[0]))
            opener, inner = (
                RLI if quotes_rtl else LRI,
                [inner[0], *_with_isolates(inner[1:-1], rtl=quotes_rtl), inner[-1]],
            )
        result += [*characters[position : match.start()], (opener, None), *inner, (PDI, None)]
        position = match.end()
    return result + characters[position:]


def _wrapped(cells: Sequence[_Cell], width: int) -> Iterator[Sequence[_Cell]]:
    """Breaks at a space, or inside a word that is wider than the line."""
    start = used = 0
    space = -1
    for index, cell in enumerate(cells):
        if cell.text == " ":
            space = index
        used += cell.width
        if used > width and index > start:
            end = space if space > start else index
            yield cells[start:end]
            start = end + (end == space)
            used = sum(each.width for each in cells[start : index + 1])
    if start < len(cells) or not cells:
        yield cells[start:]


def _segments(cells: Sequence[_Cell], mode: Mode) -> Line:
    if mode == "words":
        cells = list(_words_in_logical_order(cells))
    runs = groupby(cells, key=lambda cell: cell.style)
    pin = mode == "pinned"
    return [
        Segment("".join(cell.text + LRM if pin and RTL_LETTER.match(cell.text) else cell.text for cell in run), style)
        for style, run in runs
    ]


def _words_in_logical_order(cells: Sequence[_Cell]) -> Iterator[_Cell]:
    """For terminals that reverse each right-to-left word themselves, whatever they are told."""
    for is_word, group in groupby(cells, key=lambda cell: cell.level % 2 == 1 and cell.text[0].isalpha()):
        run = list(group)
        if is_word:
            yield from run[:0:-1]
            yield run[0]._replace(text=run[0].text + LRM)
        else:
            yield from (cell._replace(text=cell.text + LRM) if RTL_LETTER.match(cell.text) else cell for cell in run)
