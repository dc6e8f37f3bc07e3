"""The protocol that a user's segmenter follows, in process."""

import pytest

from clausewise import ClausewiseError
from segmenter import SEGMENTERS, Segmenter, SegmenterSetup, segment
from segmenter.segmenters.making import make_segmenter

TEXTS = ["Apply if you rent. Then wait.", "Apply today"]


class FirstWord(Segmenter):
    def offsets(self, rule_texts):
        return [[(0, 3)] for _ in rule_texts]


def pieces(source, **setup):
    units = make_segmenter(source, SegmenterSetup(**setup)).units(TEXTS)
    return [[text[unit.start : unit.end] for unit in cut] for text, cut in zip(TEXTS, units, strict=True)]


@pytest.mark.parametrize("source", [FirstWord, FirstWord(), lambda text: iter([(0, 3)])])
def test_a_class_an_instance_and_a_function_give_completed_units(source):
    assert pieces(source) == [["Apply", "if you rent.", "Then wait."], ["Apply", "today"]]
    assert make_segmenter(source, SegmenterSetup()).edu_starts([["Apply", "right", "now"]]) == [[0, 1]]


def test_the_built_in_rules_cut_as_segment_does_and_can_be_subclassed():
    rules = SEGMENTERS.find("rules").load()
    for source in (rules, type("Mine", (rules,), {})):
        assert make_segmenter(source, SegmenterSetup()).units(TEXTS) == [segment(text) for text in TEXTS]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({}, "Mine needs a method offsets"),
        ({"offsets": lambda *_: [[(0, 5)]]}, "Mine gave 1 lists of offsets for 2"),
        ({"offsets": lambda *_: [[(0, 99)], []]}, r"Mine, on the rule text .*\(0, 99\) does not fit"),
        ({"units": lambda *_: [[(0, 9), (5, 12)], []]}, "overlap"),
        ({"offsets": lambda *_: 1 / 0}, r"Mine raised ZeroDivisionError.*test_own_segmenter\.py:\d+"),
        ({"create": classmethod(lambda *_: None)}, "should return the segmenter"),
    ],
)
def test_a_faulty_segmenter_is_told_what_is_wrong(members, message):
    with pytest.raises(ClausewiseError, match=message):
        pieces(type("Mine", (Segmenter,), members))


@pytest.mark.parametrize("source", [7, dict])
def test_what_is_no_segmenter_is_refused(source):
    with pytest.raises(ClausewiseError, match="should be a function from a rule text"):
        pieces(source)
