import pytest

from labeling import Turn, Utterance, label


def state_after_yes(rule, question):
    (labelled,) = label([Utterance(rule, "Can I apply?", history=[Turn(question, True)])])
    return labelled.entailment[labelled.alignments[question].unit_index]


@pytest.mark.parametrize(
    ("rule", "question"),
    [
        ("You pay the fee if you're not a UK resident.", "Are you a UK resident?"),
        ("You can apply if you don’t own a car.", "Do you own a car?"),
        ("You can apply if you have no savings.", "Do you have savings?"),
        ("You can apply if you have never been bankrupt.", "Have you ever been bankrupt?"),
        ("You will be fined if you drive without insurance.", "Do you have insurance?"),
        ("You can apply if you are without a fixed address.", "Do you have a fixed address?"),
        ("You must pay the levy unless you are a student.", "Are you a student?"),
        ("All drivers must register, except farmers.", "Are you a farmer?"),
        ("You must pay, except if you are a farmer.", "Are you a farmer?"),
        ("You can apply if you are a UK resident.", "Are you not a UK resident?"),
        ("You pay more if you are a non-resident.", "Are you a resident?"),
        ("You can claim if you are unemployed.", "Are you employed?"),
        ("You travel free if you are under 16.", "Are you over 16?"),
        ("To apply:\n\n* you must not be in debt\n* you must live here", "Are you in debt?"),
        ("You can vote if you are 18 or over.", "Are you under 18?"),
        ("You can vote if you are 18 years or older.", "Are you younger than 18?"),
        ("You can apply if you earn less than £500.", "Do you earn at least £500?"),
        ("You can apply if you have up to 5 staff.", "Do you have more than 5 staff?"),
        ("You must not be a student.", "Are you a student?"),
        ("You can apply if you cannot work.", "Can you work?"),
        ("You can apply if you are unable to work.", "Are you able to work?"),
    ],
)
def test_yes_contradicts_a_unit_of_the_other_polarity(rule, question):
    assert state_after_yes(rule, question) == "contradiction"


@pytest.mark.parametrize(
    ("rule", "question"),
    [
        ("You can apply if you are a UK resident.", "Are you a UK resident?"),
        ("You pay the fee if you're not a UK resident.", "Are you not a UK resident?"),
        ("You must pay unless you are not a resident.", "Are you a resident?"),
        ("You can apply if you are not without a sponsor.", "Do you have a sponsor?"),
        ("You can't apply if you own a car.", "Do you own a car?"),
        ("You don't pay the levy on imported books.", "Are they imported books?"),
        ("If you own a car, you cannot apply.", "Do you own a car?"),
        ("You can apply if you run a non-profit shop.", "Do you run a non-profit shop?"),
        ("You can apply if you own a car (not a van).", "Do you own a car?"),
        ("You can apply if you are unable to work.", "Are you unable to work?"),
        ("You can apply if you have no savings.", "Are you without savings?"),
        ("You travel free if you are under 16.", "Are you under 16?"),
        ("You can vote if you are 18 or over.", "Are you at least 18?"),
        ("You can apply if you have no children and own a car.", "Do you own a car?"),
        ("You can apply if you do not work and receive a pension.", "Do you receive a pension?"),
    ],
)
def test_yes_entails_a_unit_of_the_same_polarity(rule, question):
    assert state_after_yes(rule, question) == "entailment"
