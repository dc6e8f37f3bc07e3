"""Judges whether a statement answers a question: a small linear head over a frozen entailment model.

Alone, such a model takes "My sister is pregnant" to deny "I am pregnant". Its inner state knows better, and a head that
was fitted to near misses reads from it whether the words are asserted, and of this thing, person and time.
"""

import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.special import softmax

from clausewise.networks.text_models import EncodedPair, PairEncoder
from labeling.evidence.finding import MOST_INFERRED, Finding
from labeling.semantic_models import HEADS_FOLDER, is_student

Kind = Literal["reply", "fact", "value"]
"""What is judged, each by its own head: a reply, a scenario's words, or whether a number is the one that is meant."""
ANY_MODEL = "any-model"
"""The name of the heads that read an entailment model's logits alone, and so suit any."""
_AS_IT_SAYS = {"cues": {"entailed": [4, 0], "contradicted": [0, 4]}}
"""The head that leaves a model's own probabilities as they are. A student has learnt the near misses itself."""
_PROBE = ("My sister rents a flat.", "I own my home.")
_PROBE_SIZE, _SAME_MODEL = 48, 0.98


class Statement(NamedTuple):
    """A person's words as the `premise`, and what Yes would say as the `hypothesis`."""

    kind: Kind
    premise: str
    hypothesis: str
    cues: Mapping[str, float] = {}
    """What else the head weighs, by name."""


@dataclass(frozen=True)
class Judge:
    """An entailment model, and for each `Kind`, a head as `tuning/fit_evidence.py` writes it."""

    encoder: PairEncoder
    heads: Mapping[str, Any]

    @classmethod
    def of(cls, encoder: PairEncoder) -> Self:
        """Return the judge with the heads that were fitted to this model, under whatever name or folder it has."""
        stored = _stored_heads()
        if is_student(encoder.name):
            return cls(encoder, {**stored[ANY_MODEL], "fact": _AS_IT_SAYS, "value": _AS_IT_SAYS})
        own = (heads for heads in stored.values() if is_fitted_to(encoder, heads))
        return cls(encoder, next(own, stored[ANY_MODEL]))

    def findings(self, statements: Sequence[Statement]) -> list[Finding]:
        """Return the probabilities that each statement answers Yes and No, however low. None of them is 1."""
        findings = []
        for statement, encoded in zip(statements, self.encoder.encode([s[1:3] for s in statements]), strict=True):
            head, cues = self.heads[statement.kind], all_cues(statement, encoded)
            scores = np.array([cues[name] for name in head["cues"]]) @ np.array(list(head["cues"].values()))
            if "state" in head:
                scores += np.array(head["state"]) @ encoded.state
            yes, no, _ = np.minimum(softmax([*scores, 0]), MOST_INFERRED).tolist()
            findings.append(Finding(yes, no, statement.premise))
        return findings


def all_cues(statement: Statement, encoded: EncodedPair) -> dict[str, float]:
    """Return a statement's cues, with the model's scaled log-odds of entailment and contradiction against neither."""
    entailed, contradicted = ((encoded.logits[:2] - encoded.logits[2]) / 4).tolist()
    return {"bias": 1.0, "entailed": entailed, "contradicted": contradicted, **statement.cues}


def probe_of(encoder: PairEncoder) -> np.ndarray:
    """Return a unit vector that tells this model from others: some of its state for one fixed pair."""
    state = np.resize(encoder.encode([_PROBE])[0].state.astype(float), _PROBE_SIZE)
    return state / np.linalg.norm(state)


def is_fitted_to(encoder: PairEncoder, heads: Mapping[str, Any]) -> bool:
    """Return whether stored heads have this model's probe."""
    return "probe" in heads and bool(probe_of(encoder) @ heads["probe"] > _SAME_MODEL)


@functools.cache
def _stored_heads() -> dict[str, Any]:
    return {file.stem: json.loads(file.read_bytes()) for file in sorted(HEADS_FOLDER.glob("*.json"))}
