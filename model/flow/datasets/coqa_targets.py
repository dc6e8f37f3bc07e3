"""CoQA's weak labels. Its answers are free text, so the span to train on has to be found."""

import re

from labeling.alignment.edit_distance import without_edge_punctuation
from model.flow.datasets.conversational import Reply
from model.metrics.conversations import answer_words, word_f1
from segmenter.units import Span, word_spans


def coqa_reply(passage: str, answer: str, rationale: Span | None) -> Reply:
    """The answer's type and, for a span, the shortest run of the rationale's words with the best F1 against it."""
    target_words = answer_words(answer)
    if target_words in (["yes"], ["no"], ["unknown"]):
        return Reply(answer, target_words[0])
    start, end = rationale or (0, len(passage))
    # A rationale was marked with a mouse, and may begin or end inside a word.
    spans = [word.span() for word in re.finditer(r"\S+", passage) if word.start() < end and word.end() > start]
    normalised = [answer_words(passage[slice(*span)]) for span in spans]
    matches = [index for index, words in enumerate(normalised) if not set(words).isdisjoint(target_words)]
    runs = [(first, last) for first in matches for last in matches if 0 <= last - first <= 4 * len(target_words)]
    if not runs and not (rationale and spans):
        return Reply(answer)

    def f1_then_brevity(run: tuple[int, int]) -> tuple[float, int]:
        first, last = run
        return word_f1([word for words in normalised[first : last + 1] for word in words], target_words), first - last

    first, last = max(runs, key=f1_then_brevity, default=(0, len(spans) - 1))
    return Reply(
        answer, "span", without_edge_punctuation(passage, word_spans(passage, spans[first][0], spans[last][1]))
    )
