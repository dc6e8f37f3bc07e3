"""Puts a PDF page's runs in reading order, where it draws columns of prose across or a table down."""

import itertools
import statistics

from pipelines.formats.documents.pdf.runs import (
    ENDS_SENTENCE,
    MARKER,
    Run,
    is_marker,
    spans,
    visual_lines,
    with_typed_markers,
)


def in_columns(runs: list[Run]) -> list[list[Run]]:
    """The parts of the page that are read one after another. Most pages have one."""
    parts: list[list[Run]] = []
    for band in _bands(visual_lines(runs)):
        own = {run for line in band for run in line}
        drawn = [run for run in runs if run in own]
        edges = spans(run for run in drawn if not is_marker(run))
        column_of = {run: sum(run.left > right for _, right in edges[:-1]) for run in drawn}
        columns = [[run for line in band for run in line if column_of[run] == index] for index in range(len(edges))]
        switches = sum(column_of[a] != column_of[b] for a, b in itertools.pairwise(drawn))
        shared = sum(len({column_of[run] for run in line}) > 1 for line in band)
        is_across = len(columns) > 1 and switches >= max(len(columns), 1.4 * sorted(map(len, columns))[-2])
        is_backwards = switches < len(columns) and column_of[drawn[0]] > column_of[drawn[-1]]
        if (is_across or is_backwards) and _is_prose(columns):
            top = band[0][0].top
            rest = [run for run in runs if run not in own]
            parts += [[run for run in rest if run.top < top], *map(with_typed_markers, columns)]
            runs = [run for run in rest if run.top >= top]
        elif switches <= len(columns) and _is_grid(columns, shared) and not _is_prose(columns):
            start, rest = runs.index(drawn[0]), [run for run in runs if run not in own]
            runs = [*rest[:start], *(run for line in band for run in line), *rest[start:]]
    return [*parts, runs]


def _bands(lines: list[list[Run]]) -> list[list[list[Run]]]:
    """The stretches of lines that an unbroken gutter runs through."""
    bands, start = [], 0
    while start < len(lines):
        end = start
        covered: list[Run] = []
        for line in lines[start:]:
            words = [run for run in line if not is_marker(run)]
            count = len(spans(covered + words))
            is_bridge = count < len(spans(covered)) and (count == 1 or len(words) == 1)
            if is_bridge or (end > start and count < 2):
                break
            end, covered = end + 1, covered + words
        if end - start > 1:
            bands.append(_without_tail(lines[start:end], spans(covered)[0][1]))
        start = end
    return bands


def _without_tail(band: list[list[Run]], first_right: float) -> list[list[Run]]:
    """A few short lines after a gap, below all the columns, do not belong to the first."""
    for index in range(max(1, len(band) - 4), len(band)):
        above, first = band[index - 1][0], band[index][0]
        if first.top - above.top > 1.8 * above.size and all(line[-1].right <= first_right for line in band[index:]):
            return band[:index]
    return band


def _is_prose(columns: list[list[Run]]) -> bool:
    """Whether sentences wrap down each column, and begin level with each other too seldom to be a table's rows."""
    columns = [[run for run in column if not is_marker(run)] or column for column in columns]
    starts = []
    for column in columns:
        left, right = spans(column)[0]
        pairs = list(itertools.pairwise(column))
        full = [(a, b) for a, b in pairs if a.right - left > 0.6 * (right - left) and b.top - a.top < 2.5 * a.size]
        wraps = sum(a.runs_on_to(b) for a, b in full)
        items = sum(bool(run.marker or MARKER.match(run.text)) for run in column)
        if wraps + items < len(pairs) / 4 or (not items and _typical_words(column) < 2):
            return False
        starts.append([b for a, b in pairs if not (b.marker or MARKER.match(b.text) or a.runs_on_to(b))])
    level = [run for run in starts[0] if all(any(map(run.is_level_with, others)) for others in starts[1:])]
    has_rows = len(level) >= max(2, 0.7 * max(map(len, starts)))
    return not has_rows and any(ENDS_SENTENCE.search(run.text) for column in columns for run in column)


def _is_grid(columns: list[list[Run]], shared: int) -> bool:
    """Whether a later column is of short values, each level with something in another column."""
    is_list = any(run.marker or MARKER.match(run.text) for column in columns for run in column)
    has_values = any(_typical_words(column) < 3 and len(column) > 1 for column in columns[1:])
    return has_values and not is_list and shared >= max(2, 0.7 * max(map(len, columns[1:])), len(columns[0]) / 3)


def _typical_words(column: list[Run]) -> float:
    return statistics.median_high(len(run.text.split()) for run in column)
