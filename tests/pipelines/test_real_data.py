"""Figures on the real data, where it is at hand."""

import json

import pandas as pd
import pytest
from commands import clausewise, luigi


def labelled(real_data, out, *options):
    gold = real_data / "alignments" / "train.json"
    folder = luigi("BuildLabels", out, "--data", real_data / "sharc", "--gold", gold, *options)
    return folder, json.loads((folder / "metrics.json").read_bytes())["labels"]


def test_the_scorer_equals_the_official_one(real_data):
    reference = real_data / "reference"
    done = clausewise("score", real_data / "sharc" / "sharc_dev.json", reference / "scorer_predictions.json", "--json")
    found, expected = json.loads(done.stdout), json.loads((reference / "scorer_expected.json").read_bytes())
    assert found["confusion"] == expected.pop("conf_mat")
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=0.01)


def test_the_papers_labeller_matches_the_released_one_on_its_units(real_data, tmp_path):
    units = real_data / "reference" / "units.jsonl"
    _, quality = labelled(real_data, tmp_path, "--labeler", "edit-distance", "--segmenter", units)
    released = {"right_unit": 96.0, "span_f1": 89.0, "whole": 94.5, "separated": 43.0}
    assert {name: quality[name] for name in released} == pytest.approx(released, abs=0.3)


def test_the_combined_labeller_labels_everything_and_keeps_its_quality(real_data, tmp_path):
    folder, quality = labelled(real_data, tmp_path, "--segmenter", "rules")
    assert all(
        quality[name] >= least
        for name, least in {"right_unit": 97.5, "span_f1": 92, "whole": 92, "separated": 60}.items()
    )
    labels = pd.read_parquet(folder / "labels")
    assert len(labels) == 6_961
    types = labels[labels.split == "dev"].logical_type.value_counts().to_dict()
    assert types == {"simple": 569, "disjunction": 726, "conjunction": 698, "other": 277}
