"""Training examples: the rows of `labels/`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from clausewise.errors import ClausewiseError
from labeling.records import Utterance
from segmenter.units import Span

LEAST_EXAMPLES = 4
SCENARIO_SHARE = 0.8
"""About how many of ShARC's official rows have a scenario."""


class Example(NamedTuple):
    """One utterance with its labels: each unit's offsets and entailment state, and the span that it asks about."""

    utterance: Utterance
    units: Sequence[Span]
    entailment: Sequence[str | None] = ()
    span: Span | None = None
    tuning: bool = False
    settled_by_scenario: frozenset[int] = frozenset()
    """Indices of the units whose state comes from the evidence, or from the scenario's weak labels."""
    settled_by_history: frozenset[int] = frozenset()
    """Indices of the units whose state comes from a turn of the history."""
    augmentation: str | None = None

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """Return the example in a row of `labels/` or `augmented/`."""
        units = [(unit["start"], unit["end"]) for unit in row["units"]]
        span = None if row["span_start"] is None else (row["span_start"], row["span_end"])
        by_scenario, by_history = (
            frozenset(source["unit_index"] for source in row["sources"] if (source["origin"] == "history") == side)
            for side in (False, True)
        )
        utterance = Utterance.from_row(row)
        return cls(
            utterance, units, row["entailment"], span, row["tuning"], by_scenario, by_history, row.get("augmentation")
        )


def split_tuning(examples: Sequence[Example], description: str) -> tuple[list[Example], list[Example]]:
    """Return the examples to train on, and the tuning examples, which choose the checkpoint.

    Small data is all trained on. With too little, the error calls the examples by `description`.
    """
    if len(examples) < LEAST_EXAMPLES:
        raise ClausewiseError(
            f"Too little data to train on: the train split has {len(examples)} {description}, and at least "
            f"{LEAST_EXAMPLES} are needed. Add such dialogues. BuildLabels works on the data as it is."
        )
    train, tuning = ([example for example in examples if example.tuning == side] for side in (False, True))
    return (train, tuning) if len(train) >= max(LEAST_EXAMPLES, len(tuning)) else (list(examples), [])


def weighted_accuracy(examples: Sequence[Example], decisions: Sequence[str]) -> float:
    """Return the accuracy of `decisions`, one for each example, in percent.

    The examples that have a scenario weigh `SCENARIO_SHARE` together, however few they are.
    """
    correct_by_weight: dict[float, list[bool]] = {}
    for example, decision in zip(examples, decisions, strict=True):
        weight = SCENARIO_SHARE if example.utterance.scenario else 1 - SCENARIO_SHARE
        correct_by_weight.setdefault(weight, []).append(decision == example.utterance.decision)
    total = sum(weight * sum(correct) / len(correct) for weight, correct in correct_by_weight.items())
    return 100 * total / sum(correct_by_weight)


def texts_of(examples: Iterable[Example]) -> list[str]:
    """Return the distinct texts of the examples, for the vocabulary of a `tiny` model."""
    texts = {"yes no": None}
    for utterance, *_ in examples:
        texts |= dict.fromkeys([utterance.rule_text, utterance.question, utterance.scenario, utterance.follow_up or ""])
        texts |= dict.fromkeys(turn.question for turn in utterance.history)
    return list(texts)
