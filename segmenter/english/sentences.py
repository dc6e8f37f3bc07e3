"""Which stops of a paragraph end a sentence.

NLTK's Punkt decides most. Untrained, it takes an unknown abbreviation for a sentence's end, never ends one at a known
abbreviation or a letter, and needs a space after the stop, so those three cases are decided here.
"""

import functools
import itertools
import re
from typing import Any

from segmenter.english.lexicon import AUXILIARIES, SUBJECTS
from segmenter.units import Span, trim

_BEFORE_NAMES = frozenset(
    "e.g i.e eg ie mr mrs ms dr prof st vs v cf incl excl viz esp approx hon rt sgt capt lt mt messrs dept govt".split()
)
# As laws are cited. Some are words or names too, so they count only before a number or more of the citation.
_IN_CITATIONS = frozenset(
    "pub stat fed rev proc rul treas civ crim admin ann cal fla tex ill mich minn wis ariz colo conn gen supp cir "
    "comp const exec ord res subch subd subpt subsec amdt assn natl intl univ".split()
)
_ABBREVIATIONS = _BEFORE_NAMES | frozenset(
    "u.s u.k u.s.a u.s.c e.u d.c a.m p.m ph.d c.f.r s ss sec sect art para paras reg regs sch ch cl pt pp p no nos vol "
    "fig inc ltd co corp jr sr min max jan feb apr jun jul aug sep sept oct nov dec".split()
)
_BEFORE_NUMBERS = frozenset("rs re tel ext ref est app arts secs sched chap div par rule mar ca c avg amt".split())
_STARTERS = frozenset(
    "you your if the this these those it its they their we our he she there to a an all any each every only however "
    "otherwise when unless please see then apply in for but also anyone".split()
)
_LETTERED = re.compile(
    r"\b(?:part|schedule|class|band|plan|form|annex|appendix|category|type|group|grade|tier|zone|table|option|section"
    r"|level|title|vitamin|hepatitis) [a-z]$",
    re.IGNORECASE,
)
_STOPS = re.compile(r"[.?!][\"')\]]*(?P<gap>\s+|(?=[A-Z][a-z]|[AI] [a-z]))")
_NO_VOWELS = r"[A-Z]?[b-df-hj-np-tv-xz]+"
_CODE = re.compile(r"[A-Z]{1,3}[-/]?\d|[B-HJ-Z]\b")
_REST_OF_CITATION = re.compile(r"(?:(?:[A-Z][\w.']*|&) ){1,5}(?:§|(?:ch|art|sec|tit)\. \d)")
_CLAUSE_OPENER = re.compile(r",(?! \S+$)|[;:(]|\b(?:if|that|when|unless|and|or|which|where|because)\b", re.IGNORECASE)
_STRAIGHT_QUOTES = str.maketrans("‘’“”\xa0", "''\"\" ")


def sentence_spans(text: str, start: int = 0, end: int | None = None, is_chat: bool = False) -> list[Span]:
    """The (start, end) of each sentence in the paragraph `text[start:end]`.

    In chat, a sentence may begin without a capital.
    """
    paragraph = text[start:end].translate(_STRAIGHT_QUOTES)
    cuts = {0}
    if re.search(r"[.?!]\S{0,200}\s+\S", paragraph):  # One sentence needs neither NLTK nor its import.
        starts = (cut for cut, _ in _punkt().span_tokenize(paragraph) if cut and paragraph[cut - 1].isspace())
        cuts |= {cut for cut in starts if is_chat or not paragraph[cut].islower()}
    for stop in _STOPS.finditer(paragraph):
        is_end = _ends_sentence(paragraph, stop) if stop.end() < len(paragraph) else None
        if is_end is not None:
            (cuts.add if is_end else cuts.discard)(stop.end())
    return [trim(text, start + a, start + b) for a, b in itertools.pairwise([*sorted(cuts), len(paragraph)])]


def _ends_sentence(paragraph: str, stop: re.Match[str]) -> bool | None:
    """None leaves it to Punkt."""
    before, after = paragraph[max(0, stop.start() - 120) : stop.start()], paragraph[stop.end() : stop.end() + 80]
    word = re.split(r"[^\w.]", before.rpartition(" ")[2])[-1]
    lower, is_dot = word.lower(), stop[0][0] == "."
    is_initials = bool(re.fullmatch(r"(?:[a-z]{1,2}\.)*[a-z]", lower))
    is_cited = lower in _IN_CITATIONS and word[0].isupper()
    if is_dot and re.match(r"[\d§£$€₹]", after):
        is_short_form = re.fullmatch(_NO_VOWELS, word) and not re.search(r"\d ?\w+$", before)
        return False if lower in _ABBREVIATIONS | _BEFORE_NUMBERS or is_initials or is_short_form or is_cited else None
    if not after[0].isupper():
        return None
    is_capitalised = is_dot and word.istitle() and len(word) <= 6 and _first_word(after) not in _STARTERS
    if is_capitalised and _REST_OF_CITATION.match(after):
        return False
    if is_capitalised and is_cited and re.match(r"[A-Z]\w{0,5}\.|(?:Code|Laws?|Register|Order)\b", after):
        return False
    if is_dot and _CODE.match(after) and (lower in ("no", "nos", "ref") or re.fullmatch(_NO_VOWELS, word)):
        return False
    if is_dot and (lower in _ABBREVIATIONS or is_initials):
        if lower in ("e.g", "i.e", "eg", "ie", "cf", "v", "vs", "viz") and not _LETTERED.search(before):
            return False
        is_word = word.islower() and lower in ("art", "no")
        if is_word or _LETTERED.search(before) or (re.match(r"\w+\b(?!\.)", after) and _first_word(after) in _STARTERS):
            return True
        return (
            lower not in _BEFORE_NAMES
            and (lower in ("a.m", "p.m") or _is_whole_clause(before))
            and _opens_clause(after)
        )
    if stop["gap"]:
        return True if lower.isdigit() and is_dot and " " in before else None
    token = re.split(r"\s", before)[-1] + stop[0] + after.split()[0]
    return " " in before and not re.search(r"[@/=]|www\.|\.(?:com|org|gov|net|pdf|docx?)\b", token, re.IGNORECASE)


def _first_word(text: str) -> str:
    return re.split(r"\W", text)[0].lower()


def _is_whole_clause(before: str) -> bool:
    """Whether the clause so far has its verb, as "You must live in the U.S" has and "If the U.S" has not."""
    clause = _CLAUSE_OPENER.split(re.split(r"[.?!]\s", before)[-1])[-1]
    return not (AUXILIARIES | SUBJECTS).isdisjoint(re.findall(r"\w+", clause.lower()))


def _opens_clause(after: str) -> bool:
    """Whether a subject and its verb follow, as in "Dependants must"."""
    for word in after.split()[1:5]:
        if word in AUXILIARIES:
            return True
        if word in SUBJECTS or not word.isalnum() or word in ("and", "or", "that", "which", "who", "to", "if", "but"):
            break
    return False


@functools.cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS)
    return PunktSentenceTokenizer(parameters)
