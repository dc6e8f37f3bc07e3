"""Ties the rows of a corrections or gold file to the data's rule texts and questions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from rapidfuzz import fuzz

from clausewise.errors import shorten
from labeling.alignment.records import Correction
from labeling.quality.corrections import Corrections, cuts_a_word, follow_correction, for_every_spelling
from labeling.quotes import find_quote, loosely
from pipelines.formats.corrections import NO_CONDITION, Entry
from segmenter.units import Span, rule_id

EarlierTexts = Callable[[str, Sequence[Span]], Iterable[str]]
"""Given a question and spans, the rule texts to which earlier runs applied them."""

_LEAST_LIKENESS = 50
"""How alike, in percent, two rule texts must be for one to count as an edit of the other."""
_NEVER = datetime.min.replace(tzinfo=UTC)
_TO_PIN = "Give the words as 'quote', or check the offsets and add the 'rule_id'."


class Matched(NamedTuple):
    """What a person's files say of the data's questions."""

    corrections: Corrections
    entries: dict[tuple[str, str], Entry]
    """By rule id and question, the check or withdrawal that holds. It is `sampled` if any for its question is."""
    replaced: list[Entry]
    """Entries that a later check overruled."""


def match_entries(
    entries: list[Entry],
    asked: Iterable[tuple[str, str, str]],
    every_spelling: bool = True,
    earlier_texts: EarlierTexts = lambda question, spans: (),
) -> Matched:
    """Tie each entry to the data, given as (rule_id, rule text, question). One that fits nothing is an error.

    Without `every_spelling`, an entry whose own spelling is in the data goes to no other, so gold counts it once.
    Of two that disagree, the one with the later `checked_at` holds.
    """
    wanted = {loosely(entry.question) for entry in entries}
    texts: dict[str, str] = {}
    spellings: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    unseen_ids = {entry.rule_id for entry in entries} - {""}
    for identity, text, question in asked:
        unseen_ids.discard(identity)
        if (loose := loosely(question)) in wanted:
            texts[identity] = text
            spellings[loose][identity].add(question)
    settled: dict[tuple[str, str], Correction | None] = {}
    holding: dict[tuple[str, str], Entry] = {}
    named = {(entry.rule_id, loosely(entry.question)) for entry in entries}
    replaced = []
    for entry in sorted(entries, key=lambda entry: entry.checked_at or _NEVER, reverse=True):
        by_rule = spellings[loosely(entry.question)]
        candidates = {identity: texts[identity] for identity in by_rule}
        by_id: Mapping[str, Correction | None]
        if entry.is_withdrawal:
            # A text with a row of its own may only look like an edit, so that row stands.
            if entry.rule_id in unseen_ids:
                candidates = {i: text for i, text in candidates.items() if (i, loosely(entry.question)) not in named}
            by_id = dict.fromkeys(_withdrawn_from(entry, candidates, entry.rule_id in unseen_ids))
        elif entry.rule_id in unseen_ids:
            by_id = _match_edited(entry, candidates)
        else:
            candidates = {identity: text for identity, text in candidates.items() if entry.rule_id in ("", identity)}
            if (entry.spans and entry.rule_text is None) or not every_spelling:
                candidates = {i: text for i, text in candidates.items() if entry.question in by_rule[i]} or candidates
            by_id = _match(entry, candidates, earlier_texts)
        for identity, correction in by_id.items():
            # A check that one spelling kept would reach the others again, so a withdrawal is for them all.
            own_spelling = set() if entry.is_withdrawal else by_rule[identity] & {entry.question}
            for question in sorted(own_spelling or by_rule[identity]):
                held = holding.setdefault((identity, question), entry)
                holding[identity, question] = held._replace(sampled=held.sampled or entry.sampled)
                if settled.setdefault((identity, question), correction) == correction:
                    continue
                if held.checked_at == entry.checked_at:
                    place = f"{held.row.source}, " * (held.row.source.path != entry.row.source.path) + held.row.position
                    raise entry.error(f"{place} says otherwise for the same question. Keep one of the two.")
                replaced.append(entry)
    matched: Corrections = defaultdict(dict)
    for (identity, question), correction in settled.items():
        if correction:
            matched[identity][question] = correction
    for identity, corrections in matched.items() if every_spelling else ():
        questions = {spelling for question in corrections for spelling in spellings[loosely(question)][identity]}
        corrections.update(for_every_spelling(sorted(questions), corrections))
    return Matched(dict(matched), holding, replaced)


def _withdrawn_from(entry: Entry, texts: Mapping[str, str], is_edited: bool) -> Iterable[str]:
    """The ids of the `texts` that a withdrawal is for. There may be none, since it then has nothing to take back."""
    if is_edited:
        return _edits_of(entry.rule_text or "", texts)
    return [identity for identity in texts if entry.rule_id in ("", identity)]


def _edits_of(old_text: str, texts: Mapping[str, str]) -> dict[str, str]:
    return {i: text for i, text in texts.items() if fuzz.ratio(old_text, text, score_cutoff=_LEAST_LIKENESS)}


def _match(entry: Entry, texts: Mapping[str, str], earlier_texts: EarlierTexts) -> dict[str, Correction]:
    """The entry's correction for each of the rule `texts`, by id, that it applies to."""
    if not texts:
        where = f"the rule text {entry.rule_id}" if entry.rule_id else "the data"
        raise entry.error(f"{where} has no such question. Copy it, and its rule_id, from review.csv or alignments/.")
    if entry.quote and entry.quote.lower() != NO_CONDITION:
        return _match_quote(entry, texts)
    if not entry.spans:
        return dict.fromkeys(texts, entry.correction([]))
    if not entry.rule_id and entry.rule_text is not None:
        texts = {identity: text for identity, text in texts.items() if text == entry.rule_text} or texts
        if entry.rule_text not in texts.values():
            return _match_edited(entry, texts)
    if len(texts) > 1:
        raise entry.error("several rule texts have this question. Add its 'rule_id'.")
    ((identity, text),) = texts.items()
    correction = _at_offsets(entry, text)
    if not entry.rule_id and entry.rule_text is None:
        _check_unmoved(entry, correction, text, list(earlier_texts(entry.question, correction.spans)))
    return {identity: correction}


def _at_offsets(entry: Entry, text: str) -> Correction:
    for start, end in entry.spans or ():
        if not (0 <= start < end <= len(text) and re.search(r"\w", text[start:end])):
            raise entry.error(f"({start}, {end}) holds no word of the rule text, which has {len(text)} characters.")
    return entry.correction(entry.spans or [])


def _check_unmoved(entry: Entry, correction: Correction, text: str, earlier_texts: Sequence[str]) -> None:
    """Refuse offsets that do not say which text they count in, if there is a sign that it has been edited."""
    if text in earlier_texts:
        return
    for earlier_text in earlier_texts:
        if follow_correction(correction, earlier_text, text) != correction:
            words = shorten(earlier_text[slice(*correction.spans[0])])
            raise entry.error(f"the rule text has changed since an earlier run, where they held {words}. {_TO_PIN}")
    for span in correction.spans:
        if cuts_a_word(text, span):
            words = shorten(text[slice(*span)])
            raise entry.error(f"{words} cuts through a word. Has the rule text been edited? {_TO_PIN}")


def _match_edited(entry: Entry, texts: Mapping[str, str]) -> dict[str, Correction]:
    """Follow the words of an entry whose rule text is no longer in the data, into the one of `texts` that it became."""
    old_text = entry.rule_text
    gone = f"the data no longer has its rule text{f', {entry.rule_id}' if entry.rule_id else ''}"
    advice = "If that was edited, correct the question again in a new review.csv, and remove this row."
    is_none = not entry.spans and entry.quote.lower() in ("", NO_CONDITION)  # The edit may have added the condition.
    if old_text is None or entry.rule_id not in ("", rule_id(old_text)) or is_none:
        raise entry.error(f"{gone}, so there is no such question. {advice}")
    edits = _edits_of(old_text, texts)
    old = _at_offsets(entry, old_text) if entry.spans else _match_quote(entry, {"": old_text})[""]
    followed = {identity: new for identity, text in edits.items() if (new := follow_correction(old, old_text, text))}
    if len(followed) != 1:
        words = shorten(old_text[slice(*old.spans[0])])
        places = "several texts like it have" if followed else "no text like it has"
        raise entry.error(f"{gone}, and {places} this question and a clear place for {words}. {advice}")
    return followed


def _match_quote(entry: Entry, texts: Mapping[str, str]) -> dict[str, Correction]:
    places = {identity: spans for identity, text in texts.items() if (spans := find_quote(text, entry.quote))}
    if not places or not re.search(r"\w", entry.quote):
        raise entry.error(f"the rule text does not have these words. Copy them from it, or write {NO_CONDITION}.")
    if (most := max(map(len, places.values()))) > 1:
        raise entry.error(f"the quote is ambiguous: it is in the rule text {most} times. Quote more words.")
    return {identity: entry.correction(spans) for identity, spans in places.items()}
