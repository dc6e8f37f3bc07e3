"""Pretrained models that read meaning: sentence vectors, and entailment between two texts.

Each takes a hub name, a folder or `tiny`, and loads torch and its weights on first use. Threads may share one. It
remembers its latest results, so a repeated text is read once.
"""

import functools
import threading
import warnings
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from clausewise.errors import ClausewiseError

ENTAILMENT_STATES = ("entailment", "contradiction", "neutral")
"""The columns of `EntailmentModel.probabilities`."""

Text = TypeVar("Text", bound=Hashable)
Result = TypeVar("Result")

_LOADING = threading.Lock()  # transformers changes torch's global state while it loads a model.


class _TextModel(Generic[Text, Result]):
    _auto_class: ClassVar[str]
    _tiny_config: ClassVar[dict[str, Any]] = {}
    _remembered: ClassVar[int]

    def __init__(self, name: str, device: str = "auto") -> None:
        self.name, self.device = name, device
        self.texts_read = 0
        """How many texts, or pairs, have gone through the network."""
        self._lock = threading.Lock()
        self._results: OrderedDict[Text, Result] = OrderedDict()

    @classmethod
    def shared(cls, name: str, device: str = "auto") -> Self:
        """Return this process's one instance of the model `name` on `device`."""
        with _LOADING:
            model_class: Any = cls  # mypy does not see that a class is hashable.
            return _shared(model_class, name, device)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).shared, (self.name, self.device)

    @functools.cached_property
    def _network(self) -> Any:
        with _LOADING:
            from clausewise.networks.frozen import FrozenNetwork

            return FrozenNetwork(self.name, self._auto_class, self.device, **self._tiny_config)

    def _read(self, texts: list[Text]) -> Iterator[tuple[Text, Result]]:
        raise NotImplementedError

    def _results_for(self, texts: Sequence[Text]) -> list[Result]:
        with self._lock:
            if unread := [text for text in dict.fromkeys(texts) if text not in self._results]:
                self._results.update(self._read(unread))
                self.texts_read += len(unread)
            for text in texts:
                self._results.move_to_end(text)
            results = [self._results[text] for text in texts]
            while len(self._results) > self._remembered:
                self._results.popitem(last=False)
            return results


@functools.lru_cache(maxsize=8)
def _shared(model_class: Any, name: str, device: str) -> Any:
    return model_class(name, device)


def forget_models() -> None:
    """Let go of the shared models, and what they remember. One that is needed again is loaded again."""
    _shared.cache_clear()


class EncodedText(NamedTuple):
    """A text's unit-length `vector`, and for each of its tokens, a row of `token_vectors` and of `token_spans`."""

    vector: np.ndarray
    token_vectors: np.ndarray
    """As the network gave them, in half precision to save memory."""
    token_spans: np.ndarray
    """(start, end) character offsets."""


class SentenceEncoder(_TextModel[str, EncodedText]):
    """A sentence-transformers model that takes the mean of its tokens. Texts that mean the same get close vectors."""

    _auto_class = "AutoModel"
    _remembered = 8_000

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Return a unit-length row for each text, so that the product of two rows is their cosine."""
        rows = [encoded.vector for encoded in self.encode(texts)]
        return np.stack(rows) if rows else np.zeros((0, self._network.network.config.hidden_size), np.float32)

    def vectors_singly(self, texts: Sequence[str]) -> np.ndarray:
        """As `vectors`, but quicker for a few short texts that someone waits for. The last bits may differ."""
        with self._lock:
            encoded = dict(self._read(list(dict.fromkeys(texts)), singly=True))
        return np.stack([encoded[text].vector for text in texts])

    def encode(self, texts: Sequence[str]) -> list[EncodedText]:
        """Return each text's vector and its tokens'. A text too long for the network is read in parts."""
        return self._results_for(texts)

    def _read(self, texts: list[str], singly: bool = False) -> Iterator[tuple[str, EncodedText]]:
        network = self._network
        parts = network.tokenizer(texts, truncation=True, max_length=network.max_tokens, return_overflowing_tokens=True)
        states = dict(network.run(parts.encodings, "last_hidden_state", singly))
        part_indices: list[list[int]] = [[] for _ in texts]
        for part_index, text_index in enumerate(parts["overflow_to_sample_mapping"]):
            part_indices[text_index].append(part_index)
        for text, indices in zip(texts, part_indices, strict=True):
            tokens = np.concatenate([states.pop(index)[: len(parts.encodings[index].ids)] for index in indices])
            spans = np.array([span for index in indices for span in parts.encodings[index].offsets], np.int32)
            mean, is_text = tokens.mean(axis=0), spans[:, 1] > spans[:, 0]
            yield text, EncodedText(mean / np.linalg.norm(mean), tokens[is_text].astype(np.float16), spans[is_text])


class EntailmentModel(_TextModel[tuple[str, str], np.ndarray]):
    """A cross-encoder trained on natural language inference: whether a premise makes a hypothesis true or false."""

    _auto_class = "AutoModelForSequenceClassification"
    _tiny_config: ClassVar[dict[str, Any]] = {"id2label": dict(enumerate(ENTAILMENT_STATES))}
    _remembered = 100_000

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return, for each (premise, hypothesis), a row with the probability of each of `ENTAILMENT_STATES`.

        Of a pair too long for the network (512 tokens at most), the longer text loses its end, with a warning.
        """
        return np.array(self._results_for(pairs), np.float32).reshape(len(pairs), len(ENTAILMENT_STATES))

    def _read(self, texts: list[tuple[str, str]]) -> Iterator[tuple[tuple[str, str], np.ndarray]]:
        columns, encodings = _entailment_inputs(self.name, self._network, texts)
        for index, logits in self._network.run(encodings, "logits"):
            odds = np.exp(logits[columns] - logits.max())
            yield texts[index], odds / odds.sum()


class EncodedPair(NamedTuple):
    """An entailment model's `logits` for each of `ENTAILMENT_STATES`, and its inner `state`, for a head to read."""

    logits: np.ndarray
    state: np.ndarray
    """In half precision, to save memory."""


class PairEncoder(_TextModel[tuple[str, str], EncodedPair]):
    """The inside of the `EntailmentModel` of the same name, with which it shares its network."""

    _remembered = 20_000

    @property
    def _network(self) -> Any:
        return EntailmentModel.shared(self.name, self.device)._network

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[EncodedPair]:
        """Return what the model makes of each (premise, hypothesis)."""
        return self._results_for(pairs)

    def _read(self, texts: list[tuple[str, str]]) -> Iterator[tuple[tuple[str, str], EncodedPair]]:
        from clausewise.networks.frozen import LOGITS_AND_STATE

        # Two threads cannot use one tokenizer at once.
        with EntailmentModel.shared(self.name, self.device)._lock:
            columns, encodings = _entailment_inputs(self.name, self._network, texts)
        for index, row in self._network.run(encodings, LOGITS_AND_STATE):
            yield texts[index], EncodedPair(row[columns], row[len(columns) :].astype(np.float16))


def state_columns(name: str, config: Any) -> list[int]:
    """Return which output of the model `name` is each of `ENTAILMENT_STATES`."""
    column_of = {label.lower(): int(index) for index, label in config.id2label.items()}
    if column_of.keys() != set(ENTAILMENT_STATES):
        raise ClausewiseError(
            f"{name!r} is not an entailment model: its labels are {', '.join(column_of)}, "
            f"and should be {', '.join(ENTAILMENT_STATES)}."
        )
    return [column_of[state] for state in ENTAILMENT_STATES]


def _entailment_inputs(name: str, network: Any, pairs: list[tuple[str, str]]) -> tuple[list[int], Sequence[Any]]:
    """The network's column for each of `ENTAILMENT_STATES`, and the pairs as tokens."""
    columns = state_columns(name, network.network.config)
    premises, hypotheses = map(list, zip(*pairs, strict=True))
    encodings = network.tokenizer(premises, hypotheses, truncation=True, max_length=network.max_tokens).encodings
    if any(len(encoding.ids) == network.max_tokens for encoding in encodings):
        warnings.warn(f"{name} reads only the first {network.max_tokens} tokens of a pair.", stacklevel=1)
    return columns, encodings
