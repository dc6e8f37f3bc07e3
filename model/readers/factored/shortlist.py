"""Cuts a scenario down to the sentences that may bear on a unit.

The cross-encoder reads a scenario again for each unit, where sentence vectors read each text once.
"""

from collections.abc import Iterable

from clausewise.networks.text_models import SentenceEncoder
from labeling.evidence.facts import facts_of, sentences_in
from labeling.evidence.scenarios import CLOSE
from model.readers.factored.pair_windows import Pair


def shortened(pairs: Iterable[Pair], encoder: SentenceEncoder | None) -> dict[Pair, Pair]:
    """Return each pair with only the sentences that have a fact close to its unit, and leave out one that has none.

    With no `encoder`, every pair stays whole.
    """
    whole = {pair: pair for pair in pairs}
    if not (whole and encoder):
        return whole
    scenarios = dict.fromkeys(scenario for scenario, _ in whole)
    told = {scenario: {sentence: facts_of(sentence) for sentence in sentences_in(scenario)} for scenario in scenarios}
    facts = [fact for sentences in told.values() for own in sentences.values() for fact in own]
    encoder.encode([*facts, *(unit for _, unit in whole)])
    short = {}
    for scenario, unit in whole:
        (vector,) = encoder.vectors([unit])
        close = [said for said, own in told[scenario].items() if (encoder.vectors(own) @ vector).max() >= CLOSE]
        if close:
            short[scenario, unit] = " ".join(close), unit
    return short
