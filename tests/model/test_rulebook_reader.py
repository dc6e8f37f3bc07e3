"""A rulebook's reader keeps to the logic."""

import json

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
from labeling.rulebook.formulas import as_data
from labeling.rulebook.logic import verdict, without_needless
from labeling.rulebook.rules import BookRule, Condition
from labeling.rulebook.simulation import simulate
from model import Reader
from model.certainty import rounded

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


def asking(tmp_path, *questions):
    """Return a function from a history to the answer of a rule that needs Yes to all the questions."""
    listed = [{"id": name, "quote": f"Fact {name}", "question": q} for name, q in zip(IDS, questions, strict=False)]
    rule = {"rule_text": TEXT, "question": "Well?", "conditions": listed, "logic": {"all": [c["id"] for c in listed]}}
    reader = Reader.from_rulebook(save(tmp_path / "rules.jsonl", json.dumps(rule)), **OFFLINE)
    return lambda *history: reader.answer(TEXT, "Well?", history=history)


@pytest.mark.parametrize(
    ("own", "asked", "if_yes", "if_no"),
    [
        ("Are you 62 or older?", "Are you 18 or older?", None, False),
        ("Are you 62 or older?", "Are you aged over 75?", True, None),
        ("Are you 62 or older?", "Are you under 18?", False, None),
        ("Are you 62 or older?", "Are you under 62?", False, True),
        ("Are you 62 or older?", "Is your partner over 75?", None, None),
        ("Is your income under £20,000 a year?", "Is your income under £1,000 a month?", True, None),
        ("Is your income under £20,000?", "Is your rent under £1,000?", None, None),
        ("Do you have a child under 16?", "Do you have a child under 5?", True, None),
        ("Do you have a child over 10?", "Do you have a child under 5?", None, None),
        ("Are you or your partner over 66?", "Are you or your partner under 30?", None, None),
        ("Is it under £500?", "Is it under £100?", None, None),
    ],
)
@pytest.mark.parametrize("is_also_a_condition", [False, True])
def test_a_turn_settles_another_limit_only_as_follows(tmp_path, own, asked, if_yes, if_no, is_also_a_condition):
    answer = asking(tmp_path, own, *[asked] * is_also_a_condition)
    for reply, holds in ((True, if_yes), (False, if_no)):
        unit = answer((asked, reply)).units[0]
        assert unit.state == {True: "entailment", False: "contradiction", None: "neutral"}[holds]
        assert holds is None or unit.probability < 1


def test_a_turn_that_settles_nothing_neither_erases_nor_stands_for_the_question(tmp_path):
    answer = asking(tmp_path, "Are you over 18?", "Are you over 62?")
    assert answer(("Are you over 75?", True)).text == "Yes"
    for idle in (("Are you over 75?", False), ("Are you over 75?", None), ("Are you over 16?", True)):
        assert answer(idle).follow_up == "Are you over 18?"
        assert answer(("Are you over 62?", True), idle).text == "Yes"


@pytest.mark.parametrize(
    ("question", "scenario", "history", "is_certain"),
    [
        (QUESTION, "", [], True),
        (QUESTION, "", [(AGE, True), (OWNER, "no")], True),
        (QUESTION, "", [(AGE, None)], True),
        (QUESTION, "", [(AGE, True), ("Are you over 75?", True), (OWNER, False)], True),
        (QUESTION, "I like cheese.", [], False),
        (QUESTION, "", [(AGE, "I'm 70")], False),
        (QUESTION, "", [(AGE, "I'm 70"), (OWNER, False)], False),
        (QUESTION, "", [(AGE, "purple monkey")], False),
        (QUESTION, "", [("Are you the owner of your own home?", True)], False),
        ("Am I eligible?", "", [(OWNER, True)], False),
        ("Is there a bus to town?", "", [], False),
    ],
)
def test_only_what_was_said_outright_is_certain(reader, question, scenario, history, is_certain):
    assert (reader.answer(GRANT, question, scenario, history).probability == 1) == is_certain


def test_rounding_makes_nothing_certain():
    assert [rounded(0.9996, 3), rounded(0.9996, 2), rounded(1, 3), rounded(0.1234, 3)] == [0.999, 0.99, 1, 0.123]


@pytest.mark.parametrize("text", [GRANT, ""])
@pytest.mark.parametrize(
    "question",
    ["Do I have to pay the grant back?", "How much is the grant?", "Can I appeal about the grant?",
     "Can I get the grant twice?", "Is the grant taxed?", "Do I need to apply for the grant?", "When can I get it?"],
)  # fmt: skip
def test_another_question_about_the_rule_gets_no_verdict(reader, text, question):
    assert reader.answer(text, question, history=[(OWNER, True)]).text == "Irrelevant"


@pytest.mark.parametrize(
    "question", ["Am I eligible?", "do i qualify", "can my mum get it", "I'm 70. Could I claim the grant, please?"]
)
def test_the_rules_question_in_plain_other_words_is_answered(reader, question):
    assert reader.answer(GRANT, question, history=[(OWNER, True)]).text == "No"


@pytest.mark.parametrize("own", ["Am I eligible?", "Can I get the grant?"])
def test_a_question_may_name_what_only_the_rule_text_names(tmp_path, own):
    text = "You can get a grant for a new boiler if you own your home."
    condition = {"id": "a", "quote": "you own your home", "question": OWNER}
    rule = {"rule_text": text, "question": own, "conditions": [condition], "logic": "a"}
    reader = Reader.from_rulebook(save(tmp_path / "rules.jsonl", json.dumps(rule)), **OFFLINE)
    asked = ["Do I qualify for the boiler grant?", "Can I get a home grant?", "Can I get the boiler grant twice?"]
    assert [reader.answer(text, question).text for question in asked] == [OWNER, "Irrelevant", "Irrelevant"]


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
