"""On text unlike its training data, a trained reader is less sure, and asks."""

import functools
import json

import numpy as np
import pytest

from clausewise.networks.text_models import EntailmentModel
from labeling import Turn, Utterance
from labeling.evidence.reader import EvidenceReader
from labeling.records import DECISIONS
from model import Reader
from model.answers import likeliest
from model.caution import Caution
from model.familiarity import Familiarity

TEXT = "You can get the grant if you own your home."
USUAL = [Utterance(TEXT, "Can I get the grant?", "I own a flat." * (1 + n % 2)) for n in range(20)]
STORY = "My late aunt's lodger, who moved out in spring, has written to say that the roof needs work. " * 3
STRANGE = Utterance(TEXT, "Given probate drags on, might her executor reclaim whatever the roofers charged?", STORY)
AGREES, DISAGREES = [0.98, 0.01, 0.01], [0.01, 0.98, 0.01]


def decide(utterance, own, model=None):
    caution = Caution(Familiarity.fit(USUAL), EvidenceReader(model))
    return caution.decide([utterance], [own], functools.partial(likeliest, DECISIONS))[0]


def test_a_familiar_dialogue_is_the_readers_own_to_decide():
    longer = USUAL[0]._replace(question="Can I get the home grant?")
    assert decide(USUAL[0], [0.6, 0.1, 0.3, 0]) == decide(longer, [0.6, 0.1, 0.3, 0]) == ("yes", 0.6)


def test_with_no_model_only_a_sure_verdict_stands_and_less_surely():
    assert decide(STRANGE, [0.6, 0.1, 0.3, 0])[0] == "inquire"
    decision, probability = decide(STRANGE, [0.05, 0.9, 0.05, 0])
    assert decision == "no" and probability < 0.9


@pytest.mark.parametrize(
    ("own", "opinion", "changes", "decision"),
    [
        ([0.6, 0.1, 0.3, 0], AGREES, {}, "yes"),
        ([0.95, 0, 0.05, 0], DISAGREES, {}, "inquire"),
        ([0.02, 0.02, 0.96, 0], AGREES, {}, "inquire"),
        ([0, 0, 0.05, 0.95], DISAGREES, {}, "irrelevant"),
        ([0.6, 0.1, 0.3, 0], DISAGREES, {"history": [Turn("Do you own your home?", True)]}, "yes"),
        ([0.6, 0.1, 0.3, 0], AGREES, {"scenario": STORY * 10}, "inquire"),
    ],
)
def test_the_second_opinion(monkeypatch, own, opinion, changes, decision):
    monkeypatch.setattr(EntailmentModel, "probabilities", lambda _, pairs: np.array([opinion] * len(pairs)))
    found, probability = decide(STRANGE._replace(**changes), own, "tiny")
    assert found == decision and 0 < probability < 1


def test_a_bundle_knows_what_it_was_trained_on(smoke_run):
    folder = smoke_run / "bundle"
    familiarity = Familiarity(**json.loads((folder / "clausewise.json").read_bytes())["familiarity"])
    assert familiarity.knows(USUAL[0]) and not familiarity.knows(STRANGE)
    assert Reader.load(folder).answer(*STRANGE[:3]).decision == "inquire"
