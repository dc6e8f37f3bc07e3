"""Units as plain statements, which is what models of meaning were trained to read."""

import re
from typing import NamedTuple

from labeling.rule import Rule
from segmenter.english.cleaning import plain_copy
from segmenter.english.lexicon import AUXILIARIES, IF, POSSESSIVES, SUBJECTS
from segmenter.english.questions import as_sentence
from segmenter.units import Span, trim

_OPENER = re.compile(
    rf"(?:\W*\b(?:{IF}|and|or|but|either|both|also|only|even|however|when|whenever|where|unless|except|whether|while)"
    r"\b(?!-))*[\s,:;–—-]*",
    re.IGNORECASE,
)
_CLOSER = re.compile(r"(?:[\s,;:.–—-]|\b(?:and|or|if)\b)*$", re.IGNORECASE)
_HAS_SUBJECT = re.compile(rf"{SUBJECTS | POSSESSIVES}\b", re.IGNORECASE)
_OPENS_WITH_VERB = re.compile(rf"(?:{AUXILIARIES}|be|not)(?:n['’]t)?\b", re.IGNORECASE)
_LAST_CLAUSE = re.compile(rf".*\b({SUBJECTS}\b(?:\W+\w+){{0,5}})$", re.IGNORECASE | re.DOTALL)
_OTHER_SUBJECT = re.compile(r"\b((?:your|the) \w+(?: \w+)?) must(?: also| either)?:$", re.IGNORECASE)
_ANNOUNCES_LIST = re.compile(r"\b(?:following|these|appl(?:y|ies)|if|when|where|unless)\b", re.IGNORECASE)
_MODALITY = re.compile(
    r"(?:['’]ll| will)? (?:must|should|needs? to|have to|has to)(?:n['’]t)?\b"
    r"| (?:not|never|both|either|also)\b|n['’]t\b",
    re.IGNORECASE,
)
_LEAD_IN_WORDS = 12


class UnitText(NamedTuple):
    """One unit, in the forms that are compared with a question."""

    span: Span
    """Its words, without its bullet and the connectives at its ends."""
    words: str
    statement: str
    """The words as a sentence. "are under 16" after "You cannot fly if you:" is "You are under 16."."""
    context: str
    """Its whole sentence, after the end of its lead-in."""
    span_in_context: Span


def unit_texts(rule: Rule) -> list[UnitText]:
    """Return each of the rule's units as a `UnitText`."""
    return [unit_text(rule, index) for index in range(len(rule.units))]


def unit_text(rule: Rule, index: int) -> UnitText:
    """Return one unit as a `UnitText`."""
    copy, unit = plain_copy(rule.text), rule.units[index]
    plain, sentence = copy.text, rule.sentences[rule.sentence_at(unit.start)]
    body, sentence_end = copy.copied(sentence.body, sentence.end)
    unit_start, unit_end = copy.copied(unit.start, unit.end)
    start, end = _core(plain, body if unit_start < body < unit_end else unit_start, unit_end)
    lead_in = [word for span in rule.lead_ins(index)[-1:] for word in copy.part(*span).text.split()]
    before = "".join(f"{word} " for word in lead_in[-_LEAD_IN_WORDS:])
    words, first = " ".join(plain[start:end].split()), min(body, start)
    statement = _statement(words, " ".join(lead_in) if unit_start <= body else "", before + plain[first:start])
    # A unit that is only markup has nothing in the copy.
    span = rule.shared(copy.original(start, end), index) if start < end else (unit.start, unit.end)
    context, shift = before + plain[first : max(end, sentence_end)], len(before) - first
    return UnitText(span, words, statement, context, (start + shift, end + shift))


def _core(plain: str, start: int, end: int) -> Span:
    opener = _OPENER.match(plain, start, end)
    first = opener.end() if opener else start
    closer = _CLOSER.search(plain, max(first, end - 40), end)
    last = closer.start() if closer else end
    return trim(plain, first, last) if re.search(r"\w", plain[first:last]) else (start, end)


def _statement(words: str, lead_in: str, before: str) -> str:
    """Give a unit the subject that it shares with the words before it. Their "must" and "not" are left out."""
    words = re.sub(r"^(?:who|that|which) ", "", words)
    if _HAS_SUBJECT.match(words):
        return as_sentence(words)
    clause = _LAST_CLAUSE.match(lead_in.rstrip(": "))
    if clause and lead_in.endswith(":") and not _ANNOUNCES_LIST.search(clause[1]):
        words = f"{_MODALITY.sub('', clause[1])} {words}"
    elif subject := _OTHER_SUBJECT.search(lead_in):
        words = f"{subject[1]} {re.sub(r'^be ', 'is ', words)}".replace(f"{subject[1]} not ", f"{subject[1]} does not ")
    elif _OPENS_WITH_VERB.match(words) and before.strip():
        words = f"{'it' if re.match(r'(is|was|has|does)', words) else 'you'} {words}"
    words = re.sub(r"^(you|they) be\b", r"\1 are", words, flags=re.IGNORECASE)
    return as_sentence(re.sub(r"^(you|they) not\b", r"\1 do not", words, flags=re.IGNORECASE))
