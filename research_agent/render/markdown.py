"""A report as plain Markdown."""

import re

from citations.markdown import escape
from citations.text import one_line
from research_agent.render.wording import Remark, remarks, shortened, source_details, summary_line, with_marks
from research_agent.report import Report, Source
from research_agent.translation import translate

VERDICT_MARK = re.compile(r"(⟨[^⟨⟩\n]{1,24}⟩)")
_CHECKS = re.compile(r"^<!-- checks -->\n.*?^<!-- /checks -->$", re.MULTILINE | re.DOTALL)


def to_markdown(report: Report, *, titled: bool = False) -> str:
    blocks = [f"# {escape(one_line(report.question))}" * titled, marked_answer(report)]
    if checks := checks_markdown(report):
        blocks.append(f"<!-- checks -->\n{checks}\n<!-- /checks -->")
    return "\n\n".join(filter(None, [*blocks, sources_markdown(report)])) + "\n"


def marked_answer(report: Report) -> str:
    answer = with_marks(report, lambda claim: f" {_mark(claim.verdict, report.language)}")
    # An unclosed code fence would swallow what follows it.
    fences = re.findall(r"^(?:`{3,}|~{3,})", answer, re.MULTILINE)
    return f"{answer}\n{fences[-1]}" if len(fences) % 2 else answer


def checks_markdown(report: Report) -> str:
    """What stands between the answer and its sources."""
    language = report.language
    summary = f"**{translate(summary_line(report), language)}**" if report.claims else ""
    items = "\n".join(_remark_item(remark, language) for remark in remarks(report))
    return "\n\n".join(filter(None, [summary, items, *(f"*{escape(translate(n, language))}*" for n in report.notes)]))


def sources_markdown(report: Report) -> str:
    lines = [_source_line(source, report.language) for source in report.sources]
    return "\n".join([f"## {translate('Sources', report.language)}", "", *lines]) if lines else ""


def why_markdown(report: Report, source: int) -> str:
    """The sentences that cite a source, each over its passages."""
    blocks = []
    for claim in (claim for claim in report.claims if source in claim.sources):
        verdict = f"{_mark(claim.verdict, report.language)} {escape(translate(claim.reason, report.language))}"
        blocks += [f"**{escape(claim.text)}**", verdict]
        blocks += [f"> {escape(shortened(each.quote, 1200))}" for each in claim.evidence if each.source == source]
    return "\n\n".join(blocks)


def without_verdicts(markdown: str) -> str:
    """One of our own reports without our remarks on it, so that it can be checked again."""
    return re.sub(f" {VERDICT_MARK.pattern}", "", _CHECKS.sub("", markdown))


def _mark(label: str, language: str) -> str:
    return f"⟨{translate(label, language)}⟩"


def _remark_item(remark: Remark, language: str) -> str:
    item = f"- {_mark(remark.label, language)} “{escape(remark.sentence)}” {escape(translate(remark.reason, language))}"
    if evidence := remark.evidence:
        item += f"\n  > “{escape(shortened(evidence.quote, 400))}” [{evidence.source}]"
    return item


def _source_line(source: Source, language: str) -> str:
    link = f" <{source.link}>" if source.link else ""
    return f"- [{source.n}] {escape(source.title)} ({escape(', '.join(source_details(source, language)))}){link}"
