"""The check in code. The cases are model-written and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citations.ledger import Document
from citations.wording.compare import compare
from citations.wording.sentences import Sentence

PADDING = "The town lies in a valley. Its market is held on Fridays. "


def check(claim, *sources):
    return compare(claim, [Document("https://a.example/", "", source) for source in sources])


def with_figures(claimed, stated):
    return check(f"The project's total reached {claimed}.", f"{PADDING}The project's total reached {stated}.").verdict


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("€2.3 billion", "2,300 million euros"),
        ("about 1.5 million", "1,482,310"),
        ("$5m", "USD 5 million"),
        ("15 GW", "15,000 megawatts"),
        ("45%", "45 per cent"),
        ("٣١٢", "312"),
        ("twenty-five", "25"),
        ("250", "two hundred and fifty"),
        ("3,500,000", "3 ملايين و500 ألف"),
        ("50,000", "50k"),
        ("25%", "one in four"),
        ("a million", "10^6"),
        ("3,000,000", "3 × 10⁶"),
        ("1.234.567", "1\u202f234\u202f567"),
        ("2.5 km", "2,5 km"),
        ("100 km", "62 miles"),
        ("more than 300 tonnes", "312 tonnes"),
        ("10 million to 15 million", "10–15 million"),
        ("3 March 2018", "March 3rd, 2018"),
        ("March 2018", "2018-03-03"),
        ("−5 °C", "minus 5 degrees Celsius"),
    ],
)
def test_figures_agree_as_values(claimed, stated):
    assert with_figures(claimed, stated) == "supported"


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("987", "312"),
        ("15 GW", "15 MW"),
        ("15 GW", "15 GWh"),
        ("$2.3 billion", "€2.3 billion"),
        ("2.3 billion", "2.3 million"),
        ("5%", "-5%"),
        ("5%", "5 percentage points"),
        ("about 2 million", "1,282,310"),
        ("more than 300", "less than 300"),
        ("4 March 2018", "3 March 2018"),
        ("3 April 2018", "2018-03-03"),
        ("two thirds", "one third"),
        ("$5 million", "-$5 million"),
        ("106", "10^6"),
    ],
)
def test_other_figures_conflict(claimed, stated):
    assert with_figures(claimed, stated) == "conflict"


def test_a_figure_that_is_only_compatible_is_not_confirmed():
    assert with_figures("312 tonnes", "more than 300 tonnes") == "unconfirmed"


PAGE = (
    f"{PADDING}The Aldmoor bridge opened in 1932 and is 312 metres long. The tunnel, dug in 1961, is 987 metres long. "
    "Traffic on the bridge rose sharply after the war. The council did not approve the toll. Harrow Ltd bought Venn "
    'Steel. Imra Voss designed the towers. She called it "a ribbon of steel across the water". It is a myth that '
    "the towers sway in the wind. In 2020, the ferry carried 4,000 people. Rents changed by -5% that winter."
)
ARABIC = "افتتح الجسر عام ١٩٣٢ ويبلغ طوله ٣١٢ مترا. ارتفعت أسعار النفط في الأسواق. لم يوافق المجلس على الرسوم. بلغت كلفة المشروع 2.3 مليار دولار. زار الرئيس المصري مدينة الرياض لبحث التجارة."  # noqa: E501


@pytest.mark.parametrize(
    ("claim", "source", "verdict"),
    [
        ("The 312-metre Aldmoor bridge was opened in 1932.", PAGE, "supported"),
        ("After the war, bridge traffic increased sharply.", PAGE, "supported"),
        ("Venn Steel was bought by Harrow Ltd.", PAGE, "supported"),
        ("Rents fell 5% that winter.", PAGE, "supported"),
        ('Voss called it "a ribbon of steel".', PAGE, "supported"),
        ("The Aldmoor bridge is 987 metres long.", PAGE, "conflict"),
        ("The Aldmoor bridge opened in 1961.", PAGE, "conflict"),
        ("Traffic on the bridge fell sharply after the war.", PAGE, "conflict"),
        ("The council approved the toll.", PAGE, "conflict"),
        ("Imra Voss didn't design the towers.", PAGE, "conflict"),
        ('She called it "a ribbon of iron across the water".', PAGE, "conflict"),
        ("The towers were designed by Carl Benn.", PAGE, "unconfirmed"),
        ("Venn Steel bought Harrow Ltd.", PAGE, "unconfirmed"),
        ("The towers sway in the wind.", PAGE, "unconfirmed"),
        ("In 2021, the ferry carried 5,000 people.", PAGE, "unconfirmed"),
        ("The Kessel bridge is 500 metres long.", PAGE, "unconfirmed"),
        ("The bridge was painted green by volunteers.", PAGE, "unconfirmed"),
        ("Germany added 15 GW of solar.", "France added 15 GW of solar. Germany is larger.", "unconfirmed"),
        ("The storm killed 45 and injured 12.", "The storm killed 12 and injured 45.", "conflict"),
        ("Rates went from 9% to 3%.", "Rates went from 3% to 9%.", "conflict"),
        ("The museum opened in 1990.", "The museum did not open until 1990.", "supported"),
        ("The drug reduces mortality.", "The trial failed to show that the drug reduces mortality.", "unconfirmed"),
        ("The sale of the drug is legal in Peru.", "The sale of the drug is illegal in Peru.", "unconfirmed"),
        ("Sale of the drug is legal in Peru.", "In Peru, sale of the drug is illegal.", "unconfirmed"),
        ("The castle was built by Henry VII.", "The castle was built by Henry VIII.", "unconfirmed"),
        ("The trip takes 150 minutes.", "The trip takes 2 hours 30 minutes.", "unconfirmed"),
        ("ارتفعت الأسعار هذا العام.", "ونفت الوزارة أن الأسعار ارتفعت هذا العام.", "unconfirmed"),
        ("Germany added 15 GW of solar.", "France added 3 GW of solar.", "unconfirmed"),
        ("The Libyan port reopened in 2012.", "In 2012 the port reopened in Libya.", "supported"),
        (
            "The towers were designed by Imra Benn.",
            "The towers were designed by Imra, a local architect.",
            "unconfirmed",
        ),
        ("The towers were designed by Imra Voss.", "Voss designed the towers.", "supported"),
        (
            "Aqua regia is capable of dissolving gold.",
            "Platinum, gold and mercury can be dissolved in aqua regia, a fuming yellow liquid.",
            "supported",
        ),
        (
            "On August 13, Voss was hired to design the towers.",
            "Published Aug. 10. Voss was hired to design the towers. They have 13 floors.",
            "conflict",
        ),
        (
            "On August 10, Voss was hired to design the towers.",
            "Published Aug. 10. The town is old. It has a market. Voss was hired to design the towers.",
            "supported",
        ),
        (
            "Voss, at 31, became the youngest to win the prize.",
            "Voss became the youngest to win two medals and the prize.",
            "unconfirmed",
        ),
        (
            "Sydney is the capital of Australia.",
            "The capital of Australia is Canberra. Sydney is a port.",
            "unconfirmed",
        ),
        ("The towers were designed by Benn.", "Voss designed the towers. Benn was the mayor.", "unconfirmed"),
        ("The merger was completed in June 2023.", "In June 2023 the merger was cancelled.", "unconfirmed"),
        ("The study was run at Harvard University.", "The study was run at Harvard.", "supported"),
        ("They approved the toll but did not approve the tax.", "They did not approve the toll.", "conflict"),
        (
            "The towers were designed by Carl Benn.",
            "Imra Voss designed the towers. Carl Benn was the mayor.",
            "unconfirmed",
        ),
        ("يبلغ طول الجسر 312 مترًا.", ARABIC, "supported"),
        ("بلغت كلفة المشروع ٢٣٠٠ مليون دولار.", ARABIC, "supported"),
        ("يبلغ طول الجسر ٩٨٧ مترا.", ARABIC, "conflict"),
        ("انخفضت أسعار النفط في الأسواق.", ARABIC, "conflict"),
        ("وافق المجلس على الرسوم.", ARABIC, "conflict"),
        ("زار الرئيس المصري مدينة دمشق لبحث التجارة.", ARABIC, "unconfirmed"),
        ("بلغت الكلفة 2.3 مليار يورو.", "It cost €2,300 million in all.", "unconfirmed"),
        ("بلغت القدرة 15 غيغاواط.", "Its capacity is 15 MW in all.", "conflict"),
    ],
)
def test_verdicts(claim, source, verdict):
    finding = check(claim, source)
    assert finding.verdict == verdict, finding.reason
    assert all(quote.text in source for quote in finding.quotes)
    assert finding.quotes or verdict == "unconfirmed"


def test_a_conflict_shows_the_pages_figure():
    assert check("The bridge is 987 metres long.", PAGE).reason == "The source gives 312 metres, not 987 metres."


def test_one_source_that_agrees_is_enough():
    sources = ["The bridge is 310 metres long.", "The bridge is 312 metres long."]
    assert check("That bridge is 312 metres long.", *sources).verdict == "supported"


@pytest.mark.parametrize(
    ("source", "settled"),
    [
        ("It is new. The drug cures asthma in children.[4] So doctors say.", True),
        ("A cousin of the drug cures asthma in children.", False),
        ("Nobody knows whether the drug cures asthma in children.", False),
        ("The drug may cure asthma in children.", False),
    ],
)
def test_only_the_sources_whole_sentence_skips_review(source, settled):
    assert check("The drug cures asthma in children.", source).settled == settled


@given(st.integers(1, 10**12), st.sampled_from(["{}", "{:,}", "{:,}.0"]), st.booleans())
def test_a_number_is_read_however_it_is_written(number, form, arabic):
    written = form.format(number).translate(str.maketrans("0123456789,.", "٠١٢٣٤٥٦٧٨٩٬٫") if arabic else {})
    assert [term.figure.value for term in Sentence(f"It has {written} parts").figures] == [number]


PIECES = [*"-–.,^%$/ \"'[]1٣", "10", "0", "2018", "May", "million", "km", "not", "about", "first", "ﷺ", "ـ", "½", "of"]


@given(*[st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join) | st.text(max_size=20)] * 2)
def test_any_text_gets_a_verdict_and_never_conflicts_with_itself(claim, source):
    assert all(quote.text in source for quote in check(claim, source).quotes)
    assert check(claim, claim).verdict != "conflict"
