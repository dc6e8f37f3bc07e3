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

from clausewise.answer_file import Keep, recalled_in_parts
from model.readers.chat.connection import CUT_OFF, PROMPT_CUT, ChatReply, Connection, Refused, may_be_cut
from model.readers.chat.reasoning import without_reasoning
from model.readers.chat.settings import ChatSettings

Result = TypeVar("Result")
NOT_UNDERSTOOD, INVENTED_QUOTE = "not understood", "invented quote"
_REFUSALS_IN_A_ROW = 5
"""After so many, a harmless prompt tells whether the server refuses everything."""
_ADVICE = {
    CUT_OFF: "Raise --chat-max-tokens for those that were cut off.",
    PROMPT_CUT: "Raise the server's context length (OLLAMA_CONTEXT_LENGTH, for Ollama) for the prompts that it cut.",
}


class Unreadable(Exception):
    """A reply cannot be used. Its argument is the cause, in two or three words."""


class ChatModel:
    """A model on a server. With a `cache` folder, each reply that can be used is stored there as it arrives."""

    def __init__(self, settings: ChatSettings, cache: Path | None = None) -> None:
        self.settings, self._cache = settings, cache
        self._counts: Counter[str] = Counter()
        self._unreadable: Counter[str] = Counter()
        self._refusals: list[Refused] = []
        self._refused_in_a_row = 0
        self._lock = threading.Lock()

    def ask(self, readers: Mapping[str, Callable[[str], Result]]) -> dict[str, Result]:
        """Send each key as a prompt, and return what its function makes of the reply.

        A prompt is left out of the result if its reply has a fault, or if the function raises `Unreadable`.
        """
        results: dict[str, Result] = {}
        causes: dict[str, str] = {}

        def read(prompt: str, stored: Sequence[Any]) -> bool:
            reply = ChatReply(*stored)
            try:
                if reply.fault:
                    raise Unreadable(reply.fault)
                if not reply.prompt_is_whole and may_be_cut(prompt, reply.prompt_tokens):
                    raise Unreadable(PROMPT_CUT)
                results[prompt] = readers[prompt](without_reasoning(reply.text))
            except Unreadable as cause:
                causes[prompt] = str(cause)
            return prompt in results

        file, earlier = self.settings.reply_file(self._cache) if self._cache else None, len(self._refusals)
        replies = [ChatReply(*stored) for stored in recalled_in_parts(file, list(readers), self._send, read)]
        if self._cache and any(reply.fault for reply in replies):
            self.settings.note_failure(self._cache)
        # A few prompts never make a row of refusals.
        if not results and any(refusal.cause in ("refused", "server error") for refusal in self._refusals[earlier:]):
            self._connection.check()
        with self._lock:
            self._unreadable.update(cause for prompt, cause in causes.items() if prompt not in results)
            for reply in replies:
                self._counts.update(replies=1, prompt_tokens=reply.prompt_tokens, reply_tokens=reply.reply_tokens)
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
            advice = [words for cause, words in _ADVICE.items() if cause in self._unreadable]
            advice += [f"At its first refusal, the server {refusal.said}" for refusal in self._refusals[:1]]
            warning = f"Warning: unreadable chat replies: {self._unreadable.total():,} ({causes})."
            notes.append(" ".join([warning, fate, *advice]))
        return notes

    @functools.cached_property
    def _connection(self) -> Connection:
        return Connection(self.settings)

    def _send(self, prompts: Sequence[str], keep: Keep) -> None:
        def fetch(prompt: str) -> None:
            reply = self._reply_to(prompt)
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

    def _reply_to(self, prompt: str) -> ChatReply:
        try:
            reply = self._connection.send(prompt)
        except Refused as refusal:
            with self._lock:  # The other workers wait for the check.
                self._refusals.append(refusal)
                self._refused_in_a_row += 1
                if self._refused_in_a_row >= _REFUSALS_IN_A_ROW:
                    self._connection.check()
                    self._refused_in_a_row = 0
            return ChatReply("", refusal.cause)
        self._refused_in_a_row = 0
        return reply


def json_in(reply: str) -> dict[str, Any]:
    """Return the JSON object in a reply, which may have words or a code fence around it."""
    try:
        return json.JSONDecoder().raw_decode(reply, reply.index("{"))[0]
    except (ValueError, RecursionError):
        raise Unreadable(NOT_UNDERSTOOD) from None
