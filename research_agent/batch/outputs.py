"""Where a batch's reports are saved: one file for all, or a folder with a file for each."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from research_agent.errors import SettingsError
from research_agent.report import Report
from research_agent.saving import Destination


class Outputs:
    """A rerun replaces the files that an earlier run wrote, but not if they were edited since."""

    def __init__(self, path: Path, data_folder: Path, *, force: bool) -> None:
        self._path = path.expanduser()
        self._receipts = data_folder / "receipts"
        self._force = force
        self._reports: list[Report] = []
        self._single = None if self._path.is_dir() or not path.suffix else self._destination(self._path)
        if self._single is None:
            try:
                self._path.mkdir(exist_ok=True)
            except OSError as error:
                raise SettingsError(f"Could not save {path}: {error.strerror}.") from error

    def add(self, number: int, report: Report) -> None:
        if self._single:
            self._reports.append(report)
        elif report.answer:
            name = "-".join(re.findall(r"\w+", report.question.lower()))[:50]
            self._save(self._destination(self._path / f"{number:04}-{name}.md"), [report])

    def close(self) -> None:
        if self._single and self._reports:
            self._save(self._single, self._reports)

    def _destination(self, file: Path) -> Destination:
        return Destination(file, replace=self._force or (file.is_file() and self._receipt(file).exists()))

    def _save(self, destination: Destination, reports: list[Report]) -> None:
        destination.save(reports)
        with suppress(OSError):
            self._receipts.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._receipt(destination.file).touch()

    def _receipt(self, file: Path) -> Path:
        return self._receipts / hashlib.sha256(bytes(file.resolve()) + file.read_bytes()).hexdigest()
