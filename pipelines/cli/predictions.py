"""Writes a prediction file. A row that cannot be read or answered is named, and costs no other row its answer."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from clausewise.errors import ClausewiseError, shorten
from labeling.records import Utterance
from model.answers import Answer
from model.bundle import ChatReader, Reader
from model.readers.chat.reader import UNREADABLE_FATE
from pipelines.engine.store.files import write_json
from pipelines.formats.columns import parse_columns
from pipelines.formats.registry import find_data_files
from pipelines.formats.rows import Row
from pipelines.formats.rule_search import FindRule
from pipelines.formats.utterances import counted, read_utterances
from pipelines.steps.evaluate.readers import batches_of


def write_predictions(
    data: Path,
    output: Path,
    columns: str,
    input_format: str | None,
    skip_invalid: bool,
    load: Callable[[], Reader],
    find_rule: FindRule | None = None,
) -> None:
    """Write the answers to the good rows of `data`. Bad rows then end in an error, unless `skip_invalid` is set."""
    if output.is_dir() or any(output.resolve() == file.resolve() for file in find_data_files(data, input_format)):
        raise ClausewiseError(f"--output {output} is a folder or one of the inputs. Name a new file.")
    left_out: list[str] = []

    def reject(row: Row, reason: str) -> None:
        # Each row of a dialogue is rejected for the same reason.
        if left_out[-1:] != [message := f"{row.source}, {reason}"]:
            left_out.append(message)

    utterances, notes = read_utterances(data, parse_columns(columns), input_format, reject, find_rule)
    answers: dict[str, str] = {}
    unread: dict[tuple[str, str], str] = {}
    unchecked = 0
    if utterances:
        output.parent.mkdir(parents=True, exist_ok=True)
        reader = load()
        for utterance, outcome in _outcomes(reader, utterances):
            if isinstance(outcome, Answer):
                answers[utterance.utterance_id] = outcome.text
                unchecked += bool(outcome.notice)
                unread |= {(reply.question, reply.words): reply.reading for reply in outcome.unread}
            else:
                left_out.append(f"utterance {shorten(utterance.utterance_id)}: {outcome}")
        notes += reader.chat.notes(UNREADABLE_FATE) if isinstance(reader, ChatReader) else []
    if unchecked:
        notes.append(f"Answers from drafted rules that nobody has checked: {unchecked:,}.")
    if unread:
        question, words = next(iter(unread))
        notes.append(
            f"Distinct replies left unread, and out of their histories: {counted(Counter(unread.values()))}. "
            f"The first: {shorten(words)} to {shorten(question)}."
        )
    for line in [*notes, *(f"Left out: {message}" for message in left_out)]:
        print(line, file=sys.stderr)
    if not answers:
        raise ClausewiseError(f"No row could be answered, so {output} was not written. The first: {left_out[0]}")
    ids = [utterance.utterance_id for utterance in utterances if utterance.utterance_id in answers]
    write_json(output, [{"utterance_id": utterance_id, "answer": answers[utterance_id]} for utterance_id in ids])
    print(f"Wrote {len(ids):,} predictions to {output}")
    if left_out and not skip_invalid:
        raise ClausewiseError(
            f"{output} has every answer but the {len(left_out):,} left out above. Mend those, or pass --skip-invalid."
        )


def _outcomes(reader: Reader, utterances: Sequence[Utterance]) -> Iterator[tuple[Utterance, Answer | ClausewiseError]]:
    """Each utterance's answer or refusal. They are batched as `Evaluate` batches them."""
    if isinstance(reader, ChatReader):  # A server's fault is no utterance's, so it stops the command.
        yield from zip(utterances, reader.answer_many(utterances), strict=True)
        return
    with tqdm(total=len(utterances), desc="answers", mininterval=2) as bar:
        for indices in batches_of(utterances):
            batch = [utterances[index] for index in indices]
            yield from zip(batch, _answer_batch(reader, batch), strict=True)
            bar.update(len(batch))


def _answer_batch(reader: Reader, batch: Sequence[Utterance]) -> list[Answer | ClausewiseError]:
    """A batch that is refused is halved until the utterances at fault stand alone."""
    try:
        return [*reader.answer_many(batch)]
    except ClausewiseError as refusal:
        if len(batch) == 1:
            return [refusal]
    middle = len(batch) // 2
    return _answer_batch(reader, batch[:middle]) + _answer_batch(reader, batch[middle:])
