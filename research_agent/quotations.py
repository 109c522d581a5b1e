"""An answer with no model: the few sentences that best match the question, quoted and cited."""

from collections.abc import Sequence
from dataclasses import dataclass

from citations.draft import Draft, cite
from citations.ledger import Ledger, Passage
from citations.markdown import escape
from citations.markers import Label, without_footnotes
from citations.text import bounded_sentence_spans, folded_words, one_line
from tools.ranking import Query

MOST_CHARACTERS = 1000
WEAKEST_SHARE = 0.3
_PASSAGE_WEIGHT = 0.8


@dataclass(frozen=True)
class _Sentence:
    passage: Passage
    start: int
    end: int
    text: str


def best_quotations(question: str, passages: Sequence[Passage], ledger: Ledger) -> Draft:
    """`passages` come best first. A sentence also earns its passage's score: answers often follow the match."""
    query = Query(question)
    sentences = [
        _Sentence(passage, start, end, one_line(without_footnotes(passage.text[start:end])))
        for passage in passages
        for start, end in bounded_sentence_spans(passage.text)
    ]
    folded = [folded_words(sentence.text) for sentence in sentences]
    own = _relative(query.scores(folded))
    matches = _relative(query.scores([passage.folded for passage in passages]))
    context = {
        passage: (match + 1 / place) / 2
        for place, (passage, match) in enumerate(zip(passages, matches, strict=True), 1)
    }
    scores = [
        score + _PASSAGE_WEIGHT * context[sentence.passage] for sentence, score in zip(sentences, own, strict=True)
    ]

    chosen: dict[str, _Sentence] = {}
    room = MOST_CHARACTERS
    answers = (
        score for each, score in zip(sentences, scores, strict=True) if not query.is_repeated_in(each.passage.text)
    )
    weakest = WEAKEST_SHARE * max(answers, default=0)
    for index in sorted(range(len(sentences)), key=lambda index: -scores[index]):
        sentence = sentences[index]
        if (
            scores[index] >= weakest
            and len(sentence.text) < room
            and folded[index].strip()
            and folded[index] not in chosen
        ):
            chosen[folded[index]] = sentence
            room -= len(sentence.text) + 1
    return Draft("\n\n".join(_quoted(list(chosen.values()), ledger)))


def _relative(scores: list[float]) -> list[float]:
    best = max(scores, default=0) or 1
    return [score / best for score in scores]


def _quoted(chosen: list[_Sentence], ledger: Ledger) -> list[str]:
    """One quotation for each run of neighbouring sentences, the best first."""
    runs: list[list[_Sentence]] = []
    for sentence in sorted(chosen, key=lambda sentence: (id(sentence.passage), sentence.start)):
        last = runs[-1][-1] if runs else None
        if last and last.passage is sentence.passage and not last.passage.text[last.end : sentence.start].strip(" "):
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    runs.sort(key=lambda run: min(map(chosen.index, run)))
    return [
        f"> “{escape(' '.join(sentence.text for sentence in run))}” "
        + cite([Label(ledger.add(run[0].passage.document), run[0].passage.number)])
        for run in runs
    ]
