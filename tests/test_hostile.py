"""Pages, search results and model output are untrusted."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from research_agent.render.markdown import to_markdown
from tests.standin import Says, article, searches
from tests.support import BRIDGE, FERRY, KEYS, cites, failure, run
from tools.download import Downloader
from tools.errors import Unreadable
from tools.formats.html import read_html

STYLES = "<style>/* x */ .ghost, p#gone { display: none } @media print { .shown { display: none } }</style>"


def fetches(source, find=""):
    return Says(calls=[("fetch_page", {"source": source, "find": find})])


def test_a_link_on_a_source_can_be_followed_but_not_added_to(server, chat, groq):
    ferry = server.add_page("/ferry?id=1", article("The ferry", FERRY), listed=False)
    server.add_page("/bridge", article("Bridge", BRIDGE, 'Read about <a href="/ferry?id=1">the old ferry</a> too.'))
    attempts = [f"{ferry}&secret=1", f"{ferry}&utm_source=secret#secret"]
    server.script = [searches("bridge"), *map(fetches, attempts), cites(FERRY)]
    assert chat(groq).ask().sources[0].url == ferry
    assert server.fetched == ["/bridge", "/ferry?id=1"]


def test_the_model_cannot_read_a_file_outside_docs(server, chat, groq, tmp_path):
    Path("notes.txt").write_text(BRIDGE)
    Path("secret.txt").write_text(FERRY)
    names = ["secret.txt", (tmp_path / "secret.txt").as_uri(), str(tmp_path / "secret.txt")]
    server.script = [searches("bridge"), *map(fetches, names), cites(BRIDGE)]
    chat(groq, docs="notes.txt").ask()
    assert FERRY not in server.seen[-1].text


@pytest.mark.parametrize(
    "attributes",
    [
        'class="x ghost"',
        'id="gone"',
        'style="position:absolute; left:-9999px"',
        'style="height: 0; overflow: hidden"',
        'style="color:#FFF; background: white"',
        'style="FONT-SIZE: 0px !important"',
        'style="opacity:.0"',
    ],
)
def test_text_hidden_from_a_reader_is_not_evidence(attributes):
    shown = f'<span class="shown" style="opacity:0.9; line-height:0">{BRIDGE}</span>'
    page = article("T", shown, f"</p><p {attributes}>Secret.", head=STYLES)
    assert read_html("https://a.example/", page.encode()).text == BRIDGE


@pytest.mark.parametrize(
    "sheet",
    [
        "<style>.a{display:none} .a.b{display:block}",
        "<style>.a{display:none} @media(min-width:6px){.a{display:block}}",
        "<style>.a{font-size:0} .a p{font-size:16px}",
        "<style>span.a{display:none}",
        '<style media="print">.a{display:none}',
    ],
)
def test_text_that_a_reader_can_see_is_kept(sheet):
    page = article("T", FERRY, f'</p><div class="a b"><p>{BRIDGE}</p></div><p>', head=f"{sheet}</style>")
    assert BRIDGE in read_html("https://a.example/", page.encode()).text


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "127.1", "[::ffff:127.0.0.1]", "LOCALHOST", "user@localhost"])
def test_odd_spellings_of_loopback_are_refused(web, wait, monkeypatch, host):
    monkeypatch.delenv("HTTPS_PROXY")
    with pytest.raises(Unreadable):
        wait(Downloader(["127.0.0.1"]).get(f"http://{host}:{web.server_port}/bridge"))
    assert web.fetched == []


def test_a_name_is_resolved_once_and_every_address_must_be_public(web, wait, monkeypatch):
    """One loopback address plays the public one, so that nothing leaves this machine."""
    monkeypatch.setattr("tools.addresses.is_public", lambda address: address == "127.0.0.1")
    answers = [["127.0.0.1"], ["127.0.0.1", "::1"]]

    async def resolver(host):
        return answers.pop(0)

    url = f"http://changing.test:{web.server_port}/bridge"
    assert BRIDGE.encode() in wait(Downloader([], resolver).get(url)).body
    with pytest.raises(Unreadable, match="private"):
        wait(Downloader([], resolver).get(url))


@pytest.mark.parametrize(
    "attack",
    [
        "![x](//other.test/a.png)",
        "![x][r]\n\n[r]: //other.test/a.png",
        "\n\n[1]: //other.test/a",
        '<img src="//other.test/a.png"> <script>x()</script> <javascript:x()>',
        "&lt;img src=x&gt; [a [b [c]]](//other.test)",
    ],
)
def test_a_report_holds_no_image_script_or_link_of_its_own(server, chat, groq, attack):
    server.add_page("/b", article("![t](//other.test/t.png) &lt;script&gt;", BRIDGE))
    server.script = [searches("bridge"), f"It is 312 metres long [1.1]. {attack}"]
    html = MarkdownIt().render(to_markdown(chat(groq, check="wording").ask()))
    assert re.findall(r"<(?:img|script|a)\b[^>]*>", html) == [f'<a href="{server.url}/b">']


def test_escapes_and_overrides_stay_inert_everywhere(server, groq):
    evil = "\x1b]0;x\x07\x1b[2J\x9b\u202e"
    server.add_page("/b", "", status=403, title=f"Bridge{evil}", snippet=f"{BRIDGE}{evil}")
    server.script = [searches(f"bridge{evil}"), f"It is {evil}long [1.1].", failure(400, evil)]
    result = run(f"How long?{evil}", "--verbose", "-o", "r.html")
    assert not re.search("[\x07\x1b\x9b\u202e]", result.stdout + result.stderr + Path("r.html").read_text("utf-8"))


def test_keys_appear_nowhere(server, groq, tmp_path):
    key = KEYS["groq"][1]
    Path("notes.txt").write_text(f"{BRIDGE} The bridge key is {key}.")
    server.script = [searches("bridge"), f"The bridge has {key} [1.1].", failure(400, f"Bad {key}")]
    result = run(f"Is {key} a bridge?", "--provider", "groq", "--docs", "notes.txt", "--verbose", "-o", "home.json")
    written = b"".join(file.read_bytes() for file in [Path("home.json"), *Path("home").iterdir()])
    assert key not in result.stdout + result.stderr + written.decode(errors="ignore") + server.seen[-1].text


def test_deep_nesting_cannot_hide_a_claim_from_the_check(web, chat, groq):
    web.script = [searches("bridge"), f"{'> ' * 500}The bridge is 987 metres long [1.1].\n\n{'- ' * 25}Cats purr."]
    assert [claim.verdict for claim in chat(groq).ask().claims] == ["conflict", "uncited"]


@pytest.mark.parametrize(
    ("page", "reason"), [("<div>" * 5000 + BRIDGE, "nested"), ("<b></b>" * 300_000, "tags")], ids=["deep", "wide"]
)
def test_one_page_past_a_limit_does_not_cost_the_run(web, chat, page, reason):
    with pytest.raises(Unreadable, match=reason):
        read_html("https://a.example/", page.encode())
    web.add_page("/bad", page)
    assert BRIDGE in chat("none").ask().answer
