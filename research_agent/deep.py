"""`--depth deep`: plan sub-questions, research them side by side, fill the gaps, and write one report."""

import asyncio
import re
from collections.abc import Sequence
from concurrent.futures import Future

from citations.draft import labels_in
from citations.resolve import resolve
from citations.text import one_line
from citations.vocabulary import stems
from providers.errors import TooLarge
from providers.messages import Reply, parse_arguments
from providers.runtime import together
from research_agent import prompts
from research_agent.errors import Cancelled
from research_agent.events import PartProgress, PlanProposed
from research_agent.inquiry import Inquiry, Job
from research_agent.loop import Answer, research
from research_agent.memory.turn import Part, as_numbers, as_passages
from research_agent.transcript import Transcript
from tools.workspace import Workspace

MOST_PARTS = 6
MOST_GAPS = 2
_LIST_ITEM = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+(.+)", re.MULTILINE)


async def research_deeply(job: Job, inquiry: Inquiry) -> Answer | None:
    """Each stage is skipped if the turn shows it done, so that a run taken up again repeats nothing."""
    turn = job.turn
    if not turn.parts:
        planned = await _ask_for_parts(inquiry, prompts.plan(job.language), MOST_PARTS)
        turn.parts = await _approved(job, planned or [Part(turn.question, list(inquiry.queries))])
        await job.checkpoint()
    await _research_parts(job, inquiry)
    if not any(part.findings for part in turn.parts) and not job.workspace.evidence:
        return None
    if not turn.looked_for_gaps:
        gaps = await _ask_for_parts(inquiry, prompts.gaps(job.language, _notes(turn.parts, inquiry)), MOST_GAPS)
        known = {frozenset(stems(part.question)) for part in turn.parts}
        turn.parts += [gap for gap in gaps if frozenset(stems(gap.question)) not in known]
        turn.looked_for_gaps = True
        await _research_parts(job, inquiry)
    _pool_evidence(job)
    inquiry.transcript.closing = prompts.deep_report(_notes(turn.parts, inquiry), job.language)
    return await research(inquiry, max_steps=0)


def as_part(line: str) -> Part:
    """A sub-question is its own search query; others may follow it after a bar."""
    queries = [query for piece in line.split("|") if (query := one_line(piece).strip('*"'))]
    return Part(queries[0] if queries else "", queries)


async def _ask_for_parts(inquiry: Inquiry, instruction: str, most: int) -> list[Part]:
    inquiry.previews = False
    try:
        reply = await inquiry.call_model(inquiry.transcript.planning_request(inquiry.budget, instruction))
    except TooLarge:
        return []
    finally:
        inquiry.previews = True
    return [part for part in map(as_part, _listed(reply)) if part.question][:most]


def _listed(reply: Reply) -> list[str]:
    """The items of a list, in whichever form the model gave it."""
    text = reply.message.text.strip().removeprefix("```json").strip("`")
    objects = [call.arguments for call in reply.message.calls] or [
        parse_arguments(text),
        parse_arguments(f'{{"": {text}}}'),
    ]
    lists = [value for each in objects for value in (each or {}).values() if isinstance(value, list)]
    items = [item.get("question") if isinstance(item, dict) else item for found in lists for item in found]
    questions = [line for line in text.split("\n") if re.search(r"[?؟]\s*(?:\||$)", line)]
    listed = [item for item in items if isinstance(item, str)] or _LIST_ITEM.findall(text) or questions
    # In a nested list, the bold items are headings over the questions.
    return [item for item in listed if not re.fullmatch(r"(?i)\W*none\W*|\*\*[^*?؟]+\*\*:?", item.strip())]


async def _approved(job: Job, parts: list[Part]) -> list[Part]:
    if not job.settings.confirm_plans:
        return parts
    decision: Future[Sequence[str]] = Future()
    # One call for each part and each gap, and one each for finding gaps, writing and review.
    calls = len(parts) + 3
    job.emit(PlanProposed([" | ".join(part.queries) for part in parts], calls, calls + MOST_GAPS, decision.set_result))
    if approved := [part for part in map(as_part, await asyncio.wrap_future(decision)) if part.question]:
        return approved
    job.turn.finished = True
    await job.checkpoint()
    raise Cancelled("Cancelled. The conversation is kept.")


async def _research_parts(job: Job, main: Inquiry) -> None:
    async def research_part(number: int, part: Part) -> None:
        workspace = Workspace(
            part.question, job.workspace.sources, job.emit, news=job.workspace.news, language=job.language
        )
        workspace.rounds = as_passages(part.rounds, workspace.ledger)

        async def checkpoint() -> None:
            part.rounds = as_numbers(workspace.rounds, workspace.ledger)
            job.emit(PartProgress(number, part.question, "reading" if workspace.evidence else "searching"))
            await job.checkpoint()

        if part.findings is None:
            transcript = Transcript(part.question, [], workspace, job.clock.today(), closing=prompts.FINDINGS)
            await checkpoint()
            try:
                found = await research(
                    Inquiry(job, main.model, transcript, part.queries, checkpoint, previews=False), 0
                )
            finally:
                job.workspace.absorb(workspace)
            # After an outage it is still to be done.
            part.findings = found.draft.for_model() if found else None if workspace.failed_searches else ""
            await job.checkpoint()
        job.emit(PartProgress(number, part.question, "done" if part.findings else "nothing found"))

    await together(research_part(number, part) for number, part in enumerate(job.turn.parts, 1))


def _notes(parts: Sequence[Part], inquiry: Inquiry) -> str:
    """Each part's findings, cut to an equal share of a third of the prompt."""
    budget, notes = inquiry.budget, []
    for part in parts:
        text = part.findings or prompts.NOTHING_FOUND
        share = budget.prompt_tokens / 3 / len(parts) / budget.estimate(text)
        notes.append(f"## {part.question}\n{text[: int(len(text) * share)]}")
    return "\n".join(notes)


def _pool_evidence(job: Job) -> None:
    """Give the writer each part's passages, those that its findings cite first."""
    ledger = job.workspace.ledger
    for part in job.turn.parts:
        cited = {tuple(label) for label in labels_in(resolve(part.findings or "", ledger).text)}
        passages = [pair for shown in part.rounds for pair in shown]
        job.workspace.rounds += as_passages([sorted(passages, key=lambda pair: tuple(pair) not in cited)], ledger)
