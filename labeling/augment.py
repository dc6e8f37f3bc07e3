"""Extra training rows, made from rows of `labels/` by changes that keep the answer."""

import itertools
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from labeling.records import Turn
from labeling.retelling import retell
from labeling.words import words_of
from segmenter.layout import sentences
from segmenter.units import Span, rule_id

Row = Mapping[str, Any]
Changes = dict[str, Any] | None


def history_order(row: Row, generator: random.Random, scenarios: Sequence[str]) -> Changes:
    """The same turns in another order, so that the last answer says nothing by itself."""
    if len(row["history"]) < 2:
        return None
    order = _other_order(len(row["history"]), generator)
    sources = [{**s, "turn": order.index(s["turn"])} if s["origin"] == "history" else s for s in row["sources"]]
    return {"history": [row["history"][turn] for turn in order], "sources": sources}


def bullet_order(row: Row, generator: random.Random, scenarios: Sequence[str]) -> Changes:
    """The same bullets in another order, so that position says nothing by itself."""
    text = row["rule_text"]
    bullets = _plain_list(text)
    if len(bullets) < 2:
        return None
    order = _other_order(len(bullets), generator)
    pieces, shifts = [text[: bullets[0][0]]], {}
    for (_, end), following, taken in zip(bullets, [*bullets[1:], (len(text), 0)], order, strict=True):
        shifts[bullets[taken]] = sum(map(len, pieces)) - bullets[taken][0]
        pieces += [text[slice(*bullets[taken])], text[end : following[0]]]

    def moved(start: int, end: int) -> Span:
        shift = next((shift for (first, last), shift in shifts.items() if first <= start < last), 0)
        return start + shift, end + shift

    old = [(unit["start"], unit["end"]) for unit in row["units"]]
    span = [] if row["span_start"] is None else [(row["span_start"], row["span_end"])]
    changed = "".join(pieces)
    if any(changed[slice(*moved(*piece))] != text[slice(*piece)] for piece in old + span):
        return None  # A user's unit runs over several bullets.
    units = sorted(range(len(old)), key=lambda index: moved(*old[index]))
    return {
        "rule_text": changed,
        "rule_id": rule_id(changed),
        "units": [dict(zip(("start", "end"), moved(*old[index]), strict=True)) for index in units],
        "entailment": [row["entailment"][index] for index in units],
        "sources": [{**source, "unit_index": units.index(source["unit_index"])} for source in row["sources"]],
        **(dict(zip(("span_start", "span_end"), moved(*span[0]), strict=True)) if span else {}),
    }


def retold(row: Row, generator: random.Random, scenarios: Sequence[str]) -> Changes:
    """Some turns as a scenario instead."""
    told = {number: text for number, turn in enumerate(row["history"]) if (text := retell(Turn(**turn)))}
    if row["scenario"] or not told:
        return None
    moved = generator.sample(sorted(told), generator.randint(1, min(3, len(told))))
    kept = [number for number in range(len(row["history"])) if number not in moved]

    def source(old: Row) -> dict[str, Any]:
        origin, turns = ("evidence", moved) if old["turn"] in moved else ("history", kept)
        return {**old, "origin": origin, "turn": turns.index(old["turn"])}

    return {
        "scenario": " ".join(told[number] for number in moved),
        "history": [row["history"][number] for number in kept],
        "sources": [source(old) for old in row["sources"] if old["origin"] == "history"],
    }


def unrelated_scenario(row: Row, generator: random.Random, scenarios: Sequence[str]) -> Changes:
    """A scenario that settles nothing, so that merely having one says nothing by itself."""
    if row["scenario"] or not scenarios:
        return None
    stems = _content_stems(row["rule_text"])
    drawn = (generator.choice(scenarios) for _ in range(10))
    return next(({"scenario": scenario} for scenario in drawn if not stems & _content_stems(scenario)), None)


KINDS: dict[str, Callable[[Row, random.Random, Sequence[str]], Changes]] = {
    kind.__name__: kind for kind in (history_order, bullet_order, retold, unrelated_scenario)
}


def augment(row: Row, kinds: Sequence[str], scenarios: Sequence[str], seed: int = 0) -> Iterator[dict[str, Any]]:
    """One new row for each kind that applies. `scenarios` are other rows' scenarios, to borrow from."""
    for kind in kinds:
        identity = f"{row['utterance_id']}+{kind}"
        if changes := KINDS[kind](row, random.Random(f"{seed}/{identity}"), scenarios):
            yield {**row, **changes, "utterance_id": identity, "augmentation": kind}


def _other_order(count: int, generator: random.Random) -> list[int]:
    order = list(range(count))
    while order == sorted(order):
        generator.shuffle(order)
    return order


def _plain_list(text: str) -> list[Span]:
    """The lines of the first list whose order means nothing: one marker, no numbers, no closing "and" or "or"."""
    parts = sentences(text)
    for is_bullet, group in itertools.groupby(parts, key=lambda part: part.kind == "bullet"):
        if is_bullet:
            items = list(group)
            starts = [part.start for part in items if part.body > part.start]
            ends = [max(part.end for part in items if part.start < limit) for limit in [*starts[1:], len(text)]]
            lines = [text[start:end] for start, end in zip(starts, ends, strict=False)]
            is_plain = len({line.split()[0] for line in lines}) == 1
            if is_plain and not any(re.search(r"(\b(and|or)|:)$", line, re.IGNORECASE) for line in lines):
                return list(zip(starts, ends, strict=True))
    return []


def _content_stems(text: str) -> set[str]:
    return {word.stem for word in words_of(text) if word.is_content}
