"""Which chat model to ask, and how. The options read this, so it imports little."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

from clausewise.answer_file import AnswerFile
from clausewise.errors import ClausewiseError

CHAT = "chat"
"""What `--reader`, `--functions` and `--drafter` call the chat model."""
KEY_VARIABLE = "OPENAI_API_KEY"


@dataclass(frozen=True)
class ChatSettings:
    """The `--chat-…` options."""

    url: str
    model: str
    max_tokens: int = 2048
    """For one reply, any hidden reasoning included."""
    workers: int = 4
    """Requests at a time."""

    def __post_init__(self) -> None:
        if not (self.url and self.model):
            raise ClausewiseError(
                "A chat model needs --chat-url, such as http://localhost:8000/v1, and --chat-model, its name on that "
                "server. Your rule texts and dialogues are then sent there."
            )
        if min(self.max_tokens, self.workers) < 1:
            raise ClausewiseError("--chat-max-tokens and --chat-workers must be at least 1.")
        object.__setattr__(self, "url", checked_url(self.url))

    def reply_file(self, cache: Path) -> AnswerFile:
        """Return the file in `cache` for this model's replies."""
        return AnswerFile.of(cache, "Replies", [self.url, self.model])

    def note_failure(self, cache: Path) -> None:
        """Record in `cache` that the server has just left some prompt unanswered."""
        with self._failure_log(cache).open("a") as log:
            print(datetime.now(UTC).isoformat(), file=log)

    def last_failure(self, cache: Path, before: str) -> str:
        """Return the last such time before a run began. In a stage's key, it keeps a result with gaps from reuse."""
        log = self._failure_log(cache)
        times = log.read_text(errors="replace").split() if log.exists() else []
        return max((time for time in times if time < before), default="")

    def _failure_log(self, cache: Path) -> Path:
        return self.reply_file(cache).path.with_suffix(".failures")


def checked_url(given: str) -> str:
    """Return a server's base address. No message repeats it, since a wrong one may hold a secret."""
    try:
        parts = urlsplit(str(given).strip())
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise ClausewiseError("--chat-url should be an address such as http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query:
        raise ClausewiseError(
            f"--chat-url is stored with the run, so it may have no password and no `?`. Put a key in {KEY_VARIABLE}."
        )
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/chat/completions')}"
