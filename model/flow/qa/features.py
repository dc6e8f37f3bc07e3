"""What FlowDeltaQA is told about each word of a passage, beside its vector and the marks."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from model.flow.datasets.conversational import Conversation
from segmenter.english.sentences import sentence_spans
from segmenter.english.words import words_of
from segmenter.units import Span

WORD_FEATURES = 11


def word_features(conversation: Conversation, offsets: Sequence[Span]) -> np.ndarray:
    """(turns, tokens, `WORD_FEATURES`). Each token has those of its word."""
    passage, words = conversation.passage, words_of(conversation.passage)
    starts, ends = np.array([word[:2] for word in words]).T
    sentence_starts = np.array([start for start, _ in sentence_spans(passage, 0, len(passage))])
    sentence = np.searchsorted(sentence_starts, starts, side="right") - 1
    form_counts, stem_counts = Counter(word.form for word in words), Counter(word.stem for word in words)
    of_passage = {
        "frequency": [min(1, 20 * form_counts[word.form] / len(words)) for word in words],
        "place": starts / len(passage),
        "opens a sentence": np.diff(sentence, prepend=-1) > 0,
        "closes a sentence": np.diff(sentence, append=len(sentence_starts)) > 0,
    }
    turns, is_answered, last_answer_end = [], np.zeros(len(words), dtype=bool), 0
    for turn, question in enumerate(conversation.questions):
        if turn and (span := conversation.replies[turn - 1].span):
            is_answered, last_answer_end = is_answered | ((ends > span[0]) & (starts < span[1])), span[1]
        question_words = words_of(question)
        asked_texts = {question[word.start : word.end] for word in question_words}
        asked_forms = {word.form for word in question_words}
        asked_stems = {word.stem for word in question_words if word.is_content}
        rare_matches = np.bincount(sentence, [(word.stem in asked_stems) / stem_counts[word.stem] for word in words])
        sentences_ahead = sentence - np.searchsorted(sentence_starts, last_answer_end)
        of_turn = {
            "asked as written": [passage[word.start : word.end] in asked_texts for word in words],
            "asked in any case": [word.form in asked_forms for word in words],
            "asked by stem": [word.stem in asked_stems for word in words],
            "its sentence's match": np.minimum(rare_matches, 2)[sentence],
            "in an earlier answer": is_answered,
            "in the sentence after the last answer": sentences_ahead == 0,
            "soon after the last answer": (sentences_ahead >= 0) / (1 + np.abs(sentences_ahead) / 2),
        }
        turns.append(np.array([*of_passage.values(), *of_turn.values()], dtype=np.float16).T)
    word_of_token = np.searchsorted(ends, [start for start, _ in offsets], side="right")
    return np.stack(turns)[:, word_of_token.clip(max=len(words) - 1)]
