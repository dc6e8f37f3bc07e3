"""Reads the assistant's verdict on the person's question."""

import re
from collections.abc import Sequence

from labeling.evidence.replies.clauses import bare_words, clauses_of
from labeling.evidence.replies.question import Question
from segmenter.english.lexicon import AUXILIARIES, IF

UNSURE = "unsure"
"""The verdict of a message that hedges, sets a condition or says both."""

_HEDGE = re.compile(
    r"\b(?:might|may (?:be|not|still|qualify|need|have)|could (?:be|still|qualify)|maybe|perhaps|possibly|probably"
    r"|(?:un)?likely|depend\w*|not (?:sure|certain|know)|not (?:\w+ )?(?:say|tell|confirm|guarantee)|i think|whether)\b"
)
_CONDITION = re.compile(rf"\b(?:{IF}|unless|once|until|only when|assuming)\b")
_IRRELEVANT = re.compile(
    r"\bcan only (?:help with|answer) questions (?:about|on)|^irrelevant$|\b(?:question|that"
    r"|this) is (?:not (?:related|relevant) to|unrelated to|irrelevant"
    r"|outside the scope)"
    r"|\b(?:rules?|policy|guidance|page|text) (?:does|do) not (?:say anything about|mention|address|cover (?:that"
    r"|your) question)"
    r"|\b(?:nothing to do with|not relevant to) (?:this|these|the|your) (?:rules?|policy|guidance|question)"
)
_YES = re.compile(r"(?:(?:the answer is|in that case|then) )?(?:yes|yep|yeah)(?: (?:you|it|they|that|your|we)\b.*)?")
_NO = re.compile(r"(?:(?:the answer is|in that case|then) )?(?:(?:no|nope)(?: (?:you|it|they|that|your|we)\b.*)?|not)")
_REASON = re.compile(r"(?:because|since|as|although) ")
_ADVERB = r"(?:(?:therefore|still|also|indeed|currently|definitely|certainly|now|fully|unfortunately|sadly) )?"
_NOT = rf"{_ADVERB}(?P<denied>not |no longer |never )?{_ADVERB}"
_GETTING = "get|claim|receive|have|apply"
_ASKS_RIGHT = (
    rf"^(?:can|could|may) |eligible|qualify|entitled|allowed|able to|^(?:will|would|do) (?:i|we) (?:{_GETTING})(?! to)"
)
_ASKS_DUTY = r"^(?:do|does|will|would) (?:\w+ ){1,3}(?:need|have to)|^must|(?:required|obliged) to"
_ASKS_REVERSE = r"lose|refused|denied|excluded|exempt|barred|banned|stopped|fined|evicted|charged|avoid|ineligible"
_SKIPPED = r"(?:(?:still|also|be|able|allowed|required|obliged|need|have|to|an?|the|my|our|your|any) )*"


def read_verdict(question: str, sentences: Sequence[str], after_side_question: bool = False) -> str | None:
    """Return `yes`, `no`, `irrelevant` or `UNSURE` for the statements of one message, or None if they give no verdict.

    "You don't need one" is no to "Do I need a permit?", and no verdict on "Can I park here?". If the person has
    just asked something else (`after_side_question`), a bare yes or no answers that, and is no verdict.
    """
    indirect = re.sub(
        r"^.*\b(?:if|whether) (i|we) (can|could|am|are|will|would|must)?\b ?",
        lambda match: f"{match[2] or 'do'} {match[1]} ",
        bare_words(question),
    )
    is_direct = re.match(rf"{AUXILIARIES} (?!you)", bare_words(question))
    asked = Question.parse(question if is_direct else indirect)
    verdicts: set[str] = set()
    for sentence in sentences:
        words = bare_words(sentence)
        clauses = clauses_of(sentence)
        stated = _stated(asked, clauses) | (set() if after_side_question else _particles(clauses))
        if _IRRELEVANT.search(words):
            verdicts.add("irrelevant")
        elif _is_hedged(words, states_verdict=bool(stated), follows_verdict=bool(verdicts)):
            verdicts.add(UNSURE)
        else:
            verdicts |= {"yes" if answer else "no" for answer in stated}
    if len(verdicts) > 1 or (verdicts & {"yes", "no"} and (asked.is_negative or asked.is_open)):
        return UNSURE
    return verdicts.pop() if verdicts else None


def _is_hedged(words: str, states_verdict: bool, follows_verdict: bool) -> bool:
    """After a verdict, "it might take a week" and "call if you need us" take nothing back, but "only if…" does."""
    if states_verdict:
        return bool(_HEDGE.search(words) or _CONDITION.search(words))
    if follows_verdict:
        return bool(re.match(r"(?:but |however )?(?:only if|as long as|provided|unless|(?:that|it) depends)", words))
    return bool(_HEDGE.search(words))


def _particles(clauses: list[str]) -> set[bool]:
    return {bool(_YES.fullmatch(clause)) for clause in clauses[:3] if _YES.fullmatch(clause) or _NO.fullmatch(clause)}


def _stated(asked: Question, clauses: list[str]) -> set[bool]:
    # A reason is about the conditions: "You qualify because you can't work", "As you can't work you qualify".
    main = [clause for clause in clauses if not _REASON.match(clause)] or [
        f"you {clause.rpartition(' you ')[2]}" for clause in clauses if clause.count(" you ") > 1
    ]
    answers: set[bool] = set()
    for pattern in _patterns(asked):
        matches = [match for clause in main for match in re.finditer(pattern, clause)]
        answers |= {not match["denied"] for match in matches}
    if asked.has(_ASKS_RIGHT) and not asked.has(_ASKS_REVERSE):
        answers |= {False for clause in main if re.search(rf"\byou are {_ADVERB}ineligible\b", clause)}
    if asked.has(_ASKS_DUTY):
        answers |= {False for clause in main if re.search(r"\byou are exempt$", clause)}
    return answers


def _patterns(asked: Question) -> list[str]:
    """The ways in which a clause can answer this question. Each has a group `denied`."""
    is_about_person = asked.subject in ("i", "we")
    subject = r"\byou" if is_about_person else r"\b(?:it|they|he|she|(?:your|the) \w+)"
    predicate = re.sub(rf"^\w+ (?:(?:my|our|the|this|an?) )?\w+ {_SKIPPED}", "", asked.words).partition(" ")[0]
    same_verb = _GETTING if re.fullmatch(_GETTING, predicate) else re.escape(predicate)
    if re.fullmatch("eligible|qualify|entitled", predicate):
        same_verb = f"{_GETTING}|{predicate}"
    # "You can apply for something else instead" and "you can get help from…" do not answer the question.
    things = "|".join(map(re.escape, re.findall(r"\w{3,}", asked.words.partition(predicate)[2]))) or "it"
    same_thing = (
        rf"(?= (?:(?:for|to|an?|the|your|any|full) )*(?!for |the )(?:it|one|this|that|them|{things})\b(?!.* instead)"
        rf"|$| because| as )"
    )
    ending = rf"(?:$| {_SKIPPED}(?:(?:{same_verb})(?:{same_thing})|(?:one|it)$)|(?: to)$)"
    patterns = []
    if asked.has(_ASKS_RIGHT) and not asked.has(_ASKS_REVERSE):
        verbs = r"(?:can|may|will|would|are|is)"
        entitled = r"(?:be )?(?:eligible|entitled|qualify|qualifies|allowed|permitted)"
        patterns += [
            rf"\b(?:we|i) (?:can|will)(?P<denied> not)? (?:offer|give|issue)(?: you)?{same_thing}",
            rf"{subject} {_ADVERB}(?:(?:do|does|{verbs}) )?{_NOT}{entitled}(?:{same_thing}|{ending})",
            rf"{subject} {_ADVERB}(?:do |does )?{_NOT}meets? (?:all )?the (?:\w+ )?(?:criteria|requirements"
            rf"|conditions)$",
            rf"{subject} {_ADVERB}{verbs}(?P<denied> not| no longer| never)?{ending}",
        ]
    elif asked.has(_ASKS_DUTY):
        patterns.append(
            rf"{subject} {_ADVERB}(?:(?:do|does|will|would|are|is) )?{_NOT}(?:needs?|ha(?:ve|s)(?= to)"
            rf"|required){ending}"
        )
        patterns.append(rf"{subject} (?:must(?! not)|(?P<denied>need not)){ending}")
    if asked.auxiliary and not asked.has(_ASKS_DUTY):
        verb = "are" if asked.auxiliary == "am" else asked.auxiliary
        patterns.append(rf"{subject} {verb}(?P<denied> not)?{ending}")
    return patterns
