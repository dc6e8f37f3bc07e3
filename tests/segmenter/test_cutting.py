import itertools
import random
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import rule_texts

from clausewise import ClausewiseError
from segmenter import segment, segment_many, units_from_offsets


def pieces(text, **options):
    return [text[unit.start : unit.end] for unit in segment(text, **options)]


def arbitrary_edus(sentences):
    return [
        [0, *(i for i in range(1, len(w)) if random.Random(f"{list(w)}{i}").random() < 0.4)] if w else []
        for w in sentences
    ]


def assert_partition(text, units):
    assert units
    assert all(first.end <= second.start for first, second in itertools.pairwise(units))
    assert all(text[unit.start : unit.end] == text[unit.start : unit.end].strip() != "" for unit in units)
    for word in re.finditer(r"\w+", text):
        assert sum(unit.start <= word.start() and word.end() <= unit.end for unit in units) == 1


@given(rule_texts, st.sampled_from([{}, {"edus": None}, {"edus": arbitrary_edus}]), st.sampled_from(["split", "paper"]))
def test_every_word_lies_in_exactly_one_unit(text, options, conditions):
    assert_partition(text, segment(text, conditions=conditions, **options))


@given(rule_texts, st.lists(st.floats(0, 1), max_size=8))
def test_any_offsets_give_a_partition(text, shares):
    cuts = sorted(round(share * len(text)) for share in shares)
    assert_partition(text, units_from_offsets(text, zip(cuts[::2], cuts[1::2], strict=False)))


@given(st.lists(rule_texts, max_size=3))
def test_texts_are_cut_together_as_they_are_alone(texts):
    assert segment_many(texts, arbitrary_edus) == [segment(text, arbitrary_edus) for text in texts]


@pytest.mark.parametrize(
    ("offsets", "message"),
    [([(0, 5), (3, 8)], "overlap"), ([(0, 99)], "does not fit"), (["You must"], "pairs of integers"), (None, "pairs")],
)
def test_bad_offsets_are_refused(offsets, message):
    with pytest.raises(ClausewiseError, match=message):
        units_from_offsets("You must apply.", offsets)


@pytest.mark.parametrize(
    "expected",
    [
        ["You must be a student,", "a carer", "or a veteran."],
        ["You can apply", "if you rent", "and you are over 18."],
        ["If you rent,", "you can apply", "unless you live abroad."],
        ["* be a citizen", "or have a visa"],
        ["* you own a boat; and"],
        ["You must follow state, city or county building laws."],
        ["You need proof such as a passport, licence or bill."],
        ["You must have been born by March 3, 1990 in England or Wales."],
    ],
)
def test_conditions_come_apart_and_each_stays_whole(expected):
    assert pieces(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "lines",
    [["You can apply if:", "you rent", "you are over 18", "you live in Wales"], ["| Age | Rate |", "| 18 | £5 |"]],
)
def test_items_that_lost_their_bullets_and_table_rows_are_units(lines):
    assert pieces("\n".join(lines), edus=None) == lines


def test_the_papers_step_cuts_nothing_in_a_text_with_bullets():
    text = "You can apply if:\n\n* you rent and you are over 18"
    assert pieces(text, conditions="paper") == ["You can apply if:", "* you rent and you are over 18"]


def test_a_policy_page_has_its_titles_lists_and_sentences():
    page = (
        "Housing fund\n============\n\n## 2. Who can apply\n\n"
        "People in the U.S. Virgin Islands may claim up to £1,000.50, e.g. for a café 🙂. See s. 12(3) of the Act.\n\n"
        "1. You are a tenant\n2. You have one of these:\n   - a lease\n   - a rent book that shows\n     your name\n"
        "   (a) an old one\n• a letter\n"
    )
    assert [(unit.kind, page[unit.start : unit.end]) for unit in segment(page, edus=None)] == [
        ("title", "Housing fund\n============"),
        ("title", "## 2. Who can apply"),
        ("clause", "People in the U.S. Virgin Islands may claim up to £1,000.50, e.g. for a café 🙂."),
        ("clause", "See s. 12(3) of the Act."),
        ("bullet", "1. You are a tenant"),
        ("bullet", "2. You have one of these:"),
        ("bullet", "- a lease"),
        ("bullet", "- a rent book that shows\n     your name"),
        ("bullet", "(a) an old one"),
        ("bullet", "• a letter"),
    ]


@pytest.mark.parametrize("width", range(30, 100, 3))
def test_hard_wrapping_changes_no_unit(width):
    text = (
        "You can get Housing Support from the City Council if you live in North Wales and you are over 18. You must "
        "apply within 30 days under s. 12(3) of the Act, unless you get Universal Credit or Income Support."
    )
    assert [" ".join(piece.split()) for piece in pieces(textwrap.fill(text, width))] == pieces(text)
