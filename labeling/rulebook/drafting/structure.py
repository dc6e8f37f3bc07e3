"""A whole rule text's conditions, and the logic that joins them."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from labeling.quantities import find_quantities
from labeling.question_writers import Topic
from labeling.rule import Rule
from labeling.rulebook.drafting.accounting import left_over, missed
from labeling.rulebook.drafting.blocks import Block, blocks_of
from labeling.rulebook.drafting.clauses import UNLESS, ClauseReader, Leaf
from labeling.rulebook.drafting.limit_table import LimitTable, find_limit_table
from labeling.rulebook.drafting.lists import CRITERION, LABEL, is_question
from labeling.rulebook.drafting.outcomes import UNRELATED, Bearing, bearing, subject_stems
from labeling.rulebook.drafting.pertinence import Matters, pertinence
from labeling.rulebook.drafting.provisions import Provision, read_provision
from labeling.rulebook.drafting.scope import with_earlier_changed, with_provision
from labeling.rulebook.formulas import Formula, ids_in, joined, negated, with_ids
from segmenter.english.cleaning import plain_copy
from segmenter.english.copies import Copy
from segmenter.units import Span

RELEVANT = 0.6
_SETS_CONDITION = re.compile(r"(?i)\b(?:if|unless|when|where|who|must|should|need|long as|provided|cannot|can.t)\b")
_REFERS_TO_TABLE = re.compile(
    r"(?i)\b(?:limits?|table|chart|guidelines?|thresholds?|amounts?|below|following)\b|\b(?:under|than)$"
)
_LONGEST_SENTENCE, _DEEPEST_LIST = 1_500, 10
_LINK = re.compile(r"\[([^][]*)\]\([^()\s]*\)")


class Structure(NamedTuple):
    """What a rule text says in answer to one question. The ids in `logic` are indices into `conditions`."""

    conditions: list[Topic]
    logic: Formula
    certainty: float
    """From 0 to 1. It falls with each list whose "and" or "or" was guessed, and each sentence that was a close call."""
    doubts: Mapping[str, float] = {}
    """What may be wrong with it, each by name with how much of it there is."""
    table: tuple[int, LimitTable] | None = None
    """The index of the condition whose limit is in a table, and that table."""


def read_structure(
    rule: Rule, question: str, bears: Bearing = bearing, matters: Matters | None = None
) -> Structure | None:
    """Return the conditions on which the answer to `question` is Yes, or None if the text sets no condition."""
    copy, reader = plain_copy(rule.text), dataclasses.replace(clause_reader(rule), bearing=bears)
    table = find_limit_table(copy.text)
    blocks = _blocks_beside(copy.text, table)
    readable = [b for b in blocks if _is_readable(b) and len(UNLESS.findall(copy.text, *b.span)) <= _DEEPEST_LIST]
    provisions = read_provisions(reader, readable, question)
    worded = [block for block in readable if block.span != (0, 0)] if provisions else []
    opinions = matters([copy.text[slice(*block.span)] for block in worded], question) if matters else []
    by_model = dict(zip((block.span for block in worded), opinions, strict=False))
    chances = _weighed(copy.text, provisions, question, by_model)
    used = [provision for provision, chance in zip(provisions, chances, strict=True) if chance >= 0.5]
    logic = _together(used)
    limited = table and _limited_by(reader, logic)
    if table and not limited:
        reader.leaves.append(Leaf((table.span[0], (copy.text + "\n").index("\n", table.span[0])), ""))
        logic = joined("all", [logic, limited := str(len(reader.leaves) - 1)])
    if not logic:
        return None
    ids = sorted(set(ids_in(logic)), key=lambda name: reader.leaves[int(name)].span)
    leaves = [reader.leaves[int(name)].span for name in ids]
    starts = [start for start, _ in (*leaves, *reader.explained)]
    unused = [b for b in blocks if not any(b.span[0] <= start < b.end for start in starts)]
    best = max((provision.relevance for provision in provisions), default=RELEVANT)
    doubts: dict[str, float] = {
        "guessed_lists": len(reader.guesses & set(ids)),
        "close_calls": sum(2 * min(chance, 1 - chance) for chance in chances),
        "many_sentences": max(0, len(used) - 2),
    }
    certainty = round(best * 0.75 ** sum(doubts.values()), 2) if len(readable) == len(blocks) else 0.0
    doubts |= {"off_subject": 1 - best, "implied": sum(provision.is_implied for provision in used)}
    doubts["further_ways"] = max(0, sum(provision.role in ("grants", "suffices") for provision in used) - 1)
    if by_model:
        doubts |= missed({copy.text[slice(*b.span)]: by_model.get(b.span, 0) for b in unused}, question)
    doubts["only_bars"] = all(provision.role == "bars" for provision in used)
    doubts |= left_over(
        copy.text,
        [b.span for b in blocks if b not in unused],
        [(b.span[0], b.end) for b in unused],
        leaves,
        question,
    )
    places = {name: str(place) for place, name in enumerate(ids)}
    return Structure(
        [_topic(rule.text, copy, reader.leaves[int(name)]) for name in ids],
        with_ids(logic, places.get) or logic,
        certainty,
        doubts,
        (ids.index(limited), table) if table and limited else None,
    )


def read_provisions(reader: ClauseReader, blocks: Sequence[Block], question: str) -> list[Provision]:
    """Return what the sentences provide, each as the later ones have changed it."""
    provisions: list[Provision] = []
    for block in blocks:
        # Advice may stand between a sentence and its exception.
        said = [provision for provision in provisions if provision.relevance >= UNRELATED]
        if changed := with_earlier_changed(reader, block, question, said):
            provisions = changed
        elif new := read_provision(reader, block, question):
            new = new._replace(block=block)
            if (
                new.group
                and said
                and not subject_stems(reader.text[slice(*new.group)]) <= _stems_before(reader, block, question)
            ):
                # Beside a second group, the first is one too: "Owners must be 65. Renters must be 62."
                *said, new = (_for_its_group(reader, provision) for provision in (*said, new))
            provisions = with_provision(reader, block, new, said) if new.relevance >= UNRELATED else [*provisions, new]
    return provisions


def _for_its_group(reader: ClauseReader, provision: Provision) -> Provision:
    either = provision.group and joined("any", [negated(reader.read_group(provision.group)), provision.formula])
    return provision._replace(formula=either or provision.formula, group=None)


def _stems_before(reader: ClauseReader, block: Block, question: str) -> set[str]:
    """A group that the question or the text's opening has named is whom the whole rule is about."""
    return subject_stems(f"{question} {_SETS_CONDITION.split(reader.text[: block.span[0]])[0]}")


def _weighed(text: str, provisions: Sequence[Provision], question: str, by_model: Mapping[Span, float]) -> list[float]:
    """The probability that each bears on the question, given a model's for some sentences."""
    if not provisions:
        return []
    first, *others = provisions
    later = [
        pertinence(text, provision, provisions[: i + 1], question, by_model.get(provision.block.span))
        for i, provision in enumerate(others)
    ]
    likely = [provision for provision, chance in zip(others, later, strict=True) if chance >= 0.5]
    # A text opens with its main rule, in whatever words. Advice, which has a very low relevance, is no such rule.
    if first.relevance < UNRELATED or first.role == "bars":
        is_used = first.relevance >= min(RELEVANT, max((provision.relevance for provision in likely), default=0))
    else:
        is_used = (
            first.role != "demands"
            or first.relevance >= RELEVANT
            or not any(provision.role != "bars" and provision.relevance > first.relevance + 0.3 for provision in likely)
        )
    return [float(is_used), *later]


def _blocks_beside(text: str, table: LimitTable | None) -> list[Block]:
    return [block for found in blocks_of(text) if (block := _without(found, table.span if table else (0, 0)))]


def _without(block: Block, span: Span) -> Block | None:
    if span[0] <= block.span[0] < span[1]:
        return None
    items = [kept for item in block.items if (kept := _without(item, span))]
    own = (block.span[0], min(block.span[1], span[0])) if block.span[0] < span[0] else block.span
    return Block(own, items) if items or own != (0, 0) else None


def _limited_by(reader: ClauseReader, logic: Formula | None) -> str | None:
    """The condition that refers to limits, and has no amount of its own."""
    for name in ids_in(logic) if logic else ():
        words = reader.text[slice(*reader.leaves[int(name)].span)]
        if _REFERS_TO_TABLE.search(words) and all(found.dimension != "money" for found in find_quantities(words)):
            return name
    return None


def deciding_outcomes(rule: Rule) -> list[str]:
    """Return the outcomes that the text makes depend on something, in order. Advice and plain lists are none."""
    reader = clause_reader(rule)
    return [
        provision.outcome
        for block in filter(_is_readable, _blocks_beside(reader.text, find_limit_table(reader.text)))
        if (provision := read_provision(reader, block, "Am I eligible?"))
        and provision.relevance >= UNRELATED
        and (provision.is_implied or _SETS_CONDITION.search(reader.text, *block.span) or _lists_criteria(reader, block))
    ]


def _lists_criteria(reader: ClauseReader, block: Block) -> bool:
    items = [reader.text[slice(*item.span)] for item in block.items]
    return any(is_question(item) or ((label := LABEL.match(item)) and CRITERION.search(label[1])) for item in items)


def clause_reader(rule: Rule) -> ClauseReader:
    """Return a reader of the rule's plain copy."""
    copy = plain_copy(rule.text)
    return ClauseReader(copy.text, [copy.copied(unit.start, unit.end)[0] for unit in rule.units])


def _is_readable(block: Block, depth: int = 0) -> bool:
    """The time to take a sentence apart grows with the square of its length, and such a long one is no plain rule."""
    is_small = block.span[1] - block.span[0] <= _LONGEST_SENTENCE and depth <= _DEEPEST_LIST
    return is_small and all(_is_readable(item, depth + 1) for item in block.items)


def _together(provisions: Sequence[Provision]) -> Formula | None:
    """Any sentence that grants is enough, provided that every demand is met. One that suffices is. Nothing may bar."""

    def of_role(role: str) -> list[Formula]:
        return [provision.formula for provision in provisions if provision.role == role]

    grants, parts = joined("any", of_role("grants")), list[Formula | None]()
    for provision in provisions:
        if provision.role == "grants":
            parts.append(grants)
            grants = None
        elif provision.role == "demands" or (provision.role == "bars" and not of_role("suffices")):
            parts.append(negated(provision.formula) if provision.role == "bars" else provision.formula)
    if not of_role("suffices"):
        return joined("all", parts)
    return joined("all", [joined("any", [joined("all", parts), *of_role("suffices")]), *map(negated, of_role("bars"))])


def _topic(rule_text: str, copy: Copy, leaf: Leaf) -> Topic:
    start, end = copy.original(*leaf.span)
    for link in _LINK.finditer(rule_text, rule_text.rfind("\n", 0, start) + 1, end + _LONGEST_SENTENCE):
        is_inside = link.start(1) <= start and end <= link.end(1)
        if link.start() < end and start < link.end() and not is_inside:
            start, end = min(start, link.start()), max(end, link.end())
    return Topic(rule_text, (start, end), " ".join(leaf.lead.split()))
