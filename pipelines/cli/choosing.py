"""`--rules` for the commands: chooses the rule text for a question, and in `ask` shows the choice."""

import sys
from pathlib import Path

from clausewise.user_cache import user_cache
from model.retrieval.settings import DEFAULT_MODEL
from pipelines.cli.terminal import plain, show
from pipelines.steps.retrieve.finder import RuleFinder

_SHOWN = 3


def open_rules(rules: Path, retrieval_model: str | None, min_match: float | None, device: str = "auto") -> RuleFinder:
    """The documents at `rules`. Their vectors are kept in the user's cache, so an unchanged text is encoded once."""
    finder = RuleFinder(rules, retrieval_model or DEFAULT_MODEL, min_match, device, user_cache() / "vectors")
    for note in finder.documents.notes():
        print(note, file=sys.stderr)
    return finder


def choose_rule(finder: RuleFinder, question: str, scenario: str) -> str | None:
    """Show the best rule text's place and its rivals, and return that text; or None if it matches too weakly."""
    best, *others = finder.matches(question, scenario, _SHOWN)
    if not finder.takes(best):
        show(f"No rule text matches the question well: --min-match is {finder.min_match:g}. Try saying more.")
        show("Nearest: ", plain(str(best)))
        return None
    show("Rule: ", plain(str(best), "bold"))
    for other in others:
        if finder.takes(other):
            show("Also close: ", plain(str(other)))
    return best.section.rule_text
