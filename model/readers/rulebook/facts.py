"""Gathers what is known of a rulebook's facts: from the scenario, then the replies, and above those, the caller."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from clausewise.errors import ClausewiseError, shorten
from labeling.evidence.finding import Amount
from labeling.evidence.replies.plain_words import is_hedged
from labeling.quantities import Range
from labeling.quotes import as_asked
from labeling.records import Reading
from labeling.rulebook.facts.fact import TODAY, Fact, Values
from labeling.rulebook.facts.parsing import nearest
from labeling.rulebook.facts.wording import second_question
from labeling.rulebook.rules import Condition
from model.answers import Reason
from model.certainty import inferred, of_reply
from model.inputs import ReadTurn
from model.readers.rulebook.values import ValueReader


class Told(NamedTuple):
    """What is known of a fact, and how."""

    extent: Range
    settled_by: str
    """`facts`, `scenario` or such as `turn 1`."""
    origin: str
    """Such as "from “$4,500 a month”"."""
    probability: float


@dataclass
class KnownFacts:
    """What one dialogue has made of the facts, by name."""

    told: dict[str, Told] = field(default_factory=dict)
    replies: dict[str, list[Reading | None]] = field(default_factory=dict)
    """For each time that a fact was asked for, why the reply was not read, or None if it was."""
    turns: dict[int, Reading | None] = field(default_factory=dict)
    """The same by the number of each turn that is about a fact."""

    @property
    def values(self) -> Values:
        """What each fact may be."""
        return {name: told.extent for name, told in self.told.items()}

    def question_for(self, fact: Fact) -> str | None:
        """Return what to ask for a fact that still matters, or None if the person has had their chances."""
        if not (replies := self.replies.get(fact.name)):
            return fact.question
        is_spent = replies[1:] or replies[0] == Reading.UNSURE or fact.type == "boolean"
        return None if is_spent else second_question(fact)

    def narrow(self, name: str, told: Told) -> None:
        """Keep what the two have in common, or if that is nothing, take the later one as a correction."""
        earlier = self.told.get(name)
        shared = earlier and earlier.extent.shared_with(told.extent)
        if not (earlier and shared) or shared == told.extent:
            self.told[name] = told
        elif shared != earlier.extent:
            sources = f"{earlier.settled_by}, {told.settled_by}", f"{earlier.origin} and {told.origin}"
            self.told[name] = Told(shared, *sources, earlier.probability * told.probability)


class FactGatherer:
    """A rulebook's `facts` by name, and what reads their values."""

    def __init__(self, facts: Mapping[str, Fact], reader: ValueReader) -> None:
        self.facts, self._reader = {**facts, TODAY.name: TODAY}, reader
        self._asked = {as_asked(asked): f for f in facts.values() for asked in (f.question, second_question(f))}

    def asked_by(self, question: str) -> Fact | None:
        """Return the fact whose own question this is."""
        return self._asked.get(as_asked(question)) if self._asked else None

    def wants_value(self, question: str) -> bool:
        """Return whether the reply to a question is a value, and not yes or no."""
        return bool((fact := self.asked_by(question)) and fact.type != "boolean")

    def given(self, facts: Mapping[str, object] | None) -> dict[str, Told]:
        """Return the caller's facts, with `today`. None is unknown. Raise `ClausewiseError` for one that is wrong."""
        if not isinstance(facts, Mapping | None):
            raise ClausewiseError(
                f"facts should be a mapping from each fact's name to its value, not {shorten(facts)}."
            )
        given = {TODAY.name: date.today()} | {name: v for name, v in (facts or {}).items() if v is not None}
        if unknown := [name for name in facts or {} if name not in self.facts]:
            known = {name: fact for name, fact in self.facts.items() if fact != TODAY}
            raise ClausewiseError(f"The rulebook has no fact {shorten(unknown[0])}. {nearest(str(unknown[0]), known)}")
        return {name: Told(self.facts[name].given(value), "facts", "as given", 1.0) for name, value in given.items()}

    def gather(
        self, wanted: Iterable[Fact], given: Mapping[str, Told], scenario: str, turns: Sequence[ReadTurn]
    ) -> KnownFacts:
        """Return what is known of the `wanted` facts, and of any that a turn asks for."""
        known, unknown = KnownFacts(), [fact for fact in dict.fromkeys(wanted) if fact.name not in given]
        today = int(given[TODAY.name].extent.low)
        for name, found in (
            self._reader.in_scenario(unknown, scenario, today) if unknown and scenario.strip() else {}
        ).items():
            known.told[name] = _told(found._replace(probability=inferred(found.probability)), "scenario")
        for turn in turns:
            if fact := self.asked_by(turn.question):
                amount = self._reply(fact, turn, today)
                known.turns[turn.number] = None if amount else _why_unread(fact, turn)
                known.replies.setdefault(fact.name, []).append(known.turns[turn.number])
                if amount:
                    known.told[fact.name] = _told(amount, f"turn {turn.number}")
            elif unknown and turn.reply.holds is not None:
                for name, extent in self._reader.in_answer(unknown, turn.question, turn.reply.holds).items():
                    known.turns[turn.number] = None
                    known.narrow(
                        name, _told(Amount(extent, turn.words, inferred(of_reply(turn.reply))), f"turn {turn.number}")
                    )
        known.told |= given
        return known

    def reason_for(self, condition: Condition, known: KnownFacts) -> Reason | None:
        """Return what the facts make of a condition with a question, as an age of 40 does of "Are you over 62?"."""
        for name, told in known.told.items() if condition.question else ():
            fact = self.facts[name]
            if fact != TODAY and (answer := self._reader.answer_to(condition.question, fact, told.extent)) is not None:
                holds, words = answer != condition.negated, f"{name}, {told.origin}"
                return Reason(condition.id, condition.quote, holds, told.settled_by, words, told.probability)
        return None

    def _reply(self, fact: Fact, turn: ReadTurn, today: int) -> Amount | None:
        if fact.type == "boolean":
            holds = turn.reply.holds
            return None if holds is None else Amount(Range(holds, holds), turn.words, of_reply(turn.reply))
        is_exact = turn.reply.reading == Reading.NUMBERS or as_asked(turn.question) != as_asked(fact.question)
        return self._reader.in_reply(fact, turn.reply.words, is_exact, today) if turn.reply.words else None


def _told(amount: Amount, settled_by: str) -> Told:
    return Told(amount.extent, settled_by, f"from “{amount.words}”", amount.probability)


def _why_unread(fact: Fact, turn: ReadTurn) -> Reading:
    if fact.type == "boolean" or not (words := turn.reply.words):
        return turn.reply.reading
    return Reading.UNSURE if is_hedged(words) and not any(map(str.isdigit, words)) else Reading.NOT_UNDERSTOOD
