"""What each sentence does to the answer: it grants, it bars, or it demands something."""

import re
from typing import NamedTuple

from labeling.rulebook.drafting.blocks import Block
from labeling.rulebook.drafting.clauses import GENERIC, UNLESS, ClauseReader
from labeling.rulebook.drafting.implicit import Implied, read_implied, read_questionnaire
from labeling.rulebook.drafting.joining import OPENS_CONDITION
from labeling.rulebook.drafting.outcomes import (
    NOT_ENOUGH,
    is_burden,
    is_relief,
    is_remark,
    is_welcome,
    relevance,
    subject_stems,
)
from labeling.rulebook.formulas import Formula, joined, negated
from segmenter.english.asking import PEOPLE
from segmenter.english.lexicon import NEGATIONS, SUBJECTS
from segmenter.english.negations import is_negative
from segmenter.english.verbs import verb_index
from segmenter.english.words import lower_words
from segmenter.units import Span

_OPENS_WITH_IF = re.compile(rf"(?:however,? |but |in addition,? |also,? )?({OPENS_CONDITION})", re.IGNORECASE)
_IF = re.compile(rf"(?<![\w-])(?:{OPENS_CONDITION}|(?:(?<=can claim )|(?<=can apply )|(?<=can appeal ))after\b)", re.I)
_NOT_A_CONDITION = re.compile(r"\b(?:even|check|ask|know|see|decide|out|tell (?:you|us)|as|about|sure|of|from) $", re.I)
_DEMAND = re.compile(
    r"\b(?:must|(?:needs?|ha(?:ve|s)|(?:are|is|be) required) to|(?:(?<=you )|(?<=ll )|(?<=also ))needs?"
    r"|should(?= (?:not )?(?:be (?:\d|an?|at|under|over|below|less)|live)\b| be \d))\b(?: also\b)?",
    re.IGNORECASE,
)
_BAN = re.compile(
    r"(?i)\b(?:can ?not|can['’]t|may not)(?= (?:exceed|own|earn|(?:be|have|make) (?:over|under|above|more|older))\b)"
)
_PURPOSE = re.compile(r"(?:in order )?to \w+|before (?:you|we)\b|for\b", re.IGNORECASE)
_STATE = re.compile(r"\W*(?:(?:not|already|usually|also|normally|either|both) )*(?:be|have|live|hold|meet|own)\b", re.I)
_PAPERWORK = re.compile(
    r"\W*(?:\w+ly )?(?:tell|send|give|provide|keep|confirm|fill|report|include|bring|let|pay|show|use|sign)\b", re.I
)
_DEADLINE = re.compile(r"\b(?:within|before|no later than)\b", re.IGNORECASE)
_DESCRIBES = re.compile(r"(?:for example|depends? on):$", re.IGNORECASE)
_OFFERS_WAYS = re.compile(r"(?i)(?:to [^,]+, )?you can(?: either| also)?:")
_CONTESTS = re.compile(
    r"(?i)\b(?:appeal|challenge|dispute|complain|object|contest|cancel|revok|overturn|quash|set aside|upheld)"
)
_WHO = re.compile(r"\b(?:who|whose)\b|(?<=anything )that\b|\bthat(?=:$)", re.IGNORECASE)
_AFTER_WHO = re.compile(
    r" (?:(?:is|are|will be) (?:not |in)?(?:elig|entit|exem)|can(?:not)? |may |must |ha(?:s|ve) to "
    r"|(?:never|do not|don['’]t) need)"
)
_GROUP = re.compile(
    r"(?!(?:you|your|we|our|it|its|they|their|this|these|there|the|all|each|both|an?)\b)"
    r"(?:(?:[\w-]+ ){0,2}(?:[\w-]+s|people|children|women|men|staff)|anyone)(?: .{3,60})?",
    re.IGNORECASE,
)
_IS_PEOPLE = re.compile(rf"(?i)\b(?:{PEOPLE.pattern}|anyone|those)\b")
_SUPPOSES = re.compile(r"(?i)\b(?:if|where)\b")
_IMPLIED_RELEVANCE = 0.75
_SUBJECT_OF_OUTCOME = re.compile(
    r"(?!(?:you|we|our|it|they|this|there|the|your|most|all|some|if)\b)(\w.{2,70}?) "
    r"((?:can(?: ?not|['’]t)(?! be)|do not|don['’]t|never|(?:are|is) (?:not |also )?(?:exempt|eligible|entitled))\b.*)",
    re.IGNORECASE,
)


class Provision(NamedTuple):
    """One sentence's conditions. `role` is `grants`, `bars` or `demands`, as seen by someone who hopes for Yes.

    One that `suffices` also makes every demand needless.
    """

    role: str
    formula: Formula
    outcome: str
    """What the sentence says follows, such as "You can get the grant"."""
    relevance: float
    group: Span | None = None
    """The subject of a demand that may be on some people only, as in "Students must…"."""
    is_implied: bool = False
    """Whether it has no word such as "if" or "must"."""
    block: Block = Block((0, 0), [])
    """The sentence that it is from, with its list."""


def read_provision(reader: ClauseReader, block: Block, question: str) -> Provision | None:
    """Return what a sentence provides, or None if it sets no condition. With no `question`, good news is Yes."""
    text, (start, end) = reader.text, block.span
    if _DESCRIBES.search(text, start, end) or any(" | " in text[slice(*item.span)] for item in block.items):
        return None
    if not _IF.search(text, start, end) and (asked := read_questionnaire(reader, block)):
        return _of_implied(asked, question, 1.0)._replace(is_implied=False)
    exception = None
    unless = UNLESS.search(text, start, end)
    main = Block((start, unless.start()), []) if unless and unless.start() > start else block
    provision = _conditional(reader, main, question) or _unconditional(reader, main, question, main is not block)
    if unless and main is not block:
        exception = reader.read((unless.end(), end), block.items, "", "any")
    if not exception:
        return provision
    if provision is None:
        outcome = text[slice(*main.span)]
        is_yes, sureness = reader.bearing(outcome, question)
        return Provision("bars" if is_yes else "demands", exception, outcome, sureness)
    if provision.role == "demands":
        return provision._replace(formula=joined("any", [provision.formula, exception]) or exception)
    return provision._replace(formula=joined("all", [provision.formula, negated(exception)]) or exception)


def _conditional(reader: ClauseReader, block: Block, question: str) -> Provision | None:
    """As in "You can apply if…" and "If…, you can apply"."""
    text, (start, end) = reader.text, block.span
    if opener := _OPENS_WITH_IF.match(text, start, end):
        commas = [
            start + match.start()
            for match in re.finditer(r",| then | (?=you(?:['’]ll| can| may| must| will| need))", text[start:end])
        ]
        comma = next((place for place in commas if _opens_outcome(text[opener.end() : place], text[place:end])), None)
        if comma is None:
            return None
        rest = Block((comma + 1, end), block.items)
        outcome = text[comma + 1 : end].strip()
        if block.items or _IF.search(text, comma, end):
            inner = _conditional(reader, rest, question) or _unconditional(reader, rest, question, False)
            if inner:
                return (
                    _only_for(reader, (opener.end(), comma), inner, question) if _SUPPOSES.search(opener[0]) else inner
                )
        is_of_some = (
            _SUPPOSES.search(opener[0])
            and _DEMAND.search(outcome)
            and not is_burden(question)
            and not is_negative(outcome)
        )
        if is_of_some and (inner := _unconditional(reader, rest, question, False)):
            return _only_for(reader, (opener.end(), comma), inner, question)
        return _provision(reader, outcome, Block((opener.end(), comma), []), question, is_only=False)
    for word in _IF.finditer(text, start, end):
        outcome, following = text[start : word.start()], lower_words(text[word.end() : end])
        is_clause = (
            not re.search("(?i)when|where|once|while|after", word[0])
            or bool(block.items)
            or verb_index(following) is not None
        )
        reassures = word[0].lower() == "while" and "still" in following[:3]
        if (
            is_clause
            and not reassures
            and not _NOT_A_CONDITION.search(outcome)
            and outcome.count("(") == outcome.count(")")
        ):
            is_demand = _DEMAND.search(outcome) and not is_burden(question) and _STATE.match(_DEMAND.split(outcome)[1])
            if is_demand or (
                word[0].lower() in ("when", "while") and _DEMAND.search(outcome) and not is_burden(question)
            ):
                return None
            is_only = bool(re.search(r"\bonly\b", text[start : word.end()], re.IGNORECASE))
            who = _whose_outcome(reader, Block((start, word.start()), []), question)
            found = _provision(
                reader, who.outcome if who else outcome, Block((word.end(), end), block.items), question, is_only
            )
            return found and found._replace(
                formula=joined("all", [who and who.formula, found.formula]) or found.formula
            )
    return None


def _only_for(reader: ClauseReader, condition: Span, inner: Provision, question: str) -> Provision:
    """As in "If you are under 18, you must also…". Whoever asks "I live in Wales. Can I…?" has said that they do."""
    if subject_stems(reader.text[slice(*condition)]) <= subject_stems(question):
        return inner
    if not (group := reader.read(condition, [], "", None)):
        return inner
    parts = [negated(group), inner.formula] if inner.role == "demands" else [group, inner.formula]
    return inner._replace(formula=joined("any" if inner.role == "demands" else "all", parts) or inner.formula)


def _of_implied(implied: Implied, question: str, least_relevance: float) -> Provision:
    role, formula, outcome = implied
    if not is_welcome(question):
        role, formula = (
            ("grants", negated(formula) or formula)
            if role == "demands"
            else ("bars" if role == "grants" else "grants", formula)
        )
    return Provision(role, formula, outcome, max(least_relevance, relevance(outcome, question)), is_implied=True)


def _opens_outcome(condition: str, rest: str) -> bool:
    words = lower_words(rest.lstrip(", ").removeprefix("then "))
    is_whole = len(condition.split()) > 1 and not re.search(r"\b(?:and|or|that|because)\s*$", condition)
    if not words or not is_whole or words[0] in ("and", "or", "but"):
        return False
    return words[0] in SUBJECTS or verb_index(words) is not None or rest.count(",") == 1


def _unconditional(reader: ClauseReader, block: Block, question: str, has_exception: bool) -> Provision | None:
    """As in "You must be 18", "It is for people who…" and "You cannot return:"."""
    text, (start, end) = reader.text, block.span
    sentence = text[start:end]
    if (demand := _DEMAND.search(text, start, end)) and not is_negative(text[start : demand.start()]):
        is_asked = is_burden(question) and relevance(sentence, question) >= 0.7
        if not is_asked and not (has_exception and re.match(r" not\b", text[demand.end() :])):
            return _demand(reader, block, demand.span(), question)
    if (ban := _BAN.search(text, start, end)) and not (has_exception or is_burden(question)):
        banned = _demand(reader, block, ban.span(), question)
        return banned and banned._replace(
            formula=negated(banned.formula) or banned.formula, relevance=max(banned.relevance, _IMPLIED_RELEVANCE)
        )
    if (implied := read_implied(reader, block)) and (is_welcome(question) or implied.role != "demands"):
        return _of_implied(implied, question, _IMPLIED_RELEVANCE * is_welcome(question))
    if (who := _whose_outcome(reader, block, question)) or has_exception:
        return who
    if block.items and re.match(r"(?i)(?:in addition|also)\W*$", sentence):
        formula = reader.read_list(block.items, "", "all")
        return Provision("demands", formula, "", 0.8) if formula else None
    if block.items:
        listed = _provision(reader, sentence, Block((end, end), block.items), question, is_only=False, lead=sentence)
        # The ways to go about something are advice.
        return listed._replace(relevance=0.0) if listed and _OFFERS_WAYS.fullmatch(sentence) else listed
    if parts := _SUBJECT_OF_OUTCOME.match(text, start, end):
        return _provision(reader, parts[2], Block(parts.span(1), []), question, is_only=False)
    return None


def _whose_outcome(reader: ClauseReader, block: Block, question: str) -> Provision | None:
    """As in "People who rent can apply", and "It is for those who rent"."""
    text, (start, end) = reader.text, block.span
    if not (who := _WHO.search(text, start + 1, end)):
        return None
    opens_sentence = verb_index(lower_words(text[start : who.start()])) is None
    outcome = _AFTER_WHO.search(text, who.end() + 1, end) if opens_sentence else None
    condition = Block((who.end(), outcome.start() if outcome else end), block.items)
    stated = text[start : who.start()] + (text[outcome.start() : end] if outcome else "")
    return _provision(reader, stated, condition, question, is_only=False, lead="your" if who[0] == "whose" else "you")


def _demand(reader: ClauseReader, block: Block, modal: Span, question: str) -> Provision | None:
    text, (start, end) = reader.text, block.span
    before, after = text[start : modal[0]], text[modal[1] : end]
    subject = (
        re.split(r", |\b(?=you\b(?!.*\byou\b)|(?<!or )(?<!and )your \w+ $)", before)[-1]
        if _PURPOSE.match(before) or "," in before
        else before
    )
    purpose = before.removesuffix(subject) if _PURPOSE.match(before) else ""
    closing = re.compile(r",? (?:in order )?to (?:be eligible|qualify|get|claim|apply)\b.*").search(text, modal[1], end)
    if closing and not block.items:
        purpose, end = closing[0], closing.start()
    subject = re.sub(r"(?:['’]ll| will| also| usually| normally| still)*\s*$", "", subject)
    needs_thing = text[slice(*modal)].lower().strip() in ("need", "needs")
    is_child = subject.strip().lower() == "children"
    # In "Employees must give you notice", they are not the one who asks.
    is_other = re.search(r"\byour?\b", text[modal[1] : block.end])
    is_person = _GROUP.fullmatch(subject.strip()) and _IS_PEOPLE.search(subject) and not is_other
    lead = f"{'your child' if is_child else 'you' if is_person else subject} must{' have' * needs_thing}"
    formula = reader.read((modal[1], end), block.items, lead, None if _lists_things(reader, block) else "all")
    if not formula:
        return None
    sureness = 0.45 + 0.3 * bool(_STATE.match(after)) + 0.25 * bool(block.items) + 0.2 * _adds(text, modal[1])
    sureness += 0.5 * (relevance(purpose, question) - 0.35) if purpose else 0.3 * relevance(text[start:end], question)
    sureness += 0.2 * bool(_DEADLINE.search(after) or needs_thing)
    sureness -= 0.4 * bool(_PAPERWORK.match(after)) + 0.3 * is_burden(question)
    role = "demands" if is_welcome(question) else "bars"
    is_group = _GROUP.fullmatch(subject.strip()) and not (GENERIC.fullmatch(subject.strip()) or is_child)
    first = text.index(subject, start)
    group = (first, first + len(subject)) if is_group else None
    return Provision(role, formula, purpose, max(0.0, min(1.0, sureness)) * (not is_remark(after, question)), group)


def _adds(text: str, place: int) -> bool:
    """Whether the sentence, up to this place, says that it adds to what went before."""
    return bool(
        re.search(
            r"(?i)\b(?:also|in addition|alternatively|otherwise|or you|if you do not,)[^.\n]*$",
            text[max(0, place - 200) : place],
        )
    )


def _lists_things(reader: ClauseReader, block: Block) -> bool:
    """After "You must be:", the items "a citizen" and "a refugee" are a choice, but not "over 18" and "a refugee"."""
    items = [reader.text[slice(*item.span)] for item in block.items]
    return reader.text[slice(*block.span)].endswith(" be:") and all(re.match(r"(?i)(?:an?|the) ", i) for i in items)


def _provision(
    reader: ClauseReader, outcome: str, condition: Block, question: str, is_only: bool, lead: str = ""
) -> Provision | None:
    if NOT_ENOUGH.search(outcome):  # It says only that the condition is not enough.
        return None
    is_gain = is_welcome(outcome) and not (is_relief(outcome) and (len(condition.items) > 2 or is_burden(outcome)))
    is_choice = reader.text[slice(*condition.span)].endswith(("think:", "because:"))
    is_choice |= not is_only and _lists_grounds(reader, outcome, condition)
    usual = None if (is_gain or (is_relief(outcome) and _has_denial(reader, condition))) and not is_choice else "any"
    usual = None if lead in ("you", "your") else usual  # "Staff who:" describes one kind of person.
    if condition.span[0] < condition.span[1]:
        formula = reader.read(condition.span, condition.items, lead, usual)
    else:
        formula = reader.read_list(condition.items, lead, usual)
    if not formula:
        return None
    is_yes, sureness = reader.bearing(outcome, question)
    return Provision("bars" if not is_yes else "demands" if is_only else "grants", formula, outcome, sureness)


def _has_denial(reader: ClauseReader, block: Block) -> bool:
    """Ways out are seldom put as denials. A list with several describes the one case that is let off."""
    return sum(bool(NEGATIONS & set(lower_words(reader.text[slice(*item.span)])[:5])) for item in block.items) > 1


def _lists_grounds(reader: ClauseReader, outcome: str, condition: Block) -> bool:
    """One thing that went wrong is enough to contest a decision. What "you" are or did says only who may contest it."""
    items = [reader.text[slice(*item.span)] for item in condition.items]
    return bool(_CONTESTS.search(outcome)) and any(is_negative(i) or lower_words(i)[:1] != ["you"] for i in items)
