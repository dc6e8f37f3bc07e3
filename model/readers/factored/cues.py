"""Plain cues to a rule's logic, read from the rule text and the question."""

import functools
import re
from collections.abc import Sequence

from labeling.alignment.rarity import Rarity
from labeling.rule import Rule
from labeling.rulebook.unit_tree import UnitTree
from segmenter.english.lexicon import NEGATIONS
from segmenter.english.negations import negations
from segmenter.english.words import Word, words_of

_UNIT_CUES = {
    "opens_if": r"^(only |even )?(if|when|as long as|provided)\b",
    "opens_unless": r"^(unless|except)\b",
    "opens_and": r"^and\b",
    "opens_or": r"^n?or\b",
    "opens_but": r"^(but|however)\b",
    "opens_relative": r"^(who|that|which)\b",
    "opens_purpose": r"^(to|in order)\b",
    "opens_you": r"^(you|they)\b",
    "opens_verb": r"^(be|have|has|are|is|not|meet|live|get)\b",
    "opens_article": r"^(an?|the|your)\b",
    "opens_imperative": r"^(contact|check|use|see|find|read|call|ask|visit|apply|tell|send)\b",
    "ends_colon": r":$",
    "ends_comma": r",$",
    "ends_and": r"\band$",
    "ends_or": r"\bor$",
    "ends_stop": r"\.$",
    "must": r"\b(must|need|needs|have to|required?|requires|shall|should)\b",
    "may": r"\b(can|may|might|could|will|won't|can't|cannot)\b|'ll\b",
    "eligible": r"\b(eligib\w+|qualif\w+|entitled)\b",
    "example": r"\b(for example|such as|includ\w+|like|eg|e\.g)\b",
    "one_of": r"\b(one of|any of|either|at least one|one or more)\b",
    "all_of": r"\b(all of|all the|both|each of|all these)\b",
    "following": r"\b(following|these)\b",
    "negation": rf"\b{NEGATIONS}\b|n't\b",
    "exempt": r"\b(exempt\w*|free|ban|banned|prohibit\w*|restrict\w*|illegal|stop\w*|lose)\b",
    "number": r"\d",
    "or": r"\bor\b",
    "and": r"\band\b",
    "you": r"\byour?\b",
    "also": r"\b(also|still|only)\b",
    "if": r"\bif\b",
}
_QUESTION_CUES = {
    "can": r"^(can|could|may)\b",
    "must": r"\b(must|need|have to|required|should)\b",
    "eligible": r"\b(eligib\w+|qualif\w+|entitled|for me)\b",
    "this": r"\b(this|these|it|that)\b",
    "exempt": _UNIT_CUES["exempt"],
}


@functools.lru_cache(maxsize=10_000)
def _matches(text: str) -> dict[str, float]:
    plain = " ".join(text.lower().replace("’", "'").split()).lstrip("#*•- ")
    return {name: float(bool(re.search(pattern, plain))) for name, pattern in _UNIT_CUES.items()}


class Cues:
    """The features of one rule text and question. `rarity` weighs the words that the two share."""

    def __init__(self, rule: Rule, question: str, rarity: Rarity) -> None:
        self.rule, self.question, self.rarity = rule, question, rarity
        self.question_words = words_of(question)
        self.question_weights = {word.stem: rarity.weight(word) for word in self.question_words if word.is_content}
        self.unit_words = rule.unit_words
        self.matches = [_matches(rule.text[unit.start : unit.end]) for unit in rule.units]
        self.question_shares = [self._question_share(words) for words in self.unit_words]
        self.bullets = [index for index, unit in enumerate(rule.units) if unit.kind == "bullet"]
        clauses = [index for index, unit in enumerate(rule.units) if unit.kind == "clause"] or range(len(rule.units))
        # The unit that states what the question asks about: "you can get the grant".
        self.outcome = max(clauses, key=lambda i: self.question_shares[i] - 0.3 * self.matches[i]["opens_if"])
        self.lead_in = max(0, self.bullets[0] - 1) if self.bullets else self.outcome

    @functools.cached_property
    def tree(self) -> UnitTree:
        """The logic that the wording gives."""
        return UnitTree.read(self.rule, self.question)

    def _question_share(self, words: Sequence[Word]) -> float:
        stems = {word.stem for word in words}
        shared_weight = sum(weight for stem, weight in self.question_weights.items() if stem in stems)
        return shared_weight / (sum(self.question_weights.values()) or 1)

    def _cue_counts(self, indices: Sequence[int], prefix: str) -> dict[str, float]:
        return {f"{prefix}_{name}": sum(self.matches[i][name] for i in indices) for name in _UNIT_CUES}

    def sentence(self, index: int) -> list[int]:
        """Return the indices of the units in the same sentence as unit `index`, up to 20 on each side."""
        units = self.rule.units
        near = range(max(0, index - 20), min(len(units), index + 20))
        return [i for i in near if units[i].sentence_index == units[index].sentence_index]

    @functools.cached_property
    def of_units(self) -> list[dict[str, float]]:
        """For each unit, the features that tell whether it is a condition."""
        units, rows, in_tree = self.rule.units, [], self.tree.units
        if_count = sum(matches["opens_if"] + matches["opens_unless"] for matches in self.matches)
        for index, unit in enumerate(units):
            sentence = self.sentence(index)
            content_words = [word for word in self.unit_words[index] if word.is_content]
            rows.append(
                {
                    **self.matches[index],
                    **self._cue_counts([i for i in sentence if i < index], "before"),
                    **self._cue_counts([i for i in sentence if i > index], "after"),
                    "in_tree": index in in_tree,
                    "sentence_in_tree": len(in_tree.intersection(sentence)),
                    "tree_units": len(in_tree),
                    "is_title": unit.kind == "title",
                    "is_bullet": unit.kind == "bullet",
                    "is_outcome": index == self.outcome,
                    "place_in_sentence": sentence.index(index),
                    "units_in_sentence": len(sentence),
                    "sentence": unit.sentence_index - (units[0].kind == "title"),
                    "sentences_after": units[-1].sentence_index - unit.sentence_index,
                    "from_outcome": unit.sentence_index - units[self.outcome].sentence_index,
                    "words": len(content_words),
                    "words_not_asked": sum(word.stem not in self.question_weights for word in content_words),
                    "share": self.question_shares[index],
                    "sentence_share": max(self.question_shares[i] for i in sentence) - max(self.question_shares),
                    "units": len(units),
                    "bullets": len(self.bullets),
                    "ifs": if_count,
                }
            )
        return rows

    @functools.cached_property
    def of_rule(self) -> dict[str, float]:
        """The features that tell how the conditions combine, and what meeting them means."""
        units, question = self.rule.units, self.question.lower().replace("’", "'")
        outcome_negations = negations(self.unit_words[self.outcome], self.question_words)
        question_negations = negations(self.question_words, self.unit_words[self.outcome])
        unconditional = [i for i in self.sentence(self.outcome) if not self.matches[i]["opens_if"]]
        initials = [words[0].start for i in self.bullets if (words := self.unit_words[i])]
        sentence_negated = any(self.matches[i]["negation"] for i in unconditional)
        return {
            **self._cue_counts(self.sentence(self.outcome), "outcome"),
            **self._cue_counts(self.sentence(self.lead_in) if self.bullets else [], "lead_in"),
            **{
                name: count / (len(self.bullets) or 1)
                for name, count in self._cue_counts(self.bullets, "bullets").items()
            },
            **{name: count for name, count in self._cue_counts(range(len(units)), "text").items() if "opens" in name},
            **{f"question_{name}": bool(re.search(pattern, question)) for name, pattern in _QUESTION_CUES.items()},
            **self.tree.shape,
            "outcome_negated": outcome_negations,
            "question_negated": question_negations,
            "polarity_differs": (outcome_negations + question_negations) % 2,
            "sentence_polarity_differs": (sentence_negated + question_negations) % 2,
            "lead_in_polarity_differs": (self.matches[self.lead_in]["negation"] + question_negations) % 2,
            "bullets": len(self.bullets),
            "bullet_words": sum(len(self.unit_words[i]) for i in self.bullets) / (len(self.bullets) or 1),
            "bullet_capitals": sum(self.rule.text[start].isupper() for start in initials) / (len(initials) or 1),
        }

    @functools.cached_property
    def of_relevance(self) -> dict[str, float]:
        """The features that tell whether the question is about this rule at all."""
        stems = set(self.rule.stems)
        missing = [weight for stem, weight in self.question_weights.items() if stem not in stems]
        return {
            "question_share": self._question_share(self.rule.words),
            "question_best_share": max(self.question_shares),
            "question_missing": sum(missing),
            "question_found": sum(self.question_weights.values()) - sum(missing),
            "question_rarest_missing": max(missing, default=0.0),
            "question_points": bool(re.search(_QUESTION_CUES["this"], self.question.lower())),
        }
