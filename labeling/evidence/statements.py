"""Units and questions as plain statements, which is what models of meaning were trained to read."""

import re
from typing import NamedTuple

from labeling.rule import Rule
from segmenter.english.cleaning import plain_copy
from segmenter.units import Span, trim

_OPENER = re.compile(
    r"(?:\W*\b(?:and|or|but|either|both|also|only|even|however|if|when|whenever|where|unless|except|whether|while"
    r"|(?:as|so) long as|provid(?:ed|ing)(?: that)?(?= (?:you|they|it|the|your|their|an?)\b)"
    r"|on condition that|provided that)\b(?!-))*[\s,:;–—-]*",
    re.IGNORECASE,
)
_CLOSER = re.compile(r"(?:[\s,;:.–—-]|\b(?:and|or|if)\b)*$", re.IGNORECASE)
_PRONOUNS = "you|they|it|he|she|we|i|there"
_HAS_SUBJECT = re.compile(rf"(?:{_PRONOUNS}|your|their|its|his|her|our)\b", re.IGNORECASE)
_AUXILIARIES = "am|is|are|was|were|do|does|did|have|has|had|can|could|will|would|should|must|may"
_OPENS_WITH_VERB = re.compile(rf"(?:{_AUXILIARIES}|be|cannot|not)(?:n['’]t)?\b", re.IGNORECASE)
_LAST_CLAUSE = re.compile(rf".*\b((?:{_PRONOUNS})\b(?:\W+\w+){{0,5}})$", re.IGNORECASE | re.DOTALL)
_ANNOUNCES_LIST = re.compile(r"\b(?:following|these|appl(?:y|ies)|if|when|where|unless)\b", re.IGNORECASE)
_MODALITY = re.compile(
    r"(?:['’]ll| will)? (?:must|should|needs? to|have to|has to)(?:n['’]t)?\b"
    r"| (?:not|never|both|either|also)\b|n['’]t\b",
    re.IGNORECASE,
)
_QUESTION = re.compile(rf"(?:(?:and|so|but),? )?({_AUXILIARIES}) (.+)", re.IGNORECASE)
_OPENS_PREDICATE = re.compile(
    r"\w{2,}(?:ed|ing|ly)|an?|the|your|their|my|our|in|on|at|for|from|to|with|within|by|under|over|above|below|up|less"
    r"|more|no|not|still|ever|already|now|be|been|have|\W?\d.*|\w+er"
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
    copy, texts = plain_copy(rule.text), []
    plain = copy.text
    for index, unit in enumerate(rule.units):
        sentence = rule.sentences[rule.sentence_at(unit.start)]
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
        texts.append(UnitText(span, words, statement, context, (start + shift, end + shift)))
    return texts


def question_statement(question: str) -> str:
    """Return what Yes to a question says: "Is the box still sealed?" gives "The box is still sealed."."""
    text = " ".join(plain_copy(question).text.split()).rstrip("?. ")
    if not (match := _QUESTION.fullmatch(text)):
        return _sentence(text)
    verb, words = match[1].lower(), match[2].split()
    if verb == "do" and "not" not in words[:3]:
        return _sentence(match[2])
    if re.fullmatch(_PRONOUNS, words[0], re.IGNORECASE):
        subject_length = 1
    else:
        least = 2 if re.fullmatch(r"the|an?|your|their|this|that|any|all|its|his|her|my", words[0]) else 1
        openers = (i for i in range(least, len(words)) if _OPENS_PREDICATE.fullmatch(words[i]) and words[i - 1] != "of")
        subject_length = min(least, len(words) - 1) if verb in ("does", "did") else next(openers, len(words) - 1)
    return _sentence(" ".join([*words[:subject_length], verb, *words[subject_length:]]))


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
        return _sentence(words)
    clause = _LAST_CLAUSE.match(lead_in.rstrip(": "))
    if clause and lead_in.endswith(":") and not _ANNOUNCES_LIST.search(clause[1]):
        words = f"{_MODALITY.sub('', clause[1])} {words}"
    elif _OPENS_WITH_VERB.match(words) and before.strip():
        words = f"{'it' if re.match(r'(is|was|has|does)', words) else 'you'} {words}"
    words = re.sub(r"^(you|they) be\b", r"\1 are", words, flags=re.IGNORECASE)
    return _sentence(re.sub(r"^(you|they) not\b", r"\1 do not", words, flags=re.IGNORECASE))


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."
