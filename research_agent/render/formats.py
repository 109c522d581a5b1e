"""The formats that reports can be saved in, by file suffix."""

import contextlib
import io
import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from research_agent.errors import SettingsError
from research_agent.render.markdown import to_markdown
from research_agent.render.references import to_bibtex, to_csl
from research_agent.report import Report

Renderer = Callable[[Sequence[Report]], str | bytes]


def _markdown(reports: Sequence[Report]) -> str:
    return "\n---\n\n".join(to_markdown(report, titled=True) for report in reports)


def _json(reports: Sequence[Report]) -> str:
    objects = [report.to_dict() for report in reports]
    return json.dumps(objects[0] if len(objects) == 1 else objects, ensure_ascii=False, indent=2) + "\n"


def _json_lines(reports: Sequence[Report]) -> str:
    return "".join(json.dumps(report.to_dict(), ensure_ascii=False) + "\n" for report in reports)


def _html(reports: Sequence[Report]) -> str:
    from research_agent.render.html import to_html

    return to_html(reports)


def _pdf(reports: Sequence[Report]) -> bytes:
    import weasyprint

    nothing = weasyprint.URLFetcher(allowed_protocols=["none"])
    return bytes(weasyprint.HTML(string=_html(reports), url_fetcher=nothing).write_pdf())


def _docx(reports: Sequence[Report]) -> bytes:
    from research_agent.render.docx import to_docx

    return to_docx(reports)


# Longer suffixes first.
FORMATS: dict[str, Renderer] = {
    ".csl.json": to_csl,
    ".csl": to_csl,
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _markdown,
    ".json": _json,
    ".jsonl": _json_lines,
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".docx": _docx,
    ".bib": to_bibtex,
}


def renderer_for(file: Path) -> Renderer:
    """Fails now, before any quota is spent, if the format is unknown or needs something that is not installed."""
    renderer = next((each for suffix, each in FORMATS.items() if file.name.lower().endswith(suffix)), None)
    if renderer is None:
        raise SettingsError(f"The suffix of {file} names no format. Use one of: {', '.join(FORMATS)}.")
    if renderer is _docx and not shutil.which("pandoc"):
        raise SettingsError("Saving DOCX needs pandoc. Install it from https://pandoc.org/installing.html")
    if renderer is _pdf:
        try:
            # Without Pango, it prints a page of advice as it fails.
            with contextlib.redirect_stdout(io.StringIO()):
                import weasyprint  # noqa: F401
        except (ImportError, OSError) as error:
            raise SettingsError(
                'Saving PDF needs Pango and the extra pdf. In the clone, run: pip install ".[pdf]"'
            ) from error
    return renderer
