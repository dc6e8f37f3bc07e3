"""What earlier commits stored opens whole, and answers as it did under them. See fixtures/stored/README.md."""

import json
from pathlib import Path

import pytest
from commands import clausewise, contents, luigi
from rulebooks import OFFLINE

from labeling import Turn, Utterance
from model import FlowReader, Reader
from model.readers.factored.scenario import ScenarioModel
from pipelines.tables.shards import read_rows, shard_files
from segmenter import PointerSegmenter, segment

FIXTURES = Path(__file__).with_name("fixtures") / "stored"
TABLES = {"utterances", "rules", "units", "alignments", "trees", "labels", "augmented", "episodes", "conversations"}


def expected(version, name):
    return json.loads((FIXTURES / f"format-{version}.json").read_bytes())[name]


def bundle_in(folder, name):
    return folder / "store" / "runs" / name / "bundle" if (folder / "store").exists() else folder / name


def assert_keeps(current, old, where="the value"):
    """Equal, but for new keys and the last digits of a probability."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_keeps(current[key] if isinstance(current, dict) else getattr(current, key), value, f"{where}.{key}")
    elif isinstance(old, list):
        assert len(current) == len(old), where
        for index, value in enumerate(old):
            assert_keeps(current[index], value, f"{where}[{index}]")
    else:
        assert current == (pytest.approx(old, abs=1e-5) if isinstance(old, float) else old), where


def table(folder):
    return list(read_rows(shard_files(folder)))


def printed(store, *arguments):
    return json.loads(clausewise(*arguments, "--out", store, "--json").stdout)


def named_runs(store):
    """Every file of each named run's outputs."""
    runs = [store / "runs" / name for name in ("discern", "factored", "scone", "quac")]
    return {part: contents(part) for run in runs for part in run.iterdir() if part.is_dir()}


@pytest.fixture
def store(stored):
    return stored(1) / "store"


def test_every_table_opens(store):
    folders = {file.parent for file in store.glob("runs/*/*/*.parquet")}
    assert {folder.name for folder in folders} == TABLES
    assert all(map(table, folders))


def test_runs_and_diff_read_the_store_as_they_did(store):
    assert_keeps(printed(store, "runs"), expected(1, "runs"))
    changes = expected(1, "diff")
    assert changes["labels_changed"]
    assert_keeps(printed(store, "diff", changes["old"], "factored"), changes)


def test_gc_frees_only_the_unnamed_run(store):
    outputs, kept = set((store / "cache").iterdir()), named_runs(store)
    clausewise("gc", "--out", store, "--keep", 0)
    assert_keeps(printed(store, "runs"), [run for run in expected(1, "runs") if run["names"]])
    assert set((store / "cache").iterdir()) < outputs
    assert all(link.exists() for link in store.glob("runs/*/*"))
    assert named_runs(store) == kept


def test_a_new_run_goes_into_the_store_with_the_old_segmenter(store):
    old_run, kept = store / "runs" / "discern", named_runs(store)
    options = ("--data", store.parent / "records", "--segmenter", old_run / "segmenter", "--name", "new")
    new_run = luigi("BuildLabels", store, *options)
    assert_keeps(table(new_run / "units"), table(old_run / "units"))
    assert len(printed(store, "runs")) == len(expected(1, "runs")) + 1
    changes = printed(store, "diff", "discern", "new")
    assert changes["rules_changed"] == changes["utterances_added"] == changes["utterances_removed"] == 0
    assert named_runs(store) == kept


def test_old_tables_as_input_give_the_old_edit_distance_labels(store, tmp_path):
    old_run = store / "runs" / "discern"
    [units] = (old_run / "units").glob("*.parquet")
    options = ("--data", old_run / "utterances", "--segmenter", units, "--labeler", "edit-distance")
    new_run = luigi("BuildLabels", tmp_path / "new", *options)
    for name in ("utterances", "alignments", "labels"):
        assert_keeps(table(new_run / name), table(old_run / name), name)


@pytest.mark.parametrize(("version", "name"), [(1, "discern"), (3, "factored")])
def test_a_segmenter_cuts_as_it_did(stored, tmp_path, version, name):
    folder, old = bundle_in(stored(version), name) / "segmenter", expected(version, name)
    units = segment(old["rule_text"], PointerSegmenter.load(folder, "cpu"))
    assert [[unit.start, unit.end] for unit in units] == old["pointer_units"]
    (tmp_path / "rule.md").write_text(old["rule_text"])
    lines = clausewise("segment", tmp_path / "rule.md", "--segmenter", folder, "--json").stdout.splitlines()
    assert [[unit["start"], unit["end"]] for unit in map(json.loads, lines)] == old["pointer_units"]


def answers(bundle, old):
    utterances = [
        Utterance(old["rule_text"], old["question"], scenario, [Turn(*turn) for turn in turns])
        for scenario, turns in old["dialogues"]
    ]
    return Reader.load(bundle, device="cpu").answer_many(utterances, always_ask=True)


@pytest.mark.parametrize("version", [1, 3])
def test_a_discern_bundle_answers_as_it_did(stored, version):
    old = expected(version, "discern")
    assert_keeps(answers(bundle_in(stored(version), "discern"), old), old["answers"])


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_factored_bundle_answers_as_it_did(stored, version):
    """Its probabilities rest on today's word lists too, so only its network's are held."""
    bundle, old = bundle_in(stored(version), "factored"), expected(version, "factored")
    for answer, old_answer in zip(answers(bundle, old), old["answers"], strict=True):
        assert_keeps(answer, {key: old_answer[key] for key in ("decision", "follow_up", "span")})
        for unit, old_unit in zip(answer.units, old_answer["units"], strict=True):
            del old_unit["probability"]
            assert_keeps(unit, old_unit)
    scores = {tuple(pair): score for pair, score in old["scenario_scores"]}
    assert_keeps(ScenarioModel.load(bundle / "scenario", "cpu").score(scores), scores)


@pytest.mark.parametrize("name", ["discern", "factored"])
def test_predict_writes_what_the_old_run_did(store, tmp_path, name):
    run, output = store / "runs" / name, tmp_path / "predictions.json"
    clausewise("predict", store.parent / "records" / "dev.json", "--bundle", run / "bundle", "--output", output)
    assert_keeps(json.loads(output.read_bytes()), json.loads((run / "predictions.json").read_bytes()))


def test_the_flow_bundles_answer_as_they_did(store):
    (story, states), (conversation, replies) = expected(1, "scone"), expected(1, "quac")
    assert FlowReader.load(store / "runs" / "scone" / "bundle", device="cpu").follow(*story) == states
    assert_keeps(FlowReader.load(store / "runs" / "quac" / "bundle", device="cpu").answer(*conversation), replies)


def test_a_drafted_rulebook_asks_and_answers_as_it_did():
    reader = Reader.from_rulebook(FIXTURES / "rulebook.yaml", **OFFLINE)
    dialogues = json.loads((FIXTURES / "rulebook.json").read_bytes())
    assert {text for *_, text in dialogues} > {"Yes", "No"}
    for rule_text, question, history, text in dialogues:
        assert reader.answer(rule_text, question, history=map(tuple, history)).text == text
