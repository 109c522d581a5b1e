"""What the benchmarks share."""

import json
import os
import sys
from pathlib import Path
from typing import Any

COMMAND = str(Path(sys.executable).with_name("research-agent"))


def read_rows(file: Path) -> list[dict[str, Any]]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def holds_answer(text: str, answers: list[str]) -> bool:
    """An exact match, but for letter case and spacing."""
    flat = " ".join(text.lower().split())
    return any(" ".join(answer.lower().split()) in flat for answer in answers)


def isolated_environment(home: str | Path) -> dict[str, str]:
    """None of the user's keys, settings or history."""
    return {"PATH": os.environ["PATH"], "RESEARCH_AGENT_HOME": str(home)}
