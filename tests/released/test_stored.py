"""What the released commit stored opens whole, and answers as it did under the released code."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import luigi
import pytest

import workflow

observe = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("observe.py"))))


def assert_keeps(current, released, where="the value"):
    """Equal, but for new keys and the last digits of a probability."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert key in current, f"{where} has lost {key}"
            assert_keeps(current[key], value, f"{where}[{key!r}]")
    elif isinstance(released, list):
        assert len(current) == len(released), where
        for index, value in enumerate(released):
            assert_keeps(current[index], value, f"{where}[{index}]")
    else:
        assert current == (pytest.approx(released, abs=1e-4) if isinstance(released, float) else released), where


def build_labels(store, **options):
    task = workflow.BuildLabels(out=str(store), profile="smoke", **options)
    assert luigi.build([task])
    return Path(task.output().path)


def assert_tables_are_whole(store, release):
    assert {Path(path).name for path in release.seen["tables"]} >= {
        *("utterances", "rules", "units", "alignments", "trees", "labels", "augmented", "episodes", "conversations")
    }
    for path, rows in release.seen["tables"].items():
        assert observe.table(store / path) == rows, path


def test_runs_and_diff_read_the_store_as_they_did(release, released_store):
    assert_keeps(observe.runs(released_store), release.seen["runs"])
    old = release.seen["diff"]["old"]
    assert release.seen["diff"]["labels_changed"]
    assert_keeps(observe.diff(released_store, old, "factored"), release.seen["diff"])


def test_gc_frees_only_the_unnamed_run(release, released_store):
    outputs = set((released_store / "cache").iterdir())
    observe.clausewise("gc", "--out", released_store, "--keep", 0)
    assert_keeps(observe.runs(released_store), [run for run in release.seen["runs"] if run["names"]])
    assert set((released_store / "cache").iterdir()) < outputs
    assert all(link.exists() for link in released_store.glob("runs/*/*"))
    assert_tables_are_whole(released_store, release)


def test_a_new_run_goes_into_the_store_with_the_released_segmenter(release, released_store):
    old_run = released_store / "runs" / "discern"
    new_run = build_labels(released_store, data=str(release.records), segmenter=str(old_run / "segmenter"), name="new")
    assert_keeps(observe.table(new_run / "units"), observe.table(old_run / "units"))
    assert (released_store / "latest").resolve() == new_run.resolve()
    assert len(observe.runs(released_store)) == len(release.seen["runs"]) + 1
    changes = observe.diff(released_store, "discern", "new")
    assert changes["rules_changed"] == changes["utterances_added"] == changes["utterances_removed"] == 0
    assert_tables_are_whole(released_store, release)


def test_the_segmenter_cuts_as_it_did(release, tmp_path):
    folder, units = release.store / "runs" / "discern" / "segmenter", release.seen["pointer_units"]
    assert_keeps(observe.pointer_units(folder), units)
    (tmp_path / "rule.md").write_text(observe.RULE_TEXT)
    printed = observe.clausewise("segment", tmp_path / "rule.md", "--segmenter", folder, "--json", "--device", "cpu")
    offsets = [{"start": unit["start"], "end": unit["end"]} for unit in units]
    assert_keeps([json.loads(line) for line in printed.splitlines()], offsets)


@pytest.mark.parametrize("reader", ["factored", "discern"])
def test_a_bundle_answers_as_it_did(release, reader, tmp_path):
    bundle = release.store / "runs" / reader / "bundle"
    assert_keeps(observe.answers(bundle), release.seen["answers"][reader])
    predictions = observe.predictions(bundle, release.records / "dev.json", tmp_path / "predictions.json")
    assert_keeps(predictions, release.seen["predictions"][reader])


def test_the_flow_bundles_answer_as_they_did(release):
    assert observe.scone_states(release.store / "runs" / "scone" / "bundle") == release.seen["scone_states"]
    assert_keeps(observe.quac_replies(release.store / "runs" / "quac" / "bundle"), release.seen["quac_replies"])


def test_the_samples_utterances_and_edit_distance_labels_are_the_released_ones(release, tmp_path):
    old_run = release.store / "runs" / "sample"
    [units_file] = (old_run / "units").glob("*.parquet")
    options = {"segmenter": str(units_file), "labeler": "edit-distance"}
    new_run = build_labels(tmp_path / "store", data=str(old_run / "utterances"), **options)
    for table in ("utterances", "alignments", "labels"):
        released_rows = observe.table(old_run / table)
        assert released_rows
        assert_keeps(observe.table(new_run / table), released_rows, table)

    # The release's sample asked questions that its scenario had made idle.
    sample = observe.table(build_labels(tmp_path / "sample", **options) / "utterances")
    corrected = []
    for row, old in zip(sample, observe.table(old_run / "utterances"), strict=True):
        if row["decision"] != old["decision"]:
            assert old["decision"] == "inquire" and old["evidence"]
            corrected.append(row["utterance_id"])
            old |= {"decision": row["decision"], "follow_up": None}
        assert_keeps(row, old, "sample")
    assert {"moving-cost-payment-11", "moving-cost-payment-12"} <= set(corrected)
