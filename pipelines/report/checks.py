"""Faults in the data that would flatter or cap a reader's score."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from pipelines.report.exhibits import Exhibit, Ids, plural

EXAMPLES = 200

_INPUT = ["split", "rule_id", "input_number"]
_IDS_SHOWN = 5
_LINKED = ("rule_id", "source_url", "utterance_ids")


class Check(NamedTuple):
    name: str
    cases: int
    summary: str
    """The number of cases, in words."""
    examples: Exhibit


def run_checks(utterances: pd.DataFrame) -> list[Check]:
    """A check that the data gives no way to make, such as sharing with only one split, is left out."""
    return [*_sharing(utterances), _duplicates(utterances), *_different_answers(utterances)]


def _sharing(rows: pd.DataFrame) -> Iterator[Check]:
    for name, column, noun, risk in (
        ("shared_rule_texts", "rule_id", "rule text", "A reader can score on these by memory."),
        ("shared_sources", "source_url", "source page", "Rule texts from one page often overlap in wording."),
    ):
        sizes = rows[rows[column] != ""].groupby([column, "split"]).size().unstack(fill_value=0)
        if len(sizes.columns) > 1:
            shared = sizes[(sizes > 0).sum(axis=1) > 1]
            summary = f"{plural(len(shared), noun)} shared between splits"
            yield _check(name, len(shared), summary, f"{risk} The figures are utterances.", shared.reset_index())


def _duplicates(rows: pd.DataFrame) -> Check:
    # Dialogues that begin alike are no duplicates, though ingestion makes equal utterances of their beginnings.
    rows, same = rows[~rows["is_prefix"]], [*_INPUT, "answer_number"]
    count = int(rows.duplicated(same).sum())
    note = "Each repeats an earlier utterance of its split, in rule text, question, scenario, history and answer."
    groups = _groups(rows[rows.duplicated(same, keep=False)], same)
    return _check("duplicates", count, plural(count, "duplicate utterance"), note, groups)


def _different_answers(rows: pd.DataFrame) -> Iterator[Check]:
    rows = rows[rows["decision"] != "unlabelled"]
    if rows.empty:
        return
    decisions, answers = (rows.groupby(_INPUT)[name].transform("nunique") for name in ("decision", "answer_number"))
    for name, differs, what, note in (
        ("different_decisions", decisions > 1, "decisions", "No reader can get all of these right."),
        (
            "different_follow_ups",
            (decisions == 1) & (answers > 1),
            "follow-up questions",
            "The decision is the same, so this caps BLEU but not accuracy.",
        ),
    ):
        count = rows[differs].groupby(_INPUT).ngroups
        summary = f"{plural(count, 'set')} of identical inputs with different {what}"
        yield _check(name, count, summary, note, _groups(rows[differs], _INPUT))


def _groups(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    groups = rows[rows.groupby(keys).ngroup() < EXAMPLES].groupby(keys)
    summaries = groups.agg(
        utterances=("utterance_id", "size"),
        decisions=("decision", lambda decisions: ", ".join(sorted(set(decisions)))),
        utterance_ids=("utterance_id", lambda ids: tuple(ids.head(_IDS_SHOWN))),
    )
    return summaries.reset_index().drop(columns=keys[2:])


def _check(name: str, count: int, summary: str, note: str, examples: pd.DataFrame) -> Check:
    rows = [
        [Ids(cell) if column in _LINKED else cell for column, cell in zip(examples.columns, row, strict=True)]
        for row in examples.head(EXAMPLES).to_numpy(dtype=object).tolist()
    ]
    title = f"The first {EXAMPLES} cases" if len(rows) == EXAMPLES else "The cases"
    return Check(name, count, summary, Exhibit(name, title, note, list(examples.columns), rows))
