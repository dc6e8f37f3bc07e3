"""What every document format gives: headings, and the paragraphs, lists and tables between them."""

import re
from typing import Literal, NamedTuple

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
"""Raised digits stay raised, or "£500" with a mark 1 would read "£5001"."""
MARKS = "✓✔✅☑☒☐✗✘❌✕✖"
"""Ticks, crosses and boxes, which count as words."""

_ITEM = re.compile(r"\s*(?:[*+•◦▪‣–-]\s|\||\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[ivx]{1,5})[.)]\s)")
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_LONGEST_HEADING = 100
_LEAD_IN = re.compile(
    r"(?i)(:[*_\s]*|\b((all|any|one|both|either|each|more) of (the following|these)|as follows)\b[^.]*\.?)$"
)
_BINDING = re.compile(
    r"(?i)\b(must|shall|cannot|can['’]t|unless|(not |in)eligible|not qualify|(can|may|eligible|qualify)\b.{1,80} if)\b"
)
_ABOUT_THE_SITE = re.compile(r"(?i)cookie|javascript|browser|password|(sign|log)(ged|ed)? ?in|copyright|©|subscri")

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


def could_be_heading(text: str) -> bool:
    """Whether words that stand alone and stand out are short enough for a heading, and are no sentence or lead-in."""
    return len(text) <= _LONGEST_HEADING and "\n" not in text and bool(re.fullmatch(r".*[^\W\d].*[^.,;:!]", text))


def is_sentence(text: str) -> bool:
    """Whether words that are styled as a heading state something themselves, as a contract's clauses do."""
    if text.endswith("?"):
        return False
    is_stopped = text.endswith((".", ";", "!")) and len(text.split()) > 3
    return is_stopped or len(text) > _LONGEST_HEADING


def leads_in(text: str) -> bool:
    """Whether a paragraph introduces what follows it."""
    return bool(_LEAD_IN.search(text[-300:]))


def states_rule(text: str) -> bool:
    """Whether a passage is a sentence that says who must, may or cannot, and is not about using a website."""
    return text.rstrip().endswith((".", ":")) and bool(_BINDING.search(text)) and not _ABOUT_THE_SITE.search(text)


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
