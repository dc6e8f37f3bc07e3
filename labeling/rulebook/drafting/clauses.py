"""Joins the units of a sentence's conditional part, and of the list that it opens, by and and or."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from labeling.quantities import Quantity, find_quantities
from labeling.quantities.comparing import are_comparable
from labeling.rulebook.drafting import outcomes
from labeling.rulebook.drafting.lists import (
    ANSWERS,
    CRITERION,
    INFORMATION,
    LABEL,
    NO_DEMAND,
    is_question,
    lead_for_label,
    some_of,
)
from labeling.rulebook.formulas import Formula, Gate, joined, negated, with_ids
from segmenter.english.asking import GROUP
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
_ANY = re.compile(
    r"\b(?:ways to|(?:one|any|1|either|none)(?: or more)? of|either|at least (?:one|1)|any (?:one|that))\b", re.I
)
_ALL = re.compile(r"\b(?:all(?: \d| three| four)?(?: of| the| these|:)|both|each of)", re.IGNORECASE)
_ANNOUNCES = re.compile(r"\b(?:following|these|below)\b", re.IGNORECASE)
_OPENS_MORE = re.compile(f"{OPENS_CONDITION}|{_ANY.pattern}|{_ALL.pattern}", re.IGNORECASE)
_OPENS_LIST = re.compile(rf"\s*(?:{SUBJECTS}(?:\W\w+)?|{OPENS_CONDITION}|either|both) ?:", re.IGNORECASE)
_DENIES_ITEMS = re.compile(r"\b(?:not|never|none of \w+(?: \w+){0,2})(?: (?:be|been|have|had|get|any of \w+ ?\w*))*:$")
_REFERS_BACK = re.compile(
    r"(?:(?:\w+ of )?(?:these|this|that) (?:do(?:es)?(?: not|n.t) )?(?:all )?appl|so\b|not$)", re.I
)
_ANYONE = re.compile(
    r"(?i)\s*(?:(?:all|any|only) )?(?:(?:any|every|some)(?:one|body)|people|(?:a )?persons?|those)\b ?"
)
_PROVISO = re.compile(
    rf"\s*\((?:(?P<unless>unless|(?:but )?not (?:if|when|where|for)|except(?: (?:if|when|where|for))?|excluding)"
    rf"|(?:but )?(?:only )?(?:{IF}|when|where)) (?P<words>[^()]+)\)(?:[\s,;.]|\b(?:and|or)\b)*$",
    re.IGNORECASE,
)
_OTHER_LIMIT = re.compile(
    r"(?:,? \(?or | \()(?P<limit>(?:[a-z]+ ){0,2}[£$€]?\d[^()]{0,25}?) (?:(?:if|when|where) |(?P<group>for ))"
    r"(?P<words>[^()]+?)\)?[\s,;.]*$",
    re.IGNORECASE,
)
_NOT_BOTH = re.compile(r",? \(?(?:but|and) not (?:\w+ ){0,3}both\b.*", re.IGNORECASE)
_LISTS_GROUPS = re.compile(
    r"\b(?:(?:open|available|applies|offered|paid) to(?: the following)?|for|includes?|eligible|entitled|qualify|exempt"
    r"|can(?:not)? \w+(?: \w+){0,3}):$|\bfollowing (?:people|groups|persons)\b",
    re.IGNORECASE,
)
_ENDING = re.compile(r"[ ,;](and|or)$", re.IGNORECASE)
_NEEDS_NO_PREPOSITION = re.compile(r"\w+ing\b|in\b|an? |must\b|you\b", re.IGNORECASE)
_OR_ELSE = ", or"
GENERIC = re.compile(
    r"(?i)(?:(?:all|the|most|eligible) )?(?:people|persons?|individuals|applicants?|claimants?|candidates?|participants"
    r"|members|customers|households?|famil(?:y|ies)|recipients|users|everyone|anyone|the public)"
)
"""Words for whoever is asking."""
_NAMES_DEMANDS = re.compile(r"(?i)\b(?:requirements|criteria|answer(?:s|ed)? \W?(?:yes|no))\b")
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
    bearing: outcomes.Bearing = outcomes.bearing
    """How an outcome bears on the question."""
    leaves: list[Leaf] = field(default_factory=list)
    explained: set[Span] = field(default_factory=set)
    """The sentences that gave no condition, but said how others combine."""
    guesses: set[str] = field(default_factory=set)
    """The first id of each list whose text does not say whether all of it is needed."""

    def read(self, span: Span, items: Sequence[Block], lead: str, usual: str | None) -> Formula | None:
        """Return the logic of the words at `span`, which may run on into a list's `items`.

        `usual` is how such a list combines where the text does not say: `all`, `any`, or None to judge by its items.
        """
        if not items and (special := self._with_afterthought(span, lead, usual)):
            return special
        if (unless := self._outside_brackets(UNLESS, span)) and unless.start() > span[0]:
            exception = self.read((unless.end(), span[1]), items, "", "any")
            return joined("all", [self.read((span[0], unless.start()), [], lead, usual), negated(exception)])
        pieces = self._pieces(span, lead)
        operands: list[tuple[str, Formula | None]] = []
        is_denied = False
        for index, (word, piece) in enumerate(pieces):
            opens_list = bool(items) and index == len(pieces) - 1
            formula = self._with_list(piece, items, lead, usual) if opens_list else self._proviso(piece, lead)
            own = lower_words(self.text[slice(*self._core(piece))])
            # "Not own a home or be a student" denies both.
            if is_denied and word == "or" and opens_with_verb(own) and not NEGATIONS & set(own):
                word, formula = "and", negated(formula)
            else:
                is_denied = "not" in own[:3]
            operands.append((word, formula))
            words = spelled_out(self.text[slice(*self._core(piece))]).split()
            if verb := verb_index(lower_words(" ".join(words))):
                lead = " ".join(words[: verb + (words[verb] in ("is", "are"))])
        return _combined(operands)

    def read_list(self, items: Sequence[Block], lead: str, usual: str | None) -> Formula | None:
        """Return the logic of a list's items, each of which completes `lead`."""
        first_id = str(len(self.leaves))
        labels = [LABEL.match(self.text, *item.span) for item in items]
        if all(labels) and any(label and CRITERION.search(label[1]) for label in labels):
            return joined(self._stated_operator(items, lead) or "all", map(self.read_labelled, items))
        operands = [self._item(item, lead) for item in items]
        if (answer := ANSWERS.search(lead)) and answer[1].lower() == "no":
            operands = list(map(negated, operands))
        if counted := some_of(lead, operands):
            return counted
        endings = [_ENDING.search(self.text, *item.span) for item in items[:-1]]
        joints = [ending[1].lower() if ending else "and" * bool(_ALL.search(lead)) for ending in endings]
        if {"and", "or"} <= set(joints):
            return _combined(list(zip(["", *joints], operands, strict=True)))
        operator = self._stated_operator(items, lead)
        if operator == "all" and not _ALL.search(lead) and self._are_groups(items, lead):
            operator = "any"
        if not operator and len(items) > 1:
            self.guesses.add(first_id)
        if _DENIES_ITEMS.search(" ".join(spelled_out(lead).lower().split())):
            return negated(joined("any", operands))
        return joined(operator or usual or self._likely_operator(items, lead), operands)

    def read_labelled(self, line: Block) -> Formula | None:
        """Return the condition in a line such as "Age: 16 to 21", or None if it is not one."""
        label = LABEL.match(self.text, *line.span)
        if not label or INFORMATION.search(label[1]) or NO_DEMAND.match(self.text, label.end()):
            return None
        is_phrase = not _NEEDS_NO_PREPOSITION.match(self.text, label.end())
        lead = lead_for_label(label[1], is_of_child="child" in self.text[: line.span[0]].lower())
        return self.read(
            (label.end(), line.span[1]), line.items, lead if is_phrase else lead.removesuffix(" in"), "any"
        )

    def read_group(self, span: Span, items: Sequence[Block] = ()) -> Formula | None:
        """Return what it takes to be one of some people or things: "tenants who are over 60", or "anyone aged 18"."""
        start, end = span
        start = anyone.end() if (anyone := _ANYONE.match(self.text, start, end)) else start
        if not (who := re.compile(r"\b(?:who|whose|that)\b").search(self.text, start, end)):
            return self.read((start, end), items, GROUP, "any")
        own = self.read((who.end(), end), items, "your" if who[0] == "whose" else "you", None)
        is_anyone = GENERIC.fullmatch(self.text[start : who.start()].strip(" ,") or "people")
        return joined("all", [None if is_anyone else self._leaf((start, who.start()), GROUP), own])

    def read_other_limit(self, name: str, span: Span) -> str | None:
        """Return the condition `name` with the limit at `span` in place of its own, or None if it has none such."""
        (start, end), lead = self.leaves[int(name)]
        if not (own := self._limit_like(start, end, self.text[slice(*span)])):
            return None
        has_comparison = find_quantities(self.text, *span)[0].range.direction
        return self._leaf(span, self.text[start : own.phrase[0] if has_comparison else own.start].strip() or lead)

    def _limit_like(self, start: int, end: int, words: str) -> Quantity | None:
        limits = reversed(find_quantities(self.text, start, end))
        return next(
            (own for own in limits if any(are_comparable(own, other) for other in find_quantities(words))), None
        )

    def _are_groups(self, items: Sequence[Block], lead: str) -> bool:
        """In "It is open to: veterans, carers, and people over 65", nobody has to be all three."""
        openings = [lower_words(re.split(r" who| that| with", self.text[slice(*item.span)])[0]) for item in items]
        return (
            bool(_LISTS_GROUPS.search(lead.strip()))
            and not re.search(r"\bmust\b", lead)
            and not any(map(has_verb, openings))
        )

    def _with_afterthought(self, span: Span, lead: str, usual: str | None) -> Formula | None:
        """As in "A or B, but not both", and "under £6,000 (or £10,000 if you are over 66)"."""
        start, end = span
        if both := _NOT_BOTH.search(self.text, start, end):
            either = self.read((start, both.start()), [], lead, usual)
            if isinstance(either, str):  # One unit has the two, as in "you get A or B".
                either = self._read_apart(self.leaves[int(either)]) or either
            if isinstance(either, Gate) and either.operator == "any":
                return joined("all", [either, negated(joined("all", either.operands))])
            return either
        other = _OTHER_LIMIT.search(self.text, start, end)
        if not (other and self._limit_like(span[0], other.start(), other["limit"])):
            return None
        whole = self.read((start, other.start()), [], lead, usual)
        last = str(len(self.leaves) - 1)
        if not (whole and (limit := self.read_other_limit(last, other.span("limit")))):
            return whole
        group = self.read_group(other.span("words")) if other["group"] else self.read(other.span("words"), [], "", None)
        wider = joined("any", [last, joined("all", [limit, group])])
        return with_ids(whole, lambda name: wider if name == last else name)

    def _read_apart(self, leaf: Leaf) -> Formula | None:
        pair = re.compile(r"(?i)((?:you \w+ )?(?:either )?)(.+?),? or (.+)").fullmatch(self.text, *leaf.span)
        lead = pair and (pair[1].replace("either ", "").strip() or leaf.lead)
        return pair and joined("any", [self._leaf(pair.span(2), lead or ""), self._leaf(pair.span(3), lead or "")])

    def _proviso(self, span: Span, lead: str) -> Formula | None:
        """A condition with another in brackets: "Universal Credit (but not if you earn over £7,400)"."""
        if not (proviso := _PROVISO.search(self.text, *span)):
            return self._leaf(span, lead)
        own, inner = self._leaf((span[0], proviso.start()), lead), self.read(proviso.span("words"), [], "", "any")
        is_demand = re.search(r"(?i)\b(?:must|need to|have to)\b", lead) and not _ANY.search(lead)
        if is_demand or NEGATIONS & set(lower_words(self.text[span[0] : proviso.start()])):
            # What is demanded is waived, or is demanded only of some.
            return joined("any", [own, inner if proviso["unless"] else negated(inner)])
        return joined("all", [own, negated(inner) if proviso["unless"] else inner])

    def _outside_brackets(self, pattern: re.Pattern[str], span: Span) -> re.Match[str] | None:
        return next((m for m in pattern.finditer(self.text, *span) if not self._is_in_brackets(span[0], m.end())), None)

    def _is_in_brackets(self, start: int, place: int) -> bool:
        return self.text.count("(", start, place) > self.text.count(")", start, place)

    def _item(self, item: Block, lead: str) -> Formula | None:
        start, end = item.span
        if item.items:
            return self.read(item.span, item.items, lead, None if self.text.endswith("who:", 0, end) else "any")
        if is_question(self.text[start:end]):
            self.leaves.append(Leaf(item.span, ""))
            return str(len(self.leaves) - 1)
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
        own = (
            self._leaf(piece, lead)
            if is_whole and not (_ANNOUNCES.search(written) or ANSWERS.search(written))
            else None
        )
        has_subject = bool(words) and (words[0] in SUBJECTS or not opens_with_verb(words))
        return joined("all", [own, self.read_list(items, written if has_subject else f"{lead} {written}", usual)])

    def _leaf(self, span: Span, lead: str) -> str | None:
        start, end = self._core(span)
        if not set(lower_words(self.text[start:end])) - _LEAD_IN_WORDS - {""}:
            return None
        if _REFERS_BACK.match(self.text, start, end) or ANSWERS.search(self.text, start, end):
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
            is_cut = (is_cut or _OPENS_LIST.fullmatch(after)) and not self._is_in_brackets(start, joint.start())
            if is_cut and _stands_alone(before, after):
                pieces.append((word, (start, joint.start())))
                start, word = joint.end(), (joint["word"] or "").lower()
                is_set_off = joint[0][0] in ",;" or re.match(rf" {IF}\b", after)
                word = _OR_ELSE if word == "or" and is_set_off else word
        pieces.append((word, (start, end)))
        # In "you are 65 or you are 18 and have a disability", the last part belongs to the second "you" alone.
        opens = [lower_words(self.text[slice(*self._core(piece))])[:1] for _, piece in pieces]
        return [
            (
                _OR_ELSE
                if word == "or"
                and opens[i] == ["you"]
                and opens[i + 1 : i + 2] not in ([], [["you"]])
                and pieces[i + 1][0] == "and"
                else word,
                piece,
            )
            for i, (word, piece) in enumerate(pieces)
        ]

    def _stated_operator(self, items: Sequence[Block], lead: str) -> str | None:
        texts = [self.text[slice(*item.span)].lower().rstrip(" .") for item in items]
        for operator, word, cue in (("any", "or", _ANY), ("all", "and", _ALL)):
            if cue.search(lead) or any(re.search(rf"[ ,;]{word}$|^{word} ", text) for text in texts):
                return operator
        return None

    def _likely_operator(self, items: Sequence[Block], lead: str) -> str:
        """Things and kinds of people are alternatives. Facts about one person are needed together."""
        words = [lower_words(self.text[slice(*item.span)]) or [""] for item in items]
        if _NAMES_DEMANDS.search(lead) or all(item[0] in ("you", "your") for item in words):
            return "all"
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
