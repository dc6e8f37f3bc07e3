"""The semantic labeller. Its tiny models know no meaning, so those tests hold whatever the models say."""

import subprocess
import sys

import pytest

from clausewise import ClausewiseError
from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from labeling import CombinedLabeler, Correction, EditDistanceLabeler, Rule, SemanticLabeler, Utterance, label
from labeling.alignment.functions.case import Case
from labeling.alignment.functions.numbers import units_with_values
from labeling.alignment.rarity import Rarity
from labeling.alignment.statements import unit_texts
from segmenter import segment
from segmenter.english.abbreviations import abbreviates
from segmenter.english.questions import question_statement

TEXT = (
    "## Pool passes\n\nYou can get a pass if you:\n\n* are 16 or over\n* have a job\n* pay less than £1,500 in rent\n"
    "* hold a valid Harbour Town library card\n\nYou must not:\n\n* own a boat\n\nPasses are posted on Mondays."
)
RULE = Rule(TEXT, segment(TEXT))
COPIED = "Do you hold a valid Harbour Town library card?"
REWORDED = ["Are you at least sixteen?", "Are you unemployed?", "Is a yacht yours?", "Do you like cheese?"]


def tiny(**settings):
    return SemanticLabeler(embedding_model="tiny", entailment_model="tiny", **settings)


def words(alignment):
    return alignment.span and TEXT[slice(*alignment.span)]


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("You cannot fly if you:\n* are under 16", "You are under 16."),
        ("To apply, you’ll need to be:\n* living in Wales", "You are living in Wales."),
        ("You must not:\n* own a boat", "You own a boat."),
        ("You qualify if all of these apply:\n* the box is [sealed](/seals), and", "The box is sealed."),
        ("You can claim unless you are a student.", "You are a student."),
    ],
)
def test_a_unit_becomes_a_statement(text, statement):
    assert unit_texts(Rule(text, segment(text)))[-1].statement == statement


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Do you rent?", "You rent."),
        ("Is the box still sealed?", "The box is still sealed."),
        ("Has your partner retired?", "Your partner has retired."),
        ("Over 60?", "Over 60."),
    ],
)
def test_a_question_becomes_a_statement(question, statement):
    assert question_statement(question) == statement


@pytest.mark.parametrize(
    ("question", "unit"),
    [
        ("Are you at least sixteen?", "16 or over"),
        ("Are you 15 or younger?", "16 or over"),
        ("Is it above fifteen hundred pounds?", "£1,500"),
    ],
)
def test_values_match_in_any_wording(question, unit):
    [index] = units_with_values(Case(RULE, question, Rarity()))
    assert unit in TEXT[slice(*RULE.units[index][:2])]


def test_a_question_that_copies_the_rule_needs_no_model():
    alignment = SemanticLabeler(embedding_model="no/such", entailment_model="no/such").align(RULE, [COPIED])[COPIED]
    assert alignment.span == CombinedLabeler().align(RULE, [COPIED])[COPIED].span
    assert alignment.confidence > 0.9 and alignment.negated is False


def test_importing_it_loads_no_torch():
    code = "import sys, labeling; labeling.SemanticLabeler(); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_other_splits_change_no_training_label_and_no_text_is_read_twice():
    models = SentenceEncoder.shared("tiny", "cpu"), EntailmentModel.shared("tiny", "cpu")
    train = [Utterance(TEXT, "Can I swim?", history=[(question, True)]) for question in REWORDED]
    dev = [u._replace(split="dev", rule_text=f"{TEXT} Bring a towel if you work.") for u in train]
    labeler = tiny(min_confidence=0, device="cpu")
    for model in models:
        model._results.clear()
        model.texts_read = 0
    together = label(train + dev, labeler=labeler)[: len(train)]
    assert all(0 < model.texts_read == len(model._results) for model in models)
    for model in models:
        model._results.clear()
    assert label(train, labeler=labeler) == together


@pytest.mark.parametrize("text", ["#", "* ", "<br>", "if", "**x**", "Yes:\n* -\n* [](a)"])
def test_texts_and_questions_with_hardly_a_word(text):
    alignments = tiny(min_confidence=0).align(Rule(text, segment(text)), ["?", "Is it?", "Do you own a boat?"])
    assert all(a.span is None or 0 <= a.confidence <= 1 for a in alignments.values())


@pytest.mark.parametrize("labeler", [tiny(), CombinedLabeler(), EditDistanceLabeler()], ids=lambda each: each.name)
def test_any_labeller_abstains_below_min_confidence_unless_corrected(labeler):
    question = "Is your library card from this town?"
    alignment = labeler.with_min_confidence(0).align(RULE, [question])[question]
    assert labeler.with_min_confidence(alignment.confidence).align(RULE, [question])[question].span == alignment.span
    strict = labeler.with_min_confidence(alignment.confidence + 0.001)
    abstention = strict.align(RULE, [question])[question]
    assert (abstention.span, abstention.unit_index, abstention.votes) == (None, None, alignment.votes)
    assert strict.align(RULE, [question], corrections={question: Correction([(3, 7)])})[question].span == (3, 7)
    with pytest.raises(ClausewiseError, match="from 0 to 1"):
        labeler.with_min_confidence(90)


def test_a_users_vote_counts_by_its_weight():
    def boats(rule_text, question):
        return rule_text.index("a boat"), rule_text.index("a boat") + 6

    boats.weight = 20
    assert words(tiny(functions=[boats]).align(RULE, REWORDED)["Is a yacht yours?"]) == "a boat"
    boats.weight = 0.1
    assert "library card" in words(tiny(functions=[boats]).align(RULE, [COPIED])[COPIED])


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("Do you get HCS?", "* [Home Care Supplement](/hcs)", True),
        ("Are you on JSA?", "Get Jobseeker’s Allowance", True),
        ("Is it the DWP?", "the Department for Work and Pensions", True),
        ("Do you get HCS?", "Home Heating Supplement", False),
        ("Do you get HCS?", "home care supplement", False),
    ],
)
def test_an_abbreviation_matches_the_name_that_it_stands_for(text, other, expected):
    assert abbreviates(text, other) == expected


def test_no_cut_falls_inside_a_link():
    text = "You qualify if you live in [Spain, Italy, Greece or Malta](/abroad) or you are a carer."
    units = [text[unit.start : unit.end] for unit in segment(text)]
    assert units[1:] == ["if you live in [Spain, Italy, Greece or Malta](/abroad)", "or you are a carer."]
