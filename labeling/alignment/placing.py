"""From a chosen or corrected span to its units, polarity, relation and confidence."""

from collections.abc import Callable, Sequence

from labeling.alignment.edit_distance import distance_between
from labeling.alignment.functions.case import Case
from labeling.alignment.functions.dialogue import own_words
from labeling.alignment.polarity import is_negated
from labeling.alignment.records import Alignment, Correction, Vote, main_unit
from labeling.alignment.relations.links import relation_of
from labeling.alignment.relations.steps import Steps, steps_between
from labeling.alignment.voting import Candidate, narrow, tidy, without_other_items
from segmenter.units import Span


def voted_alignment(
    case: Case, chosen: Candidate | None, ranked: Sequence[Candidate], votes: Sequence[Vote]
) -> Alignment:
    """The place of the `chosen` one of the `ranked` candidates, or an abstention if none was chosen.

    Its confidence is the candidate's share of the votes, reduced by up to half if its words fit the question poorly.
    """
    if chosen is None:
        return Alignment(case.question, votes=votes)
    distinctive_span = next((vote.span for vote in votes if vote.function == own_words.__name__), None)
    span = tidy(case, without_other_items(case, narrow(case, chosen.span, distinctive_span)))
    agreement = chosen.support / sum(candidate.support for candidate in ranked)
    fit = case.overlap(case.rule.words_in(span), precision=0.3)
    confidence = round(agreement * (0.5 + 0.5 * min(1.0, fit)), 3)
    return placed(case, span, needs_asking=True)._replace(confidence=confidence, votes=votes)


def placed(case: Case, span: Span, needs_asking: bool) -> Alignment:
    """Work out the units of a question that asks about `span`.

    The main unit always counts. Another counts if the span holds three of its content words, or half of them. With
    `needs_asking`, one of those words must be in the question too, which a person's quote need not satisfy.
    """
    rule, main = case.rule, main_unit(case.rule, span)
    distance = distance_between(case.question, rule.text, span)
    if main is None:
        return Alignment(case.question, span, distance=distance)

    def is_covered(index: int) -> bool:
        content = [word for word in rule.unit_words[index] if word.is_content]
        inside = [word.stem for word in content if span[0] <= word.start < span[1]]
        is_asked = not needs_asking or not case.content.isdisjoint(inside)
        return bool(inside) and is_asked and (len(inside) >= 3 or 2 * len(inside) >= len(content))

    units = [index for index in rule.units_in(span) if index == main or is_covered(index)]
    return Alignment(case.question, span, main, units, distance=distance)


def related(case: Case, place: Alignment, compare: Callable[[Case, Span, int], Steps] = steps_between) -> Alignment:
    """Return a `place` with the polarity and relation that it lacks, or abstain if no answer settles it.

    `compare` reads the main unit. Unless that is the same as the question, only the units that agree with it stay.
    """
    if place.span is None or place.unit_index is None:
        return place._replace(relation=place.known_relation)
    span, main, units = place.span, place.unit_index, place.unit_indices
    steps = compare(case, span, main)
    if not (link := steps.link) and not place.relation:
        return Alignment(case.question, votes=place.votes)
    relation, negated = relation_of(link) if link else ("same", steps.denies != steps.is_framed)
    if relation != "same":
        units = [index for index in units if index == main or steps_between(case, span, index).link == link]
    negated = negated if place.negated is None else place.negated
    return place._replace(unit_indices=units, negated=negated, relation=place.relation or relation)


def alignment_at(case: Case, span: Span, needs_asking: bool) -> Alignment:
    """Work out the units, polarity and relation of a question that is known to ask about `span`.

    It never abstains: where the words would settle nothing, the question counts as the same as its unit.
    """
    place = placed(case, span, needs_asking)
    alignment = related(case, place)
    if alignment.span or place.unit_index is None:
        return alignment
    return place._replace(negated=is_negated(case.rule, case.question, span, place.unit_index), relation="same")


def corrected_alignment(case: Case, proposed: Alignment, correction: Correction, knows_negation: bool) -> Alignment:
    """The alignment that a correction asks for, keeping the votes of the `proposed` one.

    A polarity or relation that it does not give is read from the words when `knows_negation`, and is otherwise False
    or `same`. The proposal's span keeps its relation, and with the proposal's polarity, its units too.
    """
    if not correction.spans:
        return Alignment(case.question, confidence=1.0, corrected=True, votes=proposed.votes)
    span, alignment = correction.spans[0], proposed
    if (span, correction.negated) != (proposed.span, proposed.negated):
        if knows_negation:
            alignment = alignment_at(case, span, needs_asking=False)
        else:
            alignment = placed(case, span, needs_asking=False)._replace(negated=False)
        if correction.negated is not None:
            alignment = alignment._replace(negated=correction.negated)
    relation = correction.relation or (proposed if span == proposed.span else alignment).known_relation
    if relation == "same" and alignment.known_relation != "same":  # Another relation may have left units out.
        alignment = alignment._replace(unit_indices=placed(case, span, needs_asking=False).unit_indices)
    return alignment._replace(relation=relation, confidence=1.0, corrected=True, votes=proposed.votes)
