"""OR-ShARC's files: `id2snippet.json`, with the rule texts, and a file of questions for each split."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.json_rows import json_rows
from pipelines.formats.rows import Row, required_text, text_field
from pipelines.formats.sources import Source, open_sources
from pipelines.formats.splits import splits_in

RULE_TEXTS = "id2snippet.json"


class Query(NamedTuple):
    """What a person said, and the id of the rule text that it is about."""

    utterance_id: str
    question: str
    scenario: str
    gold_snippet_id: str


def read_or_sharc(files: Iterable[Path]) -> tuple[dict[str, str], dict[str, list[Query]]]:
    """The rule texts by id, and the queries of each split. A file whose name has no split in it is passed over."""
    collections, rows = [], dict[str, list[Row]]()
    for source in open_sources(files, (".json", ".jsonl")):
        name = source.path.name.lower()
        if name.removesuffix(".gz") == RULE_TEXTS:
            collections.append(_rule_texts(source))
        elif splits := splits_in(name):
            if len(splits) > 1:
                raise ClausewiseError(f"The name of {source} suggests more than one split. Rename it.")
            # A file such as dev_seen repeats rows of dev, so it is scored apart.
            split = "_".join([*splits, *re.findall(r"(?:un)?seen", name)])
            if not (file_rows := list(json_rows(source))):
                raise ClausewiseError(f"{source} is empty: it has no questions. Export it again, or remove it.")
            rows.setdefault(split, []).extend(file_rows)
    if len(collections) != 1:
        raise ClausewiseError(f"--data should be a folder with one {RULE_TEXTS}, and it has {len(collections)}.")
    if not rows:
        raise ClausewiseError("--data has no file of questions: one with train, dev or test in its name.")
    (rule_texts,) = collections
    return rule_texts, {split: [_query(row, rule_texts) for row in rows[split]] for split in sorted(rows)}


def _rule_texts(source: Source) -> dict[str, str]:
    try:
        texts = json.loads(source.read_text())
    except (ValueError, RecursionError) as error:
        raise ClausewiseError(f"{source} is not JSON, or is cut off ({error}). Export it again.") from None
    if not (texts and isinstance(texts, dict) and all(isinstance(text, str) for text in texts.values())):
        raise ClausewiseError(f"{source} should be a JSON object from ids to rule texts, not {shorten(texts)}.")
    return texts


def _query(row: Row, rule_texts: Mapping[str, str]) -> Query:
    try:
        if row.problem:
            raise ClausewiseError(row.problem)
        gold = required_text(row.fields, "gold_snippet_id")
        if gold not in rule_texts:
            raise ClausewiseError(f"field 'gold_snippet_id' is {shorten(gold)}, which is not in {RULE_TEXTS}.")
        scenario = text_field(row.fields, "scenario", limits.SCENARIO_CHARACTERS)
        return Query(text_field(row.fields, "utterance_id"), required_text(row.fields, "question"), scenario, gold)
    except ClausewiseError as error:
        raise row.error(error) from None
