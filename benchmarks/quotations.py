"""How often the quotations of `--docs` with no model hold the answer, through the installed command.

python -m benchmarks.quotations DATA [SET ...]
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import COMMAND, holds_answer, isolated_environment, read_rows


def measure(data: Path, sets: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "documents")
        folder.mkdir()
        for name in sets:
            for document in read_rows(data / "qa" / f"{name}.documents.jsonl"):
                (folder / f"{document['id']}.txt").write_text(document["text"], encoding="utf-8")
        for name in sets:
            questions = read_rows(data / "qa" / f"{name}.questions.jsonl")
            output = subprocess.run(
                [COMMAND, "--provider", "none", "--docs", folder, "--json"],
                input="\n".join(" ".join(row["question"].split()) for row in questions),
                capture_output=True,
                encoding="utf-8",
                env=isolated_environment(scratch),
            ).stdout
            quoted = [_quoted(json.loads(line)["answer"]) for line in output.split("\n") if line]
            hits = sum(holds_answer(text, row["answers"]) for text, row in zip(quoted, questions, strict=True))
            print(
                f"{name}: {hits / len(questions):.1%} of {len(questions)}; longest {max(map(len, quoted))} characters"
            )


def _quoted(answer: str) -> str:
    return re.sub(r"\\(.)", r"\1", " ".join(re.findall(r"^> “(.*)” \[\d+\]$", answer, re.MULTILINE)))


if __name__ == "__main__":
    measure(Path(sys.argv[1]), sys.argv[2:] or ["xquad-en", "xquad-ar"])
