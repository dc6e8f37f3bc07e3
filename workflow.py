"""Clausewise's tasks: `luigi --module workflow TASK [options]`. Each command is one run in the store."""

from pipelines.tasks import data, evaluating, flow, labelling, options, segmenting, sweep, training
from pipelines.tasks.command import Command
from pipelines.tasks.luigi_defaults import configure_luigi
from pipelines.tasks.stage import Stage

__all__ = [
    "BuildLabels",
    "DatasetReport",
    "Evaluate",
    "EvaluateSegmenter",
    "FlowPipeline",
    "FullPipeline",
    "IngestSharc",
    "PaperTables",
    "SegmentRules",
    "TrainDecision",
    "TrainRephraser",
    "TrainSegmenter",
    "TrainSpan",
]

configure_luigi(
    {
        "core": {"local_scheduler": "true", "no_lock": "true", "log_level": "WARNING"},
        "retcode": dict.fromkeys(
            ["task_failed", "scheduling_error", "missing_data", "not_run", "already_running"], "1"
        ),
    }
)


class IngestSharc(options.DataOptions, Command):
    """ShARC's records, or your dialogue logs, into utterances/."""

    stages = (data.IngestSharc,)


class TrainSegmenter(options.PointerOptions, Command):
    """The pointer network, trained on an EDU corpus, into segmenter/."""

    stages = (segmenting.TrainSegmenter,)


class EvaluateSegmenter(options.SegmenterOptions, Command):
    """A segmenter's F1 on the EDU corpus's test sentences."""

    stages = (segmenting.EvaluateSegmenter,)


class SegmentRules(options.UnitOptions, Command):
    """Each rule text's units, into units/."""

    stages = (segmenting.SegmentRules,)


class BuildLabels(options.LabelOptions, Command):
    """alignments/, labels/ and review.csv."""

    stages = (labelling.ReviewLabels,)


class TrainDecision(options.DecisionOptions, Command):
    """The model that answers Yes, No or Irrelevant, or inquires."""

    stages = (labelling.ReviewLabels, training.TrainDecision, training.TrainCombiner)

    def wants(self, stage: Stage) -> bool:
        return isinstance(stage, (labelling.ReviewLabels, training.decision_stage(stage.options)))


class TrainSpan(options.SpanOptions, Command):
    """The model that finds the span to ask about."""

    stages = (labelling.ReviewLabels, training.TrainSpan)


class TrainRephraser(options.RephraserOptions, Command):
    """The model that turns a span into a question."""

    stages = (labelling.ReviewLabels, training.TrainRephraser)


class DatasetReport(options.LabelOptions, Command):
    """report.html and stats.json. It needs no trained reader."""

    stages = (labelling.ReviewLabels, evaluating.DatasetReport)


class Evaluate(options.EvaluationOptions, Command):
    """bundle/, its predictions for a split, metrics.json and evaluation.html."""

    stages = (labelling.ReviewLabels, evaluating.EvaluationReport)


class FullPipeline(options.EvaluationOptions, Command):
    """Everything, from raw files to scored answers."""

    stages = (evaluating.DatasetReport, *EvaluateSegmenter.stages, *Evaluate.stages)

    def wants(self, stage: Stage) -> bool:
        return stage.options["segmenter"] == "pointer" or not isinstance(stage, segmenting.EvaluateSegmenter)


class FlowPipeline(options.FlowOptions, Command):
    """FlowDelta on CoQA, QuAC or SCONE: the weak labels, bundle/, predictions.json and metrics.json."""

    stages = (flow.EvaluateFlow,)


class PaperTables(options.TableOptions, sweep.Sweep):
    """A paper's tables, into tables/. Each cell is a cached run."""
