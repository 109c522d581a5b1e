"""`eval --provider none` on each question set, with all of the set's documents in one `--docs` folder.

python -m benchmarks.no_model DATA
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import COMMAND, isolated_environment, read_rows

# The two XQuAD sets share a folder, so that each language has the other as noise.
FOLDERS = [("xquad-en", "xquad-ar"), ("arcd",), ("tydi-ar",), ("covidqa",), ("nq",), ("qasper",)]


def main(data: Path) -> None:
    print("| Set | Questions | Answer match | Quotations supported |\n|---|---|---|---|")
    for names in FOLDERS:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "documents")
            folder.mkdir()
            for document in (row for name in names for row in read_rows(data / f"{name}.documents.jsonl")):
                (folder / f"{document['id']}.txt").write_text(document["text"], encoding="utf-8")
            for name in names:
                questions = data / f"{name}.questions.jsonl"
                command = [COMMAND, "eval", questions, "--provider", "none", "--docs", folder, "--json"]
                row = json.loads(subprocess.run(command, env=isolated_environment(scratch), capture_output=True).stdout)
                print(
                    f"| {name} | {row['questions']} | {row['answer_match']:.1%} | {row['supported']:.1%} |", flush=True
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "qa")
