"""One rule text by name: a whole file, or one section of it, as in `page.html#Who can apply`."""

import contextlib
import logging
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats import limits
from pipelines.formats.documents.finding import OTHER_DOCUMENTS
from pipelines.formats.documents.reading import read_outline
from pipelines.formats.documents.sections import Outline, Section
from pipelines.formats.registry import BUILT_IN, DOCUMENT_SUFFIXES
from pipelines.formats.sources import Source, read_rule_text

_CONVERTED = {*DOCUMENT_SUFFIXES, *OTHER_DOCUMENTS} - {*BUILT_IN["markdown"].suffixes, *BUILT_IN["text"].suffixes}
_NUMBER = re.compile(r"\s*\d+(\.\d+)*[.)]?\s")
_HEADINGS_LISTED = 60


def is_plain(source: Source) -> bool:
    """Whether a file is text or Markdown, and so is a rule text as it is written."""
    return source.suffix not in _CONVERTED


def readings(name: str) -> list[tuple[str, str]]:
    """Each (file, heading) that a name could mean, the likeliest first. Both may have a `#` of their own."""
    return [(name, ""), *((name[: mark.start()], name[mark.end() :].strip()) for mark in re.finditer("#", name))]


def read_named_rule(path: Path) -> Section:
    """The rule text that a path on the command line names."""
    file, heading = _choose(str(path), lambda file: Path(file).is_file())
    return rule_of(Source(Path(file)), Path(file).name, heading)


def read_rule_file(log: Source, name: str) -> str:
    """The rule text that a log's `rule_file` names. It is noted in `log.rule_files`."""
    if name not in log.rule_files:
        file, heading = _choose(name, lambda file: _lies_beside(log, file))
        log.rule_files[name] = rule_of(log.beside(file), log.name_beside(file), heading, log.outlines)
    return log.rule_files[name].rule_text


def rule_of(
    source: Source, name: str, heading: str = "", outlines: dict[str, Outline | ClausewiseError] | None = None
) -> Section:
    """A file called `name` as one rule text, or its section under `heading`. `outlines` saves reading a file twice."""
    outlines = {} if outlines is None else outlines
    if is_plain(source) and not heading:
        text = read_rule_text(source)
        if source.suffix in BUILT_IN["markdown"].suffixes:
            from pipelines.formats.documents.markdown_unseen import without_unseen  # Its parsers are slow to import.

            text, unseen = without_unseen(text, source)
            outlines.setdefault(f"{name}#", Outline(left_out=unseen))
            if not text.strip():
                raise ClausewiseError(f"{source} is empty: all its text is in comments, hidden or struck out.")
        return Section(name, (), text)
    if name not in outlines:
        try:
            outlines[name] = document = read_outline(source)
            for warning in document.warnings:
                logging.getLogger(__name__).warning("Read in part: %s, as %s.", name, warning)
        except ClausewiseError as error:
            outlines[name] = error
    if isinstance(outline := outlines[name], ClausewiseError):
        raise ClausewiseError(str(outline))
    if heading:
        section = _find_section(outline, heading, name)
        headings, text = section.headings, section.rule_text()
    else:
        headings, text = outline.children[0].headings if len(outline.children) == 1 else (), outline.whole_text()
    if len(text) > limits.RULE_TEXT_CHARACTERS:
        advice = "Split that section." if heading else f"Name one section, as in {name}#Heading."
        raise ClausewiseError(
            f"{name} gives a text over the limit of {limits.RULE_TEXT_CHARACTERS:,} characters. {advice}"
        )
    return Section(name, headings, text)


def _choose(name: str, exists: Callable[[str], bool]) -> tuple[str, str]:
    choices = readings(name)
    for file, heading in choices:
        with contextlib.suppress(OSError):  # A long heading makes too long a name for a file.
            if exists(file):
                return file, heading
    return choices[min(1, len(choices) - 1)]


def _lies_beside(log: Source, file: str) -> bool:
    try:
        return bool(log.beside(file))
    except ClausewiseError:
        return False


def _find_section(outline: Outline, heading: str, name: str) -> Outline:
    """By its heading, by the headings down to it joined by ">", or by its label. Case and punctuation do not count."""
    labels = _labels(outline)
    wanted = _words(unquote(heading))

    def ends_with(headings: list[str]) -> bool:
        return any(_words(" ".join(headings[start:])) == wanted for start in range(len(headings)))

    tests: list[Callable[[Outline], bool]] = [
        lambda section: heading in (labels[section], section.headings[-1]),
        lambda section: ends_with(list(section.headings)) or _words(labels[section]) == wanted,
        lambda section: ends_with(
            [_NUMBER.sub("", part, 1) if _NUMBER.match(part) else part for part in section.headings]
        ),
    ]
    matches = next(filter(None, ([section for section in labels if test(section)] for test in tests)), [])
    if len(matches) == 1:
        return matches[0]
    if not labels:
        raise ClausewiseError(f"{name} has no headings, so it has no section {shorten(heading)}. Name only the file.")
    choices = [repr(labels[section]) for section in matches or labels]
    rest = f" and {len(choices) - _HEADINGS_LISTED:,} more" * (len(choices) > _HEADINGS_LISTED)
    problem = f"{len(matches)} sections" if matches else "no section"
    raise ClausewiseError(
        f"{name} has {problem} {shorten(heading)}. After the #, write one of: "
        f"{', '.join(choices[:_HEADINGS_LISTED])}{rest}."
    )


def _labels(outline: Outline) -> dict[Outline, str]:
    """For each section, a name that no other has: its heading, else its headings, else those and a count."""
    sections = list(outline.walk())[1:]
    endings = Counter(_words(section.headings[-1]) for section in sections)
    paths = Counter(section.headings for section in sections)
    seen: Counter[tuple[str, ...]] = Counter()
    labels = {}
    for section in sections:
        seen[section.headings] += 1
        label = section.headings[-1] if endings[_words(section.headings[-1])] == 1 else " > ".join(section.headings)
        labels[section] = label if paths[section.headings] == 1 else f"{label} ({seen[section.headings]})"
    return labels


def _words(text: str) -> str:
    return "".join(re.findall(r"[^\W_]", text.casefold()))
