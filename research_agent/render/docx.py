"""Reports as a Word document, through pandoc."""

import re
import subprocess
from collections.abc import Sequence
from html import escape
from io import BytesIO
from zipfile import ZipFile

from citations.markdown import report_parser
from research_agent.errors import ResearchError
from research_agent.language import LEFT_TO_RIGHT
from research_agent.render.html import direction
from research_agent.render.markdown import checks_markdown, marked_answer, sources_markdown
from research_agent.report import Report
from research_agent.translation import translate

_LISTED_URL = re.compile(r" &lt;((?:https?|file)://\S+)&gt;(?=</li>)")
_TEXT = re.compile(r"(?<=>)[^<]+")


def to_docx(reports: Sequence[Report]) -> bytes:
    facing = direction(reports[0].answer)
    # The HTML has no images or includes, so pandoc has nothing to fetch or open.
    command = ["pandoc", "--from=html", "--to=docx", "--output=-", f"-Mdir={facing}", f"-Mlang={reports[0].language}"]
    result = subprocess.run(command, input="".join(map(_html, reports)).encode(), capture_output=True)
    if result.returncode:
        raise ResearchError(f"pandoc failed: {result.stderr.decode(errors='replace')[:300]}")
    return _with_tables_turned(result.stdout) if facing == "rtl" else result.stdout


def _html(report: Report) -> str:
    parser, answer = report_parser(), marked_answer(report)
    ours = _LISTED_URL.sub(
        r'<br><a href="\1">\1</a>', parser.render(f"{checks_markdown(report)}\n\n{sources_markdown(report)}")
    )
    return (
        _section(f"<h1>{escape(report.question)}</h1>", direction(report.question))
        + _section(parser.render(answer), direction(answer))
        + _section(ours, direction(translate("Sources", report.language)))
    )


def _section(html: str, facing: str) -> str:
    def marked(text: re.Match[str]) -> str:
        """Word processors know direction marks, but not isolates."""
        return LEFT_TO_RIGHT.sub("\u200e\\1\u200e", text[0]).replace(" [", " \u200f[").replace("] ", "]\u200f ")

    return f'<div dir="{facing}">{_TEXT.sub(marked, html) if facing == "rtl" else html}</div>'


def _with_tables_turned(docx: bytes) -> bytes:
    """pandoc turns the text, but leaves a table's first column on the left."""
    turned = BytesIO()
    with ZipFile(BytesIO(docx)) as source, ZipFile(turned, "w") as target:
        for item in source.infolist():
            content = source.read(item)
            if item.filename == "word/document.xml":
                content = content.replace(b"<w:tblW ", b"<w:bidiVisual /><w:tblW ")
            target.writestr(item, content)
    return turned.getvalue()
