"""Streams the utterances of any data files, and accounts for every row."""

import contextlib
import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from labeling.records import Utterance
from pipelines.formats.columns import COLUMNS, MESSAGE
from pipelines.formats.dialogue_log import dialogues, is_turn, parse_dialogue
from pipelines.formats.documents.sections import Outline, Section
from pipelines.formats.files import data_sources, file_rows
from pipelines.formats.registry import BUILT_IN, Format, find_data_files
from pipelines.formats.rows import OtherContent, Row, is_null
from pipelines.formats.rule_search import FindRule, NoRuleFound
from pipelines.formats.sharc import ODD_ANSWER, is_table_row, parse_record, record_split
from pipelines.formats.sources import Source
from pipelines.formats.splits import splits_in
from pipelines.formats.transcripts.exports import from_export, refuse_account_file
from pipelines.formats.transcripts.messages import is_message, is_transcript

Reject = Callable[[Row, str], None]
"""Takes a bad row and its reason."""

_TRANSCRIPT_COLUMNS = {"", "extra_cells", *COLUMNS}
_KNOWN_COLUMNS = _TRANSCRIPT_COLUMNS - {"messages", *MESSAGE}
_NAMED_IN_A_NOTE = 5


@dataclass
class UtteranceReader:
    """Hands each record's utterances to `keep`, which returns an id that it already has, or None if it kept them."""

    keep: Callable[[Sequence[Utterance]], str | None]
    reject: Reject | None = None
    """Without it, a bad row stops the reading."""
    any_answer: bool = False
    """Takes odd gold answers in every split, not only in test. For data that nothing is trained on."""
    numbers_bad_rows: bool = False
    """Has a bad record without an id use up its number, so that the ids of the others still give their places."""
    find_rule: FindRule | None = None
    leave_out: Reject = lambda row, reason: None
    """Takes each row of a dialogue for which `find_rule` finds nothing."""
    rows_read: int = 0
    rows_rejected: int = 0
    repairs: Counter[str] = field(default_factory=Counter)
    rule_files: set[Section] = field(default_factory=set)
    """The rule texts that came from files."""
    outlines: dict[str, Outline] = field(default_factory=dict)
    """The documents behind those, by name."""
    quotes: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The `Source.quotes` of every rulebook."""
    simulated: int = 0
    dialogues: int = 0
    """Those of logs and transcripts, each of which gives an utterance for every turn."""
    passed_over: Counter[str] = field(default_factory=Counter)
    """What transcripts held that no utterance does, by reason."""
    unread_columns: Counter[str] = field(default_factory=Counter)
    """For each column or field that is none of ours, the records and dialogues that have it."""
    readings: set[str] = field(default_factory=set)
    """Each `Reading` that some reply in the person's own words has."""
    _odd_answers: list[str] = field(default_factory=list)
    _passed_over: list[str] = field(default_factory=list)
    _overruling: list[str] = field(default_factory=list)
    _unnamed: Counter[str] = field(default_factory=Counter)

    def read(
        self, files: Sequence[Path], columns: Mapping[str, str], root: Path | None = None, forced: str | None = None
    ) -> None:
        """Read the files that `find_data_files` gave for `root`. `columns` is --columns, and `forced` --format."""
        first_refusal = None
        for source, input_format in data_sources(files, columns, root, forced, find_rule=self.find_rule):
            try:
                if not forced:
                    _refuse_parquet_copy(source, files)
                    refuse_account_file(source)
                self._read_file(source, input_format)
            except OtherContent as refusal:
                first_refusal = first_refusal or refusal
                self._passed_over.append(source.path.name)
                continue
            self.rule_files.update(source.rule_files.values())
            self.outlines |= {name: read for name, read in source.outlines.items() if isinstance(read, Outline)}
            for identity, places in source.quotes.items():
                self.quotes.setdefault(identity, {}).update(places)
            if source.folder_split and splits_in(source.path.name) - {source.folder_split}:
                self._overruling.append(source.path.name)
        if first_refusal and not self.rows_read:
            raise first_refusal

    def notes(self) -> list[str]:
        """What the user should know about how the files were read, as sentences."""
        odd_answers = _first_few(self._odd_answers)
        lists = {
            "Utterances that are simulated from a rulebook": f"{self.simulated:,}" if self.simulated else "",
            "Repairs": counted(self.repairs),
            "Passed over in transcripts": counted(self.passed_over),
            "Answers that were not understood, and count as questions as in the official scorer": odd_answers,
            "Files that were passed over, as copies or for having no dialogues": _first_few(self._passed_over),
            "Files whose name overrules their folder's split": _first_few(self._overruling),
            "Columns that were not read (--columns maps them)": ", ".join(sorted(self.unread_columns)),
        }
        return [f"{caption}: {items}." for caption, items in lists.items() if items]

    def no_dialogues(self) -> ClausewiseError:
        """The error for transcripts that gave no utterance."""
        return ClausewiseError(
            f"No transcript holds a question from the role `user`. Passed over: {counted(self.passed_over)}."
        )

    def _read_file(self, source: Source, input_format: Format) -> None:
        rows = file_rows(source, input_format)
        first = next(rows, None)
        if first is None:
            # A user's format is offered every file of a folder, and yields nothing for those that are not its own.
            refusal = ClausewiseError if input_format.suffixes else OtherContent
            raise refusal(f"{source} is empty: it has no records. Export it again, or remove it.")
        if {"conditions", "logic"} <= first.fields.keys() and first.fields.keys().isdisjoint({"history", "answer"}):
            rows = file_rows(source, BUILT_IN["rulebook"])
            first = next(rows)
        rows = itertools.chain([first], rows)
        is_log = input_format.rows == "turns" or (input_format.rows == "either" and is_turn(first))
        if is_message(first) or (is_log and not is_transcript(first)):
            for dialogue in dialogues(source, rows):
                if is_message(dialogue[0]):
                    self._take_transcript(dialogue)
                else:
                    self._note_columns(dialogue[0], _KNOWN_COLUMNS)
                    self._take(dialogue, parse_dialogue, "dialogue_id")
            return
        for row in map(from_export, rows):
            if is_transcript(row):
                self._take_transcript([row])
                continue
            if not row.problem and not is_table_row(row.fields):
                self._note_columns(row, _KNOWN_COLUMNS)
            self._take([row], self._parse_record, "utterance_id")

    def _note_columns(self, row: Row, known: set[str]) -> None:
        if not known.issuperset(row.fields):
            self.unread_columns.update(row.fields.keys() - known)

    def _take_transcript(self, rows: list[Row]) -> None:
        from pipelines.formats.transcripts.parsing import parse_transcript  # Here, since ShARC's files never need it.

        first, rejected = rows[0], self.rows_rejected
        self._note_columns(first, _TRANSCRIPT_COLUMNS)
        if is_transcript(first) and not _is_filled(first.fields.get("dialogue_id")):
            self._unnamed["transcript"] += 1
            name = f"transcript#{self._unnamed['transcript']}"
            rows = [first._replace(fields=first.fields | {"dialogue_id": name})]
        passed_over: list[str] = []
        self._take(rows, functools.partial(parse_transcript, passed_over=passed_over), "dialogue_id")
        if self.rows_rejected == rejected:
            self.passed_over.update(passed_over)

    def _take(
        self, rows: Sequence[Row], parse: Callable[[Sequence[Row], list[str], bool], list[Utterance]], id_field: str
    ) -> None:
        self.rows_read += len(rows)
        repairs: list[str] = []
        try:
            utterances = parse(rows, repairs, self.any_answer)
            if repeated := self.keep(utterances):
                raise rows[0].error(
                    f"the id {shorten(repeated)} is repeated. Give each its own {id_field!r}, in any file."
                )
        except NoRuleFound as reason:
            for row in rows:
                self.leave_out(row, f"{rows[0].position}: {reason}")
        except ClausewiseError as error:
            if self.reject is None:
                raise
            self.rows_rejected += len(rows)
            if self.numbers_bad_rows and id_field == "utterance_id" and not rows[0].fields.get(id_field):
                with contextlib.suppress(ClausewiseError):
                    self._unnamed[record_split(rows[0].fields, rows[0].source)] += 1
            for row in rows:
                self.reject(row, str(error).removeprefix(f"{row.source}, "))
        else:
            self.dialogues += id_field == "dialogue_id"
            self.simulated += bool(utterances and utterances[0].simulated)
            if utterances and utterances[-1].replies:
                self.readings.update(reply.reading for reply in utterances[-1].replies)
            if repairs:
                self.repairs.update(repairs)
            if ODD_ANSWER in repairs:
                self._odd_answers.append(f"{shorten(utterances[-1].follow_up, 40)} ({utterances[-1].utterance_id})")

    def _parse_record(self, rows: Sequence[Row], repairs: list[str], any_answer: bool) -> list[Utterance]:
        (row,) = rows
        if row.problem:
            raise row.error(row.problem)
        try:
            if row.fields.get("follow_up_question"):
                raise ClausewiseError("field 'follow_up_question' belongs in 'history'. Save a log of turns as CSV.")
            utterance = parse_record(row.fields, row.source, repairs, any_answer)
        except ClausewiseError as error:
            raise row.error(error) from None
        if utterance.utterance_id:
            return [utterance]
        self._unnamed[utterance.split] += 1
        return [utterance._replace(utterance_id=f"{utterance.split}#{self._unnamed[utterance.split]}")]


def read_utterances(
    path: Path,
    columns: Mapping[str, str],
    forced: str | None = None,
    reject: Reject | None = None,
    find_rule: FindRule | None = None,
) -> tuple[list[Utterance], list[str]]:
    """The utterances to predict or score in a file, zip or folder that fits in memory, and notes on the reading."""
    by_id: dict[str, Utterance] = {}

    def keep(utterances: Sequence[Utterance]) -> str | None:
        repeated = next((utterance.utterance_id for utterance in utterances if utterance.utterance_id in by_id), None)
        if repeated is None:
            by_id.update((utterance.utterance_id, utterance) for utterance in utterances)
        return repeated

    unmatched: dict[str, None] = {}  # Each row of a dialogue gives the same words.
    reader = UtteranceReader(keep, reject, any_answer=True, numbers_bad_rows=True, find_rule=find_rule)
    reader.leave_out = lambda row, reason: unmatched.setdefault(f"{row.source}, {reason}")
    reader.read(find_data_files(path, forced), columns, path, forced)
    if not by_id and not reader.rows_rejected:
        if unmatched:
            raise ClausewiseError(f"No dialogue matches anything in --rules. The first: {next(iter(unmatched))}")
        raise reader.no_dialogues()
    return list(by_id.values()), [*reader.notes(), *(f"Left out: {reason}" for reason in unmatched)]


def _refuse_parquet_copy(source: Source, files: Iterable[Path]) -> None:
    """`train.parquet` beside `train.json` is taken for a copy, which would repeat every record."""
    if source.suffix == ".parquet":
        stem = str(source).removesuffix(".gz").rpartition(".")[0]
        if any(file != source.path and str(file).removesuffix(".gz").rpartition(".")[0] == stem for file in files):
            raise OtherContent(f"{source} is a copy of the file of the same name beside it.")


def counted(counts: Mapping[str, int]) -> str:
    """Each kind with its count, for a note: "tool calls (2), unsure (1)"."""
    return ", ".join(f"{kind} ({count:,})" for kind, count in sorted(counts.items()))


def _is_filled(value: object) -> bool:
    return not is_null(value) and bool(str(value).strip())


def _first_few(items: Sequence[str]) -> str:
    rest = len(items) - _NAMED_IN_A_NOTE
    return ", ".join(items[:_NAMED_IN_A_NOTE]) + (f" and {rest:,} more" if rest > 0 else "")
