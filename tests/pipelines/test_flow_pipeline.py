"""FlowPipeline, through the luigi command."""

import json
import shutil

import pandas as pd
import pytest
from commands import built, luigi, luigi_command, luigi_error, run, start, wait_for
from flow_data import PASSAGE, TURNS, coqa, quac, scone_lines, tsv, write_scone, write_splits

from clausewise import ClausewiseError
from model import FlowReader, Reader
from workflow import FlowPipeline


def stored(folder, name):
    return json.loads((folder / name).read_bytes())


def test_scone_is_predicted_from_the_first_state_alone_and_by_a_moved_bundle(tmp_path):
    data, lines = write_scone(tmp_path / "data"), list(scone_lines("alchemy", 6, seed=2))
    options = ("--dataset", "scone-alchemy", "--split", "test")
    first = luigi("FlowPipeline", tmp_path / "store", *options, "--data", data)
    predictions = stored(first, "predictions.json")
    assert [prediction["id"] for prediction in predictions] == [cells[0] for cells in lines]
    assert stored(first, "run.json")["settings"]["history"] == "predicted"

    # The model's own states as gold, but for one episode whose states are wrong and one whose are missing.
    for cells, prediction in zip(lines, predictions, strict=True):
        cells[3::2] = prediction["states"]
    lines[0][3::2], lines[1][3::2] = ["1:r 2:r 3:r 4:r 5:r 6:r 7:r"] * 5, [""] * 5
    (data / "alchemy-test.tsv").write_text(tsv(lines))
    (tmp_path / "mirror").mkdir()
    mirror = {"CLAUSEWISE_MIRROR": (tmp_path / "mirror").as_uri()}
    # An error page in place of the download must not be cached, or the next run would fail too.
    (tmp_path / "mirror" / "scone.zip").write_text("<html>Try later</html>")
    assert "usable zip" in luigi_error("FlowPipeline", tmp_path / "store", *options, env=mirror)
    shutil.make_archive(tmp_path / "mirror" / "scone", "zip", tmp_path, "data")
    second = luigi("FlowPipeline", tmp_path / "store", *options, env=mirror)
    assert list(built(second)) == ["DownloadFlow", "IngestFlow", "EvaluateFlow"]
    assert stored(second, "predictions.json") == predictions
    assert stored(second, "metrics.json") == {"test": {"accuracy_3": 80.0, "accuracy_5": 80.0}}

    bundle = shutil.copytree(first / "bundle", tmp_path / "elsewhere")
    assert {file.suffix for file in bundle.rglob("*.*")} == {".json", ".safetensors", ".md"}
    reader = FlowReader.load(bundle)
    assert reader.follow(lines[2][1], lines[2][2::2]) == predictions[2]["states"]
    with pytest.raises(ClausewiseError, match="Call `follow`"):
        reader.answer(PASSAGE, ["Who?"])
    with pytest.raises(ClausewiseError, match="FlowReader"):
        Reader.load(bundle)


def test_coqa_stores_its_weak_spans_and_writes_the_official_form(tmp_path):
    options = ("--dataset", "coqa", "--flow-architecture", "bert", "--history", "predicted")
    folder = luigi("FlowPipeline", tmp_path / "store", *options, "--data", write_splits(tmp_path / "data", coqa()))
    turns = pd.read_parquet(folder / "conversations").turns[0]
    assert [turn["kind"] for turn in turns] == ["span", "span", "yes", "unknown", "span"]
    assert PASSAGE[int(turns[1]["span_start"]) : int(turns[1]["span_end"])] == "in Ostend"
    replies = FlowReader.load(folder / "bundle").answer(PASSAGE, [question for question, *_ in TURNS])
    expected = [{"id": s, "turn_id": n, "answer": r.text} for s in ("s0", "s1") for n, r in enumerate(replies, 1)]
    assert stored(folder, "predictions.json") == expected
    assert stored(folder, "run.json")["settings"]["history"] == "predicted"


def test_quac_is_scored_beside_its_baselines_and_writes_the_official_form(tmp_path):
    folder = luigi(
        "FlowPipeline", tmp_path / "store", "--dataset", "quac", "--data", write_splits(tmp_path / "data", quac(12))
    )
    lines = [json.loads(line) for line in (folder / "predictions.json").read_text().splitlines()]
    assert lines[0]["qid"] == [f"C_0_q#{n}" for n in range(5)]
    assert all(text == "CANNOTANSWER" or text in PASSAGE for line in lines for text in line["best_span_str"])
    assert {"f1", "heq_q", "heq_d"} < (figures := stored(folder, "metrics.json")["dev"]).keys()
    assert figures["always_abstain_f1"] == 20.0
    description = stored(folder, "run.json")
    assert description["settings"]["history"] == "gold"
    assert description["stages"][1]["facts"]["tuning_by_epoch"]


def test_killed_training_reaches_the_same_weights_and_threshold(tmp_path):
    data = write_splits(tmp_path / "data", quac(12))
    options = ("--dataset", "quac", "--data", data, "--flow-epochs", 5, "--flow-max-steps", 0)
    clean = luigi("FlowPipeline", tmp_path / "clean", *options)
    command = luigi_command("FlowPipeline", tmp_path / "store", *options)
    process = start([*command, "--flow-checkpoint-seconds", "0.01"])
    markers = "store/work/*/checkpoints/checkpoint-[2-9]?/complete"
    wait_for(lambda: list(tmp_path.glob(markers)), process)
    process.kill()
    process.wait()
    assert "(resumed)" in run(command).stderr
    weights = "bundle/flow/weights.safetensors"
    assert (tmp_path / "store" / "latest" / weights).read_bytes() == (clean / weights).read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--variant", "Delta2"], "Choose from delta, flow"),
        (["--history", "gold"], "--history can be predicted"),
        (["--flow-architecture", "bert"], "no BERT model"),
        (["--flow-hidden-size", "0"], "hidden_size must be above 0"),
        (["--dataset", "quac", "--split", "test"], "no test split"),
        (["--dataset", "coqa"], "lacks the field 'story'"),
        ([], "holds no .tsv"),
    ],
)
def test_a_mistake_gets_one_message_before_any_training(tmp_path, options, message):
    assert message in luigi_error(
        "FlowPipeline", tmp_path / "store", "--data", write_splits(tmp_path / "data", quac()), *options
    )


@pytest.mark.parametrize("profile", ["cpu", "paper"])
def test_scone_has_the_appendixs_hidden_sizes(profile):
    domains = ("scone-scene", "scone-alchemy", "scone-tangrams")
    sizes = [FlowPipeline(profile=profile, dataset=dataset).settings()["flow_hidden_size"] for dataset in domains]
    assert sizes == [50, 60, 70]
