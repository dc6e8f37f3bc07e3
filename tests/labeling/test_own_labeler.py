"""The protocol that a user's labeller follows, in process."""

import json

import pytest

from clausewise import ClausewiseError
from labeling import LABELERS, Alignment, Correction, Labeler, Rule, TrainingData, Turn, Utterance, label
from labeling.alignment.labelers.storing import copy_labeler, fit_and_store, make_labeler, open_labeler
from segmenter import segment

TEXT = "You can get the grant if:\n\n* you are not a student\n* you own your home"
RULE, TRAIN = Rule(TEXT, segment(TEXT)), TrainingData(lambda: [TEXT])
STUDENT, OWNER = "Are you a student?", "Do you own your home?"


def span_of(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


class Students(Labeler):
    def locate(self, rule, question):
        return span_of("a student") if "student" in question else None


def students_with(**members):
    return type("Mine", (Students,), members)


@pytest.mark.parametrize(("entailment_rule", "state"), [("as-written", "contradiction"), ("paper", "entailment")])
def test_a_span_is_enough_for_labels_by_the_labellers_entailment_rule(entailment_rule, state):
    utterance = Utterance(TEXT, "Can I?", history=[Turn(STUDENT, True), Turn(OWNER, True)])
    (labelled,) = label([utterance], labeler=students_with(entailment_rule=entailment_rule)())
    assert labelled.entailment == ["neutral", state, "neutral"]
    assert 0 < labelled.alignments[STUDENT].confidence <= 1
    assert labelled.alignments[OWNER].span is None


@pytest.mark.parametrize("source", [Students, *(LABELERS.find(name).load() for name in LABELERS.names)])
def test_corrections_overrule_any_labeller(source):
    corrections = {STUDENT: Correction([span_of("own your home")], True), OWNER: Correction([])}
    student, owner = make_labeler(source).align(RULE, [STUDENT, OWNER], corrections=corrections).values()
    assert (student.unit_indices, student.negated, student.corrected) == ([2], True, True)
    assert (owner.span, owner.corrected) == (None, True)


def test_all_questions_are_prepared_in_one_batch():
    batches = []
    labeler = students_with(prepare=lambda self, batch: batches.append([(r.text, asked) for r, asked in batch]))()
    history = [Turn(STUDENT, True), Turn(OWNER, True)]
    label([Utterance(TEXT, "Can I?", history=history), Utterance("Apply now.", "Can I?")], labeler=labeler)
    assert batches == [[(TEXT, [STUDENT, OWNER]), ("Apply now.", [])]]


def test_saved_files_travel_with_the_labeller_and_change_its_description(tmp_path):
    class Remembers(Students):
        def fit(self, train):
            self.texts = "".join(train.rule_texts())
            return self

        def save(self, folder):
            (folder / "texts.txt").write_text(self.texts)
            return {"threshold": 3}

        def load(self, folder, saved):
            self.texts, self.saved = (folder / "texts.txt").read_text(), saved
            return self

    first, second, bundle = (tmp_path / name / "labeler.json" for name in ("first", "second", "bundle"))
    for description in (first, second, bundle):
        description.parent.mkdir()
    fit_and_store(Remembers(), TRAIN, "mine:Remembers", first)
    fit_and_store(Remembers(), TrainingData(lambda: ["Other."]), "mine:Remembers", second)
    assert first.read_bytes() != second.read_bytes()
    copy_labeler(first, bundle.parent)
    opened = open_labeler(bundle, Remembers)
    assert (opened.texts, opened.saved) == (TEXT, {"threshold": 3})
    with pytest.raises(ClausewiseError, match="mine:Remembers, which is not built in"):
        open_labeler(bundle)
    (bundle.parent / "labeler" / "texts.txt").unlink()
    with pytest.raises(ClausewiseError, match=r"texts\.txt is missing"):
        open_labeler(bundle, Remembers)


@pytest.mark.parametrize(("name", "entailment_rule"), [("combined", "as-written"), ("edit-distance", "paper")])
def test_a_released_description_opens(tmp_path, name, entailment_rule):
    (tmp_path / "labeler.json").write_text(json.dumps({"name": name, "rarity": {"texts": 9, "counts": {"home": 2}}}))
    labeler = open_labeler(tmp_path / "labeler.json")
    assert (labeler.name, labeler.entailment_rule) == (name, entailment_rule)
    assert name != "combined" or labeler.rarity.counts == {"home": 2}


def proposing(**fields):
    def propose(self, rule, questions, paths):
        return {STUDENT: self.place(rule, STUDENT, span_of("a student"))._replace(**fields)}

    return students_with(propose=propose)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (lambda rule_text, question: None, "goes in --functions"),
        (type("Empty", (Labeler,), {}), "Empty needs a method locate"),
        (students_with(align=lambda *_: {}), "Write propose instead"),
        (students_with(entailment_rule="simple"), "should be as-written or paper"),
        (students_with(__init__=lambda self, size: None), "Mine raised TypeError"),
        (students_with(fit=lambda *_: None), "Mine.fit should return the labeller"),
        (students_with(load=lambda *_: None), "Mine.load should return the labeller"),
        (students_with(save=lambda *_: {"words": {"a"}}), "suits JSON"),
        (students_with(save=lambda *_: {"name": "a"}), "has no key 'name'"),
        (students_with(locate=lambda *_: 1 / 0), r"Mine raised ZeroDivisionError.*test_own_labeler\.py:\d+"),
        (students_with(locate=lambda *_: (5, 999)), r"Mine gave \(5, 999\)"),
        (students_with(propose=lambda *_: []), "should propose a dict"),
        (students_with(propose=lambda *_: {}), "None, which is no Alignment"),
        (students_with(propose=lambda *_: {STUDENT: Alignment(OWNER)}), "the alignment of"),
        (proposing(span=(5, 999)), "in a text of 70 characters"),
        (proposing(unit_indices=[1, 7]), "do not match the span"),
        (proposing(confidence=80), "not from 0 to 1"),
        (proposing(votes=["mine"]), "not all a Vote"),
    ],
)
def test_a_faulty_labeller_is_told_what_is_wrong(tmp_path, source, message):
    with pytest.raises(ClausewiseError, match=message):
        fit_and_store(make_labeler(source), TRAIN, "mine:Mine", tmp_path / "labeler.json")
        open_labeler(tmp_path / "labeler.json", source).align(RULE, [STUDENT])
