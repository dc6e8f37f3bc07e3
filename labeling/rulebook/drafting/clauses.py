"""Joins the units of a sentence's conditional part, and of the list that it opens, by and and or."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from labeling.quantities import Quantity, find_quantities
from labeling.quantities.comparing import are_comparable
from labeling.rulebook.drafting import outcomes
from labeling.rulebook.drafting.blocks import Block
from labeling.rulebook.drafting.joining import (
    ALL,
    ANY,
    OPENER,
    combined,
    core,
    is_in_brackets,
    pieces_of,
)
from labeling.rulebook.drafting.lists import (
    ANSWERS,
    CRITERION,
    INFORMATION,
    LABEL,
    NO_DEMAND,
    are_groups,
    is_question,
    lead_for_label,
    likely_operator,
    some_of,
    stated_operator,
)
from labeling.rulebook.formulas import Formula, Gate, joined, negated, with_ids
from segmenter.english.asking import GROUP
from segmenter.english.contractions import spelled_out
from segmenter.english.lexicon import IF, NEGATIONS, SUBJECTS
from segmenter.english.verbs import (
    opens_with_verb,
    verb_index,
)
from segmenter.english.words import lower_words
from segmenter.units import Span

UNLESS = re.compile(r"[,(]?\s*(?:- )?\b(?:unless|except(?: (?:if|when|where|for))?)\b", re.IGNORECASE)
_ANNOUNCES = re.compile(r"\b(?:following|these|below)\b", re.IGNORECASE)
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
_EITHER = re.compile(r"(?P<lead>[^,]+?) either (?!of |way|side)(?P<first>[^,]+?)(?:,? or (?P<second>[^,]+))?")
_ENDING = re.compile(r"[ ,;](and|or)$", re.IGNORECASE)
_NEEDS_NO_PREPOSITION = re.compile(r"\w+ing\b|in\b|an? |must\b|you\b", re.IGNORECASE)
GENERIC = re.compile(
    r"(?i)(?:(?:all|the|most|eligible) )?(?:people|persons?|individuals|applicants?|claimants?|candidates?|participants"
    r"|members|customers|households?|famil(?:y|ies)|recipients|users|everyone|anyone|the public)"
)
"""Words for whoever is asking."""
_LEAD_IN_WORDS = frozenset(
    "you they it he she we your the a an are is was were be been have has had do does not get can will must also all "
    "both either for to of that one any in need show prove think because".split()
)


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
        pieces = pieces_of(self.text, span, self.unit_starts)
        operands: list[tuple[str, Formula | None]] = []
        is_denied = False
        for index, (word, piece) in enumerate(pieces):
            opens_list = bool(items) and index == len(pieces) - 1
            if not opens_list and (either := self._either(piece, span[1])):
                lead = either["lead"]
                ways = [self._proviso(either.span(way), lead) for way in ("first", "second") if either[way]]
                operands.append((word, joined("any", ways)))
                continue
            formula = self._with_list(piece, items, lead, usual) if opens_list else self._proviso(piece, lead)
            own = lower_words(self.text[slice(*core(self.text, piece))])
            # "Not own a home or be a student" denies both.
            if is_denied and word == "or" and opens_with_verb(own) and not NEGATIONS & set(own):
                word, formula = "and", negated(formula)
            else:
                is_denied = "not" in own[:3]
            operands.append((word, formula))
            lead = _shared_lead(spelled_out(self.text[slice(*core(self.text, piece))]).split()) or lead
        return combined(operands)

    def read_list(self, items: Sequence[Block], lead: str, usual: str | None) -> Formula | None:
        """Return the logic of a list's items, each of which completes `lead`."""
        first_id, texts = str(len(self.leaves)), [self.text[slice(*item.span)] for item in items]
        labels = [LABEL.match(self.text, *item.span) for item in items]
        if all(labels) and any(label and CRITERION.search(label[1]) for label in labels):
            return joined(stated_operator(texts, lead) or "all", map(self.read_labelled, items))
        operands = [self._item(item, lead) for item in items]
        if (answer := ANSWERS.search(lead)) and answer[1].lower() == "no":
            operands = list(map(negated, operands))
        if counted := some_of(lead, operands):
            return counted
        endings = [_ENDING.search(self.text, *item.span) for item in items[:-1]]
        joints = [ending[1].lower() if ending else "and" * bool(ALL.search(lead)) for ending in endings]
        if {"and", "or"} <= set(joints):
            return combined(list(zip(["", *joints], operands, strict=True)))
        operator = stated_operator(texts, lead)
        if operator == "all" and not ALL.search(lead) and are_groups(texts, lead):
            operator = "any"
        if not operator and len(items) > 1:
            self.guesses.add(first_id)
        if _DENIES_ITEMS.search(" ".join(spelled_out(lead).lower().split())):
            return negated(joined("any", operands))
        return joined(operator or usual or likely_operator(texts, lead), operands)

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

    def _either(self, piece: Span, end: int) -> re.Match[str] | None:
        """As in "the shop is either empty or let". Its "or" may open a later piece, up to `end`."""
        either = _EITHER.fullmatch(self.text, *core(self.text, piece))
        if not (either and " or " in self.text[either.start("first") : end]):
            return None
        verb = verb_index(lower_words(f"{either['lead']} {either['first']}"))
        # Before the verb, it is a choice within the subject: "the cost of either A or B is…".
        return either if verb is not None and verb <= len(lower_words(either["lead"])) else None

    def _read_apart(self, leaf: Leaf) -> Formula | None:
        pair = re.compile(r"(?i)((?:you \w+ )?(?:either )?)(.+?),? or (.+)").fullmatch(self.text, *leaf.span)
        lead = pair and (pair[1].replace("either ", "").strip() or leaf.lead)
        return pair and joined("any", [self._leaf(pair.span(2), lead or ""), self._leaf(pair.span(3), lead or "")])

    def _proviso(self, span: Span, lead: str) -> Formula | None:
        """A condition with another in brackets: "Universal Credit (but not if you earn over £7,400)"."""
        if not (proviso := _PROVISO.search(self.text, *span)):
            return self._leaf(span, lead)
        own, inner = self._leaf((span[0], proviso.start()), lead), self.read(proviso.span("words"), [], "", "any")
        is_demand = re.search(r"(?i)\b(?:must|need to|have to)\b", lead) and not ANY.search(lead)
        if is_demand or NEGATIONS & set(lower_words(self.text[span[0] : proviso.start()])):
            # What is demanded is waived, or is demanded only of some.
            return joined("any", [own, inner if proviso["unless"] else negated(inner)])
        return joined("all", [own, negated(inner) if proviso["unless"] else inner])

    def _outside_brackets(self, pattern: re.Pattern[str], span: Span) -> re.Match[str] | None:
        return next(
            (m for m in pattern.finditer(self.text, *span) if not is_in_brackets(self.text, span[0], m.end())), None
        )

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
        opener = OPENER.match(self.text, start, end)
        return self.read((opener.end() if opener else start, end), [], lead, None)

    def _with_list(self, piece: Span, items: Sequence[Block], lead: str, usual: str | None) -> Formula | None:
        written = self.text[slice(*piece)].strip()
        if joint := re.search(r"\b(and|or|but)(?: either| both)?:?$", written, re.IGNORECASE):
            words = spelled_out(self.text[slice(*core(self.text, piece))]).split()
            subject = _shared_lead(words) or lead
            own = self._leaf(piece, lead)
            return combined([("", own), (joint[1].lower(), self.read_list(items, f"{subject} {joint[0]}", usual))])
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
        start, end = core(self.text, span)
        if not set(lower_words(self.text[start:end])) - _LEAD_IN_WORDS - {""}:
            return None
        if _REFERS_BACK.match(self.text, start, end) or ANSWERS.search(self.text, start, end):
            return None
        self.leaves.append(Leaf((start, end), lead))
        return str(len(self.leaves) - 1)


def _shared_lead(words: Sequence[str]) -> str:
    """What a clause lends to a predicate that follows it: its subject, and any "is" or "are"."""
    verb = verb_index(lower_words(" ".join(words)))
    return " ".join(words[: verb + (words[verb] in ("is", "are"))]) if verb else ""
