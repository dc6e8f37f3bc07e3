"""The built-in functions that vote on what a scenario says of each unit.

Each takes a case and what the evidence reader found, and gives its `Chances` by unit. It abstains on the other units.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from labeling.evidence.facts import facts_in
from labeling.evidence.finding import Finding
from labeling.rulebook.logic import Chances, still_open
from labeling.scenario.cases import Moment, ScenarioCase
from segmenter.english.negations import negations
from segmenter.english.words import content_stems, words_of

Findings = Mapping[int, Finding]
Votes = dict[int, Chances]

OPEN: Chances = (0.0, 0.0)
_UNREAD = 0.1
"""How likely a unit is to be settled each way in words that the evidence reader misses."""
_OUT_OF_ORDER = 0.2
"""How much less a precedent counts for each turn of the dialogue that it lacks."""
_UNPRECEDENTED = 0.01
"""The weight of all the ways to a moment that no precedent shows."""
_RESTATES = 0.6


def evidence_reader(case: ScenarioCase, found: Findings) -> Votes:
    """What the scenario's words say, by arithmetic and the judge."""
    return {index: finding[:2] for index, finding in found.items()}


def shared_words(case: ScenarioCase, found: Findings) -> Votes:
    """The share of a unit's words that its closest fact has, on the side that their negations give."""
    votes = {}
    for index, (claim, is_denied) in case.claims.items():
        if (closest := closest_fact(case, index)) is not None:
            share, fact = closest
            said, quoted = words_of(fact), words_of(claim.quote)
            differs = (negations(said, quoted) + negations(quoted, said) + is_denied) % 2
            votes[index] = (0.0, share) if differs else (share, 0.0)
    return votes


def never_asked(case: ScenarioCase, found: Findings) -> Votes:
    """Dialogues with no scenario came to the same verdict or question after more turns. The scenario gave those."""

    def explain(moment: Moment) -> Votes:
        asked, known = _asked_next(case), {index for index, _ in moment.truths}
        weights: dict[tuple[int, bool], list[float]] = defaultdict(list)
        total = []
        for precedent in case.precedents:
            missing = precedent.truths - moment.truths
            is_alike = precedent._replace(truths=moment.truths) == moment
            if is_alike and not any(index in asked or index in known for index, _ in missing):
                odds = math.prod(_odds(found, index, truth) for index, truth in sorted(missing))
                total.append(odds * _OUT_OF_ORDER ** len(moment.truths - precedent.truths))
                for fact in missing:
                    weights[fact].append(total[-1])
        whole = math.fsum(total) + _UNPRECEDENTED
        shares = {fact: math.fsum(parts) / whole for fact, parts in weights.items()}
        units = case.claims.keys() - known if total else ()
        return {i: (shares.get((i, True), 0.0), shares.get((i, False), 0.0)) for i in units}

    return _strongest(explain(m) for m in case.moments if m.verdict is not None or m.asked is not None)


def needed_by_wording(case: ScenarioCase, found: Findings) -> Votes:
    """By the wording's logic, the turns do not give the verdict. So the scenario settled what was still needed."""

    def explain(moment: Moment) -> Votes:
        tree, asked, side = case.trees[moment.question], _asked_next(case), int(not moment.verdict)
        waiting = still_open(tree.logic, {str(i): truth for i, truth in sorted(moment.truths)}) if tree.logic else []
        priors = {index: _prior(found, index) for index in map(int, waiting) if index not in asked}
        chances = priors | {index: (float(truth), float(not truth)) for index, truth in sorted(moment.truths)}
        if not (of_verdict := tree.chances(chances)[side]):
            return {}
        return {
            index: (
                true * tree.chances(chances | {index: (1.0, 0.0)})[side] / of_verdict,
                false * tree.chances(chances | {index: (0.0, 1.0)})[side] / of_verdict,
            )
            for index, (true, false) in priors.items()
        }

    return _strongest(explain(moment) for moment in case.moments if moment.verdict is not None)


def asked(case: ScenarioCase, found: Findings) -> Votes:
    """The agent had read the scenario, and still asked."""
    answered = {index for moment in case.moments for index, _ in moment.truths}
    return dict.fromkeys(_asked_next(case) | (answered - restated(case, found).keys()), OPEN)


def restated(case: ScenarioCase, found: Findings) -> Votes:
    """The scenario speaks of a unit that a turn answers, so the turn says which way."""
    truths: dict[int, set[bool]] = defaultdict(set)
    for index, truth in (fact for moment in case.moments for fact in moment.truths):
        truths[index].add(truth)
    votes = {}
    for index, (truth, *others) in truths.items():
        finding, (share, _) = found.get(index, Finding()), closest_fact(case, index) or (0.0, "")
        # Where the agent asked all the same, it takes more than the topic.
        sureness = finding.reversed_if(not truth).true if index in _asked_next(case) else max(1 - finding.open, share)
        if sureness >= _RESTATES and not others:
            votes[index] = (float(truth), float(not truth))
    return votes


def no_condition(case: ScenarioCase, found: Findings) -> Votes:
    """No dialogue asks about the unit, and the wording does not make it a condition."""
    return {index: OPEN for index in range(len(case.rule.units)) if case.claims and index not in case.claims}


FITTED: tuple[Callable[[ScenarioCase, Findings], Votes], ...] = (
    evidence_reader,
    shared_words,
    never_asked,
    needed_by_wording,
    asked,
    no_condition,
)
"""The functions whose weights `tuning/fit_scenarios.py` fits. No evidence lists a `restated` turn to fit that to."""


def closest_fact(case: ScenarioCase, index: int) -> tuple[float, str] | None:
    """Return the fact that has most of the words of a condition's quote or question, after the share that it has."""
    claim, _ = case.claims[index]
    wordings = [stems for stems in map(content_stems, claim[:2]) if stems]
    shares = [(len(s & content_stems(fact)) / len(s), fact) for fact in facts_in(case.scenario) for s in wordings]
    return max((pair for pair in shares if pair[0]), default=None)


def _asked_next(case: ScenarioCase) -> set[int]:
    return {moment.asked for moment in case.moments if moment.asked is not None}


def _prior(found: Findings, index: int) -> Chances:
    true, false = found.get(index, Finding())[:2]
    scale = (1 - 3 * _UNREAD) / max(1.0, true + false)
    return _UNREAD + scale * true, _UNREAD + scale * false


def _odds(found: Findings, index: int, truth: bool) -> float:
    true, false = _prior(found, index)
    return (true if truth else false) / (1 - true - false)


def _strongest(by_moment: Iterable[Votes]) -> Votes:
    votes: Votes = {}
    for index, chances in (vote for of_moment in by_moment for vote in of_moment.items()):
        votes[index] = max(chances, votes.get(index, OPEN), key=lambda pair: (sum(pair), pair))
    return votes
