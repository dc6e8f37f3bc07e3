"""Scenarios, questions, dialogues and spans that are too long for one window are read whole."""

import itertools

import pytest
import torch
import transformers

from clausewise.networks.pretrained import load_pretrained
from clausewise.networks.training import Job
from labeling import Turn, Utterance
from labeling.question_writers import Topic
from model.encoding import collate_windows, encode, states_at
from model.examples import Example
from model.questions.rephraser import train_rephraser
from model.questions.span import train_span
from model.readers.discern.decision import train_decision
from model.readers.factored.scenario import ScenarioModel, train_scenario
from model.readers.factored.settings import ScenarioSettings
from model.settings import DecisionSettings, RephraserSettings, SpanSettings

ONE_STEP = {"model": "tiny", "frozen_layers": 0, "max_steps": 1}
JOB = Job(device="cpu")
RULE_TEXT = "You qualify if you own a boat."
FILLER = "I walk. "


def words(prefix, count):
    return " ".join(f"{prefix}{number}" for number in range(count))


def examples(**inputs):
    utterance = Utterance(RULE_TEXT, "Do I qualify?", decision="inquire", follow_up="Do you own a boat?")
    return [
        Example(utterance._replace(tree_id=str(n), **inputs), [(0, 11), (12, 30)], ["neutral", "entailment"], (15, 29))
        for n in range(4)
    ]


@pytest.mark.parametrize(
    "sizes", [(5, 300, 0, 0), (5, 2, 300, 1), (300, 2, 2, 60), (900, 200, 900, 40), (60, 9, 40, 0)]
)
def test_every_word_is_in_a_window_and_each_rule_token_is_found_where_it_stands(sizes):
    text, question, scenario = (words(prefix, count) for prefix, count in zip("rqs", sizes[:3], strict=True))
    history = [Turn(words(f"t{turn}x", 4), True) for turn in range(sizes[3])]
    texts = [text, question, scenario, *(f"{turn.question} yes" for turn in history)]
    encoder, tokenizer = load_pretrained("tiny", transformers.AutoModel, texts)
    encoded = encode(tokenizer, 100, Utterance(text, question, scenario, history), [(0, len(text))])
    flat = tokenizer.convert_ids_to_tokens(list(itertools.chain(*encoded.windows)))
    assert max(map(len, encoded.windows)) <= 100
    assert set(flat) == {*" ".join(texts).split(), "[CLS]", "[SEP]"}
    assert [flat[position] for position, *_ in encoded.tokens] == text.split()
    assert [flat[position] for position in encoded.first_positions] == flat
    markers = {encoded.first_positions[position] for position, token in enumerate(flat) if token == "[CLS]"}
    assert markers == {*encoded.part_markers, *encoded.dialogue_markers}

    short = encode(tokenizer, 100, Utterance("r0 r1", "q0"), [(0, 5)])

    def marker_states(*batch):
        return states_at(encoder.eval(), **collate_windows(batch, [e.part_markers for e in batch], 0))

    assert torch.allclose(marker_states(short, encoded), torch.cat([*map(marker_states, (short, encoded))]), atol=1e-5)


def long_inputs(word):
    """Each has `word` where truncation would lose it."""
    return [
        {"question": f"{FILLER * 200}{word}?"},
        {"scenario": FILLER * 400 + word},
        {"scenario": word + " " + FILLER * 400},
        {"history": [Turn("I walk?", True)] * 199 + [Turn(f"{word}?", True)]},
    ]


def test_discern_and_the_extractor_train_on_long_dialogues_and_heed_every_part():
    data = [examples(**inputs)[0] for inputs in long_inputs("boat")]
    decision, _ = train_decision(data, DecisionSettings(**ONE_STEP), JOB)
    extractor, _ = train_span(data, SpanSettings(**ONE_STEP), JOB)
    for model in (decision, extractor):
        model.network.double()  # One word in a thousand moves an untrained network very little.
    for example, inputs in zip(data, long_inputs("own"), strict=True):
        changed = examples(**inputs)[0]
        assert decision.decide([example]) == decision.decide([example]) != decision.decide([changed])
        assert extractor.candidates([example.utterance]) != extractor.candidates([changed.utterance])


def test_the_scenario_model_pairs_every_piece_and_learns_from_the_one_that_settles_the_unit():
    scenario, unit = words("s", 1_200), words("u", 300)
    network, tokenizer = load_pretrained("tiny", transformers.AutoModelForSequenceClassification, [scenario, unit])
    model = ScenarioModel(network, tokenizer, ScenarioSettings())
    rows = model.windows((scenario, unit))
    assert max(len(window.ids) for row in rows for window in row) <= 512
    pieces = [[tokenizer.decode(window.ids).removeprefix("[CLS]").split("[SEP]") for window in row] for row in rows]
    assert " ".join(row[0][1] for row in pieces).split() == unit.split()
    for row in pieces:
        neighbours = {pair for piece, *_ in row for pair in itertools.pairwise(piece.split())}
        assert neighbours == set(itertools.pairwise(scenario.split()))

    def entails_on_one_word(_, args, inputs, output):
        output.logits = torch.tensor([[9.0 * (telling in ids), 0.0, 3.0] for ids in inputs["input_ids"]])

    telling, pair = tokenizer.convert_tokens_to_ids("s700"), (scenario, "u0")
    network.register_forward_hook(entails_on_one_word, with_kwargs=True)
    assert model.score([pair])[pair][0] > 0.99
    for state in ("entailment", "neutral"):
        [window] = model.training_windows(pair, state)
        assert telling in window.ids

    _, scores = train_scenario(examples(scenario=FILLER * 400), ScenarioSettings(**ONE_STEP), JOB)
    assert len(scores) == 2


def test_the_rephraser_reads_a_span_longer_than_its_positions_and_says_what_it_cannot_write(tmp_path, capsys):
    text = words("w", 100)
    _, tokenizer = load_pretrained("tiny", transformers.AutoModel, [text])
    sizes = {
        f"{side}_{name}": 1 for side in ("encoder", "decoder") for name in ("layers", "attention_heads", "ffn_dim")
    }
    config = transformers.BartConfig(vocab_size=len(tokenizer), d_model=16, max_position_embeddings=32, **sizes)
    for part in (transformers.BartForConditionalGeneration(config), tokenizer):
        part.save_pretrained(tmp_path)
    data = [
        e._replace(span=(0, len(text)))
        for e in examples(rule_text=text)[1:] + examples(rule_text=text, follow_up=text)[:1]
    ]
    rephraser, _ = train_rephraser(data, RephraserSettings(**{**ONE_STEP, "model": str(tmp_path)}), JOB)
    assert "does not learn from the question 'w0 w1" in capsys.readouterr().err
    assert all(w.question.endswith("?") for w in rephraser.write([Topic(text, (0, len(text))), Topic(text, (0, 5))]))

    def logits(source_text):
        ids = torch.tensor([rephraser.encode(source_text, (0, len(source_text)))])
        inputs = rephraser.windowed({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
        return rephraser.network(**inputs, decoder_input_ids=ids[:, :1]).logits

    rephraser.network.double()
    assert not torch.equal(logits(text), logits(text.replace("w99", "w1")))
