"""What the formats know of --rules: a function that gives a dialogue the rule text that it does not name."""

from collections.abc import Callable, Sequence

FindRule = Callable[[str, str, Sequence[str]], str]
"""Takes a question, a scenario and the history's follow-up questions. Returns a rule text, or raises `NoRuleFound`."""

SUGGESTION = "To have your documents searched for each dialogue's rule text, pass --rules PATH."


class NoRuleFound(Exception):
    """No rule text matches a dialogue well. That is no fault in the data, so this is no `ClausewiseError`."""
