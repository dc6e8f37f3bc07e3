"""`clausewise rules check` and `clausewise rules page`."""

from pathlib import Path

from clausewise.errors import ClausewiseError
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from pipelines.cli.terminal import plain, show
from pipelines.report.rulebook import write_rulebook_page


def check(file: Path) -> None:
    """Print each fault with its line, and fail if there is any. A rule that awaits review is one."""
    book = read_rulebook(file)
    for line, message, *_ in book.faults:
        show(plain(f"{file}, line {line}: {message}"))
    if count := len(book.faults):
        raise ClausewiseError(
            f"{file} has {count:,} fault{'s' * (count > 1)}, the first at line {book.faults[0].line}."
        )
    conditions = sum(len(entry.rule.conditions) for entry in book.entries)
    show(plain(f"{file} is sound. Rules: {len(book.entries):,}. Conditions: {conditions:,}."))


def page(file: Path, output: Path) -> None:
    """Write the page that shows the rulebook."""
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir():
        raise ClausewiseError(f"--output {output} should name an .html file.")
    book = read_rulebook(file)
    sound_rules(book, file)
    output.parent.mkdir(parents=True, exist_ok=True)
    write_rulebook_page(output, book)
    show(plain(f"Wrote {output}"))
