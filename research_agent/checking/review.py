"""The review call: a model says which open claims their passages support, and code tests what it says."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from citations.attestation import attest
from citations.claims import Claim
from citations.draft import CITATION, cite
from citations.ledger import Ledger, Passage
from citations.markdown import escape
from citations.markers import MARKER
from citations.text import one_line
from citations.urls import url_spans
from citations.verdicts import Finding
from citations.wording.compare import compare
from providers.errors import ProviderError, TooLarge
from providers.messages import Request, UserMessage
from providers.model import Model
from research_agent import prompts
from research_agent.events import Emit, Step
from research_agent.report import Usage
from tools.ranking import Query, rank
from tools.selection import defanged, present

REJECTED = "The reviewer found no support for this in the source."
SKIPPED_NOTE = "The review did not reach every sentence, so the rest were compared by wording alone."
_PASSAGES_A_CLAIM = 3
_PASSAGES_WITHOUT_A_MATCH = 6
_OUTPUT_TOKENS_A_CLAIM = 40


@dataclass
class Reviewer:
    model: Model
    usage: Usage
    emit: Emit
    private: bool
    may_correct: bool
    most_calls: int | None
    failure: str | None = None
    """Once the provider has failed, it is not asked again."""

    async def review(self, claims: Sequence[Claim], ledger: Ledger) -> list[str]:
        """Revise the claims' findings, and return notes for the reader."""
        # If not all fit, the doubtful ones have most to gain.
        waiting = sorted(claims, key=lambda claim: claim.finding.verdict == "supported")
        passages = {id(claim): _passages_for(claim, ledger) for claim in claims}
        calls = answered = 0
        while waiting and not self.failure and calls != self.most_calls:
            batch, request = self._fitting(waiting, passages, ledger)
            if not batch:
                waiting.pop(0)
                continue
            try:
                reply = await self.model.generate(request, self.emit, small=True)
            except TooLarge:
                continue
            except ProviderError as error:
                self.failure = f"The review failed, so wording alone was compared. {error}"
                break
            self.usage.count(reply)
            self.emit(Step("review", reply.message.text, reply.input_tokens + reply.output_tokens, reply.seconds))
            calls, waiting = calls + 1, waiting[len(batch) :]
            opinions = {str(opinion["id"]): opinion for opinion in _opinions(reply.message.text)}
            for number, claim in enumerate(batch, 1):
                if opinion := opinions.get(str(number)):
                    self._apply(opinion, claim, ledger)
                    answered += 1
        if self.failure or answered == len(claims):
            return [self.failure] if self.failure else []
        return [
            SKIPPED_NOTE
            if answered or not calls
            else "The review's reply could not be read, so wording alone was compared."
        ]

    def _fitting(
        self, claims: Sequence[Claim], passages: dict[int, list[Passage]], ledger: Ledger
    ) -> tuple[Sequence[Claim], Request]:
        budget = self.model.current(small=True).budget
        batch = claims[: max(1, budget.output_tokens // _OUTPUT_TOKENS_A_CLAIM)]
        while True:
            evidence = present({passage for claim in batch for passage in passages[id(claim)]}, ledger)
            sentences = [_listed(number, claim, ledger) for number, claim in enumerate(batch, 1)]
            message = UserMessage("\n".join([evidence, "", "Sentences:", *sentences]))
            request = Request(prompts.review(may_correct=self.may_correct), [message], private=self.private)
            if not batch or budget.fits(request):
                return batch, request
            batch = batch[:-1]

    def _apply(self, opinion: dict[str, Any], claim: Claim, ledger: Ledger) -> None:
        documents = claim.documents(ledger)
        quoted = opinion.get("quote") or opinion.get("quotes") or []
        quotations = [MARKER.sub("", str(each)) for each in (quoted if isinstance(quoted, list) else [quoted])]
        if opinion.get("supported", bool(quotations) and not opinion.get("correction")):
            finding = attest(claim.asserted, quotations, documents)
            # An approval that fails its test says nothing either way.
            if finding.verdict == "supported" or claim.finding.verdict != "supported":
                claim.finding = replace(finding, quotes=finding.quotes or claim.finding.quotes)
            return
        specific = claim.finding.doubted
        claim.finding = Finding(
            "unconfirmed", claim.finding.reason if specific else REJECTED, claim.finding.quotes, "model"
        )
        correction = opinion.get("correction")
        if self.may_correct and isinstance(correction, str):
            _correct(claim, one_line(MARKER.sub("", correction)).replace(" .", "."), quotations, ledger)


def _correct(claim: Claim, correction: str, quotations: Sequence[str], ledger: Ledger) -> None:
    # Replacing a row, or half of a bold run, would break the Markdown around it.
    if claim.is_row or claim.markdown.count("**") % 2 or not CITATION.search(claim.markdown):
        return
    documents = claim.documents(ledger)
    finding, wording = attest(correction, quotations, documents), compare(correction, documents)
    if (
        finding.verdict == "supported"
        and wording.verdict == "supported"
        and correction != claim.text
        and not any(url_spans(correction))
    ):
        sentence = correction.rstrip(".")
        claim.original, claim.finding, claim.derivation = claim.text, finding, None
        claim.markdown = f"{escape(sentence)} {cite(claim.labels)}{correction[len(sentence) :]}"


def _passages_for(claim: Claim, ledger: Ledger) -> list[Passage]:
    """Those it cites and those where code found its words, or else the best that its sources have."""
    documents = claim.documents(ledger)
    matched = [
        passage
        for quote in claim.finding.quotes
        for passage in quote.document.passages
        if quote.text[:80] in passage.text or quote.text[-80:] in passage.text
    ]
    if cited := claim.passages(ledger):
        return list(dict.fromkeys(cited + matched))[: len(cited) + 1]
    best = [hit.passage for hit in rank(Query(claim.text), documents)]
    return list(dict.fromkeys(matched + best))[: _PASSAGES_A_CLAIM if matched else _PASSAGES_WITHOUT_A_MATCH]


def _listed(number: int, claim: Claim, ledger: Ledger) -> str:
    sources = ", ".join(str(ledger.add(document)) for document in claim.documents(ledger))
    needs_context = claim.is_row or re.match(r"(?:It|Its|They|Their|This|These|That|He|His|She|Her)\b", claim.text)
    context = f"; {'columns' if claim.is_row else 'after'}: {defanged(claim.context)}" if needs_context else ""
    context += "".join(f"; calculated: {step}" for step in claim.arithmetic)
    return f"{number}. {defanged(claim.text)} (cites source {sources}{context})"


def _opinions(text: str) -> Iterator[dict[str, Any]]:
    """Every whole object in a reply, whatever wraps it, so that a cut-off reply still counts as far as it goes."""
    decoder = json.JSONDecoder(strict=False)
    for opening in re.finditer(r'\{(?=\s*")', text):
        try:
            opinion, _ = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        if "id" in opinion and isinstance(opinion.get("supported", "quote" in opinion or None), bool):
            yield opinion
