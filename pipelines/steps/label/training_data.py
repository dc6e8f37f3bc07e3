"""What a labeller may fit itself on, read from a run's tables."""

from collections import defaultdict
from pathlib import Path

from labeling.alignment.dialogues import Dialogues
from labeling.alignment.labelers.base import SAMPLE_SIZE, TrainingData, TrainingRule
from labeling.rule import Rule
from pipelines.tables.records import dialogue_of, load_corrections, units_by_rule
from pipelines.tables.shards import read_rows, read_rules, shard_files

_MOST_ANSWERED = 1_000


def training_data(
    utterances: Path, rules: Path, units: Path, gold: Path | None, corrections: Path | None
) -> TrainingData:
    """Return train's rule texts, and a sample of them with train's questions and the user's answers to those."""
    answer_files = load_corrections(gold), load_corrections(corrections)

    def sample() -> list[TrainingRule]:
        asked_about = {
            row["rule_id"]
            for row in read_rows(shard_files(utterances, "train"), ["rule_id", "history", "evidence", "follow_up"])
            if row["history"] or row["evidence"] or row["follow_up"]
        }
        answered = asked_about & {identity for answers in answer_files for identity in answers}
        # Ids are hashes, so the first are a fair sample. The tables are sorted by them, so it is read first.
        chosen = {*sorted(asked_about)[:SAMPLE_SIZE], *sorted(answered)[:_MOST_ANSWERED]}
        dialogues: dict[str, Dialogues] = defaultdict(Dialogues)
        for row in read_rules(utterances, chosen):
            if row["split"] == "train":
                dialogues[row["rule_id"]].add(dialogue_of(row))
        units_by_id, examples = units_by_rule(read_rules(units, chosen)), []
        for row in read_rules(rules, chosen):
            identity, asked = row["rule_id"], dialogues[row["rule_id"]]
            answers = (
                {
                    question: answer
                    for question, answer in by_rule.get(identity, {}).items()
                    if question in asked.touched
                }
                for by_rule in answer_files
            )
            rule = Rule(row["rule_text"], units_by_id[identity])
            examples.append(TrainingRule(rule, asked.questions, asked.paths, *answers))
        return examples

    return TrainingData(
        lambda: (row["rule_text"] for row in read_rows(shard_files(rules)) if row["in_train"]),
        sample,
        any(answer_files),
    )
