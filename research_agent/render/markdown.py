"""A report as plain Markdown."""

import re

from citations.markdown import escape
from research_agent.render.wording import Remark, remarks, shortened, source_details, summary_line, with_marks
from research_agent.report import Report, Source

_MARK = re.compile(r" ⟨[^⟨⟩\n]{1,24}⟩")
_CHECKS = re.compile(r"^<!-- checks -->\n.*?^<!-- /checks -->$", re.MULTILINE | re.DOTALL)


def to_markdown(report: Report) -> str:
    blocks = [marked_answer(report)]
    if checks := checks_markdown(report):
        blocks.append(f"<!-- checks -->\n{checks}\n<!-- /checks -->")
    if report.sources:
        blocks += ["## Sources", "\n".join(map(_source_line, report.sources))]
    return "\n\n".join(blocks) + "\n"


def marked_answer(report: Report) -> str:
    answer = with_marks(report, lambda claim: f" ⟨{claim.verdict}⟩")
    # An unclosed code fence would swallow what follows it.
    fences = re.findall(r"^(?:`{3,}|~{3,})", answer, re.MULTILINE)
    return f"{answer}\n{fences[-1]}" if len(fences) % 2 else answer


def checks_markdown(report: Report) -> str:
    """What stands between the answer and its sources."""
    blocks = [f"**{summary_line(report)}**" if report.claims else "", "\n".join(map(_remark_item, remarks(report)))]
    return "\n\n".join(filter(None, [*blocks, *(f"*{escape(note)}*" for note in report.notes)]))


def without_verdicts(markdown: str) -> str:
    """One of our own reports without our remarks on it, so that it can be checked again."""
    return _MARK.sub("", _CHECKS.sub("", markdown))


def _remark_item(remark: Remark) -> str:
    item = f"- ⟨{remark.label}⟩ “{escape(remark.sentence)}” {escape(remark.reason)}"
    if evidence := remark.evidence:
        item += f"\n  > “{escape(shortened(evidence.quote, 400))}” [{evidence.source}]"
    return item


def _source_line(source: Source) -> str:
    link = f" <{source.url}>" if ":" in source.url else ""
    return f"- [{source.n}] {escape(source.title)} ({escape(', '.join(source_details(source)))}){link}"


def why_markdown(report: Report, source: int) -> str:
    """The sentences that cite a source, each over its passages."""
    blocks = []
    for claim in (claim for claim in report.claims if source in claim.sources):
        blocks.append(f"**{escape(claim.text)}** ⟨{claim.verdict}⟩ {escape(claim.reason)}")
        blocks += [f"> {escape(shortened(each.quote, 1200))}" for each in claim.evidence if each.source == source]
    return "\n\n".join(blocks)
