"""Conditions that are set with no "if" or "must": "It is not open to landlords", "A permit is required"."""

import re
from typing import NamedTuple

from labeling.rulebook.drafting.blocks import Block
from labeling.rulebook.drafting.clauses import GENERIC, ClauseReader
from labeling.rulebook.drafting.lists import ANSWERS, CRITERION, LABEL
from labeling.rulebook.formulas import Formula
from segmenter.english.lexicon import AUXILIARIES, SUBJECTS
from segmenter.english.verbs import BASE_FORMS
from segmenter.english.words import lower_words

_NOT = r"(?:\bnot|n['’]t|\bnever)"
_OFFERED = r"(?:open|available|offered|payable|paid|given|awarded|issued|intended|meant|designed|provided)"
_NAMED = rf"(?!(?:{SUBJECTS}|this|that|these|your|our|no)\b)"
_BE = r"(?:is|are|will be)(?: also)?"
_WORDS = r"(?P<words>.+?)"
_NEEDED = r"(?:required|needed|necessary|essential|mandatory|compulsory|a (?:requirement|condition|must))"
_PATTERNS = {
    ("bars", "group"): [
        rf".*(?:{_NOT}(?: be)? {_OFFERED}|\bclosed|\bunavailable|\bis not) (?:to|for) {_WORDS}",
        rf"no \w+ (?:is|are|will be|can be) {_OFFERED} (?:to|for) {_WORDS}",
        rf".*(?:\bexcludes|{_NOT} (?:fund|accept|cover|admit|pay for|include)) {_WORDS}",
        rf"{_NAMED}{_WORDS} {_BE} (?:excluded|ineligible|disqualified|barred)\b.*",
        rf"{_NAMED}{_WORDS} (?:\w+ )?{_NOT}(?: be)? (?:eligible|qualify|considered|accepted|covered|apply)\W*",
    ],
    ("demands", "group"): [
        rf"only {_WORDS} (?:can|may|is|are|will|qualif\w+)\b(?!.*\bonly\b).*",
        rf".*\b(?:only {_OFFERED}|{_OFFERED} only|only|limited|restricted|reserved) (?:to|for) {_WORDS}",
    ],
    ("grants", "group"): [
        rf"(?:.*\b{_BE} )?{_OFFERED} to {_WORDS}",
        rf"{_NAMED}(?:\w+ ){{1,4}}{_BE} for {_WORDS}",
        rf"this (?:\w+ ){{1,3}}{_BE} for {_WORDS}",
        rf"{_NAMED}{_WORDS} (?:(?:can|may) (?:also )?apply\W*|(?:is|are) eligible\W*|qualif(?:y|ies) for .*)",
        rf"{_NAMED}{_WORDS} (?:(?:also|automatically|always) )*qualif(?:y|ies)(?: automatically| too)?\W*",
    ],
    ("demands", "clause"): [
        rf"it {_BE} (?:an? )?(?:requirement|condition|essential|necessary)\b.*? that {_WORDS}",
    ],
    ("demands", "thing"): [
        rf"{_NAMED}{_WORDS} {_BE} {_NEEDED}\b(?! to be| by).*",
        rf"(?:\w+ ){{1,4}}requires (?!you|that){_WORDS}",
    ],
}
_FORMS = [(*key, re.compile(pattern, re.IGNORECASE)) for key, patterns in _PATTERNS.items() for pattern in patterns]


class Implied(NamedTuple):
    """A `role`, as seen by someone who hopes for good news, and the sentence's words without its conditions."""

    role: str
    formula: Formula
    outcome: str


def read_implied(reader: ClauseReader, block: Block) -> Implied | None:
    """Return the conditions of a sentence that has one of these forms, or None."""
    text, (start, end) = reader.text, block.span
    if (label := LABEL.match(text, start, end)) and CRITERION.search(label[1]):
        formula = reader.read_labelled(block)
        return Implied("demands", formula, "") if formula else None
    for role, kind, form in _FORMS if not block.items else ():
        if not (match := form.fullmatch(text, start, end)):
            continue
        words, (first, last) = match["words"], match.span("words")
        main = re.split(r"\b(?:who|whose|that|which)\b", words)[0]
        if GENERIC.fullmatch(words.strip(" .")) or (kind != "clause" and re.search(rf"\b{AUXILIARIES}\b", main)):
            return None
        if kind == "group":
            opening = (lower_words(main) or [""])[0]
            is_purpose = text.endswith("to ", 0, first) and (opening in BASE_FORMS or not opening.isalpha())
            formula = None if is_purpose else reader.read_group((first, last))
        else:
            formula = reader.read((first, last), [], "you have" if kind == "thing" else "", None)
        return Implied(role, formula, text[start:first] + text[last:end]) if formula else None
    return None


def read_questionnaire(reader: ClauseReader, block: Block) -> Implied | None:
    """Return the conditions of "You should be able to answer yes to these:", or None for another sentence."""
    lead = reader.text[slice(*block.span)]
    formula = reader.read_list(block.items, lead, None) if block.items and ANSWERS.search(lead) else None
    return Implied("demands", formula, "") if formula else None
