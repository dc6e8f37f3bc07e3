"""Matches rule texts by their meaning, with sentence vectors."""

import base64
import itertools
import textwrap
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from clausewise.answer_file import AnswerFile, recalled
from clausewise.errors import ClausewiseError
from clausewise.networks.hub import TINY, model_folder
from clausewise.networks.text_models import SentenceEncoder
from segmenter.cutting import segment

WINDOW_CHARACTERS = 800
"""About 180 tokens. Sentence models learn from short texts, and one vector for a long one blurs its topics."""
_TITLE_CHARACTERS = 200
_TEXTS_AT_ONCE = 1_000
_NEIGHBOURS, _NEIGHBOURS_SAMPLE = 10, 2_000

Encode = Callable[[Sequence[str]], np.ndarray]
"""Gives a unit-length row for each text."""


def remembering(encoder: SentenceEncoder, folder: Path) -> Encode:
    """Return `encoder.vectors`, with its results kept in `folder` for as long as the model's files stay as they are."""
    files = [] if encoder.name == TINY else sorted(filter(Path.is_file, model_folder(encoder.name).iterdir()))
    stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    answers = AnswerFile.of(folder, "Vectors", stamps)

    def as_text(texts: Sequence[str]) -> list[str]:
        return [base64.b64encode(vector.tobytes()).decode() for vector in encoder.vectors(texts)]

    def encode(texts: Sequence[str]) -> np.ndarray:
        try:
            rows = recalled(answers, texts, as_text)
        except (ClausewiseError, OSError) as error:  # As where the user's home is read-only.
            rows = as_text(texts)
            warnings.warn(f"Vectors are not kept. {error}", stacklevel=1)
        return np.stack([np.frombuffer(base64.b64decode(row), np.float32) for row in rows])

    return encode


class Passages(NamedTuple):
    """Vectors for parts of rule texts. Those of rule text i are rows `starts[i]` to `starts[i + 1]`: one at least."""

    vectors: np.ndarray
    starts: np.ndarray

    @classmethod
    def encode(cls, parts: Sequence[Sequence[str]], encode: Encode, dtype: type) -> Self:
        """Return the vectors of `parts`, which has a list for each rule text."""
        texts = list(itertools.chain.from_iterable(parts))
        batches = (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE))
        vectors = np.concatenate([encode(batch).astype(dtype) for batch in batches])
        return cls(vectors, np.cumsum([0, *map(len, parts)]))


class MeaningIndex(NamedTuple):
    """Two views of each rule text: `windows` say what it is about, and `units` what its conditions are."""

    windows: Passages
    units: Passages
    crowding: np.ndarray
    """For each rule text, how much closer it is to its nearest others than the average rule text is to its own."""

    @classmethod
    def build(cls, rule_texts: Iterable[str], encode: Encode) -> Self:
        """Return the index of one or more rule texts."""
        windows, units = zip(*map(_windows_and_units, rule_texts), strict=True)
        window_vectors = Passages.encode(windows, encode, np.float32)
        # Units are many, and a search reads few of them, so half precision saves memory and costs no time.
        return cls(window_vectors, Passages.encode(units, encode, np.float16), crowding_of(window_vectors))

    def best_windows(self, vector: np.ndarray) -> np.ndarray:
        """Return, for each rule text, the highest product of `vector` with one of its windows."""
        # Unlike `@`, this sums every row in the same order, so equal texts get equal scores.
        return np.maximum.reduceat(np.vecdot(self.windows.vectors, vector), self.windows.starts[:-1])

    def best_units(self, rule_index: int, vectors: np.ndarray) -> np.ndarray:
        """Return, for each row of `vectors`, its highest cosine with a unit of one rule text, or 0 if that is more."""
        start, end = self.units.starts[rule_index : rule_index + 2]
        return (self.units.vectors[start:end].astype(np.float32) @ vectors.T).max(axis=0, initial=0)


def crowding_of(windows: Passages) -> np.ndarray:
    """Return `MeaningIndex.crowding`. A general text lies near many others, and so near questions meant for them."""
    sums = np.add.reduceat(windows.vectors, windows.starts[:-1])
    vectors, rows = np.unique(sums / np.linalg.norm(sums, axis=1, keepdims=True), axis=0, return_inverse=True)
    if len(vectors) <= _NEIGHBOURS:
        return np.zeros(len(rows))
    sample = vectors[:: -(-len(vectors) // _NEIGHBOURS_SAMPLE)]  # So that the time stays linear in the rule texts.
    batches = (vectors[start : start + _TEXTS_AT_ONCE] for start in range(0, len(vectors), _TEXTS_AT_ONCE))
    # The very nearest is left out: it is the text itself, if that is in the sample.
    closeness = np.concatenate([np.sort(batch @ sample.T)[:, -_NEIGHBOURS - 1 : -1].mean(axis=1) for batch in batches])
    return (closeness - closeness.mean())[rows]


def _windows_and_units(text: str) -> tuple[list[str], list[str]]:
    """A long text's windows each hold whole units, under the text's title, and share one unit with the next."""
    units = segment(text)
    parts = [part for unit in units for part in _short_parts(text[unit.start : unit.end])] or [text]
    if len(text) <= WINDOW_CHARACTERS:
        return [text], parts
    title = [parts[0]] if units and units[0].kind == "title" and len(parts[0]) <= _TITLE_CHARACTERS else []
    windows: list[list[str]] = [[]]
    for part in parts:
        if sum(map(len, windows[-1])) + len(part) > WINDOW_CHARACTERS:
            windows.append(title + windows[-1][-1:])
        windows[-1].append(part)
    return [" ".join(window) for window in windows], parts


def _short_parts(unit: str) -> list[str]:
    return [unit] if len(unit) <= WINDOW_CHARACTERS // 2 else textwrap.wrap(unit, WINDOW_CHARACTERS // 2)
