"""Two readers' answers to the same utterances: which is more accurate, and whether that could be chance."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from labeling.quality.intervals import paired_interval
from model.metrics.sharc import decision_of, score_sharc

LEAST_DIFFERING = 6
"""On fewer rule texts than this, coin tosses would all favour one reader more than 5% of the time."""
_FIGURES = ("micro_accuracy", "macro_accuracy", "opposite_verdicts", "bleu_1", "bleu_4")


def compare_answers(
    gold: Mapping[str, str], groups: Mapping[str, str], first: Mapping[str, str], second: Mapping[str, str]
) -> dict[str, Any]:
    """Return the `second` reader's micro accuracy less the `first`'s, and the ids that it has `fixed` and `broken`.

    All are by utterance id. `groups` gives each one's rule text: the interval resamples whole ones, since a reader
    that misreads a text gets many of its utterances wrong together. A missing answer counts as a question.
    """

    def is_right(answers: Mapping[str, str], key: str) -> bool:
        return decision_of(answers.get(key, "")) == decision_of(gold[key])

    changes = {key: is_right(second, key) - is_right(first, key) for key in sorted(gold)}
    sizes, gains = Counter(sorted(groups[key] for key in gold)), Counter[str]()
    for key, change in changes.items():
        gains[groups[key]] += change
    interval = paired_interval([gains[group] for group in sizes], list(sizes.values()))
    differing = sum(map(bool, gains.values()))
    figures = (score_sharc(gold, answers) for answers in (first, second))
    return {
        "difference": round(100 * sum(changes.values()) / len(gold), 2),
        "interval": interval,
        "could_be_chance": not interval or interval[0] <= 0 <= interval[1] or differing < LEAST_DIFFERING,
        "utterances": len(gold),
        "rule_texts": len(sizes),
        "rule_texts_that_differ": differing,
        **{side: {name: scores[name] for name in _FIGURES} for side, scores in zip("ab", figures, strict=True)},
        "fixed": [key for key, change in changes.items() if change > 0],
        "broken": [key for key, change in changes.items() if change < 0],
    }
