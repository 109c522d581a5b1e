"""Figures as values: reading them from words, and telling whether two agree.

A date is read as up to three figures, its day, month and year, so that "March 2018" agrees with "3 March 2018".
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from citations.vocabulary import STOP_WORDS
from citations.wording import units

T = TypeVar("T")
Relation = Literal["agrees", "near", "differs", "unrelated"]

CALENDAR = ("day", "month", "year")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_GROUPED = re.compile(r"\d{1,3}(?:[, ]\d{2,3})*[, ]\d{3}(?:\.\d+)?")
_GROUPED_BY_DOTS = re.compile(r"\d{1,3}(?:(?:\.\d{3}){2,}(?:,\d+)?|\.\d{3},\d+)")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_RANGE_JOINTS = ("-", "–", "to", "and", "or", "الي", "و")
_SCALES = units.SCALES | {"k": 1e3}
_MONEY_SCALES = units.SCALES | units.MONEY_SCALES
_MONTH_WORDS = {name.split()[0] for name in units.MONTHS}
_FIRST_WORDS = {*_MONTH_WORDS, *units.NUMBERS, *units.ORDINALS, *units.FRACTIONS, *units.SCALES}
_ROUNDING, _APPROXIMATION, _CONVERSION = 0.05, 0.1, 0.01


@dataclass(frozen=True)
class Figure:
    first: int
    last: int
    """Its words are `words[first:last]`."""
    value: float
    unit: str = ""
    """A dimension, a currency, "ordinal", one of CALENDAR, or nothing for a plain count."""
    size: float = 1.0
    step: float = 0.0
    """One in its last written digit, where it may have been rounded."""
    qualifier: str = ""
    spelled: bool = False


def read_figures(words: Sequence[str], capitals: Sequence[bool]) -> list[Figure]:
    """`words` are folded words and signs; `capitals` says which began with a capital."""
    figures: list[Figure] = []
    index = 0
    while index < len(words):
        if (words[index][-1].isdecimal() or words[index] in _FIRST_WORDS) and (
            found := list(_date(words, capitals, index))
            or list(_fraction(words, index))
            or list(_quantity(words, index))
        ):
            if figures and found[0].first - figures[-1].last == 1 and words[figures[-1].last] in _RANGE_JOINTS:
                figures[-1], found[0] = _as_range(figures[-1], found[0], words)
            figures += found
            index = found[-1].last
        else:
            index += 1
    return figures


def relation(claimed: Figure, stated: Figure) -> Relation:
    """ "near" is compatible without being confirmed, as 312 is with "more than 300"."""
    if claimed.unit != stated.unit:
        return _across_units(claimed, stated)
    ours, theirs = claimed.value * claimed.size, stated.value * stated.size
    gap = abs(ours - theirs)
    if {claimed.qualifier, stated.qualifier} == {"over", "under"}:
        return "differs" if math.isclose(ours, theirs) else "unrelated"
    if math.isclose(ours, theirs):
        return "near" if "under" in (claimed.qualifier, stated.qualifier) and not claimed.qualifier else "agrees"
    if claimed.unit in (*CALENDAR, "ordinal"):
        return "differs"
    converted = not math.log10(claimed.size / stated.size).is_integer()
    if gap <= _slack(claimed) or (converted and gap <= max(_CONVERSION * abs(ours), claimed.size / 2)):
        return "agrees"
    if _bounds(claimed, theirs) and stated.qualifier in ("", "about"):
        return "agrees" if gap <= abs(ours) / 4 else "near"
    rounded = gap <= max(_slack(stated), claimed.step * claimed.size / 2) or (converted and gap <= _slack(stated, True))
    return "near" if rounded or (_bounds(stated, ours) and gap <= abs(theirs) / 4) else "differs"


def _across_units(claimed: Figure, stated: Figure) -> Relation:
    pair = {claimed.unit, stated.unit}
    if "month" in pair or pair == {"day", ""}:
        return "unrelated"
    if pair in ({"pound", "mass"}, {"yen", "yuan"}):
        # One word, or one sign, serves both.
        return "near" if claimed.value == stated.value else "unrelated"
    if pair & {"", "ordinal"} or pair <= set(CALENDAR):
        # One side may leave its unit to a table's header or to an earlier figure.
        if claimed.value == stated.value or (
            not pair & {*CALENDAR, "ordinal"}
            and relation(replace(claimed, unit="", size=1), replace(stated, unit="", size=1)) == "agrees"
        ):
            return "agrees"
        return (
            "differs"
            if pair == {"", "year"} and all(1000 <= f.value < 10_000 for f in (claimed, stated))
            else "unrelated"
        )
    return "differs" if claimed.value == stated.value and not pair & set(CALENDAR) else "unrelated"


def _slack(figure: Figure, approximate: bool = False) -> float:
    """How far the true value may lie from the written one, in base units."""
    value = abs(figure.value)
    if (approximate or figure.qualifier == "about") and value >= 1:
        zeros = len(digits := f"{value:.0f}") - len(digits.rstrip("0")) if value % 1 == 0 else -1
        return min(_APPROXIMATION * value, max(10.0**zeros / 2, figure.step / 2, 0.02 * value)) * figure.size
    return min(_ROUNDING * value, figure.step / 2) * figure.size


def _bounds(figure: Figure, value: float) -> bool:
    limit = figure.value * figure.size
    return value > limit if figure.qualifier == "over" else figure.qualifier == "under" and value < limit


def _word(words: Sequence[str], index: int) -> str:
    return words[index] if 0 <= index < len(words) else ""


def _phrase(words: Sequence[str], index: int, table: Mapping[str, T]) -> tuple[T | None, int]:
    """The longest entry of a table that starts at a word, and the index after it."""
    for end in range(min(len(words), index + 3), index, -1):
        if (name := " ".join(words[index:end])) in table:
            return table[name], end
    return None, index


def _day(words: Sequence[str], index: int) -> Figure | None:
    word = _word(words, index)
    if word.isdecimal() and len(word) <= 2 and 1 <= int(word) <= 31:
        return Figure(index, index + 1 + (_word(words, index + 1) in _ORDINAL_ENDINGS), int(word), "day")
    return None


def _date(words: Sequence[str], capitals: Sequence[bool], index: int) -> Iterator[Figure]:
    if iso := _ISO_DATE.fullmatch(words[index]):
        for unit, part in zip(reversed(CALENDAR), iso.groups(), strict=True):
            yield Figure(index, index + 1, int(part), unit)
        return
    day = _day(words, index)
    start = day.last + (_word(words, day.last) in ("of", "من")) if day else index
    if _word(words, start) not in _MONTH_WORDS:
        return
    month, end = _phrase(words, start, units.MONTHS)
    after = end + (_word(words, end) == ".")
    dated = day or _word(words, after)[:1].isdecimal()
    # "may", "march" and "مارس" are verbs too.
    introduced = _word(words, start - 1) in ("في", "شهر", "منذ") or (capitals[start] and start > 0)
    if month is None or not (dated or introduced) or (words[start] == "may" and not capitals[start]):
        return
    if day:
        yield day
    yield Figure(start, end, month, "month")
    if not day and (day := _day(words, after)):
        yield day


def _numeral(word: str) -> tuple[float, float] | None:
    """Its value, and one in its last digit."""
    if len(word) > 24:
        return None
    sign, digits = (-1, word[1:]) if word[0] == "-" else (1, word)
    if _GROUPED.fullmatch(digits):
        digits = re.sub("[, ]", "", digits)
    elif _GROUPED_BY_DOTS.fullmatch(digits):
        digits = digits.replace(".", "")
    digits = digits.replace(",", ".")
    if not re.fullmatch(r"\d*\.?\d+", digits):
        return None
    return sign * float(digits), 10.0 ** -len(digits.partition(".")[2])


def _spelled(words: Sequence[str], index: int) -> tuple[float, int] | None:
    """Such as "twenty-five", "خمسة وعشرون", or the one implied by "a million"."""
    word = words[index]
    if word not in units.NUMBERS:
        return (1, index) if word in units.SCALES and len(word) > 2 else None
    value, end = units.NUMBERS[word], index + 1
    following = _word(words, end)
    part = units.NUMBERS.get(following.removeprefix("و"), 0)
    tens, ones = (value, part) if word.isascii() else (part, value)
    if 0 < ones < 10 <= tens < 100:
        return tens + ones, end + 1
    # With no noun after it, "one" is a pronoun.
    return (
        None if value == 1 and (following in STOP_WORDS or not following.isalpha() or word == "احد") else (value, end)
    )


def _fraction(words: Sequence[str], index: int) -> Iterator[Figure]:
    """Such as "two thirds of", "half of" and "one in four", as rough percentages."""
    part, second, third = units.NUMBERS.get(words[index]), _word(words, index + 1), _word(words, index + 2)
    if part and second in units.FRACTIONS:
        whole, end = units.FRACTIONS[second], index + 2
    elif part and second == "in" and units.NUMBERS.get(third, 0) > part:
        whole, end = units.NUMBERS[third], index + 3
    elif (
        words[index] in units.FRACTIONS
        and second == "of"
        and _word(words, index - 1) not in (*units.ORDINALS, "the", "last")
    ):
        part, whole, end = 1, units.FRACTIONS[words[index]], index + 1
    else:
        return
    yield Figure(index, end, 100 * part / whole, "percent", step=5, qualifier="about", spelled=True)


def _with_remainder(words: Sequence[str], end: int, value: float, factor: float) -> tuple[float, int]:
    """Adds what follows a scale, as in "two hundred and fifty" and "مليونين ونصف"."""
    scale = 10.0 ** math.floor(math.log10(value)) if factor == 1 and value >= 100 else factor
    start = end + (_word(words, end) in ("and", "و"))
    word = _word(words, start)
    rest = [word if word in units.NUMBERS else word.removeprefix("و"), *words[start + 1 : start + 6]]
    if scale > 1 and rest[0] == "نصف":
        return value + scale / 2, start + 1
    for part in _quantity(rest, 0) if scale > 1 and rest[0] and (not rest[0].isdecimal() or start > end) else ():
        if (
            part.unit not in ("ordinal", "year")
            and 0 < part.value < scale
            and (part.spelled or not words[end].isascii())
        ):
            scales = sum(each in units.SCALES for each in rest[: part.last])
            return value + part.value, start + (part.last if not part.unit else 1 + scales)
    return value, end


def _quantity(words: Sequence[str], index: int) -> Iterator[Figure]:
    word, first = words[index], index
    if word in units.ORDINALS:
        yield Figure(index, index + 1, units.ORDINALS[word], "ordinal", spelled=True)
        return
    if word[-1].isdecimal() and (numeral := _numeral(word)):
        (value, step), end = numeral, index + 1
    elif spelled := _spelled(words, index):
        (value, end), step = spelled, 1.0
    else:
        return
    if _word(words, end) in _ORDINAL_ENDINGS:
        yield Figure(index, end + 1, value, "ordinal")
        return
    factor, end = _power_of_ten(words, end, value)
    unit, size = "", 1.0
    if currency := units.CURRENCIES.get(_word(words, index - 1)):
        unit, first = currency, index - 1
    scales = _MONEY_SCALES if unit else _SCALES
    while _word(words, end) in scales and factor < 1e15:
        factor, end = factor * scales[words[end]], end + 1
    if factor > 1 or not word[-1].isdecimal():
        total, end = _with_remainder(words, end, value * factor, factor)
        value = total / factor
    is_year = not unit and factor == 1 and len(word) == 4 and word.isdecimal() and 1000 <= value <= 2100
    named, after = _phrase(words, end + (_word(words, end) in ("us", "of")), units.UNITS)
    if named and not unit and not (is_year and named[0] == "time"):
        (unit, size), end = named, after
    elif is_year:
        unit = "year"
    elif _word(words, first - 1) == "%" and not _word(words, first - 2)[-1:].isdecimal():
        unit, first = "percent", first - 1
    if _word(words, first - 1) in ("minus", "negative", "سالب") or (currency and _word(words, first - 1) == "-"):
        value, first = -value, first - 1
    starts = [start for start in range(max(0, first - 3), first) if " ".join(words[start:first]) in units.QUALIFIERS]
    qualifier = units.QUALIFIERS[" ".join(words[starts[0] : first])] if starts and unit != "year" else ""
    # With no unit or scale it may be a version or a code, which is never rounded.
    step = step * factor if unit != "year" and (unit or factor != 1 or qualifier) else 0
    first = starts[0] if qualifier else first
    yield Figure(first, end, value * factor, unit, size, step, qualifier, spelled=not word[-1].isdecimal())


def _power_of_ten(words: Sequence[str], end: int, value: float) -> tuple[float, int]:
    """What "^6" after 10, or "× 10^6" after any number, multiplies it by."""
    times = _word(words, end) in ("x", "×") and _word(words, end + 1) == "10"
    caret = end + 2 * times
    if (times or value == 10) and _word(words, caret) == "^" and re.fullmatch(r"-?\d\d?", _word(words, caret + 1)):
        return 10.0 ** (int(words[caret + 1]) - (not times)), caret + 2
    return 1.0, end


def _as_range(low: Figure, high: Figure, words: Sequence[str]) -> tuple[Figure, Figure]:
    """In "10 to 15 million euros" and "2019–20", each end borrows what the other spells out."""
    if low.unit == "year" and not high.unit and words[low.last] in "-–" and low.value % 100 < high.value < 100:
        return low, replace(high, value=low.value // 100 * 100 + high.value, unit="year")
    if high.unit == "day" and not low.unit and low.value < high.value:
        return replace(low, unit="day"), high
    if (
        low.unit in (*CALENDAR, "ordinal")
        or high.unit in (*CALENDAR, "ordinal")
        or not words[low.last - 1][-1].isdecimal()
    ):
        return low, high
    scale = next((units.SCALES[word] for word in words[high.first : high.last] if word in units.SCALES), 1)
    scale = scale if abs(low.value) * scale <= abs(high.value) else 1
    low = replace(low, value=low.value * scale, step=low.step * scale, unit=low.unit or high.unit, size=high.size)
    return low, replace(high, unit=high.unit or low.unit)
