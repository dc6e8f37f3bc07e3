"""`clausewise rules`: check, test and page."""

import dataclasses
from pathlib import Path

from clausewise.errors import ClausewiseError
from labeling.evidence.reader import EvidenceReader
from labeling.rulebook.checking import all_faults
from labeling.rulebook.file.examples import read_examples
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from model.readers.rulebook.examples import run_example, untested
from model.readers.rulebook.reader import RulebookAnswerer
from pipelines.cli.dialogue import show_reasons
from pipelines.cli.terminal import plain, show
from pipelines.report.rulebook import write_rulebook_page


def check(file: Path) -> None:
    """Print each fault with its line, and fail if there is any. A rule that awaits review is one."""
    book = read_rulebook(file)
    faults = all_faults(book)
    for line, message, *_ in faults:
        show(plain(f"{file}, line {line}: {message}"))
    if count := len(faults):
        raise ClausewiseError(f"{file} has {count:,} fault{'s' * (count > 1)}, the first at line {faults[0].line}.")
    conditions = sum(len(entry.rule.conditions) for entry in book.entries)
    drafts = [entry for entry in book.entries if not entry.rule.is_checked]
    for entry in (entry for entry in drafts if not entry.rule.gives_verdicts):
        show(plain(f"{file}, line {entry.line}: gives no verdict until it is checked: {entry.rule.question}"))
    state = f"can be read, but {len(drafts):,} of its rules are unchecked, and may be wrong" if drafts else "is sound"
    show(plain(f"{file} {state}. Rules: {len(book.entries):,}. Conditions: {conditions:,}."))


def test(file: Path, device: str, entailment_model: str) -> None:
    """Run each rule's examples. Print those that fail and the conditions that none depends on, and fail if any did."""
    book = read_rulebook(file)
    evidence = EvidenceReader(entailment_model, device)
    # Examples are how a draft gets checked, so here it answers however uncertain it is.
    rules = [dataclasses.replace(rule, extras={**rule.extras, "checked": True}) for rule in sound_rules(book, file)]
    answerer = RulebookAnswerer(rules, book.facts, evidence, "none")
    count = failed = 0
    for entry in book.entries:
        examples, faults = read_examples(entry, book.facts)
        trials = [run_example(answerer, entry.rule, example) for example in examples]
        name = entry.rule.id or entry.rule.question
        for line, message, *_ in faults:
            show(plain(f"{file}, line {line}: {name}: {message}"))
        for example, answer in (failures := [trial for trial in trials if not trial.passed]):
            got = answer.text if answer.decision != "inquire" else f"Inquire: {answer.text}"
            show(plain(f"{file}, line {example.line}: {name}: expected {example.answer}, got {got}"))
            show_reasons(answer)
            for reply in answer.unread:
                show(plain(f"- turn {reply.turn} was not read ({reply.reading}): {reply.words}"))
        if idle := ", ".join(condition.id for condition in untested(entry.rule, trials)):
            show(plain(f"{file}, line {entry.line}: {name}: no example depends on {idle}."))
        count, failed = count + len(trials) + len(faults), failed + len(failures) + len(faults)
    if failed:
        raise ClausewiseError(f"{failed:,} of the {count:,} example{'s' * (count > 1)} in {file} failed.")
    show(plain(f"{file}: {count:,} example{'s' * (count != 1)} passed." if count else f"{file} has no examples."))


def page(file: Path, output: Path) -> None:
    """Write the page that shows the rulebook."""
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir():
        raise ClausewiseError(f"--output {output} should name an .html file.")
    book = read_rulebook(file)
    sound_rules(book, file)
    output.parent.mkdir(parents=True, exist_ok=True)
    write_rulebook_page(output, book)
    show(plain(f"Wrote {output}"))
