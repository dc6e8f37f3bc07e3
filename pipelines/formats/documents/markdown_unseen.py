"""Takes out of Markdown what is not shown, or is shown struck out, and leaves the rest as it is written."""

import functools
import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block, Reason, left_out
from pipelines.formats.documents.html.reading import parse
from pipelines.formats.documents.html.styles import apply_styles
from pipelines.formats.documents.html.unseen import is_hidden, is_struck
from pipelines.formats.sources import Source

_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*(?:\n|[*+-] |\d+[.)] )))"
_MARKUP = re.compile(
    rf"\\.|(?<!`)(?P<ticks>`+)(?!`){_IN_PARAGRAPH}{{1,2000}}?(?<!`)(?P=ticks)(?!`)"
    r"|(?P<comment><!--)"
    r"|(?P<note>^ *\[(?://|comment|_)\]: *(?:#|<>).*)"
    rf"|(?<!~)~~(?![\s~])(?P<struck>(?:(?!~~){_IN_PARAGRAPH})++)(?<!\s)~~"
    r"|<(?P<tag>[a-zA-Z][a-zA-Z0-9]*)(?:\s[^<>]*)?>",
    re.MULTILINE,
)
_STYLE = re.compile(r"(?is)<style\b[^>]*>(.*?)</style>")
_CUT = "\ufdd0"
_EMPTIED_LINE = re.compile(rf"(?m)^[ \t>]*(?:[*+-] +)?{_CUT}[ \t{_CUT}]*(?:\n|\Z)")


def tokens_of(text: str, source: Source) -> list[Token]:
    """The text as CommonMark with tables, unless it is nested too deeply."""
    tokens = MarkdownIt("commonmark", {"maxNesting": limits.ELEMENT_DEPTH}).enable("table").parse(text)
    if any(token.level >= limits.ELEMENT_DEPTH - 1 for token in tokens):
        raise ClausewiseError(f"{source} is nested over the limit of {limits.ELEMENT_DEPTH} elements deep.")
    return tokens


def without_unseen(text: str, source: Source) -> tuple[str, list[Block]]:
    """The text without its comments and what is struck out or hidden, and those passages. Code is not touched."""
    lines = text.split("\n")
    for token in tokens_of(text, source) if _MARKUP.search(text) else []:
        if token.type in ("fence", "code_block") and token.map:
            lines[slice(*token.map)] = [" " * len(line) for line in lines[slice(*token.map)]]
    prose = "\n".join(lines)
    reason_for = functools.cache(functools.partial(_reason, sheets=_STYLE.findall(prose), source=source))
    kept, unseen, start, position = [], [], 0, 0
    while match := _MARKUP.search(prose, position):
        position = match.end()
        reason: Reason | None = "comment"
        if match["comment"]:
            if (end := prose.find("-->", match.start() + 2)) < 0:
                raise ClausewiseError(f"{source} has a comment that never ends. Close its <!-- with -->.")
            position = end + 3
        elif match["struck"]:
            reason = "struck out"
        elif match["tag"] and (reason := reason_for(match[0])):
            position = _end_of(match, prose)
        elif not match["note"]:
            continue
        if reason and position > match.end() * bool(match["tag"]):
            words = re.sub(r"^<!--|-->$|^~~|~~$|</?[a-zA-Z][^<>]*>", " ", text[match.start() : position])
            unseen.append(left_out(words, reason))
            kept.append(text[start : match.start()])
            start = position
    if not kept:
        return text, []
    marked = _EMPTIED_LINE.sub("", _CUT.join([*kept, text[start:]]))
    return re.sub(rf" ?{_CUT}+(?=[ .,;:]|$)|{_CUT}", "", re.sub(rf"(?m)^{_CUT}+ ", "", marked), flags=re.M), unseen


def _reason(opening: str, sheets: list[str], source: Source) -> Reason | None:
    page = parse(opening, source)
    apply_styles(page, sheets)
    tag = page.find_all(True)[-1]
    return "struck out" if is_struck(tag) else "hidden" if is_hidden(tag) and not tag.has_attr("id") else None


def _end_of(opening: re.Match[str], text: str) -> int:
    """Where an element ends. One that is never closed is only its tag."""
    depth = 1
    for tag in re.compile(rf"(?i)<(/?){opening['tag']}(?:\s[^<>]*)?>").finditer(text, opening.end()):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.end()
        if depth > limits.ELEMENT_DEPTH:
            break
    return opening.end()
