"""Pretrained models as people publish them, each built here in small."""

import json
import sys

import pytest
import torch
import transformers

from clausewise import ClausewiseError
from clausewise.networks.pretrained import load_pretrained, load_tokenizer
from clausewise.networks.storing import choose_device
from clausewise.networks.training import freeze
from model.dataset import LabelDataset
from model.readers.factored.scenario import ScenarioModel
from model.readers.factored.settings import ScenarioSettings

SIZES = {"vocab_size": 40, "hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
CLASSIFIER = transformers.AutoModelForSequenceClassification
PAIR = ("a b", "c")


def publish(folder, family, **config):
    """Save a small classifier with the tokenizer of its `family`, and return the folder's name."""
    if family == "roberta":
        tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *"abcĠyesno"]
        tokenizer = transformers.RobertaTokenizer(vocab={token: i for i, token in enumerate(tokens)}, merges=[])
    else:
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abc"]
        tokenizer = transformers.BertTokenizer(vocab={token: i for i, token in enumerate(tokens)})
    network = CLASSIFIER.from_config(
        transformers.AutoConfig.for_model(family, **SIZES, initializer_range=0.5, **config)
    )
    for part in (network, tokenizer):
        part.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(("family", "format_version"), [("bert", 2), ("roberta", 2), ("deberta-v2", 1)])
def test_a_pair_is_encoded_as_the_tokenizer_does_it_but_a_released_model_keeps_its_way(
    tmp_path, family, format_version
):
    network, tokenizer = load_pretrained(publish(tmp_path / "hub", family, num_labels=3), CLASSIFIER, num_labels=3)
    ScenarioModel(network, tokenizer, ScenarioSettings()).save(tmp_path)

    def assert_scores_as(**inputs):
        expected = network(**inputs).logits.softmax(-1)[0].tolist()
        assert ScenarioModel.load(tmp_path, "cpu").score([PAIR])[PAIR] == pytest.approx(expected, abs=1e-6)

    assert_scores_as(**tokenizer(*PAIR, return_tensors="pt", return_token_type_ids=True))
    description = json.loads((tmp_path / "clausewise.json").read_bytes())
    assert description["format_version"] == format_version

    released = {"format_version": 1, "kind": description["kind"], "settings": description["settings"]}
    (tmp_path / "clausewise.json").write_text(json.dumps(released))
    scenario, unit = tokenizer(list(PAIR), add_special_tokens=False)["input_ids"]
    cls, sep = tokenizer.cls_token_id, tokenizer.sep_token_id
    assert_scores_as(input_ids=torch.tensor([[cls, *scenario, sep, *unit, sep]]))


def test_the_dataset_gives_token_types_when_asked(tmp_path):
    publish(tmp_path, "bert")
    row = {"rule_text": "a b", "question": "c", "scenario": "", "history": [], "units": [], "entailment": []}
    row |= {"span_start": None, "span_end": None, "decision": "yes"}
    assert LabelDataset([row], load_tokenizer(tmp_path), token_types=True)[0]["token_type_ids"] == [0, 0, 0, 0, 1, 1]
    assert "token_type_ids" not in LabelDataset([row], load_tokenizer(tmp_path))[0]


@pytest.mark.parametrize("head", [{"num_labels": 2}, {"num_labels": 1, "problem_type": "regression"}])
def test_a_head_with_other_classes_is_replaced_with_a_warning(tmp_path, capsys, head):
    network, tokenizer = load_pretrained(publish(tmp_path, "roberta", **head), CLASSIFIER, num_labels=3)
    assert f"has a {head['num_labels']}-class head, and 3 classes are needed" in capsys.readouterr().err
    output = network(**tokenizer(*PAIR, return_tensors="pt"), labels=torch.tensor([2]))
    assert output.loss.item() == pytest.approx(-output.logits.log_softmax(-1)[0, 2].item())


def test_weights_that_do_not_fit_and_a_missing_tokenizer_are_refused(tmp_path):
    name, config = publish(tmp_path, "bert", num_labels=3), tmp_path / "config.json"
    config.write_text(json.dumps({**json.loads(config.read_bytes()), "intermediate_size": 3}))
    with pytest.raises(ClausewiseError, match=r"do not fit its config\.json"):
        load_pretrained(name, CLASSIFIER, num_labels=3)
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(ClausewiseError, match="has no tokenizer"):
        load_pretrained(name, transformers.AutoModel)


def test_a_model_with_only_a_sentencepiece_file_loads_or_names_the_extra(tmp_path, monkeypatch):
    sentencepiece = pytest.importorskip("sentencepiece")
    transformers.DebertaV2ForSequenceClassification(
        transformers.DebertaV2Config(**SIZES, num_labels=3)
    ).save_pretrained(tmp_path)
    markers = {"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3}
    markers |= {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["you own a boat", "you rent a van"]),
        model_prefix=str(tmp_path / "spm"),
        vocab_size=30,
        hard_vocab_limit=False,
        minloglevel=2,
        **markers,
    )
    network, tokenizer = load_pretrained(str(tmp_path), CLASSIFIER)
    expected = sentencepiece.SentencePieceProcessor(str(tmp_path / "spm.model")).encode("you own a van")
    assert tokenizer("you own a van")["input_ids"] == [1, *expected, 2]
    ScenarioModel(network, tokenizer, ScenarioSettings()).save(tmp_path / "saved")
    monkeypatch.setitem(sys.modules, "sentencepiece", None)
    assert ScenarioModel.load(tmp_path / "saved").tokenizer("you own a van")["input_ids"] == [1, *expected, 2]
    with pytest.raises(ClausewiseError, match=r"clausewise\[sentencepiece\]"):
        load_pretrained(str(tmp_path), CLASSIFIER)


def test_a_loaded_tokenizer_has_no_setting_left_for_a_call_to_change(tmp_path):
    _, tokenizer = load_pretrained("tiny", transformers.AutoModel, ["a"])
    tokenizer.backend_tokenizer.enable_truncation(4)
    tokenizer.backend_tokenizer.enable_padding(length=4)
    tokenizer.save_pretrained(tmp_path)
    backend = load_tokenizer(tmp_path).backend_tokenizer
    assert (backend.truncation, backend.padding, backend.encode_special_tokens) == (None, None, True)


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_auto_takes_the_best_device_there_is(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device("auto").type == chosen


@pytest.mark.parametrize(("device", "is_refused"), [("cpu", True), ("mps", False)])
def test_frozen_layers_do_not_ask_apples_attention_for_dropout(device, is_refused, monkeypatch):
    attend, refused = torch.nn.functional.scaled_dot_product_attention, []

    def as_on_mps(query, key, value, *arguments, dropout_p=0.0, **keywords):
        refused.append(dropout_p > 0 and not any(part.requires_grad for part in (query, key, value)))
        return attend(query, key, value, *arguments, dropout_p=dropout_p, **keywords)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", as_on_mps)
    config = transformers.BertConfig(hidden_size=8, num_hidden_layers=2, num_attention_heads=2, intermediate_size=8)
    network = torch.nn.ModuleDict({"encoder": transformers.AutoModel.from_config(config)}).train()
    freeze(network, 2, torch.device(device))
    network["encoder"](torch.tensor([[1, 2, 3]])).last_hidden_state.sum().backward()
    assert any(refused) == is_refused
