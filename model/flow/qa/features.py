"""What FlowDeltaQA is told about each word of a passage, beside its vector and the marks."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from labeling.words import words_of
from model.flow.qa.conversations import Conversation
from segmenter.layout import sentence_spans
from segmenter.units import Span

WORD_FEATURES = 11


def word_features(conversation: Conversation, offsets: Sequence[Span]) -> np.ndarray:
    """(turns, tokens, `WORD_FEATURES`). Each token has those of its word."""
    passage, words = conversation.passage, words_of(conversation.passage)
    starts, ends = np.array([word[:2] for word in words]).T
    firsts = np.array([start for start, _ in sentence_spans(passage, 0, len(passage))])
    sentence = np.searchsorted(firsts, starts, side="right") - 1
    forms, stems = Counter(word.form for word in words), Counter(word.stem for word in words)
    of_passage = {
        "frequency": [min(1, 20 * forms[word.form] / len(words)) for word in words],
        "place": starts / len(passage),
        "opens a sentence": np.diff(sentence, prepend=-1) > 0,
        "closes a sentence": np.diff(sentence, append=len(firsts)) > 0,
    }
    turns, is_answered, reached = [], np.zeros(len(words), dtype=bool), 0
    for turn, question in enumerate(conversation.questions):
        if turn and (span := conversation.replies[turn - 1].span):
            is_answered, reached = is_answered | ((ends > span[0]) & (starts < span[1])), span[1]
        asked = words_of(question)
        written, folded = {question[word.start : word.end] for word in asked}, {word.form for word in asked}
        content = {word.stem for word in asked if word.is_content}
        rare_matches = np.bincount(sentence, [(word.stem in content) / stems[word.stem] for word in words])
        ahead = sentence - np.searchsorted(firsts, reached)
        of_turn = {
            "asked as written": [passage[word.start : word.end] in written for word in words],
            "asked in any case": [word.form in folded for word in words],
            "asked by stem": [word.stem in content for word in words],
            "its sentence's match": np.minimum(rare_matches, 2)[sentence],
            "in an earlier answer": is_answered,
            "in the sentence after the last answer": ahead == 0,
            "soon after the last answer": (ahead >= 0) / (1 + np.abs(ahead) / 2),
        }
        turns.append(np.array([*of_passage.values(), *of_turn.values()], dtype=np.float16).T)
    homes = np.searchsorted(ends, [start for start, _ in offsets], side="right")
    return np.stack(turns)[:, homes.clip(max=len(words) - 1)]
