"""ChatGPT's and Claude's data exports, whose conversations become transcripts."""

import re
from collections.abc import Mapping
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats.rows import OtherContent, Row
from pipelines.formats.sources import Source

_CONVERSATIONS = re.compile(r"conversations(?:-\d+)?\.json")
_OTHER_FILES = re.compile(
    r"(?:users?|user_settings|projects|memories|message_feedback|model_comparisons|shared_conversations|group_chats"
    r"|shopping|sora|export_manifest)\.json"
)
_NO_PARENT = "00000000-0000-4000-8000-000000000000"
"""What Claude gives as the parent of a first message."""


def refuse_account_file(source: Source) -> None:
    """Raise `OtherContent` for a file that an export has beside its conversations."""
    folder: Any = source.path.parent
    if _OTHER_FILES.fullmatch(source.path.name) and any(_CONVERSATIONS.fullmatch(f.name) for f in folder.iterdir()):
        raise OtherContent(f"{source} is the part of an export that holds no chats. Pass conversations.json.")


def from_export(row: Row) -> Row:
    """Return an exported conversation as a record with `messages`, and any other row as it is."""
    if row.problem or "history" in row.fields or row.fields.keys().isdisjoint({"mapping", "chat_messages"}):
        return row
    fields = dict(row.fields)
    if "mapping" in fields and "question" not in fields:
        product, read, identity = "ChatGPT", _chatgpt_messages, fields.get("conversation_id") or fields.get("id")
    elif "chat_messages" in fields:
        product, read, identity = "Claude", _claude_messages, fields.get("uuid")
    else:
        return row
    try:
        messages = read(fields)
    except (ClausewiseError, LookupError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        problem = f"this looks like a {product} export, but in a form that is not read: {cause}. Save it as `messages`."
        return row._replace(problem=problem)
    return row._replace(fields={"dialogue_id": identity, **fields, "messages": messages})


def _chatgpt_messages(fields: dict[str, Any]) -> list[dict[str, Any]]:
    nodes = fields.pop("mapping")
    branch = _branch({key: node.get("parent") for key, node in nodes.items()}, fields.pop("current_node"))
    messages = {key: node["message"] for key, node in nodes.items() if node.get("message")}
    return [_chatgpt_message(messages[key]) for key in branch if key in messages] + _abandoned(messages, branch)


def _chatgpt_message(message: Mapping[str, Any]) -> dict[str, Any]:
    content, metadata = message["content"], message.get("metadata") or {}
    ending = (metadata.get("finish_details") or {}).get("type")
    if content["content_type"] not in ("text", "multimodal_text"):
        return {"type": content["content_type"]}
    if metadata.get("is_visually_hidden_from_conversation") or (message.get("recipient") or "all") != "all":
        return {"type": "hidden message"}
    if ending in ("interrupted", "max_tokens") or message.get("status") not in (None, "finished_successfully"):
        return {"type": "unfinished message"}
    return {"role": message["author"]["role"], "content": content["parts"], "channel": message.get("channel")}


def _claude_messages(fields: dict[str, Any]) -> list[dict[str, Any]]:
    messages, others = fields.pop("chat_messages"), []
    if any(message.get("parent_message_uuid") for message in messages):
        by_id = {message["uuid"]: message for message in messages}
        parents = {key: message.get("parent_message_uuid") for key, message in by_id.items()}
        branch = _branch(parents, fields.get("current_leaf_message_uuid") or messages[-1]["uuid"])
        messages, others = [by_id[key] for key in branch], _abandoned(by_id, branch)
    for message in messages:
        others += [{"type": "attachment"} for _ in message.get("attachments") or message.get("files") or []]
    # `text` runs all the parts together, reasoning included.
    return [
        {"role": message["sender"].replace("human", "user"), "content": message.get("content") or message["text"]}
        for message in messages
    ] + others


def _branch(parents: Mapping[str, str | None], last: str) -> list[str]:
    """The messages that lead to `last`. An edit or a regenerated reply leaves the others behind."""
    branch = [last]
    while (parent := parents[branch[-1]]) and parent != _NO_PARENT:
        if len(branch) > len(parents):
            raise ClausewiseError(f"the message {shorten(parent)} follows itself")
        branch.append(parent)
    return branch[::-1]


def _abandoned(messages: Mapping[str, Any], branch: list[str]) -> list[dict[str, Any]]:
    return [{"type": "message on another branch"} for _ in messages.keys() - branch]
