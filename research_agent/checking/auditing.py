"""`check REPORT`: fetching what someone else's report cites, and giving its sentences the same verdicts."""

import asyncio
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from citations.ledger import Document, Ledger
from citations.resolve import resolve
from citations.text import inert, one_line
from citations.urls import site_of
from providers.model import Model
from providers.runtime import Clock, in_thread, together
from research_agent.checking.bibliography import Reference
from research_agent.checking.checker import Checker
from research_agent.checking.foreign import Foreign, parse_markdown
from research_agent.checking.publishing import publish
from research_agent.errors import SettingsError
from research_agent.events import Emit, PageRead
from research_agent.input_files import read_text
from research_agent.language import guess_language
from research_agent.report import Report, Usage
from research_agent.settings import Settings
from tools.errors import Unreadable, unreadable_on_failure
from tools.library import Library, read_file
from tools.pages import LONGEST_TITLE, PageReader

LARGEST_FILE_MEGABYTES = 20
LONGEST_REPORT = 1_000_000
MOST_REFERENCES = 999
_AT_ONCE = 24
_PAGE_SECONDS = 20.0
_NOTHING_NOTE = "No factual sentence was found, so nothing was checked."
_PRIVATE_NOTE = "The report cites local files, so no review call was made. To allow one, name the --provider."


def read_report(file: Path) -> Foreign:
    text = read_text(file, largest_megabytes=LARGEST_FILE_MEGABYTES, formats="Markdown or HTML")
    return parse_report(text, is_html=file.suffix.lower() in (".html", ".htm"))


def parse_report(text: str, *, is_html: bool = False) -> Foreign:
    markdown = inert(text)
    if is_html or markdown.lstrip().lower().startswith(("<!doctype", "<html", "<body", "<p>")):
        from research_agent.checking.foreign_html import html_as_markdown

        try:
            with unreadable_on_failure():
                markdown = html_as_markdown(markdown)
        except Unreadable as problem:
            raise SettingsError(f"The report cannot be read: {problem}.") from problem
    if len(markdown) > LONGEST_REPORT:
        raise SettingsError(f"The report is longer than {LONGEST_REPORT:,} characters. Check it in parts.")
    report = parse_markdown(markdown)
    if not report.markdown.strip():
        raise SettingsError("The report is empty.")
    if len(report.references) > MOST_REFERENCES:
        raise SettingsError(f"The report cites more than {MOST_REFERENCES} sources. Check it in parts.")
    return report


class Auditing:
    def __init__(self, settings: Settings, model: Model | None, reader: PageReader, clock: Clock, emit: Emit) -> None:
        self._settings = settings
        self._model = model
        self._reader = reader
        self._clock = clock
        self._emit = emit
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def run(self, report: Foreign, file: Path | None) -> Report:
        started, usage, ledger = self._clock.now(), Usage(), Ledger()
        for document in await together(self._read(reference, file) for reference in report.references):
            ledger.add(document)
        withheld = bool(self._model) and ledger.has_files and not self._settings.may_send_files
        model = None if withheld else self._model
        draft = resolve(report.markdown, ledger)
        checked = await Checker(self._settings, model, usage, self._emit, own_draft=False).check(draft, ledger)
        published = publish(checked, ledger)
        reviewer = model.current(small=True) if model and usage.model_calls else None
        return Report(
            question=f"Check of {one_line(file.name)}" if file else "Check of a report",
            language=self._settings.language or guess_language(published.answer[:2000]),
            provider=reviewer.provider.name if reviewer else "none",
            model=reviewer.name if reviewer else None,
            status="complete",
            kind="audit",
            answer=published.answer,
            sources=published.sources,
            claims=published.claims,
            notes=[
                *map(one_line, checked.notes),
                *[_PRIVATE_NOTE] * withheld,
                *[_NOTHING_NOTE] * (not published.claims),
            ],
            usage=replace(usage, seconds=round(self._clock.now() - started, 2)),
        )

    async def _read(self, reference: Reference, report: Path | None) -> Document:
        target = one_line(reference.target).replace(" ", "%20")
        try:
            if not target:
                raise Unreadable("the reference has no link")
            if target.lower().startswith(("http:", "https:")):
                async with self._slots:
                    document = await self._reader.read(target, _PAGE_SECONDS, reference.title)
            else:
                document = await in_thread(_local, target, report)
        except Unreadable as problem:
            self._emit(PageRead(target, str(problem)))
            title = reference.title[:LONGEST_TITLE] or site_of(target) or target
            return Document(target, title, "", "none", problem=str(problem))
        self._emit(PageRead(target))
        return document


def _local(target: str, report: Path | None) -> Document:
    """A report is untrusted: naming a file must not be enough to have it read."""
    from urllib.request import url2pathname

    try:
        address = urlsplit(target)
        if report is None or address.scheme not in ("", "file") or address.netloc:
            raise Unreadable("it is not a web address")
        folder = Library(report.parent)
        file = (folder.path / url2pathname(address.path)).resolve()
        if not folder.holds(file) or file == report.resolve():
            raise Unreadable("it is not a document in the report's folder")
        pages = read_file(file, one_line(file.name))
    except (OSError, ValueError) as error:
        raise Unreadable("the file could not be opened") from error
    named = [page for page in pages if address.fragment == f"page={page.page}"]
    return named[0] if named else Document(file.as_uri(), one_line(file.name), "\n".join(page.text for page in pages))
