"""Markdown as terminal lines, in either direction. It is parsed in logical order, and reordered last."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from citations.markdown import report_parser
from research_agent.language import is_rtl
from research_agent.render.markdown import VERDICT_MARK
from research_agent.terminal.rtl.modes import Mode
from research_agent.terminal.rtl.paragraph import LRI, PDI, Line, lay_out
from research_agent.translation import translate

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

DIM, BOLD, CODE = Style(dim=True), Style(bold=True), Style(color="cyan")
_HEADING = Style(bold=True, color="magenta")
_MARK = Style(color="dark_orange3")
_INLINE_STYLES = {"strong": BOLD, "em": Style(italic=True), "s": Style(strike=True)}


@dataclass(frozen=True)
class Layout:
    width: int
    mode: Mode
    rtl: bool = False
    """The direction of what contains the text."""
    fixed: bool = False
    """Our own lines keep the interface's direction, whatever they quote."""

    def for_interface(self, language: str) -> "Layout":
        return replace(self.facing(translate("Sources", language)), fixed=True)

    def facing(self, text: str) -> "Layout":
        if self.fixed or self.mode == "logical" or not any(character.isalpha() for character in text):
            return self
        return replace(self, rtl=is_rtl(text, among_rtl=self.rtl))

    def paragraph(self, *runs: Segment) -> list[Line]:
        """Aligned with its container, but ordered by its own direction."""
        own = self.facing("".join(run.text for run in runs))
        lines = [
            line for part in Segment.split_lines(runs) for line in lay_out(part, self.width, self.mode, rtl=own.rtl)
        ]
        return [self.aligned(line) for line in lines]

    def text(self, text: str, style: Style | None = None) -> list[Line]:
        return self.facing(text).paragraph(Segment(text, style))

    def aligned(self, line: Line) -> Line:
        return [Segment(" " * (self.width - Segment.get_line_length(line))), *line] if self.rtl else line

    def narrower(self, by: int) -> "Layout":
        return replace(self, width=max(1, self.width - by))

    def hanging(self, marker: Segment, lines: Sequence[Line], *, repeat: bool = False) -> list[Line]:
        """Lines laid out `narrower` by a marker and a space, with that marker on their leading side."""
        first = lay_out([marker], self.width, self.mode, rtl=self.rtl)[0]
        rest = first if repeat else [Segment(" " * marker.cell_length)]
        gutters = [first, *[rest] * len(lines)]
        space = Segment(" ")
        return [
            [*line, space, *gutter] if self.rtl else [*gutter, space, *line]
            for line, gutter in zip(lines, gutters, strict=False)
        ]

    def markdown(self, markdown: str) -> list[Line]:
        from markdown_it.tree import SyntaxTreeNode

        return self.facing(markdown)._blocks(SyntaxTreeNode(report_parser().parse(markdown)).children, spaced=True)

    def _blocks(self, nodes: Sequence["SyntaxTreeNode"], *, spaced: bool) -> list[Line]:
        lines: list[Line] = []
        for node in nodes:
            own = self.facing(_words(node)) if node.level == 0 else self
            lines += [own.aligned([])] * (spaced and bool(lines)) + own._block(node)
        return lines

    def _block(self, node: "SyntaxTreeNode") -> list[Line]:
        match node.type:
            case "paragraph" | "heading":
                return self.paragraph(*_runs(node, _HEADING if node.type == "heading" else Style()))
            case "bullet_list" | "ordered_list":
                return self._list(node)
            case "blockquote":
                inner = self.narrower(2)._blocks(node.children, spaced=True)
                return self.hanging(Segment("│", DIM), inner, repeat=True)
            case "table":
                return self._table(
                    [
                        [list(_runs(cell, BOLD if part.type == "thead" else Style())) for cell in row.children]
                        for part in node.children
                        for row in part.children
                    ]
                )
            case "hr":
                return [[Segment("─" * self.width, DIM)]]
            case _:
                return self._code(node.content.rstrip("\n").expandtabs(4))

    def _code(self, code: str) -> list[Line]:
        lines = [
            line
            for text in code.split("\n")
            for line in lay_out([Segment(text, CODE)], self.width, self.mode, rtl=False)
        ]
        widest = max(map(Segment.get_line_length, lines))
        return [self.aligned(Segment.adjust_line_length(line, widest, pad=self.rtl)) for line in lines]

    def _list(self, node: "SyntaxTreeNode") -> list[Line]:
        first = int(node.attrs.get("start", 1))
        markers = [f"{first + n}." if node.type == "ordered_list" else "•" for n in range(len(node.children))]
        lines = []
        for marker, item in zip(markers, node.children, strict=True):
            inner = self.narrower(len(marker) + 1)
            lines += self.hanging(Segment(marker), inner._blocks(item.children, spaced=False) or [inner.aligned([])])
        return lines

    def _table(self, rows: list[list[Line]]) -> list[Line]:
        natural = [max(1, *map(Segment.get_line_length, column)) for column in zip(*rows, strict=True)]
        words = [
            max((cell_len(word) for cell in column for word in "".join(run.text for run in cell).split()), default=1)
            for column in zip(*rows, strict=True)
        ]
        widths = _shared(natural, words, self.width - 3 * (len(natural) - 1))
        if widths is None:
            return self._records(rows)
        facing = slice(None, None, -1 if self.rtl else 1)
        lines = []
        for row in rows:
            cells = [replace(self, width=width).paragraph(*cell) for cell, width in zip(row, widths, strict=True)]
            for parts in zip_longest(*cells, fillvalue=Line()):
                padded = [Segment.adjust_line_length(part, width) for part, width in zip(parts, widths, strict=True)]
                lines.append([run for part in padded[facing] for run in (Segment(" │ ", DIM), *part)][1:])
            if row is rows[0]:
                lines.append([Segment("─┼─".join("─" * width for width in widths[facing]), DIM)])
        return [self.aligned(line) for line in lines]

    def _records(self, rows: list[list[Line]]) -> list[Line]:
        """A table too wide to keep its words whole, as a block for each row."""
        header, *body = rows
        lines: list[Line] = []
        for row in body or [[[] for _ in header]]:
            lines += [self.aligned([])] * bool(lines)
            for name, cell in zip(header, row, strict=True):
                lines += self.paragraph(*name, Segment(": " if name else ""), *cell)
        return lines


def _shared(natural: Sequence[int], longest_words: Sequence[int], room: int) -> list[int] | None:
    """Column widths that break no word: each gets its longest word, and the rest goes to the narrowest first."""
    widths = [max(1, min(pair)) for pair in zip(natural, longest_words, strict=True)]
    if sum(widths) > room:
        return None
    for _ in range(room - sum(widths)):
        if wanting := [column for column, width in enumerate(widths) if width < natural[column]]:
            widths[min(wanting, key=widths.__getitem__)] += 1
    return widths


def _words(node: "SyntaxTreeNode") -> str:
    return " ".join(part.content for part in node.walk() if part.type == "text")


def _runs(node: "SyntaxTreeNode", style: Style) -> Iterator[Segment]:
    for child in node.children:
        if child.type == "code_inline":
            yield Segment(f"{LRI}{child.content}{PDI}", style + CODE)
        elif child.type == "text":
            for number, part in enumerate(VERDICT_MARK.split(child.content.replace("\t", " "))):
                yield Segment(part.replace(" ", "\xa0"), style + _MARK) if number % 2 else Segment(part, style)
        elif child.type.endswith("break"):
            yield Segment("\n" if child.type == "hardbreak" else " ", style)
        else:
            yield from _runs(child, style + _INLINE_STYLES.get(child.type))
