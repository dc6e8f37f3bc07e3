"""The Flow layer follows its equations, and the networks around it learn and never look ahead."""

import itertools

import numpy as np
import pytest
import torch
from devices import on_each_device
from flow_data import PASSAGE, TURNS, scone_lines
from hypothesis import given
from hypothesis import strategies as st

from clausewise import ClausewiseError
from clausewise.networks.batching import by_index, shuffled_batches
from clausewise.networks.training import Job
from model import Conversation, Flow
from model.flow.datasets.coqa_targets import coqa_reply
from model.flow.datasets.episodes import Episode
from model.flow.datasets.table import DATASETS
from model.flow.datasets.worlds import WORLDS
from model.flow.padding import padded_tokens
from model.flow.parts import BiLstm
from model.flow.qa.answerer import Answerer, train_answerer
from model.flow.qa.encoding import Window, collate
from model.flow.scone.follower import Follower, train_follower
from model.flow.settings import VARIANTS, FlowSettings

TINY = {"model": "tiny", "frozen_layers": 0, "dropout": 0.0, "word_size": 24, "hidden_size": 16, "attention_size": 16}
WINDOWED = {"architecture": "bert", "window": 36, "question_tokens": 20, "stride": 8}
each_architecture = pytest.mark.parametrize("shape", [{}, WINDOWED], ids=["flowqa", "bert"])


def conversation():
    replies = [
        coqa_reply(PASSAGE, text, why and (PASSAGE.index(why), PASSAGE.index(why) + len(why))) for _, text, why in TURNS
    ]
    return Conversation(PASSAGE, [question for question, *_ in TURNS], replies, [[text] for _, text, _ in TURNS])


def untrained(variant="delta", **settings):
    texts = [PASSAGE, *conversation().questions]
    model = Answerer.untrained(FlowSettings(**TINY, **settings), DATASETS["coqa"], variant, texts, seed=0)
    for parameter in model.network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    model.network.eval()
    return model


def start_logits(model, windows):
    batch = model.collate(windows)
    del batch["targets"]
    return model.network.logits(**batch).start


@pytest.mark.parametrize("variant", [name for name in VARIANTS if name != "none"])
def test_each_variant_equals_a_plain_loop_over_its_equation(variant):
    torch.manual_seed(0)
    flow, c = Flow(3, 4, variant), torch.randn(2, 6, 5, 3)
    states = flow(c)
    for b in range(2):
        for j in range(5):
            f = dict.fromkeys((-3, -2, -1), torch.zeros(4))
            for t in range(6):
                gain = {
                    "flow": torch.zeros(0),
                    "delta": f[t - 1] - f[t - 2],
                    "skip": f[t - 1] - f[t - 3],
                    "double": torch.cat([f[t - 1] - f[t - 2], f[t - 2] - f[t - 3]]),
                    "hadamard": f[t - 1] * f[t - 2],
                }[variant]
                f[t] = flow.cell(torch.cat([c[b, t, j], gain]), f[t - 1])
                assert torch.allclose(states[b, t, j], f[t], atol=1e-6)


def test_no_flow_adds_nothing():
    flow = Flow(3, 4, "none")
    assert flow(torch.randn(2, 6, 5, 3)).shape == (2, 6, 5, 0)
    assert not list(flow.parameters())


def test_a_variant_that_does_not_exist_is_named():
    with pytest.raises(ClausewiseError, match="hadamard"):
        Flow(3, 4, "Delta")


@each_architecture
@pytest.mark.parametrize("variant", VARIANTS)
def test_no_turn_sees_its_own_answer_or_a_later_turn(variant, shape):
    model, whole = untrained(variant, **shape), conversation()
    questions = [*whole.questions[:3], "Is it a van that she keeps in May?", "Her bees?"]
    other = whole._replace(questions=questions, replies=[*whole.replies[:2], *whole.replies[:3]])
    before, after = (start_logits(model, model.encode(version)) for version in (whole, other))
    assert torch.allclose(before[:, :3], after[:, :3], atol=1e-4)
    assert not torch.allclose(before[:, 3], after[:, 3], atol=1e-4)


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_instruction_sees_its_own_action_or_a_later_one(variant):
    world, lines = WORLDS["scene"], list(scone_lines("scene", 2))
    model = Follower.untrained(
        FlowSettings(**TINY, marks=4), DATASETS["scone-scene"], variant, lines[0] + lines[1], seed=0
    )
    for parameter in model.network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    model.network.eval()
    states = [world.parse(state) for state in lines[0][1::2]]
    actions = [world.action_between(*pair) for pair in itertools.pairwise(states)]

    def logits(turns, done):
        batch = model.collate(model.encode([Episode(lines[0][2::2][:turns], states[:turns], actions[:done])]))
        del batch["targets"]
        return model.network.logits(**batch).amax(dim=-1)[0]

    assert torch.allclose(logits(5, 5)[:3], logits(3, 2), atol=1e-4)
    assert not torch.allclose(logits(5, 5)[:3], logits(3, 1), atol=1e-4)


def test_an_unsure_span_adds_to_the_doubt_only_under_expected_f1():
    likeliest, safest = (untrained(decoding=name).guess([conversation()])[0] for name in ("likeliest", "expected-f1"))
    assert all(a.doubt < b.doubt for a, b in zip(likeliest, safest, strict=True))


@pytest.mark.parametrize("part", ["in_flow", "ex_flow"])
def test_each_of_berts_flows_alone_carries_an_earlier_turn_on(part):
    def last_turn_moves(model):
        """The first answer is marked for two turns, so only a flow can bring it to the fifth."""
        other = conversation()._replace(replies=[conversation().replies[1], *conversation().replies[1:]])
        before, after = (start_logits(model, model.encode(version))[:, 4] for version in (conversation(), other))
        return not torch.allclose(before, after, atol=1e-6, rtol=0)

    model = untrained(**WINDOWED)
    for name, expected in (({"in_flow": "ex_flow", "ex_flow": "in_flow"}[part], True), (part, False)):
        for parameter in getattr(model.network, name).parameters():
            torch.nn.init.zeros_(parameter)
        assert last_turn_moves(model) == expected


@each_architecture
def test_the_other_dialogues_of_a_batch_change_nothing(shape):
    model = untrained(**shape)
    short, long = model.encode(Conversation("Her van is green.", ["Who?"])), model.encode(conversation())
    alone = start_logits(model, short)[0, 0]
    assert torch.allclose(alone, start_logits(model, short + long)[0, 0, : len(alone)], atol=1e-4)


def test_the_bilstm_equals_torchs_on_a_sequence_without_its_padding():
    ours, theirs = BiLstm(3, 4, 0.0), torch.nn.LSTM(3, 4, bidirectional=True)
    backward = {f"{name}_reverse": value for name, value in ours.backward.state_dict().items()}
    theirs.load_state_dict(ours.onward.state_dict() | backward)
    x, mask = torch.randn(1, 2, 7, 3), torch.arange(7) < torch.tensor([[[7], [4]]])
    assert torch.allclose(ours(x, mask)[0, 1, :4], theirs(x[0, 1, :4])[0], atol=1e-6)


def test_windows_cover_the_passage_and_align_it_across_turns():
    model, whole = untrained(**WINDOWED), conversation()
    windows = model.encode(whole)
    assert len(windows) > 1
    assert {len(question) for window in windows for question in window.questions} == {20}
    covered = sorted({token for window in windows for token in window.offsets})
    assert "".join(PASSAGE[a:b] for a, b in covered) == PASSAGE.replace(" ", "")
    marked = [PASSAGE[slice(*windows[0].offsets[n])] for n in windows[0].features[2, :, 0].nonzero()[0]]
    assert marked == ["in", "Ostend"]
    assert windows[0].features[3, :-1, 1].all()  # "yes" has no span, so it marks every token.
    with pytest.raises(ClausewiseError, match="--flow-question-tokens"):
        model.encode(Conversation(PASSAGE, ["why " * 30]))


def test_a_passage_longer_than_the_encoder_is_read_whole():
    (window,) = (model := untrained()).encode(Conversation(" ".join([PASSAGE] * 30), ["Who?"]))
    assert start_logits(model, [window]).shape[-1] == len(window.passage) + 1 > 600


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 60), st.integers(1, 20)), min_size=1), st.integers(1, 900))
def test_padded_batches_keep_to_the_token_cap_and_lose_nothing(shapes, cap):
    windows = [Window([1] * p, [], [[1] * q] * t, np.zeros((t, p, 1)), np.zeros((t, 3), int)) for t, p, q in shapes]
    fits = by_index(Answerer(None, None, FlowSettings(batch_tokens=cap), DATASETS["quac"]).fits, windows)
    batches = shuffled_batches(list(map(padded_tokens, windows)), 4, seed=0, epoch=0, fits=fits)
    assert sorted(index for batch in batches for index in batch) == list(range(len(windows)))
    for batch in batches:
        padded = collate([windows[index] for index in batch], pad_id=0)
        assert len(batch) == 1 or padded["features"].numel() + padded["question"].numel() <= cap


def test_a_dialogue_over_the_cap_is_cut_between_turns():
    (window,) = untrained().encode(conversation())
    runs = window.cut(80)
    assert [question for run in runs for question in run.questions] == window.questions
    assert max(map(padded_tokens, runs)) <= 80 < padded_tokens(window)


@on_each_device
@each_architecture
def test_coqa_is_overfitted_with_either_history(tmp_path, shape, device):
    settings, data = FlowSettings(**TINY, **shape, epochs=120, batch_size=4, learning_rate=8e-3), [conversation()]
    train_answerer(data, [], settings, DATASETS["coqa"], "delta", Job(device=device))[0].save(tmp_path)
    model = Answerer.load(tmp_path, DATASETS["coqa"], "delta", device)
    assert model.answer(data, gold_history=True) == [data[0].replies]
    assert model.answer([Conversation(PASSAGE, data[0].questions)], gold_history=False) == [data[0].replies]


@on_each_device
@pytest.mark.parametrize("domain", WORLDS)
def test_scone_is_overfitted(tmp_path, domain, device):
    world, rows = WORLDS[domain], []
    for cells in scone_lines(domain, 2):
        states = [world.parse(state) for state in cells[1::2]]
        actions = [world.action_between(*pair)._asdict() for pair in itertools.pairwise(states)]
        rows.append({"start": cells[1], "instructions": cells[2::2], "states": cells[3::2], "actions": actions})
    settings = FlowSettings(**TINY, epochs=80, learning_rate=1e-2, encoder_layers=0)
    train_follower(rows, [], settings, DATASETS[f"scone-{domain}"], "delta", Job(device=device))[0].save(tmp_path)
    model = Follower.load(tmp_path, DATASETS[f"scone-{domain}"], "delta", device)
    assert model.follow([(row["start"], row["instructions"]) for row in rows]) == [row["states"] for row in rows]
