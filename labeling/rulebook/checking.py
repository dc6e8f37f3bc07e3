"""All that `rules check` finds. Some of it takes a solver, so reading a rulebook leaves it out."""

from labeling.rulebook.facts.checking import doubts
from labeling.rulebook.file.examples import read_examples
from labeling.rulebook.file.fields import Fault
from labeling.rulebook.file.reading import Rulebook


def all_faults(book: Rulebook) -> list[Fault]:
    """Return the rulebook's faults in order, with the harmless ones of its tests and examples."""
    faults = list(book.faults)
    for entry in book.entries if book.root else ():  # A plain list may use the key `examples` for anything.
        for name, test in entry.rule.tests.items():
            line = entry.condition_lines[name].start
            faults += [Fault(line, message, True) for message in dict.fromkeys(doubts(test, entry.rule.rule_text))]
        faults += read_examples(entry, book.facts)[1]
    return sorted(faults)
