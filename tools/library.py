"""The user's own files as documents."""

import os
import threading
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from citations.ledger import Document, Extent
from citations.text import one_line
from providers.messages import without_keys
from providers.model import Notice
from tools.cache import FILE_SECONDS, Cache
from tools.errors import Unreadable, unreadable_on_failure
from tools.events import Emit
from tools.formats.plain import decode, unwrapped

LARGEST_MEGABYTES = 200
PDF_SECONDS = 120
_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
SUFFIXES = (".txt", ".text", ".rst", *_MARKDOWN, *_HTML, ".pdf", ".docx")


class Library:
    """A file is read once, and again only if it changes. Each page of a PDF is a document, to be cited by page."""

    def __init__(self, path: Path, cache: Cache | None = None, keys: Collection[str] = ()) -> None:
        """`keys` are blanked out of the files, so that they reach no model, report or store."""
        self._keys = keys
        self._cache = cache or Cache(None)
        self._lock = threading.Lock()
        self.path = path.resolve()
        self._read: dict[Path, tuple[tuple[int, int], list[Document]]] = {}

    def files(self) -> Iterator[Path]:
        """Skips hidden files, and links that lead out of the folder."""
        if self.path.is_file():
            yield self.path
        for folder, subfolders, names in os.walk(self.path):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for file in (Path(folder, name) for name in sorted(names)):
                if not file.name.startswith((".", "~$")) and self.holds(file.resolve() if file.is_symlink() else file):
                    yield file

    def holds(self, file: Path) -> bool:
        """Whether a resolved path is a visible document inside the folder."""
        if file.suffix.lower() not in SUFFIXES or not file.is_relative_to(self.path) or not file.is_file():
            return False
        return not any(part.startswith(".") for part in file.relative_to(self.path).parts)

    def documents(self, emit: Emit) -> list[Document]:
        with self._lock:
            return [document for file in self.files() for document in self._current(file, emit)]

    def _current(self, file: Path, emit: Emit) -> list[Document]:
        name = one_line(file.name if file == self.path else file.relative_to(self.path).as_posix())
        try:
            status = file.stat()
            version = (status.st_mtime_ns, status.st_size)
            if file not in self._read or self._read[file][0] != version:
                self._read[file] = (version, [])
                self._read[file] = (version, self._extracted(file, name, version))
        except (Unreadable, OSError) as error:
            emit(Notice(f"Skipped {name}: {error.strerror if isinstance(error, OSError) else error}"))
            return []
        return self._read[file][1]

    def _extracted(self, file: Path, name: str, version: tuple[int, int]) -> list[Document]:
        key = ["file", file, name, version]
        if cached := self._cache.get(key, FILE_SECONDS):
            return list(map(Document.from_dict, cached))
        documents = [replace(each, text=without_keys(each.text, self._keys)) for each in read_file(file, name)]
        self._cache.put(key, [document.to_dict() for document in documents], FILE_SECONDS)
        return documents


@unreadable_on_failure()
def read_file(file: Path, name: str) -> list[Document]:
    if file.stat().st_size > LARGEST_MEGABYTES * 2**20:
        raise Unreadable(f"it is larger than {LARGEST_MEGABYTES} MB")
    url, body, suffix = file.as_uri(), file.read_bytes(), file.suffix.lower()
    if suffix == ".pdf" or body.startswith(b"%PDF-"):
        from tools.formats.pdf import read_pdf

        pdf = read_pdf(body, PDF_SECONDS)
        pages = enumerate(pdf.pages, 1)
        extent: Extent = "full" if pdf.whole else "partial"
        return [Document(f"{url}#page={n}", f"{name}, page {n}", text, extent, page=n) for n, text in pages if text]
    if suffix == ".docx":
        from tools.formats.docx import docx_text

        return [Document(url, name, docx_text(body))]
    if suffix in _HTML:
        from tools.formats.html import read_html

        return [replace(read_html(url, body), title=name)]
    if suffix in _MARKDOWN:
        from tools.formats.markup import markdown_text

        return [Document(url, name, markdown_text(decode(body)))]
    return [Document(url, name, unwrapped(decode(body)))]
