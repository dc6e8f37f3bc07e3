"""Dialogue logs: a spreadsheet with a row for each turn."""

import itertools
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from labeling.records import Reply, Turn, Utterance
from pipelines.formats import limits
from pipelines.formats.columns import TURN, WHOLE_DIALOGUE
from pipelines.formats.documents.rule_file import read_rule_file
from pipelines.formats.rows import Row, as_text, is_null, text_field, truth_of
from pipelines.formats.sharc import parse_record, parse_turn, record_split, unknown_answer
from pipelines.formats.sources import Source


def is_turn(row: Row) -> bool:
    """Whether a row's columns are those of a log, for a format that can hold records too."""
    return "dialogue_id" in row.fields and "history" not in row.fields


def dialogues(source: Source, rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Each dialogue's rows, in order. Dialogues may interleave, so they are gathered on disk."""
    with closing(sqlite3.connect("")) as spool:
        spool.execute("CREATE TABLE rows (dialogue, content)")

        def keyed() -> Iterator[tuple[str, str]]:
            current = ""
            for row in rows:
                _check_turn_columns(row)
                cells = {name: _cell(value) for name, value in row.fields.items()}
                current = cells.get("dialogue_id", "").strip() or current
                sheet = row.position.rpartition("row")[0]
                yield json.dumps([sheet, current]), json.dumps([row.position, cells, row.problem])

        spool.executemany("INSERT INTO rows VALUES (?, ?)", keyed())
        ordered = spool.execute(
            "SELECT min(rowid) OVER (PARTITION BY dialogue) AS first, content FROM rows ORDER BY first, rowid"
        )
        for _, group in itertools.groupby(ordered, key=lambda item: item[0]):
            yield [Row(source, *json.loads(content)) for _, content in group]


def _check_turn_columns(row: Row) -> None:
    # Without this, turns under other column names would be dropped in silence.
    if (TURN[0] in row.fields) != (TURN[1] in row.fields):
        present, absent = TURN if TURN[0] in row.fields else reversed(TURN)
        raise ClausewiseError(f"{row.source} has {present!r} but no column {absent!r}. Add it, or use --columns.")


def _cell(value: Any) -> str:
    """A value as a spreadsheet would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return json.dumps(value, default=as_text)
    return "" if is_null(value) else as_text(value)


def parse_dialogue(rows: Sequence[Row], repairs: list[str], any_answer: bool = False) -> list[Utterance]:
    """A dialogue of n turns gives n + 1 utterances: each prefix inquires the next question, and the whole answers."""
    fields: dict[str, Any] = {"evidence": None} if "evidence" in rows[0].fields else {}
    turns: list[Turn | Reply] = []
    for row in rows:
        try:
            _read_row(row, fields, turns, repairs, is_last=row is rows[-1])
        except ClausewiseError as error:
            raise row.error(error) from None
    if not any_answer:
        check_answer(rows, fields)
    return dialogue_utterances(rows[0], fields, turns, repairs, any_answer)


def dialogue_utterances(
    first_row: Row, fields: dict[str, Any], turns: Sequence[Turn | Reply], repairs: list[str], any_answer: bool
) -> list[Utterance]:
    """The utterances of a log's or a transcript's dialogue, from the `fields` that describe all of it."""
    try:
        if "dialogue_id" not in fields:
            raise ClausewiseError("field 'dialogue_id' is empty. Fill it in on the dialogue's first row.")
        limits.check_limit(len(turns), limits.TURNS, "the dialogue", "turns")
        if "rule_file" in fields:
            fields["rule_text"] = _rule_from_file(first_row.source, fields["rule_file"], fields.get("rule_text"))
        whole = parse_record(fields, first_row.source, repairs, any_answer, [turn.question for turn in turns])
    except ClausewiseError as error:
        raise first_row.error(error) from None
    ids = [f"{fields['dialogue_id'].strip()}-{count}" for count in range(len(turns) + 1)]
    prefixes = [
        whole._replace(utterance_id=ids[count], decision="inquire", follow_up=turn.question).with_turns(turns[:count])
        for count, turn in enumerate(turns)
    ]
    return [*prefixes, whole._replace(utterance_id=whole.utterance_id or ids[-1]).with_turns(turns)]


def _read_row(row: Row, fields: dict[str, Any], turns: list[Turn | Reply], repairs: list[str], is_last: bool) -> None:
    if row.problem:
        raise ClausewiseError(row.problem)
    if text_field(row.fields, "history", limits.LINE_CHARACTERS):
        raise ClausewiseError("a log has a row for each turn, not a 'history' column. Save such records as JSON.")
    if "follow_up_question" not in row.fields and fields.get("dialogue_id"):
        raise ClausewiseError("the dialogue has several rows but no column 'follow_up_question'. Use --columns.")
    gather_fields(row, fields)
    asked, answered = (text_field(row.fields, name) for name in TURN)
    if asked and not answered and is_last and "answer" not in fields:
        fields["answer"] = asked  # The person left before answering, so this question is where the dialogue stands.
    elif asked or answered:
        turns.append(parse_turn(row.fields, repairs))


def gather_fields(row: Row, fields: dict[str, Any]) -> None:
    """Add to `fields` what a row says of its whole dialogue. It must agree with the rows before it."""
    for name in ("dialogue_id", *WHOLE_DIALOGUE):
        if value := text_field(row.fields, name, limits.RULE_TEXT_CHARACTERS):
            _agree(fields, name, value)
    if utterance_id := text_field(row.fields, "utterance_id"):
        fields["utterance_id"] = utterance_id


def check_answer(rows: Sequence[Row], fields: dict[str, Any]) -> None:
    """Outside the test split, a log's answer without a question mark must be a decision."""
    for row in rows:
        answer = _cell(row.fields.get("answer")).strip()
        if answer and "?" not in answer and _comparable("answer", answer) not in (True, False, "irrelevant"):
            try:
                if record_split(fields, row.source) != "test":
                    raise unknown_answer(answer)
            except ClausewiseError as error:
                raise row.error(error) from None


def _agree(fields: dict[str, Any], name: str, value: str) -> None:
    earlier = fields.get(name)
    if earlier is None:
        fields[name] = value
    elif earlier != value and _comparable(name, earlier) != _comparable(name, value):
        # Long texts are shown from just before they part, or both would look the same.
        shared = sum(1 for _ in itertools.takewhile(bool, map(str.__eq__, earlier, value)))
        start = max(0, shared - 20)
        here, there = (shorten("…" * bool(start) + text[start:], 50) for text in (value, earlier))
        raise ClausewiseError(
            f"field {name!r} is {here}, but an earlier row of dialogue {fields['dialogue_id']!r} has "
            f"{there}. Make them agree, or give each dialogue its own 'dialogue_id'."
        )


def _comparable(name: str, value: str) -> str | bool:
    if name != "answer":
        return value.strip()
    truth = truth_of(value)
    return value.strip().rstrip(".").lower() if truth is None else truth


def _rule_from_file(log: Source, name: str, stated: str | None) -> str:
    try:
        text = read_rule_file(log, name)
    except ClausewiseError as error:
        raise ClausewiseError(f"field 'rule_file': {error}") from None
    if stated and stated.strip() != text.strip():
        raise ClausewiseError("fields 'rule_text' and 'rule_file' give different texts. Keep one of them.")
    return text
