"""EDU starts from connectives and punctuation, with no model."""

from collections.abc import Sequence

from segmenter.english.lexicon import (
    AUXILIARIES,
    COORDINATORS,
    PAIRED_SUBORDINATORS,
    SUBJECTS,
    SUBORDINATORS,
    word_list,
)

_SUBJECTS = SUBJECTS | {"your", "their"}
_CUES = SUBORDINATORS | COORDINATORS | {"when", *(first for first, _ in PAIRED_SUBORDINATORS)}
_PAUSES = frozenset(",;:")
_VERBS = AUXILIARIES | word_list("be ca get need live work pay meet receive earn own hold not")
_CLAUSE_OPENERS = _SUBJECTS | _VERBS | SUBORDINATORS


def rule_edus(sentences: Sequence[Sequence[str]]) -> list[list[int]]:
    """For each sentence, the 0-based words that begin an EDU."""
    return [_starts(list(map(str.lower, words))) for words in sentences]


def _starts(words: list[str]) -> list[int]:
    starts = [0] if words else []
    for i in range(1, len(words) - 1):
        if (words[i] in _CUES or words[i - 1] in _PAUSES) and _begins_edu(words, i, starts[-1]):
            starts.append(i)
    return starts


def _begins_edu(words: list[str], i: int, previous: int) -> bool:
    """Whether word i begins an EDU, given where the last one began."""
    before, word, after = words[i - 1 : i + 2]
    if before in (";", ":"):
        return True
    if word in COORDINATORS:
        is_one_subject = before in ("you", "they") and after in ("your", "their")  # "You and your partner"
        return not is_one_subject and (word == "but" or before == "," or after in _CLAUSE_OPENERS)
    if word in _SUBJECTS or word == "the":
        is_in_condition = word in SUBJECTS and words[previous] in _CUES
        return before == "," and (is_in_condition or words[previous] in SUBORDINATORS | {"when", "to", "in"})
    if previous == i - 1 and before != ",":
        return False
    if word in ("when", "provided", "providing"):
        return after in _SUBJECTS or after == "that"
    return word in SUBORDINATORS or (word, after) in PAIRED_SUBORDINATORS
