"""A trained reader is sure of itself on text unlike its training data. There, a Yes or No needs a second opinion."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from clausewise.networks.text_models import EntailmentModel
from labeling.evidence.reader import EvidenceReader
from labeling.records import DECISIONS, Utterance
from model.answers import likeliest
from model.familiarity import Familiarity
from segmenter.english.questions import question_statement

Decision = tuple[str, float]
"""One of `DECISIONS`, and its probability."""

_TRUST = 0.8
"""What is left of the reader's own probabilities. The rest goes to asking."""
_LEAST_PROBABILITY = 0.55
"""Over a half, so that the entailment model never gives a verdict by itself."""
_MOST_CHARACTERS = 1_600
"""About as much as the entailment model reads at once. It has no opinion on more."""
_NO_OPINION = (0.0, 0.0, 1.0)


class Caution(NamedTuple):
    """With no `familiarity`, every dialogue is familiar. The second opinion is from `evidence`'s entailment model."""

    familiarity: Familiarity | None = None
    evidence: EvidenceReader = EvidenceReader(None)

    def decide(
        self,
        utterances: Sequence[Utterance],
        probabilities: Sequence[Sequence[float]],
        choose: Callable[[Sequence[float]], Decision],
    ) -> list[Decision]:
        """Return each decision, from the reader's probability of each of `DECISIONS`.

        On familiar text, that is what the reader would `choose`. The utterances have only the turns that it saw.
        """
        unfamiliar = {i: u for i, u in enumerate(utterances) if self.familiarity and not self.familiarity.knows(u)}
        pairs = {
            i: (f"{u.rule_text}\n{u.scenario}", question_statement(u.question))
            for i, u in unfamiliar.items()
            if not u.history
        }
        opinions = self._opinions([pair for pair in pairs.values() if sum(map(len, pair)) <= _MOST_CHARACTERS])
        decisions = list(map(choose, probabilities))
        for i in unfamiliar:
            # Once the person has answered, the reader is the better judge, and to ask on would lead nowhere.
            tempered = decisions[i][0], _TRUST * decisions[i][1]
            decisions[i] = _weighed(probabilities[i], opinions.get(pairs[i], _NO_OPINION)) if i in pairs else tempered
        return decisions

    def _opinions(self, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], Sequence[float]]:
        if not (pairs and self.evidence.has_models and self.evidence.entailment_model):
            return {}
        model = EntailmentModel.shared(self.evidence.entailment_model, self.evidence.device)
        return dict(zip(pairs, model.probabilities(pairs).tolist(), strict=True))


def _weighed(own: Sequence[float], opinion: Sequence[float]) -> Decision:
    """The mean of the two. As far as the entailment model is neutral, it goes along with the reader."""
    entailed, contradicted, neutral = opinion
    own_yes, own_no, _, irrelevant = (_TRUST * probability for probability in own)
    yes = (own_yes * (1 + neutral) + entailed * (1 - irrelevant)) / 2
    no = (own_no * (1 + neutral) + contradicted * (1 - irrelevant)) / 2
    decision, probability = likeliest(DECISIONS, [yes, no, 0, irrelevant])
    return (decision, probability) if probability >= _LEAST_PROBABILITY else ("inquire", 1 - yes - no - irrelevant)
