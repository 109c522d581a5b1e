"""The neutral transcript of one question, and the requests built from it to fit a budget."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from citations.ledger import Passage
from providers.budget import Budget
from providers.messages import AssistantMessage, Message, Request, ToolSpec, UserMessage
from research_agent import prompts
from research_agent.errors import SettingsError
from tools.selection import present, select
from tools.workspace import Workspace

HISTORY_SHARE = 0.25


@dataclass(frozen=True)
class Turn:
    """An earlier question, and its answer with ledger numbers in its markers."""

    question: str
    answer: str
    display_numbers: dict[int, int]
    evidence: Sequence[Passage]


@dataclass
class Transcript:
    question: str
    history: Sequence[Turn]
    workspace: Workspace
    today: date
    attached: str = ""
    """What was read before the first call."""
    steps: list[Message] = field(default_factory=list)

    def research_request(self, budget: Budget, tools: Sequence[ToolSpec]) -> Request:
        sources = self.workspace.sources
        system = prompts.system(self.today, tools=True, web=bool(sources.web), files=bool(sources.library))
        opening = UserMessage("\n\n".join(filter(None, [self.question, self.attached])))
        return Request(system, [*self._recent(budget), opening, *self.steps], tools, private=bool(sources.library))

    def answer_request(self, budget: Budget, *, brief: bool) -> Request:
        """A fresh conversation with the evidence as text: some models call tools for as long as they see any."""
        workspace, recent = self.workspace, self._recent(budget)
        closing = f"{prompts.ANSWER_NOW} {prompts.BE_BRIEF}" if brief else prompts.ANSWER_NOW
        bare = Request(
            prompts.system(self.today, tools=False),
            [*recent, UserMessage(f"{self.question}\n\n{present([], workspace.ledger)}\n\n{closing}")],
            private=bool(workspace.sources.library),
        )
        room = budget.prompt_tokens - budget.size(bare)
        passages = select(workspace.rounds, room, budget.estimate)
        if room < 0 or (workspace.rounds and not passages):
            raise SettingsError("The question is too long for this model's token limit. Shorten it.")
        evidence = present(passages, workspace.ledger) if passages else ""
        text = "\n\n".join(filter(None, [self.question, evidence, closing]))
        return replace(bare, messages=[*recent, UserMessage(text)])

    def _recent(self, budget: Budget) -> list[Message]:
        """The latest turns that fit history's share of the budget."""
        messages: list[Message] = []
        room = budget.prompt_tokens * HISTORY_SHARE
        for turn in reversed(self.history):
            room -= budget.estimate(turn.question + turn.answer)
            # A follow-up is about the last turn, which may therefore take a second share.
            if room < (0 if messages else -budget.prompt_tokens * HISTORY_SHARE):
                break
            messages[:0] = [UserMessage(turn.question), AssistantMessage(turn.answer)]
        return messages
