"""A report as plain Markdown."""

import re

from citations.markdown import escape
from research_agent.render.wording import source_details
from research_agent.report import Report, Source


def to_markdown(report: Report) -> str:
    blocks = [_closed(report.answer), *(f"*{escape(note)}*" for note in report.notes)]
    if report.sources:
        blocks += ["## Sources", "\n".join(map(_source_line, report.sources))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _source_line(source: Source) -> str:
    return f"- [{source.n}] {escape(source.title)} ({escape(', '.join(source_details(source)))}) <{source.url}>"


def _closed(answer: str) -> str:
    """An unclosed code fence would swallow what follows it."""
    fences = re.findall(r"^(?:`{3,}|~{3,})", answer, re.MULTILINE)
    return f"{answer}\n{fences[-1]}" if len(fences) % 2 else answer
