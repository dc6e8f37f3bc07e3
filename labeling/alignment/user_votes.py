"""Asks a user's labeling functions, and weighs their votes against the built-in ones."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from labeling.alignment.functions.case import Case
from labeling.alignment.functions.user import LabelingFunction, Pair, Proposal
from labeling.alignment.records import Alignment, Vote
from labeling.alignment.voting import agree
from labeling.quotes import find_quote
from segmenter.units import Span

_LEAST_CONFIDENCE = 0.5
_GOOD_FIT = 0.7
"""The likeness of words at which a built-in function's vote has its full weight against a user's."""
_LEAST_SHARE = 0.05

Answers = dict[Pair, dict[str, Proposal]]
"""For each rule text and question, the proposal of each function that gave one, by its name."""


class UserVote(NamedTuple):
    """A vote that a user's function cast."""

    function: str
    span: Span
    weight: float
    """The function's weight times its confidence."""
    confidence: float
    negated: bool | None
    relation: str | None
    is_trusted: bool
    """Whether it may place a question on which the labeller would otherwise abstain."""


def ask(functions: Sequence[LabelingFunction], pairs: Iterable[Pair]) -> Answers:
    """Return the functions' answers. Each is asked once about each distinct pair."""
    answers: Answers = {pair: {} for pair in pairs}
    for function in functions:
        for proposals, proposal in zip(answers.values(), function.proposals(list(answers)), strict=True):
            if proposal:
                proposals[function.name] = proposal
    return answers


def cast_votes(
    case: Case, proposals: Mapping[str, Proposal], weights: Mapping[str, float], doubted: Collection[str]
) -> list[UserVote]:
    """Return the votes that the `proposals` amount to. An unsure one, or a `doubted` function's, is not trusted."""
    votes = []
    for name, (quote, span, confidence, negated, relation) in proposals.items():
        if span := span or _place_of(case, quote or ""):
            is_trusted = confidence >= _LEAST_CONFIDENCE and name not in doubted
            votes.append(UserVote(name, span, weights[name] * confidence, confidence, negated, relation, is_trusted))
    return votes


def _place_of(case: Case, quote: str) -> Span | None:
    """Of the places that have the quote, the first of those whose sentence is most like the question."""
    rule = case.rule
    places = find_quote(rule.text, quote)
    return max(places, key=lambda span: case.overlap(rule.sentence_words[rule.sentence_at(span[0])]), default=None)


def weigh(
    case: Case, votes: Sequence[Vote], user_votes: Sequence[UserVote], weights: Mapping[str, float], is_stated: bool
) -> dict[str, float]:
    """Return the weight of each vote that counts for one question, by function. If none counts, the labeller abstains.

    `is_stated` says whether the question's words alone show that the rule text states its condition. If not, only the
    places that a trusted vote backs are open. Beside a trusted vote, a built-in one weighs by how well it fits.
    """
    trusted_spans = [vote.span for vote in user_votes if vote.is_trusted]
    user_weights = {vote.function: vote.weight for vote in user_votes}
    counted = {}
    for name, span in votes:
        if not span or not (is_stated or any(agree(span, trusted) for trusted in trusted_spans)):
            continue
        counted[name] = user_weights.get(name, weights[name])
        if trusted_spans and name not in user_weights:
            fit = case.overlap(case.rule.words_in(span), precision=0.3)
            counted[name] *= max(_LEAST_SHARE, min(1.0, fit / _GOOD_FIT) ** 2)
    return counted


def with_user_details(alignment: Alignment, user_votes: Sequence[UserVote], is_stated: bool) -> Alignment:
    """Return the alignment with the polarity and the relation that users' votes for its span give, weightiest first.

    Unless the question `is_stated`, those votes alone placed it, so its confidence is scaled by the highest of theirs.
    """
    span = alignment.span
    if span is None or not (backing := [vote for vote in user_votes if agree(vote.span, span)]):
        return alignment
    if polar := [vote for vote in backing if vote.negated is not None]:
        alignment = alignment._replace(negated=max(polar, key=lambda vote: vote.weight).negated)
    if related := [vote for vote in backing if vote.relation]:
        alignment = alignment._replace(relation=max(related, key=lambda vote: vote.weight).relation)
    if alignment.confidence and not is_stated:
        confidence = alignment.confidence * max(vote.confidence for vote in backing)
        alignment = alignment._replace(confidence=round(confidence, 3))
    return alignment
