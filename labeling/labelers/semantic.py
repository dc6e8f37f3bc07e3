"""`--labeler semantic`: the combined labeller's votes, weighed together with what models of meaning read."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from clausewise.hub import pinned_name
from clausewise.text_models import EntailmentModel, SentenceEncoder
from labeling.alignment import Alignment, main_unit
from labeling.functions.case import Case
from labeling.functions.meaning import meaning_votes
from labeling.labelers.checks import check_min_confidence
from labeling.labelers.combined import CombinedLabeler
from labeling.placing import alignment_at
from labeling.ranking.choice import fitted_coefficients, scores
from labeling.ranking.ranker import Ranker, Ranking
from labeling.ranking.reading import is_negated_by_frame, needs_entailment, polarity_features, span_in
from labeling.rule import Rule
from labeling.semantic_models import EMBEDDING_MODEL, ENTAILMENT_MODEL, MODEL_OPTIONS
from labeling.siblings import QuestionPath, share_out
from labeling.voting import Candidate
from segmenter.units import Span

_LOG_ODDS_OF_A_VOTE = 3.0
"""A vote of weight 1 from a user's function makes its unit about 20 times as likely."""
_ODDS_OF_SHARING = 0.1
"""How much less likely a question is to ask about words that another question of its dialogue asks about."""
_RULES_READ_AHEAD = 64


@dataclass(frozen=True)
class SemanticLabeler(CombinedLabeler):
    """Matches a question to a unit by meaning as well as by words. Its confidence is the probability of that unit.

    It abstains below `min_confidence`. Each model is a hub name or a folder. It is loaded onto the torch `device` when
    a question first needs it, once in each process.
    """

    embedding_model: str = EMBEDDING_MODEL
    entailment_model: str = ENTAILMENT_MODEL
    device: str = "auto"
    min_confidence: float = 0.4
    name: ClassVar[str] = "semantic"
    _upcoming: dict[Rule, Sequence[str]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_min_confidence(self.min_confidence)

    def save(self, folder: Path) -> dict[str, Any]:
        """Return the word counts, and each model's name with its revision. Only a bundle holds a copy of the models."""
        return super().save(folder) | {option: pinned_name(getattr(self, option)) for option in MODEL_OPTIONS}

    def load(self, folder: Path, saved: Mapping[str, Any]) -> Self:
        """Return a copy with the saved word counts, and with the models in `folder` or else the ones named."""
        models: dict[str, Any] = {
            option: str((folder / option).resolve() if (folder / option).is_dir() else saved[option])
            for option in MODEL_OPTIONS
        }
        return replace(super().load(folder, saved), **models)

    def on_device(self, device: str) -> Self:
        """Return a copy whose models run on the torch `device`."""
        return replace(self, device=device)

    def prepare(self, batch: Sequence[tuple[Rule, Sequence[str]]]) -> None:
        """Note the rules to come, so that the models can read the texts of many in full batches."""
        if len(batch) > 1:
            self._upcoming.clear()
            self._upcoming.update((rule, questions) for rule, questions in batch if rule.units and questions)

    def propose(self, rule: Rule, questions: Sequence[str], paths: Sequence[QuestionPath]) -> dict[str, Alignment]:
        """Return each question's likeliest unit, however unlikely: `align` is what abstains."""
        voted = super().propose(rule, questions, paths)
        if not rule.units:
            return voted
        if rule in self._upcoming:
            self._read_ahead()
        rankings = dict(zip(questions, self._rankings(rule, [voted[question] for question in questions]), strict=True))
        self._ranker.rank(list(rankings.values()), fitted_coefficients())
        places = {question: self._places(ranking) for question, ranking in rankings.items()}
        cases = {question: ranking.case for question, ranking in rankings.items()}
        likely = {question: found for question, found in places.items() if found[0].support > _ODDS_OF_SHARING}
        chosen = share_out(cases, likely, paths)
        return {q: self._alignment(rankings[q], places[q], chosen.get(q, places[q][0])) for q in questions}

    @property
    def _ranker(self) -> Ranker:
        return Ranker(
            SentenceEncoder.shared(self.embedding_model, self.device),
            EntailmentModel.shared(self.entailment_model, self.device),
        )

    def _read_ahead(self) -> None:
        """Rank the next rules' questions together. The models remember what they read, so each rule is then quick."""
        rankings = []
        for rule in list(itertools.islice(self._upcoming, _RULES_READ_AHEAD)):
            voted = CombinedLabeler(self.rarity).propose(rule, self._upcoming.pop(rule, ()), [])
            rankings += self._rankings(rule, list(voted.values()))
        self._ranker.rank(rankings, fitted_coefficients())

    def _rankings(self, rule: Rule, voted: Sequence[Alignment]) -> list[Ranking]:
        rankings = Ranking.start(rule, [Case(rule, alignment.question, self.rarity) for alignment in voted], voted)
        for ranking in rankings:
            for unit_index, _, weight in self._user_votes(ranking):
                ranking.extra_scores[unit_index] += _LOG_ODDS_OF_A_VOTE * weight
        return rankings

    def _user_votes(self, ranking: Ranking) -> list[tuple[int, Span, float]]:
        """The unit, span and weight of each vote of a user's function, the heaviest first."""
        weights, names = self.weights, {function.__name__ for function in self.functions}
        votes = [
            (unit_index, vote.span, weights[vote.function])
            for vote in ranking.voted.votes
            if vote.function in names
            and vote.span
            and (unit_index := main_unit(ranking.case.rule, vote.span)) is not None
        ]
        return sorted(votes, key=lambda vote: -vote[2])

    def _places(self, ranking: Ranking) -> list[Candidate]:
        """The span and probability of the likeliest unit, and of those that would win if its words were taken."""
        best, *others = ranking.shortlist or [int(ranking.probabilities.argmax())]
        probabilities = ranking.probabilities
        indices = [best, *(index for index in others if probabilities[index] > _ODDS_OF_SHARING * probabilities[best])]
        user_spans = {unit_index: span for unit_index, span, _ in reversed(self._user_votes(ranking))}
        return [Candidate(span_in(ranking, i, user_spans.get(i)), float(probabilities[i])) for i in indices]

    def _alignment(self, ranking: Ranking, places: Sequence[Candidate], chosen: Candidate) -> Alignment:
        alignment = alignment_at(ranking.case, chosen.span, needs_asking=True)
        taken = sum(place.support for place in places[: places.index(chosen)])
        confidence = chosen.support / (1 - (1 - _ODDS_OF_SHARING) * taken)
        unit_index = alignment.unit_index
        if unit_index is not None and confidence >= self.min_confidence and needs_entailment(ranking, unit_index):
            features = polarity_features(ranking, unit_index, self._ranker.entailment)
            denies_statement = bool(scores(features, fitted_coefficients()["polarity"]) > 0)
            alignment = alignment._replace(negated=denies_statement != is_negated_by_frame(ranking, unit_index))
        return alignment._replace(
            confidence=round(confidence, 3), votes=[*ranking.voted.votes, *meaning_votes(ranking)]
        )
