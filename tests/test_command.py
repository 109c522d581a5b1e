"""The installed command, through pipes."""

import json
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.standin import article, searches
from tests.support import BRIDGE, COMMAND, FERRY, cites, failure, run

QUESTION = "How long is the Aldmoor bridge?"


def test_a_pipe_gets_plain_markdown_with_a_source_list_built_by_code(web, provider):
    web.script = [searches("bridge"), lambda seen: cites(BRIDGE)(seen) + " See https://invented.example/x [9]."]
    result = run(QUESTION, "--provider", provider)
    assert result.stdout.startswith(f"{BRIDGE[:-1]} [1].")
    assert f"- [1] The bridge (127.0.0.1, undated) <{web.url}/bridge>" in result.stdout
    assert ("invented" in result.stdout, "[?]" in result.stdout, "\x1b" in result.stdout) == (False, True, False)
    assert (result.returncode, result.stderr.count("\n"), result.stderr[:12]) == (0, 1, "Model calls:")


def test_piped_questions_are_one_conversation_in_json_lines(web, groq):
    web.script = [searches("ferry"), cites(FERRY), "A ferry carried 4,000 people a day [2.1]."]
    result = run("ask", "--json", stdin="\ufeffWhat crossed the river?\r\n\r\nShorten that\nEXIT\nNever asked\n")
    first, second = map(json.loads, result.stdout.splitlines())
    assert first["question"] == "What crossed the river?"
    assert (first["version"], first["provider"], first["model"]) == (1, "groq", "openai/gpt-oss-120b")
    assert set(first["sources"][0]) >= {"n", "title", "url", "published", "retrieved", "read"}
    assert set(first["usage"]) == {"model_calls", "input_tokens", "output_tokens", "searches", "seconds"}
    assert second["sources"] == first["sources"]


def test_with_no_key_the_sources_are_quoted_and_a_stray_key_spends_nothing(web):
    result = run(QUESTION, OPENAI_API_KEY="stray")
    assert (result.returncode, web.seen) == (0, [])
    assert f"> “{BRIDGE}” [1]" in result.stdout
    assert "No model wrote this" in result.stdout


def test_no_sources_prints_only_the_reason_or_its_json(server):
    plain, as_json = run(QUESTION), run(QUESTION, "--json")
    assert (plain.returncode, plain.stdout) == (1, "")
    assert "No source was found" in plain.stderr
    assert (as_json.returncode, json.loads(as_json.stdout)["status"]) == (1, "no_sources")


def test_files_go_to_a_hosted_model_only_if_it_was_named(server, groq):
    Path("notes.txt").write_text(BRIDGE)
    result = run(QUESTION, "--docs", "notes.txt")
    assert (server.seen, BRIDGE in result.stdout, "--provider groq" in result.stderr) == ([], True, True)


@pytest.mark.parametrize(
    ("arguments", "turn", "fix"),
    [
        (["--provider", "gemini"], None, "GEMINI_API_KEY"),
        (["--provider", "grok"], None, "Choose from"),
        (["--search", "bing"], None, "Choose from"),
        (["--lang", "12"], None, "language code"),
        ([], failure(401, "Invalid API Key"), "GROQ_API_KEY"),
        (["--model", "llama-3.3-70b-versatile"], failure(404, "Gone"), "--model openai/gpt-oss-120b"),
    ],
)
def test_wrong_settings_get_one_line_that_names_the_fix(server, groq, arguments, turn, fix):
    server.then = turn
    result = run(QUESTION, *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert fix in result.stderr


def test_no_network_names_the_fix(closed_port, groq):
    result = run(QUESTION, GROQ_BASE_URL=closed_port)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "Check your network" in result.stderr


def test_nothing_is_lost_when_the_locale_is_not_unicode(server):
    server.add_page("/a", article("β", "يبلغ طول الجسر 312 مترا."))
    assert "طول الجسر 312" in run("ما طول الجسر؟", "-o", "r.md", PYTHONIOENCODING="cp1252").stdout
    assert "β" in Path("r.md").read_text(encoding="utf-8")


def test_an_interrupt_does_not_wait_for_a_stalled_page(server):
    url = server.add_page("/stalled", "", delay=120)
    with subprocess.Popen([COMMAND, url], stderr=subprocess.PIPE, text=True) as process:
        while not server.fetched and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
        assert "Traceback" not in process.stderr.read()
