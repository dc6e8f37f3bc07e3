"""Keeps a correction with its question and its words, when the question is retyped or the rule text is edited."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from labeling.alignment.records import Correction
from labeling.quotes import loosely
from segmenter.units import Span

Corrections = dict[str, dict[str, Correction]]
"""By `rule_id`, then by question."""

_CONTEXT = 200
"""How many characters of its line, on each side, identify a place."""


def corrections_from_json(stored: Mapping[str, Any]) -> Corrections:
    """Return the corrections in the content of a `corrections.json` or `gold.json`."""
    return {
        identity: {q: Correction([(a, b) for a, b in spans], *rest) for q, (spans, *rest) in questions.items()}
        for identity, questions in stored.items()
    }


def corrections_to_json(corrections: Corrections) -> dict[str, Any]:
    """Return the content of such a file, sorted: `[spans, negated]`, and then the relation where one is stated."""
    return {
        identity: {q: c if c.relation else c[:2] for q, c in sorted(corrections[identity].items())}
        for identity in sorted(corrections)
    }


def for_every_spelling(questions: Sequence[str], corrections: Mapping[str, Correction]) -> dict[str, Correction]:
    """Return the correction of each of the `questions` that has one, whatever its case and spacing.

    A question that is spelled exactly as a corrected one takes that one's. Otherwise the corrections of its other
    spellings must agree, or it takes none.
    """
    by_loose_spelling: dict[str, list[Correction]] = {}
    for question, correction in corrections.items():
        by_loose_spelling.setdefault(loosely(question), []).append(correction)
    reached = {}
    for question in questions if corrections else ():
        options = [corrections[question]] if question in corrections else by_loose_spelling.get(loosely(question), [])
        if options and all(option == options[0] for option in options):
            reached[question] = options[0]
    return reached


def follow_correction(correction: Correction, old_text: str, new_text: str) -> Correction | None:
    """Return a correction of `old_text` with its spans moved to the same words of `new_text`, or None if one is lost.

    Words that stand several times are told apart by the text around them. The old and the new place must each be the
    other's best match, so a span whose line was deleted does not jump to a line that has the same words.
    """
    spans = []
    for span in correction.spans:
        moved = _likest_place(old_text, span, new_text)
        if moved is None or _likest_place(new_text, moved, old_text) != span:
            return None
        spans.append(moved)
    return correction._replace(spans=spans)


def cuts_a_word(text: str, span: Span) -> bool:
    """Whether a span starts or ends between two letters or digits."""
    return any(0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum() for offset in span)


def _likest_place(source: str, span: Span, target: str) -> Span | None:
    """Where `target` has the span's words with most of the same text around them. None if nowhere, or on a tie."""
    words = source[slice(*span)]

    def surroundings(text: str, place: Span) -> list[str]:
        before, after = text[max(0, place[0] - _CONTEXT) : place[0]], text[place[1] : place[1] + _CONTEXT]
        return [before.rpartition("\n")[2], after.partition("\n")[0], text[: place[0]], text[place[1] :]]

    def likeness(place: Span) -> tuple[float, int]:
        """The line counts first, since lines are moved whole. The rest tells equal lines apart."""
        old, new = surroundings(source, span), surroundings(target, place)
        within_line = fuzz.ratio(old[0], new[0]) + fuzz.ratio(old[1], new[1])
        return within_line, Postfix.similarity(old[2], new[2]) + Prefix.similarity(old[3], new[3])

    places = [match.span(1) for match in re.finditer(f"(?=({re.escape(words)}))", target)]
    whole = (place for place in places if cuts_a_word(source, span) or not cuts_a_word(target, place))
    ranked = sorted(((likeness(place), place) for place in whole), reverse=True)
    return ranked[0][1] if ranked and (len(ranked) == 1 or ranked[0][0] > ranked[1][0]) else None
