"""BLEU as ShARC's official scorer computes it."""

import functools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any


@functools.cache
def _tokenizer() -> Any:
    from spacy.lang.en import English

    return English().tokenizer


def tokenize(answer: str) -> str:
    """Return the answer's spaCy tokens, in lower case, joined by spaces."""
    return " ".join(token.text.lower() for token in _tokenizer()(answer))


def bleu(gold: Sequence[str], predicted: Sequence[str], order: int) -> float:
    """Return corpus BLEU in percent, over n-grams up to `order`, for texts that went through `tokenize`.

    Every precision is smoothed by adding one, even that of words.
    """
    pairs = [(reference.split(), candidate.split()) for reference, candidate in zip(gold, predicted, strict=True)]
    gold_length, length = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    if not length:
        return 0.0
    log_precision = 0.0
    for n in range(1, order + 1):
        grams = [(_grams(reference, n), _grams(candidate, n)) for reference, candidate in pairs]
        matches, total = (
            sum((reference & candidate).total() for reference, candidate in grams),
            sum(candidate.total() for _, candidate in grams),
        )
        log_precision += math.log((matches + 1) / (total + 1)) / order
    brevity = min(0.0, 1 - gold_length / length)
    return round(100 * math.exp(brevity + log_precision), 2)


def _grams(words: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[start : start + n]) for start in range(len(words) - n + 1))
