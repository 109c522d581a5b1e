"""Reading a file of questions: text, CSV or JSON Lines, as people save them."""

import csv
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from citations.text import one_line, words
from research_agent.errors import SettingsError
from research_agent.input_files import read_text

LARGEST_MEGABYTES = 50
_QUESTION_NAMES = words("question questions questiontext problem query prompt q السؤال سؤال الأسئلة")
_ANSWER_NAMES = words("answer answers expected expectedanswer target reference groundtruth الجواب الإجابة إجابة")
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_A_HEADER = 20


@dataclass(frozen=True)
class Question:
    text: str
    answers: Sequence[str] = ()


def read_questions(file: Path) -> list[Question]:
    text = read_text(file, largest_megabytes=LARGEST_MEGABYTES, formats="text, CSV or JSON Lines")
    if not (questions := parse_questions(text, file.suffix.lower())):
        raise SettingsError(f"{file} holds no questions.")
    return questions


def parse_questions(text: str, suffix: str) -> list[Question]:
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"', text):
        return list(_json_rows(text))
    try:
        is_table = suffix in (".csv", ".tsv")
        if (table := _table(text, _ROWS_ABOVE_A_HEADER if is_table else 1)) is not None:
            return table
        if is_table:
            return _single_column(text)
    except csv.Error as error:
        raise SettingsError(f"The table cannot be read: {error}. Check its quotation marks.") from error
    return [Question(line) for line in map(one_line, text.split("\n")) if line]


def _name(cell: str) -> str:
    return "".join(words(cell))


def _question(fields: Mapping[str, object]) -> Question:
    text = next((fields[name] for name in _QUESTION_NAMES if name in fields), None)
    answers = next((fields[name] for name in _ANSWER_NAMES if name in fields), None)
    listed = [one_line(str(each)) for each in (answers if isinstance(answers, list) else [answers]) if each is not None]
    return Question(one_line(text) if isinstance(text, str) else "", [answer for answer in listed if answer])


def _json_rows(text: str) -> Iterator[Question]:
    """One value a line, one array, or objects spread over several lines."""
    decoder, position = json.JSONDecoder(), 0
    while start := re.compile(r"[^\s,]").search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
            rows = [
                row if isinstance(row, dict) else {"question": row}
                for row in (value if isinstance(value, list) else [value])
            ]
            questions = [_question({_name(name): field for name, field in row.items()}) for row in rows]
        except (ValueError, RecursionError):
            questions = [Question("")]
        if not all(question.text for question in questions):
            line = text.count("\n", 0, start.start()) + 1
            raise SettingsError(f"Line {line} is not JSON with a question field.")
        yield from questions


def _table(text: str, rows_to_try: int) -> list[Question] | None:
    """The rows under a header that names a question column. The header also shows the delimiter."""
    lines = text.lstrip("\n").split("\n")
    for number, line in enumerate(lines[:rows_to_try]):
        header, delimiter = max(
            ((next(csv.reader([line], delimiter=d, skipinitialspace=True), []), d) for d in _DELIMITERS),
            key=lambda pair: len(pair[0]),
        )
        names = list(map(_name, header))
        # A question such as "Explain key, query, value" is no header.
        is_prose = re.search(r"[?؟]", line) or (rows_to_try == 1 and ", " in line)
        if is_prose or set(names).isdisjoint(_QUESTION_NAMES):
            continue
        # A lone title such as "Questions" may stand above the real header.
        below = "\n".join(lines[number + 1 :])
        if sum(map(bool, names)) == 1 and (deeper := _table(below, rows_to_try - 1)) is not None:
            return deeper
        if len(names) == 1:
            return _single_column(below, strict=False)
        questions = []
        rows = csv.reader(StringIO(below), delimiter=delimiter, skipinitialspace=True, strict=True)
        for row in rows:
            if any(cell.strip() for cell in row[len(names) :]):
                raise SettingsError(
                    f"Line {number + 1 + rows.line_num} has more cells than the header. "
                    "Put quotation marks round its text."
                )
            if list(map(_name, row)) != names:
                questions.append(_question(dict(zip(names, row, strict=False))))
        return [question for question in questions if question.text]
    return None


def _single_column(text: str, *, strict: bool = True) -> list[Question]:
    """With no header, a delimiter that is on every line means columns; any other is the question's own comma."""
    rows = [
        row
        for row in csv.reader(StringIO(text), delimiter="\x1f", strict=text.count('"') % 2 == 1)
        if any(map(str.isalnum, "".join(row)))
    ]
    raw = [re.sub(r'"[^"]*"|\d,\d{3}\b', "", line) for line in text.split("\n") if any(map(str.isalnum, line))]
    if strict and raw and any(all(re.search(rf"{re.escape(d)}[^ ]", line) for line in raw) for d in _DELIMITERS):
        raise SettingsError("The table has several columns, and none is headed question. Add a header row.")
    return [Question(one_line("".join(row)).strip(_DELIMITERS)) for row in rows]
