"""One question put to a model: its transcript, its evidence and its running cost."""

from dataclasses import dataclass

from citations.claims import split_claims
from citations.draft import Draft
from citations.ledger import Passage
from citations.resolve import resolve_unfinished
from providers.budget import Budget
from providers.messages import Reply, Request
from providers.model import Model
from providers.runtime import Clock
from research_agent.events import Emit, Preview, Thinking
from research_agent.report import Usage
from research_agent.transcript import Transcript
from tools.workspace import Workspace

PREVIEW_SECONDS = 0.1


@dataclass
class Inquiry:
    model: Model
    transcript: Transcript
    standalone_question: str
    """The question, with enough of the conversation to be searched for."""
    usage: Usage
    clock: Clock
    emit: Emit
    _next_preview: float = 0.0

    @property
    def workspace(self) -> Workspace:
        return self.transcript.workspace

    @property
    def budget(self) -> Budget:
        return self.model.budget

    @property
    def search_is_down(self) -> bool:
        """Every search has failed outright, so another model call would spend quota for nothing."""
        workspace = self.workspace
        return 0 < workspace.searches <= workspace.failed_searches and not workspace.evidence

    async def call_model(self, request: Request) -> Reply:
        self.emit(Thinking(self.model.name))
        reply = await self.model.generate(request, self.emit, self._preview)
        self.usage.count(reply)
        return reply

    def share_evidence_budget(self, calls: int = 1) -> None:
        self.workspace.tokens = self.budget.evidence_tokens // calls
        self.workspace.estimate = self.budget.estimate

    def recall_evidence(self) -> None:
        """A model that set out to answer a follow-up without searching needs what the conversation last found."""
        earlier = [turn.evidence for turn in self.transcript.history if turn.evidence]
        if earlier and not self.workspace.evidence and not self.workspace.searches:
            self.workspace.rounds.append(list(earlier[-1]))

    async def search_the_question(self) -> list[Passage]:
        self.share_evidence_budget()
        return await self.workspace.search([self.standalone_question]) if self.standalone_question else []

    @staticmethod
    def needs_sources(draft: Draft) -> bool:
        return bool(split_claims(draft.text))

    def _preview(self, text: str) -> None:
        if self.clock.now() >= self._next_preview:
            self.emit(Preview(resolve_unfinished(text, self.workspace.ledger).for_reader()))
            self._next_preview = self.clock.now() + PREVIEW_SECONDS
