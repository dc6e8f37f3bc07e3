"""Whether a person's question asks what a rule's own question asks, so that the rule's verdict answers it."""

import functools
import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from labeling.evidence.reader import EvidenceReader, fetched
from labeling.rulebook.drafting.outcomes import is_burden, is_welcome
from labeling.rulebook.rules import BookRule
from segmenter.english.contractions import spelled_out
from segmenter.english.lexicon import AUXILIARIES, IF, PREPOSITIONS
from segmenter.english.negations import negations
from segmenter.english.person import OTHER_PEOPLE
from segmenter.english.questions import question_statement
from segmenter.english.sentences import sentence_spans
from segmenter.english.words import content_stems, words_of

COEFFICIENTS_FILE = Path(__file__).with_suffix(".json")
"""What `tuning/fit_questions.py` writes."""
LEAST_PROBABILITY = 0.8
BY_WORDS = 0.95
"""The probability for a question that adds no word of its own to the rule's, or to the opening of its text."""

_LEAD_IN = re.compile(
    rf"^(?:.*?[,;:] (?={AUXILIARIES} )|.*?\b(?:wonder(?:ing)?|know|ask|check|tell me) (?:if|whether) )", re.IGNORECASE
)
_CIRCUMSTANCES = re.compile(r",? (?:even )?(?:if|as|because|since|given that) (?:i|we|my|our)\b.*", re.IGNORECASE)
_WHO = re.compile(rf"^who ({AUXILIARIES}) ", re.IGNORECASE)
_OPEN = re.compile(r"(?:what|which|who|whose|where|why|how|when)\b", re.IGNORECASE)
_SOMEONE = rf"(?:(?:my|our) (?:\w+ )?)?{OTHER_PEOPLE - {'landlord', 'employer'}}\b(?!['’])"
_OTHER_SUBJECT = re.compile(rf"^({AUXILIARIES}) {_SOMEONE}", re.IGNORECASE)
_ON_BEHALF = re.compile(rf"\b(?:for|on behalf of) {_SOMEONE}", re.IGNORECASE)
_CONDITIONS = re.compile(rf"(?:\b(?:{IF}|unless|when|who|must)\b|[:.]\s).*", re.IGNORECASE | re.DOTALL)
_WISH = re.compile(r"^i (?:want|would like)(?: to (\w+))? ", re.IGNORECASE)
_GETS = re.compile(
    r"^(?:am i (?:eligible for|entitled to|due|owed)"
    r"|(?:do|would|will) i (?:qualify for|get|receive|be (?:given|awarded))"
    r"|(?:can|could|may) i (?:get|have|claim|receive|apply for)) (?!\w+ed\b)",
    re.IGNORECASE,
)
_ASKS_TO_GET = "receive claim apply eligible qualify entitled able allowed meet criteria requirements"
_ASKS_NOTHING = "get need required please today now still currently one something anything"


def is_for_someone_else(question: str, rule: BookRule) -> bool:
    """Return whether it is asked for someone whom the rule's question does not name, as "Can my mum get it?" is."""
    asked = _bare(question)
    return any(form.search(asked) and not form.search(rule.question) for form in (_OTHER_SUBJECT, _ON_BEHALF))


def opening_of(rule: BookRule) -> str:
    """Return the rule text up to its first condition, which names what the rule is about."""
    return _CONDITIONS.sub("", rule.rule_text)


def sameness(pairs: Sequence[tuple[str, BookRule]], evidence: EvidenceReader) -> list[float]:
    """Return, for each (question, rule), the probability that the question is the rule's own in other words."""
    probabilities = {pair: by_words(*pair) for pair in pairs}
    if evidence.has_models and (unclear := [pair for pair, found in probabilities.items() if found is None]):
        for pair, row in zip(unclear, features(unclear, evidence), strict=True):
            probabilities[pair] = 1 / (1 + math.exp(-sum(row[name] * weight for name, weight in _fitted().items())))
    return [probabilities[pair] or 0.0 for pair in pairs]


def by_words(question: str, rule: BookRule) -> float | None:
    """Return the probability where the words alone give it, and None where a model has to judge."""
    asked, own = _comparable(question, rule)
    # "Must I pay?" is about the rule for "Am I exempt?", whose Yes would be the wrong answer to it.
    if (_OPEN.match(asked) and not _OPEN.match(own)) or is_welcome(asked) != is_welcome(own):
        return 0.0
    topic, own_topic = _topic(asked), _topic(own)
    is_alike = is_burden(asked) == is_burden(own) and negations(words_of(asked)) == negations(words_of(own))
    # The rule's question may leave out what its text opens with: "Can I get the grant?", of a grant for a boiler.
    named = content_stems(opening_of(rule)) if _GETS.match(asked) and _is_to_get(own) else set()
    if not (is_alike and topic <= own_topic | named and content_stems(asked)):
        return None
    # "Can I get the grant?" is "Can I get the boiler grant?", and "Can I get a boiler?" is not.
    main_part = re.split(rf" {PREPOSITIONS} ", _thing(own))[0]
    head = [word.stem for word in words_of(main_part) if word.stem in own_topic][-1:]
    return BY_WORDS if not topic or topic.issuperset(head) else None


def features(pairs: Sequence[tuple[str, BookRule]], evidence: EvidenceReader) -> list[dict[str, float]]:
    """Return what the models and the words say of each (question, rule)."""
    from clausewise.networks.text_models import EntailmentModel, SentenceEncoder  # Here, since these load NumPy.

    worded = [_comparable(*pair) for pair in pairs]
    stated = [(question_statement(asked), question_statement(own)) for asked, own in worded]
    entailment = EntailmentModel.shared(fetched(evidence.entailment_model), evidence.device)
    states = entailment.probabilities([way for pair in stated for way in (pair, pair[::-1])]).reshape(-1, 2, 3)
    encoder = SentenceEncoder.shared(fetched(evidence.embedding_model), evidence.device)
    vectors = encoder.vectors([text for pair in worded for text in pair]).reshape(len(pairs), 2, -1)
    rows = []
    for (asked, own), (_, rule), (forth, back), (first, second) in zip(worded, pairs, states, vectors, strict=True):
        added, dropped = _topic(asked) - _topic(own), _topic(own) - _topic(asked)
        rows.append(
            {
                "bias": 1.0,
                "entails_own": _log_odds(forth[0]),
                "follows_from_own": _log_odds(back[0]),
                "entails_both_ways": _log_odds(min(forth[0], back[0])),
                "contradicts": _log_odds(max(forth[1], back[1])),
                "cosine": 5 * (float(first @ second) - 0.6),
                "only_adds": float(bool(added) and not dropped),
                "not_in_text": min(3, len(added - content_stems(rule.rule_text))),
            }
        )
    return rows


def _bare(question: str) -> str:
    """The question without what the person tells before it and after it."""
    text = " ".join(spelled_out(question).split())
    said = [text[slice(*span)] for span in sentence_spans(text, is_chat=True)] or [text]
    asked = " ".join(sentence for sentence in said if "?" in sentence) or said[-1]
    asked = _CIRCUMSTANCES.sub("?", _LEAD_IN.sub("", asked))
    return _WISH.sub(lambda wish: f"Can I {wish[1] or 'get'} ", _WHO.sub(r"\1 I ", asked))


def _comparable(question: str, rule: BookRule) -> tuple[str, str]:
    """Both questions, with one subject where they differ only in whom they are for, and one way to say "get"."""
    asked = _bare(question)
    if re.match(r"\w+ I ", rule.question):
        asked = _OTHER_SUBJECT.sub(lambda m: f"{ {'is': 'Am', 'does': 'Do'}.get(m[1].lower(), m[1]) } I", asked)
    return _GETS.sub("Can I get ", asked), _GETS.sub("Can I get ", rule.question)


def _is_to_get(question: str) -> bool:
    return bool(_GETS.match(question)) or not _topic(question)


def _thing(question: str) -> str:
    return re.sub(r"(?i)^.*?\b(?:eligible|qualify|apply|entitled|have|need) (?:for|to) ", "", question)


def _topic(question: str) -> set[str]:
    """In "Can I apply?" the verb asks only whether one qualifies, but not in "Must I apply?"."""
    return content_stems(question) - content_stems(f"{_ASKS_NOTHING} {'' if is_burden(question) else _ASKS_TO_GET}")


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-4) / (1 - probability + 1e-4)) / 4


@functools.cache
def _fitted() -> Mapping[str, float]:
    return json.loads(COEFFICIENTS_FILE.read_bytes())
