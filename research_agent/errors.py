"""The failures that end a question. Each message is one line that names the cause and the fix."""


class ResearchError(Exception):
    exit_code = 1


class SettingsError(ResearchError):
    """Wrong usage or settings, a missing or refused key included."""

    exit_code = 2


class Cancelled(ResearchError):
    exit_code = 130
