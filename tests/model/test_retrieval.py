"""The retriever. `tiny` knows only a few common words, which BM25 passes over, so texts of them test meaning alone."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise import ClausewiseError
from clausewise.networks import hub
from clausewise.networks.text_models import SentenceEncoder
from model import Retriever
from model.retrieval.retriever import SHORTLIST

RULES = [
    "# Parking\n\nYou can get a permit if you live in the zone.",
    "# Parking\n\nYou can get a permit if you run a shop.",
    "You can rent an allotment if you have no garden.",
]
MODELS = pytest.mark.parametrize("model", ["none", "tiny"])


def indices(results):
    return [index for index, _ in results]


@MODELS
def test_the_question_finds_the_topic_and_the_scenario_the_rule(model):
    search = Retriever(RULES, model=model).search
    assert indices(search("Is RENTING allotments allowed?", k=1)) == [2]
    assert indices(search("Can I get a permit?", "My zone is C.")) == [0, 1, 2]
    assert indices(search("Can I get a permit?", "My shop is here.")) == [1, 0, 2]
    assert indices(search(" ", "I want an allotment.", k=1)) == [2]


def test_meaning_finds_what_words_cannot():
    texts = ["if and or the a", "do you have my"]
    assert Retriever(texts, model="none").search("do you have my") == [(0, 0), (1, 0)]
    assert indices(Retriever(texts, model="tiny").search("do you have my")) == [1, 0]


@pytest.mark.parametrize("filler", ["If and or the a. ", "if and or the a "])
def test_the_end_of_a_long_rule_text_is_read(filler):
    texts = [filler * 400, filler * 300 + "Do you have my? " * 100]
    for model, ending, question in (("tiny", "", "Do you have my?"), ("none", "Ferrets.", "A ferret?")):
        (best, score), (_, other) = Retriever([texts[0], texts[1] + ending], model=model).search(question)
        assert best == 1 and score > other + 0.02


@MODELS
def test_ties_keep_their_order_and_a_larger_k_only_adds(model):
    retriever = Retriever(RULES * SHORTLIST, model=model)
    every = retriever.search("Can I rent an allotment?", k=10_000)
    assert sorted(indices(every)) == list(range(3 * SHORTLIST))
    assert indices(every[:SHORTLIST]) == list(range(2, 3 * SHORTLIST, 3))
    assert all(retriever.search("Can I rent an allotment?", k=k) == every[:k] for k in (0, 1, 7, SHORTLIST + 1))


@MODELS
@settings(max_examples=25)
@given(st.lists(st.text(max_size=20) | st.sampled_from(["", "#", "\ud800", *RULES]), max_size=14), st.text(max_size=9))
def test_any_texts_give_finite_scores_best_first(model, texts, question):
    results = Retriever(iter(texts), model=model).search(question, k=3)
    assert len(results) == (min(3, len(texts)) if question.strip() else 0)
    assert results == sorted(results, key=lambda result: (-result[1], result[0]))
    assert all(type(index) is int and math.isfinite(score) for index, score in results)


@pytest.mark.parametrize(
    ("texts", "arguments", "message"),
    [
        (RULES[0], ["Q?"], "a list of texts"),
        ([RULES[0], None], ["Q?"], "rule text 1 should be text"),
        (RULES, [None], "question should be text"),
        (RULES, ["Q?", "", -1], "k should be"),
        (RULES, ["Q?", "a" * 20_001], "over the limit"),
    ],
)
def test_bad_arguments_are_named(texts, arguments, message):
    with pytest.raises(ClausewiseError, match=message):
        Retriever(texts, model="none").search(*arguments)


def test_a_model_that_cannot_be_had_is_an_error(monkeypatch):
    def unreachable(*_):
        raise ClausewiseError("No network.")

    monkeypatch.setattr(hub, "_cached", lambda *_: None)
    monkeypatch.setattr(hub, "_download", unreachable)
    for options in ({}, {"model": "my/model"}):
        with pytest.raises(ClausewiseError, match=r"No network.*--retrieval-model none"):
            Retriever(RULES, **options)


def test_a_cache_spares_unchanged_texts_and_may_be_damaged_or_unusable(tmp_path, monkeypatch):
    expected, read, vectors = Retriever(RULES, model="tiny").search("A permit?"), [], SentenceEncoder.vectors
    monkeypatch.setattr(SentenceEncoder, "vectors", lambda self, texts: read.extend(texts) or vectors(self, texts))
    Retriever(RULES[:2], model="tiny", cache=tmp_path)
    read.clear()
    assert Retriever(RULES, model="tiny", cache=tmp_path).search("A permit?") == expected
    assert read and all(text in RULES[2] for text in read)
    next(tmp_path.iterdir()).write_bytes(b"damaged" * 100)
    assert Retriever(RULES, model="tiny", cache=tmp_path).search("A permit?") == expected
    with pytest.warns(UserWarning, match="not kept"):
        assert Retriever(RULES, model="tiny", cache=next(tmp_path.iterdir())).search("A permit?") == expected
