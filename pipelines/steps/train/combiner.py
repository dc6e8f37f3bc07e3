"""The factored reader's logic model and combiner."""

import json
from pathlib import Path
from typing import Any

from clausewise.plugins import Plugin
from labeling.quality.corrections import Corrections, follow_correction, for_every_spelling
from labeling.rulebook.logic import Logic
from model.examples import Example, weighted_accuracy
from model.history import HistoryAligner
from model.readers.factored.combiner_settings import CombinerSettings
from model.readers.factored.training import CombinerTrainer, train_combiner
from pipelines.steps.label.labelers import LabelerSetup, load_labeler
from pipelines.steps.train.examples import read_examples
from pipelines.tables.records import load_corrections
from pipelines.tables.shards import read_rows
from segmenter.units import rule_id


def read_corrected_examples(labels: list[Path], file: Path | None) -> tuple[list[Example], Corrections]:
    """Return the examples in `labels`, and the corrections in `file` with their like for each shuffled rule text.

    An example with shuffled bullets is left out if the shuffle broke up the corrected span of one of its turns.
    """
    examples, corrections = read_examples(labels), load_corrections(file)
    source_texts = {e.utterance.utterance_id: e.utterance.rule_text for e in examples if not e.augmentation}
    kept = []
    for example in examples:
        utterance = example.utterance
        if example.augmentation == "bullet_order":
            source_text = source_texts[utterance.utterance_id.rpartition("+")[0]]
            asked = [turn.question for turn in utterance.history]
            corrected = for_every_spelling(asked, corrections.get(rule_id(source_text), {}))
            moved = {
                q: new
                for q, old in corrected.items()
                if (new := follow_correction(old, source_text, utterance.rule_text))
            }
            if len(moved) < len(corrected):
                continue
            identity = rule_id(utterance.rule_text)
            corrections[identity] = moved | corrections.get(identity, {})
        kept.append(example)
    return kept, corrections


def write_combiner(out: Path, examples: list[Example], trainer: CombinerTrainer) -> dict[str, Any]:
    """Train the combiner into `out`/combiner. Return its accuracy on the tuning rows."""
    combiner, tuning = train_combiner(examples, trainer)
    combiner.save(out / "combiner")
    if not tuning:
        return {}
    decisions = [decision for decision, _ in combiner.decide([labeled.state for labeled in tuning])]
    return {"tuning": weighted_accuracy([labeled.example for labeled in tuning], decisions)}


def load_trainer(
    trees: list[Path],
    readings: Path,
    labeler: Path,
    functions: Plugin | None,
    settings: CombinerSettings,
    seed: int,
    labeler_code: Plugin | None = None,
    corrections: Corrections | None = None,
    setup: LabelerSetup | None = None,
) -> CombinerTrainer:
    """Return a trainer from the files of `trees/`, `scenario_readings.json` and `labeler.json`."""
    logic = {
        (row["rule_id"], row["tree_id"]): Logic._make(row[name] for name in Logic._fields) for row in read_rows(trees)
    }
    pair_scores = {(scenario, unit): states for (scenario, unit), states in json.loads(readings.read_bytes())}
    aligner = HistoryAligner(load_labeler(labeler, functions, labeler_code, setup=setup), corrections)
    return CombinerTrainer(aligner, logic, pair_scores, settings, seed)
