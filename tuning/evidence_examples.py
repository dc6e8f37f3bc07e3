"""The labelled replies and scenarios that `fit_evidence.py` learns from, and what the judge is shown of each.

The student's `statements.jsonl` and the files beside this one are model-written. In `rules.jsonl`, each condition
has a fact that makes it true and one that makes it false, which should say nothing of the rule's other conditions.
"""

import random
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from clausewise.networks.text_models import SentenceEncoder
from labeling.evidence import scenarios
from labeling.evidence.arithmetic.calculation import Calculation, Check
from labeling.evidence.finding import Claim
from labeling.evidence.judge import Statement
from labeling.evidence.numbers import claim_calculations
from labeling.evidence.replies import meaning
from labeling.evidence.replies.reading import read_without_model
from labeling.records import FOR_THE_MODEL
from labeling.semantic_models import LESSONS_FOLDER
from labeling.student.lessons import ANSWERS, labelled_checks, rows_of

FOLDS = 4
CIRCA_ROWS = 2_800


class Said(NamedTuple):
    """A reply to the one question of `claims`, or a scenario, with the right answer to each of its questions."""

    source: str
    kind: str
    words: str
    claims: Sequence[Claim]
    answers: Sequence[bool | None]

    @property
    def is_reply(self) -> bool:
        return self.source.endswith("replies")

    @property
    def fold(self) -> int:
        return zlib.crc32(self.claims[0].question.encode()) % FOLDS


Example = tuple[Statement, set[bool | None]]
"""What the judge is shown, and the answers that would be right."""


def labelled(circa: Path) -> Iterator[Said]:
    """All that is said in the model-written files, and in a sample of Circa's replies."""
    here = Path(__file__).parent
    for row in rows_of(LESSONS_FOLDER / "statements.jsonl"):
        claims = [Claim(row["question"], row["quote"], False)]
        for source in ("replies", "scenarios"):
            yield from (Said(f"hard {source}", kind, words, claims, [ANSWERS[a]]) for words, a, kind in row[source])
    people = rows_of(circa)
    random.Random(0).shuffle(people)
    for source, rows in (("usual replies", rows_of(here / "replies.jsonl")), ("Circa's replies", people[:CIRCA_ROWS])):
        for row in rows:
            yield Said(source, "", row["reply"], [Claim(row["question"], "", False)], [ANSWERS[row["answer"]]])
    for rule in rows_of(here / "rules.jsonl"):
        claims = [Claim(c["question"], c["quote"], c["negated"]) for c in rule["conditions"]]
        for own in rule["conditions"]:
            for truth in (True, False):
                answers = [truth != own["negated"] if c is own else None for c in rule["conditions"]]
                yield Said("rules' scenarios", "", own[str(truth).lower()], claims, answers)


def examples_in(said: Said, encoder: SentenceEncoder) -> Iterator[Example]:
    """What the judge would be shown of a reply or a scenario, wherever the label says what it should answer."""
    if said.is_reply:
        reply, (answer,) = read_without_model(said.claims[0].question, said.words), said.answers
        calculations = meaning.reply_calculations(reply)
        if reply.reading in FOR_THE_MODEL:
            yield from ((meaning.value_statement(reply, c), right) for c, right in _checks(calculations, answer))
            if reply.answer is not None or not calculations:
                yield meaning.reply_statement(reply), {answer}
        return
    # The label is that of the whole scenario, so it is shown around its closest sentence.
    candidates = scenarios.candidates_in(said.words, said.claims, encoder)
    closest = {c.condition: c for c in sorted(candidates, key=lambda c: c.statement.cues["closeness"])}
    for index, (claim, answer) in enumerate(zip(said.claims, said.answers, strict=True)):
        calculations = claim_calculations(said.words, claim)
        yield from ((scenarios.value_statement(check), right) for check, right in _checks(calculations, answer))
        if index in closest and not calculations:
            yield closest[index].statement._replace(premise=said.words), {answer}


def _checks(calculations: Sequence[Calculation], answer: bool | None) -> Iterator[tuple[Check, set[bool | None]]]:
    return ((check, {True} if holds else {False, None}) for check, holds in labelled_checks(calculations, answer))
