"""Where a clause comes apart, and how "and" and "or" join its pieces."""

import bisect
import re
from collections.abc import Sequence

from labeling.rulebook.formulas import Formula, joined
from segmenter.english.asking import TIME_FIRST
from segmenter.english.lexicon import AUXILIARIES, IF, SUBJECTS
from segmenter.english.verbs import (
    BASE_FORMS,
    has_verb,
    shares_subject,
    verb_index,
)
from segmenter.english.words import lower_words
from segmenter.units import Span

OPENS_CONDITION = rf"(?:only |but only )?(?:{IF}|when(?:ever)?|where|once|while)\b"
_JOINT = re.compile(r"(?:[,;] ?| )(?P<word>and|or|but)\b(?!/)|[,;](?= )", re.IGNORECASE)
OPENER = re.compile(rf"(?:[\s,;:(]|\b(?:and|or|but|either|both|also|{OPENS_CONDITION})\b(?!-))*", re.IGNORECASE)
_ASIDE = re.compile(r" [-–—] |,? \(?(?:for example|for instance|such as|e\.g\.)|, (?:including|which)\b", re.IGNORECASE)
_CLOSER = re.compile(r"(?:[\s,;:.–—-]|\b(?:and|or|either|both)\b|(?<= )\([^()]{12,}\))*$", re.IGNORECASE)
ANY = re.compile(
    r"\b(?:ways to|(?:one|any|1|either|none)(?: or more)? of|either|at least (?:one|1)|any (?:one|that))\b", re.I
)
ALL = re.compile(r"\b(?:all(?: \d| three| four)?(?: of| the| these|:)|both|each of)", re.IGNORECASE)
_OPENS_MORE = re.compile(f"{OPENS_CONDITION}|{ANY.pattern}|{ALL.pattern}", re.IGNORECASE)
_OPENS_LIST = re.compile(rf"\s*(?:{SUBJECTS}(?:\W\w+)?|{OPENS_CONDITION}|either|both) ?:", re.IGNORECASE)
_OR_ELSE = ", or"


def core(text: str, span: Span) -> Span:
    """Return the span without the connectives at its ends, and without examples and explanations."""
    opener = OPENER.match(text, *span)
    start, end = opener.end() if opener else span[0], span[1]
    asides = (aside.start() for aside in _ASIDE.finditer(text, start, end))
    end = next((place for place in asides if len(text[start:place].split()) > 1), end)
    if text.count(")", start, end) > text.count("(", start, end):
        end = text.rindex(")", start, end)
    closer = _CLOSER.search(text, max(start, end - 200), end)
    return start, max(start, closer.start() if closer else end)


def is_in_brackets(text: str, start: int, place: int) -> bool:
    """Return whether a bracket that opens after `start` is still open at `place`."""
    return text.count("(", start, place) > text.count(")", start, place)


def pieces_of(text: str, span: Span, unit_starts: Sequence[int]) -> list[tuple[str, Span]]:
    """Return each clause or predicate, with the word that joins it to the one before. A comma gives an empty word."""
    start, end = span
    aside = _ASIDE.search(text, start, end)
    limit = aside.start() if aside and not text[start:end].endswith(":") else end
    words, spans = [""], []
    time = TIME_FIRST.match(text, start, end)
    for joint in _JOINT.finditer(text, time.end() if time else start, limit):
        following = bisect.bisect_left(unit_starts, joint.start())
        opens_unit = following < bisect.bisect_right(unit_starts, joint.end() + 1)
        before, after = text[start : joint.start()], text[joint.end() : end]
        # The "and you:" that opens a list is no unit, since it states nothing.
        is_cut = (opens_unit or _OPENS_LIST.fullmatch(after)) and not is_in_brackets(text, start, joint.start())
        if is_cut and _stands_alone(before, after):
            spans.append((start, joint.start()))
            start, word = joint.end(), (joint["word"] or "").lower()
            is_set_off = joint[0][0] in ",;" or re.match(rf" {IF}\b", after)
            words.append(_OR_ELSE if word == "or" and is_set_off else word)
    spans.append((start, end))
    # In "you are 65 or you are 18 and have a disability", the last part belongs to the second "you" alone.
    has_you = [lower_words(text[slice(*core(text, piece))])[:1] == ["you"] for piece in spans]
    for i in range(len(spans) - 1):
        if words[i : i + 2] == ["or", "and"] and has_you[i] and not has_you[i + 1]:
            words[i] = _OR_ELSE
    return list(zip(words, spans, strict=True))


def _stands_alone(before: str, after: str) -> bool:
    """Whether a unit can be asked about alone. The things in "you live in Wales, | Scotland | or England" cannot."""
    # A phrase may come before the first clause: "after the deadline, you fall ill".
    before = OPENER.sub("", before, count=1)
    left, opener = lower_words(before.rpartition(", ")[2]), OPENER.match(after)
    left = left if verb_index(left) else lower_words(before)
    right = lower_words(re.split(r"[,;]| (?:and|or|if|unless|[-–—]) ", after[opener.end() if opener else 0 :])[0])
    if len(left) < 2 or not right or not has_verb(left):
        return False
    if left[-1] in BASE_FORMS and left[-2] in ("not", "to") and right[0] not in SUBJECTS:
        return False  # Two verbs share an object: "you did not buy, or did not sell, the goods".
    opens_more = _OPENS_MORE.match(after.strip()) or (after.strip().endswith(":") and right[0] in SUBJECTS)
    if not opens_more and right[0] not in SUBJECTS | AUXILIARIES and _is_open_series(before):
        return False  # The last of some things, however like a verb it looks: "a food, drink or travel allowance".
    return bool(opens_more) or (has_verb(right) and len(right) > 1) or shares_subject(left, right)


def _is_open_series(clause: str) -> bool:
    """Whether a clause ends in things that only commas join so far."""
    head, _, last = clause.rpartition(", ")
    words = lower_words(last)
    return has_verb(lower_words(head)) and not has_verb(words) and len(words) <= 4 and not {"and", "or"} & set(words)


def combined(operands: Sequence[tuple[str, Formula | None]]) -> Formula | None:
    """A comma means the next "and" or "or". With both, "or" binds more tightly: "over 60 or a carer, and a tenant".

    An "or" that is set off binds less tightly: "if you are blind, or if you cannot walk and you have a car".
    """
    ways: list[list[list[Formula | None]]] = []
    for index, (own_word, formula) in enumerate(operands):
        word = next((word for word, _ in operands[index:] if word), "and")
        ends_series = index > 1 and not operands[index - 1][0]  # As in "a, b, or c".
        if not ways or (own_word == _OR_ELSE and not ends_series):
            ways.append([[formula]])
        elif word in ("or", _OR_ELSE):
            ways[-1][-1].append(formula)
        else:
            ways[-1].append([formula])
    return joined("any", (joined("all", (joined("any", group) for group in way)) for way in ways))
