"""Follows an answer from the question to its unit, through each way in which they differ."""

from collections.abc import Sequence
from typing import NamedTuple

from labeling.alignment.functions.case import Case
from labeling.alignment.polarity import is_negated
from labeling.alignment.relations.detail import is_condition, question_detail, unit_detail
from labeling.alignment.relations.limits import compare_limits
from labeling.alignment.relations.links import SAME, STRONGER, WEAKER, Link, chain, denial
from labeling.alignment.relations.parts import (
    Part,
    join_in,
    names_two_people,
    part_of_question,
    part_of_unit,
    stems,
    with_joined_you,
)
from labeling.alignment.statements import unit_text
from labeling.quantities import find_quantities
from segmenter.english.negations import negations
from segmenter.english.words import Word
from segmenter.units import Span


class Steps(NamedTuple):
    """The differences between a question and a unit, in the order that an answer passes through them."""

    question: str
    """The part of the question that is about the unit, with the unit's limits in place of its own."""
    from_whole: Link
    """From the whole question to that part: "A and B" is stronger than A."""
    is_negative: bool
    """Whether that part has a negation, which turns the next three steps round."""
    asked_detail: Link
    """"You own a flat in Leeds" is stronger than "you own a flat"."""
    limits: Link
    stated_detail: Link
    """"You work" is weaker than "you work full time"."""
    denies: bool
    """Whether `question` says the opposite of the unit's statement, or of its part of that."""
    to_whole: Link
    """From that part to the whole statement: A is stronger than "A or B"."""
    is_framed: bool
    """Whether the unit says the opposite of its statement, through "unless" or "you must not:"."""

    @property
    def link(self) -> Link:
        """From the answer to the truth of the unit as written."""
        return chain(
            self.from_whole,
            denial(self.is_negative),
            self.asked_detail,
            self.limits,
            self.stated_detail,
            denial(self.is_negative != self.denies),
            self.to_whole,
            denial(self.is_framed),
        )


def steps_between(case: Case, span: Span, unit_index: int) -> Steps:
    """Compare a question with a unit by words and quantities. `span` is where the question was placed."""
    rule, question, core = case.rule, case.question, unit_text(case.rule, unit_index).span
    led_in = [word for lead_in in rule.lead_ins(unit_index) for word in rule.words_in(lead_in)]
    has_same_people = names_two_people(case.words) == names_two_people(led_in + rule.words_in(core))
    marked = list if has_same_people else with_joined_you
    stated = marked(rule.words_in(core))
    from_whole = to_whole = asked_detail = stated_detail = SAME
    join = join_in(question, marked(case.marked_words))
    if join and (part := part_of_question(join, stems(stated), stems(led_in), set(rule.stems))):
        question = "not " * part.is_denied + question[slice(*part.span)]
        from_whole, span = STRONGER if part.is_needed else WEAKER, rule.shared(span, unit_index)

    # The words may choose between two limits, and a limit between two parts.
    part = _unit_part(_asking(case, question), stated, unit_index)
    has_limits = part and find_quantities(rule.text, *part.span)
    limits = compare_limits(rule, question, part.span if part and has_limits else core, unit_index)
    reworded = _asking(case, limits.question)
    asked = marked(reworded.marked_words)
    if part := part or _unit_part(reworded, stated, unit_index):
        to_whole = WEAKER if part.is_needed else STRONGER
    elif from_whole == SAME and stated:
        asked_detail, stated_detail = question_detail(rule, asked, stated), unit_detail(rule, asked, stated, unit_index)

    in_limits = negations([word for limit in limits.compared for word in rule.words_in(limit.phrase)])
    is_negative = (negations(asked, stated) - in_limits) % 2 == 1
    is_framed = is_negated(rule, rule.text[slice(*core)], core, unit_index)
    if part and part.is_needed and not part.is_denied and part.span[0] > core[0]:
        denies = (negations(asked, part.words) + negations(part.words, asked)) % 2 == 1
    else:
        denies = is_negated(rule, limits.question, span, unit_index) != is_framed
    return Steps(
        limits.question, from_whole, is_negative, asked_detail, limits.link, stated_detail, denies, to_whole, is_framed
    )


def _asking(case: Case, question: str) -> Case:
    return case if question == case.question else Case(case.rule, question, case.rarity)


def _unit_part(case: Case, stated: Sequence[Word], unit_index: int) -> Part | None:
    if not (join := join_in(case.rule.text, stated)):
        return None
    # Outside a condition, "and" mostly lists what is covered: "loans to farmers and ranchers".
    if "or" not in join.coordinators and not is_condition(case.rule, unit_index):
        return None
    asked = case.content | {word.stem for word in case.words if word.form == "you"}
    return part_of_unit(join, asked, is_joined=bool(join_in(case.question, case.marked_words)))
