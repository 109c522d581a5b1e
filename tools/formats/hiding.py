"""Finding the parts of a page that its reader cannot see, without running a browser."""

import re
from collections.abc import Iterator
from typing import Any

_ZERO = r"(?:0+(?:\.0\d*)?|\.0\d*)[a-z%]*"
_HIDING = re.compile(
    rf"""(?:^|;)(?:display:none | visibility:(?:hidden|collapse) | (?:font-size|opacity):{_ZERO} | font-size:1p[xt]
    | (?:left|top|right|text-indent|margin-left):-\d{{4,}}[a-z]* | color:(?:transparent|rgba\([\d,]+,0\))
    | transform:scale\(0\) | clip:rect\([01px,]+\))(?=[;!]|$)
    | ^(?=.*overflow:hidden)(?:.*;)?(?:max-)?(?:height|width):(?:{_ZERO}|1px)(?=[;!]|$)""",
    re.VERBOSE,
)
_COLOUR = re.compile(r"(?:^|;)color:([^;!]+)")
_BACKGROUND = re.compile(r"(?:^|;)background(?:-color)?:([^;!]+)")
_WHITE = re.compile(r"^(?:#fff|#ffffff|rgb\(255,255,255\))$")
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*([.#][\w-]+)")
_LONGEST_STYLE = 2000


def hidden_elements(tree: Any) -> Iterator[Any]:
    """By attribute, by inline style, or by a plain class or id rule in the page's own style sheets."""
    selectors = {selector for sheet in tree.xpath("//style/text()") for selector in _hiding_selectors(sheet)}
    for element in tree.xpath("//body//*[@hidden or @style or @class or @id] | //template"):
        names = [f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())]
        by_attribute = element.tag == "template" or element.get("hidden", "until-found") != "until-found"
        if by_attribute or not selectors.isdisjoint(names) or _hides(element.get("style", "")):
            yield element


def _hides(declarations: str) -> bool:
    style = "".join(declarations[:_LONGEST_STYLE].lower().split())
    colour, background = (
        found and _WHITE.sub("white", found[1]) for found in (_COLOUR.search(style), _BACKGROUND.search(style))
    )
    return bool(style and (_HIDING.search(style) or (colour and colour == background)))


def _hiding_selectors(sheet: str) -> Iterator[str]:
    """Rules inside @media and the like apply only sometimes, and are passed over."""
    depth, selectors = 0, ""
    pieces = re.split(r"([{}])", re.sub(r"/\*[^*]{0,2000}\*/", "", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{" and depth == 0:
            selectors = text.rpartition(";")[2]
        elif brace == "}" and depth == 1 and "@" not in selectors and _hides(text):
            yield from (
                match[1] for each in selectors.split(",") if (match := _SIMPLE_SELECTOR.fullmatch(each.strip()))
            )
        depth = max(0, depth + (1 if brace == "{" else -1))
