"""From a question to its report: research at the chosen depth, then whatever the outcome allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citations.draft import CITATION, Draft
from citations.factual import asks_for_a_summary, is_a_refusal, needs_no_sources
from citations.resolve import resolve
from citations.text import one_line, sentence_spans
from providers.errors import KeyRefused, ProviderError, UnknownModel
from providers.model import Model
from research_agent.checking.checker import Checked, Checker
from research_agent.checking.publishing import publish
from research_agent.deep import research_deeply
from research_agent.errors import ResearchError, SettingsError
from research_agent.inquiry import Inquiry, Job
from research_agent.language import guess_language
from research_agent.loop import Answer, research
from research_agent.memory.turn import as_passages
from research_agent.quotations import best_quotations
from research_agent.report import Kind, Report, Status
from tools.errors import SearchKeyRefused
from tools.selection import interleaved

QUOTATIONS_NOTE = "No model wrote this: these are the sources' own sentences that best match the question."
UNSOURCED_NOTE = "Unsourced: this reply cites nothing that was read."
CUT_OFF_NOTE = "The model's answer was cut off at its length limit. Ask for less at a time."
NO_SOURCE_NOTE = "No source was found, so there is no report."


@dataclass(frozen=True)
class _Outcome:
    status: Status
    kind: Kind
    draft: Draft
    notes: Sequence[str] = ()
    can_resume: bool = False


async def answer(job: Job, model: Model | None) -> Report:
    started, turn, workspace = job.clock.now(), job.turn, job.workspace
    await job.checkpoint()
    try:
        outcome = await (_ask(job, model) if model else _quote(job))
    except SearchKeyRefused as error:
        raise SettingsError(str(error)) from error
    writer = model.current() if model else None
    checked = Checked(outcome.draft)
    if outcome.draft.sources or not needs_no_sources(turn.question):
        reviewer = model if outcome.kind == "written" else None
        checker = Checker(job.settings, reviewer, job.usage, job.emit, own_draft=True, private=workspace.is_private)
        checked = await checker.check(outcome.draft, workspace.ledger)
    published = publish(checked, workspace.ledger)
    # "Translate it" is answered in another language than it was asked in.
    reworked = outcome.kind == "written" and not workspace.evidence and not job.settings.language
    notes = [*outcome.notes, *checked.notes, *published.draft.notes, *workspace.problems]
    report = Report(
        question=turn.question,
        language=guess_language(published.answer) if reworked else job.language,
        provider=writer.provider.name if writer else "none",
        model=writer.name if writer else None,
        status=outcome.status,
        kind=outcome.kind,
        answer=published.answer,
        sources=published.sources,
        claims=published.claims,
        notes=list(dict.fromkeys(map(one_line, notes))),
        usage=replace(job.usage, searches=workspace.searches, seconds=round(job.clock.now() - started, 2)),
    )
    turn.answer, turn.cited = published.draft.for_model(), published.draft.sources
    turn.report, turn.finished = report.to_dict(), not outcome.can_resume
    await job.checkpoint()
    return report


async def _quote(job: Job) -> _Outcome:
    workspace = job.workspace
    if not workspace.evidence:
        typed = await workspace.read_what_was_named()
        if workspace.topic and (workspace.sources.library or not typed):
            await workspace.search([workspace.topic])
    return _quotations(job, "complete")


async def _ask(job: Job, model: Model) -> _Outcome:
    turn, workspace = job.turn, job.workspace
    if turn.written:
        return _written(job, Answer(turn.written, resolve(turn.written, workspace.ledger)))
    inquiry = Inquiry.of(job, model)
    # A question taken up again is answered from what was gathered for it.
    steps = 0 if turn.depth == "quick" or workspace.evidence else job.settings.max_steps
    only_reworks = job.refers_back and asks_for_a_summary(turn.question)
    is_deep = turn.depth == "deep" and not only_reworks and not needs_no_sources(turn.question)
    try:
        if not workspace.evidence:
            await inquiry.read_what_was_named()
            if turn.depth == "quick" and job.refers_back:
                inquiry.recall_evidence()
                if not only_reworks:
                    await inquiry.search_for_the_model()
        found = await (research_deeply(job, inquiry) if is_deep else research(inquiry, steps))
        if found and _declines(found):
            raise ProviderError(f"{model.current().name} gave no answer.")
    except ProviderError as error:
        workspace.rounds += [shown for part in turn.parts for shown in as_passages(part.rounds, workspace.ledger)]
        is_setting = isinstance(error, KeyRefused | UnknownModel)
        if job.settings.quotes_as_last_resort and not workspace.searches and not is_setting:
            await _quote(job)
        if workspace.evidence and (job.usage.model_calls or not is_setting):
            return replace(_quotations(job, "partial", str(error)), can_resume=True)
        raise (SettingsError if is_setting else ResearchError)(str(error)) from error
    if found and not found.cut_off:
        turn.written = found.text
        await job.checkpoint()
    return _written(job, found)


def _declines(found: Answer) -> bool:
    """Such as "I can't help with that", where "the sources do not say" is an answer."""
    return not found.draft.sources and is_a_refusal(found.text)


def _written(job: Job, found: Answer | None) -> _Outcome:
    if found is None:
        return _no_sources(job)
    draft = found.draft
    kind: Kind = "written" if draft.sources else "unsourced"
    notes = [] if draft.sources else [UNSOURCED_NOTE]
    if not found.cut_off:
        return _Outcome("complete", kind, draft, notes)
    *_, (last_sentence, _) = sentence_spans(draft.text)
    if its_citation := CITATION.match(draft.text, last_sentence):
        last_sentence = its_citation.end()
    whole_sentences = draft.text[:last_sentence].rstrip() or draft.text
    return _Outcome("partial", kind, replace(draft, text=whole_sentences), [CUT_OFF_NOTE, *notes])


def _quotations(job: Job, status: Status, *notes: str) -> _Outcome:
    workspace = job.workspace
    draft = best_quotations(workspace.topic, list(interleaved(workspace.rounds)), workspace.ledger)
    return _Outcome(status, "quotations", draft, [*notes, QUOTATIONS_NOTE]) if draft.text else _no_sources(job)


def _no_sources(job: Job) -> _Outcome:
    workspace = job.workspace
    if workspace.problems:
        why = []
    elif workspace.sources.web:
        why = ["The search returned nothing that could be read. Try other words."]
    else:
        why = ["Nothing in the files matches the question. Try the words that they would use."]
    return _Outcome("no_sources", "unsourced", Draft(""), [NO_SOURCE_NOTE, *why], workspace.failed_searches > 0)
