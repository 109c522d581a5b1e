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
    assert chat(gemini, docs=folder).ask("Summarise my notes").sources[0].title == "a.txt"
    assert "these files: a.txt" in server.seen[1].text
    assert [seen.body["store"] for seen in server.seen] == [False] * 3


def test_a_missing_or_empty_folder_is_refused(chat, folder):
    with pytest.raises(SettingsError, match="holds no file"):
        chat("none", docs=folder)
    with pytest.raises(SettingsError, match="does not exist"):
        chat("none", docs=folder / "missing")
