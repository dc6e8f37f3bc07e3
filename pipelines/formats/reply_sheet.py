"""`replies.csv`: the replies that a person should look at, and the answers that they give them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from labeling.records import Reading, Reply
from pipelines.formats import limits
from pipelines.formats.columns import REPLY_NEEDS
from pipelines.formats.files import data_sources, file_rows
from pipelines.formats.rows import Row, required_text, text_field, truth_of
from pipelines.formats.spreadsheet_text import restore, write_csv

_HEADER = ("question", "reply", "answer", "suggested", "reading", "utterances", "utterance_id")
SPELLED = {True: "Yes", False: "No", None: "Unknown"}


def reply_key(question: str, reply: str) -> tuple[str, str]:
    """What ties a row of the sheet to a reply. Spreadsheets change spacing, and the case of "true"."""
    return " ".join(question.casefold().split()), " ".join(reply.casefold().split())


def write_reply_sheet(path: Path, places: Mapping[Reply, tuple[int, str]]) -> None:
    """Write a row for each reply, given with the number of utterances that hold it and the id of the first.

    Unread replies come first, and among them those that cost most utterances.
    """

    def cells(reply: Reply) -> tuple[object, ...]:
        is_set = reply.reading == Reading.CORRECTED
        suggested = "" if is_set or reply.answer is None else SPELLED[reply.answer]
        return reply.question, reply.text, SPELLED[reply.answer] * is_set, suggested, reply.reading, *places[reply]

    ordered = sorted(places, key=lambda r: (r.reading == Reading.CORRECTED, r.answer is not None, -places[r][0]))
    write_csv(path, _HEADER, map(cells, ordered))


def has_replies(path: Path) -> bool:
    """Whether a file can set replies: a `replies.csv`, or a file of corrections that has their answers too."""
    return "reply" in _columns(path)


def is_reply_sheet(path: Path) -> bool:
    """Whether a file has the columns of `replies.csv`, and not those of `review.csv`."""
    columns = _columns(path)
    return "reply" in columns and columns.isdisjoint({"quote", "spans", "holds"})


def read_reply_sheets(paths: Sequence[Path]) -> dict[tuple[str, str], Reply]:
    """Return the replies that the files set, by `reply_key`. An answer of None stands for Unknown.

    A file of corrections has only copies of earlier answers, so a `replies.csv` overrules it. Files of one kind must
    agree.
    """
    sheets = [path for path in paths if is_reply_sheet(path)]
    held: dict[tuple[str, str], tuple[Reply, Row]] = {}
    cleared = set()
    for path in [*sheets, *(path for path in paths if path not in sheets)]:
        for row in _rows(path):
            try:
                reply = _set_reply(row)
            except ClausewiseError as error:
                raise row.error(error) from None
            if reply is None:
                continue
            key = reply_key(reply.question, reply.text)
            if reply.reading != Reading.CORRECTED:
                cleared.add(key)
            elif path in sheets or key not in cleared:
                first, first_row = held.setdefault(key, (reply, row))
                if first.answer != reply.answer and (path in sheets or first_row.source.path not in sheets):
                    place = f"{first_row.source}, {first_row.position}"
                    raise row.error(f"an earlier row gives this reply another answer: {place}. Keep one of the two.")
    return {key: reply for key, (reply, _) in held.items()}


def _set_reply(row: Row) -> Reply | None:
    """None for a row that sets nothing. One whose answer a person has set and then cleared comes back unread."""
    if row.problem:
        raise ClausewiseError(row.problem)
    typed = text_field(row.fields, "answer").strip()
    if not typed and text_field(row.fields, "reading") != Reading.CORRECTED:
        return None
    answer = truth_of(typed)
    if typed and answer is None and typed.lower() != "unknown":
        raise ClausewiseError(f"field 'answer' is {shorten(typed)}. Write Yes, No or Unknown.")
    question, text = (
        restore(required_text(row.fields, name, limits.LINE_CHARACTERS)) for name in ("question", "reply")
    )
    return Reply(question, text, answer, Reading.CORRECTED if typed else Reading.NOT_UNDERSTOOD)


def _columns(path: Path) -> set[str]:
    try:
        first = next(_rows(path), None)
    except (ClausewiseError, OSError):  # Whatever reads the file next says what is wrong with it.
        return set()
    return set(first.fields) if first else set()


def _rows(path: Path) -> Iterator[Row]:
    for source, input_format in data_sources([path], {}, needs=REPLY_NEEDS):
        yield from file_rows(source, input_format)
