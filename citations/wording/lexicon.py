"""Words whose role matters to a comparison: negations, hedges, opposites and filler, in English and Arabic."""

from functools import lru_cache

from citations.text import words
from citations.vocabulary import stem


def _forms(text: str) -> frozenset[str]:
    """Arabic joins "and", "so" and some prepositions to the next word."""
    return frozenset(joined + word for word in words(text) for joined in ([""] if word.isascii() else ["", "و", "ف"]))


NEGATIONS = _forms("""
    not no non never cannot neither nor none nobody nothing without unable hardly nicht kein keine pas nunca não
    لا لم لن ليس ليست غير بدون دون بلا عدم بعدم
    """)
# These negate all the rest of their sentence, as in "it is a myth that …".
DENIALS = _forms("""
    myth misconception falsely false untrue hoax deny denies denied denying debunked refuted disproved doubt doubts
    doubted wrong wrongly mistakenly الخطأ falso faux falsch نفى نفت ينفي تنفي خرافة شائعة زعم زعمت يزعم تزعم ادعى ادعت
    """)
# These make a negation elsewhere plausible, as "failed to" does "did not".
_IMPLYING_NEGATION = frozenset(
    word
    for word in words("""
    against fail lack refuse reject decline avoid prevent absent absence instead rather unless except only few little
    rarely free ban prohibit stop cease unlikely impossible unknown unclear yet until رفض يرفض ترفض فشل منع حظر
    """)
)
HEDGES = _forms("""
    may might could whether allegedly alleged rumour rumours rumor rumors possibly perhaps believe believes ربما
    """)
CLAUSE_BREAKS = frozenset([*",;:()—،؛", *words("and but while whereas although though which however لكن ولكن بينما")])

# Each pair is two sides of one scale. The words of a side count as the same word.
_OPPOSITES = [
    (
        "rise rose risen increase grow grew grown growth climb surge soar jump gain raise boost expand up "
        "ارتفع يرتفع ترتفع ارتفاع بارتفاع لارتفاع صعد يصعد تصعد صعود للصعود زاد يزيد تزيد زيادة ازداد نمو نما رفع "
        "يرفع ترفع قفز يقفز تقفز مكاسب",
        "fall fell fallen decrease decline drop shrink shrank shrunk plunge slump reduce reduction cut down "
        "انخفض ينخفض تنخفض انخفاض بانخفاض هبط يهبط تهبط هبوط بهبوط تراجع يتراجع تتراجع بتراجع خفض يخفض تخفض "
        "تخفيض تقلص يهوي تهوي نزول",
    ),
    ("more higher greater larger bigger above أكثر أعلى أكبر", "less fewer lower smaller below أقل أدنى أصغر"),
    ("most highest largest biggest greatest maximum", "least lowest smallest fewest minimum"),
    ("high large big", "low small"),
    ("before earlier prior قبل", "after later following بعد عقب"),
    ("all every always entire جميع", "some sometimes بعض"),
    ("profit profitable أرباح ربح", "unprofitable خسائر"),
    ("earliest", "latest"),
    ("early", "late"),
    ("win won winner victory فاز يفوز تفوز فوز انتصار", "lose lost loser loss خسر يخسر تخسر خسارة هزيمة"),
    ("better best improve أفضل تحسن", "worse worst worsen deteriorate أسوأ تدهور"),
    ("long longer longest أطول", "short shorter shortest أقصر"),
    ("fast faster fastest أسرع", "slow slower slowest أبطأ"),
    ("strong stronger strongest strengthen قوي", "weak weaker weakest weaken ضعيف"),
    ("older oldest", "younger youngest newest"),
    ("warm warmer hot hotter hottest warmest", "cold colder coldest cooler"),
    ("cheap cheaper cheapest أرخص", "expensive costlier أغلى"),
    ("success succeed successful نجح ينجح تنجح نجاح", "fail failure فشل يفشل تفشل"),
    ("approve accept وافق يوافق توافق موافقة يقبل قبول", "reject refuse veto رفض يرفض ترفض"),
    ("support يدعم تدعم دعم يؤيد تؤيد", "oppose يعارض تعارض"),
    ("allow permit سمح يسمح تسمح السماح", "ban prohibit forbid منع يمنع تمنع حظر يحظر تحظر"),
    ("open افتتح افتتاح فتح يفتح تفتح", "close shut أغلق إغلاق يغلق تغلق"),
    ("begin began begun start بدأ يبدأ تبدأ بدء بداية", "end finish انتهى ينتهي تنتهي انتهاء نهاية"),
    ("buy bought purchase شراء اشترى", "sell sold بيع باع"),
    ("import استيراد واردات", "export تصدير صادرات"),
    ("include", "exclude"),
    ("positive إيجابي", "negative سلبي"),
    ("majority أغلبية", "minority أقلية"),
    ("surplus فائض", "deficit عجز"),
    ("safe آمن", "unsafe dangerous خطير"),
    ("guilty convict إدانة يدين تدين", "innocent acquit براءة تبرئة"),
    ("born birth ولد ولادة", "die died death dead توفي وفاة مقتل"),
    ("north northern شمال", "south southern جنوب"),
    ("east eastern شرق", "west western غرب"),
    ("war حرب", "peace سلام"),
    ("arrest اعتقال يعتقل تعتقل", "إفراج يفرج تفرج"),
]
_SIDES = {
    stem(word): f"{sign}{number}"
    for number, pair in enumerate(_OPPOSITES)
    for sign, side in zip("↑↓", pair, strict=True)
    for word in words(side)
}
RISING, FALLING = "↑0", "↓0"

_IRREGULAR = dict(
    pair.split(":")
    for pair in """became:become built:build came:come children:child chose:choose chosen:choose drew:draw
    drawn:draw found:find gave:give given:give held:hold known:know knew:know led:lead left:leave made:make men:man
    met:meet paid:pay ran:run said:say sang:sing saw:see seen:see sent:send shown:show spent:spend spoke:speak
    taken:take took:take taught:teach told:tell went:go women:woman wrote:write written:write""".split()
)
# Those that `_KEY_LENGTH` does not join to their place. A rule for endings would also join "Julian" to "Julia".
_DEMONYMS = dict(
    pair.split(":")
    for pair in """asian:asia belgian:belgium british:britain canadian:canada chilean:chile chinese:china cuban:cuba
    danish:denmark dutch:netherlands egyptian:egypt finnish:finland french:france greek:greece indian:india
    iranian:iran iraqi:iraq irish:ireland italian:italy japanese:japan kenyan:kenya korean:korea lebanese:lebanon
    libyan:libya mexican:mexico norwegian:norway omani:oman peruvian:peru qatari:qatar scottish:scotland
    spanish:spain sudanese:sudan swedish:sweden swiss:switzerland syrian:syria turkish:turkey yemeni:yemen""".split()
)
_ARABIC_WEAK_LETTERS = str.maketrans("", "", "اويهء")
_KEY_LENGTH = 6


@lru_cache(maxsize=100_000)
def key_of(word: str) -> str:
    """What a folded word is compared by: equal for its other forms and, on a scale, for its synonyms."""
    root = stem(_IRREGULAR.get(word) or _DEMONYMS.get(word, word))
    if root in _SIDES:
        return _SIDES[root]
    if root.isascii():
        return root[:_KEY_LENGTH] if root.isalpha() else root
    # Arabic inflects inside a word, so its consonants are what its forms share.
    if len(root) > 3 and root[0] in "بل":
        root = root[1:]
    skeleton = root.translate(_ARABIC_WEAK_LETTERS)
    skeleton = skeleton[0] + skeleton[1:].replace("ت", "") if len(skeleton) > 3 else skeleton
    skeleton = skeleton[1:] if len(skeleton) > 3 and skeleton[0] in "تمن" else skeleton
    return skeleton if len(skeleton) > 1 else root


def opposite_of(key: str) -> str | None:
    return {"↑": "↓", "↓": "↑"}[key[0]] + key[1:] if key[0] in "↑↓" else None


IMPLIED_NEGATIONS = frozenset(map(key_of, _IMPLYING_NEGATION))
# The last words of names that are often left off.
NAME_ENDINGS = frozenset(
    key_of(word)
    for word in words("""
    agency airlines association bank city club co college company corp corporation county fc foundation group holdings
    inc institute island jr llc ltd motors party plc province river sr university
    """)
)
FILLER = frozenset(
    key_of(word)
    for word in words("""
    according across add additionally address along already although among another approach area around
    aspect associate available base because become between call case certain come common consider currently
    describe despite different due eg either especially essential etc even eventually example factor finally
    find former further furthermore general get give go help here however ie important indicate instance involve just
    keep key kind know lead like likely main make meanwhile mention moreover name need new nonetheless note now off
    often one other out over overall own part particular per place potential previously provide range recent refer
    regard relate remain report result role same say see serve several show significant similar since source
    specific state still subsequently suggest take term therefore thing though through throughout thus time together
    toward type typically under upon use usually various very via way well whereas whether within work
    قال ذكر أكد أعلن وفقا بحسب حسب يبلغ بلغ تبلغ بلغت عام سنة كل بين حول بشأن بسبب يعد تعد يعتبر تعرف
    """)
)
