"""The plain word rule, as a baseline: the IDF-weighted share of a claim's stems in its best three sentences."""

import math
import re
from collections import Counter

from citations.text import sentence_spans, words
from citations.vocabulary import stems
from citations.wording.lexicon import NEGATIONS

THRESHOLD = 0.5


def score(claim: str, sources: list[str]) -> float:
    sentences = [text[start:end] for text in sources for start, end in sentence_spans(text)]
    bags = [set(stems(sentence)) for sentence in sentences]
    counts = Counter(stem for bag in bags for stem in bag)
    missing = {stem: math.log(1 + (len(bags) + 1) / (counts[stem] + 1)) for stem in stems(claim)}
    total, evidence = sum(missing.values()), ""
    for _ in range(min(3, len(bags))):
        best = max(range(len(bags)), key=lambda n: sum(missing.get(stem, 0) for stem in bags[n]))
        missing = {stem: weight for stem, weight in missing.items() if stem not in bags[best]}
        evidence += f" {sentences[best]}"
    if NEGATIONS & set(words(claim)) and not NEGATIONS & set(words(evidence)):
        return 0.0
    names_and_numbers = stems(" ".join(re.findall(r"(?<=\s)[A-Z]\w+|\d+", claim)))
    share = 1 - sum(missing.values()) / total if total else 0.0
    return share if all(counts[stem] for stem in names_and_numbers) else share / 2
