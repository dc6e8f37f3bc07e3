"""The words of a rule text that a draft does not account for, and that may change its answer."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

from labeling.quantities import find_quantities
from labeling.rulebook.drafting.limit_table import find_limit_table
from labeling.rulebook.drafting.outcomes import UNRELATED, is_remark, relevance
from segmenter.english.lexicon import IF, NEGATIONS
from segmenter.layout import sentences
from segmenter.nesting import lead_in_indices
from segmenter.units import Span

MISSED = "missed"
"""The name of the sign that `missed` gives."""

_RESTRICTS = re.compile(
    rf"(?i)\b(?:(?<!even ){IF}|unless|only|must|needs?|{NEGATIONS}|\w+n['’]t|without|subject to|who|whose|enough|same"
    r"|too|also|closed?|ceases?|ends?|out)\b"
)
_DECIDES = re.compile(
    r"(?i)\b(?:\w*eligib\w+|\w*qualif[yi](?!cation)\w*|except\w*|exclu\w+|exempt\w*|waive\w*|barred|requir\w+"
    r"|limits?|conditions?|criteri\w+|regardless|automatic\w*|entitled|rules?|applies|refused|rejected|unless"
    r"|(?:not|n['’]t|cannot)(?: be)? (?:apply|get|claim|available|open|allowed|paid|accept\w*|considered|count\w*))\b"
)
"""Words of a sentence that is about who qualifies."""
_WITHIN_CONDITION = re.compile(
    rf"(?i)\b(?:{IF}|unless|except|but|subject to|neither|save|either|whereas|though|although|excluding|other than)\b"
)
_BESIDE_CONDITIONS = re.compile(
    r"(?i)\b(?:who|whose|subject to|save|except|both|neither|though|although|whereas|excluding|other than)\b|\d"
)
_REASSURES_OR_LISTS = re.compile(r"(?i)\b(?:still|even if)\b|:$")
_OF_YOU = re.compile(r"(?i)\byour?\b|^\W*(?:it|they|there)\b|\]\(")
_INSTRUCTS = re.compile(
    r"(?i)\W*(?:please |do not )?(?:tell|check|contact|call|ask|see|find|read|visit|use|send|apply|speak|allow"
    r"|phone|email|we(?:['’]ll| will))\b"
)


def left_over(
    text: str, used: Sequence[Span], unused: Sequence[Span], conditions: Sequence[Span], question: str
) -> dict[str, float]:
    """Return measures by name. `used` are the sentences that gave one of the `conditions`, and `unused` the rest."""
    statements = [text[slice(*span)] for span in unused if not _INSTRUCTS.match(text, *span)]
    quoted = [text[slice(*span)] for span in conditions]
    beside = [_outside(text, sentence, conditions) for sentence in used]

    def share(is_counted: Callable[[str], object]) -> float:
        """Of all the sentences, doubled. A long page has many that decide nothing, so each says less."""
        return 2 * sum(map(bool, map(is_counted, statements))) / (len(used) + len(unused) or 1)

    return {
        "unused": share(bool),
        "unused_decisions": share(lambda words: _DECIDES.search(words) and "](" not in words),
        "unused_restrictions": share(lambda words: _may_matter(words, question)),
        "unused_on_others": share(lambda words: not _OF_YOU.search(words)),
        "unused_limits": share(lambda words: any(found.range.direction for found in find_quantities(words))),
        "unread_within": sum(bool(_WITHIN_CONDITION.search(words)) for words in quoted),
        "unread_beside": sum(bool(_BESIDE_CONDITIONS.search(words)) for words in beside),
    }


def missed(unused: Mapping[str, float], question: str) -> dict[str, float]:
    """Return the sign that a condition was lost, given a model's probability that each unused sentence sets one."""
    chances = (
        chance
        for words, chance in unused.items()
        if not (is_remark(words, question) or _REASSURES_OR_LISTS.search(words) or _INSTRUCTS.match(words))
    )
    # The more sentences there are, the likelier it is that one only looks like a condition.
    return {MISSED: 2 * max(chances, default=0) ** 2 / math.sqrt(len(unused) or 1)}


def unused_sentences(text: str, used: Sequence[Span]) -> list[str]:
    """Return the sentences and items that have none of the `used` words, but for headings, tables and lead-ins."""
    parts = sentences(text)
    is_used = [
        part.kind == "title" or any(start < part.end and part.body < end for start, end in used) for part in parts
    ]
    for index, lead_in in reversed(list(enumerate(lead_in_indices(text, parts)))):
        if lead_in is not None and is_used[index]:
            is_used[lead_in] = True
    table = find_limit_table(text)
    in_table = range(*table.span) if table else ()
    unused = (part for part, is_own in zip(parts, is_used, strict=True) if not is_own and part.body not in in_table)
    return [words for part in unused if (words := " ".join(text[part.body : part.end].split()))]


def _may_matter(sentence: str, question: str) -> bool:
    """Whether a sentence has a word that restricts or widens, and is no advice or remark."""
    return bool(_RESTRICTS.search(sentence) or _DECIDES.search(sentence)) and relevance(sentence, question) >= UNRELATED


def _outside(text: str, sentence: Span, conditions: Sequence[Span]) -> str:
    """A sentence's words up to its first condition, and after its last."""
    inside = [span for span in conditions if sentence[0] <= span[0] < sentence[1]]
    return (
        text[slice(*sentence)]
        if not inside
        else f"{text[sentence[0] : inside[0][0]]} {text[inside[-1][1] : sentence[1]]}"
    )
