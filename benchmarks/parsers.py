"""Fuzzes our parsers with repeated fragments, and lists any whose time grows faster than its input.

python -m benchmarks.parsers [--rounds 300] [--seed 1]
"""

import argparse
import random
import time
from collections.abc import Callable

from citations.audit import audit
from citations.ledger import Document, Ledger
from citations.resolve import resolve
from citations.wording.compare import compare
from providers.messages import ToolSpec
from providers.text_protocol import parse_reply
from research_agent.checking.foreign import parse_markdown
from tools.formats.html import read_html
from tools.selection import defanged

FRAGMENTS = [
    *'[]()【】`"“”<>|*_#\\.,:^$%-† \n\t1٣aAو',
    *"[1]~[1, ~](~![~http://~a.com/~www.~10.~<a ~```~\n\n~- ~> ~Sources:~<sup>~|---".split("~"),
    *(f"{word} " for word in "not million one May that Action: لا".split()),
]
SMALL, FACTOR = 6_000, 4
SENTENCE = "The bridge is not 312 metres long, one May."


def _as_a_report(text: str) -> None:
    ledger = Ledger([Document("https://a.example/", "Title", SENTENCE)])
    audit(resolve(text, ledger), ledger, move_markers=True)


PARSERS: dict[str, Callable[[str], object]] = {
    "a model's report": _as_a_report,
    "a source": lambda text: (document := Document("", "", text)).passages and compare(SENTENCE, [document]),
    "a passage": defanged,
    "someone else's report": parse_markdown,
    "the text protocol": lambda text: parse_reply(f"Action: t({text}", [ToolSpec("t", "", {"properties": {"a": {}}})]),
    "a style sheet": lambda text: read_html(
        "", f"<p style='{text[:3000]}'></p><p>{SENTENCE}</p><style>{text}".encode()
    ),
}


def _seconds(parse: Callable[[str], object], text: str) -> float:
    started = time.process_time()
    parse(text)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, found = random.Random(options.seed), 0
    units = [*FRAGMENTS, *("".join(chance.choices(FRAGMENTS, k=chance.randint(2, 4))) for _ in range(options.rounds))]
    for unit in units:
        text = unit * (SMALL // len(unit))
        for name, parse in PARSERS.items():
            if (small := _seconds(parse, f"x {text} x")) > 0.01:
                large = _seconds(parse, f"x {text * FACTOR} x")
                if large > 2.2 * FACTOR * small and large > 0.2:
                    found += 1
                    print(f"{name}, {unit!r}: {small:.2f} s, and {large:.2f} s at {FACTOR} times the size", flush=True)
    print(f"{len(units)} inputs through {len(PARSERS)} parsers; {found} grew faster than their input")


if __name__ == "__main__":
    main()
