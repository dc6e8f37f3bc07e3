"""What a reader may return, and the message for what it may not."""

import numpy as np
import pytest

from clausewise import ClausewiseError, Job
from model import Case, Logic, Runtime, UnitState, Verdict
from model.user_decider import UserDecider, train_user_decider
from model.verdicts import checked_verdicts

ROW = {
    "rule_text": "You qualify if you farm.",
    "question": "Do I qualify?",
    "scenario": "",
    "history": [{"question": "Do you farm?", "answer": True}],
    "units": [{"start": 0, "end": 11}, {"start": 12, "end": 24}],
}
CASE = Case.from_row(ROW)


def test_short_forms_and_numpy_values_become_plain_verdicts():
    full = Verdict(np.str_("no"), np.float32(0.5), np.array(["neutral", "contradiction"]), span=np.array([12, 24]))
    bare, checked = checked_verdicts("mine", ["Yes", full], [CASE, CASE])
    assert bare == Verdict("yes", 1.0, [])
    assert checked.units[1] == UnitState(12, 24, "if you farm.", "contradiction", 1.0)
    assert [type(value) for value in (checked.decision, checked.probability, *checked.span)] == [str, float, int, int]


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (None, "returned None from decide"),
        ("yes", "should return a list"),
        (Verdict("yes"), "should return a list"),
        (["yes", "no"], "given 1 cases and returned 2"),
        ([2], "'Do I qualify\\?': it is 2"),
        (["maybe"], "the decision is 'maybe', and should be one of yes, no, inquire, irrelevant"),
        *(([Verdict("yes", bad)], "the probability is") for bad in (80, -0.1, float("nan"), None, "0.5", [0.2, 0.8])),
        ([Verdict("yes", units=["neutral"])], "each of the rule text's 2 units"),
        ([Verdict("yes", units=["neutral", "true"])], "the state of unit 1 is 'true'"),
        ([Verdict("yes", units=[UnitState(0, 5, "", "neutral", 1), "neutral"])], r"should be \(0, 11\)"),
        *(([Verdict("inquire", follow_up=bad)], "follow_up is") for bad in (" ", "Yes", 3)),
        *(([Verdict("inquire", span=bad)], "span is") for bad in ((3, 99), (4, 4), (0.0, 3.0), "if", 7)),
        ([Verdict("inquire", next_units={2: 0.5})], "next_units is"),
        ([Verdict("yes", logic=Logic([1], "most", "yes"))], "logic.combination is 'most'"),
    ],
)
def test_a_malformed_answer_is_refused_by_field(returned, message):
    with pytest.raises(ClausewiseError, match=f"The reader mine .*{message}"):
        checked_verdicts("mine", returned, [CASE])


class Sound:
    @classmethod
    def load(cls, folder, runtime):
        return cls()

    def decide(self, cases):
        return (case.utterance.utterance_id or "yes" for case in cases)


def use(decider_class, folder):
    train_user_decider(decider_class, "mine", [ROW], folder, Job())
    case = CASE._replace(utterance=CASE.utterance._replace(utterance_id="u1"))
    return UserDecider(decider_class, "mine", folder, Runtime("cpu", None)).decide([case])


def test_a_reader_needs_no_training_may_yield_and_sees_no_id(tmp_path):
    assert use(Sound, tmp_path) == ["yes"]


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"decide": None}, "has no decide"),
        ({"train": classmethod(lambda *_: np.ones(2).mean(5))}, r"AxisError.* in train, at .*test_verdicts.py:\d+"),
        ({"train": lambda self, rows, folder, job: None}, "are class methods"),
        ({"load": classmethod(lambda *_: None)}, "returned a NoneType from load"),
        ({"load": classmethod(lambda *_: {}["weights"])}, r"KeyError\('weights'\) in load"),
        ({"decide": lambda self, cases: (1 / 0 for _ in cases)}, "ZeroDivisionError.* in decide"),
    ],
)
def test_a_fault_in_a_users_reader_says_where(tmp_path, methods, message):
    with pytest.raises(ClausewiseError, match=f"The reader mine .*{message}"):
        use(type("Faulty", (Sound,), methods), tmp_path)
