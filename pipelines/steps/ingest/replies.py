"""Settles the replies that plain words and numbers left unread: by a person's answers, and by an entailment model."""

import shutil
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pyarrow as pa

from labeling.evidence.reader import EvidenceReader
from labeling.records import Reading, Reply, history_of
from pipelines.formats.reply_sheet import read_reply_sheets, reply_key, write_reply_sheet
from pipelines.formats.utterances import counted
from pipelines.tables import schemas
from pipelines.tables.shards import open_shard, read_rows, shard_files, write_table


def settle_replies(
    out: Path, utterances: Path, rules: Path, sheets: list[Path], model: str | None, device: str
) -> dict[str, Any]:
    """Write `utterances/` again into `out`, with `rules/` and `replies.csv`, and return the counts.

    `sheets` are the files in which a person has set replies.
    """
    set_answers = read_reply_sheets(sheets)
    files = shard_files(utterances)
    distinct = dict.fromkeys(Reply(**reply) for row in read_rows(files, ["replies"]) for reply in row["replies"] or ())
    settled = _settled(distinct, set_answers, EvidenceReader(model, device))
    tally = _Tally()
    for file in files:
        rows = [tally.settle(row, settled) for row in open_shard(file).read(use_threads=False).to_pylist()]
        write_table(out / "utterances" / file.name, pa.Table.from_pylist(rows, schemas.UTTERANCES))
    shutil.copytree(rules, out / "rules", copy_function=shutil.copyfile)
    in_data = {reply_key(reply.question, reply.text) for reply in distinct}
    # An answer to a reply that this data lacks is kept, since the next round's data may have it again.
    unmatched = [reply for key, reply in set_answers.items() if key not in in_data]
    if places := tally.for_review | dict.fromkeys(unmatched, (0, "")):
        write_reply_sheet(out / "replies.csv", places)

    read = Counter(str(reply.reading) for reply in settled.values() if reply.answer is not None)
    unread = Counter(str(reply.reading) for reply in settled.values() if reply.answer is None)
    notes = [f"Distinct replies read: {counted(read)}."] if read else []
    if unread:
        notes.append(
            f"Distinct replies left unread: {counted(unread)}. Utterances after them that lose their decision: "
            f"{tally.undecided:,}. Fill in `answer` in replies.csv, and pass that file as --replies."
        )
    if unread[Reading.NOT_UNDERSTOOD] and not model:
        notes.append("Warning: no entailment model read the replies, since --reply-model is none.")
    if sheets and not set_answers:
        notes.append("Warning: the file of replies sets nothing. Type Yes, No or Unknown into its column `answer`.")
    if unmatched:
        notes.append(f"Warning: {len(unmatched):,} set replies are not in the data, such as {unmatched[0].text!r}.")
    counts = {"read": dict(sorted(read.items())), "unread": dict(sorted(unread.items())), "undecided": tally.undecided}
    return {"replies": counts, "set_replies": len(set_answers), "notes": notes}


def _settled(
    replies: Collection[Reply], set_answers: dict[tuple[str, str], Reply], reader: EvidenceReader
) -> dict[Reply, Reply]:
    corrected = {
        reply: reply._replace(answer=set_answers[key].answer, reading=Reading.CORRECTED)
        for reply in replies
        if (key := reply_key(reply.question, reply.text)) in set_answers
    }
    return corrected | reader.settle(reply for reply in replies if reply not in corrected)


class _Tally:
    def __init__(self) -> None:
        self.undecided = 0
        self.for_review: dict[Reply, tuple[int, str]] = {}

    def settle(self, row: dict[str, Any], settled: dict[Reply, Reply]) -> dict[str, Any]:
        if not row["replies"]:
            return row
        replies = [settled[Reply(**reply)] for reply in row["replies"]]
        for reply in replies:
            if reply.reading != Reading.WORDS:
                count, first_id = self.for_review.get(reply, (0, row["utterance_id"]))
                self.for_review[reply] = count + 1, first_id
        if any(reply.answer is None for reply in replies):
            # The assistant knew an answer that this history lacks, so what it said next is no label for it.
            self.undecided += row["decision"] is not None
            row |= {"decision": None, "follow_up": None}
        return row | {"history": history_of(replies), "replies": replies}
