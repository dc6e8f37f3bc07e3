"""Searches rule texts by words and meaning together: `Retriever(rule_texts).search(question)`."""

from collections.abc import Iterable
from numbers import Integral
from pathlib import Path

import numpy as np

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import QUESTION_CHARACTERS, SCENARIO_CHARACTERS, check_limit
from clausewise.networks.text_models import SentenceEncoder
from model.retrieval.meaning import MeaningIndex, remembering
from model.retrieval.settings import DEFAULT_MODEL, MIN_MATCH, MIN_MATCH_BY_WORDS, WORDS_ALONE, fetch_retrieval_model
from model.retrieval.words import WordIndex
from segmenter.layout import sentences

SHORTLIST = 50
"""How many of the best rule texts are compared unit by unit."""

# The weight of each kind of match. docs/documents.md says how they were chosen.
_QUESTION_WORDS, _SCENARIO_WORDS = 0.14, 0.13
_QUESTION_WINDOW, _BOTH_WINDOW = 0.31, 0.33
_QUESTION_UNIT, _SCENARIO_UNIT = 0.08, 0.24
_CROWDING = 0.37
_QUESTION_PADDING, _SCENARIO_PADDING = 1.0, 2.0


class Retriever:
    """An index of `rule_texts`, which threads may share. Nothing is trained.

    `model` gives the sentence vectors: a hub name, a folder, or `none` for a search by words alone. `cache` is a
    folder in which to keep the rule texts' vectors from one process to the next.
    """

    def __init__(
        self,
        rule_texts: Iterable[str],
        *,
        model: str = DEFAULT_MODEL,
        device: str = "auto",
        cache: str | Path | None = None,
    ) -> None:
        if isinstance(rule_texts, str | dict) or not isinstance(rule_texts, Iterable):
            raise ClausewiseError(f"rule_texts should be a list of texts, not {shorten(rule_texts)}.")
        texts = [_checked(text, f"rule text {index}") for index, text in enumerate(rule_texts)]
        self.model = model
        """The model in use, or `none`."""
        self._words = WordIndex(texts)
        self._meaning: MeaningIndex | None = None
        if texts and self.model != WORDS_ALONE:
            fetch_retrieval_model(model)
            self._encoder = SentenceEncoder.shared(model, device)
            encode = remembering(self._encoder, Path(cache)) if cache else self._encoder.vectors
            self._meaning = MeaningIndex.build(texts, encode)

    @property
    def min_match(self) -> float:
        """The score under which the best rule text is probably not the question's own."""
        return MIN_MATCH_BY_WORDS if self.model == WORDS_ALONE else MIN_MATCH

    def search(self, question: str, scenario: str = "", k: int = 5) -> list[tuple[int, float]]:
        """Return the `k` best rule texts as (index, score), best first, and the earlier first where scores tie.

        A score is near 0 for an unrelated text, and seldom above 1. There are fewer than `k` results only if there
        are fewer rule texts, or if both `question` and `scenario` are blank, which gives none.
        """
        question, scenario = _checked(question, "question").strip(), _checked(scenario or "", "scenario").strip()
        check_limit(len(question), QUESTION_CHARACTERS, "The question", "characters")
        check_limit(len(scenario), SCENARIO_CHARACTERS, "The scenario", "characters")
        if not isinstance(k, Integral) or k < 0:
            raise ClausewiseError(f"k should be a whole number, 0 or more, not {shorten(k)}.")
        if not (k and (question or scenario)):
            return []
        if not question:
            question, scenario = scenario, ""
        scores = _QUESTION_WORDS * self._words.shares(question, _QUESTION_PADDING)
        scores += _SCENARIO_WORDS * self._words.shares(scenario, _SCENARIO_PADDING)
        if self._meaning:
            self._add_meaning(scores, self._meaning, question, scenario)
        else:
            scores /= _QUESTION_WORDS
        return [(int(index), float(scores[index])) for index in _best(scores, k)]

    def _add_meaning(self, scores: np.ndarray, meaning: MeaningIndex, question: str, scenario: str) -> None:
        statements = [scenario[sentence.start : sentence.end] for sentence in sentences(scenario)]
        vectors = self._encoder.vectors_singly([f"{question} {scenario}".strip(), question, *statements])
        scores += meaning.best_windows(_BOTH_WINDOW * vectors[0] + _QUESTION_WINDOW * vectors[1])
        scores -= _CROWDING * meaning.crowding
        # This only adds, so the shortlist stays ahead of the rest, and a larger k gives the same first results.
        for index in _best(scores, SHORTLIST):
            question_match, *statement_matches = meaning.best_units(index, vectors[1:])
            # One statement that meets a condition is enough: people also say much that no rule asks about.
            scores[index] += _QUESTION_UNIT * question_match + _SCENARIO_UNIT * max(statement_matches, default=0)


def _checked(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise ClausewiseError(f"{what} should be text, not {shorten(text)}.")
    return text if text.isascii() else text.encode(errors="replace").decode()  # Tokenizers refuse lone surrogates.


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` highest scores, in order, without sorting them all."""
    lowest = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    indices = np.flatnonzero(scores >= lowest)
    return indices[np.argsort(-scores[indices], kind="stable")[:count]]
