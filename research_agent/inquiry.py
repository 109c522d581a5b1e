"""The work on one question, and one line of inquiry that a model pursues within it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

from citations.claims import split_claims
from citations.draft import Draft
from citations.factual import needs_no_sources
from citations.ledger import Passage
from citations.resolve import resolve_unfinished
from citations.text import words
from citations.urls import url_spans
from citations.vocabulary import content_words
from providers.budget import Budget
from providers.messages import Reply, Request, as_text
from providers.model import Model
from providers.plugins import plugins
from providers.runtime import Clock, load
from research_agent import prompts
from research_agent.events import Emit, Notice, Preview, Step, Thinking
from research_agent.memory.turn import Turn, as_numbers, as_passages
from research_agent.report import Usage
from research_agent.settings import Settings
from research_agent.transcript import Transcript
from tools.registry import Toolbox
from tools.selection import present
from tools.workspace import Workspace

PREVIEW_SECONDS = 0.1
_FEWEST_STANDALONE_WORDS = 2
_BACK_REFERENCES = frozenset(words("it its that they them their he she his her ذلك عنه عنها"))


@dataclass
class Job:
    turn: Turn
    history: Sequence[Turn]
    workspace: Workspace
    settings: Settings
    clock: Clock
    emit: Emit
    save: Callable[[], Awaitable[None]]
    usage: Usage = field(default_factory=Usage)

    @property
    def language(self) -> str:
        return self.workspace.language

    @property
    def refers_back(self) -> bool:
        question, topic = self.turn.question, self.workspace.topic
        is_bare = len(content_words(topic)) < _FEWEST_STANDALONE_WORDS or not _BACK_REFERENCES.isdisjoint(words(topic))
        return bool(self.history) and is_bare and not any(url_spans(question)) and not needs_no_sources(question)

    async def checkpoint(self) -> None:
        self.turn.rounds = as_numbers(self.workspace.rounds, self.workspace.ledger)
        await self.save()


@dataclass
class Inquiry:
    job: Job
    model: Model
    transcript: Transcript
    queries: Sequence[str]
    """What to search for if the model does not."""
    checkpoint: Callable[[], Awaitable[None]]
    previews: bool = True
    _next_preview: float = 0.0

    @classmethod
    def of(cls, job: Job, model: Model) -> "Inquiry":
        """The main inquiry of a question."""
        history, topic = job.history, job.workspace.topic
        last_cited = history[-1].cited if history else []
        asked = prompts.question(job.turn.question, job.language, chosen=bool(job.settings.language), cited=last_cited)
        transcript = Transcript(asked, history, job.workspace, job.clock.today())
        # Refuses an oversized question before anything is spent.
        transcript.answer_request(model.current().budget, brief=True)
        query = f"{topic} {history[-1].question}".strip() if job.refers_back else topic
        return cls(job, model, transcript, [query] if query else [], job.checkpoint)

    @property
    def workspace(self) -> Workspace:
        return self.transcript.workspace

    @property
    def budget(self) -> Budget:
        return self.model.current().budget

    @property
    def search_is_down(self) -> bool:
        """Every search has failed outright, so another model call would spend quota for nothing."""
        workspace = self.workspace
        return 0 < workspace.searches <= workspace.failed_searches and not workspace.evidence

    async def toolbox(self) -> Toolbox:
        await self.model.connect()
        toolbox = Toolbox((await load("tools.research:tools_for"))(self.workspace, may_save=self.job.settings.may_save))
        for name, target in plugins("tools").items():
            try:
                toolbox.register(await load(target))
            except Exception as error:
                self.job.emit(Notice(f"The plug-in {name} could not be loaded ({type(error).__name__})."))
        return toolbox

    async def call_model(self, request: Request) -> Reply:
        self.job.emit(Thinking(self.model.current().name))
        reply = await self.model.generate(
            replace(request, wants_thoughts=self.job.settings.verbose), self.job.emit, self._preview
        )
        self.job.usage.count(reply)
        if reply.thought:
            self.job.emit(Step("thought", reply.thought))
        await self.record(
            Step("model", as_text(reply.message), reply.input_tokens + reply.output_tokens, reply.seconds)
        )
        return reply

    async def record(self, step: Step) -> None:
        self.job.emit(step)
        self.job.turn.steps.append({"kind": step.kind, "text": step.text})
        await self.checkpoint()

    async def record_results(self, text: str, started: float) -> None:
        await self.record(Step("results", text, self.budget.estimate(text), self.job.clock.now() - started))

    def share_evidence_budget(self, calls: int = 1) -> None:
        self.workspace.tokens = self.budget.evidence_tokens // calls
        self.workspace.estimate = self.budget.estimate

    def recall_evidence(self) -> None:
        """A model that answers a follow-up in a fresh conversation needs what the conversation last found."""
        earlier = [turn.rounds for turn in self.transcript.history if turn.rounds]
        if earlier and not self.workspace.evidence and not self.workspace.searches:
            self.workspace.rounds += as_passages(earlier[-1], self.workspace.ledger)

    async def read_what_was_named(self) -> None:
        self.share_evidence_budget()
        passages = await self.workspace.read_what_was_named()
        shown = [present(passages, self.workspace.ledger)] if passages else []
        self.transcript.attached = "\n".join(shown + self.workspace.problems)

    async def search_for_the_model(self) -> list[Passage]:
        self.share_evidence_budget()
        started = self.job.clock.now()
        passages = await self.workspace.search(self.queries) if self.queries else []
        await self.record_results(present(passages, self.workspace.ledger), started)
        return passages

    def needs_sources(self, draft: Draft) -> bool:
        """A word problem that was answered with the calculator, from the user's own figures, needs none."""
        calculated = any(step["text"].startswith("Result of calculate") for step in self.job.turn.steps)
        return bool(split_claims(draft.text)) and not (calculated and any(map(str.isdigit, self.workspace.question)))

    def _preview(self, text: str) -> None:
        clock = self.job.clock
        if self.previews and clock.now() >= self._next_preview:
            self.job.emit(Preview(resolve_unfinished(text, self.workspace.ledger).for_reader()))
            self._next_preview = clock.now() + PREVIEW_SECONDS
