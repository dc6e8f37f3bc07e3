"""What a dialogue tree shows of its rule's logic."""

from collections.abc import Iterable, Mapping, Sequence

from labeling.alignment.records import Alignment
from labeling.records import Turn
from labeling.rulebook.logic import Logic

LOGICAL_TYPES = ("simple", "disjunction", "conjunction", "other")

Ending = tuple[Sequence[Turn], bool]
"""A whole dialogue with no scenario, and whether its answer was Yes."""


def logical_type(endings: Iterable[Ending]) -> str | None:
    """Which of `LOGICAL_TYPES` a tree's finished dialogues show, or None if it has none.

    `simple`: none has more than one turn. `conjunction`: only Yes leads to another question, and all Yes ends in Yes.
    `disjunction`: the same with No.
    """
    paths = [([turn.answer for turn in turns], outcome) for turns, outcome in endings]
    if not paths:
        return None
    if all(len(answers) <= 1 for answers, _ in paths):
        return "simple"
    for name, onward in (("conjunction", True), ("disjunction", False)):
        only_onward = all(answer == onward for answers, _ in paths for answer in answers[:-1])
        if only_onward and any(set(answers) == {onward} and outcome == onward for answers, outcome in paths):
            return name
    return "other"


def tree_logic(questions: Iterable[str], endings: Sequence[Ending], alignments: Mapping[str, Alignment]) -> Logic:
    """Read how a tree's conditions, as written, lead to its answer, from its questions, endings and alignments."""
    conditions = sorted({index for q in questions if (index := alignments[q].unit_index) is not None})
    truths = [(_truths_taken(turns, alignments), outcome) for turns, outcome in endings if turns]
    if not truths:
        return Logic(conditions, None, None)
    onward = {truth for path, _ in truths for truth in path[:-1]}
    combination = "single" if not onward else "mixed" if len(onward) > 1 else "all" if True in onward else "any"
    # The last condition asked settles a dialogue, so the answer follows its truth, or goes against it.
    following = sum(path[-1] == outcome for path, outcome in truths)
    return Logic(conditions, combination, "yes" if 2 * following >= len(truths) else "no")


def _truths_taken(turns: Sequence[Turn], alignments: Mapping[str, Alignment]) -> list[bool]:
    """The truth that a dialogue goes on with after each turn, which shows its logic even where it labels no unit.

    A turn is left out if it settles nothing and its unit is asked about again, as "over 75?" No before "over 62?".
    """
    asked = [alignments[turn.question] for turn in turns]
    last_turns = {alignment.unit_index: number for number, alignment in enumerate(asked)}
    return [
        turn.answer != bool(alignment.negated)
        for number, (turn, alignment) in enumerate(zip(turns, asked, strict=True))
        if alignment.unit_index is None
        or alignment.truth(turn.answer) is not None
        or last_turns[alignment.unit_index] == number
    ]
