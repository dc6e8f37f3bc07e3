"""`clausewise segment`."""

import functools
import json
import sys
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from pipelines.cli.terminal import plain, show
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.formats.documents.left_out import left_out_note
from pipelines.formats.documents.reading import read_documents
from pipelines.formats.documents.rule_file import is_plain, read_named_rule, readings, rule_of
from pipelines.formats.documents.sections import Section
from pipelines.formats.sources import Source
from pipelines.steps.segment.segmenters import load_segmenter
from segmenter.units import rule_id


def segment(
    path: Path,
    segmenter: str,
    conditions: str,
    device: str,
    as_json: bool,
    by: str | None = None,
    left_out: bool = False,
) -> None:
    """Print the units of each rule text at `path`. `by` says whether a rule text is a `file` or a `section`.

    With `left_out`, each passage that is in no rule text is listed, and not only counted.
    """
    choice = segmenter_choice(segmenter)
    if choice.needs_training:
        raise ClausewiseError("Pass the trained segmenter's folder, such as --segmenter artifacts/latest/segmenter.")
    sections = _sections(path, by, left_out)
    texts = [section.rule_text for section in sections]
    units_by_text = load_segmenter(choice.plugin, choice.path, conditions, device).units(texts)
    for (file, headings, text), units in zip(sections, units_by_text, strict=True):
        if (headings or file != str(path)) and not as_json:
            show(plain(f"{file}#{' > '.join(headings)}" if headings else file, "bold"))
        for index, unit in enumerate(units):
            words = text[unit.start : unit.end]
            if as_json:  # These lines are a units file.
                row = {"file": file, "rule_id": rule_id(text), "unit_index": index, **unit._asdict(), "text": words}
                print(json.dumps(row | {"headings": headings} if headings else row))
            else:
                show(f"{index:>3} {unit.kind:<6} {f'{unit.start}-{unit.end}':>11}  ", plain(words))


def _sections(path: Path, by: str | None, lists_left_out: bool) -> list[Section]:
    """The rule texts, each with its file's path as the user would write it."""
    if "#" in str(path) and not path.exists():
        section = read_named_rule(path)
        return [section._replace(source=next(file for file, _ in readings(str(path)) if Path(file).is_file()))]
    documents = read_documents(path, whole=functools.partial(_whole, by))
    passages = [(name, passage) for name, found in documents.left_out.items() for passage in found]
    listed = [f"Left out of {name} ({passage.reason}): {passage.text}" for name, passage in passages]
    counted = left_out_note((passage for _, passage in passages), "--left-out lists them.")
    for note in documents.notes() + (listed if lists_left_out else counted):
        print(plain(note), file=sys.stderr)
    if path.suffix.lower() != ".zip" and path.is_file():
        return [section._replace(source=str(path)) for section in documents.sections]
    return [section._replace(source=str(path / section.source)) for section in documents.sections]


def _whole(by: str | None, source: Source, outlines: dict[str, Any]) -> Section | None:
    # A log takes a text or Markdown file whole, and its units file must have that text's id.
    is_whole = by == "file" or (by is None and is_plain(source))
    return rule_of(source, str(source), outlines=outlines) if is_whole and source.suffix != ".zip" else None
