"""Joining Arabic-script letters, by way of Unicode's presentation forms."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

_LAM = "ل"
_JOINERS = ("\u0640", "\u200d")
_FORMS: defaultdict[str, dict[str, str]] = defaultdict(dict)
for _code in (*range(0xFB50, 0xFC00), *range(0xFE81, 0xFEFD)):
    _form, *_letters = unicodedata.decomposition(chr(_code)).split() or [""]
    if _letters:
        _FORMS["".join(chr(int(letter, 16)) for letter in _letters)][_form.strip("<>")] = chr(_code)

_DUAL = {letter for letter, forms in _FORMS.items() if "initial" in forms} | set(_JOINERS)
_JOINING = {letter for letter, forms in _FORMS.items() if "final" in forms} | set(_JOINERS)
_NAMES = {(False, False): "isolated", (True, False): "final", (False, True): "initial", (True, True): "medial"}


def shaped(clusters: Sequence[str]) -> list[str]:
    """Each cluster is a character with its marks. A lam-alef takes the lam's place, and leaves the alef's empty."""
    result = list(clusters)
    letters = ["", *(cluster[0] for cluster in clusters), ""]
    for index, cluster in enumerate(clusters):
        before, letter, after = letters[index : index + 3]
        if letter not in _FORMS or not result[index]:
            continue
        joined_before = before in _DUAL and letter in _JOINING
        if cluster == _LAM and after and _LAM + after in _FORMS:
            result[index] = _FORMS[_LAM + after][_NAMES[joined_before, False]] + clusters[index + 1][1:]
            result[index + 1] = ""
        else:
            form = _NAMES[joined_before, letter in _DUAL and after in _JOINING]
            result[index] = _FORMS[letter].get(form, letter) + cluster[1:]
    return result
