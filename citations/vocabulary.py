"""Which words carry meaning, and their stems, in English and Arabic."""

import threading
from functools import lru_cache

import Stemmer

from citations.text import words

STOP_WORDS = frozenset(
    words("""
    a about also am an and any are as at be been being both but by can could did do does during each for from
    had has have he her hers him his how i if in into is it its many may me might much my of on or our s shall
    she should so some such t than that the their them then there these they this those to us was we were what
    when where which while who whom whose why will with would you your
    في من إلى على عن مع أن إن أو و ثم ما ماذا متى أين كيف كم هل لماذا أي هو هي هم هذا هذه ذلك تلك التي الذي
    الذين كان كانت يكون تكون قد لقد وقد تم يتم كما وهو وهي وفي ومن به بها له لها فيه فيها منه منها عليه عليها
    أنه أنها بأن حيث لكن ولكن خلال لدى عند ماهو ماهي بماذا أيضا
    """)
)

_ARABIC_PREFIXES = ("وبال", "وال", "بال", "كال", "فال", "ولل", "لل", "ال", "و")
_ARABIC_SUFFIXES = ("ها", "هم", "ان", "ات", "ون", "ين", "يه", "ه", "ي", "ت", "ا")
_english = Stemmer.Stemmer("english", 0)
_english_lock = threading.Lock()


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of a folded word. Snowball's Arabic rules need the spelling that folding erases."""
    if word.isascii():
        with _english_lock:
            return str(_english.stemWord(word))
    prefix = next((p for p in _ARABIC_PREFIXES if word.startswith(p) and len(word) - len(p) > 2), "")
    word = word.removeprefix(prefix)
    for suffix in _ARABIC_SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) > 2:
            word = word.removesuffix(suffix)
    return word


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def stems(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]
