"""Finds the clauses that answer the person's question in words: "you qualify", "you don't need one"."""

import re

from labeling.evidence.replies.clauses import bare_words
from labeling.evidence.replies.question import Question
from segmenter.english.lexicon import AUXILIARIES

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


def as_asked(question: str) -> Question:
    """Return the parts of the person's question. "I wonder if I can apply" asks "Can I apply?"."""
    indirect = re.sub(
        r"^.*\b(?:if|whether) (i|we) (can|could|am|are|will|would|must)?\b ?",
        lambda match: f"{match[2] or 'do'} {match[1]} ",
        bare_words(question),
    )
    is_direct = re.match(rf"{AUXILIARIES} (?!you)", bare_words(question))
    return Question.parse(question if is_direct else indirect)


def asks_right(asked: Question) -> bool:
    """Whether the question is about what the person can get or may do, so that Yes is good news."""
    return asked.has(_ASKS_RIGHT) and not asked.has(_ASKS_REVERSE)


def stated_answers(asked: Question, clauses: list[str]) -> set[bool]:
    """Return the answers that the clauses of one sentence state."""
    # A reason is about the conditions: "You qualify because you can't work", "As you can't work you qualify".
    main = [clause for clause in clauses if not _REASON.match(clause)] or [
        f"you {clause.rpartition(' you ')[2]}" for clause in clauses if clause.count(" you ") > 1
    ]
    answers: set[bool] = set()
    for pattern in _patterns(asked):
        matches = [match for clause in main for match in re.finditer(pattern, clause)]
        answers |= {not match["denied"] for match in matches}
    if asks_right(asked):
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
    if asks_right(asked):
        verbs = r"(?:can|may|will|would|are|is)"
        entitled = r"(?:be )?(?:eligible|entitled|qualify|qualifies|allowed|permitted)"
        patterns += [
            rf"\b(?:we|i) (?:can|will)(?P<denied> not)? (?:offer|give|issue)(?: you)?{same_thing}",
            rf"{subject} {_ADVERB}(?:(?:do|does|{verbs}) )?{_NOT}{entitled}(?:{same_thing}|{ending})",
            rf"{subject} {_ADVERB}(?:do |does )?{_NOT}meets? (?:all (?:of )?the|both|the) (?:\w+ )?"
            r"(?:criteria|requirements|conditions)$",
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
