"""Wikipedia, SearXNG, Word files, the calculator, saving on request, and the first run."""

from pathlib import Path

import docx
import pytest

from research_agent.events import Notice
from research_agent.render.markdown import to_markdown
from tests.standin import Raw, Says, article, searches
from tests.support import BRIDGE, FERRY, cites, failure, run
from tests.terminal import Terminal
from tools.calculator import calculate
from tools.errors import ToolError
from tools.pages import PageReader
from tools.save_request import named_file
from tools.workspace import Sources, Workspace


def test_wikipedia_is_searched_in_the_reports_language_and_in_rank_order(web, chat, monkeypatch):
    monkeypatch.setenv("RESEARCH_AGENT_CONTACT", "me@example.org")
    talk = chat("none", search="wikipedia", lang="ar")
    assert talk.ask().sources[0].title == "The bridge"
    request = min(web.search_requests, key=lambda each: each["path"])
    assert (request["path"][:14], request["agent"]) == ("/wikipedia/ar/", "research-agent/0.1 (me@example.org)")


@pytest.mark.parametrize(
    ("service", "refusal", "fix"),
    [
        ("wikipedia", Raw("Please set a user-agent", 403), "RESEARCH_AGENT_CONTACT"),
        ("searxng", Raw("Forbidden", 403), "search.formats"),
        ("searxng", Raw({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}), "blocking"),
    ],
)
def test_a_refusal_names_the_fix_and_the_next_service_is_used(web, chat, service, refusal, fix):
    answers = iter([refusal, web.results])
    web.results = lambda query: next(answers)
    talk = chat("none", search=f"{service},tavily")
    assert BRIDGE in talk.ask().answer
    assert fix in talk.saw(Notice)[0].text


def test_files_and_the_web_are_searched_together(server, chat):
    server.add_page("/ferry", article("The ferry", FERRY))
    document = docx.Document()
    document.add_paragraph(BRIDGE).add_run(" The hidden bridge.").font.hidden = True
    document.save("notes.docx")
    report = chat("none", docs="notes.docx", search="searxng").ask("Aldmoor bridge !!g ferry")
    assert ({source.title for source in report.sources}, "hidden" in report.answer) == (
        {"notes.docx", "The ferry"},
        False,
    )
    assert server.search_requests[0]["query"] == "Aldmoor bridge g ferry"


def worked_out(expression):
    return calculate(Workspace("", Sources(PageReader()), print), expression).partition("= ")[2]


def test_the_calculator_reads_arithmetic_as_people_write_it():
    typed = ["2^3", "٢٤ ÷ ٣", "1,000 × 0.8%", "sqrt(64) =", "17 % 9", "min(8,120)"]
    assert [worked_out(expression) for expression in typed] == ["8"] * 6


@pytest.mark.parametrize("expression", ["__import__('os')", "9^9^9^9", "1/0", "(" * 200, "1e308 * 10", "max", "(1, 2)"])
def test_the_calculator_refuses_anything_else(expression):
    with pytest.raises(ToolError):
        worked_out(expression)


@pytest.mark.parametrize(
    ("expression", "sentence", "verdict"),
    [
        ("312 - 120", "The bridge is 192 metres longer than the tunnel", "supported"),
        ("(312 - 120) / 120", "The bridge is 160% longer than the tunnel", "supported"),
        ("312 - 120", "The bridge is 292 metres longer than the tunnel", "conflict"),
        ("312 + 120", "The Aldmoor bridge is 432 metres long", "conflict"),
        ("412 - 120", "The bridge is 292 metres longer than the tunnel", "conflict"),
    ],
)
def test_a_figure_calculated_from_cited_figures_is_supported(server, chat, groq, expression, sentence, verdict):
    server.add_page("/b", article("Bridge", BRIDGE, "The tunnel is 120 metres long."))
    server.script = [searches("bridge"), Says(calls=[("calculate", {"expression": expression})]), f"{sentence} [1.1]."]
    report = chat(groq, check="wording").ask()
    assert (report.claims[0].verdict == "supported") == (verdict == "supported")
    assert (f"{expression} = " in to_markdown(report)) == (verdict == "supported")


def saves(path):
    return Says(calls=[("web_search", {"queries": ["bridge"]}), ("save_report", {"path": path})])


@pytest.mark.parametrize(
    ("question", "file"),
    [
        ("What is it? Please save the report to 'my notes.md'.", "my notes.md"),
        ("ما طول الجسر؟ واحفظه باسم notes.md", "notes.md"),
        ("How do I export a table to data.json in pandas?", None),
        ("How do I read a table and save it as data.json", None),
        ("Write a summary to notes.md", None),
    ],
)
def test_only_an_order_to_save_names_a_file(question, file):
    assert named_file(question) == file


def test_the_checked_report_is_saved_where_the_question_says(web, groq):
    web.script = [saves("notes.md"), "The bridge is 987 metres long [1.1]."]
    assert run(stdin="How long is the bridge? And save it as notes.md\nsave that as copy.md\n").returncode == 0
    assert "⟨conflict⟩" in Path("notes.md").read_text(encoding="utf-8")
    assert (Path("copy.md").read_bytes(), len(web.seen)) == (Path("notes.md").read_bytes(), 2)


@pytest.mark.parametrize(
    ("question", "path"),
    [
        ("Tell me and save it", "../out.md"),
        ("Tell me and save it", ".hidden.md"),
        ("Tell me and save it", "mine.md"),
        ("Tell me", "new.md"),
    ],
)
def test_the_model_cannot_write_anywhere_else(web, groq, tmp_path, monkeypatch, question, path):
    Path("work").mkdir()
    monkeypatch.chdir("work")
    Path("mine.md").write_text("mine")
    web.script = [saves(path), cites(BRIDGE)]
    run(question)
    assert [file.read_text() for file in tmp_path.rglob("*.md")] == ["mine"]
    assert ("save_report" in web.seen[0].tools) == ("save" in question)


def test_setup_tries_keys_and_saves_them_privately(web):
    Path(".env").write_text("GROQ_BASE_URL=http://other.test")
    web.script = [failure(401, "Invalid API Key"), "Hello"]
    with Terminal("setup") as terminal:
        for shown, typed in [
            ("GROQ_API_KEY:", "gsk-bad"),
            ("refused", "gsk-good"),
            ("GEMINI_API_KEY:", ""),
            ("TAVILY_API_KEY:", ""),
        ]:
            terminal.wait_until(lambda: shown in terminal.text and terminal.text.endswith("_KEY:"))  # noqa: B023
            terminal.process.sendline(typed)
        assert terminal.finish() == 0
    saved = Path("home/settings.env")
    assert (saved.stat().st_mode & 0o077, "gsk-" in terminal.raw) == (0, False)
    assert saved.read_text().split() == ["GROQ_API_KEY='gsk-good'", "RESEARCH_AGENT_PROVIDER='groq'"]


def test_doctor_says_what_is_ready_without_showing_or_spending_a_key(server, groq, tmp_path):
    output = run("doctor").stdout
    assert all(text in output for text in ("groq: ready", "gemini: not ready", "tavily: ready", str(tmp_path / "home")))
    assert ("test-key" in output, server.seen, server.search_requests) == (False, [], [])


def test_verbose_traces_calls_and_results_with_tokens_and_time(web, groq):
    web.script = [searches("bridge"), cites(BRIDGE)]
    lines = run("How long is it?", "--verbose").stderr.splitlines()
    assert [line.split(",")[0] for line in lines if " tokens, " in line] == ["[model", "[results", "[model"]
    assert "[search] bridge" in lines
