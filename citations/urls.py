"""Finding web addresses in prose, and telling when two name the same page."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from citations.text import Span, inert, replaced

LONGEST_URL = 2048

_REST = r"[^\s<>\"`|\[\]【】“”«»،\ufdd0-\ufdef]"
_NAME = r"(?:[a-z0-9][a-z0-9-]{0,62}\.){1,6}"
_GENERIC = "com|org|net|gov|edu|int|info|io|ai|dev|app|news|blog|xyz|example"
_COUNTRIES = "|".join(
    """ae ar at au be bh br ca ch cn co cz de dk dz eg es eu fi fr gr hk ie il in iq ir it jo jp kr kw lb ly ma me mx
    ng nl no nz om pk pl ps pt qa ru sa sd se sg sy tn tr tv tw ua uk us ye za""".split()
)
# Without a scheme, "Node.js/Express" and "setup.py" must not pass for addresses.
_ADDRESS = re.compile(
    rf"""(?i:(?:https?|ftp|file)://)(?:{_REST}|\[\w*\](?=[=\[]))+
    | (?<![\w@./-])(?:
        (?i:www)\.{_NAME}[a-z]{{2,24}}(?::\d+)?(?:/{_REST}*)?
      | [A-Z]?{_NAME}(?:{_GENERIC}|{_COUNTRIES})(?::\d+)?/{_REST}*
      | (?:localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}})(?::\d+)?/(?!\d\d?\b){_REST}*
      | (?i:doi:\ ?)?10\.\d{{4,9}}/{_REST}+
      | (?i:arxiv:\ ?)\d{{4}}\.\d{{4,5}}(?:v\d)?
      | (?P<site>{_NAME}(?:{_GENERIC})(?:\.[a-z]{{2}})?(?![\w@-]))
    )""",
    re.VERBOSE,
)
_DOI = re.compile(r"(?i:doi: ?)?(10\.\d{4,9}/.+)")
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|msclkid|mc_[ce]id")


def url_spans(text: str, *, bare_sites: bool = False) -> Iterator[Span]:
    """URLs, with or without a scheme, and DOIs. A name such as "example.com" counts only on request."""
    for match in _ADDRESS.finditer(text):
        if match["site"] and not bare_sites:
            continue
        address, end = match[0], len(match[0])
        unopened = address.count(")") - address.count("(")
        while address[end - 1] in ".,;:!?'*_؟؛。" or (address[end - 1] == ")" and unopened > 0):
            unopened -= address[end - 1] == ")"
            end -= 1
        yield match.start(), match.start() + end


def without_urls(text: str) -> str:
    return replaced(text, url_spans(text), lambda _: "")


def with_scheme(address: str) -> str:
    if doi := _DOI.fullmatch(address):
        return f"https://doi.org/{doi[1]}"
    if address.lower().startswith("arxiv:"):
        return f"https://arxiv.org/abs/{address[6:].strip()}"
    if re.match(r"\w+://", address):
        return address
    # A bare IP address or a port almost always means a server without a certificate.
    plain = re.match(r"(?:localhost|[\d.]+)(?:[:/]|$)|[^/]+:(?!443)\d", address)
    return f"{'http' if plain else 'https'}://{address}"


def is_web_url(url: str) -> bool:
    if len(url) > LONGEST_URL or inert(url) != url or re.search(r"[\s<>]", url):
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def page_key(url: str) -> str:
    """Equal for addresses that differ only in scheme, "www.", fragment, tracking or a last slash."""
    try:
        parts = urlsplit(with_scheme(url))
    except ValueError:
        return url
    if parts.scheme == "file":
        return url
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    query = urlencode(sorted(pair for pair in pairs if not _TRACKING.fullmatch(pair[0])))
    return f"{parts.netloc.lower().removeprefix('www.')}{unquote(parts.path).rstrip('/')}?{query}"


def site_of(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.") if is_web_url(url) else ""
