"""The research loop: the model calls tools until it answers, or until steps or tokens run out."""

from dataclasses import dataclass

from citations.draft import Draft
from citations.factual import needs_no_sources
from citations.resolve import resolve
from providers.errors import ProviderError, TooLarge
from providers.messages import AssistantMessage, Reply, UserMessage
from providers.runtime import together
from research_agent import prompts
from research_agent.inquiry import Inquiry
from tools.registry import Toolbox
from tools.selection import present

FINAL_ATTEMPTS = 2


@dataclass(frozen=True)
class Answer:
    draft: Draft
    cut_off: bool = False


async def research(inquiry: Inquiry, toolbox: Toolbox, max_steps: int) -> Answer | None:
    """The model's answer, or None if no source was found to answer from."""
    transcript, workspace = inquiry.transcript, inquiry.workspace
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
        draft = resolve(reply.message.text, workspace.ledger)
        if reply.cut_off or not draft.text:
            brief = reply.cut_off
            inquiry.recall_evidence()
            break
        if draft.sources or needs_no_sources(workspace.question):
            return Answer(draft)
        if workspace.searches or workspace.evidence:
            return Answer(draft) if workspace.evidence else None
        if not inquiry.needs_sources(draft):
            return Answer(draft)
        if not (passages := await inquiry.search_the_question()):
            return None
        evidence = present(passages, workspace.ledger)
        transcript.steps += [reply.message, UserMessage(f"{prompts.SEARCHED_FOR_YOU}\n\n{evidence}")]
    return await _final_answer(inquiry, brief=brief)


async def _run_tools(inquiry: Inquiry, toolbox: Toolbox, reply: Reply) -> None:
    steps, calls = inquiry.transcript.steps, reply.message.calls
    if reply.rejected_call:
        steps += [
            AssistantMessage("(invalid tool call)"),
            UserMessage(prompts.rejected_call(reply.rejected_call)),
        ]
        return
    inquiry.share_evidence_budget(len(calls))
    steps += [reply.message, *await together(toolbox.run(call, inquiry.workspace) for call in calls)]


async def _final_answer(inquiry: Inquiry, *, brief: bool) -> Answer | None:
    workspace = inquiry.workspace
    if not workspace.evidence and not workspace.searches:
        await inquiry.search_the_question()
    if not workspace.evidence:
        return None
    answer, attempts = None, 0
    while attempts < FINAL_ATTEMPTS:
        try:
            reply = await inquiry.call_model(inquiry.transcript.answer_request(inquiry.budget, brief=brief))
        except TooLarge:
            continue
        attempts, brief = attempts + 1, brief or reply.cut_off
        draft = resolve(reply.message.text, workspace.ledger)
        if draft.text and not reply.message.calls:
            answer = Answer(draft, reply.cut_off)
            if not reply.cut_off:
                break
    if answer is None:
        raise ProviderError(f"{inquiry.model.name} gave no answer.")
    return answer
