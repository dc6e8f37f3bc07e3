"""Reads a reply that says yes or no in so many words. It needs no model."""

import re
from typing import NamedTuple

from labeling.evidence.replies.clauses import PRONOUNS, bare_words, clauses_of
from labeling.evidence.replies.fragments import fragment_answer
from labeling.evidence.replies.question import NEGATION, Question
from segmenter.english.lexicon import AUXILIARIES
from segmenter.english.words import content_stems

_YES = (
    r"yes+|yea+h*|yeh|yah?|ye|yep+|yup+|yip|aye|yas|yessir|affirmative|uh huh|m+ ?h+m+|yse|eys|ys|yesh|yeha|yaeh"
    r"|yas+|yeap|yupp"
)
_NO = r"no+e?|nope+|nah+|naw|nay|negative|nuh uh|uh uh|nop[a-z]?|npoe|nno"
_AGREES = re.compile(
    r"(?:(?:that|this|it) (?:is|would be) |you are )?(?:quite |absolutely |exactly |very )?"
    r"(?:correct|right|true|the case|accurate|spot on)|that is (?:me|us|it|so)|exactly|precisely|confirmed|i confirm"
    r"|agreed|you (?:have )?got it|guilty(?: as charged)?|bingo"
)
_DISAGREES = re.compile(
    r"(?:(?:that|this|it) is |you are )?(?:incorrect|wrong|false|untrue|not (?:correct|right|true|the case|so))"
    r"|(?:that is )?not (?:me|us|in my case)|(?:quite )?the opposite|on the contrary|far from it"
)
_EMPHASIS = "absolutely|definitely|certainly|of course|sure|indeed|totally|obviously|naturally|clearly|really|still"
_SAYS_YES = re.compile(
    rf"(?:(?:{_YES}|{_EMPHASIS}|most|very much(?: so)?|for sure|sure thing|you bet|100%|without (?:a )?doubt"
    rf"|no doubt(?: about (?:it|that))?|no question(?: about it)?|i (?:fear|should say) so"
    r"|by all means|always|all the time|every (?:day|time|week)|y|ofc|defo|course)(?: "
    r"|$))+(?<!still)(?<!really)(?<!most)"
)
_SAYS_NO = re.compile(
    rf"(?:(?:{_NO}|(?:{_EMPHASIS}) (?:not|no)|not(?: at all| really| a chance| once| ever| one| a single one| a bit"
    r"| in the (?:least|slightest)| remotely| even close| by a long shot)?|no (?:way|chance|such luck)|nowhere near"
    r"|not (?:as such|exactly)|by no means|n"
    r"|never(?: ever| have| been| had one| did)?|none(?: at all| whatsoever| of (?:those|these|them|the above))?"
    r"|neither(?: of (?:those|these|them|us))?|nothing(?: like that| at all| of the (?:kind|sort))?|i wish"
    r"|if only)(?: |$))+"
)
_OPENS_WITH = re.compile(
    rf"(?:(?P<yes>{_YES})\b(?! (?:or|(?:and )?(?:{_NO}))\b| not| right$)|(?:nope|nah)\b(?! (?:{_YES})\b)"
    rf"|no(?= (?:{PRONOUNS}|my|our|not|never|just|only|none|nothing|sorry|the|its)\b)) ?"
)
_NOT_NOW = re.compile(
    r"(?:not|no) (?:anymore|longer|now|right now|at the moment|at present|currently|these days|at this (?:time|point))"
    r"|(?:i|we|it|he|she|they) used to(?: be)?"
)
_NOT_YET = re.compile(r"not (?:just |quite |as )?yet|not so far")
_NO_TROUBLE = re.compile(r"(?:no|not a) (?:problem|probs?|worries|trouble|bother|issue)(?: at all)?")
_WILLING = re.compile(r"ok|okay|alright|all right|fine|(?:that|it) is fine|will do|can do|gladly|happy to|go ahead")
_REQUEST = r"^(?:can|could|will|would) you|(?:able|willing|happy|prepared) to"
_PAPERS = r"^(?:do|have) you (?:still )?(?:have |got )?(?:\w+ ){0,3}(?:receipt|proof|id|passport|copy)"
_OF_SEVERAL = r"you (?:both|all|and your)|(?:both|all|each) of you"
_AT_HAND = re.compile(
    r"\b(?:(?:it is|they are) (?:right )?(?:here|in my|with me|in front)|(?:got|have) (?:it|them|one))\b"
)
_HEDGE = re.compile(
    r"\b(?:(?:not|never) (?:\w+ )?(?:know|sure|certain|remember|recall)|unsure|uncertain|no (?:idea|clue)"
    r"|not (?:got )?(?:a clue|the (?:faintest|foggiest))|who knows|beats me|maybe|perhaps|possibly|probably|might"
    r"|may (?:be|have|do)|could be|depends|i (?:do not )?(?:think|believe|guess|suppose|reckon|assume|hope|doubt)"
    r"|(?:guess|think|suppose|hope) (?:so|not)|hopefully|presumably|apparently|(?:un)?likely|(?:pretty|fairly) sure"
    r"|(?:kind|sort) of$|kinda|sorta|yes and no|as far as i|not that i|(?:need|have|got) to (?:check|ask|look|find out)"
    r"|where (?:do|can|would) i find|how (?:do|would|can) i (?:know|tell|check|find)|(?:let me"
    r"|i will) (?:\w+ ){0,2}(?:check|ask|look|see|find out|get back)|(?:rather|prefer) not|hard to (?:say"
    r"|tell)"
    r"|(?:can|could) not (?:say|tell)|no comment|your business|not (?:\w+ )?(?:decided|checked|understand)|undecided"
    r"|i forg[eo]t$|hang on|hold on|one (?:moment|sec\w*)|not necessarily|not always|not applicable|^n a$"
    r"|^(?:sometimes|partly|partially|occasionally|almost|nearly|skip|pass|unknown)$)\b"
)
_ASKS_BACK = re.compile(
    rf"(?:what|why|how|which|who) (?:{AUXILIARIES}|counts)\b|(?:does|do|is|would) (?:(?:that|you) |.+ count$)"
)
_ADVERBS = rf"(?:(?:{_EMPHASIS}|most|both|all|already|always|just) )*"
_ECHO = re.compile(
    rf"(?:(?:{_EMPHASIS}) )?(?:(?P<subject>{PRONOUNS}) |(?<=sure )){_ADVERBS}(?P<never>never |no longer )?"
    rf"(?P<auxiliary>{AUXILIARIES})(?: (?:{_EMPHASIS}))?(?P<denied> not| never)?"
    rf"(?: (?:{_YES}|{_NO}|indeed|anymore|yet|at all|already|been|be|one))*"
)
_SAME_TENSE = [{"am", "is", "are"}, {"was", "were"}, {"do", "does", "have", "has"}, {"did", "had"}, {"can", "could"}]
_TAKES_BACK = re.compile(r"\b(?:used to|anymore|no longer|lost|expired|until|not yet|will be|next|soon|if|unless)\b")
_TAKES_IT_BACK = re.compile(
    rf"(?i)(?<=\S)\W+(?:(?:i meant?|(?:scratch|ignore) that|or rather|make that|correction|i lied|tell a lie)\W+"
    rf"|(?:sorry|oops|whoops|wait|actually)\W+(?=(?:{_YES}|{_NO})\b(?! (?!{PRONOUNS}\b|not\b|sorry\b)\w)))"
)
_ZERO = re.compile(r"(?:none|nothing)(?: at all| whatsoever)?")
_LONGEST_FORMULA = 60
"""In characters. Matching a longer run of "no"s could take very long."""
_EMPTY = set("still current alreadi ever never yet anymor got get one inde definit realli none longer".split())


def is_hedged(reply: str) -> bool:
    """Whether a reply says that the person is unsure, or will not say."""
    return any(_HEDGE.search(text) for text in [bare_words(reply), *clauses_of(reply)])


def asks_back(reply: str) -> bool:
    """Whether a reply holds a question of the person's own."""
    return "?" in reply or any(_ASKS_BACK.match(clause) for clause in clauses_of(reply))


class Stated(NamedTuple):
    """What the clauses of a reply say of the question as it is written."""

    answers: set[bool | None]
    """None stands for an ambiguous one."""
    is_whole: bool
    """Whether no clause says anything else."""


def stated_answers(question: Question, reply: str, has_values: bool = False) -> Stated:
    """Return the answers in a reply's plain words. After a correction, as in "Yes sorry I mean no", the last counts.

    "No" to "Are you not a student?" is ambiguous, while "No, I'm not" makes the question true. Where the reply
    `has_values` for a limit, "none" is one of them and no answer.
    """
    *taken_back, last = _TAKES_IT_BACK.split(reply)
    if taken_back and (corrected := stated_answers(question, last, has_values)).answers:
        return corrected
    clauses = [clause for clause in clauses_of(reply) if not (has_values and _ZERO.fullmatch(clause))]
    if len(clauses) > 1 and clauses[0] in ("right", "ok", "okay", "sure"):  # These may only acknowledge the question.
        acknowledged = _answers_in(question, clauses[1:])
        if acknowledged.answers or clauses[0] != "sure" or NEGATION.search(" ".join(clauses[1:])):
            return acknowledged
    return _answers_in(question, clauses)


def _answers_in(question: Question, clauses: list[str]) -> Stated:
    particles, agreements = set(), set()
    facts: set[bool | None] = set()
    for clause in clauses:
        if _AGREES.fullmatch(clause) or _DISAGREES.fullmatch(clause):
            agreements.add(bool(_AGREES.fullmatch(clause)))
        elif clause == "none" and question.has("no"):
            facts.add(False)
        elif len(clause) < _LONGEST_FORMULA and (_SAYS_NO.fullmatch(clause) or _SAYS_YES.fullmatch(clause)):
            particles.add(not _SAYS_NO.fullmatch(clause))
        else:
            if opener := _OPENS_WITH.match(clause):
                particles.add(bool(opener["yes"]))
            if rest := re.sub(r"^but ", "", clause[opener.end() if opener else 0 :]):
                facts.add(_fact(question, rest))
    is_whole = None not in facts
    facts.discard(None)
    if question.has("mind|object") and clauses in (["not at all"], ["of course not"], ["i do not mind"]):
        return Stated({False}, True)
    if question.has("mind|object") or question.expects_yes:
        return Stated({None} if particles | facts | agreements else set(), is_whole)
    if question.is_negative:
        return Stated({not fact for fact in facts} | agreements or ({None} if particles else set()), is_whole)
    answers: set[bool | None] = particles | facts | agreements
    if len(answers) == 1 and _is_qualified(question, clauses, True in answers):
        return Stated({True, False}, is_whole)
    if not answers and _is_willing(question, clauses):
        return Stated({True}, len(clauses) == 1)
    return Stated(answers, is_whole)


def _fact(question: Question, clause: str) -> bool | None:
    """What a clause says of the question's statement, with any negation taken out of that statement."""
    is_about_now = question.auxiliary in ("am", "is", "are", "do", "does", "can") or question.has(
        "^ha(?:ve|s) \\w+ got"
    )
    if _NOT_NOW.fullmatch(clause):
        return False if is_about_now and not question.has("ever|or") else None
    if _NOT_YET.fullmatch(clause):
        return None if question.has("will|would|going to|plan\\w*|intend\\w*|expect\\w*") else False
    if echo := _ECHO.fullmatch(clause):
        verbs = {echo["auxiliary"], question.auxiliary}
        is_same_tense = len(verbs) == 1 or not question.auxiliary or any(verbs <= tense for tense in _SAME_TENSE)
        is_same_tense |= verbs == {"did", "have"} and not echo["denied"] and question.auxiliary == "have"
        is_same_tense &= verbs != {"do", "have"} or question.auxiliary == "have" or question.has("have")
        is_same_tense |= echo["auxiliary"] == "can" and question.has("able to")
        holds = not (echo["never"] or echo["denied"])
        # "I'm not" leaves "you or your partner" open, and "I am" leaves "you both" open.
        is_whole = echo["subject"] in ("we", "they") or not question.has(_OF_SEVERAL if holds else "you or")
        return holds if is_same_tense and is_whole and _is_same_subject(question, echo["subject"]) else None
    by_fragment = fragment_answer(question, clause)
    return _restated(question, clause) if by_fragment is None else by_fragment


def _is_same_subject(question: Question, subject: str | None) -> bool:
    return subject is None or (subject in ("i", "we")) == (question.subject == "you")


def _restated(question: Question, clause: str) -> bool | None:
    """What a clause that uses the question's own words, and no others, says: "I don't have a car"."""
    if re.search(r"\d", question.words + clause) or (_TAKES_BACK.search(clause) and not NEGATION.search(clause)):
        return None
    asked, said = _content(question.words), _content(clause)
    negations = len(NEGATION.findall(clause))
    opening = clause.partition(" ")[0]
    is_same_tense = _tense(clause) == _tense(question.words) or opening == "no"
    if not said or not said <= asked or negations > 1 or not is_same_tense:
        return None
    if re.fullmatch(f"{PRONOUNS}|my|our", opening) and not _is_same_subject(question, opening):
        return None
    if said == asked and len(NEGATION.findall(question.words)) == question.is_negative:
        return not negations if _relations(clause) == _relations(question.words) else None
    is_denied_in_part = negations and question.subject == "you" and re.search(r"\b(?:any|no|never|one)\b", clause)
    return False if is_denied_in_part and not question.has("or") and not NEGATION.search(question.words) else None


def _content(text: str) -> set[str]:
    return content_stems(text) - _EMPTY


def _tense(text: str) -> set[str]:
    marks = {"past": "was|were|did|had", "future": "will|would", "able": "can|could", "bound": "must|should"}
    return {tense for tense, verbs in marks.items() if re.search(rf"\b(?:{verbs})\b", text)}


def _relations(text: str) -> list[str]:
    """The small words that change what the same content words mean: "paid by" and "paid to"."""
    return re.findall(r"\b(?:to|from|by|for|with|me|us)\b", re.sub(r"\b(to|from|by|for|with) you\b", r"\1 me", text))


def _is_qualified(question: Question, clauses: list[str], answer: bool) -> bool:
    """Whether what follows a "but" may undo the answer: "Yes, but I lost it"."""
    contrasts = [i for i, clause in enumerate(clauses) if i and re.match(r"(?:but|although|except)\b", clause)]
    rest = " ".join(clauses[contrasts[0] :]) if contrasts else ""
    if answer:
        return bool(_TAKES_BACK.search(rest) or re.search(r"\b(?:used to|if i|if you|if it)\b", " ".join(clauses)))
    return bool(rest) and question.has("or|ever|anyone")


def _is_willing(question: Question, clauses: list[str]) -> bool:
    """Whether "no problem" or "OK" grants a request. To "Do you have debts?" it is no yes."""
    if not clauses or NEGATION.search(" ".join(clauses[1:])) or any(c.startswith("but") for c in clauses):
        return False
    if _NO_TROUBLE.fullmatch(clauses[0]):
        is_at_hand = question.has("have|got|with you|to hand|possession") and _AT_HAND.search(" ".join(clauses[1:]))
        return question.has(_REQUEST) or question.has(_PAPERS) or bool(is_at_hand)
    return len(clauses) == 1 and bool(_WILLING.fullmatch(clauses[0])) and question.has(_REQUEST)
