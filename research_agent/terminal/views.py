"""A report as rich renderables. Outside text is always wrapped in Text, so that it is never read as markup."""

from collections.abc import Iterator, Sequence

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import Markdown
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.text import Text

from citations.markdown import report_parser
from research_agent.render.markdown import checks_markdown, marked_answer
from research_agent.render.wording import source_details
from research_agent.report import Report, Source


def markdown_view(markdown: str) -> Markdown:
    view = Markdown("")
    view.parsed = report_parser().parse(markdown)
    return view


def report_view(report: Report) -> Iterator[RenderableType]:
    yield markdown_view(marked_answer(report))
    if checks := checks_markdown(report):
        yield Text()
        yield markdown_view(checks)
    if report.sources:
        yield Text()
        yield SourcesView(report.sources)


class SourcesView:
    """Each URL gets a line to itself, unbroken, so that it can be clicked or copied at any width."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text("Sources", style="bold")
        gutter = len(f"[{self._sources[-1].n}] ")
        for source in self._sources:
            row = Table.grid()
            row.add_column(width=gutter)
            row.add_column(overflow="fold")
            details = f" · {' · '.join(source_details(source))}"
            row.add_row(Text(f"[{source.n}]", style="cyan"), Text.assemble(source.title, (details, "dim")))
            yield row
            yield Segment(" " * gutter)
            yield Segment(source.url, Style(color="blue", underline=True, link=source.url))
            yield Segment.line()
