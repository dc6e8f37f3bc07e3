"""A draft has the text's logic, or says how far it can be trusted."""

import json

import pytest
from commands import ROOT
from rulebooks import OFFLINE, QUESTION, RULEBOOK, by_quotes

from labeling.rulebook.checking import all_faults
from labeling.rulebook.drafting.comparing import is_right
from labeling.rulebook.drafting.drafts import Passage, checked_against_text, draft_rule
from labeling.rulebook.file.reading import parse_rulebook, read_rulebook, sound_rules
from labeling.rulebook.redrafting import drafted_yaml
from model import Reader
from pipelines.cli import main

OPENING = "You can get the grant if you rent."
TABLE = """You can get heat help if you are 60 or older and your household income is within the limit below.

| Household size | Monthly income |
|---|---|
| 1 | $1,500 |
| 2 | $2,000 |
| Each additional person | +$500 |"""


def drafted(text, question=QUESTION):
    return draft_rule(Passage(text, question)).rule


def reader_of(tmp_path, text):
    (path := tmp_path / "rules.yaml").write_text(text, encoding="utf-8")
    return Reader.from_rulebook(path, **OFFLINE)


@pytest.mark.parametrize(
    ("sentence", "logic"),
    [
        ("You get priority if you farm.", "you rent"),
        ("You can still get it if you farm.", "you rent"),
        ("It is not open to farmers.", {"all": ["you rent", {"not": "farmers"}]}),
        ("A licence is required.", {"all": ["you rent", "A licence"]}),
        ("Farmers must also be insured.", {"all": ["you rent", {"any": [{"not": "Farmers"}, "be insured"]}]}),
        ("This does not apply if you farm.", {"all": ["you rent", {"not": "you farm"}]}),
        ("This requirement does not apply if you farm.", {"any": ["you rent", "you farm"]}),
        ("You cannot own a boat.", {"all": ["you rent", {"not": "own a boat"}]}),
        ("If you are not eligible, you may qualify for other programs.", "you rent"),
        ("You can also apply by mail if you farm.", "you rent"),
        ("The same goes for farmers.", {"any": ["you rent", "farmers"]}),
    ],
)
def test_a_further_sentence_has_its_own_role_and_scope(sentence, logic):
    assert by_quotes(drafted(f"{OPENING} {sentence}")) == logic


def test_most_of_the_hard_tuning_rules_are_drafted_rightly():
    rules = sound_rules(read_rulebook(ROOT / "tuning" / "drafts.jsonl"), "")
    assert sum(is_right(drafted(rule.rule_text, rule.question), rule) for rule in rules) >= 0.85 * len(rules)


def test_comparing_tells_other_logic_apart():
    (rule, _), others = sound_rules(parse_rulebook(RULEBOOK, ""), ""), []
    for logic in ("{all: [age, carer, tenant]}", "{any: [age, carer]}", "{all: [tenant, {any: [carer, age]}]}"):
        others.append(
            parse_rulebook(RULEBOOK.replace("{all: [{any: [age, carer]}, tenant]}", logic), "").entries[0].rule
        )
    assert [is_right(other, rule) for other in others] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        (
            "You qualify if you can answer yes to all of these:\n* Are you 62 or older?\n* Do you rent?",
            ["Are you 62 or older?", "Do you rent?"],
        ),
        ("The club is open to children aged 16 or younger.", ["Is your child aged 16 or younger?"]),
        ("Open to anyone aged 18 or younger.", ["Are you aged 18 or younger?"]),
        (
            "Who can join\n\n* Age: 16 to 21\n* Income: under $900\n* Cost: free",
            ["Are you 16 to 21?", "Is your income under $900?"],
        ),
        ("The grant is not available to landlords.", ["Are you a landlord?"]),
        (
            "Employees must:\n* give you notice\n* be over 18",
            ["Do employees give you notice?", "Are employees over 18?"],
        ),
        (
            "You qualify if your son leaves school and either:\n* joins a course\n* starts a job",
            ["Does your son leave school?", "Does your son join a course?", "Does your son start a job?"],
        ),
        (
            "You qualify if you have a food, drink or travel allowance.",
            ["Do you have a food, drink or travel allowance?"],
        ),
    ],
)
def test_a_condition_with_no_if_is_asked_of_the_right_person(text, questions):
    assert [condition.question for condition in drafted(text, "Am I eligible?").conditions] == questions


@pytest.mark.parametrize("rest", [" you own a boat.", " you:\n- own a boat"])
def test_a_phrase_of_time_is_no_condition_and_goes_into_the_question(rest):
    (condition,) = drafted(f"You can get the grant if, on the day your claim is made,{rest}").conditions
    assert condition.question == "Do you own a boat on the day your claim is made?"


def test_an_unused_sentence_is_listed_and_lowers_the_certainty_as_far_as_it_may_matter():
    sentences = ["Call us for a form.", "Being a lodger counts as an exception to the eligibility rules."]
    plain, advised, doubtful = (drafted(f"{OPENING} {more}".strip()) for more in ("", *sentences))
    assert [rule.extras.get("unused") for rule in (plain, advised, doubtful)] == [None, sentences[:1], sentences[1:]]
    assert plain.certainty == advised.certainty > 0.85 and doubtful.certainty < 0.5


@pytest.mark.parametrize(
    ("keys", "decision", "is_draft"),
    [
        ("checked: false\n  certainty: 0.4", "inquire", True),
        ("checked: No\n  certainty: 0.8", "no", True),
        ("checked: true\n  certainty: 0.1", "no", False),
        ("certainty: 0.1", "no", False),
    ],
)
def test_an_uncertain_draft_gives_no_verdict_and_any_draft_says_that_it_is_one(
    tmp_path, capsys, keys, decision, is_draft
):
    reader = reader_of(tmp_path, RULEBOOK.replace("  conditions:", f"  {keys}\n  conditions:", 1))
    history = [("Do you own your home?", True)]
    for answer in (reader.answer("", QUESTION, history=history), reader.screen(history=history).answers[QUESTION]):
        assert (answer.decision, answer.follow_up, bool(answer.to_dict()["notice"])) == (decision, None, is_draft)
        assert (answer.probability < 1) == is_draft or decision == "inquire"
        assert ("“over 60”" in answer.text and "needs a person's check" in answer.text) == (decision == "inquire")
    assert main(["rules", "check", str(tmp_path / "rules.yaml")]) == 0
    assert ("is sound" in capsys.readouterr().out) != is_draft


def test_a_rule_may_have_no_condition(tmp_path):
    rules = [
        {"rule_text": "So it is.", "question": f"{word}?", "conditions": [], "logic": word}
        for word in ("always", "never")
    ]
    reader = reader_of(tmp_path, json.dumps(rules))
    assert [reader.answer("", rule["question"], "I am 9.", [("Is it so?", True)]).text for rule in rules] == [
        "Yes",
        "No",
    ]
    assert main(["rules", "page", str(tmp_path / "rules.yaml"), "--output", str(tmp_path / "rules.html")]) == 0


def test_sections_share_facts_and_a_table_gives_its_limits(tmp_path):
    texts = [TABLE, "You can get a fare card if you are not over 25 and you earn under $400 a week."]
    written = drafted_yaml([Passage(text) for text in texts], draft_rule).text
    book, reader = parse_rulebook(written, ""), reader_of(tmp_path, written)
    assert not all_faults(book) and set(book.facts) == {"age", "people", "household_income", "income"}
    for facts, decisions in [
        ({"age": 60, "people": 4, "household_income": 36_000}, ["yes", "no"]),
        ({"age": 60, "people": 4, "household_income": 36_001}, ["no", "no"]),
        ({"age": 25, "income": 20_799}, ["no", "yes"]),
    ]:
        answers = {answer.rule.rule_text: answer.decision for answer in reader.screen(facts=facts).answers.values()}
        assert [answers[text] for text in texts] == decisions
    again = drafted_yaml([Passage(text.replace("25", "30")) for text in texts], draft_rule, book).text
    assert "age > 30" in again and not [
        fault for fault in all_faults(parse_rulebook(again, "")) if "review" not in fault.message
    ]


@pytest.mark.parametrize(
    "condition", ["you earn over $900 a month from letting", "you were under 16", "your partner is over 60"]
)
def test_a_limit_on_something_else_stays_a_question(condition):
    assert not draft_rule(Passage(f"You can get the grant if {condition}.")).with_tests.tests


def test_another_drafters_rule_is_certain_only_as_far_as_the_text_bears_it_out():
    rule = sound_rules(parse_rulebook(RULEBOOK, ""), "")[0]
    other = parse_rulebook(RULEBOOK.replace("{all: [{any", "{any: [{any"), "").entries[0].rule
    agreeing, differing = (checked_against_text(r, Passage(r.rule_text), None).rule for r in (rule, other))
    assert agreeing.gives_verdicts and not differing.gives_verdicts


@pytest.mark.parametrize(
    ("text", "question", "logic"),
    [
        (
            "You must pay if you answer yes to any of these:\n- Do you farm?\n- Do you fish?",
            "Do I have to pay?",
            {"any": ["Do you farm?", "Do you fish?"]},
        ),
        ("You must not own a home or be a student.", QUESTION, {"all": ["not own a home", {"not": "be a student"}]}),
        (
            "Eligibility requirements:\n- 18 or older\n- City resident",
            QUESTION,
            {"all": ["18 or older", "City resident"]},
        ),
        (
            "You must meet all of these:\n- Be 18\n- Be a citizen, or\n- Be a refugee",
            QUESTION,
            {"all": ["Be 18", {"any": ["Be a citizen", "Be a refugee"]}]},
        ),
        (
            "You must be 62 or older (55 or older if you farm).",
            QUESTION,
            {"any": ["be 62 or older", {"all": ["55 or older", "you farm"]}]},
        ),
        (
            "You qualify if you are 65 or you are 18 and have a boat.",
            QUESTION,
            {"any": ["you are 65", {"all": ["you are 18", "have a boat"]}]},
        ),
        ("You qualify if the shop is either empty or let.", QUESTION, {"any": ["empty", "let"]}),
        ("You qualify if the cost of either A or B is low.", QUESTION, "the cost of either A or B is low"),
        (
            "You can appeal if:\n- the sign was hidden\n- you did not park",
            "Can I appeal?",
            {"any": ["the sign was hidden", "you did not park"]},
        ),
        (
            "You can appeal if:\n- you are the owner\n- you paid the fee",
            "Can I appeal?",
            {"all": ["you are the owner", "you paid the fee"]},
        ),
        (
            "To renew, you can:\n- use the app\n- post a form\n\nYou cannot renew if you owe a fee.",
            "Can I renew?",
            {"not": "you owe a fee"},
        ),
    ],
)
def test_a_list_or_a_clause_is_joined_as_it_is_meant(text, question, logic):
    assert by_quotes(drafted(text, question)) == logic


@pytest.mark.parametrize(
    ("later", "is_condition"),
    [
        ("You must also be over 18.", True),
        ("You cannot get the grant if you own a boat.", True),
        ("Receipts must be kept for a year.", False),
        ("You can get the grant while you are still at school.", False),
        ("You can spend it on:\n\n* paint\n* carpets", False),
    ],
)
def test_what_happens_once_someone_qualifies_is_no_condition(later, is_condition):
    assert len(drafted(f"{OPENING}\n\n{later}").conditions) == 1 + is_condition


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("Monthly income", header) for header in ("Monthly benefit", "Maximum rent", "Minimum income")),
        ("$1,500", "$1,000 - $1,500"),
        ("| 2 |", "| 2 or more |"),
        ("within the limit", "at least the amount"),
    ],
)
def test_only_a_whole_table_of_ceilings_on_income_becomes_one(old, new):
    draft = draft_rule(Passage(TABLE.replace(old, new), QUESTION))
    assert not draft.with_tests.facts[1:]


def test_check_names_a_table_that_the_text_has_left_behind():
    written = drafted_yaml([Passage(TABLE)], draft_rule).text
    (fault,) = all_faults(parse_rulebook(written.replace("$1,500", "$1,600"), ""))
    assert "does not have the amounts" in fault.message


@pytest.mark.parametrize("text", ["It is open to s.", f"You qualify if you rent {'unless you own ' * 25}it."])
def test_an_odd_text_still_gives_a_file_that_can_be_read(text):
    assert sound_rules(parse_rulebook(drafted_yaml([Passage(text, QUESTION)], draft_rule).text, ""), "")
