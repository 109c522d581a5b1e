"""Earlier turns in a prompt: the latest whole, and of the rest a line each for those that matter most."""

import re
from collections.abc import Callable, Sequence

from citations.text import folded_words
from providers.messages import AssistantMessage, Message, UserMessage
from research_agent.memory.turn import Turn
from research_agent.render.wording import shortened
from tools.ranking import Query

_MOST_RELEVANT = 4
_LABELS = re.compile(r"\[\d+(?:\.\d+)?\]")


def recall(
    turns: Sequence[Turn], question: str, tokens: int, estimate: Callable[[str], int]
) -> tuple[list[Message], str]:
    """Messages for the latest turns, and a digest of older ones. Together they cost at most twice `tokens`."""
    whole: list[Message] = []
    older, room = list(turns), tokens
    while older and (cost := estimate(older[-1].question + older[-1].answer)) <= room:
        turn = older.pop()
        whole[:0], room = [UserMessage(turn.question), AssistantMessage(turn.answer)], room - cost
    if older and not whole:
        # A follow-up is about the last turn, so as much of it is kept as fits.
        turn = older.pop()
        kept = len(turn.answer) * tokens // (estimate(turn.answer) + tokens // 8)
        whole = [UserMessage(shortened(turn.question, tokens // 4)), AssistantMessage(turn.answer[:kept])]
    lines, room = {}, tokens // 2
    for number in _by_importance(older, question):
        line = _compact(number + 1, older[number])
        if (room := room - estimate(line)) < 0:
            break
        lines[number] = line
    digest = "\n".join(["Earlier in this conversation:", *(lines[number] for number in sorted(lines))])
    return whole, digest if lines else ""


def _by_importance(turns: Sequence[Turn], question: str) -> list[int]:
    """The first, any named by number, those on the same subject, and then the newest."""
    scores = Query(question).scores([folded_words(f"{turn.question} {turn.answer}") for turn in turns])
    relevant = sorted((n for n, score in enumerate(scores) if score), key=lambda n: -scores[n])[:_MOST_RELEVANT]
    named = [int(number) - 1 for number in re.findall(r"\b\d{1,3}\b", question)]
    order = dict.fromkeys([0, *named, *relevant, *reversed(range(len(turns)))])
    return [number for number in order if 0 <= number < len(turns)]


def _compact(number: int, turn: Turn) -> str:
    opening = next((line for line in turn.answer.split("\n") if _LABELS.search(line)), turn.answer)
    labels = "".join(list(dict.fromkeys(_LABELS.findall(opening)))[:2])
    return f"Q{number}: {shortened(turn.question, 140)} A: {shortened(_LABELS.sub('', opening), 180)} {labels}"
