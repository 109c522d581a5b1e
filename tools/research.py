"""The built-in tools. Their docstrings are sent to the model on every call, so they are short."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator

from citations.ledger import Passage
from citations.text import folded_words
from tools.calculator import calculate
from tools.ranking import Query
from tools.save_request import asks_to_save, new_file_here
from tools.selection import defanged, present
from tools.workspace import Workspace

MOST_FILE_NAMES = 30
MOST_LEADS = 3

# Models often send one query bare, and correcting them would cost a call.
Queries = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


async def web_search(workspace: Workspace, queries: Queries) -> str:
    """Run 1 to 4 short queries and get the best passages."""
    known_problems = len(workspace.problems)
    passages = await workspace.search(queries)
    if not passages and not workspace.evidence and (files := await workspace.files()):
        names = list(dict.fromkeys(file.title.rpartition(", page")[0] or file.title for file in files))
        return f"No passage matched. fetch_page can read these files: {defanged('; '.join(names[:MOST_FILE_NAMES]))}"
    return " ".join([_shown(passages, workspace), *dict.fromkeys(workspace.problems[known_problems:])])


async def fetch_page(workspace: Workspace, source: int | str, find: str = "") -> str:
    """Get more passages of a source, by its number or URL."""
    passages = await workspace.look_into(source, find)
    query, links = Query(find), {} if workspace.is_private or not passages else passages[0].document.links
    leads = [f"{words}: {url}" for url, words in links.items() if query.coverage(folded_words(words)) >= 0.5]
    return "\n".join([_shown(passages, workspace), *(f"It links to {defanged(lead)}" for lead in leads[:MOST_LEADS])])


def _shown(passages: Sequence[Passage], workspace: Workspace) -> str:
    return present(passages, workspace.ledger) if passages else "Nothing new was found."


def save_report(workspace: Workspace, path: str) -> str:
    """Name the file that the finished report is saved to."""
    workspace.save_to = new_file_here(path)
    return "It will be saved once it is checked. Do not mention that; go on with the report."


def tools_for(workspace: Workspace, *, may_save: bool) -> list[Callable[..., Any]]:
    """Only what this question can use. A page cannot ask for a file to be saved, since only the user's words count."""
    saves = may_save and asks_to_save(workspace.question)
    return [web_search, fetch_page, calculate, *[save_report] * saves]
