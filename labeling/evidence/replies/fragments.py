"""Reads a reply that is only the missing piece of its question: "well under", "twice", "got it right here"."""

import re

from labeling.evidence.replies.question import Question
from segmenter.english.lexicon import ABOVE, BELOW

_COMPARATIVE = re.compile(
    r"(?:(?:it|they|i|he|she) (?:is|was|are|am|were) )?(?P<denied>not )?"
    r"(?:(?:well|way|much|far|long|just|slightly|a (?:fair |little |good )?(?:bit|lot)) )?"
    rf"(?:(?P<more>{ABOVE})|{BELOW})(?: than that| that| then)?"
)
_FALLS_SHORT = re.compile(r"not (?:that|so|as) (?:many|much|long|old|high|big)(?: as that)?|not quite")
_COUNT = (
    r"(?:[1-9]\d?|one|two|three|four|five|six|seven|eight|nine|ten|several|a few|a couple(?: of)?|plenty|lots|loads)"
)
_HOW_MANY = re.compile(rf"(?:just |only )?{_COUNT}(?: of them)?")
_HOW_OFTEN = re.compile(rf"(?:just |only )?(?:once|twice|{_COUNT} times|many times)")
_AT_SOME_TIMES = re.compile(
    r"(?:only|just|every|most) (?:(?:at|on|in) (?:the )?)?(?:\w*days?|weekends?|evenings?|nights?)"
)
_HAS_IT = re.compile(
    r"(?:(?:i|we) (?:have )?)?(?:(?:got|kept|have) (?:it|them|one)|right here)(?: (?:right )?here| with me)?"
)
_LACKS_IT = re.compile(
    r"(?:(?:i|we) (?:have )?)?(?:(?:lost|binned|sold|shredded) (?:it|them)|(?:threw|thrown|gave) (?:it|them) (?:away"
    r"|out))"
)
_DONE = re.compile(r"(?:all |already )?(?:done|sorted)(?: that| it)?(?: already)?")


def fragment_answer(question: Question, clause: str) -> bool | None:
    """Return what one of a reply's `clauses_of` says, if it is such a piece and fits this question."""
    asks_more, asks_less = question.has(f"{ABOVE}|at least"), question.has(f"{BELOW}|within|at most")
    if asks_more != asks_less and not question.has("not|no|and|if|when"):
        if comparative := _COMPARATIVE.fullmatch(clause):
            return (bool(comparative["more"]) == asks_more) != bool(comparative["denied"])
        if _FALLS_SHORT.fullmatch(clause) and asks_more:
            return False
    if asks_more or asks_less or question.has(r"\d\w*|all|every|only|full|first|and"):
        return None
    if _HOW_MANY.fullmatch(clause) and question.has("any|anyone"):
        return True
    if (_HOW_OFTEN.fullmatch(clause) or _DONE.fullmatch(clause)) and question.has("^(?:have|has|did)"):
        return True
    if _AT_SOME_TIMES.fullmatch(clause) and question.has("^do you") and len(question.words.split()) < 9:
        return None if question.has(r"\w*days?|weekends?|evenings?|nights?") else True
    if question.has("^do you (?:still )?have (?:the|your|an?)|^have you (?:still )?got"):
        return True if _HAS_IT.fullmatch(clause) else False if _LACKS_IT.fullmatch(clause) else None
    return None
