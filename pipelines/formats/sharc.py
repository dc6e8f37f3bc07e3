"""One record in ShARC's form, checked and repaired."""

import functools
import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from labeling.records import Turn, Utterance
from pipelines.formats import limits
from pipelines.formats.rows import FieldNames, required_text, text_field, truth_field, truth_of
from pipelines.formats.sources import Source, split_named

_TURN_NAMES = FieldNames()
_OFFICIAL_ANSWERS = {"Yes": "yes", "No": "no", "Irrelevant": "irrelevant"}
_OFFICIAL_TURN_KEYS = {"follow_up_question", "follow_up_answer"}


def parse_record(fields: Mapping[str, Any], source: Source, repairs: list[str]) -> Utterance:
    """The record as an utterance. The kind of each repair is added to `repairs`."""
    rule_text = required_text(fields, "rule_text", limits.RULE_TEXT_CHARACTERS)
    question = required_text(fields, "question")
    decision, follow_up = parse_answer(text_field(fields, "answer"), repairs)
    return Utterance(
        rule_text=rule_text,
        question=question,
        scenario=text_field(fields, "scenario", limits.SCENARIO_CHARACTERS),
        history=_parse_turns(fields, "history", repairs),
        evidence=_parse_turns(fields, "evidence", repairs) if "evidence" in fields else None,
        decision=decision,
        follow_up=follow_up,
        utterance_id=text_field(fields, "utterance_id").strip(),
        tree_id=text_field(fields, "tree_id").strip() or _tree_id(rule_text, question),
        source_url=text_field(fields, "source_url").strip() or None,
        split=_parse_split(text_field(fields, "split")) or _file_split(source),
    )


def parse_answer(answer: str, repairs: list[str]) -> tuple[str | None, str | None]:
    """The decision, and the follow-up question of an inquiry."""
    if not answer or answer in _OFFICIAL_ANSWERS:
        return _OFFICIAL_ANSWERS.get(answer), None
    if "?" in answer:
        return "inquire", answer
    # Some of ShARC's questions lack their mark, but "Not eligible" and "Yes, you can" are no questions.
    if len(re.findall(r"\w+", answer)) > 2 and not re.match(r"\s*(yes|no)\b", answer, re.IGNORECASE):
        repairs.append("question without '?'")
        return "inquire", answer
    repairs.append("answer respelled")
    if (truth := truth_of(answer)) is not None:
        return "yes" if truth else "no", None
    if answer.strip().rstrip(".").lower() == "irrelevant":
        return "irrelevant", None
    raise unknown_answer(answer)


def unknown_answer(answer: str) -> ClausewiseError:
    return ClausewiseError(
        f"field 'answer' is {shorten(answer)}. Write Yes, No, Irrelevant or a question with its '?'."
    )


def parse_turn(fields: Mapping[str, Any], repairs: list[str]) -> Turn:
    question, answer = required_text(fields, "follow_up_question"), fields.get("follow_up_answer")
    if answer in ("Yes", "No"):
        return Turn(question, answer == "Yes")
    repairs.append("turn's answer respelled")
    return Turn(question, truth_field(fields, "follow_up_answer"))


def _parse_turns(fields: Mapping[str, Any], name: str, repairs: list[str]) -> tuple[Turn, ...]:
    items = fields.get(name)
    if isinstance(items, str):
        try:
            items = json.loads(items.strip() or "null")
        except (ValueError, RecursionError):
            raise ClausewiseError(f"field {name!r} should be a JSON list of turns, not {shorten(items)}.") from None
    if items is None:
        return ()
    if not isinstance(items, list):
        raise ClausewiseError(f"field {name!r} should be a list of turns, not {shorten(items)}.")
    limits.check_limit(len(items), limits.TURNS, f"field {name!r}", "turns")
    turns = []
    for number, item in enumerate(items, 1):
        try:
            if not isinstance(item, dict):
                raise ClausewiseError(f"a turn should be an object with a question and an answer, not {shorten(item)}.")
            if item.keys() != _OFFICIAL_TURN_KEYS:
                repairs.append("turn's keys renamed")
                item = {_TURN_NAMES[key]: value for key, value in item.items()}
                item = {"follow_up_question": item.get("question"), "follow_up_answer": item.get("answer"), **item}
            turns.append(parse_turn(item, repairs))
        except ClausewiseError as error:
            raise ClausewiseError(f"field {name!r}, turn {number}: {error}") from None
    return tuple(turns)


def _parse_split(text: str) -> str | None:
    if text and not split_named(text):
        raise ClausewiseError(f"field 'split' is {shorten(text)}. Write train, dev or test.")
    return split_named(text)


@functools.lru_cache(maxsize=1)
def _file_split(source: Source) -> str:
    return source.split


def _tree_id(rule_text: str, question: str) -> str:
    """A dialogue tree is all that follows from one question about one rule text."""
    return hashlib.sha256(f"{rule_text}\0{question}".encode()).hexdigest()[:16]
