"""Telling a statement that needs a source from small talk, arithmetic and remarks about the research."""

import re

from citations.text import fold, words
from citations.vocabulary import content_words
from citations.wording.units import NUMBERS

_ARITHMETIC = frozenset(
    words("""
    plus minus times x multiplied multiply divided divide over add subtract sum product square squared cube
    cubed root sqrt power percent equals equal calculate compute result answer please
    زائد ناقص ضرب مضروب مضروبا قسمة تقسيم مقسوم مقسوما جمع طرح حاصل ناتج الناتج يساوي تساوي احسب جذر الجذر
    التربيعي أس بالمئة
    """)
)
_PLEASANTRIES = frozenset(
    words("""
    hi hello hey thanks thank welcome bye goodbye ok okay sure great good nice cool fine well morning evening
    afternoon night day today sorry please glad happy help problem worries course certainly anytime cheers lot
    very doing name انت no bonjour merci hola gracias hallo danke
    مرحبا أهلا وسهلا بك السلام عليكم وعليكم شكرا جزيلا لك عفوا العفو صباح مساء الخير النور حالك بخير حسنا
    بالتأكيد وداعا السلامة
    """)
)
_POINTING = frozenset(
    words("""
    summarise summarize summary overview explain describe read tell give say says main key points briefly please file
    files document documents notes page article paper report text pdf link folder tl dr tldr
    shorten shorter simplify simpler rephrase rewrite translate make english arabic french اختصر ترجم بسط
    لخص تلخيص ملخص اشرح اقرأ لي الملف الملفات المستند الصفحة المقال المقالة التقرير النص الرابط أهم النقاط
    """)
)
_PERSONAL = re.compile(
    r"(?:^|[,!] )i(?:'m|'ll|'d| am| can| could| will| hope| would)\b"
    r"|\b(?:let me know|feel free|just ask|if you(?:'d| would)? "
    r"(?:like|need|want|have))\b|\byou(?:'re| are) welcome|\b(?:يمكنني|يسعدني|استطيع|مساعدتك|اساعدك|اخبرني|تتردد)\b"
)
_OUR_SOURCES = (
    r"(?:sources?|passages?|search(?:es| results)?|(?:provided|available|retrieved) (?:pages|documents|evidence))"
)
_ABOUT_THE_RESEARCH = re.compile(
    rf"\b{_OUR_SOURCES}\b[^.]{{0,40}}\b(?:not|no|none|\w+n't)\b[^.]{{0,12}}"
    r"\b(?:say|state|mention|give|provide|specify|cover|contain|includ|find|found|address|report|detail|list|explain)"
    r"|\b(?:i|we) (?:(?:could|did|can?) ?n[o']t|(?:was|were) (?:unable|not able) to) (?:find|confirm|verify)"
    rf"|\b(?:i|we) found no\b|^\W*(?:what was )?not found\b|\bnone of the {_OUR_SOURCES}\b"
    r"|\bno (?:\w+ ){0,2}(?:information|data|details?|sources?|figures?)\b[^.]{0,80}\b(?:was|were|be) found"
    rf"|\b(?:no|not|\w+n't)\b[^.]{{0,80}}\b(?:in|by) the (?:\w+ )?{_OUR_SOURCES}\W*$"
    r"|^\W*(?:the )?sources (?:dis)?agree\W*$"
    r"|\bو?(?:لم|لا) (?:اجد|نجد|اعثر|نعثر|اتمكن)|\bو?(?:لم|لا) \w+ (?:المصادر|النتايج)"
    r"|\bلم (?:يعثر|يتم العثور) علي (?:معلومات|بيانات)"
)
_REFUSAL = re.compile(
    r"\bi(?: can ?n?[o']?t| won't|(?: a|')m (?:unable|not able) to) (?:help|assist|comply|provide|continue|do)"
    r"|لا (?:يمكنني|استطيع) (?:ال)?مساعد"
)
_INTRODUCING = re.compile(
    r"\b(?:here|following|follows|below|include|includes|are|were)\W*$|^here\b|\bfollowing\b|يلي|التالي"
)
_NAME_OR_FIGURE = re.compile(r"\d|(?<=[\w,] )[A-Z][a-z]")


def is_about_the_research(sentence: str) -> bool:
    """Such as "The sources do not give its cost"."""
    return bool(_ABOUT_THE_RESEARCH.search(fold(sentence)))


def is_a_refusal(reply: str) -> bool:
    return len(reply) < 400 and bool(_REFUSAL.search(fold(reply)))


def asks_for_a_summary(question: str) -> bool:
    """Whether a question names no subject, but only points at a text."""
    return set(content_words(question)) <= _POINTING


def states_a_fact(sentence: str) -> bool:
    """Errs towards yes: a needless check costs little, and an unchecked claim costs trust."""
    plain = sentence.strip(' *_"”')
    folded = fold(plain)
    if plain.endswith(("?", "؟", "？")) or is_about_the_research(plain):
        return False
    if plain.endswith((":", "：")):
        return bool(re.search(r"\d", plain)) or (len(content_words(plain)) > 3 and not _INTRODUCING.search(folded))
    if _PERSONAL.search(folded) and not _NAME_OR_FIGURE.search(plain):
        return False
    return any(word not in _PLEASANTRIES for word in content_words(plain))


def needs_no_sources(question: str) -> bool:
    """Whether a question is only arithmetic, or only a greeting."""
    terms = content_words(question)
    others = {term for term in terms if not re.fullmatch(r"[\dx]+", term) and term not in NUMBERS}
    operation = bool(others or re.search(r"\d\s*[+*×÷^%x]|\d [-/] \d", question))
    if len(others) < len(set(terms)) and others <= _ARITHMETIC:
        return operation
    return set(terms) <= _PLEASANTRIES if terms else bool({"you", "انت"} & set(words(question)))
