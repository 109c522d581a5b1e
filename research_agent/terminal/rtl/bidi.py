"""The Unicode Bidirectional Algorithm (UAX #9), whose rule numbers the comments give.

The libraries that we tried return a reordered string; carrying styles along needs the level of each character.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar
from unicodedata import bidirectional

T = TypeVar("T")

_BRACKETS = (
    "()[]{}༺༻༼༽᚛᚜⁅⁆⁽⁾₍₎⌈⌉⌊⌋❨❩❪❫❬❭❮❯❰❱❲❳❴❵⟅⟆⟦⟧⟨⟩⟪⟫⟬⟭⟮⟯⦃⦄⦅⦆⦇⦈⦉⦊⦋⦌⦍⦐⦏⦎⦑⦒⦓⦔⦕⦖⦗⦘⧘⧙"
    "⧚⧛⧼⧽⸢⸣⸤⸥⸦⸧⸨⸩⹕⹖⹗⹘⹙⹚⹛⹜〈〉《》「」『』【】〔〕〖〗〘〙〚〛﹙﹚﹛﹜﹝﹞（）［］｛｝｟｠｢｣"
)
_CLOSERS = dict(zip(_BRACKETS[::2], _BRACKETS[1::2], strict=True))
_SAME_BRACKET = {"\u2329": "\u3008", "\u232a": "\u3009"}
_MIRRORED = _BRACKETS + "<>«»‹›≤≥≪≫⊂⊃⊆⊇∈∋"
MIRRORS = dict(zip(_MIRRORED[::2] + _MIRRORED[1::2], _MIRRORED[1::2] + _MIRRORED[::2], strict=True))

_ISOLATES = ("LRI", "RLI", "FSI")
_EMBEDDINGS = ("LRE", "RLE", "LRO", "RLO")
_REMOVED = (*_EMBEDDINGS, "PDF", "BN")
_NEUTRALS = frozenset(("B", "S", "WS", "ON", "PDI", *_ISOLATES))
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
_DEEPEST, _MOST_OPEN_BRACKETS = 125, 63


def resolve_levels(text: str, base: int) -> list[int | None]:
    """Each character's level in one paragraph; None for those that the algorithm removes."""
    classes = [bidirectional(character) or "L" for character in text]
    closing = _matching_isolates(classes)
    types = classes.copy()
    explicit = _explicit_levels(types, closing, base)
    kept = [index for index, kind in enumerate(classes) if kind not in _REMOVED]
    place = {index: number for number, index in enumerate(kept)}
    levels: list[int | None] = [None] * len(text)
    for sequence in _run_sequences(kept, explicit, closing):
        level, first, last = explicit[sequence[0]], place[sequence[0]], place[sequence[-1]]
        before = explicit[kept[first - 1]] if first else base
        after = explicit[kept[last + 1]] if last + 1 < len(kept) and classes[sequence[-1]] not in _ISOLATES else base
        start, end, embedding = ("LR"[n % 2] for n in (max(level, before), max(level, after), level))
        own = [types[index] for index in sequence]
        marks = [kind == "NSM" for kind in own]
        _resolve_weak(own, start)
        _resolve_brackets(own, [text[index] for index in sequence], marks, start, embedding)
        _resolve_neutral(own, start, end, embedding)
        for index, kind in zip(sequence, own, strict=True):  # I1, I2
            levels[index] = level + (int(kind != "R") if level % 2 else {"L": 0, "R": 1}.get(kind, 2))
    trailing = True
    for index in reversed(kept):  # L1
        trailing = classes[index] in ("S", "B") or (trailing and classes[index] in ("WS", "PDI", *_ISOLATES))
        if trailing:
            levels[index] = base
    return levels


def reordered(items: Sequence[T], levels: Sequence[int]) -> list[T]:
    """L2: one line's items from left to right."""
    pairs = list(zip(items, levels, strict=True))
    for level in range(max(levels, default=0), (min(levels, default=0) | 1) - 1, -1):
        runs = [(inside, list(run)) for inside, run in groupby(pairs, lambda pair: pair[1] >= level)]  # noqa: B023
        pairs = [pair for inside, run in runs for pair in (run[::-1] if inside else run)]
    return [item for item, _ in pairs]


def _matching_isolates(classes: Sequence[str]) -> dict[int, int]:
    opened, closing = [], {}
    for index, kind in enumerate(classes):
        if kind in _ISOLATES:
            opened.append(index)
        elif kind == "PDI" and opened:
            closing[opened.pop()] = index
    return closing


def _starts_rtl(types: Sequence[str], index: int, end: int, closing: dict[int, int]) -> bool:
    while index < end and types[index] not in ("L", "R", "AL"):
        index = closing.get(index, end) if types[index] in _ISOLATES else index + 1
    return index < end and types[index] != "L"


def _explicit_levels(types: list[str], closing: dict[int, int], base: int) -> list[int]:
    """X1 to X8. Overrides are written into `types`."""
    stack = [(base, "", False)]
    lost_isolates = lost_embeddings = isolates = 0
    levels = []
    for index, kind in enumerate(types):
        if kind == "PDI" and lost_isolates:
            lost_isolates -= 1
        elif kind == "PDI" and isolates:
            lost_embeddings, isolates = 0, isolates - 1
            while not stack.pop()[2]:
                pass
        elif kind == "PDF" and not lost_isolates:
            if lost_embeddings:
                lost_embeddings -= 1
            elif len(stack) > 1 and not stack[-1][2]:
                stack.pop()
        level, override, _ = stack[-1]
        levels.append(level)
        if kind in _ISOLATES or kind in _EMBEDDINGS:
            is_isolate = kind in _ISOLATES
            rtl = (
                _starts_rtl(types, index + 1, closing.get(index, len(types)), closing)
                if kind == "FSI"
                else kind[0] == "R"
            )
            deeper = (level + 1) | 1 if rtl else (level + 2) & ~1
            if deeper <= _DEEPEST and not lost_isolates and not lost_embeddings:
                stack.append((deeper, kind[0] if kind[2] == "O" else "", is_isolate))
                isolates += is_isolate
            elif is_isolate:
                lost_isolates += 1
            elif not lost_isolates:
                lost_embeddings += 1
        types[index] = override or kind
    return levels


def _run_sequences(kept: Sequence[int], levels: Sequence[int], closing: dict[int, int]) -> Iterator[list[int]]:
    """X10: runs of one level, joined across the isolates inside them."""
    runs = {run[0]: run for _, group in groupby(kept, levels.__getitem__) if (run := list(group))}
    for start in list(runs):
        if sequence := runs.pop(start, None):
            while closing.get(sequence[-1]) in runs:
                sequence += runs.pop(closing[sequence[-1]])
            yield sequence


def _resolve_weak(types: list[str], start: str) -> None:
    previous = strong = start
    for index, kind in enumerate(types):  # W1 to W3
        if kind == "NSM":
            kind = "ON" if previous in (*_ISOLATES, "PDI") else previous
        previous, strong = kind, kind if kind in ("L", "R", "AL") else strong
        types[index] = "R" if kind == "AL" else "AN" if kind == "EN" and strong == "AL" else kind
    for index in range(1, len(types) - 1):  # W4
        if types[index] in ("ES", "CS") and (number := types[index - 1]) == types[index + 1]:
            joins = number == "EN" or (number == "AN" and types[index] == "CS")
            types[index] = number if joins else types[index]
    for first, last in _stretches(types, frozenset(["ET"])):  # W5
        if "EN" in types[max(0, first - 1) : last + 1]:
            types[first:last] = ["EN"] * (last - first)
    strong = start
    for index, kind in enumerate(types):  # W6, W7
        if kind in ("L", "R"):
            strong = kind
        elif kind in ("ES", "ET", "CS"):
            types[index] = "ON"
        elif kind == "EN" and strong == "L":
            types[index] = "L"


def _bracket_pairs(types: Sequence[str], characters: Sequence[str]) -> list[tuple[int, int]]:
    awaited: list[str] = []
    places: list[int] = []
    pairs = []
    for index in (index for index, kind in enumerate(types) if kind == "ON"):
        character = _SAME_BRACKET.get(characters[index], characters[index])
        if character in _CLOSERS:
            if len(awaited) == _MOST_OPEN_BRACKETS:
                return []
            awaited.append(_CLOSERS[character])
            places.append(index)
        elif character in awaited:
            depth = len(awaited) - 1 - awaited[::-1].index(character)
            pairs.append((places[depth], index))
            del awaited[depth:], places[depth:]
    return sorted(pairs)


def _resolve_brackets(
    types: list[str], characters: Sequence[str], marks: Sequence[bool], start: str, embedding: str
) -> None:
    """N0."""
    for opening, closing in _bracket_pairs(types, characters):
        if not (inside := {_STRONG[kind] for kind in types[opening:closing] if kind in _STRONG}):
            continue
        before = next((_STRONG[types[n]] for n in reversed(range(opening)) if types[n] in _STRONG), start)
        for index in (opening, closing):
            types[index] = embedding if embedding in inside else before
            while index + 1 < len(types) and marks[index + 1]:
                types[index + 1], index = types[index], index + 1


def _resolve_neutral(types: list[str], start: str, end: str, embedding: str) -> None:
    """N1, N2."""
    for first, last in _stretches(types, _NEUTRALS):
        before = _STRONG[types[first - 1]] if first else start
        after = _STRONG[types[last]] if last < len(types) else end
        types[first:last] = [before if before == after else embedding] * (last - first)


def _stretches(types: Sequence[str], kinds: frozenset[str]) -> list[tuple[int, int]]:
    spans, position = [], 0
    for inside, run in groupby(types, kinds.__contains__):
        length = len(list(run))
        spans += [(position, position + length)] * inside
        position += length
    return spans
