"""Reading a text file that the user named."""

from pathlib import Path

from research_agent.errors import SettingsError
from tools.formats.plain import decode


def read_text(file: Path, *, largest_megabytes: int, formats: str) -> str:
    try:
        if file.stat().st_size > largest_megabytes * 2**20:
            raise SettingsError(f"{file} is larger than {largest_megabytes} MB.")
        body = file.read_bytes()
    except OSError as error:
        raise SettingsError(f"Could not read {file}: {error.strerror}.") from error
    if body.startswith((b"%PDF", b"PK\x03\x04", b"\xd0\xcf")):
        raise SettingsError(f"{file} is not {formats}. Convert it to one of those first.")
    return decode(body)
