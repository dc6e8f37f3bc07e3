"""A loaded reader, as HTTP and MCP both offer it."""

import sys
import traceback
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from model.bundle import Reader, RulebookReader
from pipelines.report.rulebook import rule_view
from pipelines.serve.dialogue_log import DialogueLog
from pipelines.serve.schemas import AnswerRequest, Rule, ScreenRequest


class BadField(ClausewiseError):
    """A request's field has the right form, and does not suit this reader."""

    def __init__(self, field: str, message: object) -> None:
        super().__init__(str(message))
        self.field = field


class Service:
    """Answers requests with the `reader`, and gives the dialogues that end to the `log`."""

    def __init__(self, reader: Reader, log: DialogueLog | None = None) -> None:
        self.reader, self._log = reader, log

    def answer(self, request: AnswerRequest) -> dict[str, Any]:
        """Return the answer as plain JSON."""
        self._check(request)
        text = request.rule_text
        if not isinstance(self.reader, RulebookReader) and not text.strip():
            raise BadField("rule_text", "A bundle needs the rule text.")
        if isinstance(self.reader, RulebookReader) and text.strip() and not self.reader.answerer.chooser.has_text(text):
            raise BadField(
                "rule_text", "The rulebook has no rule with this text. Leave it out, to search for the rule."
            )
        answer = self.reader.answer(text, request.question, request.scenario, request.history, request.facts)
        if self._log and not answer.follow_up:
            self._log.add(answer.rule.rule_text if answer.rule else text, request.question, request, answer)
        return answer.to_dict()

    def screen(self, request: ScreenRequest) -> dict[str, Any]:
        """Return the screening as plain JSON."""
        self._check(request)
        screening = self.reader.screen(request.scenario, request.history, request.facts)
        if self._log and not screening.follow_up:
            self._log.add_screening(request, screening)
        return screening.to_dict()

    def rules(self, search: str = "", limit: int | None = None) -> list[Rule]:
        """Return the rules in the file's order, or with a `search`, the best matches first. A bundle has none."""
        if not isinstance(self.reader, RulebookReader):
            return []
        answerer = self.reader.answerer
        ids = {rule: name for name, rule in answerer.rules.items()}
        found = answerer.chooser.search(search, limit or len(ids)) if search.strip() else list(ids)[:limit]
        return [Rule(id=ids[rule], **rule_view(rule)) for rule in found]

    def _check(self, request: ScreenRequest) -> None:
        gatherer = self.reader.answerer.gatherer if isinstance(self.reader, RulebookReader) else None
        if request.facts and not gatherer:
            raise BadField("facts", "Only a rulebook's reader takes facts. Tell them in the scenario.")
        try:
            if gatherer:
                gatherer.given(request.facts)
        except ClausewiseError as error:
            raise BadField("facts", error) from None
        for question, reply in request.history:
            is_number = isinstance(reply, int | float) and not isinstance(reply, bool)
            if is_number and not (gatherer and gatherer.wants_value(question)):
                raise BadField("history", f"The reply to {shorten(question)} should be true, false, null or text.")


def report_crash(error: BaseException) -> None:
    """Print where a fault of ours arose. Its message is left out, since that may quote what a person typed."""
    print("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__, file=sys.stderr, flush=True)
