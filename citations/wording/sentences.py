"""A sentence as terms to compare, and a source as sentences to look up."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from citations.ledger import Document
from citations.markers import without_footnotes
from citations.text import fold, sentence_spans, words
from citations.vocabulary import STOP_WORDS
from citations.wording.figures import Figure, read_figures
from citations.wording.lexicon import CLAUSE_BREAKS, DENIALS, FILLER, HEDGES, IMPLIED_NEGATIONS, NEGATIONS, key_of

LONGEST_SENTENCE = 1500

_LETTER = r"(?:(?![\d⁰¹²³⁴-⁹\u3040-\u9fff])[^\W_]|[\u0300-\u036f\u064b-\u065f\u0670\u0900-\u0963])"
_TOKEN = re.compile(
    rf"""[A-Za-z]{{2,}}(?=[ ,]|\.(?:\ |$))
    | \d{{4}}-\d\d-\d\d(?!\d) | \d\d?:\d\d | (?:[A-Z]\.){{2,}} | [A-Z]{{1,3}}(?:\+\+?|\#|-)(?![\w-]) | (?i:[kك][mم])[2²]
    | (?:(?<![\w%)])[-−–](?<!\d\ .)(?=\d))?
      (?:\d{{1,3}}(?:[\u202f\u2009\xa0]\d{{3}}|\ 000)+(?!\d) | \d+(?:[.,٫٬]\d+)* | (?<![\w.])\.\d+)
    | {_LETTER}+(?:['’][a-z]{{1,2}}\b)?
    | (?<!\w)[-−–](?=[$€£]) | (?<!\w)-(?=\w) | -(?=\d)(?<=\d-) | [^\s-]""",
    re.VERBOSE,
)
_SUPERSCRIPT = re.compile("(?<=10)[⁻⁰¹²³⁴-⁹]+")
_SENTENCE_OPENERS = frozenset('|:.!?"“•')
_NOT_NEGATING = frozenset(["only", "just", "least", "فقط"])
_MEANINGFUL_SIGNS = frozenset("%$€£¥₹₩<>≤≥=≠^+#-")
_LONGEST_OMISSION = 600
_NEGATION_REACH = 3
_CLAUSE_DISTANCE = 2


@dataclass(eq=False)
class Term:
    key: str
    text: str
    place: int
    """Counted in terms, with extra for each break between clauses."""
    clause: int
    figure: Figure | None = None
    capital: bool = False
    opens: bool = False
    """It opens a sentence or a cell, so its capital says nothing."""
    negation: int = 0
    """1 right after a negation, 2 for the next term, and so on while the negation reaches."""
    initials: str = ""
    """Those of the name that it is part of."""

    @property
    def unit(self) -> str | None:
        return self.figure.unit if self.figure else None

    @property
    def is_name(self) -> bool:
        return self.capital and not self.opens and not self.figure

    @property
    def is_small_count(self) -> bool:
        """Such as "two studies", which is often the writer's own count."""
        return self.figure is not None and self.figure.spelled and self.figure.value <= 10

    @property
    def weight(self) -> float:
        if self.is_name or (self.figure and not self.figure.spelled):
            return 1.5
        return 0.6 if self.key in FILLER else 1.0


@lru_cache(maxsize=100_000)
def _fold(token: str) -> str:
    folded = token if token == "≠" else fold(token)
    if folded.endswith("n't"):
        return "not"
    return (folded.replace(".", "") if folded[:1].isalpha() else folded).partition("'")[0] or token


class Sentence:
    def __init__(self, text: str, start: int = 0) -> None:
        self.text = text
        self.start = start
        bare = without_footnotes(text) if "[" in text else text
        self._bare = _SUPERSCRIPT.sub(lambda match: f"^{fold(match[0])}", bare)
        self.words = list(map(_fold, _TOKEN.findall(self._bare)))

    @cached_property
    def terms(self) -> list[Term]:
        """Its figures and content words."""
        tokens, folded = list(_TOKEN.finditer(self._bare)), self.words
        capitals = [token[0][0].isupper() for token in tokens]
        figures = defaultdict(list)
        for figure in read_figures(folded, capitals):
            figures[figure.first].append(figure)
        terms: list[Term] = []
        place = clause = negation = consumed = 0
        for index, word in enumerate(folded):
            written = tokens[index][0]
            if index in figures:
                for figure in figures[index]:
                    text = self._bare[tokens[index].start() : tokens[figure.last - 1].end()]
                    terms.append(
                        Term(f"#{figure.value * figure.size:.9g}", text, place, clause, figure, negation=negation)
                    )
                    consumed = figure.last
            elif index < consumed:
                continue
            elif word in CLAUSE_BREAKS:
                place, clause, negation = place + _CLAUSE_DISTANCE, clause + 1, 0
                continue
            elif word in NEGATIONS and self._negates(index):
                negation = 1
                continue
            elif word[0].isalnum() and (
                word not in STOP_WORDS
                or word == "some"
                or (written.isupper() and (len(word) > 1 or (index > 0 and capitals[index - 1])))
            ):
                opens = (index == 0 or folded[index - 1] in _SENTENCE_OPENERS) and written[1:].islower()
                terms.append(Term(key_of(word), written, place, clause, None, capitals[index], opens, negation))
            else:
                continue
            place += 1
            negation = negation + 1 if 0 < negation < _NEGATION_REACH else 0
        _mark_names(terms)
        return terms

    def _negates(self, index: int) -> bool:
        following = "".join(self.words[index + 1 : index + 2])
        is_number_sign = self.words[index] == "no" and (following == "." or following.isdecimal())
        # "did not open until 1990" says when it did.
        return (
            self.words[index] in NEGATIONS
            and not {"until", "الا"} & set(self.words[index:])
            and following not in _NOT_NEGATING
            and not is_number_sign
        )

    @cached_property
    def wording(self) -> str:
        """Its words and the signs that change a figure, each followed by a space."""
        return "".join(
            f"{word} " for word in self.words if word[0].isalnum() or word[-1].isalnum() or word in _MEANINGFUL_SIGNS
        )

    @cached_property
    def keys(self) -> set[str]:
        return {term.key for term in self.terms}

    @cached_property
    def initials(self) -> set[str]:
        return {term.initials for term in self.terms if term.initials}

    @cached_property
    def acronyms(self) -> set[str]:
        return {term.key for term in self.terms if term.text.isupper()}

    @cached_property
    def figures(self) -> list[Term]:
        return [term for term in self.terms if term.figure]

    @cached_property
    def is_negative(self) -> bool:
        return self.denies or any(map(self._negates, range(len(self.words))))

    @cached_property
    def is_hedged(self) -> bool:
        """It only reports a belief or a chance, or its "that …" hangs on a negation, as in "failed to show that"."""
        frames = [self.words[max(0, n - 4) : n] for n, word in enumerate(self.words) if word == "that"]
        doubtful = any(word in NEGATIONS or key_of(word) in IMPLIED_NEGATIONS for frame in frames for word in frame)
        perhaps = any(a in ("قد", "وقد") and b[0] == "ي" for a, b in pairwise(self.words))
        return (
            doubtful or perhaps or any(word in HEDGES for word in self.words if word != "may" or " may " in self.text)
        )

    @cached_property
    def denies(self) -> bool:
        return not DENIALS.isdisjoint(self.words)


def _mark_names(terms: list[Term]) -> None:
    """A run of capitalised words is one name, which its initials may stand for elsewhere."""
    run: list[Term] = []
    for term in [*terms, None]:
        if term and term.capital and (not run or (term.clause == run[-1].clause and not term.opens)):
            run.append(term)
            continue
        if len(run) > 1:
            run[0].opens = run[0].key in FILLER and run[0].opens
            initials = key_of("".join(part.text[0] for part in run).lower())
            for part in run:
                part.initials = initials
        run = [term] if term and term.capital else []


class Index:
    """A document's sentences by the keys of their words. A sentence is parsed further only if it is looked at."""

    def __init__(self, document: Document) -> None:
        text = document.text
        self.sentences = [
            Sentence(text[first : min(end, first + LONGEST_SENTENCE)], first)
            for start, end in sentence_spans(text)
            for first in range(start, end, LONGEST_SENTENCE)
        ]
        self.title_keys = set(map(key_of, words(document.title)))
        self.postings: dict[str, list[int]] = {}
        for number, sentence in enumerate(self.sentences):
            for key in set(map(key_of, sentence.words)):
                self.postings.setdefault(key, []).append(number)

    @cached_property
    def _wording(self) -> tuple[str, list[int]]:
        pieces = [sentence.wording for sentence in self.sentences]
        return " " + "".join(pieces), list(accumulate(map(len, pieces)))

    def holding(self, pieces: Sequence[str]) -> list[Sentence]:
        """The sentences in which some runs of words stand in order, and close together."""
        # Most searches fail on a word, which spares joining the whole page.
        plain = (word for piece in pieces for word in piece.split() if word.isascii() and word.isalpha())
        if any(key_of(word) not in self.postings for word in plain):
            return []
        text, ends = self._wording
        start = -1
        while (start := text.find(f" {pieces[0]} ", start + 1)) >= 0:
            end = start + len(pieces[0]) + 1
            for piece in pieces[1:]:
                if (at := text.find(f" {piece} ", end, end + len(piece) + _LONGEST_OMISSION)) < 0:
                    break
                end = at + len(piece) + 1
            else:
                return self.sentences[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1]
        return []


@lru_cache(maxsize=64)
def index_of(document: Document) -> Index:
    return Index(document)
