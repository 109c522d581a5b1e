"""Failures that the tools expect."""

from collections.abc import Iterator
from contextlib import contextmanager


class ToolError(Exception):
    """A mistake in a call. It goes back to the model, which can correct it."""


class Unreadable(Exception):
    """A page or file that gave no text. The message says why."""


@contextmanager
def unreadable_on_failure() -> Iterator[None]:
    """Parsers fail on hostile input in ways of their own, and one bad page or file must never cost the run."""
    try:
        yield
    except (Unreadable, OSError):
        raise
    except Exception as error:
        raise Unreadable(f"it could not be parsed ({type(error).__name__})") from error


class SearchFailed(Exception):
    """A search back end that cannot answer. The message names it, and the fix if there is one."""


class SearchKeyRefused(SearchFailed):
    pass
