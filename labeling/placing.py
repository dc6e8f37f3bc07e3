"""From a chosen or corrected span to its units, polarity and confidence."""

from collections.abc import Sequence

from labeling.alignment import Alignment, Correction, Vote, main_unit, words_by_unit
from labeling.functions import Case, distance_to, own_words
from labeling.polarity import is_negated
from labeling.voting import Candidate, narrow, tidy, without_other_items
from segmenter.units import Span


def voted_alignment(
    case: Case, chosen: Candidate | None, ranked: Sequence[Candidate], votes: Sequence[Vote]
) -> Alignment:
    if chosen is None:
        return Alignment(case.question, votes=votes)
    own = next((vote.span for vote in votes if vote.function == own_words.__name__), None)
    span = tidy(case, without_other_items(case, narrow(case, chosen.span, own)))
    agreement = chosen.support / sum(candidate.support for candidate in ranked)
    fit = case.overlap(case.rule.words_in(span), precision=0.3)
    return _at(case, span, needs_asking=True)._replace(
        confidence=round(agreement * (0.5 + 0.5 * min(1.0, fit)), 3), votes=votes
    )


def _at(case: Case, span: Span, needs_asking: bool) -> Alignment:
    """The alignment with this span. Beside the main unit, it takes those that it does more than graze.

    With `needs_asking`, such a unit must also share a word with the question. A person's quote need not.
    """
    rule, main = case.rule, main_unit(case.rule, span)
    if main is None:
        return Alignment(case.question, span, distance=distance_to(case, span))

    def is_covered(index: int) -> bool:
        content = [word for word in rule.words_in(rule.units[index]) if word.is_content]
        inside = [word.stem for word in content if span[0] <= word.start < span[1]]
        is_asked = not needs_asking or not case.content.isdisjoint(inside)
        return bool(inside) and is_asked and (len(inside) >= 3 or 2 * len(inside) >= len(content))

    units = [index for index in words_by_unit(rule, span) if index == main or is_covered(index)]
    return Alignment(
        case.question, span, main, units, is_negated(rule, case.question, span, main), distance_to(case, span)
    )


def corrected_alignment(case: Case, proposed: Alignment, correction: Correction, knows_negation: bool) -> Alignment:
    found = _at(case, correction.spans[0], needs_asking=False) if correction.spans else Alignment(case.question)
    if found.span and (correction.negated is not None or not knows_negation):
        found = found._replace(negated=bool(correction.negated))
    return found._replace(confidence=1.0, corrected=True, votes=proposed.votes)
