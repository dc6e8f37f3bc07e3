import pytest
from records import GRANT, OWNER, STUDENT

from labeling import Turn, Utterance, label
from labeling.dialogue.augment import KINDS, augment
from segmenter import rule_id
from segmenter.english.questions import retell

TEXT = f"{GRANT}\n* you live in town\n\nApply online."
(FOUND,) = label(
    [Utterance(TEXT, "Can I?", "", [Turn(OWNER, True), Turn(STUDENT, True)], [], "inquire", "Do you live in town?")]
)
ROW = {
    **FOUND.utterance._asdict(),
    "history": [turn._asdict() for turn in FOUND.utterance.history],
    "units": [unit._asdict() for unit in FOUND.units],
    "entailment": FOUND.entailment,
    "sources": [source._asdict() for source in FOUND.sources],
    "span_start": FOUND.span[0],
    "span_end": FOUND.span[1],
}


def meaning(row):
    units = [row["rule_text"][unit["start"] : unit["end"]] for unit in row["units"]]
    sources = {(units[source["unit_index"]], source["answer"]) for source in row["sources"]}
    return (
        dict(zip(units, row["entailment"], strict=True)),
        sources,
        row["rule_text"][row["span_start"] : row["span_end"]],
    )


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_changes_the_input_and_keeps_the_labels_with_their_words(kind, seed):
    (new,) = augment(ROW, [kind], ["My dog is brown."], seed)
    assert any(new[name] != ROW[name] for name in ("rule_text", "scenario", "history"))
    assert meaning(new) == meaning(ROW)
    assert new.get("rule_id", rule_id(TEXT)) == rule_id(new["rule_text"])
    for source in (source for source in new["sources"] if source["origin"] == "history"):
        unit, asked = new["units"][source["unit_index"]], new["history"][source["turn"]]["question"]
        assert asked.split()[-1].rstrip("?") in new["rule_text"][unit["start"] : unit["end"]]


def test_a_scenario_that_shares_words_with_the_rule_is_not_borrowed():
    assert not list(augment(ROW, ["unrelated_scenario"], ["I am a student."]))


@pytest.mark.parametrize(
    ("question", "answer", "told"),
    [
        ("Do you own your home?", True, "I own my home."),
        ("Are you a student?", False, "I am not a student."),
        ("Has your partner retired?", False, "My partner has not retired."),
        ("Student?", True, None),
    ],
)
def test_a_turn_is_retold_in_the_first_person(question, answer, told):
    assert retell(question, answer) == told
