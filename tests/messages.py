"""Finds the interface's messages in the source, as templates with {} for each value."""

import ast
import re

from tests.support import ROOT

NOT_SHOWN_TO_USERS = {
    "prompts.py",
    "commands.py",
    "research.py",
    "trials.py",
    "text_protocol.py",
    "lexicon.py",
    "units.py",
    "options.py",
}


def _templates(node, inside_unreadable=False):
    """Each string with whether it is the cause given for an unreadable page. Docstrings are passed over."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values), inside_unreadable
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value, inside_unreadable
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        is_cause = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Unreadable", "Transient")
        for child in ast.iter_child_nodes(node):
            yield from _templates(child, is_cause)


def strings_and_messages():
    strings, messages = set(), set()
    for package in ("research_agent", "providers", "tools", "citations"):
        for file in (ROOT / package).rglob("*.py"):
            for text, is_cause in _templates(ast.parse(file.read_text(encoding="utf-8"))):
                strings.add(text)
                is_sentence = re.fullmatch(r"(?![A-Z]{5,} )(?:[A-Z{[]|--)[^\n|]* [a-z]{2,}[^\n|]*[.?]", text)
                if file.name not in NOT_SHOWN_TO_USERS and (is_cause or is_sentence):
                    messages.add(text)
    return strings, messages
