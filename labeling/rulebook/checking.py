"""All that `rules check` finds. Some of it takes a solver, so reading a rulebook leaves it out."""

from labeling.rulebook.facts.checking import doubts
from labeling.rulebook.facts.fact import TODAY
from labeling.rulebook.facts.terms import facts_in
from labeling.rulebook.file.examples import read_examples
from labeling.rulebook.file.fields import Fault
from labeling.rulebook.file.reading import Entry, Rulebook
from labeling.rulebook.logic import verdict
from labeling.rulebook.standing import standing


def all_faults(book: Rulebook) -> list[Fault]:
    """Return the rulebook's faults in order, with the harmless ones of its tests and examples."""
    faults = list(book.faults)
    for entry in book.entries if book.root else ():  # A plain list may use the key `examples` for anything.
        for name, test in entry.rule.tests.items():
            line = entry.condition_lines[name].start
            faults += [Fault(line, message, True) for message in dict.fromkeys(doubts(test, entry.rule.rule_text))]
        faults += _of_the_whole(entry)
        faults += read_examples(entry, book.facts)[1]
    return sorted(faults)


def _of_the_whole(entry: Entry) -> list[Fault]:
    rule, faults = entry.rule, []
    has_today = any(TODAY in facts_in(test.term) for test in rule.tests.values())
    if (
        rule.tests
        and not has_today
        and verdict(rule.logic, {}) is None
        and (always := standing(rule, {}, {}).outcome) is not None
    ):
        faults.append(Fault(entry.line, f"the answer is always {'Yes' if always else 'No'}, whatever the facts.", True))
    if any(key.lower() in ("example", "tests") for key in rule.extras):
        faults.append(Fault(entry.line, "the rule has cases that would never be run. Name their key `examples`.", True))
    return faults
