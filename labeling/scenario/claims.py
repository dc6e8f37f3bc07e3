"""A rule's units as claims, which the evidence reader compares with a scenario."""

from typing import NamedTuple, Self

from labeling.alignment.records import Alignment
from labeling.evidence.finding import Claim, Finding
from labeling.question_writers import PatternWriter, Topic
from labeling.rule import Rule
from labeling.rulebook.polarity import is_denied_by_frame
from labeling.rulebook.unit_tree import UnitTree
from segmenter.units import Span


class UnitClaim(NamedTuple):
    """A claim about some of a unit's words. If they are `is_denied`, as by "unless", the unit says the opposite."""

    claim: Claim
    is_denied: bool

    @classmethod
    def asked(cls, rule: Rule, alignment: Alignment) -> Self:
        """Return the claim that an agent's own question makes."""
        assert alignment.span
        is_denied = is_denied_by_frame(rule, alignment.span)
        quote = _quote(rule, alignment.span)
        return cls(Claim(alignment.question, quote, bool(alignment.negated) != is_denied), is_denied)

    @classmethod
    def worded(cls, rule: Rule, tree: UnitTree, index: int) -> Self:
        """Return the claim in the rule's own words for the unit with this index."""
        in_tree = [t._replace(span=rule.shared(t.span, index)) for t in tree.topics if index in rule.units_in(t.span)]
        whole = Topic(rule.text, rule.units[index][:2])
        topic = max(in_tree, key=lambda topic: topic.span[1] - topic.span[0], default=whole)
        ((question, negated),) = PatternWriter().write([topic])
        return cls(Claim(question, _quote(rule, topic.span), bool(negated)), is_denied_by_frame(rule, topic.span))

    def of_unit(self, finding: Finding) -> Finding:
        """Return what a finding about the claim says of the unit as it is written."""
        return finding.reversed_if(self.is_denied)


def _quote(rule: Rule, span: Span) -> str:
    return rule.text[slice(*span)].lstrip("#*-• ")
