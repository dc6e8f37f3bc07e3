"""What a passage's words show it to be: a heading, a lead-in, a rule or only a name."""

import re

from segmenter.english.lexicon import ABOVE, AUXILIARIES, BELOW, EXCLUSIONS, NEGATIONS, SUBORDINATORS

ADDRESS = re.compile(r"\S+://\S+|www\.\S+")
COPYRIGHT = re.compile(r"(?i)^\W*(©|copyright\b)|all rights reserved")
PAGE_OF = r"page \d+( of \d+)?"

_LONGEST_HEADING = 100
_LEAD_IN = re.compile(
    r"(?i)(:[*_\s]*|\b((all|any|one|both|either|each|more) of (the following|these)|as follows)\b[^.]*\.?)$"
)
_BAR = r"(?:not |in)eligible|not qualify|excluded|barred|(?:closed|restricted|not open|not available) to"
_BINDING = re.compile(rf"(?i)\b(must|shall|cannot|can['’]t|unless|{_BAR}|(can|may|eligible|qualify)\b.{{1,80}} if)\b")
_RULE_WORDS = (AUXILIARIES - {"may", "am"}) | NEGATIONS | EXCLUSIONS | SUBORDINATORS
_RULE = re.compile(
    rf"(?i:\b(?:{_RULE_WORDS}(?![.-])|{_BAR}|you|only|aged|eligible|required|at least|up to"
    rf"|{ABOVE | BELOW}(?: than)? \d+s?|or {ABOVE | BELOW})\b)|\bmay\b|n[’']t\b|[£$€%]"
)
_ABOUT_THE_SITE = re.compile(r"(?i)cookie|javascript|browser|password|(sign|log)(ged|ed)? ?in|copyright|©|subscri")
_PEOPLE = re.compile(
    r"(?i)\b(people|children|families|(\w*(owner|holder|ee)|tenant|carer|resident|pensioner|student|landlord|applicant"
    r"|claimant|member|worker|veteran|citizen|parent|adult|employer|customer|household)s(?<!fees))\b"
)
_PAPERS = re.compile(
    r"(?i)\b(handbook|manual|guid(e|ance|elines)|polic(y|ies)|leaflet|factsheet|terms|rules|regulations|agreement"
    r"|draft|confidential|internal|official|version|revised|issued|updated|printed|page|chapter|section)\b"
)
_BODIES = re.compile(r"(?i)\d|\b(council|trust|department|office|ministry|authority|agency|services?|ltd|inc|plc)\b")


def could_be_heading(text: str) -> bool:
    """Whether words that stand alone and stand out are short enough for a heading, and are no sentence or lead-in."""
    return len(text) <= _LONGEST_HEADING and "\n" not in text and bool(re.fullmatch(r".*[^\W\d].*[^.,;:!]", text))


def is_sentence(text: str) -> bool:
    """Whether words that are styled as a heading state something themselves, as a contract's clauses do."""
    is_stopped = text.endswith((".", ";", "!")) and len(text.split()) > 3
    return is_stopped or (len(text) > _LONGEST_HEADING and not text.endswith("?"))


def leads_in(text: str) -> bool:
    """Whether a paragraph introduces what follows it."""
    return bool(_LEAD_IN.search(text[-300:]))


def could_be_rule(text: str) -> bool:
    """Whether a line has a condition, a bar, a limit or a whole sentence, and is no topic such as "Who can apply"."""
    words = ADDRESS.sub("", text).strip()
    if COPYRIGHT.match(text) or re.fullmatch(r"(?i)(who|what|how|why) [^.:]*", words):
        return False
    return (words.endswith((".", ":", ";", "!")) and words.count(" ") > 1) or bool(_RULE.search(words))


def states_rule(text: str) -> bool:
    """Whether a passage says who must, may or cannot. Stricter than `could_be_rule`, which most menus would pass."""
    is_whole = text.rstrip().endswith((".", ":")) or re.search(rf"(?i)\b(is|are) ({_BAR})\b", text)
    return bool(is_whole and _BINDING.search(text)) and not _ABOUT_THE_SITE.search(text)


def could_be_condition(text: str) -> bool:
    """Whether a line could be a rule, or could say whom one is for, as "Tenants and carers" does."""
    return could_be_rule(text) or bool(_PEOPLE.search(text) and not _PAPERS.search(text))


def is_bar(text: str) -> bool:
    """Whether a line shuts someone out, as "Residents only" does."""
    return bool(re.search(rf"(?i)\b({_BAR}|only|not for)\b", text))


def is_name(text: str) -> bool:
    """Whether a line in a margin only says what the document is, or whose."""
    is_titled = not text.isupper() and not re.search(r"\b[a-z]{4}", text)
    is_named = is_titled or " " not in text or any(form.search(text) for form in (_PAPERS, _BODIES, COPYRIGHT, ADDRESS))
    return is_named and not could_be_condition(text)
