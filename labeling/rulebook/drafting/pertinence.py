"""Whether a later sentence sets a condition on the answer, or only tells what happens once someone qualifies.

"Skips must be lit at night" has the form of a demand, and so has "Skips must belong to a registered firm". No one sign
tells them apart, so `tuning/fit_drafts.py` weighs several.
"""

import re
from collections.abc import Callable, Sequence

from labeling.quantities import find_quantities
from labeling.rulebook.drafting.outcomes import UNRELATED, is_remark, subject_stems
from labeling.rulebook.drafting.provisions import Provision
from labeling.rulebook.drafting.weights import probability
from segmenter.english.asking import PEOPLE
from segmenter.english.lexicon import IF
from segmenter.english.negations import is_negative
from segmenter.english.verbs import is_participle
from segmenter.layout import sentences

Matters = Callable[[Sequence[str], str], Sequence[float]]
"""As `SecondReading.matters`."""

_IN_SENTENCE = {
    "adds": r"\b(?:also|too|in addition|as well\W*$|either|further)\b",
    "restricts": r"\bonly (?:\w+ ){0,6}(?:if|when|where)\b|\bunless\b|\bprovided\b|\blong as\b",
    "supposes": rf"\b{IF}\b",
    "meanwhile": r"\bwhile\b|\bwhen\b",
    "opens_with_if": r"^(?:if|once|when)\b",
    "to_qualify": r"\b(?:qualif|eligib|entitled|exempt)",
    "deadline": r"\b(?:must|need to|have to) (?:apply|claim|appeal) (?:within|before|by|no later)\b",
    "only_one": r"^only (?:one|\d)\b",
}
_IN_OUTCOME = {
    "combines": r"\bboth\b|\bat the same time\b|\bas well as\b|\balongside\b|\bstill\b",
    "of_you": r"^\W*you\b",
    "will_happen": r"(?:\bwill|['’]ll)\b(?! not)",
    "may": r"\b(?:can|may|could)\b",
}
_PASSIVE_DEMAND = re.compile(r"\b(?:must|to|should) be (\w+)")
_OF_THINGS = re.compile(r"[A-Z]\w+(?: \w+)?(?<!You) (?:must|do not|cannot|is never|are)\b")
_OPENS_CONDITIONS = re.compile(rf"(?i)\b(?:{IF}|unless|when|where|who|must|need to be|have to be|also)\b")
_MOST_BETWEEN = 3


def pertinence(
    text: str, provision: Provision, earlier: Sequence[Provision], question: str, by_model: float | None
) -> float:
    """Return the probability that a provision of the plain `text`, after the `earlier` ones, bears on the answer.

    A model's probability, if there is one, counts as much as that of the signs.
    """
    # "You can still apply if…" only reassures.
    if is_remark(provision.outcome, question) or (provision.role == "grants" and "still" in provision.outcome.split()):
        return 0.0
    by_signs = probability("pertinence", signs(text, provision, earlier, question))
    return by_signs if by_model is None else (by_signs + by_model) / 2


def signs(text: str, provision: Provision, earlier: Sequence[Provision], question: str) -> dict[str, float]:
    """Return what speaks for that and against it, by name."""
    sentence, outcome = text[slice(*provision.block.span)], provision.outcome
    asked, stated = subject_stems(question), subject_stems(outcome)
    opening = subject_stems(earlier[0].outcome)
    between = text[earlier[-1].block.end : provision.block.span[0]]
    told = [part for part in sentences(between) if part.kind != "title"] if between.strip() else []
    found = {
        "bias": 1,
        "relevance": provision.relevance,
        "unrelated": provision.relevance < UNRELATED,
        "bars": provision.role == "bars",
        "demands": provision.role == "demands",
        "implied": provision.is_implied,
        "passive_demand": bool((passive := _PASSIVE_DEMAND.search(sentence)) and is_participle(passive[1])),
        "of_things": bool(_OF_THINGS.match(sentence)) and not PEOPLE.match(sentence.lower()),
        "has_list": bool(provision.block.items),
        "list_of_things": bool(provision.block.items) and not _OPENS_CONDITIONS.search(sentence),
        "denies": is_negative(outcome) or bool(re.match(r"(?i)\W*no(?:thing)?\b", outcome)),
        "on_subject": len(stated & (asked | opening)) / (len(stated) or 1),
        "other_words": min(len(stated - asked - opening), 4) / 4,
        "has_amount": bool(find_quantities(outcome)),
        "sentences_between": min(len(told), _MOST_BETWEEN) / _MOST_BETWEEN,
        "after_advice": earlier[-1].relevance < 0.5 and len(earlier) > 1,
        "under_heading": "#" in between,
        **{name: bool(re.search(pattern, sentence, re.IGNORECASE)) for name, pattern in _IN_SENTENCE.items()},
        **{name: bool(re.search(pattern, outcome, re.IGNORECASE)) for name, pattern in _IN_OUTCOME.items()},
    }
    found["demand_after_others"] = found["demands"] * found["sentences_between"]
    return {name: float(value) for name, value in found.items()}
