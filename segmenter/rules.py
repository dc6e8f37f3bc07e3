"""EDU starts from connectives and punctuation, with no model."""

from collections.abc import Sequence

from segmenter.conditions import COORDINATORS, PAIRED_SUBORDINATORS, SUBORDINATORS

_SUBJECTS = frozenset({"you", "your", "they", "their", "it", "he", "she", "we", "there"})
_CUES = SUBORDINATORS | COORDINATORS | {"when", *(first for first, _ in PAIRED_SUBORDINATORS)}
_VERBS = frozenset(
    {"be", "is", "are", "was", "were", "have", "has", "had", "do", "does", "did", "ca", "can", "must", "may", "will"}
    | {"get", "need", "live", "work", "pay", "meet", "receive", "earn", "own", "hold", "not"}
)


def rule_edus(sentences: Sequence[Sequence[str]]) -> list[list[int]]:
    """For each sentence, the 0-based words that begin an EDU."""
    return [_starts([word.lower() for word in words]) for words in sentences]


def _starts(words: list[str]) -> list[int]:
    starts = [0] if words else []
    for i in [i for i in range(1, len(words) - 1) if words[i] in _CUES or words[i - 1] in (",", ";", ":")]:
        before, word, after = words[i - 1 : i + 2]
        opens_condition = (
            word in SUBORDINATORS - {"provided", "providing"}
            or (word in ("when", "provided", "providing") and (after in _SUBJECTS or after == "that"))
            or (word, after) in PAIRED_SUBORDINATORS
        ) and not (starts[-1] == i - 1 and before not in ",;")
        joins_clauses = word in COORDINATORS and (
            word == "but" or before in ",;" or after in _SUBJECTS | _VERBS | SUBORDINATORS
        )
        # "You and your partner" is one subject.
        joins_clauses = joins_clauses and not (before in ("you", "they") and after in ("your", "their"))
        ends_opening_clause = before == "," and words[starts[-1]] in SUBORDINATORS | {"when", "to", "in"}
        follows_pause = before in (";", ":") or (ends_opening_clause and word in _SUBJECTS | {"the"})
        if opens_condition or joins_clauses or follows_pause:
            starts.append(i)
    return starts
