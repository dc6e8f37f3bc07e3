"""Lays out `stats.json` as the dataset report's tables and charts."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pipelines.report.exhibits import Exhibit, Section, side_by_side

BySplit = Mapping[str, Mapping[str, Any]]

_SIZES = {
    "utterances": "Utterances",
    "trees": "Dialogue trees",
    "rule_texts": "Rule texts",
    "sources": "Source pages",
    "units": "Units",
    "questions": "Follow-up questions",
}
_OUTCOMES = {
    "questions": "Follow-up questions",
    "abstentions": "Abstentions: no span found",
    "negated": "Negated: Yes makes the unit false",
    "stronger": "Stronger: only Yes settles the unit",
    "weaker": "Weaker: only No settles the unit",
    "corrected": "Checked by a person: accepted or corrected",
    "conflicts": "Utterances whose answers conflict",
}
_SHORTCUTS = {
    "majority": "Always the majority class",
    "last_answer": "Repeat the last answer",
    "last_answer_when_final": "Repeat the last answer, where a dialogue ends in Yes or No",
}
_QUALITY = {
    "questions": "Gold questions",
    "right_unit": "Tied to the right unit",
    "wrong_unit": "Tied to a wrong unit",
    "span_f1": "Span F1, by words",
    "whole": "Condition lies within one unit",
    "separated": "Conditions on one line are cut apart",
}


def dataset_sections(splits: BySplit, ingestion: Mapping[str, Any], has_logs: bool) -> list[Section]:
    captions = {"dialogues": "Dialogues"} | _SIZES if has_logs else _SIZES
    if not any(figures["sources"] for figures in splits.values()):  # The data does not say, which is not to have none.
        captions = {key: caption for key, caption in captions.items() if key != "sources"}
    note = "A dialogue of n turns gives n + 1 utterances. " * has_logs + "What two splits share counts in both."
    parts_of_labels = (_labels, _quality, _coverage, _functions, _scenario_labels)
    return [
        Section("overview", "Overview", [_listed("sizes", "Size", note, splits, captions), _ingestion(ingestion)]),
        Section("warnings", "Warnings", list(_shortcuts(splits))),
        Section("dialogues", "Utterances", list(_dialogues(splits))),
        Section("rules", "Rule texts", list(_rules(splits))),
        Section("labels", "Labels", [e for part in parts_of_labels for e in part(splits)]),
    ]


def _dialogues(splits: BySplit) -> Iterator[Exhibit]:
    yield from _chart(splits, "decisions", "Decisions", "Utterances, by their gold answer.")
    yield from _chart(splits, "history_length", "History length", "Utterances, by turns already answered.", "columns")
    note = "Utterances. Evidence lists the questions that a scenario answers."
    yield from _chart(splits, "scenarios", "Scenarios and evidence", note)
    yield from _chart(splits, "logical_types", "Logical types", "Utterances, by how their tree's answers combine.")


def _rules(splits: BySplit) -> Iterator[Exhibit]:
    yield from _chart(splits, "layouts", "Bulleted or inline", "Rule texts. One bullet makes a text bulleted.")
    yield from _chart(splits, "unit_kinds", "Kinds of unit", "Units, the pieces that each get an entailment label.")
    yield from _chart(splits, "units_per_rule", "Units per rule text", "Rule texts, by number of units.", "columns")
    yield from _chart(splits, "unit_words", "Unit length", "Units, by number of words.", "columns")


def _labels(splits: BySplit) -> Iterator[Exhibit]:
    yield from _chart(splits, "entailment", "Entailment classes", "One label for each unit of each utterance.")
    note = "A question counts once for each rule text that it is asked about."
    yield _listed("alignments", "Abstentions and conflicts", note, splits, _OUTCOMES)
    yield from _chart(splits, "distance", "Distance", "Questions, by edit distance to their span.", "columns")
    note = "Questions, by the labeller's confidence, in tenths from the value shown."
    yield from _chart(splits, "confidence", "Confidence", note, "columns")


def _shortcuts(splits: BySplit) -> Iterator[Exhibit]:
    if scored := {split: figures["shortcuts"] for split, figures in splits.items() if figures["shortcuts"]}:
        majority = "” or “".join(dict.fromkeys(shortcuts["majority_class"] for shortcuts in scored.values()))
        note = (
            f"Decision accuracy with no word read. The majority class is “{majority}”, which also stands in where "
            "there is no last answer."
        )
        exhibit = _listed("shortcuts", "How far shortcuts get", note, scored, _SHORTCUTS)
        yield exhibit._replace(form="percents", is_wide=True)


def _quality(splits: BySplit) -> Iterator[Exhibit]:
    if marked := {split: figures["label_quality"] for split, figures in splits.items() if figures["label_quality"]}:
        exhibit = _listed("label_quality", "Label quality", "Against the spans in --gold.", marked, _QUALITY)
        yield exhibit._replace(form="percents", is_wide=True)


def _coverage(splits: BySplit) -> Iterator[Exhibit]:
    note = (
        "What a higher --min-confidence would give. Coverage: the gold questions that keep a label. "
        "Accuracy: those labels that are on the right unit."
    )
    header = ["min_confidence", "labels", "coverage", "accuracy"]
    for split, figures in splits.items():
        if levels := figures["accuracy_by_confidence"]:
            rows = [[level[name] for name in header] for level in levels]
            title = f"Accuracy against coverage on {split}"
            yield Exhibit(f"coverage_{split}", title, note, header, rows, "percents", is_wide=True, split=split)


def _functions(splits: BySplit) -> Iterator[Exhibit]:
    for split, figures in splits.items():
        if functions := figures["functions"]:
            measures = list(next(iter(functions.values())))
            note = (
                "Coverage: the questions that a function votes on. Overlap and conflict: those where another votes "
                "too, and where one votes elsewhere. Agreement: its votes that are for the chosen span."
            ) + " Accuracy: those for a gold span." * ("accuracy" in measures)
            rows = [[name, *shares.values()] for name, shares in functions.items()]
            title = f"Labeling functions on {split}"
            header = ["function", *measures]
            yield Exhibit(f"functions_{split}", title, note, header, rows, "percents", is_wide=True, split=split)


def _scenario_labels(splits: BySplit) -> Iterator[Exhibit]:
    told = {split: figures["scenario_labels"] for split, figures in splits.items() if figures["scenario_labels"]}
    note = "One label for each pair of a unit and a scenario that has no evidence."
    for exhibit in _chart({split: {**figures, "means": {}} for split, figures in told.items()}, "states", "", note):
        yield exhibit._replace(name="scenario_labels", title="Labels from scenarios")
    note = "Coverage: the pairs that a function votes on. Agreement: its votes whose likeliest state was chosen."
    for split, figures in told.items():
        rows = [[name, *shares.values()] for name, shares in figures["functions"].items()]
        title, header = f"Votes on scenarios in {split}", ["function", "coverage", "agreement"]
        if rows:
            yield Exhibit(f"scenario_votes_{split}", title, note, header, rows, "percents", is_wide=True, split=split)


def _ingestion(ingestion: Mapping[str, Any]) -> Exhibit:
    repairs = [[f"Repaired: {kind}", count] for kind, count in ingestion["repairs"].items()]
    rows = [["Rows read", ingestion["rows_read"]], ["Rows rejected", ingestion["rows_rejected"]]]
    rows += repairs or [["Repairs", 0]]
    rows += [[f"Passed over: {reason}", count] for reason, count in ingestion["passed_over"].items()]
    if replies := ingestion["replies"]:
        rows += [[f"Distinct replies read: {reading}", count] for reading, count in replies["read"].items()]
        rows += [[f"Distinct replies unread: {reading}", count] for reading, count in replies["unread"].items()]
        rows.append(["Utterances that lose their decision to an unread reply", replies["undecided"]])
    note = "What ingestion did to the source files."
    return Exhibit("ingestion", "Rows and repairs", note, ["measure", "count"], rows)


def _listed(name: str, title: str, note: str, splits: BySplit, captions: Mapping[str, str]) -> Exhibit:
    rows = [[caption, *(figures[key] for figures in splits.values())] for key, caption in captions.items()]
    return Exhibit(name, title, note, ["measure", *splits], rows)


def _chart(
    splits: BySplit, name: str, title: str, note: str, form: Literal["bars", "columns"] = "bars"
) -> Iterator[Exhibit]:
    """A distribution in each split, unless there is nothing to count."""
    columns = {split: figures[name] for split, figures in splits.items() if any(figures[name].values())}
    if columns:
        means = [f"{splits[split]['means'][name]:g} in {split}" for split in columns if name in splits[split]["means"]]
        # A spreadsheet would take "3-5" for a date.
        rows = [[key.replace("_", " ").replace("-", " to "), *cells] for key, *cells in side_by_side(columns, 0)]
        yield Exhibit(name, title, note + f" Mean: {', '.join(means)}." * bool(means), [name, *columns], rows, form)
