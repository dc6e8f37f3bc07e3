"""How the labeling functions vote, and how the labels compare with gold, by split."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from labeling.alignment.records import Correction
from labeling.quality.analysis import analyse_functions
from labeling.quality.gold import accuracy_by_confidence, is_right, label_quality, mark_rule
from labeling.rule import Rule
from pipelines.report.figures import percent
from pipelines.report.rule_texts import Tables
from pipelines.tables.records import alignments_by_rule, units_by_rule
from pipelines.tables.shards import open_shard, read_rules, shard_files

Gold = Mapping[str, Mapping[str, Correction]]

_BATCH = 5_000
_KEYS = ["rule_id", "question"]


def function_figures(alignments: Path, questions: pd.DataFrame, gold: Gold) -> dict[str, dict[str, Any]]:
    """By split and function, in percent. Votes are bulky, so they are read in batches and their shares pooled."""
    tallies, gold_rows = defaultdict(list), defaultdict(list)
    for file in map(open_shard, shard_files(alignments)):
        for batch in file.iter_batches(_BATCH, columns=[*_KEYS, "span_start", "span_end", "votes"], use_threads=False):
            asked = pd.DataFrame(batch.to_pylist()).merge(questions[["split", *_KEYS]], on=_KEYS)
            for split, rows in asked.groupby("split"):
                tally = analyse_functions(rows) * len(rows)
                tallies[split].append(tally.assign(agreement=tally["agreement"] * tally["coverage"] / len(rows)))
                gold_rows[split].append(rows[rows["rule_id"].isin(list(gold))])
    figures: dict[str, dict[str, Any]] = defaultdict(dict)
    for split, parts in tallies.items():
        total = int((questions["split"] == split).sum())
        accuracy = analyse_functions(pd.concat(gold_rows[split]), gold)["accuracy"].dropna()
        for function, tally in pd.concat(parts).groupby("function", sort=False).sum().iterrows():
            shares = {name: percent(tally[name], total) for name in ("coverage", "overlap", "conflict")}
            shares["agreement"] = percent(tally["agreement"], tally["coverage"])
            if not accuracy.empty:
                shares["accuracy"] = percent(accuracy[function], 1) if function in accuracy else None
            figures[str(split)][str(function)] = shares
    return figures


def gold_quality(tables: Tables, questions: pd.DataFrame, gold: Gold) -> dict[str, dict[str, Any]]:
    """The `label_quality` and `accuracy_by_confidence` of each split that is about a rule text with gold."""
    if not gold:
        return {}
    texts = {row["rule_id"]: row["rule_text"] for row in read_rules(tables.utterances, gold)}
    units = units_by_rule(read_rules(tables.units, gold))
    alignments = alignments_by_rule(read_rules(tables.alignments, gold))
    marks = defaultdict(list)
    outcomes: dict[str, list[tuple[float | None, bool | None]]] = defaultdict(list)
    for (split, group_id), asked in questions[questions["rule_id"].isin(list(gold))].groupby(["split", "rule_id"]):
        rule_id, split_questions = str(group_id), set(asked["question"])
        split_gold = {
            question: correction for question, correction in gold[rule_id].items() if question in split_questions
        }
        rule, aligned = Rule(texts[rule_id], units[rule_id]), alignments[rule_id]
        marks[str(split)].append(mark_rule(rule, aligned, split_gold))
        outcomes[str(split)] += [(aligned[q].confidence, is_right(rule, aligned[q], g)) for q, g in split_gold.items()]
    sizes = {split: sum(len(rule["span_f1"]) for rule in rules) for split, rules in marks.items()}
    return {
        split: {
            "label_quality": {"questions": size, **label_quality(marks[split])} if size else None,
            "accuracy_by_confidence": accuracy_by_confidence(outcomes[split]) if outcomes[split] else None,
        }
        for split, size in sizes.items()
    }
