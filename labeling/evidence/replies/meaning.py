"""Reads a reply with an entailment model: whether it makes the question's statement true or false."""

from collections.abc import Sequence

from clausewise.networks.text_models import EntailmentModel
from labeling.evidence.finding import Finding
from labeling.evidence.weighing import Features, against_neutral, answer_probabilities, entailment_features, fitted
from labeling.records import Reading
from segmenter.english.questions import yes_and_no

SURE = 0.7
_DENIES_BOTH = 0.95


def entailed_answers(pairs: Sequence[tuple[str, str]], model: EntailmentModel) -> list[Finding]:
    """Return a finding for each (question, reply). It is open unless the model is `SURE`."""
    rows = answer_probabilities(reply_features(pairs, model), fitted("replies")).tolist()
    return [
        Finding(yes, no, reply) if max(yes, no) > SURE else Finding(words=reply, reading=Reading.NOT_UNDERSTOOD)
        for (_, reply), (yes, no, _) in zip(pairs, rows, strict=True)
    ]


def reply_features(pairs: Sequence[tuple[str, str]], model: EntailmentModel) -> list[Features]:
    """Return each (question, reply)'s features.

    A model that is sure that a reply contradicts both answers has not understood it, and its features are all zero.
    """
    hypotheses = [(reply, statement) for question, reply in pairs for statement in yes_and_no(question)]
    rows: list[Features] = []
    for both in model.probabilities(hypotheses).reshape(len(pairs), 2, 3):
        features = {**entailment_features(*against_neutral(both)), "bias": 1.0}
        rows.append(features if both[:, 1].min() < _DENIES_BOTH else dict.fromkeys(features, 0.0))
    return rows
