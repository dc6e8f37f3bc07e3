"""A rulebook's `negated` is about a quote, and an alignment's about a unit. This turns one into the other."""

from labeling.alignment.polarity import is_negated
from labeling.alignment.records import Correction, main_unit
from labeling.rule import Rule
from segmenter.units import Span


def is_denied_by_frame(rule: Rule, quote: Span) -> bool:
    """Return whether the quote's unit, as written, says the opposite of the quote, through "unless" or "must not:"."""
    unit_index = main_unit(rule, quote)
    return unit_index is not None and is_negated(rule, rule.text[slice(*quote)], quote, unit_index)


def for_unit(rule: Rule, of_quote: Correction) -> Correction:
    """Return a question's place with its `negated` turned from being about the quote to being about the unit."""
    return of_quote._replace(negated=bool(of_quote.negated) != is_denied_by_frame(rule, of_quote.spans[0]))
