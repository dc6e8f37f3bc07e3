"""A rule text, and perhaps a question, to a rule of a rulebook."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, NamedTuple

from clausewise.limits import QUESTION_CHARACTERS, TURNS
from labeling.question_writers import PatternWriter, Topic
from labeling.quotes import find_quote, loosely
from labeling.rule import Rule
from labeling.rulebook.drafting.accounting import left_over, missed, unused_sentences
from labeling.rulebook.drafting.certainty import AGREEMENT, certainty
from labeling.rulebook.drafting.comparing import is_right
from labeling.rulebook.drafting.main_question import main_question
from labeling.rulebook.drafting.numeric import with_tests
from labeling.rulebook.drafting.second_reading import SecondReading
from labeling.rulebook.drafting.structure import Structure, deciding_outcomes, read_structure
from labeling.rulebook.drafting.unconditional import outright_answer
from labeling.rulebook.formulas import Formula, ids_in, negated, with_ids
from labeling.rulebook.logic import without_needless
from labeling.rulebook.rules import BookRule, Condition
from segmenter.cutting import segment
from segmenter.english.words import words_of
from segmenter.layout import sentences
from segmenter.units import Span, Unit

_ANY_QUESTION = "Am I eligible?"
_ON_ELIGIBILITY = re.compile(
    r"eligib|qualif|entitled|exempt|who can|requirements|who .*for\b|can(?:not|['’]t)? (?:apply|claim|get)",
    re.IGNORECASE,
)


class Passage(NamedTuple):
    """What to draft a rule from."""

    rule_text: str
    question: str | None = None
    """None for a section of a document, whose question is then written."""
    source: str | None = None
    headings: Sequence[str] = ()
    units: Sequence[Unit] = ()
    """The text's units. Without them, the `rules` segmenter cuts it."""

    @property
    def rule(self) -> Rule:
        """The text with its units."""
        return Rule(self.rule_text, self.units or segment(self.rule_text))


class Draft(NamedTuple):
    """A rule whose conditions are all questions, and the same with tests for its plain limits."""

    rule: BookRule
    with_tests: BookRule
    signs: Mapping[str, float] = {}
    """What its certainty is from."""


Drafter = Callable[[Passage], Draft | None]
"""Returns a passage's draft, with `checked`, `certainty` and `unused` among its extras; or None."""


def draft_rule(passage: Passage, reading: SecondReading | None = None) -> Draft | None:
    """Return what the passage's wording states. A passage that comes with a question always gives a draft."""
    question, text = passage.question or _main_question_of(passage), passage.rule_text
    if question is None or not text.strip():
        return None
    structure = read_structure(passage.rule, question, *((reading.bearing, reading.matters) if reading else ()))
    rule, ids = _assembled(text, question, structure or _first_sentence(text))
    signs = {**structure.doubts, **({AGREEMENT: reading.agreement(rule)} if reading else {})} if structure else {}
    agreement = signs.get(AGREEMENT, 0.0)
    if outright := reading and passage.question and outright_answer(text, question, structure, reading, agreement):
        rule = BookRule(text, question, (), outright.logic)
        rule = _unchecked(rule, passage, outright.certainty, [outright.sentence])
        return Draft(rule, rule)
    is_whole = structure and structure.certainty and len(structure.conditions) <= TURNS
    rule = _unchecked(rule, passage, certainty(signs) if is_whole else 0.0)
    table = (ids[structure.table[0]], structure.table[1]) if structure and structure.table and is_whole else None
    return Draft(rule, with_tests(rule, table), signs)


def checked_against_text(rule: BookRule, passage: Passage, reading: SecondReading | None) -> Draft:
    """Return the draft of a rule that something else wrote. Its certainty is the wording's, if the two agree."""
    own = draft_rule(passage._replace(question=rule.question), reading)
    assert own
    if is_right(rule, own.rule) and is_right(own.rule, rule):
        probability = own.rule.certainty
    else:
        # At most one of the two is right, and this one only if it accounts for the text.
        quotes = sorted(map(rule.span_of, rule.conditions))
        unused = [
            span for words in unused_sentences(rule.rule_text, quotes) for span in find_quote(rule.rule_text, words)[:1]
        ]
        signs = left_over(rule.rule_text, [], unused, quotes, rule.question)
        signs |= {AGREEMENT: reading.agreement(rule)} if reading else {}
        if reading and reading.head:
            sentences = [rule.rule_text[slice(*span)] for span in unused]
            signs |= missed(dict(zip(sentences, reading.matters(sentences, rule.question), strict=True)), rule.question)
        probability = certainty(signs) * (1 - own.rule.certainty)
    rule = _unchecked(rule, passage, probability)
    return Draft(rule, with_tests(rule, None))


def _unchecked(rule: BookRule, passage: Passage, probability: float, used: Sequence[Span] = ()) -> BookRule:
    """The rule with a draft's keys. `used` are the words that it is from, beside its quotes."""
    extras = {**source_of(passage), "checked": False, "certainty": round(probability, 2)}
    unused = unused_sentences(rule.rule_text, [*used, *map(rule.span_of, rule.conditions)])
    return dataclasses.replace(rule, extras=extras | ({"unused": unused} if unused else {}))


def _main_question_of(passage: Passage) -> str | None:
    """Return the question that a section answers with Yes or No, or None if it decides nothing."""
    rule, headings = passage.rule, passage.headings
    if (
        headings
        and re.match(r"(?i)(?:can|do|am|will|must) I .*\?$", headings[-1])
        and read_structure(rule, headings[-1])
    ):
        return headings[-1]
    # What "you can" do is nearer to a person's question than what "we will".
    outcomes = sorted(deciding_outcomes(rule), key=lambda outcome: outcome.lower().startswith(("we ", "we'", "we’")))
    question = next(filter(None, map(main_question, outcomes)), None)
    is_on_eligibility = _ON_ELIGIBILITY.search(" ".join([*headings[-1:], *outcomes]))
    if question is None and not (is_on_eligibility and read_structure(rule, _ANY_QUESTION)):
        return None
    # "Can I apply?" would not tell a search, or a person, which rule is meant.
    if question and (not headings or sum(word.is_content for word in words_of(question)) > 1):
        return question
    topics = [heading for heading in headings if not _ON_ELIGIBILITY.search(heading)][-2:] or headings[:1]
    question = question or _ANY_QUESTION
    return f"{question[:-1]} ({': '.join(topics)})?" if topics else question


def _assembled(text: str, question: str, structure: Structure) -> tuple[BookRule, list[str]]:
    """The rule, and the id that each of the structure's conditions has in it."""
    asked, logic, *_ = structure
    conditions: dict[str, Condition] = {}
    by_question: dict[str, Condition] = {}
    formulas: dict[str, Formula | None] = {}
    for index, topic in enumerate(asked[:TURNS]):
        new = drafted_condition(topic, conditions)
        condition = by_question.setdefault(loosely(new.question), new)  # What is asked twice is one condition.
        conditions[condition.id] = condition
        formulas[str(index)] = condition.id if condition.negated == new.negated else negated(condition.id)
    first = next(iter(conditions))
    named_logic = without_needless(with_ids(logic, formulas.get) or first) or first
    used = tuple(condition for name, condition in conditions.items() if name in set(ids_in(named_logic)))
    return BookRule(text, question, used, named_logic), [next(ids_in(f)) for f in formulas.values() if f]


def drafted_condition(topic: Topic, taken: Container[str]) -> Condition:
    """Return the condition that some words of a rule text state, with an id that is not `taken`."""
    (written,), (text, span, _) = PatternWriter().write([topic]), topic
    name, question = _new_id(text[slice(*span)], taken), written.question[:QUESTION_CHARACTERS]
    return Condition(name, _findable_quote(text, span), question, bool(written.negated))


def source_of(passage: Passage) -> dict[str, Any]:
    """Return a rule's `source` key, which names its file and heading. A record has none."""
    return {"source": "#".join([passage.source, *passage.headings[-1:]])} if passage.source else {}


def _new_id(quote: str, taken: Container[str]) -> str:
    forms = [word.form for word in words_of(quote) if word.is_content and word.form.isalnum()]
    stem = "_".join(forms[:2]) or "condition"
    return next(name for n in itertools.count(1) if (name := f"{stem}_{n}" if n > 1 else stem) not in taken)


def _findable_quote(text: str, span: Span) -> str:
    """A quote means the first place that has its words, so it takes in the words before it until that is this one."""
    start, end = span
    line_start = text.rfind("\n", 0, start) + 1
    while text.index(text[start:end]) < start and start > line_start:
        start = max(line_start, text.rfind(" ", line_start, start - 1) + 1)
    return text[start:end]


def _first_sentence(rule_text: str) -> Structure:
    """Where no condition is found, a person has to write them, and this gives them a place to start."""
    parts = sentences(rule_text)
    first = next((part for part in parts if part.kind != "title" and part.body < part.end), parts[0])
    start = first.body if first.body < first.end else first.start
    return Structure([Topic(rule_text, (start, min(first.end, start + QUESTION_CHARACTERS // 2)))], "0", 0.0)
