"""`--log`: each dialogue that ends, as a transcript that `--data` reads."""

import hashlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from labeling.quotes import as_asked
from model.answers import Answer, Screening
from pipelines.serve.schemas import ScreenRequest

_SUFFIXES = (".jsonl", ".ndjson")
_LINE = re.compile(r'\{"dialogue_id": "([0-9a-f]+)"')
_SAID = {True: "Yes", False: "No", None: "I don't know"}


class DialogueLog:
    """Appends to the JSON Lines file at `path`. A dialogue's id is its digest, so a repeat adds nothing."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in _SUFFIXES:
            raise ClausewiseError(f"--log {path} should name a .jsonl file.")
        # People's own words are for the file's owner alone.
        self._file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        self._ids: set[str] = set()
        line = "\n"
        with path.open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                if found := _LINE.match(line):
                    self._ids.add(found[1])
                elif line.strip():
                    raise ClausewiseError(f"--log {path} holds something other than a log. Name a new file.")
        if not line.endswith("\n"):
            os.write(self._file, b"\n")

    def add(self, rule_text: str, question: str, request: ScreenRequest, answer: Answer) -> None:
        """Add a dialogue that has ended, unless it is about no rule. The caller's facts go into its scenario."""
        if not rule_text.strip():
            return
        given = request.facts or {}
        facts = [
            f"{fact.question} {_words(given[fact.name])}."
            for fact in (answer.rule.facts if answer.rule else ())
            if given.get(fact.name) is not None
        ]
        said = [("user", question)]
        for asked, reply in request.history:
            said += [("assistant", asked), ("user", _words(reply))]
        record: dict[str, Any] = {
            "rule_text": rule_text,
            "question": question,
            "scenario": " ".join([request.scenario, *facts]).strip(),
            "messages": [{"role": role, "content": content} for role, content in said],
        }
        record |= {} if answer.decision == "inquire" else {"answer": answer.decision.title()}
        identity = hashlib.sha256(json.dumps(record).encode()).hexdigest()[:20]
        if identity not in self._ids and self._append(json.dumps({"dialogue_id": identity, **record}) + "\n"):
            self._ids.add(identity)

    def add_screening(self, request: ScreenRequest, screening: Screening) -> None:
        """Add a dialogue for each rule that has a verdict, with the turns that are about that rule."""
        for answer in screening.answers.values():
            if (rule := answer.rule) and answer.decision != "inquire":
                asked = [*(condition.question for condition in rule.conditions), *(f.question for f in rule.facts)]
                own = tuple(map(as_asked, filter(None, asked)))
                turns = [turn for turn in request.history if as_asked(turn[0]).startswith(own)]
                self.add(rule.rule_text, rule.question, request.model_copy(update={"history": turns}), answer)

    def _append(self, line: str) -> bool:
        """A full disk costs the log a dialogue, and not the person their answer."""
        content, size = line.encode(), os.fstat(self._file).st_size
        try:
            if os.write(self._file, content) == len(content):
                return True
            os.ftruncate(self._file, size)
            cause = "the disk is full"
        except OSError as error:
            cause = str(error)
        print(f"Warning: a dialogue was not logged: {cause}", file=sys.stderr, flush=True)
        return False


def _words(reply: object) -> str:
    return _SAID[reply] if isinstance(reply, bool | None) else str(reply)
