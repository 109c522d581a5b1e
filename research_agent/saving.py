"""Writing files: all or nothing, and never over something that the user did not give up."""

import os
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from uuid import uuid4

from research_agent.errors import ResearchError, SettingsError
from research_agent.render.formats import renderer_for
from research_agent.report import Report


def write_atomically(file: Path, content: bytes, *, replace: bool, mode: int = 0o666) -> None:
    file = file.resolve()
    draft = file.with_name(f".{uuid4().hex}.tmp")
    try:
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if not replace:
            # Claims the name, and fails if another process has just taken it.
            file.touch(exist_ok=False)
        elif file.exists():
            draft.chmod(file.stat().st_mode & (mode | 0o700))
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


class Destination:
    """A file that reports are saved to. Making one checks all that can be checked beforehand."""

    def __init__(self, file: Path, *, replace: bool = False) -> None:
        self.file = file.expanduser()
        self._render = renderer_for(self.file)
        self._replace = replace
        if not self.file.parent.is_dir() or self.file.is_dir() or not os.access(self.file.parent, os.W_OK):
            raise SettingsError(f"Cannot save as {file}: its folder is missing or read-only, or it is a folder.")
        if self.file.exists() and not replace:
            raise SettingsError(f"{file} exists. Pass --force to replace it.")

    def save(self, reports: Sequence[Report]) -> None:
        content = self._render(reports)
        try:
            write_atomically(
                self.file, content.encode() if isinstance(content, str) else content, replace=self._replace
            )
        except OSError as error:
            raise ResearchError(f"Could not save {self.file}: {error.strerror}.") from error
        self._replace = True


def timestamped(folder: Path) -> Path:
    stem = f"report-{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.md" for number in count(1))
    return next(name for name in names if not name.exists())
