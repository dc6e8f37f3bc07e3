"""The factored reader's use of the logic that a rule's wording gives."""

import pytest

from labeling import Alignment, Rule
from labeling.alignment.rarity import Rarity
from model.history import AlignedTurn
from model.metrics.sharc import score_sharc
from model.readers.factored.boosting import Classifier
from model.readers.factored.combiner import Combiner
from model.readers.factored.cues import Cues
from model.readers.factored.dialogue_state import DialogueState
from model.readers.factored.logic import LogicProbabilities
from model.readers.factored.next_unit import next_unit_features
from segmenter import segment

TEXT = "You can join if you rent and one of these applies:\n* you farm\n* you fish\n\nYou can join unless you hunt."
RULE = Rule(TEXT, segment(TEXT))
UNIT = {
    word: next(iter(RULE.units_in((TEXT.index(word), TEXT.index(word) + 1))))
    for word in ("rent", "farm", "fish", "hunt")
}


def state(**answers):
    turns = [
        AlignedTurn(Alignment(w, (0, 1), unit_indices=[UNIT[w]], negated=w == "hunt"), a) for w, a in answers.items()
    ]
    logic = LogicProbabilities([0.5] * len(RULE.units), [0.25] * 4, 0.5)
    return DialogueState(Cues(RULE, "Can I join?", Rarity()), logic, turns, {})


@pytest.mark.parametrize(
    ("answers", "decision", "can_matter"),
    [
        ({"rent": True, "farm": True}, "inquire", ["hunt"]),
        ({"farm": False, "hunt": False}, "inquire", ["rent", "fish"]),
        ({"rent": True, "fish": True, "hunt": False}, "yes", []),
        ({"farm": True, "hunt": True}, "no", []),
    ],
)
def test_nested_logic_decides_and_says_what_can_still_matter(answers, decision, can_matter):
    combiner = Combiner(None, None, Classifier(4, [], ""), tree_weight=1.0)
    assert combiner.decide([state(**answers)])[0][0] == decision
    rows = next_unit_features(state(**answers))
    assert [word for word, index in UNIT.items() if rows[index]["can_matter"]] == can_matter


@pytest.mark.parametrize(("caution", "decision"), [(0.0, "yes"), (0.5, "inquire")])
def test_a_reader_that_is_torn_between_yes_and_no_asks(monkeypatch, caution, decision):
    monkeypatch.setattr(Classifier, "probabilities", lambda *_: [[0.4, 0.35, 0.25, 0.0]])
    assert Combiner(None, None, Classifier(4, [], ""), caution=caution).decide([state()])[0][0] == decision


def test_opposite_verdicts_are_counted_apart_from_other_mistakes():
    gold = {"a": "Yes", "b": "No", "c": "Yes", "d": "Do you farm?"}
    assert score_sharc(gold, {"a": "No", "b": "Do you fish?", "c": "Yes", "d": "No"})["opposite_verdicts"] == 25
