"""A rule as the pages show it, and `rulebook.html`, which has each rule with its dialogue."""

import bisect
import heapq
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from labeling.quotes import find_quote
from labeling.rulebook.checking import all_faults
from labeling.rulebook.file.reading import Rulebook
from labeling.rulebook.formulas import as_data
from labeling.rulebook.logic import deciding, still_open, verdict
from labeling.rulebook.rules import BookRule
from labeling.rulebook.simulation import with_questions
from pipelines.report.page import write_page

RULE_SCRIPTS = ("rule_parts.js", "conversation.js")
"""The components of every page that shows a rule."""
_MOST_MOMENTS = 500


def write_rulebook_page(path: Path, book: Rulebook) -> None:
    """Write the page of a rulebook that has no fault but harmless ones."""
    rules = [
        rule_view(rule, warnings) | {"key": str(entry.line), "line": entry.line, "moments": _moments(rule)}
        for entry, warnings in zip(book.entries, faults_by_rule(book), strict=True)
        for rule in [with_questions(entry.rule)]
    ]
    scripts = [*RULE_SCRIPTS, "rule_queue.js", "rulebook.js"]
    write_page(path, "rulebook.html", scripts, sections=[], data={"rules": rules})


def faults_by_rule(book: Rulebook) -> list[list[str]]:
    """Return what `rules check` says of each rule."""
    starts, messages = [entry.line for entry in book.entries], list[list[str]]([] for _ in book.entries)
    for fault in all_faults(book):
        messages[max(0, bisect.bisect_right(starts, fault.line) - 1)].append(fault.message)
    return messages


def rule_view(rule: BookRule, warnings: Sequence[str] = ()) -> dict[str, Any]:
    """Return a rule as plain JSON. A condition's `asks` are the questions whose replies settle it."""
    certainty, unused = rule.extras.get("certainty"), rule.extras.get("unused")
    return {
        "rule_text": rule.rule_text,
        "question": rule.question,
        "source": str(rule.extras.get("source") or ""),
        "checked": rule.is_checked and not rule.review,
        "certainty": certainty if isinstance(certainty, int | float) and not isinstance(certainty, bool) else None,
        "gives_verdicts": rule.gives_verdicts,
        "warnings": list(warnings),
        "unused": [
            list(span)
            for words in (unused if isinstance(unused, list) else ())
            if str(words).strip()
            for span in find_quote(rule.rule_text, str(words))[:1]
        ],
        "conditions": [
            {
                "id": condition.id,
                "quote": condition.quote,
                "span": list(rule.span_of(condition)),
                "question": condition.question,
                "negated": condition.negated,
                "test": condition.test and condition.test.text,
                "asks": [fact.question for fact in condition.test.facts] if condition.test else [condition.question],
            }
            for condition in rule.conditions
        ],
        "logic": as_data(rule.logic),
        "value_questions": [fact.question for fact in rule.facts if fact.type != "boolean"],
    }


def _moments(rule: BookRule) -> dict[str, list[Any]]:
    """The dialogue, worked out here so that the page needs no logic of its own.

    A key is the replies so far: y, n, or ? for "I don't know". Its value is the verdict or None, the index of the
    condition to ask or None, and those of the conditions that decided it or are still open. Of a long dialogue, the
    moments with the fewest ? are kept.
    """
    index_of = {condition.id: index for index, condition in enumerate(rule.conditions)}
    moments: dict[str, list[Any]] = {}
    waiting: list[tuple[int, int, str, dict[str, bool], tuple[str, ...]]] = [(0, 0, "", {}, ())]
    while waiting and len(moments) < _MOST_MOMENTS:
        *_, replies, known, skipped = heapq.heappop(waiting)
        outcome = verdict(rule.logic, known)
        named = still_open(rule.logic, known) if outcome is None else deciding(rule.logic, known)
        asked = next((name for name in named if outcome is None and name not in skipped), None)
        moments[replies] = [outcome, index_of.get(asked or ""), [index_of[name] for name in named]]
        if asked:
            for reply, is_yes in (("y", True), ("n", False)):
                settled = known | {asked: is_yes != rule.condition(asked).negated}
                heapq.heappush(waiting, (len(skipped), len(replies), replies + reply, settled, skipped))
            heapq.heappush(waiting, (len(skipped) + 1, len(replies), f"{replies}?", known, (*skipped, asked)))
    return moments
