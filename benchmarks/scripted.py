"""One scripted model that answers every contender with the same queries and an answer of the same length."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from citations.text import sentence_spans
from tests.standin import Says, Seen, searches

THOUGHT = "Let me think about what is being asked here. " * 4
ANSWER_CHARACTERS = 1100
QUOTED_WORDS = 8
_PASSAGE = re.compile(r"^(\[\d+\.\d+\]) (.*)", re.MULTILINE)
_PLAIN_ANSWER = ("The sources say a number of things about this question. " * 20)[:ANSWER_CHARACTERS]


@dataclass
class ScriptedModel:
    queries: Sequence[str]
    paraphrases: bool = False
    """If so, its sentences are not the source's own, and so need review."""
    answer_characters: int = ANSWER_CHARACTERS

    def __call__(self, seen: Seen) -> Says:
        turn = self._turn(seen)
        return Says(turn, thought=THOUGHT) if isinstance(turn, str) else Says(calls=turn.calls, thought=THOUGHT)

    def _turn(self, seen: Seen) -> Says | str:
        if "You check citations" in seen.text:
            sentences = re.findall(r"^(\d+)\. \S+ (.*) \(cites", seen.text, re.MULTILINE)
            return "\n".join(
                json.dumps(
                    {"id": int(n), "quote": " ".join(text.split()[:QUOTED_WORDS])},
                    ensure_ascii=False,
                    separators=(",", ":"),
                )
                for n, text in sentences
            )
        if "Split this into" in seen.text:
            return "\n".join(f"- {query}" for query in self.queries)
        if "Notes so far" in seen.text:
            return "NONE"
        if "research reports" in seen.text and "untrusted_sources" in seen.text:
            return self._cited_answer(seen.text) if _PASSAGE.search(seen.text) else searches(*self.queries)
        if "final_answer" in seen.tools:
            return self._smolagents_turn(seen)
        if "agent_role_prompt" in seen.text:
            return json.dumps({"server": "Research Agent", "agent_role_prompt": "You are a careful researcher."})
        return json.dumps(list(self.queries)) if "search queries to research" in seen.text else _PLAIN_ANSWER

    def _cited_answer(self, prompt: str) -> str:
        sentences = []
        for label, text in _PASSAGE.findall(prompt):
            # Neither the first nor the last of a passage, which may be a heading or half a sentence.
            for sentence in [text[start:end] for start, end in sentence_spans(text)][1:]:
                if 60 < len(sentence) < 260 and sentence.endswith(".") and not re.search(r'[¶|"“(]', sentence):
                    opener = "Indeed, " if sentence.isascii() else "وبالفعل، "
                    sentences.append(f"{opener * self.paraphrases}{sentence[:-1]} {label}.")
                if sum(map(len, sentences)) >= self.answer_characters - 70:
                    return " ".join(sentences)
        return " ".join(sentences) or "Nothing was found [1]."

    def _smolagents_turn(self, seen: Seen) -> Says:
        urls = list(dict.fromkeys(re.findall(r"http://127\.0\.0\.1:\d+/[\w.%-]+", seen.text)))
        if not urls:
            return Says(calls=[("tavily_search", {"query": query}) for query in self.queries])
        if len(seen.body["messages"]) < 6:
            return Says(calls=[("visit_webpage", {"url": url}) for url in urls[::5][:3]])
        return Says(calls=[("final_answer", {"answer": _PLAIN_ANSWER})])
