"""A PDF page's characters, joined into runs: stretches of one line with no gap in them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pdfminer.layout import LTChar, LTCurve, LTFigure, LTImage, LTPage

from pipelines.formats.documents.blocks import RAISED, visible

UNKNOWN = "\ufffd"
"""Stands for a character that its font does not name."""
MARKER = re.compile(
    r"(?:([•◦▪▫‣·●○■□►▸➢➤✓✔\ufffd\ue000-\uf8ff])\s*|([*–—-])\s+|"
    r"(\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,3})+\.?)\s+)(?=\S)"
)
"""A bullet, a dash or an item's number, at the start of a line."""

_BOLD = re.compile(r"(?i)bold|black|heavy|demi|cmbx|-medi\b")


@dataclass(eq=False)
class Run:
    """Places are in points from the page's top left corner."""

    text: str
    left: float
    right: float
    top: float
    size: float
    is_bold: bool
    marker: str = ""
    """`*` or a number, if one is drawn apart from the text, to its left."""
    marker_left: float = 0
    footnotes: list[str] = field(default_factory=list)

    @property
    def bottom(self) -> float:
        return self.top + self.size

    def is_level_with(self, other: "Run") -> bool:
        """Whether both stand on one line."""
        return abs(self.bottom - other.bottom) < 0.4 * max(self.size, other.size)


class Page(NamedTuple):
    """A page's runs, in the order that they are drawn."""

    runs: list[Run]
    height: float
    is_picture: bool


def read_page(layout: LTPage) -> Page:
    """From pdfminer's characters and shapes. Slanted text, such as a watermark, is left out."""
    parts = list(_flatten(layout))
    characters = [part for part in parts if isinstance(part, LTChar) and part.size > 1]
    characters = [char for char in characters if abs(char.matrix[1]) < 0.1 * char.matrix[0]]
    runs = [run for group in _groups(characters) if (run := _run(group, layout.height))]
    runs = _with_typed_markers(runs)
    dots = [part for part in parts if isinstance(part, LTCurve) and 1.5 < part.width < 9 and 1.5 < part.height < 9]
    for dot in dots:
        _mark_item(dot, runs, layout.height)
    picture_area = sum(part.width * part.height for part in parts if isinstance(part, LTImage))
    return Page(runs, layout.height, picture_area > (0.3 * layout.width * layout.height if runs else 0))


def _flatten(box: Any) -> Iterator[Any]:
    for part in box:
        yield from _flatten(part) if isinstance(part, LTFigure) else [part]


def _groups(characters: list[LTChar]) -> Iterator[list[LTChar]]:
    # Where spaces are characters, any other gap parts two cells. Some programs draw no spaces, and only leave gaps.
    draws_spaces = sum(char.get_text() == " " for char in characters) > len(characters) / 20
    group: list[LTChar] = []
    for char in characters:
        if group:
            last = group[-1]
            size, gap = max(char.size, last.size), char.x0 - last.x1
            if char.get_text() == last.get_text() and abs(char.x0 - last.x0) + abs(char.y0 - last.y0) < char.width / 4:
                continue  # Drawn twice, to look bold.
            widest = 0.2 if draws_spaces and " " not in (last.get_text(), char.get_text()) else 1
            if abs(char.y0 - last.y0) > 0.6 * size or not -size < gap < widest * size:
                yield group
                group = []
        if group or char.get_text().strip():
            group.append(char)
    if group:
        yield group


def _run(characters: list[LTChar], page_height: float) -> Run | None:
    inked = [char for char in characters if char.get_text().strip()]
    sizes = Counter(round(char.size, 1) for char in inked)
    size = max(sizes, key=lambda size: (sizes[size], size))
    base = next(char.y0 for char in inked if round(char.size, 1) == size)
    letters = []
    for last, char in zip([characters[0], *characters], characters, strict=False):
        letter = UNKNOWN if char.get_text().startswith("(cid:") else char.get_text()
        is_raised = char.size < 0.9 * size and char.y0 > base + 0.2 * size
        letters += [" " * (char.x0 - last.x1 > 0.15 * size), letter.translate(RAISED) if is_raised else letter]
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), "".join(letters))
    text = " ".join(visible(text).split()) + "\xad" * text.endswith("\xad")
    is_bold = all(_BOLD.search(str(char.fontname)) for char in inked if char.get_text().isalpha())
    top = page_height - base - size
    return Run(text, inked[0].x0, inked[-1].x1, top, size, is_bold and any(map(str.isalpha, text))) if text else None


def _with_typed_markers(runs: list[Run]) -> list[Run]:
    """A run that is only a bullet or an item's number becomes the marker of the text to its right."""
    markers = set()
    for run in runs:
        # Word's second and third bullets are "o" and "§" in other fonts.
        match = MARKER.match("• x" if run.text in ("o", "§") else f"{run.text} x")
        if not match or match.end() <= len(run.text):
            continue
        level = [other for other in runs if other is not run and other.is_level_with(run)]
        if any(0 <= run.left - other.right < 10 * run.size for other in level):
            continue  # A cell of a table, such as "-" or "2.5".
        after = [other for other in level if -1 < other.left - run.right < 4 * run.size]
        if after:
            item = min(after, key=lambda other: other.left)
            item.marker, item.marker_left = match[3] or "*", run.left
            markers.add(run)
    return [run for run in runs if run not in markers]


def _mark_item(dot: LTCurve, runs: list[Run], page_height: float) -> None:
    """Browsers draw a bullet as a small disc, ring or square."""
    middle = page_height - (dot.y0 + dot.y1) / 2
    beside = [run for run in runs if run.top < middle < run.bottom and 0 < run.left - dot.x1 < 2.5 * run.size]
    if beside and abs(dot.width - dot.height) < 1:
        item = min(beside, key=lambda run: run.left)
        if dot.width < 0.65 * item.size and not item.marker:
            item.marker, item.marker_left = "*", dot.x0
