"""A report as terminal lines."""

from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style

from research_agent.render.markdown import checks_markdown, marked_answer
from research_agent.render.wording import source_details
from research_agent.report import Report, Source
from research_agent.terminal.layout import BOLD, CODE, DIM, Layout
from research_agent.terminal.rtl.paragraph import FSI, PDI, Line
from research_agent.translation import translate


def report_lines(report: Report, layout: Layout, *, titled: bool = False) -> list[Line]:
    lines = [[], *layout.text(report.question, BOLD + CODE), []] if titled else []
    lines += layout.markdown(marked_answer(report))
    if checks := checks_markdown(report):
        lines += [[], *layout.for_interface(report.language).markdown(checks)]
    if report.sources:
        lines += [[], *source_lines(report.sources, report.language, layout)]
    return lines


def source_lines(sources: Sequence[Source], language: str, layout: Layout) -> list[Line]:
    """Each URL gets a line to itself, unbroken, so that it can be clicked or copied at any width."""
    layout = layout.for_interface(language)
    lines = layout.text(translate("Sources", language), BOLD)
    for source in sources:
        marker = Segment(f"[{source.n}]", CODE)
        inner = layout.narrower(marker.cell_length + 1)
        details = Segment(f" · {' · '.join(source_details(source, language))}", DIM)
        entry = inner.paragraph(Segment(f"{FSI}{source.title}{PDI}"), details)
        link = [Segment(source.link, Style(color="blue", underline=True, link=source.link))]
        fits = len(source.link) <= inner.width
        lines += layout.hanging(marker, entry + [inner.aligned(link)] * (fits and bool(source.link)))
        lines += [link] * (not fits)
    return lines
