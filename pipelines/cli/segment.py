"""`clausewise segment`."""

import json
from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.cli.terminal import plain, show
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.formats.discovery import find_files
from pipelines.formats.sources import Source, read_rule_text
from pipelines.steps.segment.segmenters import load_segmenter
from segmenter.units import rule_id


def segment(path: Path, segmenter: str, conditions: str, device: str, as_json: bool) -> None:
    choice = segmenter_choice(segmenter)
    if choice.needs_training:
        raise ClausewiseError("Pass the trained segmenter's folder, such as --segmenter artifacts/latest/segmenter.")
    files = find_files(path, (".txt", ".md", ".markdown"))
    texts = [read_rule_text(Source(file)) for file in files]
    units_by_text = load_segmenter(choice.plugin, choice.path, conditions, device).units(texts)
    for file, text, units in zip(files, texts, units_by_text, strict=True):
        if path.is_dir() and not as_json:
            show(plain(str(file), "bold"))
        for index, unit in enumerate(units):
            words = text[unit.start : unit.end]
            if as_json:  # These lines are a units file.
                row = {
                    "file": str(file),
                    "rule_id": rule_id(text),
                    "unit_index": index,
                    **unit._asdict(),
                    "text": words,
                }
                print(json.dumps(row))
            else:
                show(f"{index:>3} {unit.kind:<6} {f'{unit.start}-{unit.end}':>11}  ", plain(words))
