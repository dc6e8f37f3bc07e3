"""A transcript's messages, from a record's `messages` or from a spreadsheet's rows."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.columns import TURN, fold
from pipelines.formats.rows import Row, is_null, text_field

ROLES = ("user", "assistant")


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
    if not role:
        raise ClausewiseError("field 'role' is missing or empty. Write user or assistant.")
    if role not in ROLES:
        passed_over.append(f"messages with the role {shorten(role, 30)}")
        return []
    is_call = bool(fields.get("tool_calls") or fields.get("function_call"))
    if "content" not in fields and not is_call:
        raise ClausewiseError("field 'content' is missing. Put the message's text in it.")
    text = "\n".join(_texts(fields.get("content"), passed_over)).strip()
    limits.check_limit(len(text), limits.SCENARIO_CHARACTERS, "field 'content'", "characters")
    if not text:
        passed_over.append("tool calls" if is_call else "messages with no text")
    return [Message(role, text)] if text else []


def _texts(content: Any, passed_over: list[str]) -> Iterator[str]:
    for part in content if isinstance(content, list | tuple) else [content]:
        text = part
        if isinstance(part, Mapping):
            text = part.get("text") if str(part.get("type") or "text").endswith("text") else None
            text = text.get("value") if isinstance(text, Mapping) else text
            if is_null(text):
                passed_over.append("parts of a message that are not text")
                continue
        yield text_field({"content": text}, "content", limits.SCENARIO_CHARACTERS)
