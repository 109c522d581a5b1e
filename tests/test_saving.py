"""Saving reports, in every format."""

import json
import os
import shutil
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from pypdf import PdfReader

from research_agent.errors import ResearchError, SettingsError
from research_agent.saving import Destination
from tests.standin import article, searches
from tests.support import BRIDGE, FERRY, run
from tests.terminal import Terminal

HOSTILE = "&lt;img src=/leak onerror=document.title='x'&gt; 100% {of} \\input"
HEAD = '<meta name="author" content="Voss, Imra"><meta property="article:published_time" content="2019-03-04T10:00">'


@pytest.fixture
def report(server, chat, groq):
    server.add_page("/bridge", article(HOSTILE, BRIDGE.replace("long.", f"long, {HOSTILE}."), head=HEAD))
    server.add_page("/2020/05/06/ferry", article("The ferry", "By Carl Benn, 6 May 2020.", FERRY))
    answer = "**The bridge opened in 1932** [1.1]. A ferry carried 9,000 people a day [2.1]. <script>x()</script>"
    server.script = [searches("bridge", "ferry"), answer]
    return chat(groq, check="wording").ask()


def saved(report, name):
    Destination(Path(name)).save([report])
    return Path(name)


def test_verdicts_travel_in_markdown_and_json(report):
    assert "9,000 people a day [2]. ⟨conflict⟩" in saved(report, "r.md").read_text(encoding="utf-8")
    assert json.loads(saved(report, "r.JSON").read_bytes()) == report.to_dict()


@pytest.mark.skipif(not find_spec("weasyprint"), reason="needs the extra pdf")
def test_verdicts_travel_in_pdf(report):
    assert "The source gives 4,000, not 9,000." in PdfReader(saved(report, "r.pdf")).pages[0].extract_text()


@pytest.mark.skipif(not find_spec("weasyprint"), reason="needs the extra pdf")
def test_an_arabic_pdf_with_a_doubtful_figure(web, chat, groq):
    web.script = [searches("bridge"), "بلغت القدرة 1.8 GW هذا العام [1.1]."]
    arabic = chat(groq, check="wording", lang="ar").ask()
    assert "GW" in PdfReader(saved(arabic, "r.pdf")).pages[0].extract_text()


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_verdicts_travel_in_docx(server, report):
    assert "⟨conflict⟩" in zipfile.ZipFile(saved(report, "r.docx")).read("word/document.xml").decode()
    assert "/leak" not in server.fetched


def test_docx_without_pandoc_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SettingsError, match="pandoc"):
        Destination(Path("r.docx"))


def test_references_hold_only_what_the_page_declares(report):
    declared, undeclared = json.loads(saved(report, "r.csl.json").read_bytes())
    assert (declared["author"], declared["issued"]) == (
        [{"family": "Voss", "given": "Imra"}],
        {"date-parts": [[2019, 3, 4]]},
    )
    assert not {"author", "issued"} & set(undeclared)
    bibtex = saved(report, "r.bib").read_text(encoding="utf-8")
    assert (bibtex.count("author = {Voss, Imra}"), bibtex.count("year = ")) == (1, 1)
    assert r"100\% \textbraceleft{}of\textbraceright{} \textbackslash{}input" in bibtex


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_html_page_in_a_real_browser(report):
    from playwright.sync_api import sync_playwright

    file, requests = saved(report, "r.html").resolve(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        first, second = page.locator(".cite .card").all()
        assert not first.is_visible()
        page.keyboard.press("Tab")
        assert "<img src=/leak" in first.inner_text()
        assert first.is_visible()
        page.keyboard.press("Shift+Tab")
        page.locator(".cite > a").nth(1).hover()
        assert second.is_visible()
        assert "#:~:text=Before%20the%20bridge%2C%20a%20ferry,a%20day" in page.locator(".source a").nth(
            1
        ).get_attribute("href")
        assert "9,000" in page.locator(".doubt.conflict").first.inner_text()
        assert (page.locator("img, script").count(), page.evaluate("document.documentElement.scrollWidth")) == (0, 360)
        assert (page.get_attribute("html", "lang"), page.get_attribute("html", "dir")) == ("en", "ltr")
    assert requests == [file.as_uri()]


def test_a_saved_page_can_be_checked_again(report):
    result = run("check", saved(report, "r.html"), "--check", "wording", "--json")
    assert [claim["verdict"] for claim in json.loads(result.stdout)["claims"]] == [c.verdict for c in report.claims]


def test_a_failed_write_leaves_the_old_file_and_no_litter(report, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("r.md").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ResearchError, match="No space"):
        Destination(Path("r.md"), replace=True).save([report])
    assert (Path("r.md").read_text(), list(Path().glob(".*tmp"))) == ("old", [])


def test_output_keeps_every_report_and_replaces_a_file_only_by_force(web):
    Path("out.md").write_text("mine")
    refused = run("bridge", "-o", "out.md")
    assert (refused.returncode, Path("out.md").read_text(), web.search_requests) == (2, "mine", [])
    assert run("-o", "out.md", "--force", stdin="Aldmoor bridge\nferry people\n").returncode == 0
    assert [line for line in Path("out.md").read_text("utf-8").splitlines() if line[:2] == "# "] == [
        "# Aldmoor bridge",
        "# ferry people",
    ]


def test_autosave_gives_each_report_a_file(web):
    run(stdin="Aldmoor bridge\nferry people\n", RESEARCH_AGENT_AUTOSAVE="on")
    assert len(list(Path().glob("report-*.md"))) == 2


def test_save_asks_before_it_replaces(web):
    Path("mine.md").write_text("mine")
    with Terminal() as terminal:
        for line in ("Aldmoor bridge", "/save", "/save mine.md"):
            terminal.enter(line)
        terminal.wait_for("[y/N]")
        terminal.process.send("\r")
        terminal.enter("exit")
    assert (Path("mine.md").read_text(), len(list(Path().glob("report-*.md")))) == ("mine", 1)
