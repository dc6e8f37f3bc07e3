"""What a reader must provide, and what it is given. `docs/extending.md` has an example."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

from labeling.evidence.reader import EvidenceReader
from labeling.quotes import loosely
from labeling.records import Turn, Utterance
from labeling.rule import Rule
from model.answers import Verdict
from model.caution import Caution
from model.history import HistoryAligner
from model.inputs import ReadTurn
from segmenter.cutting import units_from_offsets
from segmenter.units import Unit


class Case(NamedTuple):
    """One utterance as a reader sees it: its inputs and its rule text's units, with no label or evidence."""

    rule: Rule
    utterance: Utterance
    turns: Sequence[ReadTurn] = ()
    """Every turn as it was said and read, unread ones too. It is empty in training."""

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """Return the case in a row of `labels/`, so that one function can make features to train and to decide."""
        text, history = row["rule_text"], [Turn(turn["question"], turn["answer"]) for turn in row["history"]]
        units = units_from_offsets(text, [(unit["start"], unit["end"]) for unit in row["units"]])
        return cls(Rule(text, units), Utterance(text, row["question"], row["scenario"], history))

    @property
    def rule_text(self) -> str:
        """The text that the question is about."""
        return self.rule.text

    @property
    def units(self) -> Sequence[Unit]:
        """The rule text's units in order, each with `start`, `end`, `kind` and `sentence_index`."""
        return self.rule.units

    @property
    def question(self) -> str:
        """The person's question."""
        return self.utterance.question

    @property
    def scenario(self) -> str:
        """What the person has said of their circumstances. It may be empty."""
        return self.utterance.scenario

    @property
    def history(self) -> Sequence[Turn]:
        """The follow-up questions so far, each with its `answer`, True or False. An unread reply is left out."""
        return self.utterance.history

    def has_asked(self, question: str) -> bool:
        """Return whether this question was asked, whatever its case and spacing, and even if its reply is unread."""
        return any(loosely(turn.question) == loosely(question) for turn in self.turns or self.history)

    @property
    def unread_questions(self) -> list[str]:
        """The questions that were asked in vain, since the reply was neither yes nor no."""
        return [turn.question for turn in self.turns if turn.reply.holds is None]


class Runtime(NamedTuple):
    """What a reader is given when it loads."""

    device: str
    """The name of a torch device, or `auto`."""
    aligner: HistoryAligner
    """`aligner(case.rule, case.utterance)` ties each turn of the history to its units, with the bundle's labeller."""
    evidence: EvidenceReader = EvidenceReader(None)
    """Reads scenarios, with the models that the bundle's labeller has, if any."""
    caution: Caution = Caution()
    """Makes the built-in readers' decisions on text unlike their training data."""


class Decider(Protocol):
    """The part of a reader that decides. A class needs these methods, and no base class.

    One that never writes a follow-up question may say so with the class attribute `writes_questions = False`. One that
    learns also has the class method `train(rows, folder, job)`, which writes what `load` needs into `folder`.
    """

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> Self:
        """Return a decider from the files that training left in `folder`."""
        ...

    def decide(self, cases: Sequence[Case]) -> Sequence[str | Verdict]:
        """Return, for each case in order, one of `DECISIONS` or a `Verdict`."""
        ...
