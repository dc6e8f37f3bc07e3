"""One request to a chat server, through the `openai` library, and what can go wrong with it."""

import json
import os
import re
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from model.readers.chat.settings import KEY_VARIABLE, ChatSettings

CUT_OFF, TOO_LONG = "cut off", "prompt too long"

_RETRIES = 6
"""The library waits as `Retry-After` says, or else twice as long each time: about 20 seconds in all."""
_SHORTEST_SECRET = 8
_TOO_LONG = re.compile(r"context[_ ](?:length|size|window)|too many tokens|prompt is too long", re.IGNORECASE)
_ADVICE = {
    401: f"Check the key in {KEY_VARIABLE}.",
    403: f"Check the key in {KEY_VARIABLE}.",
    404: "Check --chat-model, and that --chat-url ends as the server says, usually in /v1.",
    429: "Check your quota, or lower --chat-workers.",
}


class ChatReply(NamedTuple):
    """What a server sent back. A reply with a `fault` has no text, since half an answer may mean its opposite."""

    text: str
    fault: str | None = None
    prompt_tokens: int = 0
    reply_tokens: int = 0
    max_tokens: int = 0
    """The limit that it was asked with."""


class Connection:
    """Sends prompts to one model. Threads may share it."""

    def __init__(self, settings: ChatSettings) -> None:
        try:
            import openai
        except ImportError:
            raise ClausewiseError("A chat model needs the OpenAI client. Run: pip install 'clausewise[chat]'") from None
        self._openai, self._settings, self._key = openai, settings, os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ClausewiseError(f"{KEY_VARIABLE} holds a character that no key has. Copy the key again.")
        # A redirect would send the user's texts to an address that they did not give.
        transport = openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"response": [_stop_when_unpaid]})
        self._client = openai.OpenAI(
            base_url=settings.url, api_key=self._key or "none", max_retries=_RETRIES, http_client=transport
        )
        self._optional: dict[str, Any] = {"temperature": 0, "max_completion_tokens": settings.max_tokens}

    def send(self, prompt: str) -> ChatReply:
        """Return the reply. Raise `ClausewiseError` for a fault that other prompts would meet too."""
        optional = self._optional
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._settings.model, messages=[{"role": "user", "content": prompt}], **optional
            )
        except self._openai.APIStatusError as error:
            said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body)
            if error.status_code in (400, 413, 422):
                if _TOO_LONG.search(f"{error.code} {said}") or error.status_code == 413:
                    return ChatReply("", TOO_LONG)
                if error.code == "content_filter":
                    return ChatReply("", "filtered")
                if refused := next((name for name in optional if name in f"{error.param} {said}"), None):
                    self._optional = _without(optional, refused)
                    return self.send(prompt)
            advice = _ADVICE.get(error.status_code, "")
            raise self._failure(f"answered {error.status_code}, {self._quoted(said)}. {advice}") from None
        except self._openai.APIConnectionError as error:
            raise self._failure(f"cannot be reached: {self._quoted(str(error.__cause__ or error))}.") from None
        try:
            return self._reply(json.loads(response.text))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failure(f"sent {self._quoted(response.text)}, which is no chat completion.") from None

    def _reply(self, completion: dict[str, Any]) -> ChatReply:
        choice = completion["choices"][0] if completion["choices"] else {}
        message, usage = choice.get("message") or {}, completion.get("usage") or {}
        content = message.get("content") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        # Some servers leave a model's reasoning in its reply.
        text = self._hidden(re.sub(r"(?s).*</think>|<think>.*", "", text)).encode(errors="replace").decode().strip()
        fault = {"length": CUT_OFF, "content_filter": "filtered"}.get(choice.get("finish_reason") or "")
        fault = fault or ("declined" if message.get("refusal") else None if text else "empty")
        tokens = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
        return ChatReply("" if fault else text, fault, *tokens, self._settings.max_tokens)

    def _failure(self, what: str) -> ClausewiseError:
        return ClausewiseError(
            f"The chat server at {self._settings.url} {what.strip()} Running again asks only for what is missing."
        )

    def _quoted(self, said: str) -> str:
        return shorten(self._hidden(said), 300)

    def _hidden(self, text: str) -> str:
        """A server may repeat the key, and what it says is stored."""
        return text.replace(self._key, "…") if len(self._key) >= _SHORTEST_SECRET else text


def _without(optional: dict[str, Any], refused: str) -> dict[str, Any]:
    """Reasoning models take no temperature, and older servers know the limit as `max_tokens`."""
    kept = {name: value for name, value in optional.items() if name != refused}
    return kept | {"max_tokens": optional[refused]} if refused == "max_completion_tokens" else kept


def _stop_when_unpaid(response: Any) -> None:
    """A spent quota has the status of a rate limit, but waiting does not help."""
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"
