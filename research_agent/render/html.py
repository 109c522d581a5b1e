"""Reports as one self-contained HTML page. Outside text reaches it only through Jinja's escaping."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markdown_it.token import Token
from markupsafe import Markup, escape

from citations.markdown import report_parser
from citations.text import replaced
from research_agent.language import LEFT_TO_RIGHT, RTL_LETTER, is_rtl
from research_agent.render.wording import remarks, shortened, source_details, summary_line
from research_agent.report import Claim, Report, Source
from research_agent.translation import translate

# Punctuation, so that Markdown emphasis beside them still opens and closes.
_START, _END = "⸠", "⸡"
_PARTS = re.compile(rf"([{_START}{_END}]|\[\d+\])")
_FRAGMENT_WORDS = 5


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    helpers = (remarks, shortened, source_details, summary_line, translate, passage_link, direction, isolated)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    return environment.get_template("report.html")


def to_html(reports: Sequence[Report]) -> str:
    answers = [_Answer(report).html() for report in reports]
    return _template().render(reports=reports, answers=answers)


def direction(text: str) -> str:
    return "rtl" if is_rtl(text) else "ltr"


def isolated(text: str) -> Markup:
    """With what must read from left to right kept whole."""
    whole = Markup('<bdi class="whole" dir="ltr">{}</bdi>')
    return Markup("").join(whole.format(part) if n % 2 else part for n, part in enumerate(LEFT_TO_RIGHT.split(text)))


def passage_link(source: Source, passage: str | None) -> str:
    """A URL that makes the browser scroll to a passage and highlight it."""
    # Only what the page shows as one run of text can match: not our table bars, bullets or exponent signs.
    words = max(re.split(r"[|\n^]|^- |\[\d+\]", passage or ""), key=len).split()
    if not words or not source.link.startswith("http"):
        return source.link
    ends = [words[:_FRAGMENT_WORDS], words[-_FRAGMENT_WORDS:]] if len(words) > 2 * _FRAGMENT_WORDS else [words]
    fragment = ",".join(quote(" ".join(end), safe="").replace("-", "%2D") for end in ends)
    return f"{source.link.partition('#')[0]}#:~:text={fragment}"


class _Answer:
    """Renders the answer's Markdown, following which claim each piece of text belongs to."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._claims: Iterator[Claim] = iter(report.claims)
        self._has_rtl = bool(RTL_LETTER.search(report.answer))
        self._claim: Claim | None = None
        macros: Any = _template().environment.get_template("parts.html").module
        self._citation, self._mark = partial(macros.citation, report), partial(macros.mark, report)

    def html(self) -> Markup:
        report, parser = self._report, report_parser()
        edges = [edge for claim in report.claims for edge in claim.span]
        signs = iter([_START, _END] * len(report.claims))
        answer = report.answer.replace(_START, "|").replace(_END, "|")
        tokens = parser.parse(replaced(answer, zip(edges, edges, strict=True), lambda _: next(signs)))
        self._turn_blocks(tokens)
        for token in tokens:
            if token.type in ("heading_open", "heading_close"):
                token.tag = f"h{max(2, int(token.tag[1]))}"
            for child in token.children or ():
                if child.type == "text":
                    child.type, child.content = "html_inline", "".join(map(self._piece, _PARTS.split(child.content)))
                elif child.type == "code_inline":
                    child.type, child.content = (
                        "html_inline",
                        f"<code>{''.join(map(self._code, _PARTS.split(child.content)))}</code>",
                    )
        html = parser.renderer.render(tokens, parser.options, {})
        return Markup(html.replace("<table", '<div class="table"><table').replace("</table>", "</table></div>"))

    def _turn_blocks(self, tokens: Sequence[Token]) -> None:
        """Direction follows each block's text, as on the terminal."""
        page_is_rtl = is_rtl(self._report.answer)
        opening, text = None, ""
        for token in tokens:
            if token.level == 0 and token.nesting == 1:
                opening, text = token, ""
            text += token.content if token.type == "inline" else ""
            if token.level == 0 and token.nesting == -1 and opening and any(map(str.isalpha, text)):
                opening.attrSet("dir", "rtl" if is_rtl(text, among_rtl=page_is_rtl) else "ltr")

    def _code(self, text: str) -> str:
        return self._piece(text) if text in (_START, _END) else str(escape(text))

    def _piece(self, text: str) -> str:
        claim = self._claim
        if text in (_START, _END):
            self._claim = next(self._claims) if text == _START else None
            return str(self._mark(claim)) if text == _END and claim and claim.verdict != "supported" else ""
        if claim and _PARTS.fullmatch(text) and int(text[1:-1]) in claim.sources:
            return str(self._citation(claim, self._report.sources[int(text[1:-1]) - 1]))
        shown = isolated(text) if self._has_rtl else escape(text)
        if text.strip() and claim and claim.verdict != "supported":
            return str(Markup('<span class="doubt {}">{}</span>').format(claim.verdict, shown))
        return str(shown)
