"""Failures that the tools expect."""


class ToolError(Exception):
    """A mistake in a call. It goes back to the model, which can correct it."""


class Unreadable(Exception):
    """A page or file that gave no text. The message says why."""


class SearchFailed(Exception):
    """A search back end that cannot answer. The message names it, and the fix if there is one."""


class SearchKeyRefused(SearchFailed):
    pass
