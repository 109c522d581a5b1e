""" "…and save it as notes.md". Only the path is settled here; code writes the report once it is checked."""

import re
from pathlib import Path

from tools.errors import ToolError

_ASKS_TO_SAVE = re.compile(r"\b(?:save|export|store)\b (?:it|this|that|them|the|as|to|in)\b|احفظ", re.IGNORECASE)
_NAMES_A_FILE = re.compile(
    r"(?:\b(?:and|then|please) ){0,3}(?:\b(?:save|export|store|write)\b|و?احفظ\w*)(?: \w+){0,4}? "
    r"(?:as|to|in|into|named|called|باسم|في) "
    r"""(?:["'“`](?P<quoted>[^"'”`\n]{1,200}\.\w{2,8})["'”`]|"""
    r"""(?P<bare>[^\s"']{1,200}\.(?:md|markdown|txt|html?|pdf|docx|jsonl?|bib|csl)\b))\.?""",
    re.IGNORECASE,
)


def asks_to_save(question: str) -> bool:
    return bool(_ASKS_TO_SAVE.search(question) or _NAMES_A_FILE.search(question))


def named_file(question: str) -> str | None:
    return match["quoted"] or match["bare"] if (match := _NAMES_A_FILE.search(question)) else None


def without_the_request(question: str) -> str:
    return _NAMES_A_FILE.sub("", question).strip(" ,،")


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
