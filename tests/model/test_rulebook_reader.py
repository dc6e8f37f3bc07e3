"""A rulebook's reader keeps to the logic."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from records import save
from rulebooks import (
    AGE,
    CARER,
    GRANT,
    IDS,
    OFFLINE,
    OWNER,
    QUESTION,
    RULEBOOK,
    can_matter,
    completions,
    formulas,
    truth,
    worlds,
)

from clausewise import ClausewiseError
from labeling.evidence.facts import facts_in
from labeling.evidence.finding import Claim
from labeling.evidence.scenarios import ScenarioReader
from labeling.rulebook.formulas import as_data
from labeling.rulebook.logic import verdict, without_needless
from labeling.rulebook.rules import BookRule, Condition
from labeling.rulebook.simulation import simulate
from model import Reader
from segmenter.english.words import words_of

TEXT = " ".join(f"Fact {name} holds." for name in IDS)


def conditions(negations):
    return [Condition(name, f"Fact {name}", f"Is there a {name}?", negations[name]) for name in IDS]


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return Reader.from_rulebook(save(tmp_path_factory.mktemp("book") / "rules.yaml", RULEBOOK), **OFFLINE)


@given(formulas, worlds, worlds, st.sets(st.sampled_from(IDS), max_size=2))
def test_for_any_logic_and_truthful_answers_the_dialogue_ends_rightly(
    tmp_path_factory, formula, world, negations, unknown
):
    listed = [{key: getattr(c, key) for key in ("id", "quote", "question", "negated")} for c in conditions(negations)]
    rule = {"rule_text": TEXT, "question": "Well?", "conditions": listed, "logic": as_data(formula)}
    reader = Reader.from_rulebook(save(tmp_path_factory.getbasetemp() / "any.jsonl", json.dumps(rule)), **OFFLINE)
    history, known = [], {}
    while (answer := reader.answer(TEXT, "Well?", history=history)).follow_up:
        name = answer.follow_up[-2]
        assert answer.follow_up not in dict(history)
        assert can_matter(formula, known, name)
        history.append((answer.follow_up, "I don't know" if name in unknown else world[name] != negations[name]))
        known |= {} if name in unknown else {name: world[name]}
    if answer.decision == "inquire":
        assert sorted(answer.depends_on) == [f"Fact {name}" for name in IDS if can_matter(formula, known, name)]
        assert {quote[-1] for quote in answer.depends_on} <= unknown
        assert answer.text.startswith("It depends on “Fact")
    else:
        quoted = {reason.condition: reason.holds for reason in answer.reasons}
        assert quoted.items() <= known.items()
        assert (
            {truth(formula, other) for other in completions(quoted)}
            == {truth(formula, world)}
            == {answer.decision == "yes"}
        )


@given(formulas, worlds)
def test_taking_out_needless_conditions_changes_no_verdict(formula, world):
    shorter = without_needless(formula)
    assert (truth(shorter, world) if shorter else verdict(formula, {})) == truth(formula, world)


@given(formulas, worlds)
def test_each_simulated_label_is_exact(formula, negations):
    for utterance in simulate([BookRule(TEXT, "Well?", tuple(conditions(negations)), formula)]):
        known = {q[-2]: answer != negations[q[-2]] for q, answer in [*utterance.evidence, *utterance.history]}
        outcomes = {truth(formula, world) for world in completions(known)}
        assert outcomes == {"yes": {True}, "no": {False}, "inquire": {True, False}}[utterance.decision]
        assert not utterance.follow_up or can_matter(formula, known, utterance.follow_up[-2])


def test_a_verdict_quotes_only_what_decided_it_in_the_persons_words(reader):
    answer = reader.answer(GRANT, QUESTION, history=[(AGE, "I'm 45"), (CARER, "yes, my mum"), (OWNER, False)])
    assert answer.text == "Yes"
    assert [reason[1:5] for reason in answer.reasons] == [
        ("a carer", True, "turn 2", f"{CARER} yes, my mum"),
        ("do not own your home", True, "turn 3", f"{OWNER} No"),
    ]
    assert [unit.state for unit in answer.units] == ["contradiction", "entailment", "entailment"]


@pytest.mark.parametrize(
    ("text", "question", "history", "expected"),
    [
        (GRANT, QUESTION, [("Are you the owner of your own home?", True)], "No"),
        (GRANT, QUESTION, [("Are you under 60?", True)], CARER),
        (GRANT, QUESTION, [("Do you like cheese?", True)], AGE),
        (GRANT, QUESTION, [(OWNER, True), (OWNER.lower(), False)], AGE),
        ("", "Could I fish in the harbour today?", [("Do you have a rod licence?", True)], "Yes"),
        ("", "Could I fish in the harbour today?", [("Do you have a rod licence?", False)], "No"),
        ("", "Is there a bus to town?", [], "Irrelevant"),
        (GRANT, "Do I have to repay the grant?", [(AGE, True), (OWNER, False)], "Irrelevant"),
    ],
)
def test_questions_in_other_words_reach_their_rule_and_condition(reader, text, question, history, expected):
    assert reader.answer(text, question, history=history).text == expected


def test_an_answer_keeps_its_reasons_as_json(reader):
    def as_json(*history):
        fields = reader.answer(GRANT, QUESTION, history=history).to_dict()
        assert json.loads(json.dumps(fields)) == fields
        return fields

    refused, undecided = as_json((OWNER, "I do")), as_json((AGE, None), (CARER, False), (OWNER, False))
    assert (refused["text"], refused["rule"]["question"]) == ("No", QUESTION)
    assert [(r["holds"], r["settled_by"], r["words"]) for r in refused["reasons"]] == [
        (False, "turn 1", f"{OWNER} I do")
    ]
    assert (undecided["decision"], undecided["follow_up"], undecided["depends_on"]) == ("inquire", None, ["over 60"])


def test_a_text_that_the_rulebook_lacks_is_refused(reader):
    with pytest.raises(ClausewiseError, match="has no rule with the text"):
        reader.answer(GRANT.replace("60", "65"), QUESTION)


class ByWords:
    """Stands in for both models. It knows shared words and "not", and nothing of numbers."""

    def stems(self, text):
        return {word.stem for word in words_of(text) if word.is_content}

    def encode(self, texts):
        pass

    def vectors(self, texts):
        stems = sorted(set().union(*map(self.stems, texts)))
        rows = np.array([[1.0] + [stem in self.stems(text) for stem in stems] for text in texts])
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def probabilities(self, pairs):
        def state(fact, claim):
            return (
                2
                if not self.stems(claim) <= self.stems(fact)
                else int((" not " in f" {fact.lower()}") != (" not " in f" {claim.lower()}"))
            )

        return np.array([0.98 * np.eye(3)[state(*pair)] + 0.005 for pair in pairs]).reshape(-1, 3)


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        ("I own my home.", [None, False]),
        ("I am aged 72, and I do not own my home.", [True, True]),
        ("I am aged 59.", [False, None]),
        ("The weather is fine.", [None, None]),
        ("I own my home. I do not own my home.", [None, None]),
    ],
)
def test_a_scenario_settles_the_conditions_that_it_speaks_of(scenario, expected):
    claims = [Claim("Are you aged over 60?", "aged over 60", False), Claim(OWNER, "you do not own your home", True)]
    (findings,) = ScenarioReader(ByWords(), ByWords()).read([(scenario, claims)])
    assert [finding.holds for finding in findings] == expected


def test_a_scenario_is_cut_into_facts():
    assert facts_in("Sadly, I rent. I'm 70 and I live alone.") == ["Sadly, I rent.", "I'm 70", "I live alone."]
