"""What stands at the edges of a PDF's pages: running headers and footers, page numbers and footnotes."""

import re
from collections import Counter

from pipelines.formats.documents.blocks import RAISED
from pipelines.formats.documents.pdf_runs import Page, Run

_PAGE_NUMBER = re.compile(r"(?i)[-– ]*(page )?(\d{1,4}|[ivx]{1,5})( ?(/|of) ?\d{1,4})?[-– ]*|.*\bpage \d+( of \d+)?")
_RAISED_NUMBER = re.compile(r"[⁰¹²³⁴-⁹]+")
_LONGEST_MASTHEAD = 500
_EDGE, _OUTER_EDGE = 0.12, 0.08
"""Shares of the page's height."""


def body_size(pages: list[Page]) -> float:
    """The font size of most of the text, away from the pages' edges if there is any."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for run in page.runs:
            sizes[run.size] += len(run.text) * (1 if _from_edge(run, page) < _OUTER_EDGE else 100)
    return max(sizes, key=sizes.__getitem__, default=0)


def place_footnotes(pages: list[Page], size: float) -> None:
    """Move each footnote from the foot of its page to the run that cites it, and remove both numbers."""
    for page in pages:
        body = [run for run in page.runs if run.size >= 0.95 * size and _from_edge(run, page) > _OUTER_EDGE]
        foot = max((run.top for run in body), default=page.height)
        citing = {mark: run for run in page.runs if run.top <= foot for mark in _RAISED_NUMBER.findall(run.text)}
        notes: list[str] = []
        last = None
        for run in [run for run in page.runs if run.top > foot and run.size < 0.95 * size]:
            number = re.match(r"([\d⁰¹²³⁴-⁹]{1,3})[.)]? ?", f"{run.marker} {run.text}".strip())
            mark = number[1].translate(RAISED) if number else ""
            if number and mark in citing:
                citer = citing.pop(mark)
                citer.text = re.sub(rf"(?<![⁰¹²³⁴-⁹]){mark}(?![⁰¹²³⁴-⁹])", "", citer.text, count=1).strip()
                notes = citer.footnotes
                notes.append(run.text if run.marker else run.text[number.end() :])
            elif last and run.top - last.bottom < 0.8 * run.size:
                notes[-1] = f"{notes[-1]} {run.text}".strip()
            else:
                continue
            page.runs.remove(last := run)


def drop_running_lines(pages: list[Page], size: float) -> None:
    """Remove page numbers, and lines at the top or bottom that repeat or are small print in the margin."""
    edges = [_edge_lines(page) for page in pages]
    patterns = Counter(key for lines in edges for key in {_pattern(line, size) for line, _ in lines})
    places = Counter(place for lines in edges for place in {round(line[0].top / 3) for line, _ in lines})
    often = max(2, 0.4 * len(pages))
    titles = set()
    for page, lines in zip(pages, edges, strict=True):
        for line, is_outermost in lines:
            pattern, is_large = _pattern(line, size), line[0].size > 1.1 * size
            if is_large and pattern not in titles:
                titles.add(pattern)  # A large one is the title, the first time.
                continue
            is_usual_place = len(pages) < 3 or places[round(line[0].top / 3)] >= often
            is_small = line[0].size < 0.95 * size and _from_edge(line[0], page) < _OUTER_EDGE and is_usual_place
            has_number = any(_PAGE_NUMBER.fullmatch(run.text) for run in line) and len(line) <= 3 and is_usual_place
            if patterns[pattern] >= often or (is_outermost and (is_small or has_number)):
                for run in line:
                    page.runs.remove(run)


def drop_masthead_and_imprint(pages: list[Page], size: float) -> None:
    """Remove the menus and banners that a printed web page has above its title, and a closing line of copyright."""
    runs = pages[0].runs if pages else []
    title = max(runs, key=lambda run: run.size, default=None)
    if title and title.size > 1.3 * size:
        above = [run for run in runs if run.bottom < title.top]
        is_banner = any("cookies" in run.text.lower() for run in above)
        has_prose = any(run.text.endswith((".", ":")) or run.size > 1.1 * size for run in above)
        if (is_banner or not has_prose) and sum(len(run.text) for run in above) < _LONGEST_MASTHEAD:
            runs[:] = [run for run in runs if run not in above]
    runs = pages[-1].runs if pages else []
    if runs and (last := max(runs, key=lambda run: run.top)).text.startswith(("©", "Copyright ©")):
        runs.remove(last)


def _edge_lines(page: Page) -> list[tuple[list[Run], bool]]:
    """Up to three lines at each edge that a gap parts from the rest, and whether each is the outermost."""
    lines: list[list[Run]] = []
    for run in sorted(page.runs, key=lambda run: run.bottom):
        if lines and lines[-1][0].is_level_with(run):
            lines[-1].append(run)
        else:
            lines.append([run])
    chosen: dict[Run, tuple[list[Run], bool]] = {}
    for inward in (lines, lines[::-1]):
        for count in range(1, min(3, len(inward)) + 1):
            run, inner = inward[count - 1][0], inward[count][0] if count < len(inward) else None
            if _from_edge(run, page) > _EDGE or run.marker:
                break
            is_smaller = inner is not None and run.size < 0.9 * inner.size
            if inner is None or is_smaller or abs(inner.top - run.top) > 1.8 * run.size:
                chosen |= {line[0]: (line, line is inward[0]) for line in inward[:count] if line[0] not in chosen}
    return list(chosen.values())


def _pattern(line: list[Run], size: float) -> tuple[str, float, int]:
    """What stays the same from page to page. Numbers may change, but not in a heading such as "Part 2"."""
    text = " ".join(run.text for run in line)
    is_heading = line[0].size > 1.1 * size or (line[0].is_bold and line[0].size >= size)
    return text if is_heading else re.sub(r"\d+", "0", text), line[0].size, round(line[0].top / 3)


def _from_edge(run: Run, page: Page) -> float:
    return min(run.top, page.height - run.bottom) / page.height
