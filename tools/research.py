"""The tools that every run offers. Their docstrings are sent to the model on every call, so they are short."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator

from citations.ledger import Passage
from tools.selection import defanged, present
from tools.workspace import Workspace

MOST_FILE_NAMES = 30

# Models often send one query bare, and correcting them would cost a call.
Queries = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


async def web_search(workspace: Workspace, queries: Queries) -> str:
    """Run 1 to 4 short queries at once, read the results, and return the best passages."""
    known_problems = len(workspace.problems)
    passages = await workspace.search(queries)
    if not passages and not workspace.evidence and (files := await workspace.files()):
        names = list(dict.fromkeys(file.title.rpartition(", page")[0] or file.title for file in files))
        return f"No passage matched. fetch_page can read these files: {defanged('; '.join(names[:MOST_FILE_NAMES]))}"
    return " ".join([_shown(passages, workspace), *dict.fromkeys(workspace.problems[known_problems:])])


async def fetch_page(workspace: Workspace, source: int | str, find: str = "") -> str:
    """Return more passages of one source, given its number or URL. `find` says what to look for."""
    return _shown(await workspace.look_into(source, find), workspace)


def _shown(passages: Sequence[Passage], workspace: Workspace) -> str:
    return present(passages, workspace.ledger) if passages else "Nothing new was found."


BUILT_IN = (web_search, fetch_page)
