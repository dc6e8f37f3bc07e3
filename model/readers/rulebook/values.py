"""Reads the value of a fact from a person's words."""

import dataclasses
import functools
import math
import re
from collections.abc import Mapping, Sequence
from datetime import date

from clausewise.errors import ClausewiseError
from labeling.evidence.arithmetic.times import PASSED
from labeling.evidence.finding import MOST_INFERRED, Amount, Claim
from labeling.evidence.reader import EvidenceReader
from labeling.evidence.replies.plain_words import asks_back, is_hedged
from labeling.quantities import Range, find_quantities
from labeling.quantities.periods import PERIOD
from labeling.quantities.quantity import DAYS_IN
from labeling.quotes import as_asked, find_quote, loosely
from labeling.rulebook.facts.fact import Fact
from labeling.rulebook.facts.wording import asks_own_age, in_words, question_about
from segmenter.english.negations import negations
from segmenter.english.questions import question_statement, yes_and_no
from segmenter.english.words import content_stems, words_of

_DAYS_AWAY = {"today": 0, "yesterday": -1, "tomorrow": 1}
_ANY_DAY = date(2020, 6, 15).toordinal()


class ValueReader:
    """The evidence reader compares a value with a limit. So each fact is put to it as a limit of its `usual` size."""

    def __init__(self, evidence: EvidenceReader, usual: Mapping[str, float]) -> None:
        self._evidence, self._usual = evidence, usual
        self._amount = functools.lru_cache(10_000)(self._read_amount)

    def in_reply(self, fact: Fact, reply: str, is_exact: bool, today: int) -> Amount | None:
        """Return what a reply to the fact's own question says. `is_exact`: a bare number is in the fact's period."""
        if is_exact or not (fact.type == "money" and fact.per) or PERIOD.search(fact.question):
            try:
                return Amount(fact.given(fact.typed(reply.strip().rstrip(".!"))), reply, 1.0)
            except ClausewiseError:
                pass
        if is_hedged(reply):
            return None
        if fact.choices:
            named = _named_choices(fact, reply)
            is_plain = len(named) == 1 and not asks_back(reply) and self._is_only(fact, named[0], reply)
            return Amount(Range(named[0], named[0]), reply, MOST_INFERRED) if is_plain else None
        if fact.type == "date" and (days := _days_from_today(reply)):
            extent = fact.within(Range(today + days.low, today + days.high))
            return extent and Amount(extent, reply, MOST_INFERRED)
        return None if _misdates(fact, reply, today) else self._amount(fact, reply, True, self._evidence)

    def in_scenario(self, facts: Sequence[Fact], scenario: str, today: int) -> dict[str, Amount]:
        """Return, by name, what a scenario says of those facts that it settles or narrows."""
        asked = {(fact, 1): fact.question for fact in facts if fact.type == "boolean"}
        for fact in (fact for fact in facts if fact.type == "choice"):
            asked |= {(fact, n): question_about(fact, in_words(fact, n)) for n in _named_choices(fact, scenario)}
        claims = [Claim(question, question_statement(question), False) for question in asked.values()]
        findings = dict(zip(asked, self._evidence.scenarios([(scenario, claims)])[0], strict=True))
        numeric = [fact for fact in facts if not (fact.choices or _misdates(fact, scenario, today))]
        amounts = {fact.name: self._amount(fact, scenario, False, self._evidence) for fact in numeric}
        for (fact, choice), found in findings.items():
            if found.holds or (found.holds is False and fact.type == "boolean"):
                value = choice if found.holds else 0
                # Of two choices that both seem true, neither is known.
                is_first = fact.name not in amounts
                amounts[fact.name] = Amount(Range(value, value), found.words, found.probability) if is_first else None
        return {name: amount for name, amount in amounts.items() if amount}

    def in_answer(self, facts: Sequence[Fact], question: str, answer: bool) -> dict[str, Range]:
        """Return what Yes or No to a question such as "Are you over 62?" leaves of the facts that it plainly names."""
        phrases = [range(*quantity.phrase) for quantity in find_quantities(question)]
        joints = {word.form for word in words_of(question) if not any(word.start in phrase for phrase in phrases)}
        if ("or" if answer else "and") in joints:  # No to "over 60 and single?" may be about either.
            return {}
        statement, plain = yes_and_no(question)[not answer], EvidenceReader(None)
        amounts = {f.name: self._amount(f, statement, False, plain) for f in facts if not f.choices}
        narrowed = {name: amount.extent for name, amount in amounts.items() if amount}
        for fact in (fact for fact in facts if fact.type == "choice" and answer):
            for n in _named_choices(fact, question):
                if content_stems(question) == content_stems(question_about(fact, in_words(fact, n))):
                    narrowed[fact.name] = Range(n, n)
        return narrowed

    def answer_to(self, question: str, fact: Fact, extent: Range) -> bool | None:
        """Return what a fact's value answers to a question such as "Are you over 62?", if it does."""
        if as_asked(question) == as_asked(fact.question):
            return bool(extent.low) if fact.type == "boolean" else None
        if fact.choices or not find_quantities(question):
            return None
        if_yes, if_no = (self.in_answer([fact], question, answer).get(fact.name) for answer in (True, False))
        if not (if_yes and if_no):
            return None
        return True if if_yes.contains(extent) else False if if_no.contains(extent) else None

    def _is_only(self, fact: Fact, choice: int, reply: str) -> bool:
        """Whether a reply that names a choice chooses it. "I used to live in Queens" does not."""
        asked = question_about(fact, in_words(fact, choice))
        if negations(words_of(reply)) == negations(words_of(asked)) and content_stems(reply) <= content_stems(asked):
            return True
        return bool(self._evidence.replies([(asked, reply)])[asked, reply].holds)

    def _read_amount(self, fact: Fact, statement: str, is_reply: bool, evidence: EvidenceReader) -> Amount | None:
        quantities = find_quantities(statement)
        if fact.type == "date":
            if any(quantity.dimension == "date" and quantity.unit != "day" for quantity in quantities):
                return None  # It has no year.
            limit = f"after {in_words(fact, _ANY_DAY)}"
        else:
            currency = next((quantity.unit for quantity in quantities if quantity.dimension == "money"), "USD")
            worded = fact if fact.type != "money" else dataclasses.replace(fact, unit=fact.unit or currency)
            limit = f"over {in_words(worded, max(2, round(self._usual.get(fact.name, 2))))}"
        amount = evidence.amount(question_about(fact, limit), statement, is_reply)
        extent = amount and fact.within(amount.extent)
        if extent and extent.low == extent.high and asks_own_age(fact):  # At 24 and a half, one is "16 to 24".
            extent = Range(math.floor(extent.low), math.floor(extent.low))
        return amount._replace(extent=extent) if amount and extent and extent != fact.bounds else None


def _misdates(fact: Fact, text: str, today: int) -> bool:
    """Arithmetic counts an age from "born in 1955" up to a fixed day, which must not lie after the caller's today."""
    return fact.type == "number" and today < PASSED and any(q.dimension == "date" for q in find_quantities(text))


def _named_choices(fact: Fact, text: str) -> list[int]:
    """Without those that only stand within a longer one, as "employed" does in "self-employed"."""
    spans = {n: find_quote(text, in_words(fact, n)) for n in range(len(fact.choices))}
    longer = [span for found in spans.values() for span in found]
    return [
        n
        for n, found in spans.items()
        if any(not any(a <= start and end <= b and b - a > end - start for a, b in longer) for start, end in found)
    ]


def _days_from_today(reply: str) -> Range | None:
    """For "yesterday" or "3 months ago", which may be up to a month more or less."""
    plain, quantities = loosely(reply).strip(".!"), find_quantities(reply)
    if plain in _DAYS_AWAY:
        return Range(_DAYS_AWAY[plain], _DAYS_AWAY[plain])
    if len(quantities) != 1 or quantities[0].unit not in DAYS_IN or quantities[0].negated:
        return None
    (start, end), (low, high, *_) = quantities[0].phrase, quantities[0].range
    if not re.fullmatch(r"(?i)(?:(?:it|that) was )?# ago\W*", f"{reply[:start]}#{reply[end:]}".strip()):
        return None
    days = DAYS_IN[quantities[0].unit]
    slack = (days - 1) * (not quantities[0].range.direction)
    return Range(-high * days - slack, -max(0, low * days - slack))
