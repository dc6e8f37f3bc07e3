"""Clausewise's tasks: `luigi --module workflow TASK [options]`. Each command is one run in the store."""

from pipelines.engine import options
from pipelines.engine.chat_choice import has_outside_answers
from pipelines.engine.command import Command
from pipelines.engine.help import answer_help
from pipelines.engine.luigi_defaults import configure_luigi
from pipelines.engine.stage import Stage
from pipelines.steps.evaluate import tasks as evaluate
from pipelines.steps.flow import tasks as flow
from pipelines.steps.ingest import tasks as ingest
from pipelines.steps.label import tasks as label
from pipelines.steps.papers.options import TableOptions
from pipelines.steps.papers.sweep import Sweep
from pipelines.steps.retrieve import tasks as retrieve
from pipelines.steps.rulebook import tasks as rulebook
from pipelines.steps.segment import tasks as segment
from pipelines.steps.train import tasks as train

__all__ = [
    "BuildLabels",
    "DatasetReport",
    "DraftRules",
    "Evaluate",
    "EvaluateRetrieval",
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
    """ShARC's records, or your dialogue logs and transcripts, into utterances/."""

    stages = (ingest.ReadReplies,)


class TrainSegmenter(options.PointerOptions, Command):
    """The pointer network, trained on an EDU corpus, into segmenter/."""

    stages = (segment.TrainSegmenter,)


class EvaluateSegmenter(options.SegmenterOptions, Command):
    """A segmenter's F1 on the EDU corpus's test sentences."""

    stages = (segment.EvaluateSegmenter,)


class SegmentRules(options.UnitOptions, Command):
    """Each rule text's units, into units/."""

    stages = (segment.SegmentRules,)


class BuildLabels(options.LabelOptions, Command):
    """alignments/, labels/ and review.csv."""

    stages = (label.ReviewLabels,)


class TrainDecision(options.DecisionOptions, Command):
    """The model that answers Yes, No or Irrelevant, or inquires."""

    stages = (label.ReviewLabels, *train.READER_STAGES)

    def wants(self, stage: Stage) -> bool:
        return isinstance(stage, (label.ReviewLabels, *train.reader_stages(stage.options)))


class TrainSpan(options.SpanOptions, Command):
    """The model that finds the span to ask about."""

    stages = (label.ReviewLabels, train.TrainSpan)


class TrainRephraser(options.RephraserOptions, Command):
    """The model that turns a span into a question."""

    stages = (label.ReviewLabels, train.TrainRephraser)


class DatasetReport(options.LabelOptions, Command):
    """report.html and stats.json. It needs no trained reader."""

    stages = (label.ReviewLabels, label.DatasetReport)


class Evaluate(options.ScoringOptions, Command):
    """bundle/, its predictions for a split, metrics.json and evaluation.html."""

    stages = (label.ReviewLabels, evaluate.EvaluationReport)
    only_scores = True

    def wants(self, stage: Stage) -> bool:
        return isinstance(stage, evaluate.EvaluationReport) or not has_outside_answers(stage.options)


class FullPipeline(options.ScoringOptions, Command):
    """Everything, from raw files to scored answers."""

    stages = (label.DatasetReport, *EvaluateSegmenter.stages, *Evaluate.stages)

    def wants(self, stage: Stage) -> bool:
        return stage.options["segmenter"] == "pointer" or not isinstance(stage, segment.EvaluateSegmenter)


class DraftRules(options.DraftOptions, Command):
    """rulebook.yaml: each rule's conditions, questions and logic, from documents or records, with no training."""

    stages = (rulebook.DraftRules,)


class EvaluateRetrieval(options.RetrievalOptions, Command):
    """How often the retriever finds the rule text of OR-ShARC's questions, into metrics.json."""

    stages = (retrieve.EvaluateRetrieval,)


class FlowPipeline(options.FlowOptions, Command):
    """FlowDelta on CoQA, QuAC or SCONE: the weak labels, bundle/, predictions.json and metrics.json."""

    stages = (flow.EvaluateFlow,)


class PaperTables(TableOptions, Sweep):
    """A paper's tables, into tables/. Each cell is a cached run."""


answer_help({name: globals()[name] for name in __all__})
