import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from clausewise import ClausewiseError
from clausewise.networks.text_models import EntailmentModel, SentenceEncoder

TEXTS = ["Do you work?", "you own a home", "I am not over 60, and I do not work.", "", "yes", "you live or work " * 9]


def test_a_texts_vector_is_the_same_in_any_batch_and_is_computed_once():
    encoder = SentenceEncoder("tiny")
    with ThreadPoolExecutor(3) as pool:
        alone = np.concatenate(list(pool.map(lambda text: encoder.vectors([text]), TEXTS * 2)))
    assert encoder.texts_read == len(TEXTS)
    assert np.array_equal(alone, SentenceEncoder("tiny").vectors(TEXTS * 2))
    assert np.allclose(np.linalg.norm(alone, axis=1), 1) and not np.allclose(alone[0], alone[1])


def test_a_long_text_is_read_to_its_end():
    text = "you work " * 400
    [encoded] = SentenceEncoder("tiny").encode([text])
    assert [text[start:end] for start, end in encoded.token_spans] == text.split()
    assert len(encoded.token_vectors) == 800


def test_a_pairs_probabilities_are_the_same_in_any_batch():
    pairs = list(zip(TEXTS, reversed(TEXTS), strict=True))
    together = EntailmentModel("tiny").probabilities(pairs)
    assert np.array_equal(together[2:3], EntailmentModel("tiny").probabilities(pairs[2:3]))
    assert together.shape == (len(pairs), 3) and np.allclose(together.sum(axis=1), 1)


def test_a_process_keeps_one_copy_of_a_model():
    encoder = SentenceEncoder.shared("tiny")
    assert pickle.loads(pickle.dumps(encoder)) is encoder


def test_a_model_without_entailment_labels_is_refused(tmp_path):
    network = SentenceEncoder("tiny")._network
    network.network.save_pretrained(tmp_path)
    network.tokenizer.save_pretrained(tmp_path)
    with pytest.raises(ClausewiseError, match="not an entailment model"):
        EntailmentModel(str(tmp_path)).probabilities([("yes", "no")])
