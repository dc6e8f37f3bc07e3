"""`clausewise diff`."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rich.text import Text

from clausewise.errors import ClausewiseError
from labeling.quality.diff import Changes, Labelling, UtteranceLabel, compare, judge
from labeling.rule import Rule
from pipelines.cli.terminal import STATE_STYLES, plain, show
from pipelines.engine.store.digests import Digests
from pipelines.engine.store.runs import Run, find_run, list_runs
from pipelines.steps.label.corrections import match_file
from pipelines.tables.records import alignments_by_rule, span_of, units_by_rule
from pipelines.tables.shards import read_rows, shard_files

_TABLES = ("units", "alignments", "labels")
_SIDES = (("  - ", "dark_orange"), ("  + ", "blue"))


def diff(out: Path, names: list[str], gold: Path | None, examples: int, as_json: bool) -> None:
    if len(names) not in (0, 2):
        raise ClausewiseError("Name two runs, OLD and NEW, or none.")
    runs = [find_run(out, name) for name in names] or _last_two_that_differ(out)
    old, new = map(_labelling, runs)
    changes = compare(old, new)
    result: dict[str, Any] = {
        "old": runs[0].id,
        "new": runs[1].id,
        "rules_changed": len(changes.rules),
        "questions_moved": len(changes.questions),
        "labels_changed": len(changes.labels),
        "utterances_added": len(new.labels.keys() - old.labels.keys()),
        "utterances_removed": len(old.labels.keys() - new.labels.keys()),
        "conflicts": {"old": old.conflicts, "new": new.conflicts},
    }
    if gold:
        quality = judge(old, new, match_file(gold, runs[1].folder / "utterances"))
        result |= {"verdict": quality.pop("verdict"), "quality": quality}
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        _show(
            result, old, new, Changes(changes.rules[:examples], changes.questions[:examples], changes.labels[:examples])
        )


def _last_two_that_differ(store: Path) -> list[Run]:
    runs = [run for run in list_runs(store) if run.status == "succeeded" and (run.folder / "labels").is_dir()]
    if len(runs) < 2:
        raise ClausewiseError(f"A diff needs two runs with labels, and {store} has {len(runs)}. Run BuildLabels again.")
    digests = Digests(store / ".digests.json")

    def content(run: Run) -> list[str]:
        return [digests.content((run.folder / table).resolve()) for table in _TABLES]

    newest = content(runs[-1])
    return [next((run for run in reversed(runs) if content(run) != newest), runs[-2]), runs[-1]]


def _labelling(run: Run) -> Labelling:
    run.check_whole()
    stage = run.stage("BuildLabels")
    if not stage or not all((run.folder / table).is_dir() for table in _TABLES):
        raise ClausewiseError(f"The run {run.id} has no labels. `clausewise runs` lists the others.")

    def rows(table: str, *columns: str) -> Iterable[dict[str, Any]]:
        return read_rows(shard_files(run.folder / table), columns or None)

    units = units_by_rule(rows("units"))
    rules = {row["rule_id"]: Rule(row["rule_text"], units[row["rule_id"]]) for row in rows("rules")}
    labels = {}
    for row in rows("labels", "utterance_id", "rule_id", "units", "entailment", "span_start", "span_end"):
        pairs = zip(row["units"], row["entailment"], strict=True)
        states = tuple((unit["start"], unit["end"], state) for unit, state in pairs if state != "neutral")
        labels[row["utterance_id"]] = UtteranceLabel(row["rule_id"], states, span_of(row))
    return Labelling(rules, alignments_by_rule(rows("alignments")), labels, stage["facts"]["conflicts"])


def _show(result: dict[str, Any], old: Labelling, new: Labelling, examples: Changes) -> None:
    sides = list(zip(_SIDES, (old, new), strict=True))
    show(f"{result['old']} → {result['new']}")
    _heading(f"Rule texts cut differently: {result['rules_changed']:,} of {len(new.rules):,}")
    for rule_id in examples.rules:
        show(rule_id)
        shared = set(old.cuts(rule_id)) & set(new.cuts(rule_id))
        for (sign, style), side in sides:
            changed_units = [
                plain(side.rules[rule_id].text[slice(*cut)], style) for cut in side.cuts(rule_id) if cut not in shared
            ]
            show(sign, Text(" | ").join(changed_units))
    _heading(f"Questions whose span, unit, polarity or relation moved: {result['questions_moved']:,}")
    for rule_id, question in examples.questions:
        show(plain(question))
        for (sign, style), side in sides:
            show(sign, _place(side.rules[rule_id].text, *side.place(rule_id, question), style))
    _heading(f"Labels that changed: {result['labels_changed']:,} of {len(new.labels):,} utterances")
    for utterance_id in examples.labels:
        show(plain(utterance_id))
        for (sign, _), side in sides:
            show(sign, _label(side.rules[side.labels[utterance_id].rule_id].text, side.labels[utterance_id]))
    if result["utterances_added"] or result["utterances_removed"]:
        _heading(f"Not compared: {result['utterances_added']:,} new utterances, {result['utterances_removed']:,} gone")
    _heading(f"Utterances with conflicting answers: {old.conflicts:,} → {new.conflicts:,}")
    if quality := result.get("quality"):
        _heading("Against gold      old    new   95% interval of the difference")
        for measure, interval in quality["intervals"].items():
            values = "".join(f"{quality[side][measure]!s:>7}" for side in ("old", "new"))
            show(f"{measure:<14}{values}   ", f"{interval[0]:+.1f} to {interval[1]:+.1f}" if interval else "too few")
        _heading(f"Verdict: {result['verdict']}")


def _heading(words: str) -> None:
    show("\n", Text(words, "bold"))


def _place(
    text: str,
    span: Sequence[int] | None,
    unit: Sequence[int] | None,
    negated: bool | None,
    relation: str | None,
    style: str,
) -> Text:
    if span is None or unit is None:
        return Text("(none)", style)
    before, after = plain(text[unit[0] : span[0]]), plain(text[span[1] : unit[1]])
    notes = " (negated)" * bool(negated) + f" ({relation})" * (relation != "same")
    return Text.assemble(before, plain(f"[{text[span[0] : span[1]]}]", style), after, notes)


def _label(text: str, label: UtteranceLabel) -> Text:
    parts = [
        plain(f"{state or 'unknown'}: {text[start:end]}", STATE_STYLES[state]) for start, end, state in label.states
    ]
    parts += [plain(f"asks: {text[slice(*label.span)]}")] if label.span else []
    return Text(" | ").join(parts or [Text("all neutral")])
