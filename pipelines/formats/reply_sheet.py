"""`replies.csv`: the replies that a person should look at, and the answers that they give them."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from labeling.records import Reading, Reply
from pipelines.formats import limits
from pipelines.formats.columns import REPLY_NEEDS
from pipelines.formats.files import data_sources, file_rows
from pipelines.formats.rows import Row, required_text, text_field, truth_of
from pipelines.formats.spreadsheet_text import restore, write_csv

_HEADER = ("question", "reply", "answer", "suggested", "reading", "utterances", "utterance_id")
_SPELLED = {True: "Yes", False: "No", None: "Unknown"}


def reply_key(question: str, reply: str) -> tuple[str, str]:
    """What ties a row of the sheet to a reply. Spreadsheets change spacing, and the case of "true"."""
    return " ".join(question.casefold().split()), " ".join(reply.casefold().split())


def write_reply_sheet(path: Path, places: Mapping[Reply, tuple[int, str]]) -> None:
    """Write a row for each reply, given with the number of utterances that hold it and the id of the first.

    Unread replies come first, and among them those that cost most utterances.
    """

    def cells(reply: Reply) -> tuple[object, ...]:
        is_set = reply.reading == Reading.CORRECTED
        suggested = "" if is_set or reply.answer is None else _SPELLED[reply.answer]
        return reply.question, reply.text, _SPELLED[reply.answer] * is_set, suggested, reply.reading, *places[reply]

    ordered = sorted(places, key=lambda r: (r.reading == Reading.CORRECTED, r.answer is not None, -places[r][0]))
    write_csv(path, _HEADER, map(cells, ordered))


def is_reply_sheet(path: Path) -> bool:
    """Whether a file has the columns of `replies.csv`, and not those of `review.csv`."""
    try:
        first = next(_rows(path), None)
    except (ClausewiseError, OSError):  # Whatever reads the file next says what is wrong with it.
        return False
    return bool(first and "reply" in first.fields and first.fields.keys().isdisjoint({"quote", "spans"}))


def read_reply_sheet(path: Path) -> dict[tuple[str, str], bool | None]:
    """Return the answer of each filled-in row, by its `reply_key`. None stands for Unknown."""
    answers: dict[tuple[str, str], bool | None] = {}
    for row in _rows(path):
        try:
            if row.problem:
                raise ClausewiseError(row.problem)
            if not (typed := text_field(row.fields, "answer").strip()):
                continue
            answer = truth_of(typed)
            if answer is None and typed.lower() != "unknown":
                raise ClausewiseError(f"field 'answer' is {shorten(typed)}. Write Yes, No or Unknown.")
            texts = (required_text(row.fields, name, limits.LINE_CHARACTERS) for name in ("question", "reply"))
            if answers.setdefault(reply_key(*map(restore, texts)), answer) != answer:
                raise ClausewiseError("an earlier row gives this reply another answer. Keep one of the two.")
        except ClausewiseError as error:
            raise row.error(error) from None
    return answers


def _rows(path: Path) -> Iterator[Row]:
    for source, input_format in data_sources([path], {}, needs=REPLY_NEEDS):
        yield from file_rows(source, input_format)
