"""Reading --site, --exclude-site and --since as people type them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta

from citations.text import fold
from citations.urls import site_of, with_scheme
from research_agent.errors import SettingsError
from tools.search.filters import PERIOD_DAYS


def parse_sites(values: Sequence[str]) -> tuple[str, ...]:
    sites = []
    for text in re.findall(r"[^\s,;]+", values if isinstance(values, str) else " ".join(values)):
        site = site_of(with_scheme(text.lstrip("*.")))
        if not re.fullmatch(r"[\w.-]+", site):
            raise SettingsError(f"{text} is not a site. Give a name such as who.int.")
        sites.append(site)
    return tuple(dict.fromkeys(sites))


def parse_since(text: str, today: date) -> date:
    typed = fold(text).strip()
    with suppress(ValueError, OverflowError):
        if relative := re.fullmatch(r"(\d*) ?(d|w|m|y|days?|weeks?|months?|years?)", typed):
            days = next(length for name, length in PERIOD_DAYS.items() if name[0] == relative[2][0])
            return today - timedelta(int(relative[1] or 1) * days)
        absolute = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", typed)
        if absolute and (day := date(*(int(part or 1) for part in absolute.groups()))) <= today:
            return day
    raise SettingsError(
        f"--since cannot use {text}. Give a past date, year first, as in 2026-03-01, or a period such as 2w."
    )
