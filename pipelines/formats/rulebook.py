"""The `rulebook` format: the dialogues that a rulebook's logic gives, as records."""

from collections.abc import Iterator, Sequence
from typing import Any

from clausewise.errors import ClausewiseError
from labeling.alignment.records import Correction
from labeling.records import Turn, Utterance
from labeling.rulebook.file.reading import parse_rulebook, sound_rules
from labeling.rulebook.rules import BookRule
from labeling.rulebook.simulation import simulate, with_questions
from pipelines.formats.rows import OtherContent, Row
from pipelines.formats.sources import Source, check_text
from segmenter.units import rule_id


def rulebook_rows(source: Source) -> Iterator[Row]:
    """A row for each simulated utterance. Where each question's quote stands goes into `source.quotes`."""
    text = check_text(source.read_text(), str(source))
    if "rule_text" not in text:
        raise OtherContent(f"{source} is not a rulebook: it has no 'rule_text'.")
    book = parse_rulebook(text, str(source))
    rules = sound_rules(book, source)
    if unchecked := next((entry for entry in book.entries if entry.rule.review), None):
        raise ClausewiseError(
            f"{source}, line {unchecked.line}: this rule awaits review, so its dialogues may be wrong. "
            "Check it, and delete its `review` line."
        )
    # By content, since two folders may each hold a rules.yaml, and moving them should change no id.
    book_id = rule_id(f"{source.path.name} {source.folder_split} {text}")[:8]
    add_quotes(source, rules)
    for number, utterance in enumerate(simulate(rules), 1):
        fields = record_of(utterance) | {"utterance_id": f"simulated-{book_id}-{number}"}
        yield Row(source, f"simulated utterance {number}", fields)


def add_quotes(source: Source, rules: Sequence[BookRule]) -> None:
    """Note in `source.quotes` where each question's quote stands, which makes its labels exact."""
    for rule in map(with_questions, rules):
        places = source.quotes.setdefault(rule_id(rule.rule_text), {})
        places |= {c.question: Correction([rule.span_of(c)], c.negated, "same") for c in rule.conditions}


def record_of(utterance: Utterance) -> dict[str, Any]:
    """Return a simulated utterance as a record, which has no id yet."""
    return {
        **{name: getattr(utterance, name) for name in ("rule_text", "question", "scenario", "decision", "follow_up")},
        "history": _turns(utterance.history),
        "evidence": _turns(utterance.evidence or ()),
        "simulated": True,
    }


def _turns(turns: Sequence[Turn]) -> list[dict[str, Any]]:
    return [turn._asdict() for turn in turns]
