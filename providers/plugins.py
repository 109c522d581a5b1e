"""What other installed packages add, through their entry points."""

from functools import cache


@cache
def plugins(kind: str) -> dict[str, str]:
    """Each name in the group `research_agent.<kind>`, with its "module:attribute". Nothing is imported."""
    from importlib.metadata import entry_points

    return {entry.name.lower(): entry.value for entry in entry_points(group=f"research_agent.{kind}")}
