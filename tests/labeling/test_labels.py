import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import rule_like, rule_texts

from clausewise import ClausewiseError
from labeling import CombinedLabeler, EditDistanceLabeler, Turn, Utterance, analyse_functions, label
from labeling.alignment.dialogues import Dialogues
from labeling.alignment.voting import agree
from labeling.dialogue.trees import logical_type
from labeling.rule import Rule
from segmenter import segment

RULE = "You can get the grant if:\n\n* you are not a student\n* you own your home"
STUDENT, OWNER = "Are you a student?", "Do you own your home?"


def labelled(labeler=None, **fields):
    return label([Utterance(RULE, "Can I get the grant?", **fields)], labeler=labeler)[0]


def align(text, *questions, labeler=None, paths=()):
    result = (labeler or CombinedLabeler()).align(Rule(text, segment(text)), questions, paths)
    return [result[question] for question in questions]


def test_history_and_evidence_give_each_units_truth_and_its_source():
    result = labelled(scenario="I own a flat.", history=[Turn(STUDENT, True)], evidence=[Turn(OWNER, True)])
    assert result.entailment == ["neutral", "contradiction", "entailment"]
    assert sorted(result.sources) == [(1, "history", 0, True), (2, "evidence", 0, True)]


def test_the_papers_rule_ignores_negation_and_lets_yes_win():
    history = [Turn(STUDENT, True), Turn(OWNER, False), Turn("Do you own the home?", True)]
    assert labelled(EditDistanceLabeler(), history=history).entailment == ["neutral", "entailment", "entailment"]


def test_answers_that_conflict_give_an_unknown():
    assert labelled(history=[Turn(OWNER, True)], evidence=[Turn(OWNER, False)]).entailment == [
        "neutral",
        "neutral",
        None,
    ]


def test_a_scenario_without_evidence_leaves_an_open_condition_unknown():
    asked = {"scenario": "I moved last year.", "history": [Turn(OWNER, True)]}
    assert labelled(**asked).entailment == ["neutral", None, "entailment"]
    assert labelled(**asked, evidence=[]).entailment == ["neutral", "neutral", "entailment"]


def test_an_inquiry_gets_its_span():
    assert RULE[slice(*labelled(decision="inquire", follow_up=OWNER).span)] == "own your home"


@pytest.mark.parametrize("question", ["Is there anything else I can help with?", "Do you have a dog?", "?"])
def test_the_labeller_abstains_where_the_rule_states_no_such_condition(question):
    (result,) = align(RULE, question)
    assert (result.span, result.unit_index, result.confidence) == (None, None, None)
    assert len(result.votes) == 7


@pytest.mark.parametrize("ending", ["", " in Wales"])
@pytest.mark.parametrize(("item", "unit"), [("car", 1), ("boat", 2), ("house", 3)])
def test_a_question_about_one_item_of_a_list_labels_only_that_item(item, unit, ending):
    (result,) = align(f"You qualify if you own a car, a boat or a house{ending}.", f"Do you own a {item}{ending}?")
    assert result.unit_indices == [unit]


def test_a_question_about_a_whole_list_labels_every_item():
    (result,) = align("You qualify if you own a car, a boat or a house.", "Do you own a car, a boat or a house?")
    assert result.unit_indices == [1, 2, 3]


def test_the_rules_topic_does_not_draw_a_question_to_the_title():
    text = "# Taking a pet abroad\n\nYour pet can travel if it:\n\n* has a microchip\n* is vaccinated"
    questions = ["Does your pet have a microchip?", "Is your pet vaccinated?"]
    assert [text[slice(*result.span)] for result in align(text, *questions, paths=[questions])] == [
        "a microchip",
        "vaccinated",
    ]


def test_a_looser_question_gets_a_lower_confidence():
    exact, loose = align(RULE, OWNER, "Is the home that you live in mortgaged?")
    assert loose.unit_index == exact.unit_index
    assert loose.confidence < exact.confidence


def test_questions_that_differ_in_a_number_go_to_different_units():
    text = "Apply if:\n\n* you hold a level 8 licence\n* you hold a level 10 licence"
    assert [result.unit_index for result in align(text, "Is your licence level 8?", "Is your licence level 10?")] == [
        1,
        2,
    ]


def test_two_questions_of_a_dialogue_do_not_claim_one_span_when_another_fits():
    text = "You qualify if:\n\n* you draw a war pension\n* your partner is paid a pension"
    questions = ["Do you draw a war pension?", "Does your spouse draw a pension?"]
    assert [result.unit_index for result in align(text, *questions)] == [1, None]
    assert [result.unit_index for result in align(text, *questions, paths=[questions])] == [1, 2]


@given(
    rule_texts,
    st.lists(rule_like, min_size=1, max_size=3, unique=True),
    st.sampled_from([CombinedLabeler(), EditDistanceLabeler()]),
)
def test_any_alignment_fits_its_text_and_follows_a_unanimous_vote(text, questions, labeler):
    units = segment(text)
    for result in align(text, *questions, labeler=labeler, paths=[questions]):
        if result.span:
            assert 0 <= result.span[0] < result.span[1] <= len(text)
            assert result.unit_index in result.unit_indices
            assert all(units[i].start < result.span[1] and units[i].end > result.span[0] for i in result.unit_indices)
            assert 0 <= result.confidence <= 1
            cast = {vote.span for vote in result.votes if vote.span}
            assert len(cast) > 1 or agree(result.span, cast.pop())


def test_a_users_function_votes_with_its_weight():
    def synonyms(rule_text, question):
        return re.search("own your home", rule_text).span() if "freeholder" in question else None

    synonyms.weight = 9
    labeler = CombinedLabeler(functions=[synonyms])
    result, other = align(RULE, "Are you a student freeholder?", STUDENT, labeler=labeler)
    assert (result.unit_index, other.unit_index) == (2, 1)
    assert ("synonyms", None) in other.votes


@pytest.mark.parametrize(
    "answer", [(5, 999), (3, 3), ["own", "home"], 7, {"quote": "own", "confidence": 2}, {"qoute": "own"}]
)
def test_a_users_function_that_gives_no_span_is_named(answer):
    def broken(rule_text, question):
        return answer

    with pytest.raises(ClausewiseError, match="broken gave"):
        align(RULE, OWNER, labeler=CombinedLabeler(functions=[broken]))


def test_dev_questions_cannot_move_a_training_alignment():
    text = "You qualify if:\n\n* you draw a war pension\n* your partner is paid a pension"
    asked = Turn("Does your spouse draw a pension?", False)
    dialogues, rule = Dialogues(), Rule(text, segment(text))
    dialogues.add(Utterance(text, "Do I qualify?", history=[asked]))
    alone = dialogues.align(rule, CombinedLabeler(), {})
    dialogues.add(Utterance(text, "Do I?", history=[Turn("Do you draw a war pension?", False), asked], split="dev"))
    assert dialogues.align(rule, CombinedLabeler(), {})[asked.question] == alone[asked.question]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ({"Y": True, "N": False}, "simple"),
        ({"YY": True, "YN": False, "N": False}, "conjunction"),
        ({"Y": True, "NY": True, "NN": False}, "disjunction"),
        ({"YY": False, "YN": True, "N": True}, "other"),
        ({}, None),
    ],
)
def test_logical_types(paths, expected):
    endings = [([Turn("?", answer == "Y") for answer in path], outcome) for path, outcome in paths.items()]
    assert logical_type(endings) == expected


def test_the_analysis_counts_coverage_overlap_conflict_and_accuracy():
    def row(question, first, second):
        spans = {"first": first, "second": second}
        votes = [{"function": name, "span_start": span[0], "span_end": span[1]} for name, span in spans.items()]
        return {"rule_id": "r", "question": question, "span_start": first[0], "span_end": first[1], "votes": votes}

    rows = [
        row("a", (0, 5), (0, 4)),
        row("b", (0, 5), (20, 25)),
        row("c", (0, 5), (None, None)),
        row("d", (7, 9), (7, 9)),
    ]
    frame = analyse_functions(pd.DataFrame(rows), {"r": {"b": [[[20, 25]], None]}})
    assert frame.loc["first"].tolist() == [1, 0.75, 0.25, 1, 0]
    assert frame.loc["second"].tolist() == pytest.approx([0.75, 0.75, 0.25, 2 / 3, 1])
