"""The interface in the user's language.

Messages are written in English where they arise, in packages that know of no interface, and stay English in JSON.
They are translated as they are shown, by matching them against the templates in `locales/`.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

LOCALES = Path(__file__).with_name("locales")
_SENTENCE_GAP = re.compile(r"(?<=\.) (?=\S)")


@cache
def _catalog(language: str) -> list[tuple[re.Pattern[str], str]]:
    file = LOCALES / f"{language}.toml"
    entries = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    # The most specific template is tried first.
    ordered = sorted(entries, key=lambda template: -len(template.replace("{}", "")))
    return [(re.compile("(.+?)".join(map(re.escape, each.split("{}"))), re.DOTALL), entries[each]) for each in ordered]


@lru_cache(maxsize=4096)
def translate(message: str, language: str) -> str:
    """A message that matches no template, such as a provider's own words, is returned as it is."""
    if not _catalog(language):
        return message
    for gap in list(_SENTENCE_GAP.finditer(message))[:6]:
        head, rest = message[: gap.start()], message[gap.end() :]
        if (first := _matched(head, language)) and (second := translate(rest, language)) != rest:
            return f"{first} {second}"
    return _matched(message, language) or message


def _matched(message: str, language: str) -> str | None:
    for pattern, translation in _catalog(language):
        if match := pattern.fullmatch(message):
            # A value of several words may itself be a message, such as the cause of a failure.
            return translation.format(
                *(translate(value, language) if " " in value else value for value in match.groups())
            )
    return None
