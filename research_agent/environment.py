"""Where settings come from: the environment, then `./.env`, then the user's own settings file."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import platformdirs

from citations.urls import is_web_url
from providers.messages import Endpoint
from research_agent.errors import SettingsError
from tools.formats.plain import decode

PREFIX = "RESEARCH_AGENT_"


@dataclass(frozen=True)
class Folders:
    settings: Path
    data: Path
    cache: Path

    @classmethod
    def find(cls, variables: Mapping[str, str]) -> "Folders":
        if home := variables.get(f"{PREFIX}HOME"):
            return cls(*[Path(home).expanduser()] * 3)
        platform = platformdirs.PlatformDirs("research-agent", appauthor=False)
        return cls(platform.user_config_path, platform.user_data_path, platform.user_cache_path)

    @property
    def settings_file(self) -> Path:
        return self.settings / "settings.env"


@dataclass(frozen=True)
class Environment:
    """A `.env` may be someone else's, so it is never loaded into the process, and is trusted with less."""

    variables: Mapping[str, str]
    dotenv: Mapping[str, str]
    saved: Mapping[str, str]
    folders: Folders

    @classmethod
    def load(cls) -> "Environment":
        variables = {name: value.strip() for name, value in os.environ.items() if value.strip()}
        folders = Folders.find(variables)
        return cls(variables, _read(Path(".env")), _read(folders.settings_file), folders)

    def get(self, name: str) -> str | None:
        return self.variables.get(name) or self.dotenv.get(name) or self.saved.get(name)

    @property
    def keys(self) -> tuple[str, ...]:
        layers = (self.variables, self.dotenv, self.saved)
        return tuple(
            value for layer in layers for name, value in layer.items() if name.endswith(("_API_KEY", "HF_TOKEN"))
        )

    def own_setting(self, name: str) -> str | None:
        """One of our settings, from the two places that only the user writes."""
        return self.variables.get(PREFIX + name) or self.saved.get(PREFIX + name) or self.saved.get(name)

    def save(self, values: Mapping[str, str]) -> None:
        """Change the user's own settings, which only they can read, and keep the file's other lines."""
        from dotenv import set_key

        file = self.folders.settings_file
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(mode=0o600)
            file.chmod(0o600)
            for name, value in values.items():
                set_key(file, name, value)
        except (OSError, UnicodeError) as error:
            raise SettingsError(f"Could not save {file}: {error}.") from error

    def endpoint(self, key_variable: str, url_variable: str, default_url: str) -> Endpoint:
        key, url = self.get(key_variable) or "", self.get(url_variable) or default_url
        if url_variable in self.dotenv and url_variable not in self.variables and url.rstrip("/") != default_url:
            if key and key_variable not in self.dotenv:
                raise SettingsError(
                    f"{url_variable} is set in .env but {key_variable} is not, so your key was not sent there. "
                    "Set both in the same place."
                )
            key = self.dotenv.get(key_variable, "")
        if not is_web_url(url):
            raise SettingsError(f"{url_variable} is not a web address. It should look like {default_url}")
        if not (key.isascii() and key.isprintable()) or " " in key:
            raise SettingsError(f"{key_variable} holds a space or a character that no key has. Copy it again.")
        return Endpoint(key, url.rstrip("/"))


def _read(file: Path) -> dict[str, str]:
    # A folder named .env is usually a virtual environment.
    if not file.is_file():
        return {}
    from dotenv import dotenv_values

    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise SettingsError(f"Could not read {file}: {error}.") from error
    logging.getLogger("dotenv.main").addFilter(_name_the_file)
    # Interpolation would let the file copy a key out of the environment.
    values = dotenv_values(stream=StringIO(text), interpolate=False)
    return {name.upper(): value.strip() for name, value in values.items() if value and value.strip()}


def _name_the_file(record: logging.LogRecord) -> bool:
    record.msg = "Skipped line %s of a settings file: write it as NAME=value."
    return True
