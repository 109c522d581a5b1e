"""Language codes: reading the user's, and guessing a question's."""

import re
import unicodedata
from collections import Counter

from citations.text import words
from citations.urls import without_urls
from research_agent.errors import SettingsError

NAMES = {
    "ar": "Arabic", "bn": "Bengali", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "fa": "Persian", "fr": "French", "he": "Hebrew", "hi": "Hindi", "id": "Indonesian", "it": "Italian",
    "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ru": "Russian",
    "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu", "zh": "Chinese",
}  # fmt: skip

_SCRIPTS = {
    "ARABIC": "ar", "BENGALI": "bn", "CJK": "zh", "CYRILLIC": "ru", "DEVANAGARI": "hi", "GREEK": "el",
    "HANGUL": "ko", "HEBREW": "he", "HIRAGANA": "zh", "KATAKANA": "zh", "THAI": "th",
}  # fmt: skip
_TELLTALE_LETTERS = {
    "ar": [("ur", "[ٹڈڑںےھہ]"), ("fa", "^(?!.*[ةي]).*[یکژپچگ]")],
    "ru": [("uk", "[іїєґ]")],
    "zh": [("ja", "[\u3040-\u30ff]")],
}
_COMMON_WORDS = {
    "en": "the what which who how why when where is are was were does did of and in to for",
    "de": "der die das ist sind wie wer warum welche wann und von ein eine wurde was",
    "es": "el la los las que cual cuales como quien cuando donde por es son del una y",
    "fr": "le la les quel quelle quels est sont comment pourquoi qui que des du une et",
    "id": "apa siapa bagaimana mengapa berapa yang dan adalah",
    "it": "il la gli che qual quale come perche chi sono della di una",
    "nl": "het een wat wie hoe waarom welke zijn van is",
    "pl": "jak jaki jaka kto dlaczego czy jest sie ile",
    "pt": "os qual quais como quem quando onde que sao da uma foi",
    "tr": "nedir nasil neden kim hangi ve bir kac",
}


RTL_LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufefc]")
_UNIT = r"(?:[kMGT]?Wh?|[kcm]?m[²2]?|km/h|mph|[km]?g|[KMGT]B|[kMG]?Hz|°[CF]|ppm|USD|EUR)\b"
# Each of these would come apart, or read backwards, among right-to-left words.
LEFT_TO_RIGHT = re.compile(
    rf"""((?:https?|file)://[!-~]*[^\s.,)،] | \d{{4}}-\d\d-\d\d
    | (?<!\S)[(\d][\d.+*/^()%\ -]{{2,300}}=\ [-\d.e+]+ | \b[A-Z](?:\+\+|\#) | (?<!\S)[./]+[A-Za-z][!-~]*\w
    | (?<![\w.,-])[-−]?[0-9][0-9.,]*\ ?{_UNIT} | (?<!\S)[-−$€£][0-9](?:[0-9.,]*[0-9])?
    | (?<!\S)(?<![a-z]\ )--?[a-z][a-z-]*)""",
    re.VERBOSE,
)


def is_rtl(text: str, *, among_rtl: bool = False) -> bool:
    """Such prose is full of Latin names, so a third of the words is enough. Among it, only Latin prose turns."""
    initials = re.findall(r"(?<!\S)[^\w\s]*([^\W\d_])", text)
    rtl_words = len(RTL_LETTER.findall("".join(initials)))
    return rtl_words > 0 or len(initials) < 3 if among_rtl else rtl_words > 0.35 * len(initials)


def parse_language(text: str) -> str:
    """Accepts "ar", "AR", "ar-EG", "ar_EG.UTF-8" and "Arabic"."""
    by_name = {name.lower(): code for code, name in NAMES.items()}
    code = re.split(r"[-_.]", text.strip().lower())[0]
    if code not in by_name and not re.fullmatch("[a-z]{2,3}", code):
        raise SettingsError(f"{text} is not a language code. Use one such as en or ar.")
    return by_name.get(code, code)


def guess_language(question: str) -> str:
    question = without_urls(question)
    terms = words(question)
    scripts = Counter(_SCRIPTS.get(unicodedata.name(term[-1], "?").split()[0]) for term in terms if term.isalpha())
    latin = scripts.pop(None, 0)
    votes = Counter({code: sum(term in common.split() for term in terms) for code, common in _COMMON_WORDS.items()})
    likeliest, grammar_words = votes.most_common(1)[0]
    # Names stay in Latin letters in any language, so what counts is whose grammar holds the question together.
    if not scripts or (grammar_words and scripts.total() * 2 < latin and terms[0].isascii()):
        return likeliest if grammar_words > 1 else "en"
    code = scripts.most_common(1)[0][0] or "en"
    return next((other for other, letters in _TELLTALE_LETTERS.get(code, ()) if re.search(letters, question)), code)
