"""Joins the units of a sentence's conditional part, and of the list that it opens, by and and or."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from labeling.rulebook.formulas import Formula, joined, negated
from segmenter.english.contractions import spelled_out
from segmenter.english.lexicon import IF, NEGATIONS, SUBJECTS
from segmenter.english.verbs import (
    BASE_FORMS,
    has_verb,
    opens_with_verb,
    shares_subject,
    verb_index,
)
from segmenter.english.words import lower_words
from segmenter.units import Span

OPENS_CONDITION = rf"(?:only |but only )?(?:{IF}|when(?:ever)?|where|once|while)\b"
UNLESS = re.compile(r"[,(]?\s*(?:- )?\b(?:unless|except(?: (?:if|when|where|for))?)\b", re.IGNORECASE)
_JOINT = re.compile(r"(?:[,;] ?| )(?P<word>and|or|but)\b(?!/)|[,;](?= )", re.IGNORECASE)
_OPENER = re.compile(rf"(?:[\s,;:(]|\b(?:and|or|but|either|both|also|{OPENS_CONDITION})\b(?!-))*", re.IGNORECASE)
_ASIDE = re.compile(r" [-–—] |,? \(?(?:for example|for instance|such as|e\.g\.)|, (?:including|which)\b", re.IGNORECASE)
_CLOSER = re.compile(r"(?:[\s,;:.–—-]|\b(?:and|or|either|both)\b|(?<= )\([^()]{12,}\))*$", re.IGNORECASE)
_ANY = re.compile(r"\b(?:(?:one|any|1|either|none)(?: or more)? of|either|at least (?:one|1)|any (?:one|that))\b", re.I)
_ALL = re.compile(r"\b(?:all(?: \d| three| four)?(?: of| the| these|:)|both|each of)", re.IGNORECASE)
_ANNOUNCES = re.compile(r"\b(?:following|these|below)\b", re.IGNORECASE)
_OPENS_MORE = re.compile(f"{OPENS_CONDITION}|{_ANY.pattern}|{_ALL.pattern}", re.IGNORECASE)
_OPENS_LIST = re.compile(rf"\s*(?:{SUBJECTS}(?:\W\w+)?|{OPENS_CONDITION}|either|both) ?:", re.IGNORECASE)
_DENIES_ITEMS = re.compile(r"\b(?:not|never|none of \w+(?: \w+){0,2})(?: (?:be|been|have|had|get|any of \w+ ?\w*))*:$")
_REFERS_BACK = re.compile(
    r"(?:(?:\w+ of )?(?:these|this|that) (?:do(?:es)?(?: not|n.t) )?(?:all )?appl|so\b|not$)", re.I
)
_MOST_DEMANDS = 6
_LEAD_IN_WORDS = frozenset(
    "you they it he she we your the a an are is was were be been have has had do does not get can will must also all "
    "both either for to of that one any in need show prove think because".split()
)


class Block(NamedTuple):
    """A sentence or a list item, with the items of the list that it opens."""

    span: Span
    items: list["Block"]


class Leaf(NamedTuple):
    """The words of one condition, and those before it that it completes, such as "your vehicle is"."""

    span: Span
    lead: str


@dataclass
class ClauseReader:
    """Reads conditions out of a plain `text`, and gathers them in `leaves`. A condition's id is its index there."""

    text: str
    unit_starts: Sequence[int]
    """Where the segmenter's units begin in `text`. Only there does a clause come apart."""
    leaves: list[Leaf] = field(default_factory=list)
    guesses: set[str] = field(default_factory=set)
    """The first id of each list whose text does not say whether all of it is needed."""

    def read(self, span: Span, items: Sequence[Block], lead: str, usual: str | None) -> Formula | None:
        """Return the logic of the words at `span`, which may run on into a list's `items`.

        `usual` is how such a list combines where the text does not say: `all`, `any`, or None to judge by its items.
        """
        if (unless := UNLESS.search(self.text, *span)) and unless.start() > span[0]:
            exception = self.read((unless.end(), span[1]), items, "", "any")
            return joined("all", [self.read((span[0], unless.start()), [], lead, usual), negated(exception)])
        pieces = self._pieces(span, lead)
        operands: list[tuple[str, Formula | None]] = []
        for index, (word, piece) in enumerate(pieces):
            opens_list = bool(items) and index == len(pieces) - 1
            formula = self._with_list(piece, items, lead, usual) if opens_list else self._leaf(piece, lead)
            operands.append((word, formula))
            words = spelled_out(self.text[slice(*self._core(piece))]).split()
            if verb := verb_index(lower_words(" ".join(words))):
                lead = " ".join(words[: verb + (words[verb] in ("is", "are"))])
        return _combined(operands)

    def read_list(self, items: Sequence[Block], lead: str, usual: str | None) -> Formula | None:
        """Return the logic of a list's items, each of which completes `lead`."""
        first_id = str(len(self.leaves))
        operands = [self._item(item, lead) for item in items]
        operator = self._stated_operator(items, lead)
        if not operator and len(items) > 1:
            self.guesses.add(first_id)
        if _DENIES_ITEMS.search(" ".join(spelled_out(lead).lower().split())):
            return negated(joined("any", operands))
        return joined(operator or usual or self._likely_operator(items, lead), operands)

    def _item(self, item: Block, lead: str) -> Formula | None:
        start, end = item.span
        if item.items:
            return self.read(item.span, item.items, lead, None if self.text.endswith("who:", 0, end) else "any")
        if unless := UNLESS.match(self.text, start, end):
            return negated(self._leaf((unless.end(), end), lead))
        if either := re.compile(r"either (.+?),? or ", re.IGNORECASE).match(self.text, start, end):
            return joined("any", [self._leaf(either.span(1), lead), self._leaf((either.end(), end), lead)])
        opener = _OPENER.match(self.text, start, end)
        return self.read((opener.end() if opener else start, end), [], lead, None)

    def _with_list(self, piece: Span, items: Sequence[Block], lead: str, usual: str | None) -> Formula | None:
        written = self.text[slice(*piece)].strip()
        if joint := re.search(r"\b(and|or|but)(?: either| both)?:?$", written, re.IGNORECASE):
            words = spelled_out(self.text[slice(*self._core(piece))]).split()
            subject = " ".join(words[:2]) if words[:1] == ["you"] and words[1:2] == ["are"] else lead
            own = self._leaf(piece, lead)
            return _combined([("", own), (joint[1].lower(), self.read_list(items, f"{subject} {joint[0]}", usual))])
        words = lower_words(written)
        is_whole = not written.endswith(":") or (words[-1:] == ["if"] and len(words) > 3)
        own = self._leaf(piece, lead) if is_whole and not _ANNOUNCES.search(written) else None
        has_subject = bool(words) and (words[0] in SUBJECTS or not opens_with_verb(words))
        return joined("all", [own, self.read_list(items, written if has_subject else f"{lead} {written}", usual)])

    def _leaf(self, span: Span, lead: str) -> str | None:
        start, end = self._core(span)
        if not set(lower_words(self.text[start:end])) - _LEAD_IN_WORDS - {""}:
            return None
        if _REFERS_BACK.match(self.text, start, end):
            return None
        self.leaves.append(Leaf((start, end), lead))
        return str(len(self.leaves) - 1)

    def _core(self, span: Span) -> Span:
        """Without the connectives at its ends, and without examples and explanations."""
        opener = _OPENER.match(self.text, *span)
        start, end = opener.end() if opener else span[0], span[1]
        asides = (aside.start() for aside in _ASIDE.finditer(self.text, start, end))
        end = next((place for place in asides if len(self.text[start:place].split()) > 1), end)
        if self.text.count(")", start, end) > self.text.count("(", start, end):
            end = self.text.rindex(")", start, end)
        closer = _CLOSER.search(self.text, max(start, end - 200), end)
        return start, max(start, closer.start() if closer else end)

    def _pieces(self, span: Span, lead: str) -> list[tuple[str, Span]]:
        """Each clause or predicate, with the word that joins it to the one before. A comma gives an empty word."""
        start, end = span
        aside = _ASIDE.search(self.text, start, end)
        limit = aside.start() if aside and not self.text[start:end].endswith(":") else end
        pieces, word = [], ""
        for joint in _JOINT.finditer(self.text, start, limit):
            following = bisect.bisect_left(self.unit_starts, joint.start())
            is_cut = following < bisect.bisect_right(self.unit_starts, joint.end() + 1)
            before, after = self.text[start : joint.start()], self.text[joint.end() : end]
            # The "and you:" that opens a list is no unit, since it states nothing.
            if (is_cut or _OPENS_LIST.fullmatch(after)) and _stands_alone(before, after):
                pieces.append((word, (start, joint.start())))
                start, word = joint.end(), (joint["word"] or "").lower()
        return [*pieces, (word, (start, end))]

    def _stated_operator(self, items: Sequence[Block], lead: str) -> str | None:
        texts = [self.text[slice(*item.span)].lower().rstrip(" .") for item in items]
        for operator, word, cue in (("any", "or", _ANY), ("all", "and", _ALL)):
            if cue.search(lead) or any(re.search(rf"[ ,;]{word}$|^{word} ", text) for text in texts):
                return operator
        return None

    def _likely_operator(self, items: Sequence[Block], lead: str) -> str:
        """Things and kinds of people are alternatives. Facts about one person are needed together."""
        words = [lower_words(self.text[slice(*item.span)]) or [""] for item in items]
        if len(items) > _MOST_DEMANDS:
            return "any"
        if any(NEGATIONS & set(item[:4]) for item in words):
            return "all"
        clauses = sum(map(has_verb, words))
        return "all" if 2 * clauses > len(items) else "any"


def _stands_alone(before: str, after: str) -> bool:
    """Whether a unit can be asked about alone. The things in "you live in Wales, | Scotland | or England" cannot."""
    # A phrase may come before the first clause: "after the deadline, you fall ill".
    before = _OPENER.sub("", before, count=1)
    left, opener = lower_words(before.rpartition(", ")[2]), _OPENER.match(after)
    left = left if verb_index(left) else lower_words(before)
    right = lower_words(re.split(r"[,;]| (?:and|or|if|unless|[-–—]) ", after[opener.end() if opener else 0 :])[0])
    if len(left) < 2 or not right or not has_verb(left):
        return False
    if left[-1] in BASE_FORMS and left[-2] in ("not", "to") and right[0] not in SUBJECTS:
        return False  # Two verbs share an object: "you did not buy, or did not sell, the goods".
    opens_more = _OPENS_MORE.match(after.strip()) or (after.strip().endswith(":") and right[0] in SUBJECTS)
    return bool(opens_more) or (has_verb(right) and len(right) > 1) or shares_subject(left, right)


def _combined(operands: Sequence[tuple[str, Formula | None]]) -> Formula | None:
    """A comma means the next "and" or "or". With both, "or" binds more tightly: "over 60 or a carer, and a tenant"."""
    groups: list[list[Formula | None]] = []
    for index, (_, formula) in enumerate(operands):
        word = next((word for word, _ in operands[index:] if word), "and")
        if word == "or" and groups:
            groups[-1].append(formula)
        else:
            groups.append([formula])
    return joined("all", (joined("any", group) for group in groups))
