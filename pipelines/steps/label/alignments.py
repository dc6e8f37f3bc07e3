"""Each question's span and units in `alignments/`, and each tree's logic in `trees/`."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clausewise.plugins import Plugin
from labeling.alignment.dialogues import Dialogues
from labeling.alignment.labelers.checks import naming_failures
from labeling.alignment.labelers.combined import CombinedLabeler
from labeling.alignment.labelers.storing import fit_and_store, make_labeler
from labeling.alignment.records import Alignment
from labeling.quality.corrections import for_every_spelling
from labeling.quality.review import check_outcome
from labeling.registry import labeler_name
from labeling.rule import Rule
from labeling.rulebook.polarity import for_unit
from pipelines.engine.beam import run_shards
from pipelines.engine.cluster import Runner
from pipelines.engine.store.files import read_json
from pipelines.steps.label.chat_votes import chat_functions
from pipelines.steps.label.labelers import LabelerSetup, load_labeler
from pipelines.steps.label.training_data import training_data
from pipelines.steps.label.user_functions import Misquotes, count_misquotes, load_functions, vote_facts
from pipelines.tables import schemas
from pipelines.tables.records import DIALOGUE_COLUMNS, dialogue_of, load_corrections, units_by_rule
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

_NO_SPAN = (None, None)


def align_questions(
    out: Path,
    utterances: Path,
    rules: Path,
    units: Path,
    labeler: Plugin,
    functions: Plugin | None,
    corrections: Path | None,
    gold: Path | None,
    runner: Runner,
    setup: LabelerSetup,
    quotes: Path | None = None,
) -> dict[str, Any]:
    """Fit and store the labeller, align every shard of `rules` with it, and return the counts."""
    train = training_data(utterances, rules, units, gold, corrections)
    source = labeler.load()(**setup.models) if setup.models else labeler.load()
    voters = [*load_functions(functions), *chat_functions(setup.chat_votes)]
    unfitted = make_labeler(source.remembering(setup.readings) if setup.readings else source, voters or None)
    unfitted = unfitted.on_device(setup.device)
    fit_notes = fit_and_store(unfitted, train, labeler_name(labeler), out / "labeler.json", setup.min_confidence)
    ranges = rule_ranges(shard_files(utterances))
    shards = [
        AlignShard(
            file,
            units / file.name,
            overlapping(ranges, held),
            held,
            labeler,
            functions,
            corrections,
            out,
            setup,
            quotes,
        )
        for file, held in rule_ranges(shard_files(rules)).items()
    ]
    counts = run_shards(shards, out, runner)
    if not counts["questions"]:
        write_table(out / "alignments" / "part-00000.parquet", table_of([], schemas.ALIGNMENTS))
    facts: dict[str, Any] = {name: counts[name] for name in ("questions", "abstained", "negated", "corrected")}
    note = f"Alignments: {', '.join(f'{count:,} {name}' for name, count in facts.items())}."
    vote_files, vote_notes = vote_facts(functions, counts)
    notes = [note, *fit_notes, *vote_notes]
    facts["without_evidence"] = counts["without_evidence"]
    facts["readings"] = setup.readings and setup.readings.path.name
    weights = unfitted.weights if isinstance(unfitted, CombinedLabeler) else {}
    facts["weights"] = weights and weights | read_json(out / "labeler.json").get("weights", {})
    return {**facts, "entailment_rule": unfitted.entailment_rule, "votes": vote_files, "notes": notes}


@dataclass
class AlignShard:
    """One worker's task: the questions about one shard of rule texts, to shards of alignments and trees."""

    rules: Path
    units: Path
    utterances: list[Path]
    """The shards of utterances that may hold these rule texts."""
    held: RuleRange
    labeler: Plugin
    functions: Plugin | None
    corrections: Path | None
    out: Path
    setup: LabelerSetup
    quotes: Path | None

    def run(self) -> dict[str, int]:
        misquotes: Misquotes = set()
        labeler = load_labeler(self.out / "labeler.json", self.functions, self.labeler, misquotes, self.setup)
        units, corrections = units_by_rule(read_rows([self.units])), load_corrections(self.corrections)
        quotes = load_corrections(self.quotes)
        dialogues: dict[str, Dialogues] = defaultdict(Dialogues)
        without_evidence = 0
        for row in read_range(self.utterances, self.held, DIALOGUE_COLUMNS):
            dialogues[row["rule_id"]].add(utterance := dialogue_of(row))
            without_evidence += utterance.needs_scenario_labels
        rules = {row["rule_id"]: Rule(row["rule_text"], units[row["rule_id"]]) for row in read_rows([self.rules])}
        with naming_failures(labeler):
            labeler.prepare([(rule, dialogues[identity].questions) for identity, rule in rules.items()])
        alignments: list[Alignment] = []
        rows: list[tuple[Any, ...]] = []
        trees = defaultdict(list)
        for identity in list(rules):
            asked = dialogues[identity]
            # A rule keeps its words once they are worked out, so each is let go after use.
            rule, corrected = rules.pop(identity), corrections.get(identity, {})
            overruled = for_every_spelling(asked.questions, corrected)
            exact = {q: for_unit(rule, place) for q, place in quotes.get(identity, {}).items() if q not in overruled}
            by_question = asked.align(rule, labeler, exact | corrected)
            by_question |= {q: by_question[q]._replace(corrected=False) for q in exact if q in by_question}
            alignments += by_question.values()
            own = asked.align(rule, labeler, exact) if overruled else {}
            checks = {question: check_outcome(own[question], by_question[question]) for question in overruled}
            rows += [(identity, *_columns(a), asked.touched[q], checks.get(q)) for q, a in by_question.items()]
            for (split, tree_id), (logical_type, logic) in asked.logic(by_question).items():
                trees[split].append((identity, split, tree_id, logical_type, *logic))
        if rows:
            write_table(self.out / "alignments" / self.rules.name, table_of(rows, schemas.ALIGNMENTS))
        for split, logic_rows in trees.items():
            write_table(
                self.out / "trees" / self.rules.name.replace("part", split), table_of(logic_rows, schemas.TREES)
            )
        return {
            "questions": len(rows),
            "abstained": sum(alignment.span is None and not alignment.corrected for alignment in alignments),
            "negated": sum(bool(alignment.negated) for alignment in alignments),
            "corrected": sum(alignment.corrected for alignment in alignments),
            "without_evidence": without_evidence,
            **count_misquotes(misquotes),
        }


def _columns(alignment: Alignment) -> tuple[Any, ...]:
    votes = [(vote.function, *(vote.span or _NO_SPAN)) for vote in alignment.votes]
    place = (alignment.unit_index, alignment.unit_indices if alignment.span else None, *(alignment.span or _NO_SPAN))
    return (
        alignment.question,
        *place,
        alignment.negated,
        alignment.known_relation,
        alignment.distance,
        alignment.confidence,
        alignment.corrected,
        votes,
    )
