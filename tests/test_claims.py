"""Splitting a report into claims."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citations.audit import pieces
from citations.claims import split_claims
from citations.draft import labels_in
from citations.resolve import resolve
from tests.support import ledger_of

LEDGER = ledger_of("One.", "Two.", "Three.")


def claims_of(markdown):
    claims = split_claims(resolve(markdown, LEDGER).text)
    return [(claim.text, [label.source for label in claim.labels]) for claim in claims]


@pytest.mark.parametrize(
    "markdown",
    [
        "Iron rusts [1]. Gold shines [2].",
        "Iron rusts.[1] Gold shines.[2]",
        "Iron rusts. [1] Gold shines. [2]",
        "[1] Iron rusts. [2] Gold shines.",
        "**Iron rusts.** [1] *Gold* shines 【2†L1-L4】.",
        "## Metals\n\n- Iron rusts [1].\n  1. Gold shines [2].",
        "> Iron\n> rusts [1].\n\n```\nCode is 1 thing.\n```\n\nGold shines [2]. Anything else?",
    ],
)
def test_markers_are_tied_to_their_sentences(markdown):
    assert claims_of(markdown) == [("Iron rusts.", [1]), ("Gold shines.", [2])]


def test_arabic_sentences():
    assert claims_of("يصدأ الحديد [١]. يلمع الذهب [٢،٣].") == [("يصدأ الحديد.", [1]), ("يلمع الذهب.", [2, 3])]


def test_rows_are_claims_and_headers_are_not():
    table = "| Metal | Price |\n|---|---|\n| Iron [1] | $3 |\n| Gold | $90 |"
    assert claims_of(table) == [("Iron | $3", [1]), ("Gold | $90", [])]


def test_a_lead_in_cites_for_its_list():
    assert claims_of("The metals are [2]:\n\n- Iron\n- Gold [1]") == [("Iron", [2]), ("Gold", [1])]


def test_a_heading_is_a_claim_only_if_it_states_a_quantity():
    assert claims_of("# Outlook for 2025\n\n**Key points**\n\n## Prices rose 40%") == [("Prices rose 40%", [])]


def test_a_named_study_with_no_marker_is_a_claim():
    assert claims_of("Smith et al. (2004) found rust.") == [("Smith et al. (2004) found rust.", [])]


PARTS = ["Iron rusts", ". ", "[1]", " [2]", "\n", "\n\n", "- ", "> ", "**", "| ", "|---|\n", "# ", "`", "؟ ", '"', ":"]


@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join))
def test_claims_never_overlap_or_cut_a_citation(markdown):
    draft = resolve(markdown, LEDGER)
    parts = pieces(draft, split_claims(draft.text))
    assert "".join(parts) == draft.text
    assert [label for part in parts for label in labels_in(part)] == labels_in(draft.text)
