"""Whether a sentence's outcome is about the question, and whether it answers Yes or No."""

import re
from collections.abc import Callable

from segmenter.english.contractions import spelled_out
from segmenter.english.lexicon import AUXILIARIES
from segmenter.english.negations import is_negative
from segmenter.english.words import content_stems

Bearing = Callable[[str, str], tuple[bool, float]]
"""`bearing`, or a function that does its job with a model."""
UNRELATED = 0.25
"""The `relevance` of an outcome that shares nothing with the question. Only advice, such as "Call us", has less."""

NOT_ENOUGH = re.compile(r"(?i)(?:not|n['’]t) (?:\w+ )?(?:automatically|necessarily)\b")
_DENIAL = re.compile(
    r"\b(?:refus(?:e|es|ed)|deny|turned down|ineligible|lose|forfeits?|illegal|unable|banned|prohibited|ends ?$"
    r"|(?:will|will you|to|may|must|payments?|benefits?) stop"
    r"|(?<!to )(?:is|are|be)(?: \w+ly| also)? (?:denied|barred|lost"
    r"|stopped|suspended|withdrawn|excluded|cancell?ed|struck out|rejected|disqualified|closed|paused))\b"
)
_PAYS = r"(?:pay|owe)(?! (?:the )?(?:red|low|less))"
_BURDEN = re.compile(
    r"\b(?:must|ha(?:ve|s) to|needs?|needed|required?|requires|liable|mandatory|should|oblig\w+|be charged|fined|taxed"
    rf"|(?<!will )(?<!can )(?:you|i) (?:will |do |would )?(?:not |usually |still |only )*{_PAYS}|will i {_PAYS})\b"
    r"(?<!my needs)(?<!my need)"
)
_RELIEF = re.compile(r"\b(?:exempt\w*|waived|exceptions?|excused)\b")
_FOR_NOTHING = re.compile(r"\b(?:free|without (?:an? |paying|pen|plan)|at no \w+ cost|for nothing)\b")
_ELIGIBILITY = re.compile(
    r"\b(?:(?:in)?eligib\w+|qualif(?:y|ies)|entitled|exempt\w*|exceptions?|requirements?|criteria|covered|accept\w*"
    r"|(?:can|could|may|might|will|must)(?: not)?(?: \w+){0,3} (?:apply|claim|get|register|receive|use|pay)"
    r"|(?:does|do|will) not (?:apply|cover|fund|count|include))\b"
)
_ADVICE = re.compile(
    r"(?:please |do not )?(?:tell|check|contact|call|ask|see|find|read|visit|use|send|apply|speak|talk|write|let|get"
    r"|keep|make sure|fill|email|phone|go|take|bring|include|report|follow|look|give|you (?:can|should|must|need to)"
    r" (?:also )?(?:contact|call|check|find out|read|tell|phone|ask your)|.*(?:calculator|to find out|instead))\b"
)
_REMARK = re.compile(
    r"\b(?:priorit\w+|prefer(?:ence|red)|faster|sooner|quicker|fast-track\w*|does not matter|makes? no difference"
    r"|(?:higher|lower|larger|smaller|extra|additional|full|reduced|fewer) (?:\w+ )?(?:amounts?|rates?|payments?)"
    r"|(?:get|receive|paid) (?:\w+ )?(?:more|less|extra)(?! than)|top-up|bonus|waiting list|considered first"
    r"|other (?:program|benefit|scheme)\w*|(?<=apply )(?:online|by (?:mail|post|phone)|in person)|(?<=get )a letter)\b"
)
_SANCTION = re.compile(r"\b(?:fined?|penalt(?:y|ies)|prosecuted)\b")
_BEFORE_QUESTION = re.compile(rf"^.*[.,] (?={AUXILIARIES} .*\?$)")
_VAGUE = frozenset("get need abl one usual also still may follow appli onli use automat".split())


def _plain(text: str) -> str:
    """In lower case, and for a question, without what the person says of themselves first."""
    return _BEFORE_QUESTION.sub("", " ".join(spelled_out(text).lower().split()))


def is_burden(text: str) -> bool:
    """Return whether a question or an outcome is about something that one has to do or pay."""
    return bool(_BURDEN.search(_plain(text)))


def is_relief(outcome: str) -> bool:
    """Return whether an outcome lets someone off, as "you do not need a permit" and "it is free" do."""
    plain = _plain(outcome)
    is_lifted = is_burden(plain) and is_negative(plain) and "must not" not in plain
    return is_lifted or bool(_RELIEF.search(plain) or _FOR_NOTHING.search(plain))


def is_welcome(text: str) -> bool:
    """Return whether an outcome, or Yes to a question, is good news: "you can", "you need not", "you are exempt"."""
    plain = re.sub(r"\([^()]*\)", "", _plain(text))
    plain = re.sub(r"\b(?:must|should) (?=not\b)", "can ", plain)
    # A "not" in a clause further on is about something else: "you can vote at a place that is not your own".
    main = (
        re.split(r"\b(?:who|which|that|because|even|whether|before|after)\b|(?<=\w{3} )(?=you (?:have|are)\b)", plain)[
            0
        ]
        or plain
    )
    is_unwelcome = bool(_BURDEN.search(main)) and not _RELIEF.search(main)
    return (is_unwelcome + is_negative(main) + bool(_DENIAL.search(main))) % 2 == 0


def is_remark(outcome: str, question: str) -> bool:
    """Return whether an outcome is about how much or how soon, where the question is about whether."""
    return any(not content_stems(words) & subject_stems(question) for words in _REMARK.findall(_plain(outcome)))


def answers_yes(outcome: str, question: str) -> bool:
    """Return whether the outcome, where it holds, answers the question with Yes."""
    return is_welcome(outcome) == is_welcome(question)


def bearing(outcome: str, question: str) -> tuple[bool, float]:
    """Return whether the outcome `answers_yes`, and its `relevance`."""
    return answers_yes(outcome, question), relevance(outcome, question)


def relevance(outcome: str, question: str) -> float:
    """Return how surely an outcome is what the question asks about, from 0 to 1."""
    plain, shared = _plain(outcome), _shared_share(outcome, question)
    if is_remark(outcome, question):
        return 0.0
    foreign = len(subject_stems(outcome) - subject_stems(question))
    if _ADVICE.match(plain) or (_is_sanction(plain) and not _SANCTION.search(question)):
        return 0.8 * shared * (foreign <= 2)
    is_general = bool(
        _ELIGIBILITY.search(plain) or _DENIAL.search(plain) or re.search(r"\b(?:can|will|must) not\b", plain)
    )
    is_general = is_general or (is_burden(question) and is_burden(outcome))
    score = 0.3 + 0.9 * shared + 0.45 * is_general + 0.3 * (not foreign) - 0.06 * min(4, max(0, foreign - 1))
    return max(UNRELATED, min(1.0, score))


def _is_sanction(plain: str) -> bool:
    return bool(_SANCTION.search(plain)) and not re.match(r"we (?:\w+ ){0,2}(?:cancel|waive|refund|reduce)\b", plain)


def subject_stems(text: str) -> set[str]:
    """Return the stems that say what a question or an outcome is about: not "get" or "apply"."""
    return content_stems(text) - _VAGUE


def _shared_share(outcome: str, question: str) -> float:
    asked = subject_stems(question)
    return len(asked & subject_stems(outcome)) / (len(asked) or 1)
