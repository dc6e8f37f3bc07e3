"""The evaluation report's tables and charts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from labeling.dialogue.trees import LOGICAL_TYPES
from labeling.records import DECISIONS, STATES
from pipelines.report.exhibits import Exhibit, Section
from pipelines.report.figures import percent
from pipelines.report.predictions import MISSING, SUBSETS, Prediction

_TURNS = ("0", "1", "2", "3", "4+")


def evaluation_sections(predictions: Sequence[Prediction], split: str, is_scored: bool) -> list[Section]:
    if not is_scored:
        decision_counts = Counter(prediction.decision for prediction in predictions)
        rows = [[decision, decision_counts[decision]] for decision in dict.fromkeys([*DECISIONS, *decision_counts])]
        chart = Exhibit("predicted", "Predicted decisions", "Utterances.", ["decision", split], rows, "bars")
        return [Section("decisions", "Decisions", [chart])]
    scored = [prediction for prediction in predictions if prediction.label["decision"]]
    return [
        Section("confusion", "Confusion", list(_confusions(scored))),
        Section("accuracy", "Accuracy", list(_accuracies(scored))),
    ]


def _confusions(scored: Sequence[Prediction]) -> Iterator[Exhibit]:
    decisions = [(prediction.label["decision"], prediction.decision) for prediction in scored]
    note = "Utterances. Rows are gold, columns are predicted, and shading is the share of the row."
    note += " The figures count missing as inquire." * any(predicted == MISSING for _, predicted in decisions)
    yield _matrix("decision_confusion", "Decisions", note, "gold", DECISIONS, decisions)
    states = [
        (state, unit["state"])
        for prediction in scored
        if (labelled := prediction.labelled_states)
        for state, unit in zip(labelled, prediction.explanation["units"], strict=True)
        if state
    ]
    if states:
        note = "Units. Rows are the weak labels, which can be wrong themselves, and columns are predicted."
        yield _matrix("state_confusion", "Entailment states", note, "label", STATES, states)


def _matrix(
    name: str, title: str, note: str, corner: str, classes: Sequence[str], pairs: Iterable[tuple[str, str]]
) -> Exhibit:
    pair_counts = Counter(pairs)
    columns = list(dict.fromkeys([*classes, *(predicted for _, predicted in pair_counts)]))
    rows = [[gold, *(pair_counts[gold, predicted] for predicted in columns)] for gold in classes]
    return Exhibit(name, title, note, [corner, *columns], rows, "matrix")


def _accuracies(scored: Sequence[Prediction]) -> Iterator[Exhibit]:
    frame = pd.DataFrame(
        {
            "logical type": prediction.logical_type,
            "subset": prediction.subset,
            "decision": prediction.label["decision"],
            "history length": _TURNS[min(len(prediction.label["history"]), len(_TURNS) - 1)],
            "is_right": not prediction.is_wrong,
        }
        for prediction in scored
    )
    for column, classes, note in (
        ("logical type", (*LOGICAL_TYPES, "unknown"), "How the answers in the utterance's tree combine."),
        ("subset", SUBSETS, "What the reader was given beside the rule text and the question."),
        ("decision", DECISIONS, "The gold decision. Macro accuracy is the mean of these."),
        ("history length", _TURNS, "Turns already answered."),
    ):
        groups = [(name, frame.loc[frame[column] == name, "is_right"]) for name in classes]
        rows = [[name, len(marks), percent(marks.sum(), len(marks))] for name, marks in groups if len(marks)]
        name = f"accuracy_by_{column.replace(' ', '_')}"
        yield Exhibit(name, f"By {column}", note, [column, "utterances", "accuracy"], rows, "percents")
