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
    utterance: Utterance
    units: Sequence[Span]
    entailment: Sequence[str | None] = ()
    span: Span | None = None
    tuning: bool = False
    told: frozenset[int] = frozenset()
    """The units that the scenario settles."""
    answered: frozenset[int] = frozenset()
    """The units that the history settles."""
    augmentation: str | None = None

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        units = [(unit["start"], unit["end"]) for unit in row["units"]]
        span = None if row["span_start"] is None else (row["span_start"], row["span_end"])
        told, answered = (
            frozenset(source["unit_index"] for source in row["sources"] if source["origin"] == origin)
            for origin in ("evidence", "history")
        )
        utterance = Utterance.from_row(row)
        return cls(utterance, units, row["entailment"], span, row["tuning"], told, answered, row.get("augmentation"))


def split_tuning(examples: Sequence[Example], what: str) -> tuple[list[Example], list[Example]]:
    """The examples to train on, and those that choose the checkpoint. Small data may have none of the second."""
    if len(examples) < LEAST_EXAMPLES:
        raise ClausewiseError(
            f"Too little data to train on: the train split has {len(examples)} {what}, and at least "
            f"{LEAST_EXAMPLES} are needed. Add such dialogues. BuildLabels works on the data as it is."
        )
    train, tuning = ([example for example in examples if example.tuning == side] for side in (False, True))
    return (train, tuning) if len(train) >= max(LEAST_EXAMPLES, len(tuning)) else (list(examples), [])


def weighted_accuracy(examples: Sequence[Example], decisions: Sequence[str]) -> float:
    """Accuracy in percent, with the rows that have a scenario weighing `SCENARIO_SHARE` however few they are."""
    groups: dict[float, list[bool]] = {}
    for example, decision in zip(examples, decisions, strict=True):
        weight = SCENARIO_SHARE if example.utterance.scenario else 1 - SCENARIO_SHARE
        groups.setdefault(weight, []).append(decision == example.utterance.decision)
    return 100 * sum(weight * sum(marks) / len(marks) for weight, marks in groups.items()) / sum(groups)


def texts_of(examples: Iterable[Example]) -> list[str]:
    """The distinct texts of some examples, for the vocabulary of a `tiny` model."""
    texts = {"yes no": None}
    for u, *_ in examples:
        texts |= dict.fromkeys(
            [u.rule_text, u.question, u.scenario, u.follow_up or "", *(t.question for t in u.history)]
        )
    return list(texts)
