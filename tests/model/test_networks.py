"""The networks learn, on each device that is at hand, and load back as they were saved."""

import itertools
import json

import pytest
import torch
import transformers
from commands import ROOT
from devices import on_each_device

from clausewise.networks.batching import shuffled_batches
from clausewise.networks.deberta import narrow_relative_attention
from clausewise.networks.pretrained import load_pretrained
from clausewise.networks.training import Job
from labeling import Turn, Utterance, label
from labeling.question_writers import Topic
from labeling.records import STATES
from model.answers import likeliest
from model.encoding import encode
from model.examples import Example, texts_of
from model.questions.rephraser import Rephraser, train_rephraser
from model.questions.span import SpanExtractor, train_span
from model.readers.discern.decision import DecisionModel, train_decision
from model.readers.factored.scenario import ScenarioModel, pair_of, train_scenario
from model.readers.factored.settings import ScenarioSettings
from model.settings import DecisionSettings, RephraserSettings, SpanSettings
from pipelines.sample.edus import sample_sentences
from segmenter import PointerSegmenter
from segmenter.pointer.settings import SegmenterSettings
from segmenter.pointer.training import train_segmenter

TINY = {"model": "tiny", "frozen_layers": 0, "learning_rate": 5e-3, "head_learning_rate": 0.0, "batch_size": 8}


def examples():
    utterances = []
    for thing in ("boat", "farm", "shop", "van"):
        text, asked = f"Apply online. You qualify if you own a {thing}.", f"Do you own a {thing}?"
        start = Utterance(text, "Do I qualify?", evidence=[], tree_id=thing)
        utterances.append(start._replace(decision="inquire", follow_up=asked))
        for answer, decision, scenario in ((True, "yes", "I bought one."), (False, "no", "I sold it.")):
            utterances.append(start._replace(history=[Turn(asked, answer)], decision=decision))
            utterances.append(start._replace(scenario=scenario, evidence=[Turn(asked, answer)], decision=decision))
    return [
        Example(
            u,
            [unit[:2] for unit in units],
            states,
            span,
            settled_by_scenario=frozenset(s.unit_index for s in sources if u.scenario),
        )
        for u, units, states, sources, span, *_ in label(utterances)
    ]


@on_each_device
def test_the_pointer_learns_and_reads_a_sentence_longer_than_its_encoder(tmp_path, device):
    sentences = sample_sentences(ROOT / "pipelines" / "sample" / "edus.json")["dev"]
    trained, scores = train_segmenter(sentences, sentences, SegmenterSettings(**TINY, epochs=25), Job(device=device))
    assert max(scores) > 95 > scores[0]
    trained.save(tmp_path)
    words = [word for sentence in sentences * 4 for word in sentence.words]
    (starts,) = PointerSegmenter.load(tmp_path, device)([words])
    assert starts == trained([words])[0] == sorted(set(starts))
    assert 600 < starts[-1] < len(words)


@on_each_device
def test_the_decision_model_learns_decisions_and_states_the_same_way_each_time(tmp_path, device):
    data, settings = examples(), DecisionSettings(**TINY, epochs=40, layers=1, dropout=0.0)
    for name in ("first", "second"):
        train_decision(data, settings, Job(device=device))[0].save(tmp_path / name)
    assert len({(tmp_path / name / "weights.safetensors").read_bytes() for name in ("first", "second")}) == 1
    decided = DecisionModel.load(tmp_path / "first", device).decide(data)
    assert [predicted.decision for predicted in decided] == [example.utterance.decision for example in data]
    assert [states[-1].index(max(states[-1])) for _, states in decided[:5]] == [2, 0, 0, 1, 1]


def test_the_decision_model_learns_unit_states_that_only_the_history_tells(tmp_path):
    """As in MiniLM, this encoder gives every marker the same vector. Only a unit's own words then tell it apart."""
    things, utterances = ("boat", "farm", "shop"), []
    for first, second in itertools.permutations(things, 2):
        for thing, answer in itertools.product((first, second), (True, False)):
            history = [Turn(f"Own a {thing}?", answer)]
            text = f"* own a {first}\n* own a {second}"
            utterances.append(Utterance(text, "Can I?", history=history, evidence=[], decision="inquire"))
    data = [Example(u, [unit[:2] for unit in units], states) for u, units, states, *_ in label(utterances)]
    torch.manual_seed(0)
    encoder, tokenizer = load_pretrained("tiny", transformers.AutoModel, texts_of(data))
    torch.nn.init.zeros_(encoder.embeddings.position_embeddings.weight)
    encoder.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    def accuracy(**chosen):
        settings = {**TINY, "model": str(tmp_path), "frozen_layers": 1, "batch_size": 24, "dropout": 0.0, **chosen}
        model, _ = train_decision(data, DecisionSettings(**settings, epochs=250), Job(device="cpu"))
        told = [[likeliest(STATES, unit)[0] for unit in states] for _, states in model.decide(data)]
        return sum(states == list(example.entailment) for states, example in zip(told, data, strict=True)) / len(data)

    assert accuracy() > 0.9
    assert accuracy(pooling="marker") < 0.5


@on_each_device
def test_the_extractor_learns_spans_and_never_leaves_a_sentence(tmp_path, device):
    data = [example for example in examples() if example.span]
    train_span(data, SpanSettings(**TINY, epochs=40), Job(device=device))[0].save(tmp_path)
    candidate_spans = SpanExtractor.load(tmp_path, device).candidates([example.utterance for example in data])
    assert [candidates[0].span for candidates in candidate_spans] == [example.span for example in data]
    assert all(end <= len("Apply online.") or start > len("Apply online.") for _, (start, end) in candidate_spans[0])


@on_each_device
def test_the_rephraser_learns_to_write_questions(tmp_path, device):
    data = [example for example in examples() if example.span][:2] * 2
    train_rephraser(data, RephraserSettings(**TINY, epochs=200), Job(device=device))[0].save(tmp_path)
    topics = [Topic(e.utterance.rule_text, e.span) for e in data]
    written = [question for question, _ in Rephraser.load(tmp_path, device).write(topics)]
    assert written == [example.utterance.follow_up.lower() for example in data]


@on_each_device
def test_the_scenario_model_reads_rule_texts_that_it_never_saw(tmp_path, device):
    data = examples()
    trained, out_of_fold = train_scenario(
        data, ScenarioSettings(**TINY, epochs=60, neutral_ratio=0.0), Job(device=device)
    )
    trained.save(tmp_path)
    pairs = [pair_of(example.utterance, example.units[-1]) for example in data if example.settled_by_scenario]
    for scores in (out_of_fold, ScenarioModel.load(tmp_path, device).score(pairs)):
        assert [scores[pair].index(max(scores[pair])) for pair in pairs] == [0, 1] * 4


def test_windows_lose_no_token_and_each_has_the_whole_dialogue():
    text = " ".join(f"w{number}" for number in range(300))
    _, tokenizer = load_pretrained("tiny", transformers.AutoModel, [text, "can i ? yes"])
    encoded = encode(
        tokenizer, 100, Utterance(text, "Can I?", history=[Turn("Can I?", True)]), [(0, 29), (30, len(text))]
    )
    flat = tokenizer.convert_ids_to_tokens([token for window in encoded.windows for token in window])
    assert (
        [flat[position] for position, *_ in encoded.tokens]
        == [text[a:b] for *_, (a, b) in encoded.tokens]
        == text.split()
    )
    assert {flat[position] for position in encoded.part_markers + encoded.dialogue_markers} == {"[CLS]"}
    assert all(len(window) <= 100 and tokenizer.decode(window).endswith("? yes [SEP]") for window in encoded.windows)


def test_an_output_layer_of_its_own_survives_saving(tmp_path):
    network, tokenizer = load_pretrained("tiny", transformers.AutoModelForSeq2SeqLM, ["a b"])
    network.lm_head.weight = torch.nn.Parameter(torch.randn_like(network.lm_head.weight))
    Rephraser(network, tokenizer, RephraserSettings()).save(tmp_path)
    loaded = Rephraser.load(tmp_path, "cpu").network
    assert torch.equal(loaded.lm_head.weight, network.lm_head.weight)
    assert torch.equal(loaded.shared.weight, network.shared.weight)
    assert json.loads((tmp_path / "clausewise.json").read_bytes())["kind"] == "rephraser"


@pytest.mark.parametrize("length", [1, 7, 16, 50])
def test_narrowed_relative_attention_changes_no_result(length):
    sizes = {
        "vocab_size": 20,
        "hidden_size": 16,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 16,
    }
    relative = {
        "relative_attention": True,
        "position_buckets": 16,
        "pos_att_type": ["p2c", "c2p"],
        "share_att_key": True,
    }
    torch.manual_seed(0)
    network = transformers.DebertaV2Model(
        transformers.DebertaV2Config(**sizes, **relative, initializer_range=0.5)
    ).eval()
    ids = torch.randint(1, 20, (2, length))
    expected = network(ids).last_hidden_state
    narrow_relative_attention(network)
    attention, projected = network.encoder.layer[0].attention.self, []
    attention.key_proj.register_forward_pre_hook(lambda _, args: projected.append(args[0].size(1)))
    assert torch.allclose(network(ids).last_hidden_state, expected, atol=1e-5)
    assert projected == [length, 2 * min(16, length)]

    # Another thread's call may come at any point of this one. Here it comes in the middle of the attention.
    def interrupt(*_):
        hook.remove()
        network(ids[:, :3])

    hook = attention.value_proj.register_forward_pre_hook(interrupt)
    assert torch.allclose(network(ids).last_hidden_state, expected, atol=1e-5)


def test_batches_hold_every_example_once_with_little_padding():
    lengths = [number * 7 % 100 + 1 for number in range(1_000)]
    batches = shuffled_batches(lengths, 8, seed=0, epoch=0)
    assert sorted(index for batch in batches for index in batch) == list(range(1_000))
    assert sum(len(batch) * max(lengths[i] for i in batch) for batch in batches) < 1.1 * sum(lengths)
    assert batches == shuffled_batches(lengths, 8, seed=0, epoch=0) != shuffled_batches(lengths, 8, seed=0, epoch=1)


@pytest.mark.parametrize(
    ("trainer", "settings"),
    [(train_decision, DecisionSettings), (train_span, SpanSettings), (train_rephraser, RephraserSettings)],
)
def test_equal_weights_are_stored_as_equal_bytes(trainer, settings, tmp_path):
    model, _ = trainer(examples(), settings(**TINY, max_steps=1), Job(device="cpu"))
    stored = set()
    for _ in range(12):
        model.save(tmp_path)
        stored.add((tmp_path / "weights.safetensors").read_bytes())
    assert len(stored) == 1
