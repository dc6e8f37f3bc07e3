"""`scenarios/`: weak labels for each pair of a unit and a scenario that has no evidence."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clausewise.answer_file import AnswerFile
from clausewise.errors import shorten
from clausewise.plugins import Plugin
from labeling.alignment.functions.user import functions_about
from labeling.evidence.reader import EvidenceReader
from labeling.records import STATES
from labeling.rule import Rule
from labeling.scenario.cases import ScenarioCase, scenario_cases
from labeling.scenario.corrections import ScenarioCorrections
from labeling.scenario.labeler import ScenarioLabeler
from pipelines.engine.beam import run_shards
from pipelines.engine.cluster import Runner
from pipelines.steps.label.user_functions import load_functions
from pipelines.tables import schemas
from pipelines.tables.records import (
    DIALOGUE_COLUMNS,
    alignments_by_rule,
    dialogue_of,
    load_scenario_corrections,
    units_by_rule,
)
from pipelines.tables.shards import (
    RuleRange,
    overlapping,
    read_range,
    read_rows,
    rule_ranges,
    shard_files,
    table_of,
    write_table,
)
from segmenter.units import rule_id


@dataclass(frozen=True)
class ScenarioVoters:
    """Who has a say in a scenario's labels."""

    evidence: EvidenceReader
    readings: AnswerFile | None
    """Where the evidence reader's findings are kept."""
    functions: Plugin | None
    corrections: Path | None


def label_scenarios(
    out: Path, utterances: Path, rules: Path, units: Path, alignments: Path, voters: ScenarioVoters, runner: Runner
) -> dict[str, Any]:
    """Label the scenarios about each shard of `rules` into `out/scenarios`, and return the counts."""
    ranges = rule_ranges(shard_files(utterances))
    shards = [
        ScenarioShard(file, units / file.name, alignments / file.name, overlapping(ranges, held), held, voters, out)
        for file, held in rule_ranges(shard_files(rules)).items()
    ]
    counts = run_shards(shards, out, runner)
    facts: dict[str, Any] = {name: counts[name] for name in (*STATES, "unknown", "corrected")}
    notes = [f"Labels from scenarios with no evidence: {', '.join(f'{n:,} {name}' for name, n in facts.items())}."]
    corrections = enumerate(load_scenario_corrections(voters.corrections))
    if unmatched := [row for number, row in corrections if row.state and not counts[f"correction {number}"]]:
        notes.append(
            f"Warning: {len(unmatched):,} corrections of scenarios change nothing, such as that of "
            f"{shorten(unmatched[0].condition)} under {shorten(unmatched[0].scenario)}. Each needs a scenario that "
            "has no evidence, words that stand once in its rule text, and no later row about that unit. After an edit "
            "to the rule text, clear the rule_id."
        )
    return {**facts, "readings": voters.readings and voters.readings.path.name, "notes": notes}


@dataclass
class ScenarioShard:
    """One worker's task: the scenarios about one shard of rule texts, to a shard for each split."""

    rules: Path
    units: Path
    alignments: Path
    utterances: list[Path]
    """The shards of utterances that may hold these rule texts."""
    held: RuleRange
    voters: ScenarioVoters
    out: Path

    def run(self) -> dict[str, int]:
        cases = self._cases()
        functions = functions_about("scenarios", load_functions(self.voters.functions))
        labeler = ScenarioLabeler(self.voters.evidence, functions, self.voters.readings)
        given = load_scenario_corrections(self.voters.corrections)
        corrections, rows = ScenarioCorrections(given), defaultdict(list)
        counts: Counter[str] = Counter()
        for ((identity, split), case), labels in zip(cases, labeler.label([case for _, case in cases]), strict=True):
            for index, label in enumerate(corrections.apply(case.rule, case.scenario, labels)):
                rows[split].append((identity, split, case.scenario, index, *label, case.utterances))
                counts.update({label.state or "unknown": 1, "corrected": label.corrected})
        for split, of_split in rows.items():
            file = self.out / "scenarios" / self.rules.name.replace("part", split)
            write_table(file, table_of(of_split, schemas.SCENARIOS))
        return {**counts, **{f"correction {n}": 1 for n, row in enumerate(given) if row in corrections.applied}}

    def _cases(self) -> list[tuple[tuple[str, str], ScenarioCase]]:
        """Each case with its `rule_id` and split, in the table's order."""
        units = units_by_rule(read_rows([self.units]))
        alignments = alignments_by_rule(read_rows([self.alignments] if self.alignments.exists() else []))
        texts = {row["rule_id"]: row["rule_text"] for row in read_rows([self.rules])}
        utterances = (
            dialogue_of(row)._replace(rule_text=texts[row["rule_id"]], question=row["question"])
            for row in read_range(self.utterances, self.held, [*DIALOGUE_COLUMNS, "question"])
        )
        rules = {text: Rule(text, units[identity]) for identity, text in texts.items()}
        cases = scenario_cases(utterances, rules, {text: alignments[identity] for identity, text in texts.items()})
        keyed = [((rule_id(text), split), case) for (text, split, _), case in cases.items()]
        return sorted(keyed, key=lambda pair: pair[0])
