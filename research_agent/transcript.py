"""The neutral transcript of one inquiry, and the requests built from it to fit a budget."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from providers.budget import Budget
from providers.messages import Message, Request, ToolSpec, UserMessage
from research_agent import prompts
from research_agent.errors import BadQuestion
from research_agent.memory.history import recall
from research_agent.memory.turn import Turn
from tools.selection import present, select
from tools.workspace import Workspace

HISTORY_SHARE = 0.22


@dataclass
class Transcript:
    question: str
    history: Sequence[Turn]
    workspace: Workspace
    today: date
    attached: str = ""
    """What was read before the first call."""
    closing: str = prompts.ANSWER_NOW
    steps: list[Message] = field(default_factory=list)

    def research_request(self, budget: Budget, tools: Sequence[ToolSpec]) -> Request:
        sources = self.workspace.sources
        system = prompts.system(self.today, tools=True, web=bool(sources.web), files=bool(sources.library))
        messages = [*self._opening(budget, self.attached), *self.steps]
        return Request(system, messages, tools, private=self.workspace.is_private)

    def answer_request(self, budget: Budget, *, brief: bool) -> Request:
        """A fresh conversation with the evidence as text: some models call tools for as long as they see any."""
        workspace, system = self.workspace, prompts.system(self.today, tools=False)
        closing = f"{self.closing} {prompts.BE_BRIEF}" if brief else self.closing
        closing = "\n".join(
            [
                *(f"Calculated: {each}" for each in workspace.ledger.calculations[-5:]),
                closing,
                prompts.reminder(workspace.question),
            ]
        )
        bare = Request(system, self._opening(budget, present([], workspace.ledger), closing))
        room = budget.prompt_tokens - budget.size(bare)
        passages = select(workspace.rounds, room, budget.estimate)
        if room < 0 or (workspace.evidence and not passages):
            raise BadQuestion("The question is too long for this model's token limit. Shorten it.")
        evidence = present(passages, workspace.ledger) if passages else ""
        return Request(system, self._opening(budget, evidence, closing), private=workspace.is_private)

    def planning_request(self, budget: Budget, instruction: str) -> Request:
        messages = self._opening(budget, instruction)
        return Request(prompts.planning(self.today), messages, private=self.workspace.is_private)

    def _opening(self, budget: Budget, *parts: str) -> list[Message]:
        tokens = int(budget.prompt_tokens * HISTORY_SHARE)
        recent, digest = recall(self.history, self.workspace.question, tokens, budget.estimate)
        return [*recent, UserMessage("\n\n".join(filter(None, [digest, self.question, *parts])))]
