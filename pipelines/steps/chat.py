"""What the stages that ask a chat model have in common."""

from typing import Any

from model.readers.chat.settings import ChatSettings
from pipelines.engine.chat_choice import chat_settings, uses_chat
from pipelines.engine.reads import Setting
from pipelines.engine.stage import Stage


class AsksChat(Stage):
    """A stage that may ask the chat model. Its replies go in the store's chat/, which `gc` leaves alone."""

    reply_cache = property(lambda stage: stage.current_run.store / "chat")

    @Setting
    def chat_model(self) -> list[Any] | None:
        """The options that can change a reply."""
        chat, started = self.chat, self.current_run.description["started"]
        return [chat.url, chat.model, chat.max_tokens, chat.last_failure(self.reply_cache, started)] if chat else None

    @property
    def chat(self) -> ChatSettings | None:
        return chat_settings(self.options) if uses_chat(self.options) else None
