"""What stands at the top and foot of a PDF's pages: running headers and footers, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator

from pipelines.formats.documents.blocks import RAISED, RAISED_NUMBER, Block, left_out
from pipelines.formats.documents.pdf.runs import Run, Sheet, visual_lines
from pipelines.formats.documents.wording import (
    ADDRESS,
    COPYRIGHT,
    PAGE_OF,
    could_be_condition,
    could_be_rule,
    is_name,
    states_rule,
)

_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(page )?(\d{1,4}|[ivx]{1,5})( ?(/|of) ?\d{1,4})?[-–— ]*")
_ENDS_IN_PAGE = re.compile(rf"(?i)(?<!\bon )(?<!\bsee )\b{PAGE_OF}$")
_PRINTED_AT = re.compile(r"(?i)\d{1,4}[/.-]\d\d?[/.-]\d{1,4},? \d\d?:\d\d( [ap]m)?")
_LONGEST_MASTHEAD = 500
_EDGE, _OUTER_EDGE = 0.12, 0.08
"""Shares of the page's height."""


def body_runs(sheet: Sheet) -> list[Run]:
    """Those that are not in the margin at the top or the foot."""
    return [run for run in sheet.runs if _from_edge(run, sheet) > _OUTER_EDGE]


def body_size(sheets: list[Sheet]) -> float:
    """The font size of most of the text, away from the pages' edges if there is any."""
    sizes: Counter[float] = Counter()
    for sheet in sheets:
        for run in sheet.runs:
            sizes[run.size] += len(run.text) * (1 if _from_edge(run, sheet) < _OUTER_EDGE else 100)
    return max(sizes, key=sizes.__getitem__, default=0)


def place_footnotes(sheets: list[Sheet], size: float) -> None:
    """Move each footnote from the foot of its page to the run that cites it, and remove both numbers."""
    for sheet in sheets:
        foot = max((run.top for run in body_runs(sheet) if run.size >= 0.95 * size), default=sheet.height)
        citing = {mark: run for run in sheet.runs if run.top <= foot for mark in RAISED_NUMBER.findall(run.text)}
        notes: list[Block] = []
        last = None
        for run in [run for run in sheet.runs if run.top > foot and run.size < 0.95 * size]:
            number = re.match(r"([\d⁰¹²³⁴-⁹]{1,3})[.)]? ?", f"{run.marker} {run.text}".strip())
            mark = number[1].translate(RAISED) if number else ""
            if number and mark in citing and not _PAGE_NUMBER.fullmatch(run.text):
                citer = citing.pop(mark)
                citer.text = re.sub(rf"(?<![⁰¹²³⁴-⁹]){mark}(?![⁰¹²³⁴-⁹])", "", citer.text, count=1).strip()
                notes = citer.notes
                notes.append(Block(run.text if run.marker else run.text[number.end() :], "footnote"))
                sheet.left_out.append(left_out(f"{number[1]} {number[1]}", "note mark"))
            elif last and run.top - last.bottom < 0.8 * run.size:
                notes[-1] = Block(f"{notes[-1].text} {run.marked_text}".strip(), "footnote")
            else:
                continue
            sheet.runs.remove(last := run)


def drop_running_lines(sheets: list[Sheet], size: float, title: str) -> None:
    """Remove page numbers, and the names and labels that recur in the margins. `title` is the file's own.

    What could be a condition is never removed. If it stands in the margin, it becomes a note to the text beside it.
    """
    page_count = sheets[-1].page
    often = max(2, 0.4 * page_count)
    edges = [(sheet, lines) for sheet in sheets for lines in _edge_lines(sheet)]
    patterns = Counter(key for sheet, lines in edges for line in lines for key in _patterns(line, sheet, size))
    places = Counter(round(line[0].top / 3) for _, lines in edges for line in lines)
    at_edge = {run for _, lines in edges for line in lines for run in line}
    large = [run for sheet in sheets for run in sheet.runs if run.size > 1.1 * size]
    first_large = {run.text: run for run in reversed(large)}  # A large line is a heading, the first time.
    names = {title.casefold(), *(run.text.casefold() for run in first_large.values())}

    def is_label(run: Run) -> bool:
        text = run.text.casefold()
        is_cut_title = text.endswith("…") and title.casefold().startswith(text[:-1])
        return (
            text in names or is_cut_title or any(form.fullmatch(text) for form in (_PAGE_NUMBER, ADDRESS, _PRINTED_AT))
        )

    def is_running(line: list[Run], sheet: Sheet) -> bool:
        if any(first_large.get(run.text) is run for run in line):
            return False
        is_small, is_outer = line[0].size < 0.95 * size, _from_edge(line[0], sheet) < _OUTER_EDGE
        is_usual_place = places[round(line[0].top / 3)] >= often
        is_numbered = any(_PAGE_NUMBER.fullmatch(run.text) or _ENDS_IN_PAGE.search(run.text) for run in line)
        if is_numbered and (len(line) == 1 or is_outer or is_small) and (is_usual_place or page_count < 3):
            return True
        has_label = is_numbered or any(map(is_label, line))
        if any(patterns[key] >= often for key in _patterns(line, sheet, size)):
            return is_outer or is_small or (has_label and line[0].size <= 1.1 * size)
        return is_small and is_outer and (has_label or (is_usual_place and page_count > 2 and not line[0].is_bold))

    for sheet, lines in edges:
        running = [run for line in lines if is_running(line, sheet) for run in line]
        words = [run for line in lines for run in line if run not in running or not is_label(run)]
        has_rule = any(could_be_rule(run.text) for run in words)
        kept = [run for run in words if has_rule or run not in running or not is_name(run.text)]
        sheet.drop([run for run in running if run not in kept], "running header")
        body = [run for run in sheet.runs if run not in at_edge]
        if kept and body:
            host = min(body, key=lambda run: abs(run.top - kept[0].top))
            recurs = any(patterns[key] >= often for key in _patterns(lines[0], sheet, size))
            is_in_margin = _from_edge(kept[0], sheet) < _OUTER_EDGE and kept[0].size < 0.95 * size
            parts_sentence = host.text[:1].islower() if kept[0].top < host.top else host.runs_on_to(kept[0])
            is_astray = parts_sentence and not host.marker
            if recurs and kept[0].top < host.top and host.size > 1.1 * size >= kept[0].size:
                # Left above a page's first heading, it would end the section of the page before.
                host, is_astray = next((run for run in body if run.size <= 1.1 * size), host), True
            if is_in_margin or (recurs and is_astray and not kept[-1].text.endswith(":")):
                words_in_order = " ".join(run.text for line in visual_lines(kept) for run in line)
                host.notes += [Block(words_in_order, "footnote"), *(note for run in kept for note in run.notes)]
                sheet.runs = [run for run in sheet.runs if run not in kept]


def drop_masthead_and_imprint(sheets: list[Sheet], size: float) -> None:
    """Remove the menus and banners that a printed web page has above its title, and a closing line of copyright."""
    runs = sheets[0].runs
    title = max(runs, key=lambda run: run.size, default=None)
    if title and title.size > 1.3 * size:
        above = [run for run in runs if run.bottom < title.top]
        is_banner = any("cookies" in run.text.lower() for run in above)
        could_bind = could_be_condition if len(above) < 3 else could_be_rule  # A menu may offer "Residents".
        has_prose = any(
            run.text.endswith((".", ":")) or run.size > 1.1 * size or run.notes or could_bind(run.text) for run in above
        )
        if (is_banner or not has_prose) and sum(len(run.text) for run in above) < _LONGEST_MASTHEAD:
            sheets[0].drop([run for run in above if not states_rule(run.text)], "page frame")
    runs = sheets[-1].runs
    if runs and COPYRIGHT.match((last := max(runs, key=lambda run: run.top)).text) and not last.notes:
        sheets[-1].drop([last], "page frame")


def _edge_lines(sheet: Sheet) -> Iterator[list[list[Run]]]:
    """The groups of lines, among the three nearest each edge, that a gap parts from the rest."""
    lines = visual_lines(sheet.runs)
    taken: list[list[Run]] = []
    for inward in (lines, lines[::-1]):
        group = []
        for line, inner in zip(inward[:3], [*inward[1:], None], strict=False):
            if _from_edge(line[0], sheet) > _EDGE or line[0].marker or line in taken or _is_table_row(line, inner):
                break
            group.append(line)
            if not inner or line[0].size < 0.9 * inner[0].size or abs(inner[0].top - line[0].top) > 1.8 * line[0].size:
                yield group
                taken, group = taken + group, []


def _is_table_row(line: list[Run], inner: list[Run] | None) -> bool:
    if not inner or len(line) < 2 or len(inner) < 2 or abs(inner[0].top - line[0].top) > 3 * line[0].size:
        return False
    is_aligned = all(any(run.left < other.right and other.left < run.right for other in inner) for run in line)
    return is_aligned and line[0].size >= 0.95 * inner[0].size and not _ENDS_IN_PAGE.search(line[-1].text)


def _patterns(line: list[Run], sheet: Sheet, size: float) -> set[tuple[str, float, int]]:
    """What stays the same from page to page. One number may count the pages, but not in a heading such as "Part 2"."""
    text = " ".join(run.text for run in line)
    texts = {text}
    if line[0].size <= 1.1 * size and not (line[0].is_bold and line[0].size >= size):
        numbers = re.finditer(r"\d{1,4}", text)
        texts |= {f"{text[: n.start()]}<{int(n[0]) - sheet.page}>{text[n.end() :]}" for n in numbers}
    return {(text, line[0].size, round(line[0].top / 3)) for text in texts}


def _from_edge(run: Run, sheet: Sheet) -> float:
    return min(run.top, sheet.height - run.bottom) / sheet.height
