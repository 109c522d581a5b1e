"""`--docs`: the user's own files as sources."""

import pytest

from research_agent.errors import SettingsError
from research_agent.events import Notice
from tests.standin import Says, article, searches
from tests.support import BRIDGE, FERRY, cites, pdf_of


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "papers").mkdir()
    return tmp_path / "papers"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", BRIDGE.encode()),
        ("A.TXT", f"\ufeff\r\n{BRIDGE}\r\n".encode()),
        ("a.txt", BRIDGE.encode("utf-16")),
        ("a.md", f"# Notes\n\n{BRIDGE.replace('1932', '**1932**').replace(' and ', chr(10) + 'and ')}".encode()),
        ("a.html", article("T", BRIDGE).encode()),
    ],
)
def test_each_kind_of_file_is_quoted_and_cited(server, chat, folder, name, content):
    (folder / name).write_bytes(content)
    report = chat("none", docs=folder).ask()
    assert f"{BRIDGE}” [1]" in report.answer
    assert (report.sources[0].title, report.sources[0].url) == (name, (folder / name).as_uri())
    assert server.search_requests == []


def test_a_pdf_is_cited_by_page(chat, folder):
    (folder / "survey.pdf").write_bytes(pdf_of("", "Contents.", BRIDGE))
    (source,) = chat("none", docs=folder / "survey.pdf").ask().sources
    assert (source.title, source.page, source.url[-7:]) == ("survey.pdf, page 3", 3, "#page=3")


def test_hidden_outside_and_damaged_files_are_skipped(chat, folder, tmp_path):
    (folder / "good.txt").write_text(FERRY)
    (folder / ".private.txt").write_text(BRIDGE)
    (tmp_path / "outside.txt").write_text(BRIDGE)
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    (folder / "bad.pdf").write_bytes(b"not a PDF")
    talk = chat("none", docs=folder)
    assert [source.title for source in talk.ask().sources] == ["good.txt"]
    assert "Skipped bad.pdf" in talk.saw(Notice)[0].text


def test_an_edited_file_is_read_again(chat, folder):
    (folder / "a.txt").write_text(FERRY)
    talk = chat("none", docs=folder)
    talk.ask()
    (folder / "a.txt").write_text(BRIDGE)
    assert BRIDGE in talk.ask().answer


def test_a_question_that_no_file_matches_gets_no_report(chat, folder):
    (folder / "a.txt").write_text(FERRY)
    assert chat("none", docs=folder).ask("What is quantum chromodynamics?").status == "no_sources"


def test_a_model_can_read_a_file_by_name_and_gemini_stores_nothing(server, chat, folder, gemini):
    (folder / "a.txt").write_text(FERRY)
    server.script = [searches("summary"), Says(calls=[("fetch_page", {"source": "a.txt"})]), cites(FERRY)]
    assert chat(gemini, docs=folder).ask("What did I write down?").sources[0].title == "a.txt"
    assert "these files: a.txt" in server.seen[1].text
    assert [seen.body["store"] for seen in server.seen] == [False] * 3


def test_a_missing_or_empty_folder_is_refused(chat, folder):
    with pytest.raises(SettingsError, match="holds no file"):
        chat("none", docs=folder)
    with pytest.raises(SettingsError, match="does not exist"):
        chat("none", docs=folder / "missing")


@pytest.mark.parametrize(
    ("name", "content", "quoted"),
    [
        ("a.txt", "The café’s toll is £5 – about €6.".encode("cp1252"), "The café’s toll is £5 – about €6."),
        ("a.txt", "رسوم toll عبور الجسر خمسة جنيهات للسيارة.".encode("cp1256"), "عبور الجسر خمسة"),
        ("a.txt", b"The toll has CI [1.2, 3.4] on a scale [1-5].[12]", r"CI \[1.2, 3.4\] on a scale \[1-5\].”"),
        ("a.txt", b"The toll pays for infra-\nstructure.", "infrastructure"),
        ("a.md", b"---\ntitle: x\n---\nThe toll is 10<sup>6</sup> or 12<br>34.", "“The toll is 10^6 or 12 34."),
        ("a.md", b"<table><tr><td>toll</td><td>12</td><td>34</td></tr></table>", "toll | 12 | 34"),
    ],
)
def test_a_file_is_quoted_as_its_reader_sees_it(chat, folder, name, content, quoted):
    (folder / name).write_bytes(content)
    assert quoted in chat("none", docs=folder).ask("What is the toll?").answer


def test_a_summary_needs_no_matching_words(chat, folder):
    (folder / "a.txt").write_text(FERRY)
    assert FERRY in chat("none", docs=folder).ask("Summarise this file").answer


def test_a_file_that_repeats_the_question_does_not_crowd_out_the_answer(chat, folder):
    question = "Which exit code means interrupted?"
    (folder / "forum.txt").write_text(question)
    (folder / "manual.txt").write_text(f"130 is for interrupted runs. {FERRY} {BRIDGE}")
    assert "130" in chat("none", docs=folder).ask(question).answer
