"""`rule_texts/` or `utterances/` to `rulebook.yaml`."""

import functools
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.networks.hub import TINY
from labeling.rulebook.drafting.drafts import Drafter, Passage, draft_rule
from labeling.rulebook.drafting.second_reading import SecondReading
from labeling.rulebook.file.reading import parse_rulebook, read_rulebook, sound_rules
from labeling.rulebook.redrafting import drafted_yaml
from labeling.rulebook.rules import LEAST_CERTAINTY
from model.readers.chat.asking import ChatModel
from model.readers.chat.drafting import chat_drafts
from model.readers.chat.settings import ChatSettings
from pipelines.report.rulebook import write_rulebook_page
from pipelines.tables.shards import read_rows, shard_files
from segmenter.segmenters.base import Segmenter

_UNDECIDED_FILE = "sections_without_rules.txt"
_MOST_NAMED = 15
_CAPTIONS = {
    "new": "drafted",
    "kept": "kept as you left them",
    "changed": "flagged, as their text has changed",
    "gone": "flagged, as their text is gone",
}


def draft_rules(
    out: Path,
    table: Path,
    earlier: Path | None,
    segmenter: Segmenter,
    entailment_model: str,
    device: str,
    chat: ChatSettings | None = None,
    reply_cache: Path | None = None,
) -> dict[str, Any]:
    """Write `rulebook.yaml` and `rulebook.html` into `out`, and return the counts. `earlier` is only read."""
    book = read_rulebook(earlier) if earlier else None
    if book:
        sound_rules(book, earlier)  # A rule that could not be read would be lost.
    uncut = _passages(table)
    units = segmenter.units([passage.rule_text for passage in uncut])
    passages = [passage._replace(units=tuple(own)) for passage, own in zip(uncut, units, strict=True)]
    reading = None if entailment_model in ("none", TINY) else SecondReading.of(entailment_model, device)
    drafter: Drafter = functools.partial(draft_rule, reading=reading)
    chat_model = chat and ChatModel(chat, reply_cache)
    if chat_model:
        needed: list[Passage] = []
        drafted_yaml(passages, needed.append, book)  # A dry run shows what to ask, so that it can be asked together.
        drafter = chat_drafts(chat_model, needed, reading).get
    text, counts, undecided = drafted_yaml(passages, drafter, book)
    if not any(counts[kind] for kind in _CAPTIONS):
        raise ClausewiseError(
            f'None of the {len(passages):,} sections sets a condition, such as "You can apply if…", so there is no '
            "rule to draft. `clausewise segment` shows the sections that were read."
        )
    (out / "rulebook.yaml").write_text(text, encoding="utf-8")
    write_rulebook_page(out / "rulebook.html", drafted := parse_rulebook(text, "rulebook.yaml"))
    notes = [
        f"Rules: {', '.join(f'{counts[kind]:,} {caption}' for kind, caption in _CAPTIONS.items() if counts[kind])}."
    ]
    if chat_model:
        notes += chat_model.notes("Their rules were read from the wording, and have a `review` key.")
    if undecided:
        names = [" > ".join([passage.source or "", *passage.headings]) for passage in undecided]
        (out / _UNDECIDED_FILE).write_text("".join(f"{name}\n" for name in names), encoding="utf-8")
        listed = "; ".join(names[:_MOST_NAMED]) + "; …" * bool(names[_MOST_NAMED:])
        notes.append(
            f"Sections that decide nothing, and have no rule: {len(names):,}. {_UNDECIDED_FILE} has them: {listed}"
        )
    if doubtful := sum(entry.rule.certainty < LEAST_CERTAINTY for entry in drafted.entries):
        notes.append(f"Rules so uncertain that they give no verdict until they are checked: {doubtful:,}.")
    notes.append("A draft has mistakes. Copy rulebook.yaml, check each rule, and set its `checked` to true.")
    return {"rules": {**counts, "undecided": len(undecided)}, "notes": notes}


def _passages(table: Path) -> list[Passage]:
    files = shard_files(table)
    if table.name == "utterances":
        pairs = ((row["rule_text"], row["question"]) for row in read_rows(files, ["rule_text", "question"]))
        return [Passage(*pair) for pair in dict.fromkeys(pairs)]
    by_text: dict[str, Passage] = {}
    for row in sorted(read_rows(files), key=lambda row: (row["source"], row["headings"])):
        by_text.setdefault(row["rule_text"], Passage(row["rule_text"], None, row["source"], tuple(row["headings"])))
    return list(by_text.values())
