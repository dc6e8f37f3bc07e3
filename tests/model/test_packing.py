import json
import shutil

import numpy as np
import pytest
import torch
import transformers

from clausewise import ClausewiseError
from clausewise.networks import packing
from clausewise.networks.deferred import Deferred
from clausewise.networks.pretrained import load_pretrained
from clausewise.networks.text_models import EntailmentModel
from clausewise.networks.weights import distinct_weights, filled_network, packed, save_weights
from labeling.question_writers import Topic
from model.questions.rephraser import Rephraser, _untied
from model.readers.factored.scenario import ScenarioModel
from model.readers.factored.settings import ScenarioSettings
from model.settings import RephraserSettings

WORDS = " ".join(f"w{number}" for number in range(3_998))
PAIRS = [("w1 w2 w3", "w4"), ("w5", "w6 w7")]


@pytest.fixture(autouse=True)
def pack_even_tiny_networks(monkeypatch):
    monkeypatch.setattr(packing, "_LEAST_BYTES", 0)


@pytest.fixture
def model(tmp_path):
    labels = dict(enumerate(["entailment", "contradiction", "neutral"]))
    parts = load_pretrained(
        "tiny", transformers.AutoModelForSequenceClassification, [WORDS], id2label=labels, initializer_range=0.3
    )
    model = ScenarioModel(parts[0].eval(), parts[1], ScenarioSettings())
    model.save(tmp_path / "trained")
    return model


def scores(model):
    return np.array(list(model.score(PAIRS).values()))


def size(folder):
    return (folder / "weights.safetensors").stat().st_size


def test_a_packed_network_is_small_and_reads_alike(tmp_path, model):
    packing.pack_network(tmp_path / "trained", tmp_path / "packed")
    assert size(tmp_path / "packed") < 0.5 * size(tmp_path / "trained")
    assert 0 < abs(scores(ScenarioModel.load(tmp_path / "packed", "cpu")) - scores(model)).max() < 0.02
    assert json.loads((tmp_path / "packed" / "clausewise.json").read_bytes())["format_version"] == 3


def test_a_repeated_matrix_is_stored_once_and_still_checked(tmp_path, model):
    first, second = tmp_path / "bundle" / "first", tmp_path / "bundle" / "second"
    packing.pack_network(tmp_path / "trained", first)
    packing.pack_network(tmp_path / "trained", second, first)
    assert size(second) < size(first) - 100_000
    assert (scores(ScenarioModel.load(second, "cpu")) == scores(ScenarioModel.load(first, "cpu"))).all()
    deferred = Deferred(ScenarioModel.load, second, "scenario model", "cpu")
    shutil.rmtree(first)
    with pytest.raises(ClausewiseError, match=r"first/weights.safetensors is missing"):
        ScenarioModel.load(second, "cpu")
    with pytest.raises(ClausewiseError, match=r"first/weights.safetensors is missing"):
        deferred()


def test_damage_is_not_packed_under_new_digests(tmp_path, model):
    with (tmp_path / "trained" / "weights.safetensors").open("r+b") as file:
        file.seek(-4, 2)
        file.write(b"oops")
    with pytest.raises(ClausewiseError, match="has changed"):
        packing.pack_network(tmp_path / "trained", tmp_path / "packed")


def test_a_pretrained_model_and_a_rephraser_survive_packing(tmp_path, model):
    for part in (model.network, model.tokenizer):
        part.save_pretrained(tmp_path / "hub")
    packing.pack_pretrained(str(tmp_path / "hub"), transformers.AutoModelForSequenceClassification, tmp_path / "copy")
    whole, small = (EntailmentModel(str(tmp_path / name), "cpu").probabilities(PAIRS) for name in ("hub", "copy"))
    assert 0 < abs(whole - small).max() < 0.02

    rephraser = Rephraser(*load_pretrained("tiny", transformers.AutoModelForSeq2SeqLM, [WORDS]), RephraserSettings())
    rephraser.save(tmp_path / "rephraser")
    packing.pack_network(tmp_path / "rephraser", tmp_path / "small")
    loaded = Rephraser.load(tmp_path / "small", "cpu").network.state_dict()
    for name, weight in rephraser.network.state_dict().items():
        assert torch.allclose(loaded[name], weight, atol=float(weight.abs().max()) / 250), name


@pytest.mark.parametrize("auto_class", [transformers.AutoModel, transformers.AutoModelForSeq2SeqLM])
def test_a_vocabulary_that_stays_packed_takes_less_memory_and_changes_no_result(tmp_path, auto_class):
    width = {"d_model": 64} if auto_class is transformers.AutoModelForSeq2SeqLM else {"hidden_size": 64}
    network, tokenizer = load_pretrained("tiny", auto_class, [WORDS])
    network.config.update(width)
    network = auto_class.from_config(network.config)
    if network.get_output_embeddings():
        _untied(network)
    (folder := tmp_path / "packed").mkdir()
    network.config.save_pretrained(folder)
    save_weights(packed(distinct_weights(network)), folder)

    def build():
        built = auto_class.from_config(network.config).eval()
        return _untied(built) if built.get_output_embeddings() else built

    whole, small = (filled_network(build, folder, is_frozen=is_frozen) for is_frozen in (False, True))
    (folder / "weights.safetensors").write_bytes(bytes(size(folder)))
    ids = tokenizer(["w1 w2 w3999 w7"], return_tensors="pt")["input_ids"]
    inputs = {"input_ids": ids, "decoder_input_ids": ids}
    assert torch.equal(whole(**inputs)[0], small(**inputs)[0])
    assert whole.num_parameters() - small.num_parameters() == 64 * len(tokenizer)
    assert all(torch.equal(weight, small.state_dict()[name]) for name, weight in whole.state_dict().items())


def test_a_network_is_loaded_once_on_first_use_and_is_the_one_that_was_opened(tmp_path, model):
    folder, loads = tmp_path / "trained", []
    deferred, stale = (
        Deferred(lambda *where: loads.append(where) or ScenarioModel.load(*where), folder, "scenario model", "cpu")
        for _ in range(2)
    )
    assert not loads
    assert (scores(deferred()) == scores(model)).all() and deferred() is deferred() and len(loads) == 1
    shutil.rmtree(folder)
    with pytest.raises(ClausewiseError, match="removed or replaced"):
        stale()
    model.network.classifier.weight.data.neg_()
    model.save(folder)
    with pytest.raises(ClausewiseError, match="removed or replaced"):
        stale()
    assert deferred() is deferred() and len(loads) == 1


def test_a_network_that_is_replaced_while_it_loads_is_refused(tmp_path, model):
    def replace_and_load(folder, device):
        model.network.classifier.weight.data.neg_()
        model.save(folder)
        return ScenarioModel.load(folder, device)

    with pytest.raises(ClausewiseError, match="removed or replaced"):
        Deferred(replace_and_load, tmp_path / "trained", "scenario model", "cpu")()


def test_a_trained_rephraser_reads_each_token_that_it_writes_once():
    rephraser = Rephraser(*load_pretrained("tiny", transformers.AutoModelForSeq2SeqLM, [WORDS]), RephraserSettings())
    rephraser.network.config.use_cache = rephraser.network.generation_config.use_cache = False  # As Trainer leaves it.
    widths = []
    rephraser.network.decoder.block[0].register_forward_pre_hook(lambda _, inputs: widths.append(inputs[0].size(1)))
    rephraser.write([Topic("w1 w2 w3", (0, 5))])
    assert len(widths) > 1 and set(widths) == {1}
