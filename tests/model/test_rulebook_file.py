"""Reading and drafting."""

import json
from itertools import combinations

import pytest
import yaml
from commands import ROOT
from hypothesis import given
from hypothesis import strategies as st
from records import save
from rulebooks import RULEBOOK, by_quotes

from clausewise import ClausewiseError
from labeling.rulebook import solving
from labeling.rulebook.drafting.drafts import Passage, draft_rule
from labeling.rulebook.file.reading import parse_rulebook, read_rulebook, sound_rules
from labeling.rulebook.file.writing import rule_yaml
from labeling.rulebook.formulas import Gate
from labeling.rulebook.logic import still_open, verdict
from labeling.rulebook.redrafting import drafted_yaml


def rules_in(text):
    book = parse_rulebook(text, "file")
    assert not book.faults
    return sound_rules(book, "file")


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("quote: a carer", "quote: a career", 5, "not in the rule text. The nearest words are"),
        ("[age, carer]", "[age, carrer]", 7, "no condition's id. Did you mean 'carer'?"),
        ("{any: [age, carer]}", "age", 5, "can never matter: the logic leaves it out"),
        ("{any: [age, carer]}", "{any: [age, {all: [age, carer]}]}", 5, "same answer either way"),
        ("logic: licence", "logic: {any: [licence, {not: licence}]}", 11, "can never matter"),
        ("id: carer", "id: age", 5, "used twice"),
        ("{any:", "{either:", 7, "Write all, any, not or at_least"),
        ("negated: true", "negated: perhaps", 6, "true or false"),
        ("negated: true", "negate: true", 6, "would be ignored"),
        ("quote: over 60", "quote: over 60, or so", 4, "a comma cuts a text short"),
        ("negated: true", "is_negated: true", 6, "would be ignored"),
        ("negated: true", "isNegated: true", 6, "would be ignored"),
        ("negated: true", "ngated: yes", 6, "would be ignored"),
        ("negated: true", "opposite: true", 6, "would be ignored"),
        ('home?", negated: true', 'home? negated:true"', 6, "part of the question"),
        ("  logic: licence", "  logic: licence\n  all: [licence]", 13, "Put it inside the logic"),
        ("Can I fish in the harbour?", "Can I fish at quay no. #A2?", 9, 'since " #" begins a comment'),
        ("Can I fish in the harbour?", "Is the # of rods limited", 9, 'since " #" begins a comment'),
        ("Can I fish in the harbour?", f"Is quay # one {'very ' * 30}full?", 9, 'since " #" begins a comment'),
        ("negated: true", "negated:true", 6, "would be ignored"),
        ("  logic: licence", "  negated: true\n  logic: licence", 12, "in line with its condition's question"),
        ("  logic: licence", "  Negated: true\n  logic: licence", 12, "in line with its condition's question"),
        ("Can I fish in the harbour?", "Can I fish at quay #2?", 9, 'since " #" begins a comment'),
        ("Can I fish in the harbour?", "Can I fish at quay # 2?", 9, 'since " #" begins a comment'),
        ("own your home.", "own your home. #1 on the list goes first.", 1, 'since " #" begins a comment'),
        ("  logic: licence", "  logic: licence\n  Review: ask the harbour master", 13, "to review: ask the"),
        ("logic: licence", f"logic: {{all: [{', '.join(['licence'] * 2001)}]}}", 12, "over the limit of 2,000"),
        ("  logic: licence\n", "", 8, "has no 'logic'"),
        ('- rule_text: "You must', '  rule_text: "You must', 8, "Is a '-' missing"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_fault_is_named_with_its_line(old, new, line, message):
    first = parse_rulebook(RULEBOOK.replace(old, new), "file").faults[0]
    assert (first.line, message in first.message) == (line, True), first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RULEBOOK.replace("Can I get", "Note: can I get"), "line 2: the YAML is broken"),
        ("rule: []", "is a list"),
        ('{"rule_text": "a"}\n{"rule_text"', "line 2: the JSON is broken"),
        ("- &a {rule_text: x, logic: {not: *a}}", "contains itself"),
        (RULEBOOK.replace("logic: licence", "logic: !not licence"), "line 12: '!not' is a YAML tag"),
        (RULEBOOK.replace("logic: licence", "logic: ! licence"), "line 12: '!' is a YAML tag"),
        ("- {<<: a word, rule_text: x}", "<< should name other keys"),
        ("- " + "[" * 70 + "]" * 70, "nested over 60 deep"),
        ("- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "over 2,000,000 values"),
        ("{}\n" * 20_001, "20,001 rules, over the limit"),
    ],
    ids=lambda value: value[:40],
)
def test_a_file_that_is_no_rulebook_gets_one_message(text, message):
    with pytest.raises(ClausewiseError, match=message):
        parse_rulebook(text, "file")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("harbour?", "harbour? #2024 policy"),
        ("harbour?", "harbour  # Is this right?"),
        ("harbour?", "harbour? (rods only) # checked"),
        ("own your home.", "own your home # from page 3"),
        ("own your home.", "own your home. # See the leaflet."),
        ("  logic: licence", "  logic: licence\n  note: true\n  notes: x\n  not-before: May\n  negotiated: true"),
        ("  logic: licence", "  logic: licence\n  checked: !!timestamp 2024-03-05"),
        ("negated: true", "negated: true, negative: Sorry, reverse: see overleaf"),
    ],
)
def test_a_remark_or_a_key_of_ones_own_changes_nothing(old, new):
    assert old in RULEBOOK
    assert [rule.conditions for rule in rules_in(RULEBOOK.replace(old, new))] == [
        rule.conditions for rule in rules_in(RULEBOOK)
    ]


def test_a_quote_that_a_comment_cuts_short_is_named():
    text = (
        "- rule_text: 'Bring form #12.'\n  question: Can I?\n  logic: a\n  conditions:\n  - id: a\n    question: Q?\n"
    )
    assert not parse_rulebook(f"{text}    quote: form  # The blue one\n", "file").faults
    assert "cut short" in parse_rulebook(f"{text}    quote: form #12\n", "file").faults[0].message


def test_merge_keys_and_plain_tags_mean_what_they_do_in_yaml():
    text = RULEBOOK.replace("- {id: tenant,", "- &tenant {id: !!str tenant,")
    text = text.replace("- {id: licence,", "- {<<: *tenant, id: licence,")
    assert rules_in(text) == rules_in(json.dumps(yaml.safe_load(text)))
    assert rules_in(text)[1].conditions[0].negated


def test_logic_that_repeats_two_hundred_ids_is_worked_out():
    firsts, seconds = ([f"{letter}{n}" for n in range(100)] for letter in "ab")
    pairs = Gate("any", tuple(Gate("all", pair) for pair in zip(firsts, seconds, strict=True)))
    logic = Gate("all", (Gate("any", tuple(firsts)), pairs))
    assert still_open(logic, {"b7": False}) == [name for name in firsts + seconds if name not in ("a7", "b7")]
    assert verdict(logic, {"a3": True, "b3": True}) and verdict(logic, dict.fromkeys(seconds, False)) is False


def test_logic_too_tangled_to_work_out_is_refused(monkeypatch):
    monkeypatch.setattr(solving, "_MOST_STEPS", 1_000)
    seats = [[f"p{person}s{seat}" for seat in range(7)] for person in range(8)]
    alone = [Gate("not", (Gate("all", pair),)) for seat in zip(*seats, strict=True) for pair in combinations(seat, 2)]
    with pytest.raises(ClausewiseError, match="too tangled"):
        verdict(Gate("all", (*(Gate("any", tuple(choices)) for choices in seats), *alone)), {})


@given(st.lists(st.sampled_from(["rent", "", " ", "\t", "\xa0", "\u3000", "\x0c", "\x1c", "\u2028"]), max_size=5))
def test_a_line_of_any_spaces_is_written_so_that_it_reads_back(lines):
    text = "\n".join(["You can join if you farm.", *lines, "Call us."])
    written, *_ = drafted_yaml([Passage(text, "Can I?")], draft_rule)
    assert rules_in(written)[0].rule_text == text


@pytest.mark.parametrize("name", ["no", "on", "true", "null", "1", "010", "1e3", "12:30"])
def test_an_id_stays_a_word(name):
    rule = rules_in(RULEBOOK.replace("id: age", f"id: {name}").replace("[age,", f"[{name},"))[0]
    assert rule.conditions[0].id == name
    assert yaml.safe_load(rule_yaml(rule))[0]["logic"]["all"][0]["any"][0] == name


def test_every_way_of_saving_gives_the_same_rules(tmp_path):
    data = yaml.safe_load(RULEBOOK)
    contents = [
        RULEBOOK.replace("\n", "\r\n").encode("utf-8-sig"),
        RULEBOOK.encode("utf-16"),
        f"---\n# Mine\n{RULEBOOK}".replace("negated: true", "Negated: Yes").encode(),
        json.dumps(data, indent="\t").encode(),
        "\n\n".join(map(json.dumps, data)).encode(),
    ]
    for content in contents:
        assert sound_rules(read_rulebook(save(tmp_path / "rules", content)), "") == rules_in(RULEBOOK)


@pytest.mark.parametrize(
    ("text", "question", "logic"),
    [
        ("You can join if you rent or you are a student.", "Can I join?", {"any": ["you rent", "you are a student"]}),
        ("You cannot join if:\n* you rent\n* you farm", "Can I join?", {"not": {"any": ["you rent", "you farm"]}}),
        ("You can join if you live in or travel to Wales.", "Can I join?", "you live in or travel to Wales"),
        (
            "You can join if you hold a fixed or secured farm lease.",
            "Can I join?",
            "you hold a fixed or secured farm lease",
        ),
        ("You can join if you live in Wales, Spain or Peru.", "Can I join?", "you live in Wales, Spain or Peru"),
        ("You can join if orchards or butter pay your way.", "Can I join?", "orchards or butter pay your way"),
        ("You can join if you farm and you:\n* own a cow", "Can I join?", {"all": ["you farm", "own a cow"]}),
        ("You must pay the fee unless you farm.", "Do I have to pay the fee?", {"not": "you farm"}),
        ("You are exempt if you farm.", "Do I have to pay the fee?", {"not": "you farm"}),
        ("If you farm, you can join. Call us if you are lost.", "Can I join?", "you farm"),
        (
            "To join you must:\n* be 18\n* have one of these:\n  * a boat\n  * a van\n\nYou cannot join if you farm.",
            "Can I join?",
            {"all": ["be 18", {"any": ["a boat", "a van"]}, {"not": "you farm"}]},
        ),
    ],
)
def test_the_wording_gives_the_logic(text, question, logic):
    assert by_quotes(draft_rule(Passage(text, question)).rule) == logic


@pytest.mark.parametrize(
    ("text", "question", "negated"),
    [
        ("You can join if you do not own a car.", "Do you own a car?", True),
        ("You can join if your child lives in Wales.", "Does your child live in Wales?", False),
        ("You can join if you bought a boat.", "Did you buy a boat?", False),
        ("You can join if you’ve never been fined.", "Have you ever been fined?", True),
        ("To join, your witness must:\n* not be related to you", "Is your witness related to you?", True),
        ("You can join if you get one of these:\n* Harbour Credit", "Do you get Harbour Credit?", False),
    ],
)
def test_a_condition_gets_a_natural_question(text, question, negated):
    rule = draft_rule(Passage(text)).rule
    assert (rule.question, rule.conditions[0].question, rule.conditions[0].negated) == (
        "Can I join?",
        question,
        negated,
    )


@pytest.mark.parametrize(
    ("text", "question", "logic"),
    [
        ("We will pay you £50 if you farm.", "Will you pay me £50?", "you farm"),
        ("If you farm, we’ll deliver your books.", "Will you deliver my books?", "you farm"),
        ("We cannot collect your bin if you farm.", "Will you collect my bin?", {"not": "you farm"}),
        ("We will stop your payments if you farm.", "Will you stop my payments?", "you farm"),
        ("We will cancel a parking fine if you farm.", "Will you cancel a parking fine?", "you farm"),
    ],
)
def test_what_an_organisation_promises_is_a_rule(text, question, logic):
    rule = draft_rule(Passage(text)).rule
    assert (rule.question, by_quotes(rule)) == (question, logic)


@pytest.mark.parametrize(
    "text", ["Our office opens at nine. Call us if you are lost.", "We will write to you if you win."]
)
def test_a_section_that_decides_nothing_has_no_rule(text):
    assert draft_rule(Passage(text)) is None


WORDS = [*"you can cannot must not be if unless and or either rent a boat 60 no , . : ( ) [x](y) 😀 - who".split()]
WORDS += ["\n", "\n*", "\n##", '"', "#"]


@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=25).map(" ".join).filter(str.strip)
    | st.text(min_size=1).filter(str.strip)
)
def test_any_text_gives_a_sound_rule_that_keeps_it_exactly(text):
    text = text.replace("\r", "\n")
    written, *_ = drafted_yaml([Passage(text, "Can I?")], draft_rule)
    assert rules_in(written)[0].rule_text == yaml.safe_load(written)[0]["rule_text"] == text


def test_drafts_find_most_conditions_of_the_tuning_rules():
    rules = [json.loads(line) for line in (ROOT / "tuning" / "rules.jsonl").read_text().splitlines()]
    found = [
        any(
            gold["quote"] in c.quote or c.quote in gold["quote"]
            for c in draft_rule(Passage(rule["rule_text"], rule["question"])).rule.conditions
        )
        for rule in rules
        for gold in rule["conditions"]
    ]
    assert sum(found) > 0.9 * len(found)
