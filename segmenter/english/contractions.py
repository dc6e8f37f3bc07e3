"""Contractions, spelled out."""

import re

FULL_FORMS = {
    "n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would",
    "ca": "can", "wo": "will", "sha": "shall",
}  # fmt: skip
"""By the parts that `words_in` cuts a contraction into. "'s" may be a possessive, so it is not here."""

LOST_APOSTROPHE = re.compile(
    r"(?i)\b(?:(?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|must|need)n(?=t\b)"
    r"|(?:you|they)(?=(?:re|ve|ll)\b))"
)
"""What stands before the apostrophe that "dont" or "youre" lacks."""

_CONTRACTION = re.compile(
    r"(?i)\b(?P<clipped>ca|wo|sha)(?=n['’]t\b)|\b(?P<can>can)(?=not\b)|(?P<ending>n['’]t|(?<=\w)['’](?:m|re|ve|ll|d))\b"
)
_HAS = re.compile(r"(?i)\b(it|he|she|there|that)['’]s(?= got\b)|['’]s(?= been\b)")
_IS = re.compile(r"(?i)\b(it|he|she|there|that|what)['’]s\b")


def full_form(word: str) -> str:
    """Return "are" for "'re", and any other word in lower case as it is."""
    return FULL_FORMS.get(word.replace("’", "'"), word)


def spelled_out(text: str) -> str:
    """Return the text without contractions: "you don't" and "you dont" give "you do not"."""
    text = _CONTRACTION.sub(_in_full, LOST_APOSTROPHE.sub(r"\g<0>'", text))
    return _IS.sub(r"\1 is", _HAS.sub(r"\1 has", text))


def _in_full(part: re.Match[str]) -> str:
    return " " * bool(part["ending"]) + full_form(part[0].lower()) + " " * bool(part["can"])
