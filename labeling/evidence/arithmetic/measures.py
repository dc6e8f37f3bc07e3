"""The things that rules set limits on, and the plain words for each."""

import re
from typing import NamedTuple

from labeling.quantities import Quantity


class Measure(NamedTuple):
    """A thing that has a value, such as an income. Its words are regular expressions over lower-case text."""

    dimension: str
    """That of its values, or `hours` or `people`."""
    words: str
    """What names the whole of it."""
    parts: str = ""
    """What names one of several parts that add up to it."""
    part_verb: str = ""
    """How a person says that they have such a part."""
    recurs: bool = False
    """Whether it is so much a period, and not a stock or a price."""
    is_personal: bool = False
    """Whether each person has their own, so that the subject of a clause says whose it is."""


INCOME = Measure(
    "money",
    r"incomes?|earn(?:s|ed|ings?)?|salar(?:y|ies)|wages?"
    r"|(?:my|your|our|his|her|their|home|gross|net|total|annual|\w+ly) pay"
    r"|(?:gets?|getting|am|is|are|was|were|you) paid|pays? (?:me|us)|mak(?:es?|ing)|made|gets?|getting"
    r"|receiv(?:es?|ed|ing)|(?:brings?|bringing|takes?|taking) (?:in|home)|coming in|(?:am|is|are|was) on(?= #)",
    r"pensions?|benefits?|allowance|(?:universal|tax) credits?|social security|overtime|tips|bonus(?:es)?|basic"
    r"|commission|rental|lodger|interest|dividends?|maintenance|freelanc\w+|on the side"
    r"|(?:one|1st|2nd|first|second|main|other) job|from (?:\w+ ){0,2}(?:job|work|business)",
    "get",
    recurs=True,
    is_personal=True,
)
SAVINGS = Measure(
    "money",
    r"savings(?! account)|saved(?: up)?|capital|assets|in (?:the )?bank|put (?:away|by|aside)",
    r"isas?|(?:(?:savings|current|checking|bank|joint) )?accounts?|shares|stocks|(?:premium )?bonds|cash|investments?"
    r"|checking",
    "have",
    is_personal=True,
)
PROFIT = Measure("money", r"profits?|loss|lost|mak(?:es?|ing)|made", recurs=True)
AGE = Measure("age", r"aged?|old|turn(?:s|ed)?", is_personal=True)
RESIDENCE = Measure("duration", r"liv(?:es?|ed|ing)|resident|resided", is_personal=True)
HOUSEHOLD_SIZE = Measure("people", r"household|family|home|house|people|persons?")
HOURS = Measure(
    "hours",
    r"work(?:s|ed|ing)?|do(?:es|ing)?(?= #)|employed|contracted|shifts?|hours",
    r"overtime|(?:one|1st|2nd|first|second|main|other) job|another|the other",
    "work",
    recurs=True,
    is_personal=True,
)
MEASURES = (
    Measure("money", r"rent(?:s|ing)?|(?<!my )pay(?:s|ing)?(?! me)|costs?|charges", recurs=True),
    Measure("money", r"turnover|turns? over|revenue|sales|takings", recurs=True),
    PROFIT,
    INCOME,
    SAVINGS,
    Measure("money", r"debts?|ow(?:es?|ed|ing)|arrears", r"loans?|(?:credit )?cards?|overdraft", "owe"),
    Measure("money", r"worth|valued?"),
    Measure("money", r"price|costs?|pa(?:y|ys|ying|id)|spen[dt]s?|charge[sd]?|c(?:ame|omes) to"),
    HOURS,
    RESIDENCE,
    HOUSEHOLD_SIZE,
    Measure("length", r"tall|height", is_personal=True),
    Measure("weight", r"weigh(?:s|ed|t)?"),
    AGE,
)
_SHARED = r"pay(?:s|ing)?|costs?|mak(?:es?|ing)|made|gets?|getting|receiv\w+"
"""Words that go with several measures."""

TOTAL = r"total(?:s|ling)?|altogether|all in|in all|combined|together|jointly|between (?:us|them)|overall|all told"
HOUSEHOLD = r"household|family|combined|joint|couple|you and your|between you"
GROSS = r"gross|(?:before|pre) ?(?:tax(?:es)?|deductions)"
NET = r"net|(?:after|post) (?:tax(?:es)?|deductions)|tak(?:es?|ing) home|in hand|once tax|clear(?= #)"


def has(pattern: str, text: str) -> bool:
    """Whether some whole words of `text` match `pattern`. An empty pattern matches nothing."""
    return bool(pattern and re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text))


def without(pattern: str, text: str) -> str:
    """Return `text` with a space for all whole words that match `pattern`."""
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", " ", text) if pattern else text


def measure_of(condition: str, limit: Quantity) -> Measure | None:
    """The measure that a condition's words name: in "Do you pay over # in rent?" it is rent, and not a price."""
    dimension = {"hour": "hours", "people": "people", "persons": "people"}.get(limit.unit, limit.dimension)
    if dimension == "people" and (has("with|others?", condition) or not has("household|family|home|house", condition)):
        return None
    fitting = [measure for measure in MEASURES if dimension == measure.dimension]
    named = [measure for measure in fitting if has(measure.words, condition)]
    by_name = [measure for measure in named if has(measure.words, without(_SHARED, condition))]
    if dimension in ("age", "weight"):
        return fitting[0]
    return by_name[0] if by_name else INCOME if INCOME in named else named[-1] if named else None
