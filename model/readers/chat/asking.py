"""Asks a chat model many things, pays for each once, and counts."""

import functools
import hashlib
import json
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from clausewise.answer_file import AnswerFile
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
        name = f"Replies-{_digest(json.dumps([settings.url, settings.model]))[:20]}.sqlite"
        self._file = AnswerFile(cache / name) if cache else None
        self._counts: Counter[str] = Counter()
        self._unreadable: Counter[str] = Counter()
        self._lock = threading.Lock()

    def ask(self, readers: Mapping[str, Callable[[str], Result]]) -> dict[str, Result]:
        """Send each key as a prompt, and return what its function makes of the reply.

        A prompt is left out of the result if its reply has a fault, or if the function raises `Unreadable`.
        """
        results = {}
        for prompt, reply in self._replies(list(readers)).items():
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

    def _replies(self, prompts: Sequence[str]) -> dict[str, ChatReply]:
        stored = self._file.read(map(_digest, prompts)) if self._file else {}
        replies = {prompt: ChatReply(*stored[key]) for prompt in prompts if (key := _digest(prompt)) in stored}
        new = [prompt for prompt in prompts if prompt not in replies or self._may_go_further(replies[prompt])]
        if not new:
            return replies
        # The first goes alone, since a wrong key or address would fail them all.
        replies[new[0]] = self._fetch(new[0])
        pool = ThreadPoolExecutor(self.settings.workers)
        try:
            pending = {pool.submit(self._fetch, prompt): prompt for prompt in new[1:]}
            for done in tqdm(as_completed(pending), "chat", len(new), initial=1, mininterval=2, delay=2):
                replies[pending[done]] = done.result()
        finally:
            pool.shutdown(cancel_futures=True)
        return replies

    def _may_go_further(self, reply: ChatReply) -> bool:
        return reply.fault == CUT_OFF and reply.max_tokens < self.settings.max_tokens

    def _fetch(self, prompt: str) -> ChatReply:
        reply = self._connection.send(prompt)
        with self._lock:
            self._counts["sent"] += 1
            if self._file and reply.fault != TOO_LONG:  # That costs nothing, and the server's limit may be raised.
                self._file.write({_digest(prompt): reply})
        return reply


def json_in(reply: str) -> dict[str, Any]:
    """Return the JSON object in a reply, which may have words or a code fence around it."""
    try:
        return json.JSONDecoder().raw_decode(reply, reply.index("{"))[0]
    except (ValueError, RecursionError):
        raise Unreadable(NOT_UNDERSTOOD) from None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
