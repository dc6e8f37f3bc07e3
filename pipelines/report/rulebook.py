"""`rulebook.html`: each rule with its conditions marked, its logic as an outline, and its dialogue."""

from pathlib import Path
from typing import Any

from labeling.rulebook.checking import all_faults
from labeling.rulebook.file.reading import Entry, Fault, Rulebook
from labeling.rulebook.formulas import as_data
from labeling.rulebook.simulation import with_questions
from pipelines.report.page import write_page


def write_rulebook_page(path: Path, book: Rulebook) -> None:
    """Write the page of a rulebook that has no fault but harmless ones."""
    faults = all_faults(book)
    ends = [*(entry.line for entry in book.entries[1:]), float("inf")]
    rules = [
        _rule(entry, [fault for fault in faults if entry.line <= fault.line < end])
        for entry, end in zip(book.entries, ends, strict=True)
    ]
    write_page(path, "rulebook.html", ["logic.js", "rulebook.js"], sections=[], data={"rules": rules})


def _rule(entry: Entry, faults: list[Fault]) -> dict[str, Any]:
    rule, certainty = entry.rule, entry.rule.extras.get("certainty")
    return {
        "text": rule.rule_text,
        "question": rule.question,
        "line": entry.line,
        "source": str(rule.extras.get("source") or ""),
        "certainty": certainty if isinstance(certainty, int | float) else None,
        "awaitsReview": not rule.gives_verdicts,
        "unused": [str(sentence) for sentence in unused]
        if isinstance(unused := rule.extras.get("unused"), list)
        else [],
        "warnings": [fault.message for fault in faults],
        "conditions": [
            {"id": c.id, "quote": c.quote, "question": c.question, "negated": c.negated, "span": rule.span_of(c)}
            | {"test": c.test and c.test.text}
            for c in with_questions(rule).conditions
        ],
        "logic": as_data(rule.logic) if rule.conditions else {rule.logic[0]: []},
    }
