"""`--labeler semantic`: the combined labeller's votes, weighed together with what models of meaning read."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from clausewise.answer_file import AnswerFile, recalled
from clausewise.errors import ClausewiseError
from clausewise.networks.hub import pinned_name
from clausewise.networks.text_models import EntailmentModel, PairEncoder, SentenceEncoder
from labeling.alignment.functions.case import Case
from labeling.alignment.functions.meaning import MEANING_FUNCTIONS, meaning_votes
from labeling.alignment.labelers.base import Labeler
from labeling.alignment.labelers.checks import check_min_confidence
from labeling.alignment.labelers.combined import CombinedLabeler, is_vouched_for
from labeling.alignment.placing import placed, related
from labeling.alignment.ranking.choice import Coefficients, coefficients_for
from labeling.alignment.ranking.near_copies import checked
from labeling.alignment.ranking.ranker import Ranker, Ranking
from labeling.alignment.ranking.reading import is_copied, pairs_to_read, span_in, steps_by_meaning
from labeling.alignment.records import Alignment, Lesson, Vote
from labeling.alignment.relations.steps import Steps, steps_between
from labeling.alignment.relations.substitution import asks_it_of_another_person
from labeling.alignment.siblings import QuestionPath, share_out
from labeling.alignment.user_votes import with_user_details
from labeling.alignment.voting import Candidate
from labeling.evidence.finding import Finding
from labeling.evidence.judge import Judge
from labeling.evidence.reader import EvidenceReader
from labeling.evidence.scenarios import ScenarioReader
from labeling.rule import Rule
from labeling.semantic_models import EMBEDDING_MODEL, ENTAILMENT_MODEL, MODEL_OPTIONS
from segmenter.units import Span

_ODDS_OF_SHARING = 0.1
"""How much less likely a question is to ask about words that another question of its dialogue asks about."""
_CONFIDENCE_OF_A_COPY = 0.5
"""What the functions' vote counts for, where the question copies the text and the models favour no unit."""
_RULES_READ_AHEAD = 250


@dataclass(frozen=True)
class SemanticLabeler(CombinedLabeler):
    """Matches a question to a unit by meaning as well as by words. Its confidence is the probability of that unit.

    It abstains below `min_confidence`. Each model is a hub name or a folder. It is loaded onto the torch `device` when
    a question first needs it, once in each process.
    """

    embedding_model: str = EMBEDDING_MODEL
    entailment_model: str = ENTAILMENT_MODEL
    device: str = "auto"
    min_confidence: float = 0.5
    name: ClassVar[str] = "semantic"
    _readings: AnswerFile | None = field(default=None, kw_only=True, repr=False, compare=False)
    _upcoming: dict[Rule, Sequence[str]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_min_confidence(self.min_confidence)
        if taken := sorted(set(MEANING_FUNCTIONS) & set(self._user_names)):
            raise ClausewiseError(f"A built-in labeling function has the same name as your {taken[0]}. Rename yours.")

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

    def remembering(self, readings: AnswerFile) -> Self:
        """Return a copy that keeps what its models read in `readings`, a file that only these models may share."""
        return replace(self, _readings=readings)

    def prepare(self, batch: Sequence[tuple[Rule, Sequence[str]]]) -> None:
        """Ask your functions, and note the rules to come, so that the models can read many in full batches."""
        super().prepare(batch)
        if len(batch) > 1:
            self._upcoming.clear()
            self._upcoming.update((rule, questions) for rule, questions in batch if rule.units and questions)

    def propose(self, rule: Rule, questions: Sequence[str], paths: Sequence[QuestionPath]) -> dict[str, Alignment]:
        """Return each question's likeliest unit, however unlikely: `align` is what abstains."""
        if not rule.units:
            return super().propose(rule, questions, paths)
        if rule in self._upcoming:
            following = list(itertools.islice(self._upcoming, _RULES_READ_AHEAD))
            self._read_ahead_once([(other, self._upcoming.pop(other, ())) for other in following])
        rankings = self._rankings(rule, questions, paths)
        self._ranker.rank(list(rankings.values()), self._coefficients)
        places = {question: self._places(ranking) for question, ranking in rankings.items()}
        likely = {question: spans for question, spans in places.items() if spans[0].support > _ODDS_OF_SHARING}
        chosen = share_out({question: ranking.case for question, ranking in rankings.items()}, likely, paths)
        return {q: self._alignment(rankings[q], places[q], chosen.get(q, places[q][0])) for q in questions}

    @functools.cached_property
    def _coefficients(self) -> Coefficients:
        return coefficients_for(self.entailment_model)

    @property
    def _ranker(self) -> Ranker:
        return Ranker(
            SentenceEncoder.shared(self.embedding_model, self.device),
            EntailmentModel.shared(self.entailment_model, self.device),
            self._readings,
        )

    def read_ahead(self, batch: Sequence[tuple[Rule, Sequence[str]]]) -> list[Lesson]:
        """Rank these questions together, and return the pairs that the entailment model read, with its probabilities.

        The models remember what they read, so aligning each question is then quick.
        """
        rankings = [r for rule, questions in batch if rule.units for r in self._rankings(rule, questions, []).values()]
        self._ranker.rank(rankings, self._coefficients)
        chosen = [(r, int(r.probabilities.argmax())) for r in rankings if r.probabilities.max() >= self.min_confidence]
        pairs = [pair for ranking, index in chosen for pair in pairs_to_read(ranking, index)]
        pairs += [pair for ranking in rankings for pair in ranking.pairs_read]
        return [Lesson(*pair, row) for pair, row in zip(pairs, self._ranker.read_pairs(pairs).tolist(), strict=True)]

    def _read_ahead_once(self, batch: Sequence[tuple[Rule, Sequence[str]]]) -> None:
        """A rule that an earlier run read ahead has its readings on file, and need not be ranked to find them."""
        by_content = {(rule.text, tuple(rule.units), tuple(questions)): (rule, questions) for rule, questions in batch}

        def read(contents: list[Any]) -> list[bool]:
            self.read_ahead([by_content[content] for content in contents])
            return [True] * len(contents)

        recalled(self._readings, list(by_content), read)

    def _rankings(self, rule: Rule, questions: Sequence[str], paths: Sequence[QuestionPath]) -> dict[str, Ranking]:
        cases = {question: Case(rule, question, self.rarity) for question in questions}
        # The coefficients were fitted to the built-in functions' vote, so a user's votes are weighed apart from it.
        voted = CombinedLabeler(self.rarity, learnt=self.learnt).vote(cases, paths, dict.fromkeys(cases, ()))
        rankings = dict(zip(cases, Ranking.start(rule, list(cases.values()), [voted[q] for q in cases]), strict=True))
        for question, votes in self.user_votes(cases).items():
            rankings[question].user_votes = sorted(votes, key=lambda vote: -vote.weight)
        return rankings

    def _places(self, ranking: Ranking) -> list[Candidate]:
        """The span and probability of the likeliest unit, and of those that would win if its words were taken."""
        if ranking.probabilities.max() < _CONFIDENCE_OF_A_COPY and ranking.voted.span and is_copied(ranking):
            return [Candidate(ranking.voted.span, _CONFIDENCE_OF_A_COPY)]
        best, *others = ranking.shortlist or [int(ranking.probabilities.argmax())]
        probabilities = ranking.probabilities
        indices = [best, *(index for index in others if probabilities[index] > _ODDS_OF_SHARING * probabilities[best])]
        return [Candidate(span_in(ranking, i), float(probabilities[i])) for i in indices]

    def _alignment(self, ranking: Ranking, places: Sequence[Candidate], chosen: Candidate) -> Alignment:
        taken = sum(place.support for place in places[: places.index(chosen)])
        confidence = chosen.support / (1 - (1 - _ODDS_OF_SHARING) * taken)
        user_spans = {vote.function: vote.span for vote in ranking.user_votes}
        user_votes = [Vote(name, user_spans.get(name)) for name in self._user_names]
        votes = [*ranking.voted.votes, *meaning_votes(ranking), *user_votes]
        place = placed(ranking.case, chosen.span, needs_asking=True)._replace(
            confidence=round(confidence, 3), votes=votes
        )
        is_vouched = is_vouched_for(place, ranking.user_votes)
        if (
            not is_vouched
            and place.unit_index is not None
            and asks_it_of_another_person(ranking.case, place.unit_index)
        ):
            return Alignment(place.question, votes=votes)

        def compare(case: Case, span: Span, unit_index: int) -> Steps:
            by_words = steps_between(case, span, unit_index)
            if confidence < self.min_confidence:
                return by_words
            steps = steps_by_meaning(ranking, unit_index, by_words, self._ranker.read_pairs, self._coefficients)
            return by_words._replace(denies=steps.denies) if is_vouched and not steps.link else steps

        alignment = related(ranking.case, with_user_details(place, ranking.user_votes, is_stated=True), compare)
        is_settled = is_vouched or confidence < self.min_confidence
        return alignment if is_settled else checked(ranking.case, alignment, self._judge_pairs)

    def _judge_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Finding]:
        def read(new: list[tuple[str, str, str]]) -> list[Any]:
            judge = Judge.of(PairEncoder.shared(self.entailment_model, self.device))
            found = ScenarioReader(self._ranker.encoder, judge).judge_pairs([pair[1:] for pair in new])
            return [finding[:2] for finding in found]

        return [Finding(*odds) for odds in recalled(self._readings, [("judged", *pair) for pair in pairs], read)]


def evidence_reader_of(labeler: Labeler) -> EvidenceReader:
    """Return the evidence reader that has a labeller's own models, if it has any, and so needs no other download."""
    if not isinstance(labeler, SemanticLabeler):
        return EvidenceReader(None)
    return EvidenceReader(labeler.entailment_model, labeler.device, labeler.embedding_model)
