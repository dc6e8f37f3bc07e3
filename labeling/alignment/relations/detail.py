"""Whether one of two texts is the other with a detail added: "you work" and "you work full time"."""

import itertools
import re
from collections.abc import Sequence, Set

from labeling.alignment.relations.links import NOTHING, SAME, STRONGER, WEAKER, Link
from labeling.alignment.relations.parts import stems
from labeling.quantities import find_quantities
from labeling.rule import Rule
from segmenter.english.lexicon import (
    ADVERBS,
    AUXILIARIES,
    EXCLUSIONS,
    IF,
    MODALS,
    NEGATIONS,
    SUBJECTS,
    word_list,
)
from segmenter.english.verbs import BASE_FORMS
from segmenter.english.words import Word

_FILLERS = word_list(
    "yet moment present today right old age aged years least all other another certain need ago person people non"
)
_LIGHT_VERBS = word_list("get gets getting got receive receives receiving hold holds")
"""Each may stand for "have" or "be on"."""
_ADD_NOTHING = ADVERBS | NEGATIONS | EXCLUSIONS | _FILLERS | _LIGHT_VERBS
_ASIDES = word_list("( , ; : – — such like including include includes eg e.g example")
"""What follows one of these explains a condition, and does not narrow it."""
_PURPOSES = {("to", verb) for verb in ("be", "get", "qualify", "claim", "apply")}
_CONDITIONAL = re.compile(rf"\b(?:{IF}|unless|must|needs? to be)\b", re.IGNORECASE)


def details(words: Sequence[Word]) -> list[Word]:
    """Return the content words that can narrow a condition. They end at an aside, an outcome or a purpose."""
    found: list[Word] = []
    for i, word in enumerate(words):
        following = words[i + 1].form if i + 1 < len(words) else ""
        is_dash = word.form == "-" and words[i - 1].end < word.start
        is_clause = word.form in SUBJECTS and following in AUXILIARIES | BASE_FORMS | {"only"}
        is_outcome = is_clause or (word.form in MODALS and following.isalpha()) or (word.form, following) in _PURPOSES
        if found and (word.form in _ASIDES or is_dash or is_outcome):
            break
        if word.is_content and word.form not in _ADD_NOTHING:
            found.append(word)
    return found


def is_condition(rule: Rule, unit_index: int) -> bool:
    """Whether a unit is set out as a condition. Other prose has words that a question rightly leaves out."""
    unit = rule.units[unit_index]
    sentence = rule.sentences[rule.sentence_at(unit.start)]
    if unit.kind in ("bullet", "title"):
        return unit.kind == "bullet"
    return bool(_CONDITIONAL.search(rule.text, sentence.start, unit.end))


def question_detail(rule: Rule, asked: Sequence[Word], stated: Sequence[Word]) -> Link:
    """Return `STRONGER` if the question has all the `stated` words, and narrows them with some that the rule lacks."""
    wanted = stems(details(stated))
    is_copied = wanted and wanted <= stems(asked)
    return STRONGER if is_copied and stems(_narrowing(asked, wanted)) - set(rule.stems) else SAME


def unit_detail(rule: Rule, asked: Sequence[Word], stated: Sequence[Word], unit_index: int) -> Link:
    """Return `WEAKER` if the question has only the `stated` words, and leaves out some that narrow them.

    Words that the rule text has elsewhere too are its topic, which goes without saying.
    """
    led_in = stems([word for span in rule.lead_ins(unit_index) for word in rule.words_in(span)])
    own = stems([word for word in asked if word.form not in _ADD_NOTHING])
    if not own <= stems(stated) | led_in or not is_condition(rule, unit_index):
        return SAME
    left_out = _narrowing(stated, own | led_in)
    limits = [
        limit
        for limit in find_quantities(rule.text, stated[0].start, stated[-1].end)
        if any(limit.start <= word.start < limit.end for word in left_out)
    ]
    # Someone with no savings has "savings under £6,000".
    if any(limit.range.direction < 0 and (limit.per or limit.dimension in ("money", "number")) for limit in limits):
        return NOTHING
    return WEAKER if stems(left_out) - rule.topics else SAME


def _narrowing(words: Sequence[Word], shared: Set[str]) -> list[Word]:
    """The details that follow the last `shared` one, or that stand between "a" and one: "a full-time student"."""
    found = details(words)
    last = max((i for i, word in enumerate(found) if word.stem in shared), default=len(found))
    narrowing = found[last + 1 :]
    for i, word in enumerate(words):
        if word.form in ("a", "an"):
            run = itertools.takewhile(lambda after: after.is_content or after.form == "-", words[i + 1 :])
            phrase = [after for after in run if after in found]
            if phrase and phrase[-1].stem in shared:
                narrowing += itertools.takewhile(lambda before: before.stem not in shared, phrase)
    return narrowing
