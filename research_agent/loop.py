"""The research loop: the model calls tools until it answers, or until steps or tokens run out.

Every depth uses it. With no steps, it searches for the model and asks once.
"""

from dataclasses import dataclass

from citations.draft import Draft
from citations.factual import needs_no_sources
from citations.resolve import resolve
from providers.errors import ProviderError, TooLarge
from providers.messages import AssistantMessage, Reply, UserMessage, as_text
from providers.runtime import together
from research_agent import prompts
from research_agent.inquiry import Inquiry
from tools.registry import Toolbox
from tools.selection import present

FINAL_ATTEMPTS = 2


@dataclass(frozen=True)
class Answer:
    text: str
    """As the model wrote it."""
    draft: Draft
    cut_off: bool = False


async def research(inquiry: Inquiry, max_steps: int) -> Answer | None:
    """The model's answer, or None if no source was found to answer from."""
    transcript, workspace = inquiry.transcript, inquiry.workspace
    toolbox = await inquiry.toolbox() if max_steps else Toolbox()
    steps, brief = 0, False
    while steps < max_steps and not inquiry.search_is_down:
        request = transcript.research_request(inquiry.budget, toolbox.specs)
        if not inquiry.budget.fits(request):
            break
        try:
            reply = await inquiry.call_model(request)
        except TooLarge:
            continue
        steps += 1
        if reply.message.calls or reply.rejected_call:
            await _run_tools(inquiry, toolbox, reply)
            continue
        answer = _as_answer(inquiry, reply)
        if answer.cut_off or not answer.draft.text:
            brief = answer.cut_off
            inquiry.recall_evidence()
            break
        if answer.draft.sources or needs_no_sources(workspace.question):
            return answer
        if workspace.searches or workspace.evidence:
            return answer if workspace.evidence else None
        if not inquiry.needs_sources(answer.draft):
            return answer
        if not (passages := await inquiry.search_for_the_model()):
            return None
        parts = prompts.SEARCHED_FOR_YOU, present(passages, workspace.ledger), prompts.reminder(workspace.question)
        transcript.steps += [reply.message, UserMessage("\n\n".join(parts))]
    return await _final_answer(inquiry, brief=brief)


async def _run_tools(inquiry: Inquiry, toolbox: Toolbox, reply: Reply) -> None:
    steps, calls = inquiry.transcript.steps, reply.message.calls
    if reply.rejected_call:
        steps += [AssistantMessage("(invalid tool call)"), UserMessage(prompts.rejected_call(reply.rejected_call))]
        return
    inquiry.share_evidence_budget(len(calls))
    started = inquiry.job.clock.now()
    results = await together(toolbox.run(call, inquiry.workspace) for call in calls)
    steps += [reply.message, *results]
    await inquiry.record_results("\n".join(map(as_text, results)), started)


async def _final_answer(inquiry: Inquiry, *, brief: bool) -> Answer | None:
    workspace, needs_sources = inquiry.workspace, not needs_no_sources(inquiry.workspace.question)
    if needs_sources and not workspace.evidence and not workspace.searches:
        await inquiry.search_for_the_model()
    if needs_sources and not workspace.evidence:
        return None
    best, attempts = None, 0
    while attempts < FINAL_ATTEMPTS and (best is None or best.cut_off):
        try:
            reply = await inquiry.call_model(inquiry.transcript.answer_request(inquiry.budget, brief=brief))
        except TooLarge:
            continue
        attempts, brief = attempts + 1, brief or reply.cut_off
        answer = _as_answer(inquiry, reply)
        best = answer if answer.draft.text and not reply.message.calls else best
    if best is None:
        raise ProviderError(f"{inquiry.model.current().name} gave no answer.")
    return best


def _as_answer(inquiry: Inquiry, reply: Reply) -> Answer:
    return Answer(reply.message.text, resolve(reply.message.text, inquiry.workspace.ledger), reply.cut_off)
