"""A transcript's messages, from a record's `messages` or from a spreadsheet's rows."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from model.readers.chat.reasoning import TEXT_PARTS, without_reasoning
from pipelines.formats import limits
from pipelines.formats.columns import TURN, fold
from pipelines.formats.rows import Row, is_null, text_field

ROLES = ("user", "assistant")
_REASONING = ("reasoning", "thinking", "thought", "analysis", "commentary")
"""As a message's `type` or `channel`."""
_CITATION = re.compile(r"\ue200[^\ue200\ue201]*\ue201|【[^【】]*†[^【】]*】")


class Message(NamedTuple):
    """What the person (`user`) or the `assistant` wrote."""

    role: str
    text: str


def is_transcript(row: Row) -> bool:
    """Whether a row is a whole transcript. One with a `history` is a ShARC record."""
    return not is_null(row.fields.get("messages")) and is_null(row.fields.get("history"))


def is_message(row: Row) -> bool:
    """Whether a row is one message of a transcript, and not a turn of a log or a record."""
    return "role" in row.fields and "content" in row.fields and row.fields.keys().isdisjoint({TURN[0], "history"})


def record_messages(items: Any, passed_over: list[str]) -> list[Message]:
    """Return the messages in a record's field. The reason for each thing left out is added to `passed_over`."""
    if isinstance(items, str):
        try:
            items = json.loads(items)
        except (ValueError, RecursionError):
            raise ClausewiseError(f"field 'messages' should be a JSON list, not {shorten(items)}.") from None
    if not isinstance(items, list | tuple):
        raise ClausewiseError(f"field 'messages' should be a list of messages, not {shorten(items)}.")
    limits.check_limit(len(items), limits.MESSAGES, "field 'messages'", "messages")
    messages: list[Message] = []
    for number, item in enumerate(items, 1):
        try:
            if not isinstance(item, Mapping):
                raise ClausewiseError(f"it should be an object with a role and a content, not {shorten(item)}.")
            messages += read_message({fold(key): value for key, value in item.items()}, passed_over)
        except ClausewiseError as error:
            raise ClausewiseError(f"field 'messages', message {number}: {error}") from None
    return messages


def read_message(fields: Mapping[str, Any], passed_over: list[str]) -> list[Message]:
    """Return the message with these fields, or nothing if it has another role or no text."""
    role = text_field(fields, "role").strip().lower()
    kind, channel = (str(fields.get(name) or "").strip().lower() for name in ("type", "channel"))
    if kind in _REASONING or channel in _REASONING:
        passed_over.append("reasoning")
        return []
    if not role and kind not in ("", "message", "nan", *TEXT_PARTS):
        passed_over.append(f"items of the type {shorten(kind, 30)}")
        return []
    if kind == "message" and fields.get("status") == "incomplete":
        passed_over.append("unfinished messages")
        return []
    if not role:
        raise ClausewiseError("field 'role' is missing or empty. Write user or assistant.")
    if role not in ROLES:
        passed_over.append(f"messages with the role {shorten(role, 30)}")
        return []
    is_call = bool(fields.get("tool_calls") or fields.get("function_call"))
    if "content" not in fields and not is_call:
        raise ClausewiseError("field 'content' is missing. Put the message's text in it.")
    text = _text(fields.get("content"), passed_over)
    if role == "assistant":
        said = without_reasoning(text)
        passed_over += ["reasoning"] * (said != text)
        text = _CITATION.sub("", said).strip()
    limits.check_limit(len(text), limits.SCENARIO_CHARACTERS, "field 'content'", "characters")
    if not text:
        passed_over.append("tool calls" if is_call else "messages with no text")
    return [Message(role, text)] if text else []


def _text(content: Any, passed_over: list[str]) -> str:
    """A message's parts as one text. Citations cut a sentence into parts, and those are put together again."""
    whole, was_cited = "", False
    for part in content if isinstance(content, list | tuple) else [content]:
        value, is_cited = part, False
        if isinstance(part, Mapping):
            is_text = (part.get("type") or "text") in TEXT_PARTS and not part.get("thought")
            value, is_cited = part.get("text") if is_text else None, bool(part.get("citations"))
            value = value.get("value") if isinstance(value, Mapping) else value
            if is_null(value):
                passed_over.append("parts of a message that are not text")
                continue
        # Reasoning is still in it, and does not count towards a message's limit.
        text = text_field({"content": value}, "content", limits.LINE_CHARACTERS)
        text = text or (value if isinstance(value, str) else "")
        runs_on = whole[-1:].isspace() or re.match(r"[\s.,;:!?)]", text)
        is_mid_sentence = (is_cited or was_cited) and not whole.endswith((".", "?", "!"))
        whole += text if runs_on or is_mid_sentence else f"\n{text}"
        was_cited = is_cited
    return whole.strip()
