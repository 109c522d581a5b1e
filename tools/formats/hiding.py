"""Finding the parts of a page that its reader cannot see, without running a browser."""

import re
from collections.abc import Iterator
from functools import lru_cache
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
_SIMPLE_SELECTOR = re.compile(r"(?:^|,)\s*[a-z\d]*([.#][\w-]+)\s*(?=,|$)")
_LONGEST_STYLE = 2000


def hidden_elements(tree: Any) -> Iterator[Any]:
    """By attribute, by inline style, or by a plain class or id rule in the page's own style sheets."""
    selectors = {selector for sheet in tree.xpath("//style/text()") for selector in _hiding_selectors(sheet)}
    yield from tree.xpath("//body//*[@hidden != 'until-found'] | //template")
    yield from (style.getparent() for style in tree.xpath("//body//*/@style") if _hides(style[:_LONGEST_STYLE]))
    for attribute, sign in (("id", "#"), ("class", ".")):
        if names := {selector[1:] for selector in selectors if selector[0] == sign}:
            values = tree.xpath(f"//body//*/@{attribute}")
            yield from (value.getparent() for value in values if not names.isdisjoint(value.split()))


@lru_cache(maxsize=4096)
def _hides(declarations: str) -> bool:
    style = "".join(declarations.lower().split())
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
        elif brace == "}" and depth == 1 and "@" not in selectors and (plain := _SIMPLE_SELECTOR.findall(selectors)):
            yield from plain if _hides(text[:_LONGEST_STYLE]) else ()
        depth = max(0, depth + (1 if brace == "{" else -1))
