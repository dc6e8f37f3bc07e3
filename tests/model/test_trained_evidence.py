"""A trained reader's verdict rests only on turns and scenarios that settle something."""

import pytest

from labeling import CombinedLabeler, Rule, Turn, Utterance
from model import Reader
from model.history import HistoryAligner
from segmenter import segment

TEXT, BEES = "You can join if you are over 62 and you keep bees.", ("Do you keep bees?", True)
IDLE = [("Do you like cheese?", True), ("Are you over 18?", True), ("Are you over 75?", False)]


def load(bundle):
    """The stored bundles' own segmenter and entailment model are too small to make sense of a text."""
    return Reader.load(
        bundle, device="cpu", segmenter=lambda text: [u[:2] for u in segment(text)], entailment_model="none"
    )


@pytest.mark.parametrize(("version", "name"), [(2, "factored"), (3, "discern")])
def test_a_turn_that_settles_nothing_changes_nothing(stored, version, name):
    reader = load(stored(version) / name)

    def answer(*history):
        found = reader.answer(TEXT, "Can I join?", history=history)
        return found.text, found.probability, [unit[:5] for unit in found.units]

    assert answer(BEES) != answer() != answer(("Are you over 75?", True))
    for idle in IDLE:
        assert answer(idle) == answer()
        assert answer(idle, BEES) == answer(BEES, idle) == answer(BEES)


def test_a_reason_has_the_turns_own_number_and_words(stored):
    history = [("Are you over 62?", "no idea"), IDLE[0], (BEES[0], "I sure do")]
    answer = load(stored(2) / "factored").answer(TEXT, "Can I join?", history=history)
    settled = [unit for unit in answer.units if unit.settled_by]
    assert {(unit.settled_by, unit.words) for unit in settled} == {("turn 3", "Do you keep bees? I sure do")}
    assert all(unit.probability < 1 for unit in settled)


def test_a_limit_is_settled_only_by_the_persons_own_number_in_the_limits_period(stored):
    reader = load(stored(2) / "factored")
    for condition, scenario, state in [
        ("if you are 62 or older", "My husband is 70.", "neutral"),
        ("if you are 62 or older", "I am 70.", "entailment"),
        ("unless you are 62 or older", "I am 70.", "contradiction"),
        ("if your income is $50,000 or less a year", "My income is $4,500 a month.", "contradiction"),
    ]:
        units = reader.answer(f"You can join {condition}.", "Can I join?", scenario).units
        assert [unit.state for unit in units if "or " in unit.text] == [state], scenario


@pytest.mark.parametrize(("joiner", "is_seen"), [("or", True), ("and", False)])
def test_a_question_over_several_units_counts_if_it_joins_them_as_the_rule_does(joiner, is_seen):
    text = f"You can join if you keep bees {joiner} you grow apples."
    utterance = Utterance(text, "Can I join?", history=[Turn("Do you keep bees or do you grow apples?", True)])
    assert bool(HistoryAligner(CombinedLabeler()).settling(Rule(text, segment(text)), utterance)) == is_seen
