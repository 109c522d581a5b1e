"""Narrowing the sources of a search."""

from dataclasses import dataclass
from datetime import date

from citations.ledger import Document
from citations.urls import site_of

PERIOD_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}


@dataclass(frozen=True)
class Filters:
    sites: tuple[str, ...] = ()
    excluded_sites: tuple[str, ...] = ()
    since: date | None = None
    news: bool = False
    language: str = "en"

    def allows_url(self, url: str) -> bool:
        """Checked here too, since not every service does as it is asked."""
        host = f".{site_of(url)}"
        wanted = not self.sites or any(host.endswith(f".{site}") for site in self.sites)
        return wanted and not any(host.endswith(f".{site}") for site in self.excluded_sites)

    def allows_date(self, document: Document) -> bool:
        published = document.published
        return not (self.since and published and published < self.since.isoformat()[: len(published)])

    def with_operators(self, query: str) -> str:
        """For services that take their filters in the query."""
        wanted = " OR ".join(f"site:{site}" for site in self.sites)
        return " ".join(filter(None, [query, wanted, *(f"-site:{site}" for site in self.excluded_sites)]))

    def period(self, today: date) -> str | None:
        """The shortest of day, week, month and year that reaches back to `since`."""
        days = (today - self.since).days if self.since else 999
        return next((name for name, length in PERIOD_DAYS.items() if days <= length), None)
