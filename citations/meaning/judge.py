"""Combining the local model with the wording check. In English, each alone is worse than the two together."""

from collections.abc import Sequence

from citations.attestation import fault_in
from citations.claims import Claim
from citations.ledger import Ledger
from citations.meaning.deberta import Deberta, Inference
from citations.verdicts import Finding, Quote
from citations.wording.compare import script_of
from citations.wording.sentences import Sentence

ENTAILED = "The local model finds that the passage says this."
NOT_ENTAILED = "The local model does not find that the passage says this."
_MOST_PASSAGES = 3


def weigh(claim: Claim, ledger: Ledger, model: Deberta) -> Finding:
    wording, text, documents = claim.finding, claim.text, claim.documents(ledger)
    if wording.doubted or not (premises := _premises(claim, ledger)):
        return wording
    inference, quotes = max(
        ((model.infer(" ".join(quote.text for quote in quotes), text), quotes) for quotes in premises),
        key=lambda pair: pair[0].entailment,
    )
    if not _is_supported(wording.coverage, inference, script_of(text), script_of(quotes[0].text)):
        return Finding("unconfirmed", NOT_ENTAILED, quotes, "nli")
    if wording.verdict == "supported" and inference.entailment < 0.5:
        return wording
    fault = fault_in(text, quotes, documents) if wording.verdict != "supported" else None
    return Finding("unconfirmed" if fault else "supported", fault or ENTAILED, quotes, "nli")


def _is_supported(coverage: float, inference: Inference, script: str, source_script: str) -> bool:
    """The weights were fitted as docs/checking.md describes. Wording counts most in English."""
    entailment, contradiction = inference
    if script != source_script:
        return entailment >= 0.6
    if script == "LATIN":
        return coverage + 0.3 * entailment >= 0.6 and contradiction < 0.9
    return coverage + 0.5 * entailment - 0.6 * contradiction >= 0.5 and contradiction < 0.9


def _premises(claim: Claim, ledger: Ledger) -> Sequence[tuple[Quote, ...]]:
    """The sentences that wording found, in reading order; across languages, the likeliest passages, one at a time."""
    documents, script = claim.documents(ledger), script_of(claim.text)
    if (quotes := claim.finding.quotes) and script_of(quotes[0].text) == script:
        return [tuple(sorted(quotes, key=lambda quote: quote.document.text.find(quote.text)))]
    keys = Sentence(claim.text).keys
    passages = claim.passages(ledger) or sorted(
        (passage for document in documents for passage in document.passages),
        key=lambda passage: -len(keys & Sentence(passage.text).keys),
    )
    return [(Quote(passage.document, passage.text),) for passage in passages[:_MOST_PASSAGES]]
