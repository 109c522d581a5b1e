"""`check REPORT` and `check --pairs`."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_agent.checking.auditing import read_report
from research_agent.checking.foreign import parse_markdown
from tests.standin import searches
from tests.support import BRIDGE, FERRY, pdf_of, run

TRUE, FALSE = "The bridge opened in 1932", "A ferry carried 9,000 people a day"
STYLES = {
    "inline.md": "The [bridge opened]({a}) in 1932. {f} ([Ferry News]({b})).",
    "bare.md": "{t} ({a}). {f}. <{b}>",
    "footnotes.md": "{t}.[^one] {f}.[^2]\n\n[^2]: Ferry News, {b}\n[^one]: [Bridge]({a})",
    "numbered.md": "# Report\n\n{t} [2]. {f} [1].\n\n## References\n\n1. Ferry News (2020).\n   {b}\n2. [Bridge]({a})",
    "unheaded.txt": "\ufeff{t} [7].\r\n{f} [12].\r\n\r\n[7] {a}\r\n[12] Ferry - {b}\r\n",
    "definitions.md": "The [bridge][b] opened in 1932. {f} [1].\n\n[b]: {a}\n[1]: <{b}>",
    "linked.md": "{t} [[1]]({a}). {f} [2]({b}).",
    "chat.md": "{t}. ([Bridge][1]) {f}. [Ferry News]({b})\n\n[1]: {a}",
    "asides.md": "- [Contents](#a)\n\n{t} ([Voss, 2021]({a}); [Benn, 2020]({a})). {f} (Source: [Al Ahram]({b})).",
    "pandoc.md": "---\ntitle: A report\n---\n<img src='{b}'>\n\n"
    "{t}.^[See {a}] {f}.[^n]\n\n[^n]: Ferry\n    News\n    {b}",
    "export.md": "{t}.1 {f}.3\n\n#### Works cited\n\n- Bridge, {a}\n- A book\n- Ferry, {b}",
    "apa.md": "{t} (Voss, 2020). {f} (Benn et al., 2019).\n\nReferences\n\n"
    "Benn, C. (2019). On boats. {b}\n\nVoss, I. (2020). On steel. {a}",
    "statements.md": "{t} [1].\n\n1. {f} ([Ferry]({b})).\n\n[1] {a}",
    "links.html": '<nav>Home page</nav><p>The <a href="{a}">bridge</a> opened in 1932.<p>{f} <a href="{b}">[2]</a>.',
    "notes.html": '<p>{t}.<sup><a href="#n1">1</a></sup> {f}.<sup>2</sup></p><h2>Sources</h2>'
    '<ol><li id="n1"><a href="{a}">Bridge</a></li><li><a href="{b}">Ferry</a></li></ol>',
}


@pytest.fixture
def audit(chat, wait):
    async def report_of(file):
        return [event async for event in chat("none").conversation.audit(read_report(file), file)][-1].report

    def run_audit(name, content):
        Path(name).write_text(content, encoding="utf-8")
        return wait(report_of(Path(name)))

    return run_audit


@pytest.mark.parametrize("name", STYLES)
def test_every_citation_style_gives_the_same_verdicts(web, audit, name):
    report = audit(name, STYLES[name].format(a=f"{web.url}/bridge", b=f"{web.url}/ferry", t=TRUE, f=FALSE))
    assert [(claim.text, claim.verdict) for claim in report.claims] == [
        (f"{TRUE}.", "supported"),
        (f"{FALSE}.", "conflict"),
    ]
    assert [source.title for source in report.sources] == ["The bridge", "The ferry"]


def test_a_statement_after_the_reference_list_is_still_checked(web, audit):
    report = audit("r.md", f"{TRUE} [1].\n\nSources:\n1. {web.url}/bridge\n\n{FALSE}, see {web.url}/ferry.")
    assert [claim.verdict for claim in report.claims] == ["supported", "conflict"]


def test_a_dead_link_is_told_from_an_unsupported_claim(web, audit):
    references = f"[1] {web.url}/gone\n[2] {web.url}/ferry\n[3] Voss, I. (1950). A Book."
    report = audit("r.md", f"{TRUE} [1]. Cats purr [2]. Dogs bark [3]. Cows moo [4].\n\nSources:\n{references}")
    assert [claim.verdict for claim in report.claims] == ["unconfirmed"] * 3 + ["conflict"]
    assert [
        text in c.reason for text, c in zip(["404", "No passage", "no link", "no source"], report.claims, strict=True)
    ] == [True] * 4
    assert [source.read for source in report.sources] == ["none", "full", "none"]


def test_only_files_in_the_reports_folder_are_read(audit, tmp_path):
    Path("inside").mkdir()
    Path("inside/survey.pdf").write_bytes(pdf_of(FERRY, BRIDGE))
    Path("secret.txt").write_text(BRIDGE)
    Path("inside/link.txt").symlink_to(tmp_path / "secret.txt")
    targets = ["survey.pdf#page=2", "../secret.txt", (tmp_path / "secret.txt").as_uri(), "link.txt"]
    report = audit("inside/r.md", " ".join(f"{TRUE} [{n}]({target})." for n, target in enumerate(targets, 1)))
    assert [claim.verdict for claim in report.claims] == ["supported"] + ["unconfirmed"] * 3


def test_our_own_report_gets_the_same_verdicts_again(web, groq):
    web.script = [searches("bridge", "ferry"), f"{TRUE} [1.1]. {FALSE} [2.1]. Cats purr."]
    Path("report.md").write_text(run("Tell me", "--check", "wording").stdout, encoding="utf-8")
    result = run("check", "report.md", "--check", "wording", "--json")
    assert [claim["verdict"] for claim in json.loads(result.stdout)["claims"]] == ["supported", "conflict", "uncited"]
    assert result.returncode == 3


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "Could not read"), (b"\n", "empty"), (b"%PDF-1.4", "not Markdown")]
)
def test_a_file_that_is_no_report_is_refused(content, cause):
    if content:
        Path("r.md").write_bytes(content)
    result = run("check", "r.md")
    assert (result.returncode, result.stderr.count("\n"), cause in result.stderr) == (2, 1, True)


def pair(name, claim):
    return json.dumps({"id": name, "claim": claim, "sources": [BRIDGE, FERRY]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pairs_go_on_past_a_bad_line(encoding):
    Path("p.jsonl").write_text("\r\n".join([pair("a", TRUE), "{oops", "", '{"id": 4}', pair(5, FALSE)]), encoding)
    result = run("check", "--pairs", "p.jsonl", "--json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["id"], row["verdict"]) for row in rows] == [("a", "supported"), (5, "conflict")]
    assert rows[1]["evidence"] == [{"source": 2, "quote": FERRY}]
    assert ([line[:6] for line in result.stderr.splitlines()], result.returncode) == (["Line 2", "Line 4"], 1)


def test_pairs_share_a_review_call(server, groq):
    Path("p.jsonl").write_text("\n".join(pair(n, "Travellers have used the crossing since 1932.") for n in range(3)))
    server.script = [json.dumps([{"id": n, "supported": True, "quotes": [BRIDGE]} for n in (1, 2, 3)])]
    result = run("check", "--pairs", "p.jsonl", "--json")
    assert [json.loads(line)["checked_by"] for line in result.stdout.splitlines()] == ["model"] * 3
    assert (result.returncode, len(server.seen)) == (0, 1)


PARTS = [
    "[1]",
    "[^a]",
    "[x]",
    ": ",
    "(",
    ")",
    "http://a.example/b",
    "\n",
    "Sources",
    "1. ",
    "`",
    " word",
    "<",
    ">",
    "#",
]


@given(st.lists(st.sampled_from(PARTS), max_size=20).map("".join))
def test_any_report_parses_with_its_markers_in_range(markdown):
    report = parse_markdown(markdown)
    numbers = [int(part.partition("】")[0]) for part in report.markdown.split("【")[1:]]
    assert all(number <= len(report.references) for number in numbers)
