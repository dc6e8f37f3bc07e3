"""Numbers that only help to find a place in a PDF: those of its lines, and its table of contents."""

import itertools
import re
from typing import NamedTuple

from pipelines.formats.documents.blocks import left_out
from pipelines.formats.documents.pdf.runs import ENDS_SENTENCE, Run, Sheet, visual_lines

_LEADING_NUMBER = re.compile(r"(\d{1,5})(?: |$)")
_CONTENTS_LINE = re.compile(r"(.*?[^. ]) ?(?:\. ?){5,}\s*\d+")
_CONTENTS_TITLE = re.compile(r"(?i)(table of )?contents|(\w+ ){0,3}index")
_ENDS_ITEM = re.compile(r";( and| or)?$")
_STEPS = (1, 5, 10)
"""Every line is numbered, or every fifth or tenth."""


class _Number(NamedTuple):
    value: int
    run: Run
    line: int


def drop_line_numbers(sheets: list[Sheet]) -> None:
    """Remove numbers that count the lines down either side. Unlike those of items or rows, they interrupt sentences."""
    for side in (0, -1):
        found = []
        for sheet in sheets:
            lines = visual_lines(sheet.runs)
            found += [(sheet, chain, _interrupts(chain, lines)) for chain in _chains(lines, side)]
        proven = [chain[0].run.left for _, chain, interrupts in found if interrupts]
        for sheet, chain, interrupts in found:
            # A page of short lines proves nothing itself, but has its numbers where the others do, clear of the text.
            first = chain[0].run
            is_clear = all(run.text.isdigit() or run.left > first.right or run.right < first.left for run in sheet.runs)
            if interrupts or (is_clear and any(abs(left - first.left) < first.size for left in proven)):
                for number in chain:
                    _remove(number.run, sheet)


def drop_contents(sheets: list[Sheet]) -> None:
    """Remove lines that lead by dots to a number, if they name headings. "Lowest age ..... 18" does not."""
    texts = {_letters(run.text) for sheet in sheets for run in sheet.runs if not _CONTENTS_LINE.fullmatch(run.text)}
    for sheet in sheets:
        entries = {run: _letters(match[1]) for run in sheet.runs if (match := _CONTENTS_LINE.fullmatch(run.text))}
        is_titled = any(_CONTENTS_TITLE.fullmatch(run.text) for run in sheet.runs)
        if is_titled or sum(name in texts for name in entries.values()) >= len(entries) / 2:
            numbers = [run for run in sheet.runs if run.text.isdigit() and any(map(run.is_level_with, entries))]
            sheet.drop([*entries, *numbers], "table of contents")


def _chains(lines: list[list[Run]], side: int) -> list[list[_Number]]:
    """Numbers at one end of their lines, one under another, that rise by as many as there are lines between them."""
    chains: list[list[_Number]] = []
    for index, line in enumerate(lines):
        run = line[side]
        match = _LEADING_NUMBER.fullmatch(run.text) if side else _LEADING_NUMBER.match(run.text)
        if not match:
            continue
        number = _Number(int(match[1]), run, index)
        for chain in chains:
            step, count = number.value - chain[-1].value, index - chain[-1].line
            if step in _STEPS and step / 2 <= count <= step and abs(run.left - chain[-1].run.left) < 1.5 * run.size:
                chain.append(number)
                break
        else:
            chains.append([number])
    return chains


def _interrupts(chain: list[_Number], lines: list[list[Run]]) -> bool:
    first = chain[0]
    is_sparse = first.value % 5 == 0 and first.run.text.isdigit() and (len(chain) == 1 or chain[1].value % 5 == 0)
    start = max(0, first.line - 4) if is_sparse else first.line
    numbers = {number.run for number in chain}
    beside = [[run for run in line if run not in numbers or not run.text.isdigit()] for line in lines[start:]]
    beside = [line for line in beside[: chain[-1].line + 1 - start] if line]
    if len(beside) < (5 if is_sparse else 2) or sum(len(line) > 1 for line in beside) > len(beside) / 2:
        return False
    above = [run for line in beside for run in line] if is_sparse else lines[start - 1] if start else []
    for run in above:
        is_over = run.left < first.run.left + run.size and first.run.left < run.right
        if run.size < 1.1 * first.run.size and is_over and (is_sparse or first.run.top - run.top < 3 * run.size):
            return False  # A table's header, or a list's lead-in.
    left, right = min(line[0].left for line in beside), max(line[-1].right for line in beside)
    has_full_stop = any(line[-1].text.endswith(".") for line in beside)
    wraps = 0
    for (*_, end), (below, *_) in itertools.pairwise(beside):
        is_full = end.right - left > 0.75 * (right - left) and end.text.count(" ") > 3
        is_open = not ENDS_SENTENCE.search(end.text) and not _ENDS_ITEM.search(end.text)
        wraps += is_full and is_open and (has_full_stop or below.text.lstrip("0123456789 ")[:1].islower())
    return wraps > len(beside) / 8


def _remove(run: Run, sheet: Sheet) -> None:
    number, _, run.text = run.text.partition(" ")
    sheet.left_out.append(left_out(number, "line number"))
    run.left = run.second_word_left
    if not run.text:
        sheet.runs.remove(run)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))
