"""Reads a verdict, and keeps it only if the rest of the message is accounted for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from labeling.evidence.replies.clauses import bare_words, clauses_of, plain_text
from labeling.evidence.replies.question import NEGATION, Question
from labeling.evidence.verdicts.stated import as_asked, asks_right, stated_answers
from segmenter.english.lexicon import AUXILIARIES, IF, MODALS, SUBJECTS
from segmenter.english.words import content_stems

UNSURE = "unsure"
"""The verdict of a message that hedges, sets a condition, says both, or says more than can be accounted for."""

_HEDGE = re.compile(
    r"\b(?:might|may (?:be|not|still|qualify|need|have)|could (?:be|still|qualify)|maybe|perhaps|possibly|probably"
    r"|(?:un)?likely|depend\w*|not (?:sure|certain|know)|not (?:\w+ )?(?:say|tell|confirm|guarantee)|i think|whether)\b"
)
_CONDITION = re.compile(
    rf"\b(?:{IF}|unless|once|until|when|assuming|suppos\w+|subject to|as soon as|as of|otherwise)\b"
)
_LEANS_BACK = re.compile(r"\b(?:then|would)\b")
"""As in "Move to Leeds. Then you qualify", where the verdict holds only if what came before does."""
_CONTRAST = re.compile(r"(?<!sorry )(?<!afraid )\b(?:but|however|(?:al)?though|except|yet|actually|wait)\b")
_LATER = re.compile(r"\b(?:(?:at|from|in|on|by|over|under) \d|after|before)")
_REGRET = re.compile(r"\b(?:unfortunately|sadly|sorry|afraid|regrettably|alas)\b")
_RESTRICTION = re.compile(r"\b(?:only|must|too \w+|exclude\w*|disqualif\w+|rule[sd]? (?:\w+ )?out|requires?)\b")
_BARS = re.compile(r"\b(?:only (?:for|open|available)|too \w+|(?:is|are) excluded|disqualifies|rules you out)\b")
_IRRELEVANT = re.compile(
    r"\bcan only (?:help with|answer) questions (?:about|on)|^irrelevant\b|\b(?:question|that"
    r"|this) is (?:not (?:related|relevant) to|unrelated to|irrelevant|outside the scope)"
    r"|\b(?:rules?|policy|guidance|page|text) (?:does|do) not (?:(?:say anything about|mention|address)(?P<topic>.*)"
    r"|cover (?:that|your) question)"
    r"|\b(?:nothing to do with|not relevant to) (?:this|these|the|your) (?:rules?|policy|guidance|question)"
)
_PARTICLE = re.compile(
    r"^(?:the (?:short )?answer is )?(?:(?P<yes>yes|yep|yeah)|no|nope|not$)"
    rf"(?: (?={SUBJECTS | {'that', 'your'}}\b)|$)"
)
_OPENS_CLAUSE = re.compile(rf"\b(?=(?:as|since|so|which means|and) {SUBJECTS | {'your'}}\b)")
_REASON = re.compile(r"(?:because|since|as|given) ")
_LEAD_IN = re.compile(
    r"\b(?:(?:based on|from|given) (?:what you(?: have)? (?:told \w+|said|say)|your answers?|th(?:at|is))"
    r"|in (?:that|this|your) case|(?:the )?(?:good|great|bad) news(?: is)?|congratulations|then|therefore"
    r"|(?:i am (?:pleased|happy|glad) to|i can) (?:say|confirm|tell you)|no (?:problem|worries)|of course|good luck"
    r"|(?:that|this|which) means|absolutely|sorry about that"
    r"|(?:i )?hope (?:that|this) helps|(?:according to|under) (?:the|this|these) (?:rules?|policy|guidance))\b"
)
_PRACTICAL = re.compile(
    r"(?:to (?:apply|claim) |(?:the|your) next step is to )?(?:please |you can |just |feel free to )?"
    r"(?:call|contact|email|phone|visit|ask|apply|claim|see|let (?:us|me) know|(?:fill in|complete) the (?:\w+ )?form)"
    r"(?: (?:us|me|online|here|now|today|again|our \w+)){0,3}(?: (?:on|at|by|using) .*| for (?:more|other) \w+)?"
    r"|(?:it|this|that|payments?|a decision) (?:\w+ )?(?:takes?|arrives?) (?:\w+ ){0,4}(?:days?|weeks?|months?)"
    r"|(?:i|we) (?:will|have) (?:send|sent|post|posted|email|emailed) (?:you )?(?:it|(?:the|a|your) \w+)(?: to you)?"
    r"|(?:i|we) will be in touch|here is (?:the|a) (?:link|form)|you do not need to do anything else|sent|done"
    r"|(?:please )?bring (?:proof|id|your)(?: \w+){0,3}|it costs \W?\d[\d., ]*"
    r"|great|good|perfect|ok|okay|right|i see"
)
_AFTER_REFUSAL = re.compile(
    r"you (?:can|could|may|might) .*\b(?:(?:an)?other \w+|instead)"
    r"|(?:i am )?sorry (?:to disappoint(?: you)?|(?:that )?i (?:can|could) not (?:help|be of more help)(?: you)?)"
)
_OFFER_OF_HELP = re.compile(r"\bif you (?:need|have|want) (?:any|more|further|help|us)\w*(?: \w+){0,2}$")
_NAME = re.compile(r"(?<=news), [A-Z]\w+(?=[,:.!])")
_VERDICT_WORDS = (
    "eligible ineligible entitled qualify allowed permitted able get claim receive apply need required exempt offer "
    "give issue meet satisfy all both every criteria requirement condition one full therefore still indeed currently "
    "definitely certainly absolutely fully now never longer"
)


class Context(NamedTuple):
    """What came before a message."""

    known: str = ""
    """What has been asked and told, which the message may repeat."""
    verdict: str | None = None
    """An earlier one, which the message may take back."""
    after_side_question: bool = False
    """Whether the person has just asked something else, which a bare yes or no then answers."""
    is_prompted: bool = False
    """Whether the writer was told to reply Yes or No, so that neither is a mere acknowledgement."""


_NOTHING_BEFORE = Context()


def read_verdict(question: str, sentences: Sequence[str], context: Context = _NOTHING_BEFORE) -> str | None:
    """Return `yes`, `no`, `irrelevant` or `UNSURE` for the statements of one message, or None if they give no verdict.

    "You don't need one" is no to "Do I need a permit?", and no verdict on "Can I park here?".
    """
    asked, whole = as_asked(question), bare_words(" ".join(sentences))
    clauses = [_clauses(sentence) for sentence in sentences]
    stated = [stated_answers(asked, each) for each in clauses]
    particles = [set() if context.after_side_question else _particles(each) for each in clauses]
    answers = set().union(*stated, *particles)
    if irrelevant := next(filter(None, (_IRRELEVANT.search(bare_words(each)) for each in sentences)), None):
        topic = content_stems(irrelevant["topic"] or "")
        is_off_topic = bool(topic) and topic.isdisjoint(content_stems(f"{question} question"))
        goes_on = _CONTRAST.search(whole) or re.search(r"\b(?:so|therefore) (?:you|it|that)\b|\bunless\b", whole)
        return UNSURE if answers or is_off_topic or goes_on else "irrelevant"
    if not answers:
        if context.verdict not in ("yes", "no"):
            return UNSURE if _HEDGE.search(whole) else None
        account = _Account(asked, context.verdict == "yes", True, context.known)
        return None if all(map(account.covers, sentences)) else UNSURE
    if len(answers) > 1 or ((asked.is_negative or asked.is_open) and not context.is_prompted):
        return UNSURE
    account = _Account(asked, answers.pop(), any(stated) or context.is_prompted, context.known)
    # What comes before a stated verdict cannot take it back, though it can make it a supposition.
    first = next(i for i in range(len(sentences)) if stated[i] or particles[i]) if any(stated) else 0
    if _LEANS_BACK.search(bare_words(sentences[first])):
        first = 0
    before = bare_words(" ".join(sentences[:first]))
    if _HEDGE.search(before) or _CONDITION.search(before) or not all(map(account.covers, sentences[first:])):
        return UNSURE
    return "yes" if account.answer else "no"


def _clauses(sentence: str) -> list[str]:
    parts = (
        part
        for clause in clauses_of(_LEAD_IN.sub(",", plain_text(_NAME.sub("", sentence))))
        for part in _OPENS_CLAUSE.split(clause)
    )
    return [clause for part in parts for clause in clauses_of(part) if clause != "but"]


def _particles(clauses: list[str]) -> set[bool]:
    return {bool(match["yes"]) for clause in clauses if (match := _PARTICLE.match(clause))}


class _Account(NamedTuple):
    """Tells what can stand beside one answer and leave it as it is."""

    asked: Question
    answer: bool
    is_firm: bool
    """Whether the answer is more than a bare yes or no, which may only acknowledge what the person said."""
    known: str

    def covers(self, sentence: str) -> bool:
        """Whether each clause gives the answer, a reason for it or a practical step."""
        words = _OFFER_OF_HELP.sub("", bare_words(sentence)).strip()
        if _CONDITION.search(words) or _CONTRAST.search(words):
            return False
        is_refusal = not self.answer and asks_right(self.asked)
        if self.is_firm and (_PRACTICAL.fullmatch(words) or (is_refusal and _AFTER_REFUSAL.fullmatch(words))):
            return True
        is_bad_news = _REGRET.search(words) or _RESTRICTION.search(words)
        if _HEDGE.search(_LEAD_IN.sub("", words)) or (self.answer and is_bad_news and asks_right(self.asked)):
            return False
        return all(
            self._covers_clause(_PARTICLE.sub("", clause.removeprefix("but "), 1)) for clause in _clauses(sentence)
        )

    def _covers_clause(self, clause: str) -> bool:
        if not clause or (self.is_firm and (_REASON.match(clause) or _PRACTICAL.fullmatch(clause))):
            return True
        denials, usual = len(NEGATION.findall(clause)), content_stems(_VERDICT_WORDS)
        topic = content_stems(self.asked.words) - usual
        # "Can I apply?" leaves it to the answer to say for what.
        new = content_stems(clause if topic else re.sub(r" the \w+$", "", clause)) - topic - usual
        if stated_answers(self.asked, [clause]):
            # A sum may be named, but an age or a date, as in "you qualify at 65", puts the answer off.
            is_now = not _LATER.search(clause)
            return is_now and denials <= (not self.answer) and all(stem[0].isdigit() for stem in new)
        if self._echoes_question(clause) and not new:
            return denials == (not self.answer)
        bars = (_RESTRICTION if self.is_firm else _BARS).search(clause) and not clause.startswith("only ")
        if not self.answer and asks_right(self.asked) and not denials and bars:
            return True
        return (self.is_firm or clause.startswith("because ")) and self._repeats_fact(clause.removeprefix("because "))

    def _echoes_question(self, clause: str) -> bool:
        """As "we will fit one for free" and "it is" do. "You are a student" does not echo "Can I get it?"."""
        opening = re.match(rf"(?:{SUBJECTS}|(?:your|the) \w+) ({AUXILIARIES}\b)?", f"{clause} ")
        shares_words = bool(content_stems(clause) & content_stems(self.asked.words))
        verb = opening and opening[1]
        is_same_verb = verb == {"am": "are", "could": "can"}.get(self.asked.auxiliary, self.asked.auxiliary)
        return bool(opening) and (is_same_verb or (shares_words and verb in ("can", "will")))

    def _repeats_fact(self, clause: str) -> bool:
        """Whether it says only what is known of the person, and sets no duty or outcome."""
        stems = content_stems(clause)
        is_fact = not re.search(rf"\b(?:{MODALS}|needs?|ha(?:ve|s) to|(?:in)?eligible|entitled|qualify)\b", clause)
        is_personal = re.match(rf"(?:{SUBJECTS}|your|{AUXILIARIES})\b", clause)
        return bool(is_fact and is_personal and stems) and stems <= content_stems(self.known)
