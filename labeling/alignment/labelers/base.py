"""What every labeller is: the methods to write, and what is done for it."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, final

from clausewise.errors import ClausewiseError
from labeling.alignment.functions.case import Case
from labeling.alignment.labelers.checks import (
    check_alignments,
    check_min_confidence,
    checked_span,
    is_built_in,
    naming_failures,
)
from labeling.alignment.placing import corrected_alignment, placed, related
from labeling.alignment.rarity import Rarity
from labeling.alignment.records import Alignment, Correction, Vote
from labeling.alignment.siblings import QuestionPath
from labeling.dialogue.entailment import EntailmentRule
from labeling.quality.corrections import for_every_spelling
from labeling.rule import Rule
from segmenter.units import Span

UserFunction = Callable[..., Any]
"""A `LabelingFunction`, or any callable of `(rule_text, question)` that answers as one does."""
_MOST_CONFIDENCE = 0.999
"""Only a person's correction is certain. Under the paper's rule a confidence is a likeness, and no probability."""
SAMPLE_SIZE = 60


class TrainingRule(NamedTuple):
    """A rule text of train, with train's questions about it, and the right answers that the user gave for some."""

    rule: Rule
    questions: Sequence[str]
    paths: Sequence[QuestionPath]
    gold: Mapping[str, Correction]
    corrections: Mapping[str, Correction]


@dataclass(frozen=True)
class TrainingData:
    """What a labeller may fit itself on. It holds nothing from dev or test."""

    rule_texts: Callable[[], Iterable[str]]
    """Call it to read the distinct rule texts of train."""
    rules: Callable[[], Sequence[TrainingRule]] = list
    """Call it to read a sample of train: up to `SAMPLE_SIZE` rule texts that no answer helped to choose, and then
    the others that have gold or corrections."""
    has_answers: bool = False
    """Whether the run has gold or corrections."""


class Labeler:
    """Ties follow-up questions to the words of a rule text. Subclass it, and write `locate` or `propose`.

    A run calls `fit` and `save` once. Each worker, and later the reader, then calls `load`, and for each batch
    `prepare` and `align`.
    """

    entailment_rule: ClassVar[EntailmentRule] = "as-written"
    """`paper` is for DISCERN's labels, in which Yes is entailment whatever the unit's wording."""
    min_confidence: float = 0.0
    """`align` abstains where the confidence is below this."""

    def locate(self, rule: Rule, question: str) -> Span | None:
        """Return the (start, end) in `rule.text` of the condition that the question asks about, or None to abstain."""
        raise ClausewiseError(f"The labeller {type(self).__name__} needs a method locate(self, rule, question).")

    def propose(self, rule: Rule, questions: Sequence[str], paths: Sequence[QuestionPath]) -> dict[str, Alignment]:
        """Return an alignment for each question, by question. By default, `place` what `locate` finds.

        Write this in place of `locate` to give a confidence, or to weigh the questions together. `paths` are the
        dialogues, as questions in the order asked; there are none at inference.
        """
        return {question: self.place(rule, question, self.locate(rule, question)) for question in questions}

    def fit(self, train: TrainingData) -> Self:
        """Return the labeller, having learnt what it needs from train. By default it learns nothing."""
        return self

    def fit_notes(self) -> Sequence[str]:
        """Return sentences for the run's summary on what `fit` learnt. By default there are none."""
        return ()

    def save(self, folder: Path) -> Mapping[str, Any] | None:
        """Store what `fit` learnt: write any files into the empty `folder`, and return any values that suit JSON."""
        return None

    def load(self, folder: Path, saved: Mapping[str, Any]) -> Self:
        """Return the labeller as it was stored, given the files in `folder` and the values that `save` returned."""
        return self

    def prepare(self, batch: Sequence[tuple[Rule, Sequence[str]]]) -> None:
        """See the rules about to be aligned, each with its questions, so as to encode them all at once.

        A batch mixes the splits, so nothing may be learnt from it.
        """

    def with_functions(self, functions: Sequence[UserFunction]) -> Self:
        """Return the labeller with a user's labeling functions added. By default it takes none."""
        raise ClausewiseError(
            f"{type(self).__name__} takes no --functions. Pass --labeler combined or semantic, which do."
        )

    def on_device(self, device: str) -> Self:
        """Return the labeller set to run its models on the torch `device`, before `load`. By default it has none."""
        return self

    @final
    def with_min_confidence(self, min_confidence: float) -> Self:
        """Return a copy that abstains where its confidence is below `min_confidence`, which is from 0 to 1."""
        check_min_confidence(min_confidence)
        labeler = copy.copy(self)
        object.__setattr__(labeler, "min_confidence", min_confidence)  # It may be a frozen dataclass.
        return labeler

    def place(self, rule: Rule, question: str, span: Span | None, confidence: float | None = None) -> Alignment:
        """Return the alignment of a question with a span, its units, polarity and relation worked out.

        It abstains if the span is None, or if no answer would settle it, as with "aged 18 to 65" and "over 60?".
        `confidence` is from 0 to 1. By default it says how alike the words of the question and the span are.
        """
        name = type(self).__name__
        if span is None:
            return Alignment(question, votes=[Vote(name, None)])
        span = checked_span(rule.text, question, span, f"The labeller {name}")
        case = Case(rule, question, Rarity())
        if confidence is None:
            confidence = round(min(1.0, case.overlap(rule.words_in(span))), 3)
        place = placed(case, span, needs_asking=False)._replace(confidence=confidence, votes=[Vote(name, span)])
        return related(case, place) if self._reads_negation else place._replace(negated=False, relation="same")

    @final
    def align(
        self,
        rule: Rule,
        questions: Iterable[str],
        paths: Iterable[QuestionPath] = (),
        corrections: Mapping[str, Correction] | None = None,
    ) -> dict[str, Alignment]:
        """Return each question's alignment, by question: what `propose` gives, unless a correction overrules it.

        A correction holds for every spelling of its question. `propose` does not see it, so it moves no other question.
        """
        questions = list(dict.fromkeys(questions))
        if is_built_in(type(self)):
            proposed = self.propose(rule, questions, list(paths))
        else:
            with naming_failures(self):
                proposed = self.propose(rule, questions, list(paths))
            check_alignments(rule, questions, proposed, f"The labeller {type(self).__name__}")
        alignments = {question: self._unless_unsure(proposed[question]) for question in questions}
        for question, correction in for_every_spelling(questions, corrections or {}).items():
            case = Case(rule, question, Rarity())
            alignments[question] = corrected_alignment(case, proposed[question], correction, self._reads_negation)
        return alignments

    def _unless_unsure(self, alignment: Alignment) -> Alignment:
        if alignment.span is None:
            return alignment
        confidence = min(alignment.confidence or 0, 1 if self.entailment_rule == "paper" else _MOST_CONFIDENCE)
        if confidence < self.min_confidence:
            return Alignment(alignment.question, votes=alignment.votes)
        return alignment._replace(confidence=confidence, relation=alignment.known_relation)

    @property
    def _reads_negation(self) -> bool:
        return self.entailment_rule != "paper"
