"""A rulebook's rules as a person typed them, with their comments."""

from collections import defaultdict
from collections.abc import Sequence

import yaml

from labeling.rulebook.file.reading import Entry, Rulebook
from labeling.rulebook.file.yaml_nodes import comments_in

Comments = dict[str | None, list[str]]
"""By the id of the condition that they stand at. None is for the rule itself."""


def typed_rules(book: Rulebook) -> tuple[list[tuple[str | None, Comments]], str]:
    """Return each rule as it was typed, if it can be copied so, with its comments; and the file's first comments."""
    lines, comments = book.text.split("\n"), dict(comments_in(book.text))
    starts = [_first_line(lines, comments, entry) for entry in book.entries]
    is_list = all(lines[entry.line - 1].startswith("- ") for entry in book.entries)
    is_tied = is_list and any(isinstance(t, yaml.AnchorToken | yaml.DocumentEndToken) for t in yaml.scan(book.text))
    chunks: list[tuple[str | None, Comments]] = []
    for entry, start, end in zip(book.entries, starts, [*starts[1:], len(lines) + 1], strict=False):
        owned: Comments = defaultdict(list)
        for line in (line for line in range(start, end) if line in comments):
            following = next(
                (later for later in range(line, end) if not lines[later - 1].lstrip().startswith("#")), line
            )
            owned[next((name for name, held in entry.condition_lines.items() if following in held), None)].append(
                comments[line]
            )
        typed = "\n".join(lines[start - 1 : end - 1]).rstrip("\n") + "\n"
        chunks.append((typed if is_list and not is_tied and "|+" not in typed else None, owned))
    return chunks, "".join(
        f"{text}\n" for line, text in comments.items() if line < (starts[0] if starts else len(lines) + 1)
    )


def _first_line(lines: Sequence[str], comments: dict[int, str], entry: Entry) -> int:
    """A rule's comments stand right above it."""
    line = entry.line
    while line - 1 in comments and lines[line - 2].lstrip().startswith("#"):
        line -= 1
    return line
