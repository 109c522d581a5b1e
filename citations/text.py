"""Plain-text primitives: cleaning, folding for comparison, and cutting into sentences and passages."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

import sentencex

Span = tuple[int, int]

PASSAGE_CHARS = 420
LONGEST_SENTENCE = 520
_WINDOW = 3000

_TERMINAL_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
# Controls, bidi overrides, invisible tag letters, surrogates, and the noncharacters that we use as sentinels.
_UNSAFE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufdd0-\ufdef\ufeff\U000e0000-\U000e007f]"
)
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")
_SUPERSCRIPT = re.compile("(?<=[0-9])(?=[⁻⁰¹²³⁴-⁹])")
_MARKS = re.compile("[\u0300-\u036f\u0640\u064b-\u065f\u0670\u200c\u200d]")
_VARIANTS = dict(zip("ٱىیةک٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬٪’‐−", "اييهك01234567890123456789.,%'--", strict=True))
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")
_WORD = re.compile(r"[^\W_]+")
_LINE = re.compile(r"[^\n]+")
# sentencex knows few Arabic abbreviations, and ends a sentence at a title such as "د." (Dr).
_ARABIC_INITIAL = re.compile(r"(?:^|[\s.])[أادق]\.\s*$")


def inert(text: str) -> str:
    """Drop whatever would let outside text steer a terminal, or hide from its reader."""
    return _UNSAFE.sub("", _TERMINAL_ESCAPE.sub("", _LINE_BREAK.sub("\n", text)))


def one_line(text: str) -> str:
    return " ".join(inert(text).split())


def fold(text: str) -> str:
    """Erase differences of case, accent, Arabic spelling and digit script."""
    if text.isascii():
        return text.lower()
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", _SUPERSCRIPT.sub("^", text)).casefold())
    return _VARIANT.sub(lambda match: _VARIANTS[match[0]], bare)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def folded_words(text: str) -> str:
    """Folded words with a space on each side of each, for searching with `in`."""
    return f" {' '.join(words(text))} "


def replaced(text: str, spans: Iterable[Span], replacement: Callable[[str], str]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], replacement(text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


def sentence_spans(text: str) -> Iterator[Span]:
    """Every sentence, without surrounding space. A line break always ends one."""
    for line in _LINE.finditer(text):
        start = line.start()
        for end in _sentence_ends(text, start, line.end()):
            if end == line.end() or not _ARABIC_INITIAL.search(text[max(start, end - 8) : end]):
                yield from _trimmed(text, start, end)
                start = end
        yield from _trimmed(text, start, line.end())


def _sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    """A window at a time, since sentencex pairs quotation marks in quadratic time."""
    while start < end:
        stop = min(end, start + _WINDOW)
        ends = [start + found["end_index"] for found in sentencex.get_sentence_boundaries("en", text[start:stop])]
        # The window's edge is no sentence's end, so the next window starts from the last real one.
        ends = ends if stop == end else ends[:-1]
        yield from ends
        start = ends[-1] if ends and stop < end and ends[-1] > start + _WINDOW // 8 else stop


def bounded_sentence_spans(text: str) -> Iterator[Span]:
    """Sentences, with any that is too long to quote cut at a comma or a space."""
    for start, end in sentence_spans(text):
        while end - start > LONGEST_SENTENCE:
            earliest, latest = start + PASSAGE_CHARS // 2, start + PASSAGE_CHARS
            pause = max(text.rfind(mark, earliest, latest) for mark in (", ", "; ", "،", "؛", "，"))
            cut = pause if pause > 0 else text.rfind(" ", earliest, latest)
            cut = cut + 1 if cut > 0 else latest
            yield from _trimmed(text, start, cut)
            start = cut
        yield from _trimmed(text, start, end)


def passage_spans(text: str) -> list[Span]:
    """Runs of whole sentences, of about PASSAGE_CHARS, that prefer to end with their paragraph."""
    spans: list[Span] = []
    for start, end in bounded_sentence_spans(text):
        if spans:
            first, last = spans[-1]
            length = last - first
            full = end - first > PASSAGE_CHARS and length > PASSAGE_CHARS // 4
            if not full and not ("\n" in text[last:start] and length > PASSAGE_CHARS // 2):
                spans[-1] = (first, end)
                continue
        spans.append((start, end))
    return spans


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if core := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(core)
