"""Which revision of a pretrained model is used. No test reaches a network."""

import json
import re

import huggingface_hub.constants
import pytest
from commands import ROOT

from clausewise import ClausewiseError
from clausewise.networks.hub import REVISIONS, model_folder
from pipelines.steps.model_card import MODEL_TERMS

NAME = "google/flan-t5-small"
OTHER_COMMIT = "a" * 40


@pytest.fixture
def add_to_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)

    def add(name, commit, reference=None):
        repository = tmp_path / f"models--{name.replace('/', '--')}"
        (repository / "snapshots" / commit).mkdir(parents=True)
        for file in ("config.json", "model.safetensors", "tokenizer.json"):
            (repository / "snapshots" / commit / file).touch()
        if reference:
            (repository / "refs").mkdir(exist_ok=True)
            (repository / "refs" / reference).write_text(commit)

    return add


def test_every_model_that_the_code_names_is_pinned():
    files = [
        file
        for package in ("clausewise", "segmenter", "labeling", "model", "pipelines")
        for file in (ROOT / package).rglob("*.py")
    ]
    code = "\n".join(file.read_text(encoding="utf-8") for file in files)
    named = set(re.findall(r'(?:model|MODEL|BERT)(?:"|: str)? ?[:=] ?"([\w-]+/[\w.-]+)"', code))
    assert len(named) >= 6
    assert named <= REVISIONS.keys()


def test_every_pinned_model_has_its_licence_on_record():
    assert REVISIONS.keys() <= MODEL_TERMS.keys()


@pytest.mark.parametrize("weights", ["model.safetensors", "pytorch_model.bin"])
def test_a_model_is_cached_only_with_every_file(add_to_cache, weights):
    add_to_cache(NAME, REVISIONS[NAME])
    folder = model_folder(NAME)
    for whole in ("model.safetensors", "tokenizer.json"):
        (folder / whole).unlink()
    shards = [weights.replace(".", f"-0000{number}-of-00002.") for number in (1, 2)]
    index = json.dumps({"weight_map": dict(zip("ab", shards, strict=True))})
    files = dict.fromkeys([*shards, "config.json", "vocab.json", "merges.txt"], "") | {f"{weights}.index.json": index}
    for missing in files:
        for name, content in files.items():
            (folder / name).write_text(content)
        assert model_folder(NAME) == folder
        (folder / missing).unlink()
        with pytest.raises(ClausewiseError, match="could not be downloaded"):
            model_folder(NAME)


def test_the_pinned_commit_is_used_unless_a_revision_is_named(add_to_cache, capsys):
    add_to_cache(NAME, REVISIONS[NAME])
    add_to_cache(NAME, OTHER_COMMIT, "main")
    add_to_cache("example/encoder", "b" * 40, "v2")
    assert model_folder(NAME).name == REVISIONS[NAME]
    assert model_folder(f"{NAME}@main").name == model_folder(f"{NAME}@{OTHER_COMMIT}").name == OTHER_COMMIT
    assert model_folder("example/encoder@v2").name == "b" * 40
    assert not capsys.readouterr().err


@pytest.mark.parametrize("reference", ["main", None])
def test_offline_another_cached_revision_is_named_but_not_used(add_to_cache, reference):
    with pytest.raises(ClausewiseError, match="could not be downloaded"):
        model_folder(NAME)
    add_to_cache(NAME, OTHER_COMMIT, reference)
    with pytest.raises(ClausewiseError, match=f"could not be downloaded.*{NAME}@{OTHER_COMMIT}"):
        model_folder(NAME)
