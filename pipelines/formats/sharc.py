"""One record in ShARC's form, checked and repaired."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from labeling.records import DECISIONS, Reply, Turn, Utterance, history_of
from pipelines.formats import limits
from pipelines.formats.columns import FieldNames
from pipelines.formats.rows import is_null, required_text, text_field, truth_field, truth_of
from pipelines.formats.rule_search import SUGGESTION
from pipelines.formats.sources import Source
from pipelines.formats.splits import split_named

ODD_ANSWER = "odd answer read as a question"
"""The repair of a gold answer that is no decision and does not look like a question, such as "Not eligible"."""

_TURN_NAMES = FieldNames()
_OFFICIAL_ANSWERS = {"Yes": "yes", "No": "no", "Irrelevant": "irrelevant"}
_OFFICIAL_TURN_KEYS = {"follow_up_question", "follow_up_answer"}


def parse_record(
    fields: Mapping[str, Any],
    source: Source,
    repairs: list[str],
    any_answer: bool = False,
    follow_ups: Sequence[str] = (),
) -> Utterance:
    """The record as an utterance. The kind of each repair is added to `repairs`.

    An odd answer is an error, unless the record is in the test split or `any_answer` is set. `follow_ups` are
    the questions of a dialogue whose turns are not among its fields, for the search for its rule text.
    """
    rule_text = text_field(fields, "rule_text", limits.RULE_TEXT_CHARACTERS)
    if not rule_text and (source.find_rule is None or text_field(fields, "rule_file")):
        suggestion = "A record cannot name a 'rule_file'." if text_field(fields, "rule_file") else SUGGESTION
        raise ClausewiseError(f"field 'rule_text' (or 'snippet') is missing or empty. Fill it in. {suggestion}")
    question = required_text(fields, "question")
    split = record_split(fields, source)
    has_evidence = "evidence" in fields
    if is_table_row(fields):
        decision, follow_up = _stored_answer(fields)
        has_evidence = not is_null(fields.get("evidence"))
        repairs = []  # Our tables spell their turns in their own way, which is no fault.
    else:
        decision, follow_up = _parse_answer(fields, repairs, any_answer or split == "test")
    turns = _stored_replies(fields) or _parse_turns(fields, "history", repairs)
    scenario = text_field(fields, "scenario", limits.SCENARIO_CHARACTERS)
    evidence = _parse_evidence(fields, repairs) if has_evidence else None
    if not rule_text and source.find_rule:
        rule_text = source.find_rule(question, scenario, follow_ups or [turn.question for turn in turns])
    utterance = Utterance(
        rule_text=rule_text,
        question=question,
        scenario=scenario,
        history=turns,  # type: ignore[arg-type]
        evidence=evidence,
        decision=decision,
        follow_up=follow_up,
        utterance_id=text_field(fields, "utterance_id").strip(),
        tree_id=text_field(fields, "tree_id").strip() or _tree_id(rule_text, question),
        source_url=text_field(fields, "source_url").strip() or None,
        split=split,
        simulated=fields.get("simulated") is True,
    )
    return utterance.with_turns(turns) if Reply in map(type, turns) else utterance


def is_table_row(fields: Mapping[str, Any]) -> bool:
    """Whether a record is a row of our `utterances/` or `labels/`, where null evidence means unknown."""
    return "decision" in fields and "follow_up" in fields and "answer" not in fields


def record_split(fields: Mapping[str, Any], source: Source) -> str:
    """The split that a record's field names, or else that of its file."""
    text = text_field(fields, "split")
    if text and not split_named(text):
        raise ClausewiseError(f"field 'split' is {shorten(text)}. Write train, dev or test.")
    return split_named(text) or source.split


def decision_in(answer: str) -> str | None:
    """The decision that an answer states, in any usual spelling. None if it is no decision and no question."""
    if "?" in answer:
        return "inquire"
    if (truth := truth_of(answer)) is not None:
        return "yes" if truth else "no"
    if answer.strip().rstrip(".").lower() == "irrelevant":
        return "irrelevant"
    # Some of ShARC's questions lack their mark, but "Not eligible" and "Yes, you can" are no questions.
    if len(re.findall(r"\w+", answer)) > 2 and not re.match(r"\s*(yes|no)\b", answer, re.IGNORECASE):
        return "inquire"
    return None


def _parse_answer(fields: Mapping[str, Any], repairs: list[str], any_answer: bool) -> tuple[str | None, str | None]:
    """The decision, and the follow-up question of an inquiry."""
    try:
        answer = text_field(fields, "answer")
    except ClausewiseError:
        if not any_answer:
            raise
        repairs.append("unreadable answer left out")
        return None, None
    if not answer or answer in _OFFICIAL_ANSWERS:
        return _OFFICIAL_ANSWERS.get(answer), None
    decision = decision_in(answer)
    if decision is None:
        if not any_answer:
            raise unknown_answer(answer)
        repairs.append(ODD_ANSWER)  # As the official scorer reads it, so that the figures stay the official ones.
    elif decision != "inquire":
        repairs.append("answer respelled")
        return decision, None
    elif "?" not in answer:
        repairs.append("question without '?'")
    return "inquire", answer


def _stored_answer(fields: Mapping[str, Any]) -> tuple[str | None, str | None]:
    decision = text_field(fields, "decision") or None
    if decision not in (None, *DECISIONS):
        raise ClausewiseError(f"field 'decision' is {shorten(decision)}. Write one of {', '.join(DECISIONS)}.")
    return decision, required_text(fields, "follow_up") if decision == "inquire" else None


def unknown_answer(answer: str) -> ClausewiseError:
    """The error for an answer that is no decision and no question."""
    return ClausewiseError(
        f"field 'answer' is {shorten(answer)}. Write Yes, No, Irrelevant or a question with its '?'."
    )


def parse_turn(fields: Mapping[str, Any], repairs: list[str]) -> Turn | Reply:
    """A turn of a record or a row of a log: a `Turn` if it says just Yes or No, and else a `Reply`."""
    question, answer = required_text(fields, "follow_up_question"), fields.get("follow_up_answer")
    if answer in ("Yes", "No"):
        return Turn(question, answer == "Yes")
    text = text_field(fields, "follow_up_answer")
    is_count = text.isdigit() and question.lower().startswith(("how ", "what "))  # As 1 is to "How many?".
    if text and (is_count or truth_of(text) is None):
        from labeling.evidence.replies.reading import read_without_model  # Here, since ShARC's files never need it.

        return read_without_model(question, text)
    repairs.append("turn's answer respelled")
    return Turn(question, truth_field(fields, "follow_up_answer"))


def _stored_replies(fields: Mapping[str, Any]) -> tuple[Reply, ...]:
    """The `replies` of a row of our tables, unless its `history` has been edited since."""
    items = fields.get("replies")
    if not isinstance(items, list) or not is_table_row(fields):
        return ()
    if not all(isinstance(item, dict) and item.keys() == set(Reply._fields) for item in items):
        raise ClausewiseError(f"field 'replies' should be a list of {', '.join(Reply._fields)}. Remove the column.")
    replies = tuple(
        Reply(
            required_text(item, "question"),
            required_text(item, "text", limits.LINE_CHARACTERS),
            None if is_null(item["answer"]) else truth_field(item, "answer"),
            required_text(item, "reading"),
        )
        for item in items
    )
    return replies if history_of(replies) == _parse_turns(fields, "history", []) else ()


def _parse_evidence(fields: Mapping[str, Any], repairs: list[str]) -> tuple[Turn, ...]:
    turns = _parse_turns(fields, "evidence", repairs)
    for number, turn in enumerate(turns, 1):
        if isinstance(turn, Reply):
            raise ClausewiseError(
                f"field 'evidence', turn {number}: field 'follow_up_answer' is {shorten(turn.text)}. Write Yes or No."
            )
    return turns  # type: ignore[return-value]


def _parse_turns(fields: Mapping[str, Any], name: str, repairs: list[str]) -> tuple[Turn | Reply, ...]:
    items = fields.get(name)
    if isinstance(items, str):
        try:
            items = json.loads(items.strip() or "null")
        except (ValueError, RecursionError):
            raise ClausewiseError(f"field {name!r} should be a JSON list of turns, not {shorten(items)}.") from None
    if is_null(items):
        return ()
    if not isinstance(items, list | tuple):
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


def _tree_id(rule_text: str, question: str) -> str:
    """A dialogue tree is all that follows from one question about one rule text."""
    return hashlib.sha256(f"{rule_text}\0{question}".encode()).hexdigest()[:16]
