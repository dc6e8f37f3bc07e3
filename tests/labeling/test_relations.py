"""An answer settles a unit only in the direction that follows. None of these tests needs a model."""

import operator
import random

import pytest

from labeling import CombinedLabeler, Correction, EditDistanceLabeler, Labeler, Rule
from segmenter import segment
from segmenter.cutting import units_from_offsets

SAME, OPPOSITE = (True, False), (False, True)
ONLY_YES, ONLY_NO, NOTHING = (True, None), (None, False), (None, None)
YES_DENIES, NO_AFFIRMS = (False, None), (None, True)


class LastUnit(Labeler):
    def locate(self, rule, question):
        return rule.units[-1][:2]


def align(labeler, text, question, quote=None):
    """With a `quote`, that is the only unit, as in a rulebook."""
    units = units_from_offsets(text, [(text.index(quote), text.index(quote) + len(quote))]) if quote else segment(text)
    return labeler.align(Rule(text, units), [question])[question]


def truths(alignment):
    return alignment.truth(True), alignment.truth(False)


@pytest.mark.parametrize("labeler", [CombinedLabeler(), LastUnit()], ids=["combined", "own"])
@pytest.mark.parametrize(
    ("condition", "question", "expected"),
    [
        ("if you are 62 or older", "Are you 18 or older?", ONLY_NO),
        ("if you are 62 or older", "Are you over 75?", ONLY_YES),
        ("if you are 62 or older", "Are you under 18?", YES_DENIES),
        ("if you are 62 or older", "Are you under 75?", NO_AFFIRMS),
        ("if you are 62 or older", "Are you over 61?", SAME),
        ("if you are 62 or older", "Are you 61 or younger?", OPPOSITE),
        ("if you are 62 or older", "Are you over 62?", ONLY_YES),
        ("if you are 62 or older", "Are you 70?", ONLY_YES),
        ("if you are 62 or older", "Are you aged 50 to 70?", NOTHING),
        ("if you are 62 or older", "Were you born before 1990?", NOTHING),
        ("if you are 62 or older", "Have you been here for 62 years?", NOTHING),
        ("if you work less than 24 hours a week", "Do you work twenty-four or more hours per week?", OPPOSITE),
        ("if you moved within 3 months", "Have you moved in less than 3 months?", SAME),
        ("if you are 16 or over", "Are you at least sixteen?", SAME),
        ("if you are aged 18 to 65", "Are you over 60?", NOTHING),
        ("unless you are 62 or older", "Are you over 75?", YES_DENIES),
        ("if you do not earn more than £500", "Do you earn more than £900?", YES_DENIES),
        ("if you earn no more than £500 a week", "Do you earn under £20,000 a year?", ONLY_YES),
        ("if you earn no more than £500 a week", "Do you earn under £3,000 a month?", ONLY_NO),
        ("if you earn no more than £500 a week", "Do you earn under £9 an hour?", NOTHING),
        ("if you earn under £500", "Do you earn under $400?", NOTHING),
        ("if you have lived here for at least 2 years", "Have you lived here for over 6 months?", ONLY_NO),
        ("if you have lived here for at least 2 years", "Have you lived here for 2 years?", SAME),
        ("if you have lived here for at least 2 years", "Have you lived here for 5 years?", ONLY_YES),
        ("if you were born before 6 April 1951", "Were you born before 1940?", ONLY_YES),
        ("if you were born before 6 April 1951", "Were you born after 1 May 1960?", YES_DENIES),
        ("if you have a child under 16", "Do you have a child under 5?", ONLY_YES),
        ("if you have a child under 16", "Do you have a child over 18?", NOTHING),
        ("if you work", "Do you work at least 16 hours a week?", ONLY_YES),
        ("if you work at least 16 hours a week", "Do you work?", ONLY_NO),
        ("if you have savings under £6,000", "Do you have savings?", NOTHING),
        ("if you work full time", "Do you work?", ONLY_NO),
        ("if you do not work full time", "Do you work?", NO_AFFIRMS),
        ("if you are a full-time student", "Are you a student?", ONLY_NO),
        ("if you run a non-profit shop", "Do you run a shop?", ONLY_NO),
        ("if you own a flat", "Do you own a flat in Leeds?", ONLY_YES),
        ("if you own a flat", "Do you currently own a flat?", SAME),
        ("if you get a benefit, such as a pension", "Do you get a benefit?", SAME),
        ("if you are a student", "Are you a student or an apprentice?", ONLY_NO),
        ("if you are a student", "Are you a student and a parent?", ONLY_YES),
        ("if you get Housing Benefit", "Do you or your partner get Housing Benefit?", ONLY_NO),
    ],
)
def test_what_each_answer_settles(labeler, condition, question, expected):
    text = f"You can claim {condition}."
    alignment = align(labeler, text, question, condition)
    assert truths(alignment) == expected
    assert (alignment.relation is None) == (expected == NOTHING)


@pytest.mark.parametrize(
    ("quote", "question", "expected"),
    [
        ("you get Income Support or Housing Benefit", "Do you get Housing Benefit?", ONLY_YES),
        ("you get Income Support or Housing Benefit", "Do you get Income Support or Housing Benefit?", SAME),
        ("you do not get Income Support or Housing Benefit", "Do you get Housing Benefit?", YES_DENIES),
        ("you live in Wales, Scotland or Ireland", "Do you live in Wales or Scotland?", ONLY_YES),
        ("you have a passport and a visa", "Do you have a visa?", ONLY_NO),
        ("you are not a student and you own a car", "Are you a student?", YES_DENIES),
        ("you are not a student and you own a car", "Do you own a car?", ONLY_NO),
        ("you or your partner are 65 or over", "Are you 65 or over?", ONLY_YES),
        ("you and your partner live together or have separated", "Do you and your partner live together?", ONLY_YES),
        ("you are disabled or over 60", "Are you over 18?", NOTHING),
        ("you are disabled or over 60", "Are you over 70?", ONLY_YES),
        ("your income is under £20,000 and your savings are under £6,000", "Are your savings over £9,000?", YES_DENIES),
        ("your income is under £20,000 and your savings are under £6,000", "Is your income under £9,000?", NOTHING),
    ],
)
def test_one_part_of_a_unit(quote, question, expected):
    assert truths(align(CombinedLabeler(), f"You can claim if {quote}.", question, quote)) == expected


@pytest.mark.parametrize(("word", "expected"), [("and", ONLY_YES), ("or", ONLY_NO)])
def test_a_question_that_joins_two_units(word, expected):
    text = f"You can claim if you rent your home {word} you get a pension."
    alignment = align(CombinedLabeler(), text, f"Do you rent your home {word} get a pension?")
    assert (truths(alignment), list(alignment.unit_indices)) == (expected, [1, 2])


COMPARISONS = {
    "over {}": operator.gt, "more than {}": operator.gt, "at least {}": operator.ge, "{} or more": operator.ge,
    "no less than {}": operator.ge, "under {}": operator.lt, "less than {}": operator.lt, "{} or less": operator.le,
    "no more than {}": operator.le, "up to {}": operator.le,
}  # fmt: skip
THINGS = [
    ("you are{} aged {}", "Are you{} aged {}?", " not", {"{}": 1}, 1),
    ("you{} have {}", "Do you{} have {}?", " do not", {"{} employees": 1}, 1),
    ("you{} earn {}", "Do you{} earn {}?", " do not", {"£{} a month": 12, "£{} a year": 1}, 0.5),
    ("you have{} lived here for {}", "Have you{} lived here for {}?", " not", {"{} years": 12, "{} months": 1}, 0.5),
]
"""A statement, its question, its negation, the size of each unit of measure, and the step between values."""
FRAMES = {"You can claim if {}.": False, "You can claim unless {}.": True, "You cannot claim if:\n\n* {}": False}


def random_limit(generator, sizes):
    spelling, size = generator.choice(list(sizes.items()))
    low = generator.choice([24, 36, 48] if size > 1 else [23, 24, 25, 36, 48]) // size
    if generator.random() < 0.15:
        first = spelling.split()[0].format(low)
        return f"between {first} and {spelling.format(low + 2)}", lambda x: low * size <= x <= (low + 2) * size
    words, holds = generator.choice(list(COMPARISONS.items()))
    return words.format(spelling.format(low)), lambda x: holds(x, low * size)


def test_an_answer_gives_exactly_the_truths_that_follow():
    generator = random.Random(0)
    for _ in range(600):
        statement, asking, negation, sizes, step = generator.choice(THINGS)
        (stated, is_met), (asked, is_yes) = random_limit(generator, sizes), random_limit(generator, sizes)
        unit_not, question_not = generator.random() < 0.3, generator.random() < 0.2
        frame, is_framed = generator.choice(list(FRAMES.items()))
        text = frame.format(statement.format(negation * unit_not, stated))
        question = asking.format(" not" * question_not, asked)
        values = [step * i for i in range(200)]
        possible = [
            {is_met(x) ^ unit_not ^ is_framed for x in values if is_yes(x) ^ question_not == answer}
            for answer in (True, False)
        ]
        expected = tuple(found.pop() if len(found) == 1 else None for found in possible)
        assert truths(align(LastUnit(), text, question)) == expected, (text, question)


@pytest.mark.parametrize("question", ["Do you have a residnet permit?", "Do you have a residency permit?"])
def test_a_slip_or_another_ending_is_no_other_word(question):
    assert align(CombinedLabeler(), "You can stay if you have a resident permit.", question).unit_index == 1


def test_a_limit_is_found_among_other_conditions():
    text = "You can claim if you are 62 or older and you live in Ohio."
    alignment = align(CombinedLabeler(), text, "Are you over 75?")
    assert (alignment.unit_index, truths(alignment)) == (1, ONLY_YES)


def test_a_lead_in_that_denies_turns_the_truth_and_not_the_direction():
    assert truths(align(CombinedLabeler(), "You must not:\n\n* be over 60", "Are you over 70?")) == YES_DENIES


@pytest.mark.parametrize("is_quoted", [False, True])
@pytest.mark.parametrize(
    ("quote", "question"),
    [
        ("you own your home", "Do you own a car?"),
        ("you own your home", "Do you own your car?"),
        ("you own your home", "Does your landlord own the home?"),
        ("you own your home", "Does your sister own her home?"),
        ("you work full time", "Do you work part time?"),
        ("your home is insured", "Is your car insured?"),
        ("you are 62 or older", "Is your husband over 62?"),
        ("you are 62 or older", "Do you have a partner who is 62 or older?"),
        ("your partner is 62 or older", "Are you 62 or older?"),
        ("your partner is 62 or older", "Is your mother 62 or older?"),
        ("you are 62 or older", "Have you lived here for 62 years?"),
        ("you earn under £500", "Are your savings under £500?"),
    ],
)
def test_a_question_about_something_else_is_not_placed(quote, question, is_quoted):
    assert align(CombinedLabeler(), f"You can claim if {quote}.", question, quote * is_quoted).span is None


def test_another_name_for_one_person_is_placed():
    assert (
        truths(align(CombinedLabeler(), "You can claim if your partner is over 62.", "Is your wife over 62?")) == SAME
    )


def test_the_papers_labeller_knows_no_relation():
    assert truths(align(EditDistanceLabeler(), "You can claim if you are 62 or older.", "Are you 18 or older?")) == SAME


@pytest.mark.parametrize("labeler", [CombinedLabeler(), LastUnit()], ids=["votes", "own"])
def test_only_a_correction_is_certain(labeler):
    rule, question = Rule("own a boat", segment("own a boat")), "own a boat?"
    assert 0.9 < labeler.align(rule, [question])[question].confidence < 1
    assert labeler.align(rule, [question], corrections={question: Correction([(0, 10)])})[question].confidence == 1


@pytest.mark.parametrize(("question", "relation"), [("Are you over 75?", "stronger"), ("Are you 50 to 70?", "same")])
def test_a_corrected_span_gets_a_relation_and_is_never_dropped(question, relation):
    text = "You can claim if you rent, or if you are 62 or older."
    correction = Correction([(text.index("62"), len(text) - 1)])
    assert (
        LastUnit().align(Rule(text, segment(text)), [question], (), {question: correction})[question].relation
        == relation
    )
