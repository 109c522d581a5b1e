"""Reading pages, and refusing those that must not be read."""

import gzip
import json

import pytest

from tests.standin import article
from tests.support import BRIDGE, DATA, needs_data, pdf_of
from tools.addresses import is_public
from tools.download import Downloader
from tools.errors import Unreadable
from tools.pages import PageReader

ARABIC = "افتتح الجسر عام 1932 ويبلغ طوله 312 مترا."


@pytest.fixture
def read(server, wait):
    reader = PageReader(["127.0.0.1"])
    yield lambda content, **how: wait(reader.read(server.add_page("/page", content, **how), 30))
    wait(reader.close())


@pytest.fixture
def download(wait):
    """Every name resolves to loopback, where the stand-in is."""

    async def resolver(host):
        return ["127.0.0.1"]

    async def get(url, allowed):
        downloader = Downloader(allowed, resolver)
        try:
            return await downloader.get(url)
        finally:
            await downloader.close()

    return lambda url, allowed=(): wait(get(url, allowed))


def test_a_pdf_is_read_whole_whatever_its_url_and_type(read):
    document = read(pdf_of("", *["Filler."] * 698, BRIDGE), kind="application/octet-stream")
    assert (document.text.endswith(BRIDGE), document.read) == (True, "full")


def test_a_charset_given_only_in_meta_is_obeyed(read):
    page = article("جسر", ARABIC, head='<meta charset="windows-1256">').encode("cp1256")
    assert read(page, kind="text/html").text == ARABIC


def test_plain_text_is_read_and_unwrapped(read):
    assert read(BRIDGE.replace(" and ", "\r\nand "), kind="text/plain").text == BRIDGE


def test_exponents_and_lists_in_cells_keep_their_meaning(read):
    table = "<table><tr><td>Uses</td><td><ul><li>road</li><li>rail</li></ul></td></tr></table>"
    text = read(article("T", BRIDGE * 6, f"It bears 10<sup>6</sup> kg.</p>{table}<p>End.")).text
    assert "10^6 kg" in text
    assert "road; rail" in text


def test_hidden_text_and_escapes_are_dropped(read):
    hidden = '<span hidden>Secret.</span><span style="display: none">Secret.</span>\x1b\u202e'
    assert read(article("T", BRIDGE + hidden)).text == BRIDGE


@pytest.mark.parametrize(
    ("content", "how", "reason"),
    [
        ("", {"status": 403}, "HTTP 403"),
        ("", {}, "no readable text"),
        ("<html><body><div id=root></div><script>go()</script></body></html>", {}, "no readable text"),
        (article("Wait", "Just a moment... Enable JavaScript and cookies to continue"), {}, "bot check"),
        (b"\x89PNG", {"kind": "image/png"}, "not text"),
        (b"%PDF-1.4 broken", {"kind": "application/pdf"}, "damaged"),
        ("", {"status": 302, "headers": {"Location": "/page"}}, "redirects"),
        ("", {"status": 302, "headers": {"Location": "file:///etc/passwd"}}, "not a web address"),
    ],
)
def test_what_is_not_a_source_text_is_refused(read, content, how, reason):
    with pytest.raises(Unreadable, match=reason):
        read(content, **how)


def test_the_size_limit_counts_decompressed_bytes(read):
    with pytest.raises(Unreadable, match="larger than"):
        read(gzip.compress(b" " * 2**26, 1), headers={"Content-Encoding": "gzip"})


def test_a_private_address_is_refused_unless_allowed_by_name(web, download):
    url = f"http://intranet.test:{web.server_port}/bridge"
    with pytest.raises(Unreadable, match="private address"):
        download(url, ["127.0.0.1"])
    assert web.fetched == []
    assert BRIDGE.encode() in download(url, ["Intranet.test"]).body


def test_every_redirect_is_checked(web, download):
    web.add_page("/out", "", status=302, headers={"Location": f"http://inner.test:{web.server_port}/bridge"})
    with pytest.raises(Unreadable, match=r"inner\.test is a private address"):
        download(f"{web.url}/out", ["127.0.0.1"])
    assert web.fetched == ["/out"]


def test_a_proxy_is_used_and_the_guard_still_holds(web, download, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", web.url)
    assert BRIDGE.encode() in download("http://allowed.test/bridge", ["allowed.test"]).body
    with pytest.raises(Unreadable, match="private address"):
        download("http://other.test/bridge")
    assert web.fetched == ["http://allowed.test/bridge"]


def test_which_addresses_are_public():
    private = "10.0.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1 ::ffff:127.0.0.1 64:ff9b::a00:1"
    assert not any(map(is_public, private.split()))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


@needs_data
def test_real_pages_give_their_articles(read):
    found = []
    for page in json.loads((DATA / "pages" / "pages.json").read_text(encoding="utf-8")):
        text = " ".join(read((DATA / "pages" / page["file"]).read_bytes(), kind="text/html").text.split())
        found += [" ".join(snippet.split()) in text for snippet in page["must_appear"]]
    assert sum(found) / len(found) > 0.93
