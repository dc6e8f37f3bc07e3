import math

import pytest

from model import score_sharc
from model.metrics.bleu import bleu
from segmenter.scoring import EduSentence, boundary_scores


def test_classes_are_exact_words_and_a_missing_prediction_is_a_question():
    gold = {"a": "Yes", "b": "No", "c": "Do you rent?", "d": "Irrelevant", "e": "Yes"}
    figures = score_sharc(gold, {"a": "YES", "b": "No.", "d": "irrelevant", "e": "no", "extra": "Yes"})
    assert (figures["micro_accuracy"], figures["macro_accuracy"]) == (60, 62.5)
    assert figures["class_accuracy"] == {"yes": 50, "no": 0, "inquire": 100, "irrelevant": 100}


def test_macro_accuracy_is_undefined_without_all_classes_and_bleu_is_zero_without_pairs():
    figures = score_sharc({"a": "Yes"}, {"a": "Do you?"})
    assert (figures["macro_accuracy"], figures["bleu_4"]) == (None, 0)


def test_bleu_smooths_every_precision_and_penalises_short_output():
    assert bleu(["a b c d"], ["a b x y"], 2) == pytest.approx(100 * math.sqrt(3 / 5 * 2 / 4), abs=0.01)
    assert bleu(["a b c d"], ["a b"], 1) == pytest.approx(100 / math.e, abs=0.01)


def test_boundary_f1_with_and_without_sentence_starts():
    gold = [EduSentence("1", "abcdef", [0, 2, 4]), EduSentence("2", "ab", [0])]
    assert boundary_scores(gold, [[0, 2, 3], [0]]) == {"f1": 75, "inner_f1": 50}
