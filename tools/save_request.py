""" "…and save it as notes.md". Only the path is settled here; code writes the report once it is checked."""

import re
from pathlib import Path

from tools.errors import ToolError

_OBJECT = r"(?:it|this|that|them|the (?:report|answer|results?))"
_ASKS_TO_SAVE = re.compile(rf"\b(?:save|export) {_OBJECT}\b|احفظ", re.IGNORECASE)
# Only as an order that ends the question: "How do I export a table to data.json?" is none.
_NAMES_A_FILE = re.compile(
    rf"(?:^|(?<=[,.?!؟،;] )|\b(?:and|then) |و)(?:(?:and|then|please) ){{0,3}}"
    rf"(?:(?:save|export|store|write)(?: {_OBJECT})?|احفظ\w*(?: ال\w+)?) (?:as|to|in|into|باسم|في) "
    r"""(?:(?:a |the )?file (?:named |called )?|ملف (?:باسم )?)?["'“`]?"""
    r"""(?P<file>[^"'”`\n]{1,200}\.(?:md|markdown|txt|html?|pdf|docx|jsonl?|bib|csl))["'”`]?(?:,? please)?[.!]?\s*$""",
    re.IGNORECASE,
)
_HOW_TO = re.compile(r"(?:\bhow (?:do|can|to|would|should)\b|كيف)[^.?!؟]*$", re.IGNORECASE)


def asks_to_save(question: str) -> bool:
    return bool(_request(question, _ASKS_TO_SAVE) or _request(question, _NAMES_A_FILE))


def named_file(question: str) -> str | None:
    return match["file"] if (match := _request(question, _NAMES_A_FILE)) else None


def without_the_request(question: str) -> str:
    return question[: match.start()].strip(" ,،") if (match := _request(question, _NAMES_A_FILE)) else question


def _request(question: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
    match = pattern.search(question)
    return match if match and not _HOW_TO.search(question[max(0, match.start() - 300) : match.start()]) else None


def new_file_here(path: str) -> Path:
    folder = Path.cwd().resolve()
    try:
        file = (folder / path).resolve()
        is_allowed = file.is_relative_to(folder) and not any(part[0] in ".~" for part in file.relative_to(folder).parts)
        if is_allowed and not file.exists():
            return file.relative_to(folder)
    except (OSError, ValueError):
        pass
    raise ToolError("the path must name a new, visible file inside the working folder")
