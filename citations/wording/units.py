"""The words and signs that make up a figure, in English and Arabic. Every key is folded."""

from citations.text import fold


def _table(rows: dict[float, str]) -> dict[str, float]:
    return {fold(name): value for value, names in rows.items() for name in names.split()}


NUMBERS = _table({
    0: "zero صفر", 1: "one واحد واحدة أحد إحدى", 2: "two اثنان اثنين اثنتان اثنتين اثنا اثني", 3: "three ثلاث ثلاثة",
    4: "four أربع أربعة", 5: "five خمس خمسة", 6: "six ست ستة", 7: "seven سبع سبعة", 8: "eight ثماني ثمانية ثمان",
    9: "nine تسع تسعة", 10: "ten عشر عشرة", 11: "eleven", 12: "twelve dozen", 13: "thirteen", 14: "fourteen",
    15: "fifteen", 16: "sixteen", 17: "seventeen", 18: "eighteen", 19: "nineteen", 20: "twenty عشرون عشرين",
    30: "thirty ثلاثون ثلاثين", 40: "forty أربعون أربعين", 50: "fifty خمسون خمسين", 60: "sixty ستون ستين",
    70: "seventy سبعون سبعين", 80: "eighty ثمانون ثمانين", 90: "ninety تسعون تسعين", 200: "مئتان مئتين مئتي مائتي",
    300: "ثلاثمئة ثلاثمائة", 400: "أربعمئة أربعمائة", 500: "خمسمئة خمسمائة", 2e3: "ألفان ألفين ألفي",
    2e6: "مليونان مليونين مليوني", 2e9: "ملياران مليارين ملياري",
})  # fmt: skip
ORDINALS = _table({
    1: "first أول الأول الأولى", 2: "second ثاني الثاني الثانية", 3: "third ثالث الثالث الثالثة",
    4: "fourth رابع الرابع الرابعة", 5: "fifth خامس الخامس الخامسة", 6: "sixth السادس السادسة",
    7: "seventh السابع السابعة", 8: "eighth الثامن الثامنة", 9: "ninth التاسع التاسعة", 10: "tenth العاشر العاشرة",
    11: "eleventh", 12: "twelfth", 13: "thirteenth", 14: "fourteenth", 15: "fifteenth", 16: "sixteenth",
    17: "seventeenth", 18: "eighteenth", 19: "nineteenth", 20: "twentieth",
})  # fmt: skip
SCALES = _table({
    1e2: "hundred مئة مائة", 1e3: "thousand ألف ألفا آلاف", 1e5: "lakh", 1e7: "crore",
    1e6: "million mn mln millionen millones مليون مليونا ملايين",
    1e9: "billion bn milliard milliards milliarden مليار مليارا مليارات بليون", 1e12: "trillion tn تريليون ترليون",
})  # fmt: skip
FRACTIONS = _table({2: "half نصف", 3: "third thirds ثلث", 4: "quarter quarters ربع", 5: "fifth fifths", 10: "tenth"})
# Scales only after a currency sign: "5m" alone is five metres.
MONEY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
MONTHS = _table({
    1: "january jan يناير", 2: "february feb فبراير شباط", 3: "march mar مارس آذار", 4: "april apr أبريل نيسان",
    5: "may مايو أيار", 6: "june jun يونيو يونيه حزيران", 7: "july jul يوليو يوليه تموز", 8: "august aug أغسطس آب",
    9: "september sep sept سبتمبر أيلول", 10: "october oct أكتوبر", 11: "november nov نوفمبر",
    12: "december dec ديسمبر",
}) | {"كانون الثاني": 1, "تشرين الاول": 10, "تشرين الثاني": 11, "كانون الاول": 12}  # fmt: skip

CURRENCIES = {
    fold(name): code
    for code, names in {
        "dollar": "$ usd dollar dollars دولار دولارا دولارات", "euro": "€ eur euro euros يورو",
        "pound": "£ gbp egp pound pounds جنيه جنيها جنيهات", "yen": "¥ jpy yen ين", "yuan": "cny rmb yuan يوان",
        "won": "₩ krw",
        "rupee": "₹ inr rs rupee rupees روبية", "riyal": "sar riyal riyals ريال ريالا ريالات",
        "dirham": "aed dirham dirhams درهم درهما", "dinar": "dinar dinars دينار دينارا", "franc": "chf franc francs",
    }.items()
    for name in names.split()
}  # fmt: skip

# A dimension's units, by their size in its base unit. An underscore joins the words of one name.
_DIMENSIONS: dict[str, dict[float, str]] = {
    "percent": {1: "% percent per_cent pct بالمئة بالمائة في_المئة في_المائة"},
    "points": {1: "percentage_point pp نقطة_مئوية نقاط_مئوية", 0.01: "basis_point bps"},
    "length": {
        1e-9: "nm nanometre nanometer", 1e-3: "mm millimetre millimeter ملم مليمتر",
        1e-2: "cm centimetre centimeter سم سنتيمتر", 1: "m metre meter متر أمتار",
        1e3: "km kilometre kilometer كم كيلومتر كيلو_متر", 0.0254: "inch inches بوصة", 0.3048: "ft foot feet قدم",
        1609.344: "mi mile ميل أميال",
    },
    "area": {
        1: "square_metre square_meter متر_مربع مترا_مربعا", 1e4: "ha hectare هكتار", 4046.86: "acre",
        1e6: "km2 sq_km square_km square_kilometre square_kilometer كم2 كيلومتر_مربع كيلومترا_مربعا كم_مربع",
        2589988: "sq_mi square_mile ميل_مربع", 0.0929: "sq_ft square_foot square_feet",
    },
    "speed": {1: "km_/_h kph kmh km_per_hour kilometres_per_hour kilometers_per_hour", 1.609344: "mph miles_per_hour"},
    "mass": {
        1e-9: "mcg microgram", 1e-6: "mg milligram ملغ", 1e-3: "g gram غرام جرام", 0.4536: "lb",
        1: "kg kilogram kilo كغ كجم كيلوغرام كيلوجرام", 1e3: "ton tonne metric_ton طن أطنان",
        1e9: "mt megatonne", 1e12: "gt gigatonne gigaton",
    },
    "volume": {1e-3: "ml millilitre milliliter", 1: "litre liter لتر", 3.785: "gallon", 159: "barrel برميل براميل"},
    "power": {
        1: "w watt واط وات", 1e3: "kw kilowatt كيلوواط كيلووات", 1e12: "tw terawatt تيراواط",
        1e6: "mw megawatt ميغاواط ميجاواط ميغاوات ميجاوات ميغا_واط ميجا_وات",
        1e9: "gw gigawatt غيغاواط جيجاواط غيغاوات جيجاوات جيغاواط غيغا_واط جيجا_وات",
    },
    "energy": {
        1e3: "kwh kilowatt_hour", 1e6: "mwh megawatt_hour", 1e9: "gwh gigawatt_hour غيغاواط_ساعة جيجاواط_ساعة",
        1e12: "twh terawatt_hour تيراواط_ساعة",
    },
    "data": {1e3: "kb kilobyte", 1e6: "mb megabyte ميغابايت", 1e9: "gb gigabyte غيغابايت", 1e12: "tb terabyte"},
    "frequency": {1: "hz", 1e3: "khz", 1e6: "mhz", 1e9: "ghz"},
    "time": {
        1e-3: "ms millisecond", 1: "seconds sec ثوان ثانية", 60: "minute min دقيقة دقائق", 3600: "hour hr ساعة ساعات",
        86400: "day يوم أيام", 604800: "week أسبوع أسابيع", 2629800: "month شهر أشهر شهور",
        31557600: "year yr سنة سنوات سنين عاما أعوام عام", 315576000: "decade عقود",
    },
    "hijri year": {1: "ه هجري هجرية ah"},
    "celsius": {1: "°_c celsius degrees_celsius degree_celsius degrees_c درجة_مئوية درجات_مئوية"},
    "fahrenheit": {1: "°_f fahrenheit degrees_fahrenheit degrees_f"},
}  # fmt: skip
UNITS = {name: (code, 1.0) for name, code in CURRENCIES.items()} | {
    name.replace("_", " ") + ending: (dimension, size)
    for dimension, rows in _DIMENSIONS.items()
    for name, size in _table(rows).items()
    for ending in (("", "s") if name.isascii() else ("", "ا", "ات"))
    if not ending or len(name) > 2 or name in ("lb", "hr", "طن")
}

QUALIFIERS = {
    fold(name).replace("_", " "): meaning
    for meaning, names in {
        "about": "about around approximately roughly nearly almost some circa estimated close_to ~ ≈ approx "
        "نحو حوالي حوالى قرابة زهاء يقارب يقرب_من يناهز بنحو بحوالي",
        "over": "over above more_than at_least greater_than exceeding exceeds exceeded upwards_of > ≥ no_less_than "
        "no_fewer_than أكثر_من بأكثر_من لأكثر_من يزيد_عن يزيد_على يتجاوز تجاوز",
        "under": "under below less_than fewer_than up_to at_most < ≤ no_more_than أقل_من بأقل_من",
    }.items()
    for name in names.split()
}
