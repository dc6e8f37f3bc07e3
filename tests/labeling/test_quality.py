"""Measuring labels against gold, where a wrong label costs more than none."""

import pytest

from labeling.alignment.records import Alignment, Correction
from labeling.quality.diff import Labelling, judge
from labeling.quality.gold import accuracy_by_confidence
from labeling.quality.review import review_priority
from labeling.rule import Rule
from segmenter import segment

TEXT = "* own a boat\n* rent a flat"
BOAT, FLAT = (2, 12), (15, 26)
OUTCOMES = {"r": Alignment("Q", BOAT, 0), "w": Alignment("Q", FLAT, 1), "-": Alignment("Q")}


def judged(old, new, gold_spans=(BOAT,)):
    """Each letter is one rule text, whose question is labelled right (r), wrong (w) or not at all (-)."""
    rules = dict.fromkeys(map(str, range(len(old))), Rule(TEXT, segment(TEXT)))
    sides = [Labelling(rules, {str(n): {"Q": OUTCOMES[o]} for n, o in enumerate(side)}, {}, 0) for side in (old, new)]
    return judge(*sides, {rule: {"Q": Correction(gold_spans)} for rule in rules})


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("w" * 7 + "-" * 31 + "r" * 60, "w" * 18 + "r" * 80, "unclear"),
        ("-" * 12 + "r" * 60, "w" * 3 + "r" * 69, "unclear"),
        ("-" * 40 + "r" * 20, "w" * 2 + "r" * 58, "better"),
        ("w" * 12 + "r" * 40, "-" * 12 + "r" * 40, "better"),
        ("w" * 30 + "r" * 40, "-" * 40 + "r" * 30, "better"),
        ("w" * 5 + "r" * 40, "w" * 5 + "r" * 40, "unclear"),
    ],
)
def test_guessing_is_no_improvement_and_abstaining_on_wrong_labels_is(old, new, verdict):
    assert judged(old, new)["verdict"] == verdict
    assert judged(new, old)["verdict"] == {"better": "worse", "unclear": "unclear"}[verdict]


def test_any_label_is_wrong_where_the_text_states_no_such_condition():
    quality = judged("rw--", "----", gold_spans=())
    assert (quality["old"]["wrong_unit"], quality["old"]["net"], quality["new"]["wrong_unit"]) == (50, -100, 0)


def test_accuracy_against_coverage():
    levels = accuracy_by_confidence([(0.9, True), (0.92, True), (0.55, False), (None, None)])
    figures = {level["min_confidence"]: (level["coverage"], level["accuracy"]) for level in levels}
    assert (figures[0], figures[0.9], figures[0.95]) == ((75, 66.7), (50, 100), (0, None))


def test_review_goes_by_confidence_however_often_a_question_is_asked():
    asked = [(0.9, 1000), (0.4, 1), (None, 1), (0.4, 5)]
    ranked = sorted(asked, key=lambda pair: review_priority(Alignment("Q", confidence=pair[0]), pair[1]), reverse=True)
    assert ranked == [(None, 1), (0.4, 5), (0.4, 1), (0.9, 1000)]
