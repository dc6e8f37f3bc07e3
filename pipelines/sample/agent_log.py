"""Two input formats that simulate an agent's log from `agent_rules.jsonl`, for `PaperTables --paper labels`.

That file is a model-written rulebook. The default labeller was not fitted to it. Its questions are in an agent's own
words. Each condition also has statements that make it `true` and `false`, and a near miss that
leaves it `open`.
"""

import random
from collections.abc import Iterator
from typing import Any

from labeling.records import Turn, Utterance
from labeling.rulebook.file.reading import parse_rulebook, sound_rules
from labeling.rulebook.logic import still_open, verdict
from labeling.rulebook.rules import BookRule
from labeling.rulebook.simulation import turn_for
from pipelines.formats.rulebook import add_quotes, record_of
from pipelines.formats.sources import Source

_TOLD, _NEARLY_TOLD = 0.35, 0.15
"""How often a person volunteers a condition, and a near miss of it."""
_TRIES = 40


def log_rows(source: Source) -> Iterator[dict[str, Any]]:
    """Yield the records as a log would have them: with no evidence, and no word on which unit a question is about."""
    for record in _records(_rules(source)):
        del record["evidence"]
        yield record


def exact_rows(source: Source) -> Iterator[dict[str, Any]]:
    """Yield the same records with their evidence, and tie each question to its quote."""
    add_quotes(source, rules := _rules(source))
    yield from _records(rules)


def _rules(source: Source) -> list[BookRule]:
    return sound_rules(parse_rulebook(source.read_text(), str(source)), source)


def _records(rules: list[BookRule]) -> Iterator[dict[str, Any]]:
    for number, rule in enumerate(rules):
        for moment, utterance in enumerate(_utterances(rule)):
            yield record_of(utterance) | {"utterance_id": f"{number}-{moment}"}


def _utterances(rule: BookRule) -> list[Utterance]:
    """Every point of four dialogues, two that end in Yes and two in No."""
    generator = random.Random(rule.rule_text)
    drawn = dict.fromkeys(_dialogue(rule, generator) for _ in range(_TRIES))
    chosen = [d for ending in ("yes", "no") for d in [d for d in drawn if d[-1].decision == ending][:2]]
    return list(dict.fromkeys(utterance for dialogue in chosen for utterance in dialogue))


def _dialogue(rule: BookRule, generator: random.Random) -> tuple[Utterance, ...]:
    truths = {condition.id: generator.random() < 0.5 for condition in rule.conditions}
    known, sentences = {}, []
    for condition in generator.sample(rule.conditions, len(rule.conditions)):
        if (draw := generator.random()) < _TOLD:
            known[condition.id] = truths[condition.id]
            wordings = condition.extras[str(truths[condition.id]).lower()]
            sentences.append(wordings if isinstance(wordings, str) else generator.choice(wordings))
        elif draw < _TOLD + _NEARLY_TOLD and "open" in condition.extras:
            sentences.append(condition.extras["open"])
    evidence = tuple(turn_for(rule, *fact) for fact in known.items())
    history: tuple[Turn, ...] = ()
    start, moments = Utterance(rule.rule_text, rule.question, " ".join(sentences), evidence=evidence), []
    while waiting := still_open(rule.logic, known):
        turn = turn_for(rule, waiting[0], truths[waiting[0]])
        moments.append(start._replace(history=history, decision="inquire", follow_up=turn.question))
        history += (turn,)
        known[waiting[0]] = truths[waiting[0]]
    return (*moments, start._replace(history=history, decision="yes" if verdict(rule.logic, known) else "no"))
