"""Joins a PDF's lines into headings, paragraphs and lists, whatever the line wraps and page breaks."""

import dataclasses
import itertools
import re
import statistics
from collections.abc import Iterator

from pipelines.formats.documents.blocks import Block, left_out, table_markdown
from pipelines.formats.documents.pdf.runs import ENDS_SENTENCE, MARKER, Run
from pipelines.formats.documents.pdf.tables import Table
from pipelines.formats.documents.wording import could_be_heading, could_be_rule

Paragraph = list[Run]

_LONGEST_LARGE_HEADING = 200


def paragraph_blocks(pages: list[list[Run | Table]], size: float) -> Iterator[Block]:
    """The blocks of a document whose pages have these lines and tables. `size` is that of its body text."""
    setting = _Setting([part for page in pages for part in page])
    parts = _paragraphs(pages, setting)
    items = _List()
    notes: list[Block] = []
    for part, level in zip(parts, _heading_levels(parts, setting, size), strict=True):
        if isinstance(part, Table):
            yield from items.close()
            yield Block(table_markdown([[setting.join(cell) for cell in row] for row in part.rows]))
            yield from (left_out(line.marked_text, "repeated") for line in part.repeated)
        elif level is not None:
            yield from [*items.close(), *_once_each(notes)]
            yield Block(f"{part[0].marker} {setting.join(part)}".strip(), "heading", level)
            notes = []
        elif not items.add(part[0], setting.join(part)):
            yield from [*items.close(), Block(setting.join(part))]
        lines = [line for row in part.rows for cell in row for line in cell] if isinstance(part, Table) else part
        notes += [note for line in dict.fromkeys(lines) for note in line.notes]
    yield from [*items.close(), *_once_each(notes)]


def _once_each(notes: list[Block]) -> list[Block]:
    """A section that runs over several pages needs their recurring footer once."""
    return [
        left_out(note.text, "repeated") if note.kind == "footnote" and note in notes[:index] else note
        for index, note in enumerate(notes)
    ]


class _Setting:
    """How a document's text is set: its line spacing, its right margins, and whether it hyphenates."""

    def __init__(self, parts: list[Run | Table]) -> None:
        lines = [part for part in parts if isinstance(part, Run)]
        self._margins: dict[int, float] = {}
        for line in lines:
            self._margins[round(line.left)] = max(line.right, self._margins.get(round(line.left), 0))
        _mark_narrow_blocks(lines)
        wraps = [(a, b) for a, b in itertools.pairwise(lines) if b.text[:1].islower() and not b.marker]
        unended = [
            (a, b)
            for a, b in itertools.pairwise(lines)
            if a.text.count(" ") > 5 and not (a.is_bold or b.marker or ENDS_SENTENCE.search(a.text))
        ]
        steps = [
            (b.top - a.top) / b.size for a, b in wraps or unended if self.is_full(a, b) and not MARKER.match(b.text)
        ]
        self.spacing = statistics.median_low([step for step in steps if 0.9 < step < 2.6] or [1.3])
        self._words = set(re.findall(r"\w+(?:-\w+)*", " ".join(line.text for line in lines).lower()))
        halves = [_halves(a.text, b.text) for a, b in wraps]
        self._hyphenates = (
            sum("".join(pair) in self._words for pair in halves if pair) > len([*filter(None, halves)]) / 4
        )

    def is_full(self, line: Run, below: Run) -> bool:
        """Whether the next line's first word would not have fitted on this line."""
        reach = round(5 * line.size)
        margin = max(self._margins.get(round(line.left) + shift, 0) for shift in range(-reach, reach + 1))
        if 0 < line.margin < margin - 2 * reach:
            margin = line.margin
        word = (below.right - below.left) * (len(below.text.partition(" ")[0]) + 1) / max(1, len(below.text))
        return line.right + 1.2 * word + line.size > margin

    def is_tight(self, line: Run, below: Run) -> bool:
        """Whether two lines are no farther apart than those of one paragraph."""
        return 0 < below.top - below.struck_above - line.top < (self.spacing + 0.2) * max(line.size, below.size)

    def join(self, lines: list[Run]) -> str:
        """The lines' text, unwrapped."""
        text = ""
        for line in lines:
            if text.endswith("\xad") or self._is_one_word(text, line.text):
                text = text[:-1]
            elif text and not re.search(r"\w[-‐/–—]$", text[-2:]):
                text += " "
            text += line.text
        return text.replace("\xad", "")

    def _is_one_word(self, above: str, below: str) -> bool:
        halves = _halves(above, below)
        return (
            bool(halves)
            and "-".join(halves) not in self._words
            and (self._hyphenates or "".join(halves) in self._words)
        )


def _mark_narrow_blocks(lines: list[Run]) -> None:
    """Text in a column or a box wraps short of the margin that other text with the same indent has."""
    blocks: list[list[Run]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if (
            not above
            or line.marker
            or abs(line.left - above.left) > 1
            or not 0 < line.top - above.top < 1.6 * line.size
        ):
            blocks.append([])
        blocks[-1].append(line)
    for block in blocks:
        margin = max(line.right for line in block)
        wraps = [a for a, b in itertools.pairwise(block) if a.runs_on_to(b) and not MARKER.match(b.text)]
        if any(line.right - line.left > 0.75 * (margin - line.left) and not line.text.endswith(",") for line in wraps):
            for line in block:
                line.margin = margin


def _halves(above: str, below: str) -> tuple[str, ...]:
    first, second = re.search(r"([^\W\d]+)[-‐]$", above[-40:]), re.match(r"[a-z]+", below)
    return (first[1].lower(), second[0]) if first and second else ()


def _paragraphs(pages: list[list[Run | Table]], setting: _Setting) -> list[Paragraph | Table]:
    parts: list[Paragraph | Table] = []
    for page in pages:
        if parts and isinstance(parts[-1], Table):
            page = _with_label_in_table(page, parts[-1])
        for index, part in enumerate(page):
            last = parts[-1] if parts else None
            following = page[index + 1] if index + 1 < len(page) else None
            if isinstance(part, Table):
                if not index and isinstance(last, Table) and len(last.rows[0]) == len(part.rows[0]):
                    if _words(part.rows[0]) == _words(last.rows[0]):
                        last.repeated.extend(line for cell in part.rows.pop(0) for line in cell)
                    last.rows.extend(part.rows)
                else:
                    parts.append(part)
            elif isinstance(last, list) and (
                _continues(last, part, setting)
                if index and part.top > last[-1].top
                else _continues_over_break(last, part, following, setting)
            ):
                last.append(part)
            else:
                parts.append([_with_marker(part)])
    return parts


def _with_label_in_table(page: list[Run | Table], above: Table) -> list[Run | Table]:
    """A table may go on to a page with a group's label, and then rows of figures that have no header."""
    match page:
        case [Run() as label, Table(rows=[first, *_]) as table, *rest] if len(first) == len(above.rows[0]):
            has_figures = any(re.search(r"\d", line.text) and not line.is_bold for cell in first for line in cell)
            if has_figures and not label.text.endswith(".") and _words(first) != _words(above.rows[0]):
                return [table._replace(rows=[[[label], *([] for _ in first[1:])], *table.rows]), *rest]
    return page


def _words(row: list[list[Run]]) -> list[str]:
    return [line.text for cell in row for line in cell]


def _continues(paragraph: Paragraph, line: Run, setting: _Setting) -> bool:
    """Whether a line belongs to the paragraph just above it."""
    if not setting.is_tight(paragraph[-1], line) or not _may_continue(paragraph, line, setting):
        return False
    first, last = paragraph[0], paragraph[-1]
    if ENDS_SENTENCE.search(last.text):
        is_indented = not first.marker and line.left > last.left + line.size / 2
        return setting.is_full(last, line) and not is_indented
    is_centred = abs(line.left + line.right - last.left - last.right) < line.size
    return setting.is_full(last, line) or last.runs_on_to(line) or (is_centred and line.is_bold)


def _continues_over_break(paragraph: Paragraph, line: Run, following: Run | Table | None, setting: _Setting) -> bool:
    """Whether the first line of a page or column belongs to the last paragraph, with no spacing to tell."""
    first, last = paragraph[0], paragraph[-1]
    is_new_column = line.left > last.right
    is_aligned = line.left < last.left + line.size / 2 or bool(first.marker) or is_new_column
    if not is_aligned or not _may_continue(paragraph, line, setting):
        return False
    if not ENDS_SENTENCE.search(last.text):
        return setting.is_full(last, line) or last.runs_on_to(line)
    # Programs leave at least two lines of a paragraph on each side of a break.
    has_second_line = isinstance(following, Run) and not following.marker and setting.is_tight(line, following)
    return setting.is_full(last, line) and len(paragraph) > 1 and has_second_line and not last.text.endswith(":")


def _may_continue(paragraph: Paragraph, line: Run, setting: _Setting) -> bool:
    """False if a marker, an indent or a change of type begins something new."""
    first, last = paragraph[0], paragraph[-1]
    is_full, has_ended = setting.is_full(last, line), bool(ENDS_SENTENCE.search(last.text))
    if line.marker or (first.marker and line.left < first.marker_left - 1 and not line.text[:1].islower()):
        return False
    if typed := MARKER.match(f"{line.text} x"):  # An item that was struck out has only its number.
        is_next_item = first.marker and abs(line.left - first.marker_left) < line.size / 2
        if typed[1] or is_next_item or not is_full or last.text.endswith((":", ";")) or (has_ended and typed[3]):
            return False
    change = abs(line.size - last.size) / last.size
    if change > 0.08:
        return change < 0.25 and is_full and last.runs_on_to(line)
    return last.is_bold == line.is_bold or (is_full and not has_ended)


def _with_marker(line: Run) -> Run:
    """A paragraph's first line, with any typed bullet or number moved out of its text."""
    typed = MARKER.match(line.text)
    if line.marker or not typed:
        return line
    left = line.left + (line.right - line.left) * typed.end() / len(line.text) * 0.7
    return dataclasses.replace(
        line, text=line.text[typed.end() :], marker=typed[3] or "*", left=left, marker_left=line.left
    )


def _heading_levels(parts: list[Paragraph | Table], setting: _Setting, size: float) -> list[int | None]:
    """A line that stands out but heads nothing is text, such as a warning in bold."""
    texts = ["" if isinstance(part, Table) else setting.join(part) for part in parts]
    levels = [
        None if isinstance(part, Table) else _heading_level(part, text, size)
        for part, text in zip(parts, texts, strict=True)
    ]
    listed = None  # The level of the bold lines that answer a lead-in.
    for index, (part, level, below) in enumerate(zip(parts, list(levels), [*levels[1:], -1], strict=False)):
        if level is None or isinstance(part, Table):
            listed = None
            continue
        is_rule, scale = could_be_rule(texts[index]), part[0].size / size
        if index and texts[index - 1].endswith(":") and below == level and scale <= 1.1:
            listed = level
        is_empty = below is not None and below <= level and (is_rule or scale < 1.3)
        if is_empty or level == listed or (is_rule and scale <= 1.1 and below is not None):
            levels[index] = None
    return levels


def _heading_level(paragraph: Paragraph, text: str, size: float) -> int | None:
    """Larger type ranks higher, and then a number with fewer parts."""
    first = paragraph[0]
    is_large = first.size > 1.1 * size and len(text) < _LONGEST_LARGE_HEADING and any(map(str.isalpha, text))
    is_bold = all(line.is_bold for line in paragraph) and first.size > 0.8 * size
    if is_large:
        is_heading = is_bold or not text.endswith((".", ":", ",", ";"))
    else:
        is_heading = (is_bold or (text.isupper() and len(text) > 8)) and could_be_heading(text)
    if not is_heading or first.marker == "*":
        return None
    depth = first.marker.rstrip(".").count(".") + (not text.isupper())
    return 10 * max(0, 200 - round(first.size)) + 2 * depth


class _List:
    """Gathers items, nested by their indents."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._open: list[Run] = []

    def add(self, first: Run, text: str) -> bool:
        """Take an item, or a further paragraph of one. False for anything else."""
        slack = first.size / 2
        if first.marker:
            self._open = [item for item in self._open if item.left < first.left - slack]
            self._lines.append(f"{self._indent()}{first.marker} {text}")
            self._open.append(first)
            return True
        self._open = [item for item in self._open if item.left < first.left + slack]
        if not self._open or abs(self._open[-1].left - first.left) > slack:
            return False
        self._lines += ["", self._indent() + text]
        return True

    def close(self) -> Iterator[Block]:
        """The list so far, if there is one."""
        if self._lines:
            yield Block("\n".join(self._lines))
        self._lines, self._open = [], []

    def _indent(self) -> str:
        return " " * sum(len(item.marker) + 1 for item in self._open)
