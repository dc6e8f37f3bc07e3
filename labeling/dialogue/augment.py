"""Extra training rows, made from rows of `labels/` by changes that keep the answer."""

import itertools
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from segmenter.english.questions import retell
from segmenter.english.words import content_stems
from segmenter.layout import sentences
from segmenter.units import Span, rule_id

Row = Mapping[str, Any]
Changes = dict[str, Any] | None
"""The columns that an augmentation replaces, or None if it does not apply to the row."""


def history_order(row: Row, generator: random.Random, scenarios: Sequence[str]) -> Changes:
    """Shuffle the history, so that a reader cannot guess the decision from the last answer."""
    if len(row["history"]) < 2:
        return None
    order = _other_order(len(row["history"]), generator)
    sources = [{**s, "turn": order.index(s["turn"])} if s["origin"] == "history" else s for s in row["sources"]]
    return {"history": [row["history"][turn] for turn in order], "sources": sources}


def bullet_order(row: Row, generator: random.Random, scenarios: Sequence[str]) -> Changes:
    """Shuffle the items of a list, with their labels, so that a reader cannot guess from an item's position."""
    text = row["rule_text"]
    bullets = _plain_list(text)
    if len(bullets) < 2:
        return None
    order = _other_order(len(bullets), generator)
    pieces, shifts = [text[: bullets[0][0]]], {}
    for (_, end), following, bullet_index in zip(bullets, [*bullets[1:], (len(text), 0)], order, strict=True):
        shifts[bullets[bullet_index]] = sum(map(len, pieces)) - bullets[bullet_index][0]
        pieces += [text[slice(*bullets[bullet_index])], text[end : following[0]]]

    def moved(start: int, end: int) -> Span:
        shift = next((shift for (first, last), shift in shifts.items() if first <= start < last), 0)
        return start + shift, end + shift

    unit_spans = [(unit["start"], unit["end"]) for unit in row["units"]]
    asked_spans = [] if row["span_start"] is None else [(row["span_start"], row["span_end"])]
    new_text = "".join(pieces)
    if any(new_text[slice(*moved(*piece))] != text[slice(*piece)] for piece in unit_spans + asked_spans):
        return None  # A user's unit runs over several bullets.
    unit_order = sorted(range(len(unit_spans)), key=lambda index: moved(*unit_spans[index]))
    return {
        "rule_text": new_text,
        "rule_id": rule_id(new_text),
        "units": [dict(zip(("start", "end"), moved(*unit_spans[index]), strict=True)) for index in unit_order],
        "entailment": [row["entailment"][index] for index in unit_order],
        "sources": [{**source, "unit_index": unit_order.index(source["unit_index"])} for source in row["sources"]],
        **(dict(zip(("span_start", "span_end"), moved(*asked_spans[0]), strict=True)) if asked_spans else {}),
    }


def retold(row: Row, generator: random.Random, scenarios: Sequence[str]) -> Changes:
    """Move up to three turns from the history into the scenario: "Do you rent?" No becomes "I do not rent."

    It applies only to a row with no scenario.
    """
    statements = {number: text for number, turn in enumerate(row["history"]) if (text := retell(**turn))}
    if row["scenario"] or not statements:
        return None
    retold_turns = generator.sample(sorted(statements), generator.randint(1, min(3, len(statements))))
    kept_turns = [number for number in range(len(row["history"])) if number not in retold_turns]

    def source(old_source: Row) -> dict[str, Any]:
        origin, turns = ("evidence", retold_turns) if old_source["turn"] in retold_turns else ("history", kept_turns)
        return {**old_source, "origin": origin, "turn": turns.index(old_source["turn"])}

    return {
        "scenario": " ".join(statements[number] for number in retold_turns),
        "history": [row["history"][number] for number in kept_turns],
        "sources": [source(old_source) for old_source in row["sources"] if old_source["origin"] == "history"],
    }


def unrelated_scenario(row: Row, generator: random.Random, scenarios: Sequence[str]) -> Changes:
    """Add a scenario that shares no content word with the rule text, so that having one is no clue by itself."""
    if row["scenario"] or not scenarios:
        return None
    stems = content_stems(row["rule_text"])
    drawn = (generator.choice(scenarios) for _ in range(10))
    return next(({"scenario": scenario} for scenario in drawn if not stems & content_stems(scenario)), None)


KINDS: dict[str, Callable[[Row, random.Random, Sequence[str]], Changes]] = {
    kind.__name__: kind for kind in (history_order, bullet_order, retold, unrelated_scenario)
}


def augment(row: Row, kinds: Sequence[str], scenarios: Sequence[str], seed: int = 0) -> Iterator[dict[str, Any]]:
    """Yield a changed copy of a `labels/` row for each of the `kinds` (names in `KINDS`) that applies to it.

    `scenarios` are other rows' scenarios, for `unrelated_scenario` to borrow from.
    """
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
