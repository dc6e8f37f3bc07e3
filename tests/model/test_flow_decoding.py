"""Which span answers, and what the network is told about each word."""

import pytest
import torch

from model import Conversation, Reply
from model.flow.qa.decoding import likeliest_span, safest_span
from model.flow.qa.features import WORD_FEATURES, word_features


def pairs_with(chances, size=8):
    pairs = torch.full((size, size), -torch.inf)
    for span, chance in chances.items():
        pairs[span] = torch.tensor(chance).log()
    return pairs


def test_overlapping_spans_outweigh_a_likelier_one_that_stands_alone():
    pairs = pairs_with({(0, 0): 0.4, (3, 6): 0.31, (3, 7): 0.29})
    assert likeliest_span(pairs) == (0, 0)
    assert safest_span(pairs) == ((3, 6), pytest.approx(0.31 + 0.29 * 8 / 9))


def test_a_sure_model_keeps_its_span():
    assert safest_span(pairs_with({(2, 4): 1.0})) == ((2, 4), pytest.approx(1.0))


@pytest.mark.parametrize("passage", ["Bees fly. Ants dig.", "Bees", "• bees\n\n• ants", "  Bees fly!  ", "?!", "日本"])
def test_a_turns_features_tell_of_earlier_answers_and_never_of_its_own(passage):
    def features(*replies):
        offsets = [(start, start + 1) for start, letter in enumerate(passage) if letter.strip()]
        return word_features(Conversation(passage, ["Who flies?", "Who digs?"], replies), offsets)

    whole, nothing = Reply(passage, "span", (0, len(passage))), Reply("unknown", "unknown")
    assert features(whole, whole).shape == (2, len("".join(passage.split())), WORD_FEATURES)
    assert (features(whole, whole) == features(whole, nothing)).all()
    assert (features(whole, whole)[0] == features(nothing, whole)[0]).all()
    assert (features(whole, whole)[1] != features(nothing, whole)[1]).any()
