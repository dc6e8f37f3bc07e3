"""`rule_texts/` or `utterances/` to `rulebook.yaml`."""

from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from labeling.rulebook.drafting.drafts import Drafter, Passage, draft_rule
from labeling.rulebook.file.reading import parse_rulebook, read_rulebook, sound_rules
from labeling.rulebook.redrafting import drafted_yaml
from model.readers.chat.asking import ChatModel
from model.readers.chat.drafting import chat_drafts
from model.readers.chat.settings import ChatSettings
from pipelines.report.rulebook import write_rulebook_page
from pipelines.tables.shards import read_rows, shard_files
from segmenter.segmenters.base import Segmenter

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
    drafter: Drafter = draft_rule
    chat_model = chat and ChatModel(chat, reply_cache)
    if chat_model:
        needed: list[Passage] = []
        drafted_yaml(passages, needed.append, book)  # A dry run shows what to ask, so that it can be asked together.
        drafter = chat_drafts(chat_model, needed).get
    text, counts = drafted_yaml(passages, drafter, book)
    if not any(counts[kind] for kind in _CAPTIONS):
        raise ClausewiseError(
            f'None of the {len(passages):,} sections sets a condition, such as "You can apply if…", so there is no '
            "rule to draft. `clausewise segment` shows the sections that were read."
        )
    (out / "rulebook.yaml").write_text(text, encoding="utf-8")
    write_rulebook_page(out / "rulebook.html", parse_rulebook(text, "rulebook.yaml"))
    notes = [
        f"Rules: {', '.join(f'{counts[kind]:,} {caption}' for kind, caption in _CAPTIONS.items() if counts[kind])}."
    ]
    if chat_model:
        notes += chat_model.notes("Their rules were read from the wording, and have a `review` key.")
    if counts["undecided"]:
        notes.append(f"Sections that decide nothing, and have no rule: {counts['undecided']:,}.")
    notes.append(
        "A draft has mistakes. Copy rulebook.yaml, and check it against rulebook.html before anyone relies on it."
    )
    return {"rules": dict(counts), "notes": notes}


def _passages(table: Path) -> list[Passage]:
    files = shard_files(table)
    if table.name == "utterances":
        pairs = ((row["rule_text"], row["question"]) for row in read_rows(files, ["rule_text", "question"]))
        return [Passage(*pair) for pair in dict.fromkeys(pairs)]
    by_text: dict[str, Passage] = {}
    for row in sorted(read_rows(files), key=lambda row: (row["source"], row["headings"])):
        by_text.setdefault(row["rule_text"], Passage(row["rule_text"], None, row["source"], tuple(row["headings"])))
    return list(by_text.values())
