"""Searches the web, reads the pages, and writes a report whose citations are checked in code.

Only the names here are public. Each is imported at first use, so that the command starts quickly.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from research_agent.public import *  # noqa: F403


def _refuse_collisions() -> None:
    for name in ("citations", "providers", "tools"):
        spec, ours = find_spec(name), Path(__file__).parents[1] / name / "__init__.py"
        if spec and not (spec.origin and ours.samefile(spec.origin)):
            raise ImportError(
                f"{spec.origin or name} hides research-agent's own package named {name}. "
                "Rename it, or run from another folder"
            )


def __getattr__(name: str) -> Any:
    # `from research_agent import prompts` asks here before it looks for a submodule.
    if (name.startswith("_") and name != "__all__") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)
    return getattr(import_module("research_agent.public"), name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))


_refuse_collisions()
