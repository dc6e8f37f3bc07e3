"""Counts the words and affixes that negate."""

import re
from collections.abc import Sequence

from segmenter.english.lexicon import EXCLUSIONS, LESS, MORE, NEGATIONS, NEGATIVE_PREFIXES
from segmenter.english.words import Word

NEGATORS = (NEGATIONS | EXCLUSIONS) - {"nor"}
"""Each counts as one negation. "Nor" counts only where it stands alone."""
_NEGATING_PAIRS = frozenset(
    {("other", "than"), ("apart", "from"), ("fail", "to"), ("fails", "to"), ("failed", "to"), ("failing", "to")}
    | {("rather", "than"), ("instead", "of"), ("yet", "to"), ("anything", "but"), ("aside", "from"), ("save", "for")}
)
_NOT_NEGATING_PAIRS = frozenset({("not", "only"), ("not", "limited"), ("no", "."), ("no", "matter"), ("not", "just")})
_DENIALS = {
    "free": "of from", "clear": "of", "devoid": "of", "absenc": "of", "exempt": "from", "exclud": "from",
    "bar": "from", "ban": "from", "prohibit": "from", "disqualifi": "from", "refrain": "from", "abstain": "from",
    "negat": "for", "refus": "to", "declin": "to", "neglect": "to", "failur": "to",
    "ceas": "", "stop": "", "lack": "", "quit": "",
}  # fmt: skip
"""Stems that deny what follows them, each with the words that must come next, if any."""


_NEGATION = re.compile(rf"(?<!\bat )\b{NEGATIONS}\b(?! (?:only|{MORE | LESS} than)\b)|n['’]t\b", re.IGNORECASE)


def is_negative(clause: str) -> bool:
    """Whether a word denies the clause. None does in "not only", "at no cost" or the limit "no more than 3"."""
    return bool(_NEGATION.search(clause))


def negations(words: Sequence[Word], other: Sequence[Word] = ()) -> int:
    """Count the negations in `words`, outside brackets. "Neither … nor" is one.

    An affix, or a phrase such as "free of", counts only if `other` has what it denies without it: "unpaid" is a
    negation beside "paid", and not alone.
    """
    other_forms = {word.form for word in other}
    kept = [word for word in words if word.form != "-"]
    forms = [word.form for word in kept]
    count = depth = 0
    is_denied = False
    for i, (before, form, after) in enumerate(zip(["", *forms], forms, [*forms[1:], ""], strict=False)):
        depth = max(0, depth + (form == "(") - (form == ")"))
        if depth or (form, after) in _NOT_NEGATING_PAIRS or ((before, form) == ("or", "not") and "whether" in forms):
            continue
        bare = {form.removeprefix(prefix) for prefix in NEGATIVE_PREFIXES if len(form) > len(prefix) + 3} - {form}
        is_prefixed = after in other_forms if form == "non" else form not in other_forms and bool(bare & other_forms)
        is_negator = form in NEGATORS or (form == "nor" and not is_denied)
        is_denied = is_denied or (is_negator and form not in ("unless", "except"))
        count += is_negator or (form, after) in _NEGATING_PAIRS or is_prefixed or _denies(kept, i, other)
    return count


def _denies(words: Sequence[Word], i: int, other: Sequence[Word]) -> bool:
    """As "free of debt", "debt-free" and "childless" do, where `other` speaks of debt or a child."""
    word, following = words[i], words[i + 1 : i + 5]
    if word.form == "out":  # Not "paid out of savings".
        is_jobless = [after.form for after in following[:2]] in (["of", "work"], ["of", "employment"])
        return is_jobless and all(other_word.form != "out" for other_word in other)
    if word.stem not in _DENIALS and not word.form.endswith("less"):
        return False
    other_stems = {other_word.stem for other_word in other if other_word.is_content}
    if word.stem in other_stems:
        return False
    if word.stem not in _DENIALS:
        return word.form[:-4] in other_stems
    if word.form == "free" and i and words[i - 1].stem in other_stems and not any(w.is_content for w in following[:2]):
        return True
    if word.form in ("stop", "cease") and i and words[i - 1].form in ("must", "should", "will", "may", "to"):
        return False  # That is an outcome.
    next_words = _DENIALS[word.stem].split()
    if not following or (next_words and following[0].form not in next_words) or following[0].form in ("and", "or", ","):
        return False
    return any(after.stem in other_stems for after in following)
