"""A pasted text as its writer meant it to read: without markup, footnote marks, and the damage of copying."""

import functools
import html
import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from segmenter.english.contractions import LOST_APOSTROPHE
from segmenter.english.copies import Copy, Edit
from segmenter.units import Span, trim

_Replacement = str | Callable[[re.Match[str]], str]
_BLOCK_TAGS = "p|div|section|article|header|footer|main|body|html|blockquote|table|dl|dt|dd|caption|hr|details|summary"
_INLINE_TAGS = "a|b|i|u|em|strong|span|abbr|small|sub|sup|mark|code|font|img|wbr|thead|tbody|tfoot|label|cite|o:p"
_TAG = re.compile(
    r"<!--[^<>]*-->|<sup\b[^<>]*>(?:<[^<>]*>|[\d\s,*†\[\]]){1,20}?</sup>"
    rf"|<(?P<closes>/?)(?P<name>{_BLOCK_TAGS}|{_INLINE_TAGS}|br|[uo]l|li|h[1-6]|t[rdh])(?:\s[^<>]*)?/?>"
    r"(?P<gap>\s*)",
    re.IGNORECASE | re.DOTALL,
)
# A hyphen at a line's end is part of the word if one of these is beside it.
_COMPOUND_HEADS = "self non part full low high long short ex anti well means one two three four five six first".split()
_COMPOUND_TAILS = "time term based related old year years tested owned income free profit up out day month week".split()
_CLAUSE_STARTERS = ("there", "these", "their", "which", "unless", "including", "please", "except")
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_MARKER = r"(?:[•◦▪●o\uf0b7\uf0a7]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|[1-9]\.)"
_LEAVES_PHRASE_OPEN = r"\b(?:the|an?|your|their|of|in|on|at|by|with|from|than|least)"


def _unescape(match: re.Match[str]) -> str:
    return html.unescape(html.unescape(match[0]))


def _decode(match: re.Match[str]) -> str:
    import ftfy  # Slow to import, and few texts need it.

    return ftfy.fix_encoding(match[0])


def _join_word(match: re.Match[str]) -> str:
    text = match.string
    head = re.split(r"[^\w-]", text[max(0, match.start() - 20) : match.start()])[-1].lower()
    tail = re.split(r"\W", text[match.end() : match.end() + 20])[0]
    # As in "pre- and post-war", or where the hyphen stands for a dash.
    if tail in ("and", "or") or ("\n" not in match[0] and (len(tail) < 5 or tail in _CLAUSE_STARTERS)):
        return match[0]
    is_compound = head in _COMPOUND_HEADS + _TENS or tail in _COMPOUND_TAILS or f"{head}-{tail}" in text
    return "-" if is_compound else ""


def _join_pages(match: re.Match[str]) -> str:
    before, after = match.string[max(0, match.start() - 8) : match.start()], match.string[match.end() : match.end() + 8]
    goes_on = re.match(r"[a-z]", after) or re.search(rf"{_LEAVES_PHRASE_OPEN}$", before)
    is_item = re.match(rf"{_MARKER}\s|[-*]\s", after)
    return " " if goes_on and not is_item and not before.endswith((".", ":", "?", "!")) else "\n\n"


def _join_paragraphs(match: re.Match[str]) -> str:
    is_open = re.search(rf"{_LEAVES_PHRASE_OPEN}$", match.string[max(0, match.start() - 8) : match.start()])
    return " " if is_open else match[0]


def _without_emphasis(match: re.Match[str]) -> str:
    text, (start, end) = match.string, match.span()
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    if (before.isalnum() and after.isalnum() and len(match[0]) == 1) or (before.isspace() and after.isspace()):
        return match[0]
    opens_line = not text[text.rfind("\n", 0, start) + 1 : start].strip()
    is_bullet = match[0] == "*" and opens_line and "*" not in text[end : end + 500].partition("\n")[0]
    return match[0] if is_bullet else ""


def _steps(*steps: tuple[str, _Replacement]) -> list[tuple[re.Pattern[str], _Replacement]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in steps]


_CHARACTERS = _steps(
    (r"&(?:amp;)?#?\w{2,8};", _unescape),
    (r"[ÂÃâï][^\x00-\x7f]+", _decode),
    (r"\\u(20[0-2][0-9a-fA-F]|00[aA][0-9a-fA-F])", lambda match: chr(int(match[1], 16))),
    (r"\r\n?|[\v\x85\u2028]|(?:\\r)?\\n(?![a-z])", "\n"),
    (r"\u2029", "\n\n"),
    (r"。", ". "),
    (r"(?<=\d)[\xa0\u2009\u202f](?=\d{3}\b)|[ ](?:(?<=[£$€]\d )|(?<=[£$€]\d\d )|(?<=[£$€]\d{3} ))(?=\d{3}\b)", ","),
    # Soft hyphens, and characters of no width.
    (r"\xad[ \t]*\n[ \t]*|[\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]+", ""),
    (r"[\u2010\u2011]", "-"),
    # What stands for an apostrophe.
    (r"(?i)(?:\\{1,3}['’]|''|[‘´`ʼʹ′‛＇\x92\ufffd])(?<=[^\s].)(?=(?:t|s|re|ve|ll|d|m)\b)", "'"),
    (r"(?i)[?\"”](?<=\wn.)(?=t\b)|[ ](?<=\wn.)['’]?(?=t\b(?![-.]))", "'"),
)
_LINES = _steps(
    # Quotation marks of Markdown and email, but not "> 18".
    (r"(?m)^(?:[ ]{0,3}>(?![=\d£$€]| [\d£$€][\d,]*(?![.)\d]))[ ]?)+", ""),
    # The line under a table's header.
    (r"(?m)\n[ \t]*(?=[-:| ]*\|)\|?[ ]?:?-{2,}[-:| ]*$", ""),
    # A page break, with its page number.
    (
        r"(?i)(?<!\s)(?:\s*\n *(?:page )?\d+(?: of \d+)? *(?=\s*\f))?\s*\f\s*(?:page \d+(?: of \d+)? *\n\s*)?",
        _join_pages,
    ),
    (r"-(?<=[^\W\d_]{2}-)(?:[ \t]*\n[ \t]*| )(?=[a-z]{2}(?![a-z]?[.)]\s))", _join_word),
    # Empty lines, or a page number, in the middle of a phrase.
    (r"(?<=[a-z]) *\n *\n\s*+(?:(?:Page |- )?\d+(?: of \d+| -)? *\n\s*+)?(?=[a-z]{3})(?!iii|vii)", _join_paragraphs),
)
_MARKUP = _steps(
    # Footnote marks: "[2]", "[^a]", "²", "†", and a bare number between a stop and the next sentence.
    (r"\[(?<=[^\n]\[)(?:\^\w+|(?:note )?\d{1,3}(?:[,–-] ?\d{1,3})*|citation needed)\](?:\(#[^()\s]*\))?(?!\()", ""),
    (r"\[(?<=\S\[)[a-z]{1,2}\](?!\()|[⁰¹²³⁴-⁹†‡](?<=\S.)(?<![\d ]m.)[⁰¹²³⁴-⁹†‡]*", ""),
    (r"[(^{](?<=\w\..)\d\d?[)}]?(?= +[A-Z])", ""),
    (r"\d(?<=[a-z]{4}\.\d)\d?(?:,\d\d?)*(?= +[A-Z][a-z])", ""),
    # All of a link but its words.
    (r"!?\[(?=[^\[\]]{0,300}\][(\[])|\](?:\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"]*\")?\)|\[\w*\])", ""),
    (r"\\(?=[-.*_#()\[\]!+$])|`+|~~[^~\n]*~~", ""),
    (r"[*_]+", _without_emphasis),
)
_LONE_MARKER = re.compile(rf"(?m)^[ \t]*{_MARKER}([ \t]*\n\s*)(?=\w)")
_CLOSING_MARKUP = re.compile(
    r"(?:\s*</\w+>|<br ?/?>|<sup\b.*?</sup>|\]\([^\s]*\)| ?\[[^\[\]]*\](?!\()|\n[-:| ]*-[-:| ]*$|[^\s<\[])*",
    re.MULTILINE,
)
_WITHIN_WORD = re.compile(r"(?<=\w)\w")


@functools.lru_cache(maxsize=2048)
def plain_copy(text: str) -> Copy:
    """The copy of a text that is cut and matched. HTML's blocks become Markdown's, and other markup is left out.

    "<li>don&#39;t own a **car**[2]" reads "* don't own a car".
    """
    copy = Copy.of(text)
    for pattern, replacement in _CHARACTERS:
        copy = copy.sub(pattern, replacement)
    copy = copy.edited(_tag_edits(copy.text))
    for pattern, replacement in _LINES + _MARKUP:
        copy = copy.sub(pattern, replacement)
    copy = copy.edited((*match.span(1), " ") for match in _LONE_MARKER.finditer(copy.text))
    gaps = [match.end() for match in LOST_APOSTROPHE.finditer(copy.text)]
    return copy.edited((gap, gap + 1, "'" + copy.text[gap]) for gap in gaps)


def _tag_edits(text: str) -> Iterator[Edit]:
    list_depth, is_item_empty = 0, False
    done = 0
    for tag in _TAG.finditer(text):
        name, closes = (tag["name"] or "").lower(), bool(tag["closes"])
        is_item_empty = is_item_empty and tag.start() == done
        done = tag.end()
        if name in ("ul", "ol"):
            list_depth = max(0, list_depth + (-1 if closes else 1))
        if not name or name in _INLINE_TAGS.split("|"):
            yield tag.start(), tag.end() - len(tag["gap"] or ""), ""
        elif name in ("td", "th"):
            yield *tag.span(), " " if closes else "| "
        elif name == "li" and not closes:
            is_item_empty = True
            yield *tag.span(), f"\n\n{'  ' * max(0, list_depth - 1)}* "
        elif re.fullmatch(r"h\d", name) and not closes:
            yield *tag.span(), "\n\n# "
        else:
            yield *tag.span(), "" if is_item_empty else "\n" if name == "br" else "\n\n"


def original_spans(text: str, spans: Sequence[Span], whole: Span) -> list[Span]:
    """Where consecutive spans of `plain_copy(text)` lie in `text`, widened so that they share out all of `whole`.

    What closes, such as "</li>" or a footnote mark, goes with the span before it, and other markup with the one after.
    """
    copy, cuts = plain_copy(text), [whole[0]]
    for first, second in itertools.pairwise(spans):
        end, limit = copy.original(*first)[1], copy.original(*second)[0]
        closing = _CLOSING_MARKUP.match(text, min(end, limit), limit)
        cut = closing.end() if closing else limit
        while cut > cuts[-1] and _WITHIN_WORD.match(text, cut):
            cut -= 1
        cuts.append(cut)
    return [trim(text, start, end) for start, end in itertools.pairwise([*cuts, whole[1]])]
