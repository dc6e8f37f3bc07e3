"""A PDF page's characters, joined into runs: stretches of one line with no gap in them."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pdfminer.layout import LTCurve

from pipelines.formats.documents.blocks import RAISED, Block, Reason, left_out, visible, with_fractions
from pipelines.formats.documents.pdf.ink import Box, Character, Ink
from segmenter.english.lexicon import ARTICLES, PREPOSITIONS

MARKER = re.compile(
    r"(?:([•◦▪▫‣·●○■□►▸➢➤\ufffd\ue000-\uf8ff])\s*|([*–—-])\s+|"
    r"(\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,3})+\.?)\s+|(?=[✓✔✗✘] ))(?=\S)"
)
"""A bullet, a dash or an item's number, at the start of a line. A tick or a cross begins an item, and stays in it."""
LETTER_BULLETS = ("o", "§")
"""Word's second and third bullets are these, in other fonts."""
ENDS_SENTENCE = re.compile(r"[.:?!][’”\"')\]]*$")

_UNFINISHED = re.compile(rf"(\b({ARTICLES | PREPOSITIONS}|by|your|is|are)|,)$")


@dataclass(eq=False)
class Run:
    """Places are in points from the sheet's top left corner."""

    text: str
    left: float
    right: float
    top: float
    size: float
    is_bold: bool
    second_word_left: float = 0
    marker: str = ""
    """`*` or a number, if one is drawn apart from the text, to its left."""
    marker_left: float = 0
    margin: float = 0
    """Where its lines wrap, if that is known from their neighbours."""
    struck_above: float = 0
    """The height of the lines just above it that were struck out."""
    notes: list[Block] = field(default_factory=list)
    """What goes at the end of its section."""

    @property
    def bottom(self) -> float:
        return self.top + self.size

    @property
    def marked_text(self) -> str:
        """The text, after its number if it has one."""
        return f"{self.marker.strip('*')} {self.text}".strip()

    def is_level_with(self, other: "Run") -> bool:
        """Whether both stand on one line."""
        return abs(self.bottom - other.bottom) < 0.4 * max(self.size, other.size)

    def runs_on_to(self, below: "Run") -> bool:
        """Whether the words show that a sentence goes on."""
        return not ENDS_SENTENCE.search(self.text) and (below.text[:1].islower() or bool(_UNFINISHED.search(self.text)))


@dataclass(eq=False)
class Sheet:
    """The text of a page that runs in one direction, turned upright. The runs are in the order that they are drawn."""

    page: int
    angle: int
    frame: Box
    """The page's edges, in `turned` places."""
    runs: list[Run] = field(default_factory=list)
    shapes: list[Box] = field(default_factory=list)
    left_out: list[Block] = field(default_factory=list)

    @property
    def height(self) -> float:
        return self.frame.bottom - self.frame.top

    def drop(self, runs: Iterable[Run], reason: Reason) -> None:
        """Take runs off the sheet, and record why."""
        for run in list(runs):
            self.runs.remove(run)
            self.left_out.append(left_out(run.marked_text, reason))


def read_sheets(ink: Ink, page: int) -> Iterator[Sheet]:
    """A sheet for each direction of the page's text, the upright one first."""
    for angle, characters in sorted(ink.characters.items()):
        frame = Box.of(ink.bounds, angle)
        sheet = Sheet(page, angle, frame)
        boxes = [Box.of(shape.bbox, angle) for shape in ink.shapes.values() if isinstance(shape, LTCurve)]
        sheet.shapes = [
            Box(box.left - frame.left, box.top - frame.top, box.right - frame.left, box.bottom - frame.top)
            for box in boxes
        ]
        walls = [box for box in boxes if box.right - box.left < 3 and box.bottom - box.top > 6]
        for group in _groups(_with_gaps_filled(characters), walls):
            if not any(frame.holds(*char.centre) for char in group):
                for char in group:
                    char.dropped = "hidden"
            for reason, part in itertools.groupby(group, lambda char: char.dropped):
                if reason:
                    sheet.left_out.append(left_out(_run(list(part), frame, reason).text, reason))
            run = _run(group, frame)
            if run.text or any(char.dropped == "struck out" for char in group):
                sheet.runs.append(run)
        if angle % 90:
            counts = Counter(run.text for run in sheet.runs)
            sheet.drop([run for run in sheet.runs if counts[run.text] > 2], "watermark")
        yield sheet


def visual_lines(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs that stand level, from the top down and from the left."""
    lines: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.bottom):
        if lines and lines[-1][0].is_level_with(run):
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=lambda run: run.left) for line in lines]


def spans(runs: Iterable[Run]) -> list[tuple[float, float]]:
    """The stretches of the sheet's width that the runs cover, from the left."""
    found: list[tuple[float, float]] = []
    for left, right in sorted((run.left, run.right) for run in runs):
        if found and left < found[-1][1]:
            found[-1] = found[-1][0], max(right, found[-1][1])
        else:
            found.append((left, right))
    return found


def mark_items(sheet: Sheet) -> None:
    """Give each list item its bullet or number, and close up the lines that were struck out whole."""
    sheet.runs = with_typed_markers(sheet.runs)
    for shape in sheet.shapes:
        _mark_item(shape, sheet.runs)
    for run, below in itertools.pairwise(sheet.runs):
        if not run.text:
            below.struck_above = run.struck_above + max(0, below.top - run.top)
    sheet.drop([run for run in sheet.runs if not run.text], "struck out")


def _with_gaps_filled(characters: list[Character]) -> list[Character]:
    """Words in another font may be drawn later, into the gaps that were left for them."""
    strokes: list[list[Character]] = []
    for last, char in zip([None, *characters], characters, strict=False):
        if last is None or abs(char.base - last.base) > 0.6 * char.size or char.left < last.left - char.size:
            strokes.append([])
        strokes[-1].append(char)
    kept: list[list[Character]] = []
    for stroke in strokes:
        start, end = stroke[0], stroke[-1]
        for line in kept:
            if abs(line[0].base - start.base) < 0.6 * line[0].size and line[0].left < start.left < line[-1].left:
                beneath = [char for char in line if start.left < char.centre[0] < end.right]
                if not any(char.text.strip() and not char.dropped for char in beneath):
                    line[:] = [char for char in line if char.text.strip() or char not in beneath]
                    place = sum(char.left <= start.left for char in line)
                    line[place:place] = stroke
                    break
        else:
            kept.append(stroke)
    return [char for line in kept for char in line]


def _groups(characters: list[Character], walls: list[Box]) -> Iterator[list[Character]]:
    # Where spaces are characters, any other gap parts two cells. Some programs draw no spaces, and only leave gaps.
    draws_spaces = sum(char.text == " " for char in characters) > len(characters) / 20
    group: list[Character] = []
    for char in characters:
        if group:
            last = group[-1]
            size, gap = max(char.size, last.size), char.left - last.right
            is_plain = " " not in (last.text, char.text) and char.size > 0.9 * last.size
            widest = 0.2 if draws_spaces and is_plain else 1
            is_correction = last.dropped is not None and group[0].left < char.left < last.right
            inked = next(other for other in reversed(group) if other.text.strip())
            is_near = is_correction or (-size < gap < widest * size and char.left - inked.right < 2 * size)
            is_walled = gap > 0.5 and any(
                last.right <= wall.left < char.left and wall.top < char.centre[1] < wall.bottom for wall in walls
            )
            if abs(char.base - last.base) > 0.6 * size or not is_near or is_walled:
                yield group
                group = []
        if group or char.text.strip():
            group.append(char)
    if group:
        yield group


def _run(characters: list[Character], frame: Box, dropped: Reason | None = None) -> Run:
    """The words of the characters that are read, or of those with this reason, in the place of them all."""
    inked = [char for char in characters if char.text.strip()] or characters
    shown = [char for char in inked if char.dropped == dropped] or inked
    sizes = Counter(round(char.size, 1) for char in shown)
    size = max(sizes, key=lambda size: (sizes[size], size))
    base = next(char.base for char in shown if round(char.size, 1) == size)
    letters, starts = [], []
    for last, char in zip([characters[0], *characters], characters, strict=False):
        is_apart = char.left - last.right > 0.15 * size
        if char.text.strip() and (is_apart or last.text.isspace()):
            starts.append(char.left)
        is_raised = char.size < 0.9 * size and char.base < base - 0.15 * size
        letter = char.text.translate(RAISED) if is_raised else char.text
        letters += [" " * is_apart, letter if char.dropped == dropped or letter.isspace() else ""]
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), "".join(letters))
    text = " ".join(with_fractions(visible(text)).split()) + "\xad" * text.endswith("\xad")
    if shown != inked:
        text = re.sub(r" ?\[ ?\]| (?=[.,;:](?: |$))", "", text).strip()  # What stood around the words that are gone.
        text = "" if MARKER.sub("", f"{text} x", count=1) == "x" and not any(map(str.isalnum, text)) else text
    is_bold = all(char.is_bold for char in shown if char.text.isalpha()) and any(map(str.isalpha, text))
    left, right, second = (x - frame.left for x in (inked[0].left, inked[-1].right, [*starts, inked[0].left][0]))
    return Run(text, left, right, base - 0.79 * size - frame.top, size, is_bold, second)


def is_marker(run: Run) -> bool:
    """Whether a run is only a bullet, a tick or an item's number."""
    match = MARKER.match(f"{run.text} x")
    return match is not None and (match.end() > len(run.text) or len(run.text) == 1)


def with_typed_markers(runs: list[Run]) -> list[Run]:
    """A run that is only a bullet or an item's number becomes the marker of the text to its right."""
    markers = set()
    for run in runs:
        match = MARKER.match("• x" if run.text in LETTER_BULLETS else f"{run.text} x")
        if not match or not (is_marker(run) or run.text in LETTER_BULLETS):
            continue
        level = [other for other in runs if other is not run and other.is_level_with(run)]
        if not match[1] and any(0 <= run.left - other.right < 10 * run.size for other in level):
            continue  # A cell of a table, such as "-" or "2.5".
        after = [other for other in level if -1 < other.left - run.right < 4 * run.size]
        if after:
            item = min(after, key=lambda other: other.left)
            item.marker, item.marker_left = match[3] or "*", run.left
            item.text = item.text if match[0] else f"{run.text} {item.text}"
            markers.add(run)
    return [run for run in runs if run not in markers]


def _mark_item(dot: Box, runs: list[Run]) -> None:
    """Browsers draw a bullet as a small disc, ring or square."""
    width, height, middle = dot.right - dot.left, dot.bottom - dot.top, (dot.top + dot.bottom) / 2
    if not 1.5 < width < 9 or abs(width - height) >= 1:
        return
    beside = [run for run in runs if run.top < middle < run.bottom and 0 < run.left - dot.right < 2.5 * run.size]
    item = min(beside, key=lambda run: run.left, default=None)
    if item and width < 0.65 * item.size and not item.marker:
        item.marker, item.marker_left = "*", dot.left
