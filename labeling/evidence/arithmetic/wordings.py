"""Rewrites the ways of giving a value that can be read only if one knows what was asked for."""

import itertools
import re

from labeling.evidence.arithmetic.counting import with_children_counted, with_household_counted
from labeling.evidence.arithmetic.measures import HOUSEHOLD_SIZE, INCOME, PROFIT, Measure
from labeling.evidence.arithmetic.passages import CHANGE
from labeling.quantities import Quantity
from segmenter.english.contractions import spelled_out
from segmenter.english.copies import Copy, Edit
from segmenter.english.lexicon import MONTHS
from segmenter.english.numerals import number_words, with_figures

_SYMBOLS = {"GBP": "£", "USD": "$", "EUR": "€"}
_NOTHING = r"(?:nothing|none|nil|zilch|nada|not a (?:penny|cent|thing))(?: at all| whatsoever)?(?! of| to| like| but)"
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()
_IN_DECADE = re.compile(
    rf"(?i)\bin (?:my|his|her|their|our) (?:(early|mid|late)[ -])?(?:({'|'.join(_DECADES)})|([2-9])0'?s)\b"
)
_PARTS_OF_DECADE = {"early": (0, 4), "mid": (3, 7), "late": (6, 9), "": (0, 9)}
_SOMETHING = re.compile(r"(?i)\b(\w+ty|[2-9]0)[ -]?(?:something|odd)\b")
_BIRTHDAY = re.compile(r"(?i)\b(?:had|celebrated) (?:my|his|her|their) ([\w-]+) birthday")
_PAYS_ANOTHER = re.compile(r"(?i)\b(?:I|we)(?:['’]ve| have)? (?:pay|paid) (him|her|them)\b")
_SHIFT = re.compile(r"(?i)\b([6-9]|1[01]) ?(?:am)? ?(?:to|till|til|-) ?([1-8])(?: ?pm)?\b(?! ?h)")
_OUT_OF = re.compile(r"(?i)\b(\d+) (?:out of|in) (\d+)\b")
_TIMES_THAT = re.compile(r"(?i)(?:(double|twice)|half(?: of)?) that\W*$")
_ROUND_SUMS = [
    (r"\b(?:a few|several) (hundred|thousand|grand|million)\b", r"2 to 9 \1"),
    (r"\b(?:six|6)[ -]figures?\b", "100,000 to 999,999"),
]
_NO_YEAR = "".join(rf"(?<!\b{word} )" for word in ("in", "since", "until", "before", "after", "of", *MONTHS))


def in_plain_terms(text: str, wanted: Quantity, measure: Measure | None) -> str:
    """Return `text` with "no savings" as "zero savings", and a rent of "seven fifty" as "750"."""
    if wanted.dimension == "age":
        text = _BIRTHDAY.sub(_turned, text)
        return _SOMETHING.sub(_or_so, _IN_DECADE.sub(_ages, text))
    if wanted.dimension == "date":
        return text
    if len(wanted.values) == 1 and len(text.split()) < 7:
        text = _TIMES_THAT.sub(lambda times: f"{wanted.values[0] * (2 if times[1] else 0.5):.12g}", text)
    if wanted.dimension == "percent" and _OUT_OF.search(with_figures(text)):
        text = _OUT_OF.sub(_share, with_figures(text))
    if wanted.unit == "hour":
        text = re.sub(r"(?i)\bmon(?:day)? ?(?:to|-) ?fri(?:day)?\b", "5 days a week", _SHIFT.sub(_shift, text))
    if measure is HOUSEHOLD_SIZE:
        return with_household_counted(text)
    if wanted.unit in ("child", "children", "kids"):
        text = with_children_counted(text)
    names = [measure.words] if measure else []
    names += [re.escape(wanted.unit), "kids"] if wanted.dimension == "number" and wanted.unit else []
    rules = [(rf"\b{_NOTHING}\b", "zero"), (r"\bdo(?:es)? not (\w+) anything\b", r"\1 zero")]
    rules += [(r"\bone (?=job\b)", "main "), (r"\bone (?=(?:\w+ )?account\b)", "an ")]
    rules.append((rf"\b({CHANGE}|went|gone) from \S+ to\b", "changed to"))  # That is no range.
    if names:
        named = rf"(?= (?:{'|'.join(names)})\b)(?! (?:\w+ing|gets?|made|do|does|paid|pay)\b)"
        rules += [(rf"\bno{named}", "zero"), (rf"\b(?:do|does|have|has) not (have|got) any{named}", r"\1 zero")]
    if wanted.dimension == "money":
        symbol = _SYMBOLS.get(wanted.unit, "")
        rules += _ROUND_SUMS
        text = _spoken_hundreds(text, max(wanted.values))
        rules += [(r"(?<=\d) ?m\b", " million"), (rf"(?<![\w£$€.,/]){_NO_YEAR}(?=(?:19|20)\d\d\b(?! [de]))", symbol)]
    if wanted.dimension == "weight":
        rules.append((r"\bpounds?\b", "lb"))
    if wanted.dimension == "duration":
        rules.append((r"^\W*after\b", "in"))
    if measure is INCOME:
        text = _PAYS_ANOTHER.sub(_is_paid, text)
    if wanted.dimension == "money":
        rules.append((r"(?<=\bturn)(s|ed|ing)? over(?= \W?\d)", r"\1"))  # That "over" compares nothing.
    if measure is PROFIT:
        rules.append((r"\bbroke even\b", "made zero"))
    text = spelled_out(text) if re.search(r"(?i)n['’]?t (?:\w+ )any", text) else text
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def _ages(match: re.Match[str]) -> str:
    decade = int(match[3] or _DECADES.index(match[2].lower()) + 2)
    first, last = _PARTS_OF_DECADE[(match[1] or "").lower()]
    return f"{decade}{first} to {decade}{last} years old"


def _turned(match: re.Match[str]) -> str:
    age = re.fullmatch(r"(\d+)(?:st|nd|rd|th)", with_figures(match[1]))
    return f"turned {age[1]}" if age else match[0]


def _is_paid(match: re.Match[str]) -> str:
    subject = {"him": "he", "her": "she", "them": "they"}[match[1].lower()]
    is_past = match[0].lower().split()[:2] in (["i", "paid"], ["we", "paid"])
    return f"{subject} {'earned' if is_past else 'earn' if subject == 'they' else 'earns'}"


def _or_so(match: re.Match[str]) -> str:
    decade = with_figures(match[1])
    return f"{decade} to {int(decade) + 9}" if decade.isdigit() else match[0]


def _share(match: re.Match[str]) -> str:
    part, whole = float(match[1]), float(match[2])
    return f"{100 * part / whole:.4f}%" if part < whole else match[0]


def _shift(match: re.Match[str]) -> str:
    """ "9 to 5" may or may not have an unpaid hour."""
    hours = int(match[2]) + 12 - int(match[1])
    return f"{hours - 1} to {hours} hours a day" if hours < 12 else match[0]


def _spoken_hundreds(text: str, limit: float) -> str:
    """ "Seven fifty" is 750 or 7.50. Only the size of what was asked for tells which, and not always."""
    edits: list[Edit] = []
    for (start, gap, first), (following, end, second) in itertools.pairwise(number_words(text)):
        is_pair = text[gap:following] in (" ", "-") and re.fullmatch(r"1?\d [1-9]\d", f"{first} {second}")
        if is_pair and not 30 < limit < 200 and not (edits and edits[-1][1] > start):
            edits.append((start, end, first + ("" if limit >= 200 else ".") + second))
    return Copy.of(text).edited(edits).text
