"""The failures that end a question. Each message is one line that names the cause and the fix."""

import os


class ResearchError(Exception):
    exit_code = 1


class SettingsError(ResearchError):
    """Wrong usage or settings, a missing or refused key included."""

    exit_code = 2


class BadQuestion(SettingsError):
    """This question cannot be asked, though others can."""


class Cancelled(ResearchError):
    exit_code = 130


def as_research_error(error: Exception) -> ResearchError:
    """Whatever went wrong, as one line. RESEARCH_AGENT_DEBUG=1 lets the traceback through instead."""
    if isinstance(error, ResearchError):
        return error
    if os.environ.get("RESEARCH_AGENT_DEBUG"):
        raise error
    if isinstance(error, OSError) and error.strerror:
        return ResearchError(f"The system refused: {error.strerror}.")
    return ResearchError(f"Unexpected {type(error).__name__}. To see where, set RESEARCH_AGENT_DEBUG=1.")
