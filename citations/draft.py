"""A draft: Markdown whose citations have been resolved against the ledger.

Each citation is held between two noncharacters, which `inert` strips from all outside text. So nothing
that a page or a model wrote can pass for a resolved citation.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from citations.markers import Label, parse_labels

CITATION = re.compile("\ufdd0([^\ufdd1]*)\ufdd1")
NO_SOURCE = Label(0)


def cite(labels: Iterable[Label]) -> str:
    return f"\ufdd0{','.join(map(str, dict.fromkeys(labels)))}\ufdd1"


def labels_in(text: str) -> list[Label]:
    return [label for body in CITATION.findall(text) for label in parse_labels(body)]


@dataclass(frozen=True)
class Draft:
    text: str
    notes: tuple[str, ...] = ()

    @property
    def sources(self) -> list[int]:
        """The cited ledger numbers, in order of first use."""
        return list(dict.fromkeys(label.source for label in labels_in(self.text) if label != NO_SOURCE))

    @property
    def display_numbers(self) -> dict[int, int]:
        return {source: shown for shown, source in enumerate(self.sources, 1)}

    def for_reader(self) -> str:
        return numbered(self.text, self.display_numbers)

    def for_model(self) -> str:
        return _rendered(self.text, lambda label: "?" if label == NO_SOURCE else str(label))


def numbered(text: str, display_numbers: dict[int, int]) -> str:
    return _rendered(text, lambda label: str(display_numbers.get(label.source, "?")))


def _rendered(text: str, name: Callable[[Label], str]) -> str:
    def markers(match: re.Match[str]) -> str:
        return "".join(f"[{shown}]" for shown in dict.fromkeys(map(name, parse_labels(match[1]))))

    # Touching a bracket, a marker would become a Markdown link.
    return CITATION.sub(markers, text.replace("\ufdd1(", "\ufdd1 ("))
