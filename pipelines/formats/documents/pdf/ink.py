"""What a PDF page draws, and which of its characters a reader does not see, or sees crossed out."""

import bisect
import itertools
import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pdfminer.converter import PDFLayoutAnalyzer
from pdfminer.layout import LTCurve, LTImage, LTRect
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, list_value, num_value, resolve1
from pdfminer.utils import Matrix, Point, apply_matrix_pt, apply_matrix_rect, decode_text, mult_matrix

from pipelines.formats.documents.blocks import Reason

UNKNOWN = "\ufffd"
"""Stands for a character that its font does not name."""

_BOLD = re.compile(r"(?i)bold|black|heavy|demi|cmbx|-medi\b")
_UNPAINTED = (3, 7)
"""The text rendering modes that leave no ink."""
_WHITE, _PALE = 0.97, 0.7
_WATERMARK_SIZE, _SLANTED_WATERMARK_SIZE = 40, 18


def turned(point: Point, angle: int) -> Point:
    """A point of the page, as (rightward, downward) for someone who reads text that runs at this angle."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return point[0] * cos + point[1] * sin, point[0] * sin - point[1] * cos


class Box(NamedTuple):
    """An upright rectangle, in `turned` places."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, bounds: tuple[float, float, float, float], angle: int) -> "Box":
        """From two opposite corners on the page."""
        across, down = zip(*(turned((x, y), angle) for x in bounds[::2] for y in bounds[1::2]), strict=True)
        return cls(min(across), min(down), max(across), max(down))

    def holds(self, across: float, down: float) -> bool:
        """Whether a point is inside."""
        return self.left <= across <= self.right and self.top <= down <= self.bottom


@dataclass(eq=False, slots=True)
class Character:
    """`left`, `right` and the baseline are `turned` by its angle. `order` counts what the page drew before it."""

    text: str
    left: float
    right: float
    base: float
    size: float
    angle: int
    is_bold: bool
    lightness: float
    is_painted: bool
    order: int
    dropped: Reason | None = None

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, self.base - 0.3 * self.size


@dataclass
class Ink:
    """One page, in the order of drawing."""

    bounds: tuple[float, float, float, float] = (0, 0, 0, 0)
    characters: dict[int, list[Character]] = field(default_factory=lambda: defaultdict(list))
    """By their angle, in degrees."""
    shapes: dict[int, LTCurve | LTImage] = field(default_factory=dict)
    """By their `order`."""
    has_gradient: bool = False
    comments: list[str] = field(default_factory=list)
    additions: list[str] = field(default_factory=list)
    """Text that was typed onto the finished page, or into its form."""


def read_ink(page: PDFPage, resources: PDFResourceManager) -> Ink:
    """The page's characters, each once, with a reason on those that are not to be read."""
    device = _Device(resources)
    _Interpreter(resources, device).process_page(page)
    ink = device.ink
    crossed = _read_annotations(page, device.page_matrix, ink)
    for angle, characters in ink.characters.items():
        characters[:] = _without_overprints(characters)
        shapes = [(order, shape, Box.of(shape.bbox, angle)) for order, shape in ink.shapes.items()]
        by_base = sorted(characters, key=lambda char: char.base)
        _mark_unseen(by_base, shapes, ink.has_gradient)
        _mark_struck(by_base, shapes)
        for box in (Box.of(bounds, angle) for bounds in crossed):
            for char in _inside(by_base, box):
                char.dropped = "struck out"
    return ink


class _Device(PDFLayoutAnalyzer):
    """pdfminer's own characters do not say whether they are painted, or where a turned one stands."""

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self.ink, self.page_matrix = Ink(apply_matrix_rect(ctm, page.mediabox)), ctm
        self._order = itertools.count()
        self.cur_item: Any = self  # pdfminer hands each shape to its `add`.

    def end_page(self, page: PDFPage) -> None:
        pass

    def begin_figure(self, name: str, bbox: Any, matrix: Matrix) -> None:
        pass

    def end_figure(self, _: str) -> None:
        pass

    def add(self, shape: LTCurve | LTImage) -> None:
        self.ink.shapes[next(self._order)] = shape

    def render_image(self, name: str, stream: Any) -> None:
        self.add(LTImage(name, stream, apply_matrix_rect(self.ctm, (0, 0, 1, 1))))

    def render_string(self, textstate: Any, seq: Any, ncs: Any, graphicstate: Any) -> None:
        a, b, c, d = (textstate.fontsize * value for value in mult_matrix(textstate.matrix, self.ctm)[:4])
        degrees, self._stretch = math.degrees(math.atan2(b, a)), math.hypot(a, b) or 1
        square = 90 * round(degrees / 90)
        # In a spot colour, 1 is full ink.
        is_plain_fill = ncs.name.startswith(("Device", "ICC", "Cal")) and ncs.name != "DeviceN" and not textstate.render
        self._style = (
            abs(a * d - b * c) / self._stretch,
            (square if abs(degrees - square) < 6 else round(degrees)) % 360,  # Scans are a little askew.
            bool(_BOLD.search(str(textstate.font.fontname))),
            _lightness(graphicstate.ncolor) if is_plain_fill else 0,
            textstate.render not in _UNPAINTED,
        )
        super().render_string(textstate, seq, ncs, graphicstate)

    def render_char(self, matrix: Matrix, font: Any, *settings: Any) -> float:
        size, scaling, rise, code = settings[:4]
        try:
            text = font.to_unichr(code)
        except PDFUnicodeNotDefined:
            text = UNKNOWN
        width, angle = font.char_width(code) * scaling, self._style[1]
        left, base = turned(apply_matrix_pt(matrix, (0, rise)), angle)
        right = left + abs(width) * self._stretch
        self.ink.characters[angle].append(Character(text, left, right, base, *self._style, next(self._order)))
        return float(width * size)


class _Interpreter(PDFPageInterpreter):
    device: _Device

    def do_sh(self, name: object) -> None:
        self.device.ink.has_gradient = True

    def do_Do(self, xobjid_arg: Any) -> None:
        super().do_Do(xobjid_arg)
        self.device.set_ctm(self.ctm)  # pdfminer leaves a form's own matrix in force.


def _lightness(colour: Any) -> float:
    """From 0 to 1 for white. A pattern counts as dark."""
    parts = colour if isinstance(colour, tuple | list) else [colour]
    if not parts or not all(isinstance(part, int | float) for part in parts):
        return 0
    return float(1 - max(parts) if len(parts) == 4 else min(parts))


def _read_annotations(page: PDFPage, matrix: Matrix, ink: Ink) -> list[tuple[float, float, float, float]]:
    """Note the annotations' words, and return the places that they strike out."""
    crossed = []
    for note in map(dict_value, list_value(page.annots or [])):
        kind = getattr(resolve1(note.get("Subtype")), "name", "")
        words = resolve1(note.get("V", dict_value(note.get("Parent", {})).get("V")) or note.get("Contents"))
        if isinstance(words, bytes) and kind not in ("Link", "Popup"):
            (ink.additions if kind in ("FreeText", "Caret", "Widget") else ink.comments).append(decode_text(words))
        if kind == "StrikeOut":
            places = [num_value(value) for value in list_value(note.get("QuadPoints") or note.get("Rect", []))]
            for start in range(0, len(places) - 3, 8):
                across, up = places[start : start + 8 : 2], places[start + 1 : start + 8 : 2]
                crossed.append(apply_matrix_rect(matrix, (min(across), min(up), max(across), max(up))))
    return crossed


def _without_overprints(characters: list[Character]) -> list[Character]:
    """Some programs make bold or a shadow by drawing a letter, word or line again, a little to one side."""
    kept = []
    seen: dict[tuple[str, int], list[Character]] = defaultdict(list)
    for char in characters:
        reach, row = 0.15 * char.size, round(char.base / 8)
        near = (other for step in (-1, 0, 1) for other in seen.get((char.text, row + step), ()))
        aside = min(reach, 0.6 * (char.right - char.left))
        first = next((o for o in near if abs(o.left - char.left) < aside and abs(o.base - char.base) < reach), None)
        if first is None:
            kept.append(char)
            seen[char.text, row].append(char)
        else:
            first.is_bold |= math.dist(first.centre, char.centre) > 0.05
            first.is_painted |= char.is_painted
            first.lightness, first.order = min(first.lightness, char.lightness), char.order
    return kept


def _inside(by_base: list[Character], box: Box, slack: float = 0) -> list[Character]:
    """The characters whose centres are in a box, or up to `slack` above or below it."""
    start = bisect.bisect_left(by_base, box.top - slack, key=lambda char: char.base)
    end = bisect.bisect_right(by_base, box.bottom + slack + 30, key=lambda char: char.base)
    box = box._replace(top=box.top - slack, bottom=box.bottom + slack)
    return [char for char in by_base[start:end] if box.holds(*char.centre)]


def _mark_unseen(by_base: list[Character], shapes: list[tuple[int, Any, Box]], has_gradient: bool) -> None:
    """Unpainted text on a picture is read: it is what OCR found in a scan."""
    on_picture: set[Character] = set()
    on_colour: set[Character] = set()
    for order, shape, box in shapes:
        if isinstance(shape, LTImage):
            on_picture.update(_inside(by_base, box))
        elif shape.fill and _lightness(shape.non_stroking_color) < _WHITE:
            on_colour.update(_inside(by_base, box))
        elif shape.fill and isinstance(shape, LTRect) and box.bottom - box.top < 60:  # A patch over some words.
            for char in _inside(by_base, box):
                if char.order < order and box.bottom - box.top > 0.6 * char.size:
                    char.dropped = "hidden"
        elif shape.stroke and shape.linewidth > 5:
            on_colour.update(_inside(by_base, box, shape.linewidth / 2))
    for char in by_base:
        lightness = 0 if has_gradient or char in on_picture or char in on_colour else char.lightness
        if char.size <= 1 or lightness >= _WHITE or not (char.is_painted or char in on_picture):
            char.dropped = "hidden"
        elif char.size >= (_SLANTED_WATERMARK_SIZE if char.angle % 90 else _WATERMARK_SIZE):
            char.dropped = "watermark" if char.angle % 90 or lightness > _PALE else char.dropped


def _mark_struck(by_base: list[Character], shapes: list[tuple[int, Any, Box]]) -> None:
    """A strike is a thin line through the small letters. An underline is below them."""
    for order, shape, box in shapes:
        height = box.bottom - box.top
        if isinstance(shape, LTImage) or height > 8 or box.right - box.left < 2 * height:
            continue
        middle = (box.top + box.bottom) / 2
        thickness = height * shape.fill + shape.linewidth * shape.stroke
        crossed = [
            char
            for char in _inside(by_base, box, 10)
            if 0.17 < (char.base - middle) / char.size < 0.58 and max(thickness, height / 2) < 0.3 * char.size
        ]
        if not crossed or _lightness(shape.stroking_color if shape.stroke else shape.non_stroking_color) >= _WHITE:
            continue
        spare = min(min(char.left for char in crossed) - box.left, box.right - max(char.right for char in crossed))
        if order < crossed[0].order and spare > 2 * crossed[0].size:
            continue  # A divider behind its label, such as "or".
        for char in crossed:
            char.dropped = char.dropped or "struck out"
