"""From a question to its report: research, then whatever the outcome allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citations.draft import CITATION, Draft
from citations.factual import needs_no_sources
from citations.text import sentence_spans, words
from citations.urls import url_spans
from citations.vocabulary import content_words
from providers.errors import KeyRefused, ProviderError, UnknownModel
from providers.model import Model
from providers.runtime import Clock, load
from research_agent import prompts
from research_agent.checking.checker import Checked, Checker
from research_agent.checking.publishing import publish
from research_agent.errors import ResearchError, SettingsError
from research_agent.events import Emit
from research_agent.inquiry import Inquiry
from research_agent.language import guess_language
from research_agent.loop import Answer, research
from research_agent.quotations import best_quotations
from research_agent.report import Kind, Report, Status, Usage
from research_agent.settings import Settings
from research_agent.transcript import Transcript, Turn
from tools.errors import SearchKeyRefused
from tools.registry import Toolbox
from tools.selection import interleaved, present
from tools.workspace import Sources, Workspace

QUOTATIONS_NOTE = "No model wrote this: these are the sources' own sentences that best match the question."
UNSOURCED_NOTE = "Unsourced: this reply cites nothing that was read."
CUT_OFF_NOTE = "The model's answer was cut off at its length limit. Ask for less at a time."
NO_SOURCE_NOTE = "No source was found, so there is no report."
_FEWEST_STANDALONE_WORDS = 2
_BACK_REFERENCES = frozenset(words("it its that they them their he she his her ذلك عنه عنها"))


@dataclass(frozen=True)
class _Outcome:
    status: Status
    kind: Kind
    draft: Draft
    notes: Sequence[str] = ()


class Answering:
    def __init__(
        self,
        question: str,
        settings: Settings,
        sources: Sources,
        history: Sequence[Turn],
        model: Model | None,
        clock: Clock,
        emit: Emit,
    ) -> None:
        self._settings = settings
        self._history = history
        self._model = model
        self._clock = clock
        self._emit = emit
        self._language = settings.language or guess_language(question)
        self._workspace = Workspace(question, sources, emit)
        self._usage = Usage()

    async def run(self) -> tuple[Report, Turn | None]:
        workspace, started = self._workspace, self._clock.now()
        try:
            outcome = await (self._ask(self._model) if self._model else self._quote())
        except SearchKeyRefused as error:
            raise SettingsError(str(error)) from error
        checked = Checked(outcome.draft)
        if outcome.draft.sources or not needs_no_sources(workspace.question):
            checker = Checker(
                self._settings,
                self._model if outcome.kind == "written" else None,
                self._usage,
                self._emit,
                own_draft=True,
            )
            checked = await checker.check(outcome.draft, workspace.ledger)
        published = publish(checked, workspace.ledger)
        draft = published.draft
        # "Translate it" is answered in another language than it was asked in.
        reworked = outcome.kind == "written" and not workspace.evidence
        report = Report(
            question=workspace.question,
            language=guess_language(draft.text) if reworked and not self._settings.language else self._language,
            provider=self._model.provider.name if self._model else "none",
            model=self._model.name if self._model else None,
            status=outcome.status,
            kind=outcome.kind,
            answer=published.answer,
            sources=published.sources,
            claims=published.claims,
            notes=list(dict.fromkeys([*outcome.notes, *checked.notes, *draft.notes, *workspace.problems])),
            usage=replace(self._usage, searches=workspace.searches, seconds=round(self._clock.now() - started, 2)),
        )
        return report, Turn(
            workspace.question, draft.for_model(), draft.display_numbers, workspace.evidence
        ) if draft.text else None

    async def _quote(self) -> _Outcome:
        workspace = self._workspace
        typed = await workspace.read_what_was_named()
        if workspace.topic and (workspace.sources.library or not typed):
            await workspace.search([workspace.topic])
        return self._quotations("complete")

    async def _ask(self, model: Model) -> _Outcome:
        workspace = self._workspace
        last_numbers = self._history[-1].display_numbers if self._history else {}
        chosen = bool(self._settings.language)
        asked = prompts.question(workspace.question, self._language, chosen=chosen, display_numbers=last_numbers)
        transcript = Transcript(asked, self._history, workspace, self._clock.today())
        inquiry = Inquiry(model, transcript, self._standalone_question(), self._usage, self._clock, self._emit)
        transcript.answer_request(model.budget, brief=True)  # Refuses an oversized question before anything is spent.
        inquiry.share_evidence_budget()
        passages = await workspace.read_what_was_named()
        transcript.attached = "\n".join([present(passages, workspace.ledger)] * bool(passages) + workspace.problems)
        try:
            await model.connect()
            toolbox = Toolbox((await load("tools.research")).BUILT_IN)
            return self._written(await research(inquiry, toolbox, self._settings.max_steps))
        except ProviderError as error:
            is_setting = isinstance(error, KeyRefused | UnknownModel)
            if workspace.evidence and (self._usage.model_calls or not is_setting):
                return self._quotations("partial", str(error))
            raise (SettingsError if is_setting else ResearchError)(str(error)) from error

    def _standalone_question(self) -> str:
        topic = self._workspace.topic
        refers_back = len(content_words(topic)) < _FEWEST_STANDALONE_WORDS or _BACK_REFERENCES & set(words(topic))
        if self._history and refers_back and not any(url_spans(self._workspace.question)):
            return f"{topic} {self._history[-1].question}".strip()
        return topic

    def _written(self, answer: Answer | None) -> _Outcome:
        if answer is None:
            return self._no_sources()
        draft = answer.draft
        kind: Kind = "written" if draft.sources else "unsourced"
        notes = [] if draft.sources else [UNSOURCED_NOTE]
        if not answer.cut_off:
            return _Outcome("complete", kind, draft, notes)
        *_, (last_sentence, _) = sentence_spans(draft.text)
        if its_citation := CITATION.match(draft.text, last_sentence):
            last_sentence = its_citation.end()
        whole_sentences = draft.text[:last_sentence].rstrip() or draft.text
        return _Outcome("partial", kind, replace(draft, text=whole_sentences), [CUT_OFF_NOTE, *notes])

    def _quotations(self, status: Status, *notes: str) -> _Outcome:
        workspace = self._workspace
        draft = best_quotations(workspace.topic, list(interleaved(workspace.rounds)), workspace.ledger)
        return _Outcome(status, "quotations", draft, [*notes, QUOTATIONS_NOTE]) if draft.text else self._no_sources()

    def _no_sources(self) -> _Outcome:
        workspace = self._workspace
        if workspace.problems:
            why = []
        elif workspace.sources.web:
            why = ["The search returned nothing that could be read. Try other words."]
        else:
            why = ["Nothing in the files matches the question. Try the words that they would use."]
        return _Outcome("no_sources", "unsourced", Draft(""), [NO_SOURCE_NOTE, *why])
