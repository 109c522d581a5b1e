"""Right-to-left layout. The expected lines of rtl_cases.json come from fribidi."""

import json
import re
import tomllib
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.segment import Segment

from research_agent.terminal.layout import Layout
from research_agent.terminal.rtl.bidi import reordered, resolve_levels
from research_agent.terminal.rtl.modes import HAND_BACK, MODES, TAKE_OVER, choose_mode
from research_agent.terminal.rtl.paragraph import lay_out
from research_agent.translation import LOCALES, translate
from tests.messages import strings_and_messages
from tests.standin import Raw, searches
from tests.support import BRIDGE, label_of, run
from tests.terminal import Terminal

CASES = json.loads(Path(__file__).with_name("rtl_cases.json").read_text(encoding="utf-8"))
CONFORMANCE = Path("/usr/share/unicode/BidiCharacterTest.txt")
SHAPED = "[\ufb50-\ufefc]"


def text_of(line):
    return "".join(run.text for run in line)


def drawn(markdown, width=40, mode="visual"):
    return [text_of(line) for line in Layout(width, mode).markdown(markdown)]


def backwards(text):
    """Arabic from the screen, as its letters in reading order."""
    return unicodedata.normalize("NFKC", text[::-1])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(case):
    (line,) = lay_out([Segment(case["logical"])], 200, "visual", rtl=True, isolate=False)
    assert text_of(line) == case["visual"]


@pytest.mark.skipif(not CONFORMANCE.exists(), reason="needs Unicode's test file, from Debian's unicode-data")
def test_unicodes_conformance_cases():
    for row in CONFORMANCE.read_text(encoding="utf-8").splitlines():
        if row and not row.startswith("#"):
            codes, _, base, expected, order = row.split(";")
            levels = resolve_levels("".join(chr(int(code, 16)) for code in codes.split()), int(base))
            assert ["x" if level is None else str(level) for level in levels] == expected.split(), row
            kept = [index for index, level in enumerate(levels) if level is not None]
            assert reordered(kept, [levels[index] for index in kept]) == list(map(int, order.split())), row


@pytest.mark.parametrize("piece", ["C++", "1.8 GW", "2024-05-17", "https://example.com/solar/", "-5", "$40"])
def test_what_reads_left_to_right_stays_whole(piece):
    assert piece in drawn(f"ورد في النص {piece} مرة واحدة", 80)[0]


def test_a_citation_follows_a_latin_name_and_code_stays_whole():
    (line,) = drawn("صدر عن IRENA [3] بالأمر `f(x)[0];` أمس", 80)
    assert "[3] IRENA" in line
    assert "f(x)[0];" in line


def test_lines_wrap_in_reading_order_and_styles_stay_on_their_letters():
    sentence = "يزداد الطلب على الكهرباء في الصيف بسبب التبريد ثم يتراجع في الشتاء"
    lines = Layout(40, "visual").markdown(sentence.replace("على الكهرباء", "**على الكهرباء**") + " [1]")
    assert " ".join(backwards(text_of(line)).strip() for line in lines) == f"{sentence} ]1["
    assert [backwards(run.text) for line in lines for run in line if run.style and run.style.bold] == ["على الكهرباء"]


def test_list_markers_and_the_first_column_go_right():
    bullet, nested, _, header, _, row = drawn("- أول\n  1. ثان\n\n| البلد | السعة |\n|---|---|\n| مصر | 15 GW |")
    assert (bullet[-2:], nested[-5:]) == (" •", " .1  ")
    assert [cell.strip() for cell in backwards(header).split("│")] == ["البلد", "السعة"]
    assert (row.split("│")[0].strip(), row.index("│")) == ("15 GW", header.index("│"))


def test_a_table_too_wide_for_the_screen_keeps_its_figures_whole():
    table = "| " + " | ".join("abcdefg") + " |\n" + "|---" * 7 + "|\n" + "| 1,234,567 " * 7 + "|"
    assert "".join(drawn(table)).count("1,234,567") == 7


def test_an_arabic_title_in_english_text_is_turned_by_itself():
    (line,) = drawn("The paper الأهرام اليوم reported it.")
    assert (line[:10], backwards(line[10:-13]), line[-13:]) == ("The paper ", "الأهرام اليوم", " reported it.")


PARTS = ["كلمة ", "لا", "نُورٌ ", "word ", "שלום ", "[1]", "**", "`", "\n", "\n\n", "- ", "> ", "| ", "|---|\n", "“", "”"]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join), st.sampled_from(MODES), st.sampled_from([40, 200]))
def test_no_line_overflows_and_no_control_leaks(markdown, mode, width):
    for line in drawn(f"نص {markdown}"[:60], width, mode):
        assert cell_len(line) <= width
        assert not re.search("[\u2066-\u2069]", line)


def test_the_mode_follows_the_terminal_unless_it_is_set():
    assert [choose_mode("auto", found) for found in ({}, {"KONSOLE_VERSION": "1"})] == ["pinned", "words"]
    assert choose_mode("Visual", {"KONSOLE_VERSION": "1"}) == "visual"


def test_every_message_has_an_arabic_translation_and_none_is_left_over():
    strings, messages = strings_and_messages()
    page = (LOCALES.parent / "render" / "templates" / "report.html").read_text(encoding="utf-8")
    catalog = tomllib.loads((LOCALES / "ar.toml").read_text(encoding="utf-8"))
    assert sorted(message for message in messages if translate(message, "ar") == message) == []
    assert {key for key in set(catalog) - strings if key not in page} == set()
    assert [key for key, text in catalog.items() if key.count("{") != text.count("{")] == []


def arabic_script(seen):
    return f"يبلغ طول الجسر 312 مترا {label_of(BRIDGE, seen)}."


def test_an_arabic_question_finds_an_english_page_and_a_pipe_gets_logical_arabic(web, groq):
    rows = web.results
    web.results = lambda query: rows if query.isascii() else []
    web.script = [searches("طول الجسر", "Aldmoor bridge length"), arabic_script]
    result = run("ما طول الجسر؟", "--lang", "ar", "--check", "wording", "--rtl", "pinned")
    assert "both Arabic and English" in web.seen[0].text
    assert result.stdout.startswith("يبلغ طول الجسر 312 مترا [1]. ⟨غير مؤكد⟩")
    assert ("## المصادر" in result.stdout, result.stderr[:13]) == (True, "طلبات النموذج")
    assert not re.search(f"{SHAPED}|[\u200e\x1b]", result.stdout + result.stderr)


def test_errors_are_in_arabic_too():
    assert run("q", "--lang", "ar", "--provider", "groq").stderr.startswith("يحتاج Groq إلى مفتاح")


def test_the_terminal_shows_only_laid_out_arabic_and_is_restored_after_ctrl_c(web, groq):
    web.script = [searches("طول الجسر", "bridge"), arabic_script, Raw(delay=120)]
    with Terminal("--rtl", "visual", "--check", "wording") as terminal:
        terminal.enter("ما طول الجسر؟")
        terminal.enter("ومتى افتتح؟")
        terminal.wait_until(lambda: len(web.seen) == 3)
        terminal.process.sendintr()
        terminal.enter("exit")
        terminal.finish()
    assert not re.search("[\u0622-\u064a]", terminal.text)
    assert "> ما طول الجسر؟" in backwards(terminal.text).replace("<", ">")
    assert terminal.raw.count(TAKE_OVER) == terminal.raw.count(HAND_BACK) > 0


def test_doctor_keeps_the_chosen_mode():
    for answer, marked in [("3\r", "pinned *"), ("\r", "words *")]:
        with Terminal("doctor") as terminal:
            terminal.wait_for("press Enter")
            terminal.process.send(answer)
            assert terminal.finish() == 0
        assert marked in terminal.text
