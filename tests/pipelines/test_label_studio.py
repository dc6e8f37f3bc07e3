"""The fixture is what Label Studio 1.23.2 exported for the tasks of `annotated.RECORDS`. A model did the annotating."""

import json
from xml.etree import ElementTree

import pandas as pd
import pytest
from annotated import BURSARY, CAR, CARDIFF, DRIVE, PETS, RECORDS, STUDENT
from commands import ROOT, clausewise, luigi_command, run
from records import save

from clausewise import ClausewiseError
from pipelines.formats.corrections import read_entries

EXPORT = ROOT / "tests" / "fixtures" / "label_studio_export.json"


def test_the_round_trip(tmp_path):
    store, data = tmp_path / "store", save(tmp_path / "data.json", json.dumps(RECORDS))
    options = "--data", data, "--segmenter", "rules", "--corrections", EXPORT, "--gold", EXPORT
    summary = run(luigi_command("BuildLabels", store, *options))
    assert f"annotators disagree on {DRIVE!r}" in summary.stdout + summary.stderr
    rows = pd.read_parquet(store / "latest" / "alignments").query("corrected").set_index("question")
    assert set(rows.index) == {STUDENT, CAR, CARDIFF, PETS}, "neither the skipped one nor the disputed one"
    assert BURSARY[rows.span_start[CARDIFF] : rows.span_end[CARDIFF]] == "live in Wales"
    assert rows.negated[CAR] and pd.isna(rows.span_start[PETS])

    clausewise("export", "--to", "label-studio", "--out", store, "--output", tmp_path / "tasks.json")
    tasks, config = json.loads((tmp_path / "tasks.json").read_bytes()), ElementTree.parse(tmp_path / "tasks.xml")
    spans = [region["value"] for task in tasks for region in task["predictions"][0]["result"]]
    assert len(tasks) == len(RECORDS) and all(BURSARY[span["start"] : span["end"]] == span["text"] for span in spans)
    assert {span["labels"][0] for span in spans} == {label.get("value") for label in config.iter("Label")}

    annotated = save(tmp_path / "annotated.json", EXPORT.read_bytes())
    clausewise("export", "--to", "label-studio", "--out", store, "--output", annotated, ok=False)
    assert annotated.read_bytes() == EXPORT.read_bytes()


def shifted(tmp_path, characters):
    [task] = [task for task in json.loads(EXPORT.read_bytes()) if task["data"]["question"] == CARDIFF]
    span = task["annotations"][0]["result"][0]["value"]
    span |= {"start": span["start"] + characters, "end": span["end"] + characters}
    return read_entries([save(tmp_path / "export.json", json.dumps([task]))])


def test_offsets_may_count_an_emoji_twice_but_must_hold_their_text(tmp_path):
    assert shifted(tmp_path, 3) == shifted(tmp_path, 0)
    with pytest.raises(ClausewiseError, match="not at its offsets"):
        shifted(tmp_path, -2)
