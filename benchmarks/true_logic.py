"""Decides from `discern`'s unit states by each rule's true logic.

python benchmarks/true_logic.py RULEBOOK DATA MODEL ...

That tells what the entailment labels taught from what the network's own decision makes of it. DATA has ShARC records
about the checked RULEBOOK's rules, and each MODEL is a run's `decision/` folder. The `rules` segmenter cuts the units.
"""

import json
import sys
from pathlib import Path

from labeling.alignment.records import main_unit
from labeling.records import STATES, Turn, Utterance
from labeling.rule import Rule
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from labeling.rulebook.logic import verdict
from labeling.rulebook.polarity import is_denied_by_frame
from labeling.rulebook.rules import BookRule
from model.answers import likeliest
from model.examples import Example
from model.readers.discern.decision import DecisionModel
from segmenter import segment


def example_of(record: dict) -> Example:
    history = [Turn(turn["follow_up_question"], turn["follow_up_answer"] == "Yes") for turn in record["history"]]
    utterance = Utterance(record["snippet"], record["question"], record["scenario"], history)
    return Example(utterance, [unit[:2] for unit in segment(record["snippet"])])


def by_logic(rule: BookRule, states: list[list[float]]) -> bool | None:
    cut, known = Rule(rule.rule_text, segment(rule.rule_text)), {}
    for condition in rule.conditions:
        state, _ = likeliest(STATES, states[main_unit(cut, rule.span_of(condition))])
        if state != "neutral":
            known[condition.id] = (state == "entailment") != is_denied_by_frame(cut, rule.span_of(condition))
    return verdict(rule.logic, known)


def main(rulebook: Path, data: Path, *models: Path) -> None:
    rules = {rule.rule_text: rule for rule in sound_rules(read_rulebook(rulebook), rulebook)}
    records = json.loads(data.read_bytes())
    for model in models:
        predicted = DecisionModel.load(model).decide(list(map(example_of, records)))
        right = [
            by_logic(rules[record["snippet"]], states) == {"Yes": True, "No": False}.get(record["answer"])
            for record, (_, states) in zip(records, predicted, strict=True)
        ]
        print(f"{model}: {100 * sum(right) / len(right):.1f}", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
