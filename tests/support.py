"""Helpers that tests share."""

import asyncio
import os
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from citations.ledger import Document, Ledger
from providers.runtime import Clock
from tests.standin import Raw

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("RESEARCH_AGENT_TEST_DATA", ROOT.parent / "shared" / "data"))
COMMAND = str(Path(sys.executable).with_name("research-agent"))
KEYS = {
    "groq": ("GROQ_API_KEY", "gsk-test-key"),
    "gemini": ("GEMINI_API_KEY", "AIza-test-key"),
    "openai": ("OPENAI_API_KEY", "sk-test-key"),
}

needs_data = pytest.mark.skipif(not DATA.exists(), reason="the public test data is not here")

BRIDGE = "The Aldmoor bridge opened in 1932 and is 312 metres long."
FERRY = "Before the bridge, a ferry carried 4,000 people a day across the river."


class FakeClock(Clock):
    """Sleeps take no time, and are recorded."""

    def __init__(self):
        self.slept = []

    def now(self):
        return super().now() + sum(self.slept)

    def today(self):
        return date(2027, 1, 2)

    async def sleep(self, seconds):
        self.slept.append(seconds)
        await asyncio.sleep(0)


def run(*arguments, stdin="", timeout=60, **variables):
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | variables,
        timeout=timeout,
    )


def ledger_of(*texts):
    ledger = Ledger()
    for number, text in enumerate(texts, 1):
        ledger.add(Document(f"https://site{number}.example/page", f"Title {number}", text))
    return ledger


def label_of(text, seen):
    """The label that the model was shown in front of some text."""
    return re.search(rf"^(\[\d+\.\d+\]) [^\n]*{re.escape(text)}", seen.text, re.MULTILINE)[1]


def cites(*sentences):
    """A model that repeats sentences, each with the label it was shown under."""
    return lambda seen: " ".join(f"{sentence[:-1]} {label_of(sentence, seen)}." for sentence in sentences)


def failure(status, message, code="error", **headers):
    return Raw({"error": {"message": message, "code": code}}, status, headers)


def pdf_of(*pages):
    """A PDF with one line of text on each page."""
    count = len(pages)
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {count}/Kids[{' '.join(f'{4 + 2 * n} 0 R' for n in range(count))}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for n, text in enumerate(pages):
        stream = f"BT /F1 10 Tf 20 700 Td ({text}) Tj ET"
        resources = "/Resources<</Font<</F1 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{resources}/Contents {5 + 2 * n} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    return f"{body}xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()
