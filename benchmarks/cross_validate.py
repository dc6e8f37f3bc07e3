"""Cross-validates the factored reader's logic model and combiner by source page, on a run's train split.

python benchmarks/cross_validate.py RUN [KIND ...] [setting=value ...]

RUN is the folder of a `TrainDecision --reader factored` run; KINDs are augmentations to train with. Each held-out
page is also scored with its histories, and with its bullets, in another order, where shortcuts fail.
"""

import json
import sys
from pathlib import Path

from labeling.dialogue.augment import augment
from model.examples import Example, weighted_accuracy
from model.readers.factored.combiner import Combiner
from model.readers.factored.combiner_settings import CombinerSettings
from model.readers.factored.folds import folds_by_tree
from model.settings import StudentSettings
from pipelines.steps.label.labelers import LabelerSetup
from pipelines.steps.train.combiner import load_trainer
from pipelines.tables.shards import read_rows, shard_files

FOLDS = 5
SHUFFLES = ("history_order", "bullet_order")


def main(run: Path, arguments: list[str]) -> None:
    kinds = [argument for argument in arguments if "=" not in argument]
    settings = CombinerSettings(
        **{name: json.loads(value) for name, _, value in (a.partition("=") for a in arguments) if value}
    )
    student = {"embedding_model": StudentSettings.embedding_model, "entailment_model": str(run / "student")}
    files = shard_files(run / "trees", "train"), run / "scenario_readings.json", run / "labeler.json"
    trainer = load_trainer(*files, None, settings, 0, setup=LabelerSetup(student if (run / "student").exists() else {}))
    rows = list(read_rows(shard_files(run / "labels", "train")))
    examples = [Example.from_row(new) for row in rows for new in [row, *augment(row, SHUFFLES, [])]]
    (labeled_states, calibrator), folds = trainer.cross_fitted(examples), folds_by_tree(examples, FOLDS)
    logic, decisions = trainer.fit_logic(examples), {}
    for fold in range(FOLDS):
        training, held_out = (
            [labeled for labeled in labeled_states if (folds[labeled.example.utterance.tree_id] == fold) == side]
            for side in (False, True)
        )
        model = trainer.fit_decision(
            [labeled for labeled in training if labeled.example.augmentation in (None, *kinds)]
        )
        combiner = Combiner(logic, calibrator, model, tree_weight=settings.tree_weight, caution=settings.caution)
        for labeled, (decision, _) in zip(held_out, combiner.decide([one.state for one in held_out]), strict=True):
            decisions[labeled.example.utterance.utterance_id] = decision

    def accuracy(subset: list[Example], shuffle: str = "") -> float:
        keys = [example.utterance.utterance_id for example in subset]
        return round(weighted_accuracy(subset, [decisions.get(f"{key}+{shuffle}", decisions[key]) for key in keys]), 1)

    real = [example for example in examples if not example.augmentation]
    figures = {"weighted": accuracy(real), **{shuffle: accuracy(real, shuffle) for shuffle in SHUFFLES}}
    figures["no_scenario"] = accuracy([example for example in real if not example.utterance.scenario])
    figures["settling_scenario"] = accuracy([example for example in real if example.settled_by_scenario])
    figures["idle_scenario"] = accuracy([e for e in real if e.utterance.scenario and not e.settled_by_scenario])
    figures["irrelevant"] = accuracy([example for example in real if example.utterance.decision == "irrelevant"])
    print(arguments, figures)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
