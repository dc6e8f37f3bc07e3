"""One request to a chat server, through the `openai` library, and what can go wrong with it."""

import json
import os
import re
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from model.readers.chat.reasoning import TEXT_PARTS, without_reasoning
from model.readers.chat.settings import KEY_VARIABLE, ChatSettings

CUT_OFF, TOO_LONG, PROMPT_CUT = "cut off", "prompt too long", "prompt cut by the server"

_RETRIES = 6
"""The library waits as `Retry-After` says, or else twice as long each time: about 20 seconds in all."""
_SHORTEST_SECRET = 8
_TOO_LONG = re.compile(r"context[_ ](?:length|size|window)|too many tokens|prompt is too long", re.IGNORECASE)
_UNKNOWN_OPTION = re.compile(r"support|unknown|unrecogni|deprecated|extra|not (?:allowed|permitted)|instead", re.I)
_FINISHED = ("", "stop", "eos", "eos_token", "end_turn", "stop_sequence")
_ABOUT_ONE_PROMPT = (400, 403, 408, 409, 413, 422, 451)
"""These statuses, and the server's own errors, may not meet the next prompt."""
_SMALLEST_WINDOW = 256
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
    prompt_is_whole: bool = False
    """Whether the server was found to have read all of the prompt. The oldest caches do not say."""


class Refused(Exception):
    """A server gave an error for one prompt. `cause` is for counting, and `said` has its status and words."""

    def __init__(self, cause: str, said: str) -> None:
        self.cause, self.said = cause, said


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
        # Ollama ignores the newer name without a word, whereas a server that lacks the older one says so.
        self._limit_name, self._optional = "max_tokens", {"temperature": 0}

    def send(self, prompt: str) -> ChatReply:
        """Return the reply. Raise `Refused`, or `ClausewiseError` for a fault that other prompts would meet too."""
        reply, is_ollama = self._request(prompt, self._settings.max_tokens)
        if reply.fault:
            return reply
        if may_be_cut(prompt, reply.prompt_tokens, is_ollama) and self._was_cut(prompt, reply):
            return reply._replace(text="", fault=PROMPT_CUT)
        return reply._replace(prompt_is_whole=True)

    def check(self) -> None:
        """Raise `ClausewiseError` if the server refuses even a harmless prompt."""
        try:
            self._request("Reply with OK.", self._settings.max_tokens)
        except Refused as refusal:
            raise self._failure(f"refuses every prompt: it {refusal.said}") from None

    def _was_cut(self, prompt: str, reply: ChatReply) -> bool:
        """A server that drops words counts no more tokens for a longer prompt. The reply must have fitted too."""
        if len(prompt.split()) > reply.prompt_tokens:
            return True
        room = max(1, reply.reply_tokens)
        try:
            longer, _ = self._request(prompt + " word" * (room + 4), 1)
        except Refused as refusal:
            if refusal.cause == "server error":
                raise
            return False  # This server refuses what does not fit.
        return longer.prompt_tokens < reply.prompt_tokens + room

    def _request(self, prompt: str, limit: int) -> tuple[ChatReply, bool]:
        """Return the reply, and whether it says that it is Ollama's."""
        options = {self._limit_name: limit, **self._optional}
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._settings.model, messages=[{"role": "user", "content": prompt}], **options
            )
        except self._openai.APIStatusError as error:
            status = error.status_code
            said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body)
            what = f"answered {status}, {self._quoted(said)}. {_ADVICE.get(status, '')}".strip()
            if status not in _ABOUT_ONE_PROMPT and status < 500:
                raise self._failure(what) from None
            if _TOO_LONG.search(f"{error.code} {said}") or status == 413:
                raise Refused(TOO_LONG, what) from None
            if status not in (400, 422) or not self._gives_way(options, f"{error.param} {said}"):
                cause = "server error" if status >= 500 else "filtered" if error.code == "content_filter" else "refused"
                raise Refused(cause, what) from None
            return self._request(prompt, limit)
        except self._openai.APIConnectionError as error:
            raise self._failure(f"cannot be reached: {self._quoted(str(error.__cause__ or error))}.") from None
        try:
            completion = json.loads(response.text)
            if completion.get("error"):  # A gateway has sent its status before the model fails.
                raise Refused("server error", f"sent the error {self._quoted(str(completion['error']))}.")
            return self._reply(completion, limit), completion.get("system_fingerprint") == "fp_ollama"
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failure(f"sent {self._quoted(response.text)}, which is no chat completion.") from None

    def _gives_way(self, options: dict[str, Any], complaint: str) -> bool:
        """Change an option that the server names. Reasoning models take no temperature, and another name of limit."""
        if "temperature" in options and "temperature" in complaint:
            self._optional = {}
        elif "max_tokens" in options and "max_tokens" in complaint and _UNKNOWN_OPTION.search(complaint):
            self._limit_name = "max_completion_tokens"
        else:
            return False
        return True

    def _reply(self, completion: dict[str, Any], limit: int) -> ChatReply:
        choice = completion["choices"][0] if completion["choices"] else {}
        message, usage = choice.get("message") or {}, completion.get("usage") or {}
        text = message.get("content") or ""
        if not isinstance(text, str):
            text = "".join(part.get("text", "") for part in text if part.get("type", "text") in TEXT_PARTS)
        text = self._hidden(without_reasoning(text)).encode(errors="replace").decode()
        tokens = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
        ending = choice.get("finish_reason") or ("length" if tokens[1] >= limit else "")
        if ending.lower() not in _FINISHED or choice.get("error"):
            fault: str | None = {"length": CUT_OFF, "content_filter": "filtered"}.get(ending, "unfinished")
        else:
            fault = "declined" if message.get("refusal") else None if text else "empty"
        return ChatReply("" if fault else text, fault, *tokens, limit)

    def _failure(self, what: str) -> ClausewiseError:
        return ClausewiseError(
            f"The chat server at {self._settings.url} {what} Running again asks only for what is missing."
        )

    def _quoted(self, said: str) -> str:
        return shorten(self._hidden(said), 300)

    def _hidden(self, text: str) -> str:
        """A server may repeat the key, and what it says is stored."""
        return text.replace(self._key, "…") if len(self._key) >= _SHORTEST_SECRET else text


def may_be_cut(prompt: str, tokens: int, is_ollama: bool = False) -> bool:
    """Whether a server's count of a prompt's `tokens` is suspect: low for its length, or the size of a window."""
    fills_window = (tokens + 4) % 512 <= 8
    return tokens >= _SMALLEST_WINDOW and (is_ollama or fills_window or len(prompt) > 5 * tokens)


def _stop_when_unpaid(response: Any) -> None:
    """A spent quota has the status of a rate limit, but waiting does not help."""
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"
