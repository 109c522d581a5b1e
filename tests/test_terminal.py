"""What a user sees on a terminal."""

import re
from pathlib import Path

from tests.standin import Raw, article, searches
from tests.support import BRIDGE, FERRY, cites, failure
from tests.terminal import Terminal


def test_the_preview_gives_way_to_one_report(web, groq):
    web.tokens_a_second = 25
    web.script = [failure(429, "Try again in 1.2s"), searches("Aldmoor bridge"), cites(BRIDGE, FERRY)]
    with Terminal("How long is it?", columns=160) as terminal:
        for text in ("trying again in 1 s", "Search: Aldmoor bridge", "still being checked"):
            terminal.wait_for(text)
        assert terminal.finish() == 0
    assert terminal.text.count("312 metres long [1]") == 1
    assert not re.search(r"still being checked|Search:", terminal.text)
    assert "[1.1]" not in terminal.raw


def test_markup_stays_text_and_urls_stay_whole(server, groq):
    url = server.add_page("/" + "long-" * 20, article("[bold]Title[/\\s]", BRIDGE))
    server.script = [searches("bridge"), "Use [bold] or [/\\s] or <b>:smile:\x1b[2J [1]."]
    with Terminal("How long is it?", columns=40, NO_COLOR="1") as terminal:
        terminal.finish()
    assert "Use [bold] or [/\\s] or <b>:smile:" in terminal.text
    assert "[bold]Title[/\\s]" in terminal.text
    assert f"m{url}\x1b" in terminal.raw
    assert not re.search(r"\x1b\[2J|\x1b\[(?:\d;)?3[0-8]", terminal.raw)


def test_a_repl_conversation(web, groq, gemini):
    short = "A ferry carried 4,000 people a day [2.1]."
    web.script = [searches("ferry"), cites(FERRY), Raw(delay=120), failure(400, "[bold]Nope[/\\s]"), short, "Hello!"]
    with Terminal("--check", "wording") as terminal:
        terminal.wait_for("Provider")
        terminal.process.send("2\r")
        terminal.enter("\x1b[200~What crossed\nthe river?\x1b[201~")
        terminal.enter("This one stalls")
        terminal.wait_until(lambda: len(web.seen) == 3)
        terminal.process.sendintr()
        terminal.wait_for("Cancelled")
        for line in ("This one fails", "/provider groq", "Shorten that", "/sources", "/help", "/oops", "/new", "hi"):
            terminal.enter(line)
        terminal.enter("exit")
        assert terminal.finish() == 0
    assert "What crossed\nthe river?" in web.seen[0].text
    assert [seen.api for seen in web.seen] == ["interactions"] * 4 + ["chat"] * 2
    assert ("What crossed" in web.seen[4].text, "What crossed" in web.seen[5].text) == (True, False)
    assert terminal.text.count("[1] The ferry") == 3
    assert all(
        text in terminal.text for text in ("Gemini failed: [bold]Nope[/\\s]", "/new:", "no command /oops", "Unsourced")
    )


def test_history_survives_a_restart_and_ctrl_d_leaves(web):
    for line in ("Aldmoor bridge", "\x1b[A"):
        with Terminal() as terminal:
            terminal.enter(line)
            terminal.wait_until(lambda: terminal.text.endswith("\n>") and BRIDGE in terminal.text)
            terminal.process.sendeof()
            assert terminal.finish() == 0
    assert Path("home/history").stat().st_mode & 0o077 == 0


def test_files_are_sent_only_after_a_yes(server, groq):
    Path("notes.txt").write_text(BRIDGE)
    with Terminal("--docs", "notes.txt", "bridge") as terminal:
        terminal.wait_for("Send passages from your files to Groq?")
        terminal.process.send("\r")
        assert terminal.finish() == 0
    assert (server.seen, BRIDGE in terminal.text) == ([], True)
