"""Pairs of texts with exact states, simulated from model-written rules. They are worded as the labeller words its own.

`relations.jsonl` and `opposites.jsonl` give conditions their paraphrases and near misses. `statements.jsonl` gives each
some replies and scenarios, as [words, answer, kind], where the kind names a near miss such as `person` or `time`.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from labeling.alignment.ranking.meaning_features import entailment_pairs
from labeling.alignment.records import Lesson, main_unit
from labeling.alignment.statements import UnitText, unit_texts
from labeling.evidence.arithmetic.calculation import Calculation, Check
from labeling.evidence.finding import Claim
from labeling.evidence.numbers import claim_calculations
from labeling.records import STATES
from labeling.rule import Rule
from labeling.semantic_models import LESSONS_FOLDER
from segmenter.cutting import segment
from segmenter.english.person import in_first_person
from segmenter.english.questions import question_statement, yes_and_no
from segmenter.english.words import content_stems

ANSWERS = {"yes": True, "no": False, "unknown": None}
_BOTH_WAYS = {
    "same": (True, True),
    "opposite": (False, False),
    "stronger": (True, None),
    "weaker": (None, True),
    "unrelated": (None, None),
}
"""What Yes to such a question makes of the condition, and the condition of Yes."""
_DOUBT = 0.01
"""What each other state keeps, so that the student's odds stay in the range of its teacher's."""


def simulated_lessons(rulebook: Path) -> list[Lesson]:
    """Return those of the package's files, and of a `rulebook` in which each condition has `true` and `false` facts."""
    lessons = [
        *(lesson for row in rows_of(rulebook) for lesson in _of_rule(row)),
        *(lesson for row in rows_of(LESSONS_FOLDER / "relations.jsonl") for lesson in _of_relations(row)),
        *(lesson for row in rows_of(LESSONS_FOLDER / "opposites.jsonl") for lesson in _of_opposites(row)),
        *(
            lesson
            for row in rows_of(LESSONS_FOLDER / "statements.jsonl")
            for words, answer, _ in row["scenarios"]
            for lesson in _of_fact(words, Claim(row["question"], row["quote"], False), ANSWERS[answer])
        ),
    ]
    return list({lesson[:2]: lesson for lesson in lessons}.values())


def rows_of(file: Path) -> list[dict[str, Any]]:
    """Return the objects of a JSON Lines file."""
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def labelled_checks(calculations: Sequence[Calculation], answer: bool | None) -> Iterator[tuple[Check, bool]]:
    """Yield checks with whether they hold. Those behind the right `answer` do, and a lone one behind another fails."""
    for calculation in calculations:
        if calculation.answer is not None and calculation.answer == answer:
            yield from ((check, True) for check in calculation.checks)
        elif calculation.answer is not None and len(calculation.checks) == 1:
            yield calculation.checks[0], False


def _exact(pair: Sequence[str], holds: bool | None) -> Lesson:
    state = (True, False, None).index(holds)
    return Lesson(pair[0], pair[1], [1 - 2 * _DOUBT if index == state else _DOUBT for index in range(len(STATES))])


def _related(question: str, text: UnitText, relation: str) -> Iterator[Lesson]:
    return map(_exact, entailment_pairs(question, text), _BOTH_WAYS[relation])


def _units(rule_text: str, quotes: Sequence[str]) -> tuple[list[UnitText], list[int | None]]:
    """A rule text's units, and the index of each quote's."""
    rule, starts = Rule(rule_text, segment(rule_text)), [rule_text.index(quote) for quote in quotes]
    return unit_texts(rule), [main_unit(rule, (at, at + len(quote))) for at, quote in zip(starts, quotes, strict=True)]


def _of_rule(row: Mapping[str, Any]) -> Iterator[Lesson]:
    texts, indices = _units(row["rule_text"], [condition["quote"] for condition in row["conditions"]])
    for condition, index in zip(row["conditions"], indices, strict=True):
        question, is_negated = condition["question"], condition["negated"]
        if index is not None and indices.count(index) == 1:
            yield from _related(question, texts[index], "opposite" if is_negated else "same")
            if others := texts[:index] + texts[index + 1 :]:
                rival = max(others, key=lambda text: len(content_stems(text.words) & content_stems(question)))
                yield from _related(question, rival, "unrelated")
        for key, answer in {"true": not is_negated, "false": is_negated, "open": None}.items():
            wordings = condition.get(key, [])
            for words in [wordings] if isinstance(wordings, str) else wordings[:1]:
                yield from _of_fact(words, Claim(question, condition["quote"], is_negated), answer)


def _of_relations(row: Mapping[str, Any]) -> Iterator[Lesson]:
    texts, (index,) = _units(row["rule_text"], [row["quote"]])
    for relation in _BOTH_WAYS if index is not None else ():
        for question in row.get(relation, ()):
            yield from _related(question, texts[index or 0], relation)


def _of_opposites(row: Mapping[str, Any]) -> Iterator[Lesson]:
    condition = row["condition"]
    for relation in ("same", "opposite", "unrelated"):
        said = question_statement(row[relation])
        yield from map(_exact, [(said, condition), (condition, said)], _BOTH_WAYS[relation])
        if relation != "unrelated":
            yield _exact((yes_and_no(row[relation])[1], in_first_person(condition)), relation == "opposite")


def _of_fact(words: str, claim: Claim, answer: bool | None) -> Iterator[Lesson]:
    """Arithmetic compares numbers, so of those the student learns only whose they are."""
    if calculations := claim_calculations(words, claim):
        yield from (_exact(check, holds or None) for check, holds in labelled_checks(calculations, answer))
    else:
        yield _exact((words, yes_and_no(claim.question)[0]), answer)
