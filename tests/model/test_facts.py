"""A rulebook's facts: where they come from, what follows from them, and screening."""

import itertools
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
import yaml
from rulebooks import BENEFITS, OFFLINE

from clausewise.errors import ClausewiseError
from labeling.rulebook.simulation import simulate
from model import Reader

RENT_HELP, HARDSHIP = "Can I get the Senior Rent Allowance?", "Can I get a hardship payment?"
ASKS = {name: fact["question"] for name, fact in yaml.safe_load(BENEFITS.read_bytes())["facts"].items()}
TENANT = {"age": 70, "rents": True, "people": 3}


@pytest.fixture(scope="module")
def reader():
    return Reader.from_rulebook(BENEFITS, **OFFLINE)


def reader_of(tmp_path, book):
    (path := tmp_path / "rules.yaml").write_text(yaml.safe_dump(book))
    return Reader.from_rulebook(path, **OFFLINE)


def rule(name, conditions, logic):
    """Each of `conditions` is a test, or ends in a question mark."""
    listed = [{"id": i, "quote": "so", "question" if c.endswith("?") else "test": c} for i, c in conditions.items()]
    return {"id": name, "rule_text": f"If so, {name}.", "question": f"{name}?", "conditions": listed, "logic": logic}


DOMAINS = {"x": range(7), "n": range(1, 5), "b": (False, True), "c": ("red", "green", "blue")}
FACTS = {
    "x": {"type": "number", "max": 6, "question": "What is x?"},
    "n": {"type": "number", "min": 1, "max": 4, "question": "What is n?"},
    "b": {"type": "boolean", "question": "Is it b?"},
    "c": {"type": "choice", "choices": list(DOMAINS["c"]), "question": "Which c is it?"},
}
TABLES = {
    "t": {"by": "n", "values": {1: 2, 2: 3}, "each_more": 1},
    "u": {"by": "x", "values": dict(zip(range(7), (3, 1, 4, 1, 5, 2, 6), strict=True))},
}


def random_test(generator, depth=0):
    """Python reads these tests the same way, which gives the brute force."""
    if depth < 2 and generator.random() < 0.3:
        first, second = random_test(generator, depth + 1), random_test(generator, depth + 1)
        return generator.choice([f"({first} and {second})", f"({first} or {second})", f"not ({first})"])
    sides = generator.sample(["x", "n", "t", "u", "x + n", "2 * n - 1", "x / 2", *"12345"], 2)
    comparison = f" {generator.choice(['<', '<=', '>', '>=', '==', '!='])} ".join(sides)
    return generator.choice([comparison] * 4 + ["b", "c == 'red'", "c not in ['red', 'blue']", "1 < x <= 4"])


def random_logic(generator, depth=0):
    if depth > 1 or (depth and generator.random() < 0.6):
        return generator.choice("pqrs")
    parts = [random_logic(generator, depth + 1) for _ in range(3)]
    return generator.choice([{"all": parts[:2]}, {"any": parts}, {"not": parts[0]}, {"at_least": 2, "of": parts}])


def holds(logic, truths):
    if isinstance(logic, str):
        return truths[logic]
    if "not" in logic:
        return not holds(logic["not"], truths)
    count = sum(holds(part, truths) for part in [*logic.values()][-1])
    return count >= logic.get("at_least", len(logic["all"]) if "all" in logic else 1)


@pytest.mark.parametrize("seed", range(3))
def test_verdicts_and_questions_are_those_of_brute_force(tmp_path, seed):
    generator, domains = random.Random(seed), {**DOMAINS, "s": (False, True)}
    tests = [{name: random_test(generator) for name in "pqr"} for _ in range(25)]
    rules = [rule(f"r{n}", {**own, "s": "Is it s?"}, random_logic(generator)) for n, own in enumerate(tests)]
    reader = reader_of(tmp_path, {"facts": FACTS, "tables": TABLES, "rules": rules})
    asked_for = {fact["question"]: name for name, fact in FACTS.items()} | {"Is it s?": "s"}
    for own, written in zip(tests, rules, strict=True):
        compiled, verdicts = {name: compile(test, "", "eval") for name, test in own.items()}, {}
        for values in itertools.product(*domains.values()):
            world = dict(zip(domains, values, strict=True))
            world |= {"t": world["n"] + 1, "u": TABLES["u"]["values"][world["x"]]}
            truths = {name: eval(test, {}, world) for name, test in compiled.items()}
            verdicts[values] = holds(written["logic"], world | truths)
        for _ in range(6):
            known = {name: generator.choice(values) for name, values in domains.items() if generator.random() < 0.5}
            worlds = list(itertools.product(*([known[n]] if n in known else values for n, values in domains.items())))
            history = [("Is it s?", known.pop("s"))] if "s" in known else []
            answer = reader.answer("", written["question"], history=history, facts=known)
            possible = {verdicts[world] for world in worlds}
            assert answer.decision == ("inquire" if len(possible) > 1 else "yes" if True in possible else "no"), own
            if answer.decision == "inquire":
                place = list(domains).index(asked_for[answer.follow_up])
                others = {(world[:place], world[place + 1 :], verdicts[world]) for world in worlds}
                assert len(others) > len({other[:2] for other in others}), "it asked what cannot matter"


@pytest.mark.parametrize(
    ("reply", "decision"),
    [
        *((reply, "yes") for reply in (24000, "24,000", "£450 a week", "about 20k", "under 15k", "nothing")),
        *((reply, "no") for reply in ("£4,500 a month", "between 30k and 40k", "I earn £20k and my wife £10k")),
        *((reply, "inquire") for reply in ("about 24k", "20-30k", "2100", "$100 a week", "-5", "lots", True)),
    ],
)
def test_a_reply_settles_a_test_only_if_all_that_it_allows_is_on_one_side(reader, reply, decision):
    answer = reader.answer("", RENT_HELP, history=[(ASKS["income"], reply)], facts=TENANT)
    assert answer.decision == decision
    if decision == "inquire":
        assert answer.follow_up == f"{ASKS['income']} Please give an amount of GBP per year, 0 or more."
        history = [(ASKS["income"], reply), (answer.follow_up, "2100")]
        assert reader.answer("", RENT_HELP, history=history, facts=TENANT).decision == "yes"


def test_nobody_is_asked_a_third_time_or_after_saying_that_they_do_not_know(reader):
    second = reader.answer("", RENT_HELP, history=[(ASKS["age"], "200")]).follow_up
    for history in ([(ASKS["age"], "200"), (second, "old")], [(ASKS["age"], "no idea")], [(ASKS["age"], None)]):
        answer = reader.answer("", RENT_HELP, history=history, facts={"rents": True, "people": 1, "income": 0})
        assert (answer.text, len(answer.unread)) == ("It depends on “62 or older”.", len(history))


def test_the_caller_overrules_a_reply_and_a_later_reply_the_scenario(reader):
    def reason(scenario, replies, facts):
        history = [(ASKS["age"], reply) for reply in replies]
        found = reader.answer("", RENT_HELP, scenario, history, facts)
        assert not found.unread
        return found.reasons[0].holds, found.reasons[0].settled_by, found.reasons[0].probability == 1

    assert reason("I am 40.", [], {"age": None}) == (False, "scenario", False)
    assert reason("I am 40.", ["70"], {}) == (True, "turn 1", True)
    assert reason("", ["70", "sorry, 50"], {}) == (False, "turn 2", False)
    assert reason("I am 40.", ["50"], {"age": 70}) == (True, "facts", True)


def test_a_reason_shows_its_values_and_where_they_came_from(reader):
    (reason,) = reader.answer("", RENT_HELP, history=[(ASKS["income"], "£4,500 a month")], facts=TENANT).reasons
    assert reason.words == "income 54,000 a year, from “£4,500 a month”, is over 25,000 (limit for people 3, as given)"


def test_yes_or_no_narrows_a_fact_for_every_rule(reader):
    def decisions(*history):
        answers = reader.screen(history=history, facts={"rents": True, "people": 1, "income": 0}).answers
        return answers["rent_help"].decision, answers["bus_pass"].decision

    assert decisions(("Are you over 70?", True)) == ("yes", "yes")
    assert decisions(("Are you over 62?", "yes")) == ("yes", "inquire")
    assert decisions(("Are you over 60?", False), ("Are you under 18?", True)) == ("no", "yes")
    assert decisions(("Are you over 70?", False)) == decisions(("Is your wife over 70?", True)) == ("inquire",) * 2


@pytest.mark.parametrize(
    "facts",
    [
        *({"age": value} for value in ("70", True, -1, 200, float("nan"), float("inf"), 10**400, [70])),
        *({"people": 0}, {"people": 2.5}, {"rents": 1}, {"rents": "no"}, {"area": "Paris"}, {"moved": "3 May"}),
        *({"today": 2025}, {"agee": 70}, ["age"]),
    ],
)
def test_a_wrong_fact_is_refused_by_name(reader, facts):
    for call in (lambda: reader.answer("", HARDSHIP, facts=facts), lambda: reader.screen(facts=facts)):
        with pytest.raises(ClausewiseError, match="age" if isinstance(facts, list) else next(iter(facts))):
            call()


@pytest.mark.parametrize(
    ("reply", "decision"),
    [("2024-08-31", "yes"), ("27 August 2024", "no"), ("in August 2024", "inquire"), ("2 months ago", "yes")],
)
def test_dates_compare_with_the_callers_today(reader, reply, decision):
    facts = {"area": "old town", "today": date(2025, 2, 28)}
    answer = reader.answer("", "Can I get a moving grant?", history=[(ASKS["moved"], reply)], facts=facts)
    assert answer.decision == decision


@pytest.mark.parametrize(("test", "facts"), [("x / (n - 1) > 1", {"x": 3, "n": 1}), ("short > 1", {"n": 3})])
def test_a_test_with_no_value_stays_open(tmp_path, test, facts):
    tables = {"short": {"by": "n", "values": {1: 5, 2: 6}}}
    reader = reader_of(tmp_path, {"facts": FACTS, "tables": tables, "rules": [rule("r", {"p": test}, "p")]})
    assert reader.answer("", "r?", facts=facts).text == "It depends on “so”."


def test_decimals_are_exact(tmp_path):
    reader = reader_of(tmp_path, {"facts": FACTS, "rules": [rule("r", {"p": "x + 0.2 <= 0.3"}, "p")]})
    assert reader.answer("", "r?", facts={"x": 0.1}).decision == "yes"


def test_a_screening_asks_each_question_once_and_first_what_settles_most(tmp_path):
    rules = [
        rule("rare", {"p": "Do you keep bees?", "q": "x > 2"}, {"all": ["p", "q"]}),
        rule("one", {"p": "Do you keep goats?", "q": "b"}, {"all": ["p", "q"]}),
        rule("two", {"p": "do you keep GOATS?", "q": "not b"}, {"any": ["p", "q"]}),
        rule("three", {"q": "b"}, "q"),
    ]
    reader, history = reader_of(tmp_path, {"facts": FACTS, "rules": rules}), []
    replies = {"Is it b?": True, "Do you keep goats?": True, "Do you keep bees?": None, "What is x?": 5}
    while question := (screening := reader.screen(history=history)).follow_up:
        history.append((question, replies[question]))
    assert history == list(replies.items())
    texts = {name: answer["text"] for name, answer in screening.to_dict()["answers"].items()}
    assert texts == {"rare": "It depends on “so”.", "one": "Yes", "two": "Yes", "three": "Yes"}


def test_rules_with_no_id_are_screened_by_their_questions(tmp_path):
    rules = [rule(name, {"p": "Is it so?"}, "p") | {"question": "Can I?"} for name in "ab"]
    reader = reader_of(tmp_path, [{key: value for key, value in one.items() if key != "id"} for one in rules])
    assert list(reader.screen().answers) == ["Can I?", "Can I? (2)"]


@pytest.mark.parametrize(
    ("question", "found"),
    [
        *((question, "rent_help") for question in ("Can I get SRA?", "am i eligible for the sra scheme")),
        *((question, None) for question in ("Can I get SRA twice?", "Can I get DRA?", "What can I get?")),
    ],
)
def test_a_rule_is_found_by_its_own_abbreviation(reader, question, found):
    answer = reader.answer("", question)
    assert (answer.rule and answer.rule.id) == found


def test_simulated_scenarios_say_what_their_evidence_does(reader):
    """Read back, the words give each test the truth that it is labelled with."""
    rules = [reader.answerer.rules[name] for name in ("rent_help", "bus_pass", "hardship")]
    utterances, truths = [u for u in simulate(rules) if u.scenario], set()
    for utterance in utterances:
        answer = reader.answer(utterance.rule_text, utterance.question, utterance.scenario)
        read = [(unit.text, unit.state == "entailment") for unit in answer.units if unit.settled_by]
        by_numbers = [
            turn for turn in utterance.evidence if "rent" not in turn.question and "blind" not in turn.question
        ]
        assert [truth for _, truth in read] == [turn.answer for turn in by_numbers], utterance.scenario
        truths |= set(read)
    assert {truth for quote, truth in truths if "income" in quote} == {True, False}
    assert all(any(f"a {period}" in u.scenario for u in utterances) for period in ("week", "month", "year"))


def test_no_simulated_dialogue_asks_what_an_earlier_answer_implies(reader):
    for utterance in simulate([reader.answerer.rules["bus_pass"]]):
        assert sum(turn.answer for turn in utterance.history if "blind" not in turn.question) < 2


def test_threads_get_the_answers_that_they_would_alone(reader):
    def answer(income):
        return reader.answer("", RENT_HELP, facts={"age": 70, "rents": True, "income": income}).decision

    incomes, interval = range(14_900, 15_100), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(answer, incomes)) == ["yes" if income <= 15_000 else "inquire" for income in incomes]
    finally:
        sys.setswitchinterval(interval)


def test_a_bundle_takes_no_facts_and_cannot_screen(stored):
    reader = Reader.load(stored(2) / "factored")
    for call in (reader.screen, lambda: reader.answer("If so.", "Can I?", facts={"age": 70})):
        with pytest.raises(ClausewiseError, match="Only a rulebook's reader"):
            call()


@pytest.mark.parametrize(
    ("question", "answer"), [("Are you over 60 and single?", False), ("Are you under 19 or blind?", True)]
)
def test_an_answer_that_may_be_about_something_else_narrows_nothing(reader, question, answer):
    assert not reader.screen(history=[(question, answer)]).answers["rent_help"].reasons
    assert reader.screen("I am 70.", [(question, answer)]).answers["rent_help"].reasons[0].holds


def test_an_age_is_in_whole_years_and_as_of_the_callers_today(tmp_path):
    facts = {"age": {"type": "number", "question": ASKS["age"]}}
    reader = reader_of(tmp_path, {"facts": facts, "rules": [rule("a", {"p": "age <= 24"}, "p")]})
    for reply, today, decision in [
        ("24 and a half", None, "yes"),
        ("born in 1995", None, "no"),
        ("born in 1995", "2015-01-01", "inquire"),
    ]:
        assert reader.answer("", "a?", history=[(ASKS["age"], reply)], facts={"today": today}).decision == decision


def test_a_known_fact_answers_a_plain_question_about_it(tmp_path):
    facts = {"age": {"type": "number", "question": ASKS["age"]}, "b": FACTS["b"]}
    questions = {"old": "Are you over 62?", "so": "Is it b?", "both": "Are you over 18 and single?"}
    reader = reader_of(tmp_path, {"facts": facts, "rules": [rule(n, {"p": q}, "p") for n, q in questions.items()]})
    answers = reader.screen(facts={"age": 40, "b": True}).answers
    assert [answer.decision for answer in answers.values()] == ["no", "yes", "inquire"]


def test_a_long_list_of_choices_can_be_asked_for_again(tmp_path):
    facts = {"c": {**FACTS["c"], "choices": [f"well-known place {n}" for n in range(900)]}}
    reader = reader_of(tmp_path, {"facts": facts, "rules": [rule("a", {"p": "c == 'well-known place 7'"}, "p")]})
    history = [(FACTS["c"]["question"], "nowhere")]
    history.append((reader.screen(history=history).follow_up, "Well known place 7"))
    assert reader.screen(history=history).answers["a"].decision == "yes"


@pytest.mark.parametrize("arguments", [({"age": 70},), ("", [ASKS["age"], 70]), ("", {ASKS["age"]: 70})])
def test_arguments_of_another_shape_are_refused(reader, arguments):
    with pytest.raises(ClausewiseError, match=r"A (scenario|history) is"):
        reader.screen(*arguments)
