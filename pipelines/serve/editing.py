"""`--edit`: what the page for checking a rulebook may do to it. These routes are that page's, and may change."""

import dataclasses
from typing import Annotated, Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, Field, JsonValue

from clausewise.errors import ClausewiseError
from clausewise.limits import TURNS
from labeling.question_writers import Topic
from labeling.rulebook.drafting.accounting import unused_sentences
from labeling.rulebook.drafting.drafts import drafted_condition
from labeling.rulebook.formulas import as_data
from labeling.rulebook.rules import BookRule
from model.bundle import RulebookReader
from pipelines.report.page import filled_page
from pipelines.report.rulebook import RULE_SCRIPTS, rule_view
from pipelines.serve.rulebook_file import Part, RulebookFile
from pipelines.serve.schemas import AnswerRequest, History, Scenario
from pipelines.serve.service import Service
from pipelines.serve.worker import Worker

_SCRIPTS = ("requests.js", "keys.js", "marking.js", "rule_queue.js", "logic_editor.js", "rule_editor.js", "edit.js")


class Seen(BaseModel):
    """A rule, as the page last saw it."""

    key: str
    version: str


class EditedCondition(BaseModel):
    """It has a `test`, or else a `question`."""

    id: str
    quote: str
    question: str = ""
    negated: bool = False
    test: str | None = None


class Example(BaseModel):
    """A dialogue, and the answer that it should get."""

    scenario: Scenario = ""
    history: History = []
    answer: str = ""


class Edit(Seen):
    """What a rule should become. `examples` are added to its own."""

    question: str
    conditions: Annotated[list[EditedCondition], Field(max_length=TURNS)]
    logic: JsonValue
    checked: bool
    examples: list[Example] = []


class Trial(BaseModel):
    """A dialogue to try on an edit."""

    edit: Edit
    dialogue: Example


class Selection(Seen):
    """Some words of a rule text, and the ids that their condition may not have."""

    span: tuple[int, int]
    taken: list[str]


class Undo(BaseModel):
    """What a save or a deletion gave."""

    undo: str


class Editor:
    """Edits the `file`, and tries edits with the models of the `reader`."""

    def __init__(self, file: RulebookFile, reader: RulebookReader) -> None:
        self._file, self._answerer, self._served = file, reader.answerer, file.parts

    def update(self, service: Service) -> None:
        """Have the service answer from the file as it is now."""
        self._file.refresh()
        if self._served is not self._file.parts:
            self._served = self._file.parts
            service.reader = self._reader([part.rule for part in self._served])

    def rules(self) -> dict[str, Any]:
        """Return every rule, and the names that a test may use."""
        self._file.refresh()
        places = zip(self._file.parts, self._file.keys, self._file.lines, strict=True)
        return {"rules": [_view(*place) for place in places], "facts": list(self._file.facts)}

    def condition(self, selection: Selection) -> dict[str, Any]:
        """Return a condition for the selected words."""
        text = self._file.parts[self._file.index_of(selection.key, selection.version)].rule.rule_text
        start, end = selection.span
        if not (0 <= start < end <= len(text) and text[start:end].strip()):
            raise ClausewiseError("Select some words of the rule text.")
        new = drafted_condition(Topic(text, (start, end)), selection.taken)
        return {"id": new.id, "quote": new.quote, "question": new.question, "negated": new.negated, "test": None}

    def trial(self, trial: Trial) -> dict[str, Any]:
        """Return the rule as an edit would leave it, and its answer to a dialogue. Nothing is saved or logged."""
        index = self._file.index_of(trial.edit.key, trial.edit.version)
        part = self._file.tried(index, _changes(self._file.parts[index].rule, trial.edit))
        rule = dataclasses.replace(part.rule, extras={})  # This is how a draft gets checked, so it answers.
        said = trial.dialogue.model_dump(exclude={"answer"})
        answer = Service(self._reader([rule])).answer(
            AnswerRequest(rule_text=rule.rule_text, question=rule.question, **said)
        )
        return {"rule": rule_view(part.rule, part.warnings), "answer": answer}

    def save(self, edit: Edit) -> dict[str, Any]:
        """Save an edit. Return the rule, and what undoes this."""
        index = self._file.index_of(edit.key, edit.version)
        undo = self._file.save(edit.key, edit.version, _changes(self._file.parts[index].rule, edit))
        return {"undo": undo, "key": edit.key, **self.rules()}

    def delete(self, seen: Seen) -> dict[str, Any]:
        """Delete a rule. Return what undoes this."""
        return {"undo": self._file.delete(seen.key, seen.version), **self.rules()}

    def undo(self, request: Undo) -> dict[str, Any]:
        """Undo a save or a deletion. Return the rule's key."""
        index = self._file.undo(request.undo)
        return {"key": self._file.keys[index], **self.rules()}

    def _reader(self, rules: list[BookRule]) -> RulebookReader:
        return RulebookReader(self._answerer.with_rules(rules, self._file.facts))


def editing_routes(editor: Editor, worker: Worker) -> APIRouter:
    """Return the routes under /edit."""
    router = APIRouter(prefix="/edit", include_in_schema=False)
    page = filled_page("edit.html", [*RULE_SCRIPTS, *_SCRIPTS], is_served=True, sections=[], data={})

    @router.get("")
    async def editing_page() -> HTMLResponse:
        return HTMLResponse(page)

    @router.get("/rules", response_model=None)
    async def rules() -> Any:
        return JSONResponse(await worker.run(editor.rules))

    def post(work: Any, body: type[BaseModel]) -> None:
        async def route(request: body) -> JSONResponse:  # type: ignore[valid-type]
            return JSONResponse(await worker.run(work, request))

        router.add_api_route(f"/{work.__name__}", route, methods=["POST"])

    post(editor.condition, Selection)
    post(editor.trial, Trial)
    post(editor.save, Edit)
    post(editor.delete, Seen)
    post(editor.undo, Undo)
    return router


def _view(part: Part, key: str, line: int) -> dict[str, Any]:
    examples = part.rule.extras.get("examples")
    place = {"key": key, "version": part.version, "line": line}
    return (
        rule_view(part.rule, part.warnings) | place | {"examples": len(examples) if isinstance(examples, list) else 0}
    )


def _changes(rule: BookRule, edit: Edit) -> dict[str, Any]:
    """Only what differs, so that the rest stays as it was typed."""
    changes: dict[str, Any] = {} if edit.question == rule.question else {"question": edit.question}
    changes |= {} if edit.logic == as_data(rule.logic) else {"logic": edit.logic or ""}
    before = {c["id"]: _fields(EditedCondition(**c)) for c in rule_view(rule)["conditions"]}
    after = {condition.id: _fields(condition) for condition in edit.conditions}
    if len(after) < len(edit.conditions):
        raise ClausewiseError("Two conditions have the same id.")
    if after != before:
        changes["conditions"] = [
            {"id": name} | {key: value for key, value in fields.items() if value != before.get(name, {}).get(key)}
            for name, fields in after.items()
        ]
        quotes = [(at, at + len(c.quote)) for c in edit.conditions if (at := rule.rule_text.find(c.quote)) >= 0]
        if not rule.is_checked or "unused" in rule.extras:
            changes["unused"] = unused_sentences(rule.rule_text, quotes) or None
    if edit.checked != (rule.is_checked and not rule.review):
        changes |= {"checked": edit.checked, **({"review": None} if edit.checked else {})}
    if edit.examples:
        changes["examples"] = [example.model_dump(mode="json", exclude_defaults=True) for example in edit.examples]
    return changes


def _fields(condition: EditedCondition) -> dict[str, Any]:
    is_asked = condition.test is None
    question, negated = (condition.question, condition.negated or None) if is_asked else (None, None)
    return {"quote": condition.quote, "question": question, "test": condition.test, "negated": negated}
