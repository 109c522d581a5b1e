"""Finding the parts of a page that its reader cannot see, without running a browser."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

_ZERO = r"(?:0+(?:\.0\d*)?|\.0\d*)[a-z%]*"
_HIDING = re.compile(
    rf"""(?:^|;)(?:display:none | visibility:(?:hidden|collapse) | (?:font-size|opacity):{_ZERO} | font-size:1p[xt]
    | (?:left|top|right|text-indent|margin-left):-(?:\d{{4,}}[a-z]*|\d{{3}}r?em)
    | color:(?:transparent|rgba\([\d,]+,0\))
    | transform:scale\(0\) | clip:rect\([01px,]+\))(?=[;!]|$)
    | ^(?=.*overflow:hidden)(?:.*;)?(?:max-)?(?:height|width):(?:{_ZERO}|1px)(?=[;!]|$)""",
    re.VERBOSE,
)
_SHOWING = re.compile(r"(?:display|visibility|opacity|font-size|height|left|top|clip|transform)\s*:")
_COLOUR = re.compile(r"(?:^|;)color:([^;!]+)")
_BACKGROUND = re.compile(r"(?:^|;)background(?:-color)?:([^;!]+)")
_WHITE = re.compile(r"^(?:#fff|#ffffff|rgb\(255,255,255\))$")
_COMMENT = re.compile(r"/\*[^*]{0,2000}\*/")
_NAME = re.compile(r"[.#][\w-]+")
_PLAIN_SELECTOR = re.compile(r"(?:^|,)\s*([a-z\d]*)([.#][\w-]+)\s*(?=,|$)")
_LONGEST_STYLE = 2000


def hidden_elements(tree: Any) -> Iterator[Any]:
    """By attribute, by inline style, or by a plain class or id rule that nothing in the page's own sheets undoes."""
    yield from tree.xpath("//body//*[@hidden != 'until-found'] | //template | //dialog[not(@open)]")
    # Only on a page that sets no background anywhere is the background known.
    painted = "//link[@rel='stylesheet'] | //style[contains(., 'background')]"
    painted += " | //*[@bgcolor or contains(@style, 'background')]"
    background = None if tree.xpath(f"boolean({painted})") else "white"
    for style in tree.xpath("//body//*/@style"):
        element = style.getparent()
        if _hides(style[:_LONGEST_STYLE], background) and not _only_removes_gaps(element, style):
            yield element
    rules = _hiding_rules(tree)
    for attribute, sign in (("id", "#"), ("class", ".")):
        names = {name[1:] for _, name in rules if name[0] == sign}
        for value in tree.xpath(f"//body//*/@{attribute}") if names else ():
            for name in names.intersection(value.split()):
                element = value.getparent()
                applies = ("", sign + name) in rules or (element.tag, sign + name) in rules
                if applies and not _SHOWING.search(element.get("style", "")):
                    yield element


def _only_removes_gaps(element: Any, style: str) -> bool:
    """A font size of zero round children that set their own is a layout trick."""
    return "font-size" in style and bool(element.xpath("boolean(.//*[contains(@style, 'font-size')])"))


@lru_cache(maxsize=4096)
def _hides(declarations: str, page_background: str | None = None) -> bool:
    style = "".join(_COMMENT.sub("", declarations).lower().split())
    colour, background = (
        found and _WHITE.sub("white", found[1]) for found in (_COLOUR.search(style), _BACKGROUND.search(style))
    )
    return bool(_HIDING.search(style) or (colour and colour == (background or page_background)))


def _hiding_rules(tree: Any) -> set[tuple[str, str]]:
    """Each as its tag, if it names one, and its class or id."""
    hiding: set[tuple[str, str]] = set()
    showing: set[str] = set()
    for sheet in tree.iter("style"):
        always = sheet.get("media", "all").lower() in ("all", "screen", "")
        for selectors, declarations, is_nested in _rules(sheet.text or ""):
            if _hides(declarations[:_LONGEST_STYLE]):
                hiding.update(_PLAIN_SELECTOR.findall(selectors) if always and not is_nested else ())
            elif _SHOWING.search(declarations):
                showing.update(_NAME.findall(selectors))
    return {(tag, name) for tag, name in hiding if name not in showing}


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Selectors, declarations, and whether the rule is inside @media or the like, and so applies only sometimes."""
    depth, selectors = 0, ""
    pieces = re.split(r"([{}])", _COMMENT.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "}" and selectors:
            yield selectors, text, depth > 1
        selectors = text.rpartition(";")[2] if brace == "{" else ""
        depth = max(0, depth + (1 if brace == "{" else -1))
