"""`chat_votes.json`: the chat model's quote for each question, and the labeling function that casts them."""

from pathlib import Path
from typing import Any

from labeling.alignment.functions.user import LabelingFunction
from model.readers.chat.asking import ChatModel
from model.readers.chat.quoting import chat_quotes
from model.readers.chat.settings import CHAT, ChatSettings
from pipelines.engine.store.files import read_json, write_json
from pipelines.tables.records import asked_questions
from segmenter.units import rule_id


def write_chat_votes(out: Path, utterances: Path, settings: ChatSettings | None, reply_cache: Path) -> dict[str, Any]:
    """Ask about each distinct rule text and question, and store the quotes by `rule_id` and question."""
    assert settings, "the stage runs only if --functions names the chat model"
    model = ChatModel(settings, reply_cache)
    pairs = dict.fromkeys((text, question) for _, text, question in asked_questions(utterances))
    votes: dict[str, dict[str, str | None]] = {}
    for (text, question), proposal in chat_quotes(model, pairs).items():
        votes.setdefault(rule_id(text), {})[question] = proposal.quote
    write_json(out / "chat_votes.json", votes)
    return {"chat": model.figures(), "notes": model.notes("The labeling function abstains on those.")}


def chat_functions(file: Path | None) -> list[LabelingFunction]:
    """The function that casts the votes in `file`, if there is one. It sends nothing, so workers need no key."""
    votes = read_json(file) if file else {}
    return [LabelingFunction(CHAT, lambda text, question: votes.get(rule_id(text), {}).get(question))] if file else []
