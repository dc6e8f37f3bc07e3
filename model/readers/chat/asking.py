"""Asks a chat model many things, pays for each once, and counts."""

import functools
import json
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from clausewise.answer_file import AnswerFile, Keep, recalled_in_parts
from model.readers.chat.connection import CUT_OFF, TOO_LONG, ChatReply, Connection
from model.readers.chat.settings import ChatSettings

Result = TypeVar("Result")
NOT_UNDERSTOOD, INVENTED_QUOTE = "not understood", "invented quote"


class Unreadable(Exception):
    """A reply cannot be used. Its argument is the cause, in two or three words."""


class ChatModel:
    """A model on a server. With a `cache` folder, each reply is stored there as it arrives."""

    def __init__(self, settings: ChatSettings, cache: Path | None = None) -> None:
        self.settings = settings
        self._file = AnswerFile.of(cache, "Replies", [settings.url, settings.model]) if cache else None
        self._counts: Counter[str] = Counter()
        self._unreadable: Counter[str] = Counter()
        self._lock = threading.Lock()

    def ask(self, readers: Mapping[str, Callable[[str], Result]]) -> dict[str, Result]:
        """Send each key as a prompt, and return what its function makes of the reply.

        A prompt is left out of the result if its reply has a fault, or if the function raises `Unreadable`.
        """
        results, replies = {}, recalled_in_parts(self._file, list(readers), self._send, self._still_holds)
        for prompt, reply in zip(readers, map(ChatReply._make, replies), strict=True):
            with self._lock:
                self._counts.update(replies=1, prompt_tokens=reply.prompt_tokens, reply_tokens=reply.reply_tokens)
                try:
                    if reply.fault:
                        raise Unreadable(reply.fault)
                    results[prompt] = readers[prompt](reply.text)
                except Unreadable as cause:
                    self._unreadable[str(cause)] += 1
        return results

    def figures(self) -> dict[str, Any]:
        """Return the counts of replies and tokens so far. Cached replies count as they did when they were new."""
        counts = {name: self._counts[name] for name in ("replies", "prompt_tokens", "reply_tokens")}
        return counts | {"unreadable": self._unreadable.total(), "causes": dict(sorted(self._unreadable.items()))}

    def notes(self, fate: str) -> list[str]:
        """Return the same as sentences. `fate` says what becomes of an unreadable reply."""
        counts, causes = (
            self._counts,
            ", ".join(f"{count:,} {cause}" for cause, count in self._unreadable.most_common()),
        )
        notes = [
            f"Chat replies: {counts['replies']:,}, of which {counts['replies'] - counts['sent']:,} were cached. "
            f"Tokens: {counts['prompt_tokens']:,} in prompts, {counts['reply_tokens']:,} in replies."
        ]
        if causes:
            advice = " A higher --chat-max-tokens asks again for those that were cut off." * (
                CUT_OFF in self._unreadable
            )
            notes.append(f"Warning: unreadable chat replies: {self._unreadable.total():,} ({causes}). {fate}{advice}")
        return notes

    @functools.cached_property
    def _connection(self) -> Connection:
        return Connection(self.settings)

    def _send(self, prompts: Sequence[str], keep: Keep) -> None:
        def fetch(prompt: str) -> None:
            reply = self._connection.send(prompt)
            with self._lock:
                self._counts["sent"] += 1
                keep([(prompt, reply)])

        fetch(prompts[0])  # The first goes alone, since a wrong key or address would fail them all.
        pool = ThreadPoolExecutor(self.settings.workers)
        try:
            pending = [pool.submit(fetch, prompt) for prompt in prompts[1:]]
            for done in tqdm(as_completed(pending), "chat", len(prompts), initial=1, mininterval=2, delay=2):
                done.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _still_holds(self, stored: Sequence[Any]) -> bool:
        """A prompt that was too long cost nothing, and the server's limit may have been raised."""
        reply = ChatReply(*stored)
        may_go_further = reply.fault == CUT_OFF and reply.max_tokens < self.settings.max_tokens
        return not may_go_further and reply.fault != TOO_LONG


def json_in(reply: str) -> dict[str, Any]:
    """Return the JSON object in a reply, which may have words or a code fence around it."""
    try:
        return json.JSONDecoder().raw_decode(reply, reply.index("{"))[0]
    except (ValueError, RecursionError):
        raise Unreadable(NOT_UNDERSTOOD) from None
