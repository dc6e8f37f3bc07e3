"""How much each unit looks like a condition, whatever the question."""

import re
from collections.abc import Sequence

import numpy as np

from labeling.alignment.ranking.choice import Features
from labeling.alignment.statements import UnitText
from labeling.rule import Rule
from segmenter.english.lexicon import IF

_CONDITIONAL = re.compile(rf"\b(?:{IF}|unless|except)\b", re.IGNORECASE)
_RESTRICTING = re.compile(r"\b(?:when|where|who|whose|that|until|while|once)\b", re.IGNORECASE)
_REQUIRING = re.compile(
    r"\b(?:must|needs? to|ha(?:ve|s) to|only|requir\w+|(?:in)?eligib\w+|qualif\w+|cannot|can['’]t)\b", re.IGNORECASE
)
_OUTCOME = re.compile(r"(?:\w+ ){0,3}?(?:can|may|might|could|will|won|\w+['’]ll)\b|we\b", re.IGNORECASE)
_EXAMPLE = re.compile(r"\W*(?:for example|for instance|such as|e\.?g\b|including|like\b|this (?:is|incl|means))", re.I)


def layout_features(rule: Rule, texts: Sequence[UnitText]) -> Features:
    """Return the features that come from each unit's place in its list or sentence, and from its connectives."""
    rows = []
    for unit, text in zip(rule.units, texts, strict=True):
        sentence = rule.sentences[index := rule.sentence_at(unit.start)]
        written, whole = rule.text[unit.start : unit.end], rule.text[sentence.start : sentence.end]
        so_far = rule.text[sentence.start : unit.end]
        is_bullet, is_conditional = unit.kind == "bullet", bool(_CONDITIONAL.search(so_far))
        opens_list = whole.endswith(":") and any(after.kind == "bullet" for after in rule.sentences[index + 1 :][:1])
        rows.append(
            {
                "title": unit.kind == "title",
                "bullet": is_bullet,
                "opens_bullet": is_bullet and unit.start <= sentence.body,
                "has_if": bool(_CONDITIONAL.search(written)),
                "after_if": is_conditional and not is_bullet,
                "before_if": not is_conditional and bool(_CONDITIONAL.search(whole)),
                "restricts": not is_bullet and bool(_RESTRICTING.search(written)),
                "requires": not is_bullet and bool(_REQUIRING.search(so_far)),
                "in_lead_in": opens_list,
                "ends_lead_in": opens_list and unit.end >= sentence.end,
                "outcome": bool(_OUTCOME.match(text.words)) and not _CONDITIONAL.search(written),
                "example": bool(_EXAMPLE.match(written)),
                "plain_sentence": not is_bullet and not _CONDITIONAL.search(whole) and not _REQUIRING.search(whole),
                "length": np.log1p(len(text.words.split())) / 2,
            }
        )
    features = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    return features | {"bias": np.ones(len(rows)), "unit_count": np.full(len(rows), np.log(len(rows)) / 2)}
