"""Chat text as plain clauses: "Nope, I DONT!!" is `no` and `i do not`."""

import re

from segmenter.english.contractions import spelled_out
from segmenter.english.lexicon import SUBJECTS

PRONOUNS = SUBJECTS | {"that", "this"}

_SPELLINGS = [
    (r"[’‘`´]", "'"),
    (r"👍|✅|✔|☑", ", yes, "),
    (r"👎|❌|✖", ", no, "),
    (r"🤷|🤔|\bidk\b|\bdunno\b", ", i do not know, "),
    (r"([a-z])\1{2,}", r"\1"),
    (r"\bain'?t\b", "am not"),
    # Where a rule text would mean another word, chat has lost an apostrophe.
    (r"\b(i(?=m\b|ve\b)|we(?=ve\b)|(?:that|there|he|she)(?=s\b))", r"\1'"),
    (r"\bits (?=not\b|an?\b|in\b|on\b|the\b|my\b|\W|\d)", "it is "),
    (r"\b(?:(?:i am|i'm) )?afraid so\b|\b(?:sadly|unfortunately) so\b", "yes"),
    (r"\bany more\b", "anymore"),
    (r"(?<=[a-z])-(?=[a-z])", " "),
]
_BREAK = re.compile(r"[,.](?!\d)|(?<!\d)[,.]|[;:!?()\n…–—]|\s-+\s|(?=\b(?:but|although|because|except)\b)")
_FILLERS = (
    r"well|oh|ah|u+[mh]+(?! (?:huh|uh))|e+r+m*|hm+|so|and|actually|honestly|to be honest|tbh|unfortunately|sadly"
    r"|luckily|fortunately|thankfully|happily|alas|regrettably|sorry(?: to say)?|i am sorry|(?:i am )?afraid|hi|hello"
    r"|hey|thanks|thank you|cheers|please|lol|haha|god|gosh|heck|hell|basically|currently|as it happens|mate|sir|madam"
    r"|now|right now|at the moment|at present|though|either|too|as well|wait|just checked|i just checked"
)
_AROUND = re.compile(rf"^(?:(?:{_FILLERS})(?: |$))+|(?<!not)(?: (?!so$|and$)(?:{_FILLERS})){{1,4}}$")


def plain_text(text: str) -> str:
    """Return `text` in lower case, with its contractions spelled out."""
    plain = text.lower()
    for pattern, spelling in _SPELLINGS:
        plain = re.sub(pattern, spelling, plain)
    return spelled_out(plain)


def bare_words(text: str) -> str:
    """Return the words of `plain_text`, with one space between them and no marks."""
    return " ".join(re.findall(r"[£$€]?\w+(?:[.,]\d+)*%?", plain_text(text)))


def clauses_of(reply: str) -> list[str]:
    """Return the `bare_words` of each clause, without fillers such as "well" and "I'm afraid"."""
    clauses = (_AROUND.sub("", bare_words(part)) for part in _BREAK.split(plain_text(reply)))
    return [clause for clause in clauses if clause]
