"""Provider failures, sorted by what can be done about them."""

import re
from collections.abc import Mapping
from typing import Any

_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)(ms|h|m|s)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_STATED_WAIT = re.compile(r"(?:try again|retry) in ([\d.hms]+)", re.IGNORECASE)
_DAILY = re.compile(r"per.?day|\b[TR]PD\b|daily (?:limit|quota)|quota_exceeded|insufficient_quota", re.IGNORECASE)
_TOO_LARGE = re.compile(r"request too large|context.(?:size|length|window)|token count.*exceeds", re.IGNORECASE)
_BAD_KEY = re.compile(r"api.?key (?:not valid|expired|invalid)|invalid.api.?key|authentication", re.IGNORECASE)
_NO_TOOLS = re.compile(r"not support tool|--jinja|enable-auto-tool-choice|support tool use|tools? .{0,20}not supported")
_PERMANENT_CODES = (
    "invalid_request",
    "invalid_argument",
    "permission_denied",
    "not_found",
    "safety",
    "content_blocked",
)
_NO_MODEL = re.compile(r"model_not_found|model_decommissioned")


class ProviderError(Exception):
    """A failure that trying again will not cure."""


class KeyRefused(ProviderError):
    pass


class UnknownModel(ProviderError):
    pass


class NoToolCalling(ProviderError):
    pass


class QuotaSpent(ProviderError):
    pass


class TooLarge(ProviderError):
    """The request must shrink. `limit` is the provider's, if it said, on the output alone or on the whole."""

    def __init__(self, message: str, limit: int | None = None, *, of_output: bool = False) -> None:
        super().__init__(message)
        self.limit = limit
        self.of_output = of_output


class Transient(ProviderError):
    """A failure that may pass, after `wait` seconds if the service named a time."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class RateLimited(Transient):
    pass


class Unreachable(Transient):
    pass


def parse_duration(text: str) -> float | None:
    """Seconds in "720ms", "14m12.4s" or a bare "3"."""
    if re.fullmatch(r"\d+(?:\.\d+)?", text):
        return float(text)
    parts = _DURATION_PART.findall(text)
    return sum(float(amount) * _SECONDS[unit] for amount, unit in parts) if parts else None


def error_fields(body: object) -> Mapping[str, Any]:
    """The error object, however the service or its SDK wrapped it."""
    if isinstance(body, list) and body:
        return error_fields(body[0])
    if isinstance(body, Mapping):
        return error_fields(body["error"]) if "error" in body else body
    return {"message": body} if isinstance(body, str) and "<" not in body else {}


def classify(status: int | None, body: object, headers: Mapping[str, str]) -> ProviderError:
    """Name a failure from its HTTP status, which an error inside a stream lacks, and its body."""
    fields = error_fields(body)
    message = str(fields.get("message") or f"HTTP {status}")[:4000]
    code = str(fields.get("code"))
    clues = f"{code} {fields.get('type')} {message}"
    status = status or next((int(n) for n in (str(fields.get("status_code")), code) if re.fullmatch(r"\d{3}", n)), None)
    if _NO_TOOLS.search(message):
        return NoToolCalling(message)
    if status is not None and status >= 500 and not _TOO_LARGE.search(clues):
        return Transient(message, parse_duration(headers.get("retry-after", "")))
    if status == 401 or _BAD_KEY.search(clues) or (status == 403 and "key" in message):
        return KeyRefused(message)
    if (status == 404 and fields) or _NO_MODEL.search(clues):
        return UnknownModel(message)
    if status == 413 or _TOO_LARGE.search(clues):
        stated = re.search(r"Limit (\d+)", message)
        return TooLarge(message, int(stated[1]) if stated else fields.get("n_ctx"), of_output="OTPM" in message)
    if status in (402, 429) or code in ("rate_limit_exceeded", "too_many_requests", "quota_exceeded"):
        if status == 402 or _DAILY.search(clues):
            return QuotaSpent(message)
        stated = _STATED_WAIT.search(message)
        waits = [parse_duration(headers.get("retry-after", "")), parse_duration(stated[1] if stated else "")]
        return RateLimited(message, max((wait for wait in waits if wait is not None), default=None))
    if status is None and code in _PERMANENT_CODES:
        return ProviderError(message)
    if status is None or status in (408, 409, 498):
        return Transient(message, parse_duration(headers.get("retry-after", "")))
    return ProviderError(message)
