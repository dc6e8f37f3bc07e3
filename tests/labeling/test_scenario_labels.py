"""Weak labels for scenarios that have no evidence, with no models. The dialogues are model-written."""

import itertools
import random

import pytest
from commands import ROOT

from clausewise import ClausewiseError
from labeling import STATES, CombinedLabeler, EditDistanceLabeler, Turn, Utterance, label, labeling_function
from labeling.scenario.labeler import weigh
from labeling.scenario.records import ScenarioVote

BOTH = "You can get the grant if:\n* you own your home\n* you are not a student"
EITHER = "You can get the grant if you keep bees or you grow apples."
OWNER, STUDENT, BEES, APPLES = "Do you own your home?", "Are you a student?", "Do you keep bees?", "Do you grow apples?"
VAGUE = "Things have changed lately."


def said(text, scenario, history, answer, **more):
    decision, follow_up = (answer, None) if answer in ("yes", "no") else ("inquire", answer)
    turns = [Turn(*turn) for turn in history]
    return Utterance(text, "Can I get the grant?", scenario, turns, decision=decision, follow_up=follow_up, **more)


PLAIN = [
    said(BOTH, "", [], OWNER),
    said(BOTH, "", [(OWNER, False)], "no"),
    said(BOTH, "", [(OWNER, True)], STUDENT),
    said(BOTH, "", [(OWNER, True), (STUDENT, True)], "no"),
    said(BOTH, "", [(OWNER, True), (STUDENT, False)], "yes"),
]


@pytest.mark.parametrize(
    ("history", "answer", "expected"),
    [
        ([(STUDENT, False)], "yes", ["entailment", "entailment"]),
        ([(OWNER, True)], "no", ["entailment", "contradiction"]),
        ([], "yes", ["entailment", "entailment"]),
    ],
)
def test_what_the_agent_needed_and_never_asked_came_from_the_scenario(history, answer, expected):
    *_, labelled = label([*PLAIN, said(BOTH, VAGUE, history, answer)])
    assert labelled.entailment[-2:] == expected
    told = [source for source in labelled.sources if source.origin == "scenario"]
    assert len(told) + len(history) == 2 - expected.count("neutral")
    assert all(labelled.entailment[source.unit_index] == STATES[not source.answer] for source in told)
    assert all(unit.probability < 1 for unit in labelled.scenario_labels)


def test_a_question_that_the_agent_skipped_is_the_likeliest_to_be_settled():
    owner, student = label([*PLAIN, said(BOTH, "I own my home.", [], STUDENT)])[-1].entailment[-2:]
    assert (owner, student) == ("entailment", "neutral")


def test_where_either_condition_explains_the_verdict_the_words_choose():
    def states(scenario):
        (labelled,) = label([said(EITHER, scenario, [], "yes")])
        return [state == "entailment" for state in labelled.entailment[-2:]]

    assert states("I keep bees.") == [True, False]
    assert states("I grow apples.") == [False, True]
    assert states(VAGUE) == [False, False]


def test_a_turn_that_the_scenario_restates_says_which_way():
    (labelled,) = label([said(EITHER, "I gave up trying to keep bees.", [(BEES, False)], APPLES)])
    bees = labelled.scenario_labels[-2]
    assert (bees.state, bees.words) == ("contradiction", "I gave up trying to keep bees.")
    assert ("restated", 0, 1) in bees.votes


def test_evidence_and_turns_win_and_the_papers_rule_reads_no_scenario():
    yes = said(BOTH, "I own my home.", [(STUDENT, False)], "yes")
    assert label([*PLAIN, yes._replace(evidence=[])])[-1].entailment[-2] == "neutral"
    assert label([*PLAIN, yes], labeler=EditDistanceLabeler())[-1].entailment[-2] == "neutral"
    *_, denied = label([*PLAIN, yes, said(BOTH, yes.scenario, [(OWNER, False)], "no")])
    assert denied.entailment[-2] == "contradiction"
    assert [source.origin for source in denied.sources if source.unit_index == len(denied.units) - 2] == ["history"]


def test_neither_another_split_nor_the_order_of_rows_changes_a_label():
    train = [said(BOTH, VAGUE, [], STUDENT), said(BOTH, "I own my home.", [(STUDENT, False)], "yes")]
    alone = {row.utterance: row.scenario_labels for row in label(train)}
    rows = [*train, *(row._replace(split="dev") for row in (*PLAIN, said(BOTH, VAGUE, [], OWNER)))]
    for seed in range(3):
        mixed = label(random.Random(seed).sample(rows, len(rows)))
        assert {row.utterance: row.scenario_labels for row in mixed if row.utterance.split == "train"} == alone


@pytest.mark.parametrize(("answer", "state"), [(True, 0), (False, 1), ("neutral", 2), ("contradiction", 1)])
def test_your_function_votes(answer, state):
    @labeling_function(about="scenarios", weight=3)
    def hives(scenario, unit_text):
        return answer if "hives" in scenario and "bees" in unit_text else None

    (labelled,) = label([Utterance(EITHER, "Can I?", "We have hives.")], scenario_functions=[hives])
    assert labelled.entailment[-2] == STATES[state]
    assert "hives" not in [vote.function for vote in labelled.scenario_labels[-1].votes]
    with pytest.raises(ClausewiseError, match="hives is about scenarios"):
        CombinedLabeler(functions=[hives])


def test_a_function_that_gives_no_state_is_named():
    odd = labeling_function(lambda *_: "maybe", name="odd", about="scenarios")
    with pytest.raises(ClausewiseError, match=r"odd gave 'maybe' .* True, False, 'neutral' or None"):
        label([Utterance(EITHER, "Can I?", VAGUE)], scenario_functions=[odd])


def test_the_weights_learn_which_function_to_trust(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tuning")
    from fit_scenarios import Example, fit

    def votes(sound, idle):
        return ScenarioVote("sound", sound == 0, sound == 1), ScenarioVote("idle", idle == 0, idle == 1)

    pairs = list(itertools.product(range(3), repeat=2))
    weights = fit([Example(votes(*pair), STATES[pair[0]], 0, 1.0) for pair in pairs * 10])
    assert [weigh(votes(*pair), weights, {}, None).state for pair in pairs] == [STATES[sound] for sound, _ in pairs]
