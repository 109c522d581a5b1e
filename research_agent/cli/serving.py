"""The `mcp` command."""

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from research_agent.cli.choosing import settings_for
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.services import Services
from research_agent.terminal.screen import Screen


def run(environment: Environment, screen: Screen, **options: Any) -> int:
    if not find_spec("mcp"):
        raise SettingsError('The mcp command needs the extra mcp. In the clone, run: pip install ".[mcp]"')
    from research_agent.mcp_server import server_for

    server_for(Services(replace(settings_for(environment, screen, options), data_folder=None))).run("stdio")
    return 0
