"""Which parts of a command a chat model plays, and where answers come from when no reader is trained."""

from collections.abc import Mapping
from typing import Any

from clausewise.errors import ClausewiseError
from model.readers.chat.settings import CHAT, ChatSettings

CHAT_VOTES = "chat_votes"
"""The setting in `run.json` that says that --functions named the chat model."""


def chat_choices(options: Mapping[str, Any]) -> dict[str, Any]:
    """Check the options that name the chat model, and return those that must change: `chat` leaves --functions."""
    named = [name.strip() for name in (options.get("functions") or "").split(",")]
    changed = {}
    if CHAT in named:
        changed = {CHAT_VOTES: True, "functions": ",".join(name for name in named if name != CHAT) or None}
    if options.get("reader") == CHAT and options.get("predictions"):
        raise ClausewiseError("--predictions and --reader chat both give the answers. Keep one of them.")
    if options.get("reader") == CHAT and "predictions" not in options:
        raise ClausewiseError("The chat reader is not trained. Run Evaluate --reader chat.")
    if uses_chat({**options, **changed}):
        chat_settings(options)
    return changed


def uses_chat(options: Mapping[str, Any]) -> bool:
    """Whether a command asks the chat model anything. An address alone, as in a config file, sends nothing."""
    return bool(options.get(CHAT_VOTES)) or CHAT in (options.get("reader"), options.get("drafter"))


def chat_settings(options: Mapping[str, Any]) -> ChatSettings:
    """The `--chat-…` options. Raises `ClausewiseError` if one that is needed is missing."""
    return ChatSettings(*(options[f"chat_{name}"] for name in ("url", "model", "max_tokens", "workers")))


def has_outside_answers(options: Mapping[str, Any]) -> bool:
    """Whether the answers come from a file or a chat model, so that scoring them needs no labels and no training."""
    return bool(options.get("predictions")) or options.get("reader") == CHAT
