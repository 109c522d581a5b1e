import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citations.draft import labels_in
from citations.factual import needs_no_sources, states_a_fact
from citations.markdown import escape, inline_text, report_parser
from citations.markers import Label
from citations.resolve import LINK_NOTE, LIST_NOTE, NO_SOURCE_NOTE, resolve, resolve_unfinished
from citations.text import LONGEST_SENTENCE, PASSAGE_CHARS, inert, passage_spans, sentence_spans
from citations.urls import page_key, url_spans, with_scheme
from tests.support import ledger_of

LEDGER = ledger_of("A sentence that fills a passage. " * 80, "It was called the finest harbour[12] in Asia.", "Third.")


def shown(text):
    return resolve(text, LEDGER).for_reader()


@pytest.mark.parametrize(
    ("marker", "sources"),
    [
        *[(form, [1, 2]) for form in ["[1, 2]", "[1][2]", "[1] [2]", "[1，2]", "[١،٢]", "[1; 2]", "[1 and 2]"]],
        *[(form, [1]) for form in ["[^1]", "【1】", "【1†L1-L4】", "[1†L2-L4]", "[Source 1]", r"\[1\]", "[[1]]"]],
        *[(form, [1]) for form in ["[1.2]", "[1.2-1.4]", "[1.2‑1.4]", "[١٫٢]", "[1.99]", "[1.1][1.2]", "([1])"]],
        *[(form, [1]) for form in ["[1.1, p. 3]", "【1:0】", "[S1]", "[1.1.1]", "[**1**]"]],
        ("[1.1 2.1]", [1, 2]),
        ("[1-3]", [1, 2, 3]),
        ("[1.2,\u202f3.1]", [1, 3]),
        ("<sup>[3]</sup>", [3]),
        ("&#91;3&#93;", [3]),
    ],
)
def test_every_marker_form_becomes_a_display_number(marker, sources):
    draft = resolve(f"It is so {marker}.", LEDGER)
    assert draft.sources == sources
    assert draft.for_reader() == f"It is so {''.join(f'[{n}]' for n in range(1, len(sources) + 1))}."


def test_passage_labels_are_kept_only_if_the_passage_exists():
    assert labels_in(resolve("So [1.2-1.4] [3.7].", LEDGER).text) == [Label(1, 2), Label(1, 3), Label(1, 4), Label(3)]


def test_sources_are_renumbered_in_order_of_first_use():
    draft = resolve("A [3]. B [1.1]. C [3.1].", LEDGER)
    assert (draft.for_reader(), draft.for_model()) == ("A [1]. B [2]. C [1].", "A [3]. B [1.1]. C [3.1].")


@pytest.mark.parametrize("marker", ["[9]", "[9.1]", "【0†L1】", "[0]", "[1](https://invented.example/x)"])
def test_a_marker_with_no_source_is_shown_as_such(marker):
    draft = resolve(f"It is so {marker}.", LEDGER)
    assert draft.for_reader() == "It is so [?]."
    assert NO_SOURCE_NOTE in draft.notes


@pytest.mark.parametrize(
    "text",
    [
        "Use `arr[1]` or arr[0].",
        "```python\nprint(arr[2])  # https://example.com/x\n```",
        "Text.\n\n    rows[3]\n\nMore.",
        "In [2024] he wrote it [sic].",
        "- [ ] open\n- [x] done",
        "Values lie in [0, 1].",
        'One guide says "the finest harbour[12] in Asia".',
        "At 9 sq.ft/unit, Node.js/Express and Amazon.com use setup.py in 10.0.0.0/8.",
    ],
)
def test_what_is_not_a_citation_is_unchanged(text):
    draft = resolve(text, LEDGER)
    assert (draft.for_reader(), draft.sources, draft.notes) == (text, [], ())


def test_an_invented_marker_inside_a_quotation_is_still_caught():
    assert shown('He said "it is long [9]".') == 'He said "it is long [?]".'


@pytest.mark.parametrize(
    "link",
    ["https://site2.example/page", "<http://www.site2.example/page/#top>", "(site2.example/page?utm_source=x)"],
)
def test_a_url_in_the_ledger_becomes_a_marker(link):
    draft = resolve(f"It is so {link}.", LEDGER)
    assert (draft.for_reader(), draft.sources) == ("It is so [1].", [2])


@pytest.mark.parametrize(
    "link",
    [
        "https://site2.example/pagE",
        "[a study](https://invented.example/a_(b))",
        "www.invented.org",
        "invented.org/study",
        "doi:10.1234/invented",
        "`https://invented.example/x`",
        '<a href="https://invented.example">this</a>',
        "![chart](https://invented.example/a.png)",
        "https&#58;//invented.example",
    ],
)
def test_any_other_url_is_removed_with_a_note(link):
    draft = resolve(f"See {link} now [1].", LEDGER)
    assert not re.search("invented|site2", draft.text)
    assert LINK_NOTE in draft.notes


@pytest.mark.parametrize(
    "references",
    [
        "## References\n\n1. Smith, J. (2004). Invented.\n2. Invented Press",
        "**Sources:**\n- [2] Invented Times\n- Title 3 [3]",
        "[2] Invented, A. (2020). A study. https://invented.example",
        "[^2]: Invented Times",
        "### المراجع\n- Invented",
        "Sources: Invented Times, Invented Post",
        "[1] Smith and Jones, Bridges of the World, Oxford 2004\n[2] BBC News - Aldmoor at 90",
        "Source 2: Title 2 (site2.example, 2020-01-01)",
        "Sources I consulted:\n- Invented",
        "### 📚 5. References\n#### Books\n**Smith, J. (2004)**\n\n| No | Title |\n|---|---|\n| [2] | Invented 2019 |",
        "    [9] https://invented.example/x",
    ],
)
def test_a_models_reference_list_is_removed(references):
    draft = resolve(f"It is so [1].\n\n{references}", LEDGER)
    assert (draft.for_reader(), draft.notes) == ("It is so [1].", (LIST_NOTE,))


def test_a_section_about_sources_of_something_is_kept():
    text = "## Sources\n\n- Oily fish is rich in it [1].\n\n[2] Markers may come first."
    assert "Oily fish is rich in it [1]." in shown(text)
    assert shown("[2] Markers may come first.") == "[1] Markers may come first."


@pytest.mark.parametrize(
    "text",
    [
        "- [1.1] It is long.\n- [2.1] In the second phase (1931), the ferry closed.",
        "## Sources\n- Coal 35% [1]\n- Gas 22%\n\nSmith et al. (2004), a review, found the same [2].",
        "**المصدر:** بحيرة فيكتوريا",
    ],
)
def test_statements_are_not_mistaken_for_references(text):
    draft = resolve(text, LEDGER)
    assert (draft.text.count("\n"), draft.notes) == (text.count("\n"), ())


def test_what_follows_a_reference_list_is_kept():
    text = shown("So [1].\n\n## Sources\n- Invented\n\n## Gaps\n\n**Not found**: its cost")
    assert text.split() == "So [1]. ## Gaps **Not found**: its cost".split()


def test_a_pages_bracketed_data_is_not_a_citation():
    ledger = ledger_of("The 95% CI [1.2, 3.4] is wide.")
    assert resolve("The CI was [1.2, 3.4] [1.1].", ledger).for_reader() == "The CI was [1.2, 3.4] [1]."


def test_a_source_named_by_its_ledger_number_is_renumbered():
    assert shown("That is what Source 3 says.") == "That is what Source [1] says."


def test_markdown_does_not_swallow_a_marker_or_a_figure():
    assert shown("| 5*3 | 2*4 | [2.1]") == r"| 5\*3 | 2\*4 [1] |"


@given(st.integers(0, 80))
def test_a_preview_never_shows_half_a_marker_or_url(length):
    text = "It is long [3.1, 9.2] says https://invented.example/study and more [1.1]."
    assert not re.search(r"\d\.\d|9|http|invented", resolve_unfinished(text[:length], LEDGER).for_reader())


FRAGMENTS = [*'[]【】()`"<>\\.,-†^ \n١', "1", "2", "9", "word", "https://x.example/", "\ufdd0", "\ufdd1", "\x1b[2J"]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_whatever_a_model_writes_only_ledger_sources_are_cited(text):
    draft = resolve(text, LEDGER)
    assert set(draft.sources) <= {1, 2, 3}
    assert inert(draft.for_reader()) == draft.for_reader()


@given(st.lists(st.sampled_from(["Ab c", ". ", "؟ ", "\n", " ", "،", "x" * 300, "د. ", "😀", '"'])).map("".join))
def test_sentences_and_passages_lose_nothing(text):
    for spans in (list(sentence_spans(text)), passage_spans(text)):
        assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())
    assert all(len(text[a:b].split()[0]) <= LONGEST_SENTENCE + PASSAGE_CHARS for a, b in passage_spans(text))


def test_an_arabic_title_does_not_end_a_sentence():
    assert len(list(sentence_spans("قال د. أحمد إن النسبة مرتفعة. ثم ذهب."))) == 2


@given(st.text("ab_*`[]<>&;#~\\! ", max_size=30))
def test_escaped_text_renders_as_itself(text):
    assert inline_text(report_parser().parse(f"x{escape(text)}x")[1]) == f"x{text}x"


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("(https://a.example/x_(y)).", "https://a.example/x_(y)"),
        ("bbc.co.uk/news?", "https://bbc.co.uk/news"),
        ("127.0.0.1:8000/a,", "http://127.0.0.1:8000/a"),
        ("example.com؟", "https://example.com"),
    ],
)
def test_urls_are_found_as_people_type_them(typed, url):
    text = f"Read {typed} please"
    assert [with_scheme(text[a:b]) for a, b in url_spans(text, bare_sites=True)] == [url]


def test_a_query_string_tells_pages_apart():
    assert page_key("https://a.example/?id=1") != page_key("https://a.example/?id=2")


@pytest.mark.parametrize(
    "sentence",
    [
        "Paris.",
        "I think it opened in 1932.",
        "Vaccines can give you autism.",
        "No figures were given after the fire.",
        "باريس عاصمة فرنسا.",
    ],
)
def test_facts_are_recognised(sentence):
    assert states_a_fact(sentence)


@pytest.mark.parametrize(
    "sentence", ["Hello!", "I am happy to help you.", "Anything else?", "The sources do not give its cost.", "أهلا بك"]
)
def test_other_sentences_are_not_facts(sentence):
    assert not states_a_fact(sentence)


def test_only_arithmetic_and_greetings_need_no_sources():
    assert all(
        map(needs_no_sources, ["What is 17 * 23?", "15 percent of 80", "كم يساوي ٣ ضرب ٤؟", "Thanks!", "Who are you?"])
    )
    assert not any(map(needs_no_sources, ["What was 1984?", "Why?", "What was 9/11?", "GDP in 2020 plus 2021"]))
