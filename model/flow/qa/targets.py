"""CoQA's weak labels. Its answers are free text, so the span to train on has to be found."""

import re

from labeling.edit_distance import without_edge_punctuation
from model.flow.qa.conversations import Reply
from model.metrics.conversations import answer_words, word_f1
from segmenter.units import Span, word_spans


def coqa_reply(passage: str, answer: str, rationale: Span | None) -> Reply:
    """The answer's type and, for a span, the shortest run of the rationale's words with the best F1 against it."""
    wanted = answer_words(answer)
    if wanted in (["yes"], ["no"], ["unknown"]):
        return Reply(answer, wanted[0])
    start, end = rationale or (0, len(passage))
    # A rationale was marked with a mouse, and may begin or end inside a word.
    spans = [word.span() for word in re.finditer(r"\S+", passage) if word.start() < end and word.end() > start]
    words = [answer_words(passage[slice(*span)]) for span in spans]
    hits = [index for index, own in enumerate(words) if not set(own).isdisjoint(wanted)]
    runs = [(first, last) for first in hits for last in hits if 0 <= last - first <= 4 * len(wanted)]
    if not runs and not (rationale and spans):
        return Reply(answer)

    def fit(run: tuple[int, int]) -> tuple[float, int]:
        return word_f1([word for own in words[run[0] : run[1] + 1] for word in own], wanted), run[0] - run[1]

    first, last = max(runs, key=fit, default=(0, len(spans) - 1))
    return Reply(
        answer, "span", without_edge_punctuation(passage, word_spans(passage, spans[first][0], spans[last][1]))
    )
