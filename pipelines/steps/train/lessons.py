"""`lessons.json`: what the labeller's large models make of train's questions, for the student to learn."""

import itertools
from pathlib import Path
from typing import Any

from labeling.alignment.labelers.semantic import SemanticLabeler
from labeling.rule import Rule
from labeling.student.lessons import simulated_lessons
from pipelines.engine.store.files import write_json
from pipelines.steps.train.examples import read_examples
from segmenter.cutting import units_from_offsets

_MOST_QUESTIONS = 3_000
"""So that the student's training takes minutes, however large the data."""


def write_lessons(out: Path, labels: list[Path], teacher: SemanticLabeler, rulebook: Path) -> dict[str, Any]:
    """Write the `teacher`'s readings of the questions in the files `labels`, and the simulated lessons."""
    asked: dict[tuple[str, tuple[Any, ...], str], None] = {}
    for example in (example for example in read_examples(labels) if not example.tuning):
        utterance = example.utterance
        questions = filter(None, [*(turn.question for turn in utterance.history), utterance.follow_up])
        asked |= dict.fromkeys((utterance.rule_text, tuple(example.units), question) for question in questions)
    batch = [
        (Rule(text, units_from_offsets(text, units)), [question for *_, question in of_rule])
        for (text, units), of_rule in itertools.groupby(sorted(list(asked)[:_MOST_QUESTIONS]), lambda key: key[:2])
    ]
    taught = {lesson[:2]: lesson for lesson in teacher.read_ahead(batch)}
    simulated = [lesson for lesson in simulated_lessons(rulebook) if lesson[:2] not in taught]
    write_json(out / "lessons.json", [*taught.values(), *simulated])
    return {"taught": len(taught), "simulated": len(simulated)}
