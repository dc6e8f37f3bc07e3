"""Cuts a chat message into sentences, and tells questions and small talk from the rest."""

import itertools
import re

from labeling.evidence.replies.clauses import bare_words
from segmenter.english.lexicon import AUXILIARIES, DETERMINERS, SUBJECTS
from segmenter.english.sentences import sentence_spans

_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")
_GREETING = r"(?:hi|hiya|hello|hey|dear|good (?:morning|afternoon|evening|day)|morning|afternoon|evening)"
_COURTESY = (
    rf"{_GREETING}(?: there| team| all| again)?|(?:many )?thanks(?: a lot| so much| very much| again| anyway)?|cheers"
    r"|thank you(?: so much| very much| anyway)?|ok|okay|great|good|perfect|lovely|brilliant|got it|i see|understood"
    r"|noted|alright|all right|oh|ah|please|excuse me"
)
_SMALL_TALK = re.compile(
    rf"(?:(?:{_COURTESY}|{_GREETING} \w+|(?:good)?bye|you are (?:very )?welcome|no (?:problem|worries)|take care"
    rf"|you too"
    r"|have a \w+ \w+|(?:kind |best )?regards|(?:thanks|thank you) for(?: \w+){1,6}|welcome(?: to(?: \w+){1,5})?"
    r"|(?:glad|happy) (?:to|i could) help|that (?:is all|is great|is helpful|helps|is a shame)|never mind|go ahead"
    r"|(?:is|would) that (?:be )?(?:ok|okay|alright|all right)|did you find (?:\w+ ){1,2}(?:helpful|useful)"
    r"|bear with me"
    r"|(?:no )?that is (?:all|it|everything)|no thanks|no thank you|(?:my name is|i am called) \w+"
    r"|(?:(?:yes|sure|of course) )?(?:i|we) can (?:help|check|look)(?: \w+){0,4}"
    r"|how (?:are you(?: doing)?|is it going)|(?:are you|is any(?:one|body)) (?:still )?there|(?:i am )?fine|today"
    r"|(?:how|what) (?:can|may) i (?:help|assist|do for)(?: you)?(?: with)?|(?:can|could) (?:you|someone"
    r"|i) help(?: me| you)?"
    r"|i (?:have|have got) a (?:quick )?question|(?:a )?quick question|(?:can|may) i ask (?:you )?(?:something"
    r"|a \w* ?question)"
    r"|i need (?:some )?(?:help|advice)|what is your question|what would you like to (?:know|ask)"
    r"|(?:is there )?anything else(?: \w+){0,7}|(?:can i help|do you need)(?: \w+){0,3} anything else"
    r"|(?:do you have )?any (?:other|more|further) questions|(?:does|did) that (?:help|make sense|answer your question)"
    r"|is that (?:all|everything|clear)|was (?:this|that) helpful|(?:one|just a) (?:moment|second)|let me (?:check|see)"
    r")(?: |$))+"
)
_LONGEST_FORMULA = 24
"""In words. Matching a longer run of greetings could take very long."""
_OFFER = re.compile(
    r"(?:would you like|do you want|do you need) (?:me|us|a link|the link|help|more)\b|shall (?:i|we)\b"
)
_LEAD_IN = re.compile(
    rf"(?:(?:{_COURTESY}|{_GREETING} \w+(?=,)|sure|right|first(?:ly)?|next|finally|lastly|also|so|now|then|sorry"
    r"|(?:just )?to (?:check|confirm)|(?:just )?(?:one|a) (?:more|last|quick) (?:question|thing)|(?:last"
    r"|quick) question"
    rf"|(?:can|may) i (?:just )?(?:ask|check))\s*[,:;!–—-]+\s*|(?:{_GREETING}(?: there)?|and|so|ok) (?=\w))+",
    re.IGNORECASE,
)
_SUBJECT = rf"(?:{SUBJECTS | DETERMINERS}|this|that|any\w*)"
_INVERTED = rf"(?:{AUXILIARIES})(?:n['’]?t)? {_SUBJECT}\b"
_OPENS_QUESTION = re.compile(
    rf"(?!have an? |do not |do it|do this|do that){_INVERTED}|(?:what|how|who|which|where"
    rf"|why)(?: \w+)? (?:{AUXILIARIES}) ",
    re.IGNORECASE,
)
_UP_TO_COLON = re.compile(rf"[^?:]{{0,60}}\b(?:know|ask|check|confirm|tell me|question)[:,] (?={_INVERTED})", re.I)
_INDIRECT = re.compile(
    r"\b(?:wonder(?:ing|ed)?|(?:like|want|wanted|need) to (?:know|check|ask|find out)|tell me|let me know|confirm)"
    r" (?:if|whether)\b(?! you (?:need|have|want) (?:any|more|further|help))",
    re.IGNORECASE,
)
_SECOND_QUESTION = re.compile(rf",? and(?: also)?,? (?={_INVERTED})(?!(?:have|has|had|do) (?:an?|the|any)\b)", re.I)
_STATEMENT_THEN_QUESTION = re.compile(
    r"((?:i|my|we|our|im)\b.*?)(?:\s*[,;:–—-]\s*(?:so |and |but )?| so | )"
    r"((?:can|could|do|am|will|would|should|must) (?:i|we)\b.*|(?<=[,;:–—-] )(?:is|are|does|can|will) .*\?)",
    re.IGNORECASE,
)


def sentences_of(text: str) -> list[str]:
    """Return a message's sentences. A list that finishes a question, after its colon, stays with it."""
    text = re.sub(r"(?<!\*)\*\*(?=\S)|(?<=\S)\*\*(?!\*)", "", text)
    text = re.sub(r" ?\((?:yes|y) ?(?:/|or) ?(?:no|n)\)", "", text, flags=re.IGNORECASE)
    lines = _with_lists_joined([line.strip() for line in text.split("\n") if line.strip()])
    return [sentence for line in lines for sentence in _sentences_in(line)]


def _sentences_in(line: str) -> list[str]:
    """A remark in brackets stays with the sentence before it."""
    starts = [start for start, _ in sentence_spans(line, is_chat=True) if not start or line[start] != "("]
    return [line[start:end].rstrip() for start, end in itertools.pairwise([*starts, len(line)])]


def _with_lists_joined(lines: list[str]) -> list[str]:
    joined: list[str] = []
    for is_list, group in itertools.groupby(lines, key=lambda line: bool(_LIST_MARK.match(line))):
        items = [_LIST_MARK.sub("", line) for line in group]
        has_lead_in = is_list and joined and re.search(r":$|(?:following|these)\b[^.?]*\?$", joined[-1])
        if has_lead_in and not any(_OPENS_QUESTION.match(item) for item in items):
            mark = "?" if is_question(_sentences_in(joined[-1])[-1]) else "."
            joined[-1] = f"{joined[-1][:-1]}: {'; '.join(item.rstrip('.,;?') for item in items)}{mark}"
        else:
            joined += items
    return joined


def is_small_talk(sentence: str) -> bool:
    """Whether a sentence only greets, thanks, offers help or says goodbye."""
    words = bare_words(sentence)
    is_formula = words.count(" ") < _LONGEST_FORMULA and _SMALL_TALK.fullmatch(words)
    return not words or bool(is_formula or _OFFER.match(bare_words(without_lead_in(sentence))))


def without_lead_in(sentence: str) -> str:
    """Return a sentence without an opening such as "Hi," or "Thanks, and"."""
    lead_in = _UP_TO_COLON.match(sentence) or _LEAD_IN.match(sentence)
    rest = sentence[lead_in.end() :] if lead_in else ""
    return rest[0].upper() + rest[1:] if rest else sentence


def is_question(sentence: str) -> bool:
    """Whether a sentence asks something, with or without its mark."""
    is_marked = re.search(r"\?[\W]*(?:\(.*\)\W*)?$", sentence)
    return bool(is_marked or _INDIRECT.search(sentence) or _OPENS_QUESTION.match(without_lead_in(sentence)))


def separate_questions(sentence: str) -> list[str]:
    """Return the two questions in "Are you over 60 and do you rent?", or else the sentence alone."""
    first, *rest = _SECOND_QUESTION.split(sentence)
    if not rest or not _OPENS_QUESTION.match(first):
        return [sentence]
    return [f"{part[0].upper()}{part[1:].rstrip('?')}?" for part in (first, *rest)]


def statement_and_question(sentence: str) -> tuple[str, str] | None:
    """Return the two halves of "I'm 70, can I apply?", if a sentence has that form."""
    halves = _STATEMENT_THEN_QUESTION.fullmatch(sentence)
    if not halves or _INDIRECT.search(halves[1]) or len(halves[1].split()) < 2:
        return None
    return f"{halves[1]}.", halves[2][0].upper() + halves[2][1:]
