"""What every document format gives: headings, and the paragraphs, lists and tables between them."""

import re
import unicodedata
from typing import Literal, NamedTuple

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
"""Raised digits stay raised, or "£500" with a mark 1 would read "£5001"."""
RAISED_NUMBER = re.compile("[⁰¹²³⁴-⁹]+")
MARKS = "✓✔✅☑☒☐✗✘❌✕✖"
"""Ticks, crosses and boxes, which count as words."""

_ITEM = re.compile(r"\s*(?:[*+•◦▪‣–-]\s|\||\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[ivx]{1,5})[.)]\s)")
_NUMERATOR = re.compile(r"(?:(?<=(\d))|)([⁰¹²³⁴-⁹]{1,3})[/⁄](?=\d)")
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")

Reason = Literal[
    "page frame",
    "running header",
    "table of contents",
    "struck out",
    "hidden",
    "comment",
    "control",
    "picture",
    "note mark",
    "line number",
    "watermark",
    "repeated",
    "empty heading",
    "unexplained",
]
"""Why a passage is in no rule text. docs/documents.md explains each."""


class Block(NamedTuple):
    """One part of a document, in reading order."""

    text: str
    """Markdown. A heading has only its words."""
    kind: Literal["text", "heading", "footnote", "end", "warning", "source", "left out"] = "text"
    """A `footnote` follows the block that cites it. An `end` closes the heading of its level, as a fold-out's does.
    A `warning` says what part of the file could not be read.

    A `source` is a line or paragraph as the file holds it, before anything is dropped. Each of its words must come
    again in some other block, if only in one that is `left out`, or the file is reported as read in part. These three
    kinds may come in any order."""
    level: int = 0
    """A heading's rank: a lower number holds the higher ones."""
    reason: Reason | None = None
    """Why it was left out."""


def left_out(text: str, reason: Reason) -> Block:
    """A passage that a format drops on purpose. It is stored with the run."""
    return Block(" ".join(visible(re.sub(r"\s", " ", text)).split()), "left out", reason=reason)


def is_list_or_table(text: str) -> bool:
    """Whether Markdown begins with a list item or a table's row."""
    return bool(_ITEM.match(text))


def visible(text: str) -> str:
    """The text without control characters, soft hyphens and zero-width spaces."""
    return _INVISIBLE.sub("", text)


def accounted_for(text: str, reason: Reason) -> list[Block]:
    """A passage that is dropped before the file's `source` blocks are made."""
    return [Block(text, "source"), left_out(text, reason)]


def with_fractions(text: str) -> str:
    """A raised numerator stands apart from its whole number: "2¹/2" gives "2 1/2"."""
    return _NUMERATOR.sub(lambda part: " " * bool(part[1]) + unicodedata.normalize("NFKC", part[2]) + "/", text)


def grouped(term: str) -> str:
    """A part of a formula, in brackets unless it is one number or name."""
    return term if re.fullmatch(r"[\w.,£$€%]*|\([^()]*\)", term) else f"({term})"


def table_markdown(rows: list[list[str]]) -> str:
    """A Markdown table of these cells, with the first row as its header."""
    rows = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows if any(map(str.strip, row))]
    if not rows:
        return ""
    width = max(map(len, rows))
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)
