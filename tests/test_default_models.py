"""Floors for what users get: the default models, downloaded, on text that nothing was fitted to."""

import itertools
import json
import os
import random
from collections import Counter

import pytest
from rulebooks import by_quotes

from clausewise import ClausewiseError
from clausewise.networks.hub import model_folder
from clausewise.networks.text_models import SentenceEncoder
from labeling import Rule, SemanticLabeler, Utterance
from labeling.alignment.records import main_unit
from labeling.evidence.finding import Claim
from labeling.evidence.reader import EvidenceReader
from labeling.rulebook.drafting.drafts import Passage, draft_rule
from labeling.rulebook.drafting.second_reading import SecondReading
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from labeling.rulebook.formulas import as_data
from labeling.rulebook.logic import still_open, verdict
from labeling.semantic_models import EMBEDDING_MODEL, ENTAILMENT_MODEL, EVIDENCE_MODEL
from model import Reader
from model.readers.factored.shortlist import shortened
from model.settings import StudentSettings
from segmenter import segment

# One worker loads the models, once.
pytestmark = [pytest.mark.xdist_group("default models"), pytest.mark.usefixtures("default_models")]

GRANT = "You can get the grant if:\n* you are 16 or over\n* you have a job\n* you do not own a boat"


@pytest.fixture(scope="module")
def default_models():
    try:
        for name in (EMBEDDING_MODEL, ENTAILMENT_MODEL, EVIDENCE_MODEL):
            model_folder(name)
    except ClausewiseError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"The default models cannot be had. {error}")


def rows_of(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def test_paraphrases_reach_their_condition_and_other_questions_none():
    questions = ["Have you had your sixteenth birthday?", "Are you unemployed?", "Do you like cheese?"]
    alignments = SemanticLabeler().align(Rule(GRANT, segment(GRANT)), questions)
    assert [(a.unit_index, a.negated) for a in alignments.values()] == [(1, False), (2, True), (None, None)]


def test_a_rulebook_answers_its_question_in_other_words_and_no_other(tmp_path):
    condition = {"id": "job", "quote": "you have a job", "question": "Do you have a job?"}
    rule = {"rule_text": GRANT, "question": "Can I get the grant?", "conditions": [condition], "logic": "job"}
    (book := tmp_path / "rules.jsonl").write_text(json.dumps(rule))
    expected = {
        "Is the grant available to me?": "Yes",
        "Can I get the grant in cash?": "Irrelevant",
        "Can my mum get the grant?": "Do you have a job?",
    }
    answers = Reader.from_rulebook(book).answer_many([Utterance(GRANT, asked, "I have a job.") for asked in expected])
    assert [answer.text for answer in answers] == list(expected.values())


@pytest.mark.parametrize("model", [EVIDENCE_MODEL, ENTAILMENT_MODEL])
def test_near_misses_leave_a_condition_open(model):
    expected = {
        "I bought my flat in 2019.": True,
        "We rent from the council.": False,
        "My sister owns her home.": None,
        "I hope to buy a house.": False,
        "I own a car.": None,
        "Do I have to own my home?": None,
    }
    claims = [Claim("Do you own your home?", "you own your home", False)]
    read = EvidenceReader(model).scenarios([(scenario, claims) for scenario in expected])
    assert {scenario: finding.holds for scenario, (finding,) in zip(expected, read, strict=True)} == expected


def test_a_question_that_is_not_the_condition_settles_only_what_follows(tmp_path):
    text = "You can get help if you are 62 or older and you own your home."
    conditions = [
        {"id": "old", "quote": "62 or older", "question": "Are you 62 or older?"},
        {"id": "owner", "quote": "you own your home", "question": "Do you own your home?"},
    ]
    rule = {"rule_text": text, "question": "Can I?", "conditions": conditions, "logic": {"all": ["old", "owner"]}}
    (book := tmp_path / "rules.jsonl").write_text(json.dumps(rule))
    expected = {
        ("Are you 18 or older?", "Yes"): {},
        ("Are you 18 or older?", "No"): {"old": False},
        ("Do you own a car?", "Yes"): {},
        ("Do you own a car?", "No"): {},
        ("Do you want to own your home?", "Yes"): {},
        ("Is the property yours?", "Yes"): {"owner": True},
        ("Do you own your home?", "Yes sorry I mean no"): {"owner": False},
    }
    reader = Reader.from_rulebook(book)
    reasons = {turn: reader.answer(text, "Can I?", history=[turn]).reasons for turn in expected}
    assert {turn: {r.condition: r.holds for r in found} for turn, found in reasons.items()} == expected


@pytest.mark.parametrize(
    ("condition", "question", "after_yes"),
    [
        ("you get the Roof Grant", "Have you applied for the Roof Grant?", None),
        ("you get the Roof Grant", "Have you heard of the Roof Grant?", None),
        ("you get the Roof Grant", "Do you receive the Roof Grant?", True),
    ],
)
def test_a_near_copy_settles_only_what_it_says(condition, question, after_yes):
    text = f"You can get help if {condition}."
    assert SemanticLabeler().align(Rule(text, segment(text)), [question])[question].truth(True) is after_yes


def test_labels_on_pages(real_data):
    pages = {
        Rule(p["rule_text"], segment(p["rule_text"])): p for p in rows_of(real_data / "pages" / "rules.jsonl")[::2]
    }
    labeler, counts = SemanticLabeler(), Counter()
    labeler.read_ahead([(rule, [c["question"] for c in page["conditions"]]) for rule, page in pages.items()])
    for rule, page in pages.items():
        for condition in page["conditions"]:
            start, question = rule.text.index(condition["quote"]), condition["question"]
            wanted = main_unit(rule, (start, start + len(condition["quote"])))
            unit = labeler.align(rule, [question])[question].unit_index
            counts["right" if unit == wanted else "none" if unit is None else "wrong"] += 1
    assert counts["right"] >= 0.85 * counts.total() and counts["wrong"] <= 0.09 * counts.total(), counts


def test_replies(real_data):
    rows, counts = rows_of(real_data / "pages" / "replies.jsonl"), Counter()
    findings = EvidenceReader().replies((row["question"], row["reply"]) for row in rows)
    for row in rows:
        wanted, read = {"yes": True, "no": False}.get(row["answer"]), findings[row["question"], row["reply"]].holds
        counts["right" if read is wanted else "flipped" if {read, wanted} == {True, False} else "other"] += 1
    assert counts["right"] >= 0.89 * counts.total() and counts["flipped"] <= 0.02 * counts.total(), counts


def test_a_checked_rulebooks_verdicts_from_scenarios(real_data, tmp_path):
    pages, book = rows_of(real_data / "pages" / "rules.jsonl")[::2], tmp_path / "rules.jsonl"
    book.write_text("".join(json.dumps(page) + "\n" for page in pages))
    utterances = []
    for rule, leaning in itertools.product(sound_rules(read_rulebook(book), book), (0.9, 0.3)):
        draw, known = random.Random(rule.rule_text), {}
        while waiting := still_open(rule.logic, known):
            known[waiting[0]] = draw.random() < leaning
        scenario = " ".join(rule.condition(name).extras[str(holds).lower()] for name, holds in known.items())
        wanted = "yes" if verdict(rule.logic, known) else "no"
        utterances.append(Utterance(rule.rule_text, rule.question, scenario, decision=wanted))
    counts = Counter(
        "right" if answer.decision == utterance.decision else "asked" if answer.decision == "inquire" else "wrong"
        for utterance, answer in zip(utterances, Reader.from_rulebook(book).answer_many(utterances), strict=True)
    )
    assert counts["right"] >= 0.65 * counts.total() and counts["wrong"] <= 0.025 * counts.total(), counts


@pytest.mark.parametrize(
    ("text", "question", "logic"),
    [
        ("You still have to pay even if you stop trading.", "Must I keep paying?", "always"),
        ("Tenants do not automatically get a permit if they move.", "Will I get a permit?", "never"),
        (
            "You can get a permit if you live in the zone.\n\nYou cannot lend a permit to anyone.",
            "Can I lend my permit to a visiting friend?",
            "never",
        ),
        ("You can pay by card. You must be over 18.", "Can I pay by card?", "be over 18"),
        ("You cannot get a permit if you have a driveway.", "Can I get a permit?", {"not": "you have a driveway"}),
    ],
)
def test_a_draft_has_no_condition_only_where_the_text_answers_outright(text, question, logic):
    rule = draft_rule(Passage(text, question), SecondReading.of(ENTAILMENT_MODEL)).rule
    assert (by_quotes(rule) if rule.conditions else as_data(rule.logic)) == logic


def test_a_scenario_is_cut_down_to_the_sentences_that_bear_on_a_unit():
    told = "We bought our house in the spring. The weather has been awful."
    pairs = [(told, "I own my home"), (told, "I am registered blind")]
    short = shortened(pairs, SentenceEncoder.shared(StudentSettings.embedding_model))
    assert short == {pairs[0]: ("We bought our house in the spring.", "I own my home")}
