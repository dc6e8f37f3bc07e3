"""`--labeler semantic` in commands: its models in keys and bundles, and what happens without them."""

import json
import re
import shutil

import huggingface_hub.constants
import luigi
import pyarrow.parquet as pq
import pytest
from commands import built, contents

import workflow
from clausewise import ClausewiseError
from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
from model import Reader


def build(task, folder, **options):
    luigi.task_register.Register.clear_instance_cache()
    assert luigi.build([task(out=str(folder / "store"), segmenter="rules", **options)])
    return (folder / "store" / "latest").resolve()


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)


def test_without_its_models_the_default_stops_and_names_the_labeller_that_needs_none(tmp_path, no_models, capsys):
    assert not luigi.build([workflow.BuildLabels(out=str(tmp_path / "store"), segmenter="rules")])
    assert re.search("all-mpnet-base-v2.*--labeler combined", capsys.readouterr().err)
    assert not (tmp_path / "store").exists()
    assert "AlignQuestions" in built(build(workflow.BuildLabels, tmp_path, labeler="combined"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labeler": "semantic"}, "could not be downloaded"),
        ({"embedding_model": "example/encoder"}, "example/encoder"),
        ({"min_confidence": "90"}, "from 0 to 1"),
        ({"min_confidence": "nan"}, "from 0 to 1"),
    ],
)
def test_what_was_named_and_cannot_be_had_is_an_error(no_models, options, message):
    with pytest.raises(ClausewiseError, match=message):
        workflow.BuildLabels(**options).settings()


def test_the_bundle_holds_the_models_and_the_threshold(tmp_path, no_models):
    folders = {"embedding_model": tmp_path / "encoder", "entailment_model": tmp_path / "entailment"}
    for model, folder in zip((SentenceEncoder("tiny"), EntailmentModel("tiny")), folders.values(), strict=True):
        model._network.network.save_pretrained(folder)
        model._network.tokenizer.save_pretrained(folder)
    options = {"profile": "smoke", "labeler": "semantic", **{name: str(folder) for name, folder in folders.items()}}
    reader = {"reader": "factored", "ask_about": "nothing", "augment": "none", "scenario_max_steps": 1}
    run = build(workflow.Evaluate, tmp_path, **options, **reader, student_model="none", min_confidence="0.6")
    confidences = pq.read_table(run / "alignments")["confidence"].drop_null().to_pylist()
    assert min(confidences) >= 0.6
    assert [path.parents[2].name for path in (tmp_path / "store" / "cache").rglob("labeler/*/model.safetensors")] == [
        "bundle"
    ] * 2

    assert not built(build(workflow.BuildLabels, tmp_path, **options, min_confidence="0.6"))
    (folders["embedding_model"] / "notes.txt").write_text("tuned again")
    rebuilt = built(build(workflow.BuildLabels, tmp_path, **options, min_confidence="0.6"))
    assert "embedding_model" in rebuilt["AlignQuestions"]

    bundle = shutil.copytree(run / "bundle", tmp_path / "moved")
    for folder in folders.values():
        shutil.rmtree(folder)
    assert json.loads((bundle / "labeler.json").read_bytes())["min_confidence"] == 0.6
    Reader.load(bundle, device="cpu").answer(
        "You can swim if you have a job.", "Can I swim?", history=[("Idle?", True)]
    )
    assert SentenceEncoder.shared(str(bundle.resolve() / "labeler" / "embedding_model"), "cpu").texts_read


def test_a_bundle_holds_a_student_that_labels_other_data(tmp_path, no_models):
    smoke = {"profile": "smoke", "ask_about": "nothing", "augment": "none"}
    run = build(workflow.Evaluate, tmp_path, **smoke, labeler="semantic", student_max_steps=2, decision_max_steps=1)
    bundle = shutil.copytree(run / "bundle", tmp_path / "moved")
    shutil.rmtree(tmp_path / "store")
    assert json.loads((bundle / "clausewise.json").read_bytes())["format_version"] == 5
    assert str(tmp_path).encode() not in b"".join(contents(bundle).values())

    labelled = build(workflow.BuildLabels, tmp_path, profile="smoke", labeler=str(bundle))
    student = bundle.resolve() / "labeler" / "entailment_model"
    assert json.loads((labelled / "labeler.json").read_bytes())["entailment_model"] == str(student)
    assert pq.read_table(labelled / "alignments")["unit_index"].drop_null()
    assert not built(build(workflow.BuildLabels, tmp_path, profile="smoke", labeler=str(bundle)))

    again = build(workflow.Evaluate, tmp_path, **smoke, labeler=str(bundle), decision_max_steps=1)
    with pytest.raises(ClausewiseError, match="Leave out --entailment-model"):
        workflow.BuildLabels(labeler=str(bundle), entailment_model="tiny").settings()
    shutil.rmtree(bundle)
    assert "TrainStudent" not in built(again)
    Reader.load(again / "bundle").answer("You can swim if you have a job.", "Can I swim?", history=[("Idle?", True)])


def test_a_folder_with_no_models_is_no_labeller(smoke_run, tmp_path):
    for folder, message in ((smoke_run / "bundle", "no models to label with"), (tmp_path, "bundle")):
        with pytest.raises(ClausewiseError, match=message):
            workflow.BuildLabels(labeler=str(folder)).settings()
