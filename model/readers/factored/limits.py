"""Units that set a numeric limit. The scenario model cannot tell whose number it reads, so the shared reader does."""

from collections.abc import Sequence

from labeling.evidence.finding import Claim, Finding
from labeling.evidence.reader import EvidenceReader
from labeling.quantities import find_quantities
from labeling.question_writers import PatternWriter, Topic
from labeling.rulebook.polarity import is_denied_by_frame
from model.readers.factored.cues import Cues


def limit_topics(cues: Cues, units: Sequence[int]) -> dict[int, Topic]:
    """Return, for each of these units that sets a limit, the words that state it."""
    rule, topics = cues.rule, {}
    for index in units:
        in_tree = [
            t._replace(span=rule.shared(t.span, index)) for t in cues.tree.topics if index in rule.units_in(t.span)
        ]
        for topic in in_tree or [Topic(rule.text, rule.units[index][:2])]:
            if any(found.range.low < found.range.high for found in find_quantities(rule.text[slice(*topic.span)])):
                topics[index] = topic
    return topics


def read_limits(
    evidence: EvidenceReader, cases: Sequence[tuple[Cues, str, dict[int, Topic]]]
) -> list[dict[int, Finding]]:
    """Return, for each (cues, scenario, `limit_topics`), what the scenario says of those units as written.

    With no models it goes by arithmetic alone, and leaves a scenario that has no number to the scenario model.
    """
    read = evidence.scenarios(
        [
            (scenario, list(map(_claim, topics.values())) if evidence.has_models or find_quantities(scenario) else [])
            for _, scenario, topics in cases
        ]
    )
    return [
        {
            index: finding.reversed_if(is_denied_by_frame(cues.rule, topic.span))
            for (index, topic), finding in zip(topics.items(), findings, strict=False)
        }
        for (cues, _, topics), findings in zip(cases, read, strict=True)
    ]


def _claim(topic: Topic) -> Claim:
    ((question, negated),) = PatternWriter().write([topic])
    return Claim(question, topic.rule_text[slice(*topic.span)].lstrip("*-• "), bool(negated))
