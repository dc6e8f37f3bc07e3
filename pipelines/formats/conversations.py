"""The official files of CoQA and QuAC: JSON, with a list of entries named `data`."""

import json
from collections.abc import Iterator

from clausewise.errors import ClausewiseError, shorten
from model.flow.datasets.conversational import ConversationalDataset, Dialogue
from pipelines.formats.sources import Source, check_text


def read_dialogues(source: Source, dataset: ConversationalDataset) -> Iterator[Dialogue]:
    """The dialogues of one of the data set's files. A bad entry is refused by its number."""
    with source.text() as file:
        try:
            content = json.load(file)
        except (ValueError, RecursionError) as error:
            raise ClausewiseError(f"{source} is not JSON, or is cut off ({error}). Download it again.") from None
    if not (isinstance(content, dict) and isinstance(content.get("data"), list)):
        raise ClausewiseError(f"{source} is not in the official form of {dataset.name}: it has no list named 'data'.")
    for number, entry in enumerate(content["data"], 1):
        try:
            yield from map(_checked, dataset.read_entry(entry))
        except ClausewiseError as error:
            raise ClausewiseError(f"{source}, entry {number}: {error}") from None
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            cause = f"it lacks the field {error}" if isinstance(error, KeyError) else error
            raise ClausewiseError(
                f"{source}, entry {number}, is not in the official form of {dataset.name}: {cause}. Check --dataset."
            ) from None


def _checked(dialogue: Dialogue) -> Dialogue:
    check_text(dialogue.passage, "the passage")
    for turn in dialogue.turns:
        for text in (turn.question, *turn.references):
            check_text(text, f"turn {shorten(turn.id)}")
    if not dialogue.turns or len({turn.id for turn in dialogue.turns}) < len(dialogue.turns):
        raise ClausewiseError(f"dialogue {shorten(dialogue.id)} has no questions, or two with one id.")
    if len({turn.reply is None for turn in dialogue.turns}) > 1:
        raise ClausewiseError(f"dialogue {shorten(dialogue.id)} has answers to only some of its questions.")
    return dialogue
