"""Stages that train a reader's models, and bundle them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from clausewise.plugins import Plugin
from labeling.semantic_models import DRAFT_WEIGHTS_FILE, LESSONS_FOLDER, STUDENT_COEFFICIENTS_FILE
from model.readers.factored.combiner_settings import CombinerSettings
from model.readers.factored.settings import ScenarioSettings
from model.registry import READERS
from model.settings import DecisionSettings, RephraserSettings, SpanSettings, StudentSettings
from pipelines.engine.labeler_choice import has_student, labeler_models
from pipelines.engine.profiles import AUGMENTATIONS
from pipelines.engine.reads import Content, Input, Setting, option, product
from pipelines.engine.segmenter_choice import segmenter_choice
from pipelines.engine.stage import Facts, Stage, TrainingStage, model_content
from pipelines.engine.store.files import read_json
from pipelines.sample import AGENT_RULES
from pipelines.steps.label.tasks import (
    AlignQuestions,
    BuildLabels,
    ReadCorrections,
    chosen_labeler,
    labeler_model_contents,
    labeler_readings,
    user_functions,
)
from pipelines.steps.segment.tasks import UsesSegmenter


def _train_files(table: Path) -> list[Path]:
    """Only train's files, so that no other split can reach a weight, or even cause a retraining."""
    return sorted(table.glob("train-*.parquet"))


class AugmentLabels(Stage):
    """More training rows, made from train's, into augmented/."""

    kinds = option("augment")
    seed = option("seed")

    def needs(self) -> Sequence[type[Stage]]:
        return [BuildLabels]

    @Input
    def labels(self) -> list[Path]:
        return _train_files(self.product(BuildLabels, "labels"))

    def build(self, out: Path) -> Facts:
        from pipelines.steps.train.augment import augment_labels

        return augment_labels(out, self.labels, self.kinds, self.seed)


class TrainsOnLabels(TrainingStage):
    """A stage that trains on train's labels, and on the augmented rows that suit it."""

    trains: ClassVar[str | None] = None
    """The name of the built-in reader that this stage trains a part of."""
    augmentations: ClassVar[Sequence[str]] = ()
    """The kinds of augmented rows that this model can learn from."""

    def _kinds(self) -> list[str]:
        return [kind for kind in self.augmentations if kind in self.options["augment"]]

    def needs(self) -> Sequence[type[Stage]]:
        return [AugmentLabels if self._kinds() else BuildLabels]

    @Input
    def labels(self) -> list[Path]:
        files = _train_files(self.product(BuildLabels, "labels"))
        for kind in self._kinds():
            files += sorted(self.product(AugmentLabels, "augmented").glob(f"*-{kind}.parquet"))
        return files


class TrainDecision(TrainsOnLabels):
    """DISCERN's decision model, into decision/."""

    trains = "discern"
    network = "decision"
    augmentations = AUGMENTATIONS

    def build(self, out: Path) -> Facts:
        from model.readers.discern.decision import train_decision
        from pipelines.steps.train.examples import read_examples

        trained, scores = train_decision(read_examples(self.labels), DecisionSettings(**self.hyperparameters), self.job)
        trained.save(out / self.network)
        return {"tuning_by_epoch": scores}


class TrainScenario(TrainsOnLabels):
    """The factored reader's scenario model, and its out-of-fold scores for train."""

    trains = "factored"
    network = "scenario"
    augmentations = ("retold", "unrelated_scenario")

    @Input
    def encoder(self) -> Content | None:
        """The bundle's sentence encoder, which chooses the sentences that are read."""
        return model_content(name) if (name := _inference_encoder(self)) else None

    def build(self, out: Path) -> Facts:
        from pipelines.steps.train.scenario import write_scenario_model

        settings = ScenarioSettings(**self.hyperparameters)
        return write_scenario_model(out, self.labels, settings, self.job, _inference_encoder(self))


class WriteLessons(Stage):
    """What the student learns from, into lessons.json. It is a stage apart, since a correction seldom changes that."""

    labeler = product(AlignQuestions, "labeler.json")
    model_contents = Input(labeler_model_contents)
    simulated = Input(lambda _: {"lessons": LESSONS_FOLDER, "rules": AGENT_RULES})

    def needs(self) -> Sequence[type[Stage]]:
        return [BuildLabels]

    @Input
    def labels(self) -> list[Path]:
        return _train_files(self.product(BuildLabels, "labels"))

    def build(self, out: Path) -> Facts:
        from labeling.alignment.labelers.semantic import SemanticLabeler
        from pipelines.steps.label.labelers import LabelerSetup, load_labeler
        from pipelines.steps.train.lessons import write_lessons

        teacher = load_labeler(
            self.labeler, None, setup=LabelerSetup(device=self.device, readings=labeler_readings(self))
        )
        assert isinstance(teacher, SemanticLabeler)
        return write_lessons(out, self.labels, teacher, AGENT_RULES)


class TrainStudent(TrainingStage):
    """The small entailment model that a bundle's labeller reads with, into student/."""

    network = "student"
    lessons = product(WriteLessons, "lessons.json")
    coefficients = Input(lambda _: STUDENT_COEFFICIENTS_FILE)

    def needs(self) -> Sequence[type[Stage]]:
        return [WriteLessons]

    def build(self, out: Path) -> Facts:
        from labeling.alignment.records import Lesson
        from model.student import train_student

        lessons = [Lesson(*row) for row in read_json(self.lessons)]
        train_student(lessons, StudentSettings(**self.hyperparameters), self.job, out / self.network)
        return {}


def _student_stages(stage: Stage) -> list[type[Stage]]:
    return [TrainStudent] if has_student(stage.options) else []


def _inference_encoder(stage: Stage) -> str | None:
    own = labeler_models(stage.options).get("embedding_model")
    return stage.options["student_embedding_model"] if has_student(stage.options) else own


def _inference_models(stage: Stage) -> dict[str, str]:
    """By option, the models with which the bundle's labeller reads."""
    if not has_student(stage.options):
        return labeler_models(stage.options)
    student = stage.product(TrainStudent, TrainStudent.network)
    return {"embedding_model": stage.options["student_embedding_model"], "entailment_model": str(student)}


def _inference_model_contents(stage: Stage) -> dict[str, Content]:
    models = {option: model_content(name) for option, name in _inference_models(stage).items()}
    return labeler_model_contents(stage) | models


class TrainCombiner(TrainsOnLabels):
    """The factored reader's logic model and combiner."""

    trains = "factored"
    network = "combiner"
    fragile_imports = ("lightgbm",)
    augmentations = ("bullet_order", "history_order")
    readings = product(TrainScenario, "scenario_readings.json")
    logic_weights = Input(lambda _: DRAFT_WEIGHTS_FILE)
    labeler = product(AlignQuestions, "labeler.json")
    labeler_code = Input(chosen_labeler)
    labeler_model_contents = Input(_inference_model_contents)
    labeler_model_names = property(_inference_models)
    functions = Input(user_functions)
    corrections = Input(ReadCorrections.matched)

    def needs(self) -> Sequence[type[Stage]]:
        return [*super().needs(), TrainScenario, *_student_stages(self)]

    @Input
    def trees(self) -> list[Path]:
        return _train_files(self.product(AlignQuestions, "trees"))

    def build(self, out: Path) -> Facts:
        from pipelines.steps.label.labelers import LabelerSetup
        from pipelines.steps.train.combiner import load_trainer, read_corrected_examples, write_combiner

        settings = CombinerSettings(**self.hyperparameters)
        examples, corrections = read_corrected_examples(self.labels, self.corrections)
        readings = None if _student_stages(self) else labeler_readings(self)
        trainer = load_trainer(
            self.trees,
            self.readings,
            self.labeler,
            self.functions,
            settings,
            self.seed,
            self.labeler_code,
            corrections,
            LabelerSetup(self.labeler_model_names, device=self.device, readings=readings),
        )
        return write_combiner(out, examples, trainer)


def chosen_reader(stage: Stage) -> Plugin:
    """Return the class that `--reader` names, located but not imported."""
    return READERS.find(stage.options["reader"])


class TrainReader(TrainsOnLabels):
    """Any reader that no other stage trains, by its `train` method, into reader/."""

    network = "reader"
    augmentations = AUGMENTATIONS
    reader = Input(chosen_reader)

    def build(self, out: Path) -> Facts:
        from pipelines.steps.train.reader import write_reader

        return write_reader(out / self.network, self.reader, self.labels, self.job)


READER_STAGES: Sequence[type[TrainsOnLabels]] = (TrainDecision, TrainScenario, TrainCombiner, TrainReader)


def reader_stages(options: dict[str, Any]) -> list[type[TrainsOnLabels]]:
    """Return the stages that train the chosen reader: those that declare it, or else `TrainReader`."""
    return [stage for stage in READER_STAGES if stage.trains == options["reader"]] or [TrainReader]


class TrainSpan(TrainsOnLabels):
    """The span extractor, into span/."""

    network = "span"

    def build(self, out: Path) -> Facts:
        from model.questions.span import train_span
        from pipelines.steps.train.examples import read_examples

        trained, scores = train_span(read_examples(self.labels), SpanSettings(**self.hyperparameters), self.job)
        trained.save(out / self.network)
        return {"tuning_by_epoch": scores}


class TrainRephraser(TrainsOnLabels):
    """The model that turns a span into a question, into rephraser/."""

    network = "rephraser"

    def build(self, out: Path) -> Facts:
        from model.questions.rephraser import train_rephraser
        from pipelines.steps.train.examples import read_examples

        trained, scores = train_rephraser(
            read_examples(self.labels), RephraserSettings(**self.hyperparameters), self.job
        )
        trained.save(out / self.network)
        return {"tuning_by_epoch": scores}


class BundleReader(UsesSegmenter):
    """All that inference needs, into bundle/."""

    labeler = product(AlignQuestions, "labeler.json")
    labeler_code = Input(chosen_labeler)
    labeler_model_contents = Input(_inference_model_contents)
    labeler_model_names = property(_inference_models)
    functions = Input(user_functions)
    corrections = Input(ReadCorrections.matched)

    def needs(self) -> Sequence[type[Stage]]:
        return [*self._trainers(), *_student_stages(self)]

    def _trainers(self) -> list[type[TrainsOnLabels]]:
        question_stages = [] if self.options["ask_about"] == "nothing" else [TrainSpan, TrainRephraser]
        return [*reader_stages(self.options), *question_stages]

    @Input
    def user_reader(self) -> Plugin | None:
        """A user's reader, which the bundle names but does not hold."""
        return None if self.options["reader"] in READERS.names else chosen_reader(self)

    @Setting
    def inference(self) -> dict[str, Any]:
        names = ("reader", "conditions", "ask_about", "rephraser_beams", "reply_model", "retrieval_model")
        settings = {name: self.options[name] for name in (*names, "bundle_weights")}
        settings["tight_spans"] = settings["ask_about"] == "open"
        if self.user_reader:
            settings["reader"] = str(self.user_reader)  # The option may be a path on this machine.
        if TrainReader in self._trainers():
            settings["reader_folder"] = TrainReader.network
        return settings

    def settings(self) -> dict[str, Any]:
        """Each by its own name, so that the reason for a rebuild names the option."""
        settings = super().settings()
        return settings.pop("inference") | settings

    @Setting
    def data_sets(self) -> dict[str, str]:
        """For the model card: by its use, the public set that an option names, or that its files may be."""

        def named(option_name: str, usual: str) -> str:
            return given if (given := self.options[option_name]) in ("sample", usual) else f"files or {usual}"

        chosen = segmenter_choice(self.options["segmenter"])
        clauses = named("edu_corpus", "gum") if chosen.needs_training else "files or gum"
        return {"Dialogues": named("data", "sharc")} | (
            {"The segmenter's clauses": clauses} if chosen.kind == "pointer" else {}
        )

    @Setting
    def teachers(self) -> dict[str, str]:
        """For the model card: what the student learnt from, if there is one."""
        return {"student's teacher": self.options["entailment_model"]} if has_student(self.options) else {}

    @Input
    def models(self) -> dict[str, Path]:
        return {stage.network: self.product(stage, stage.network) for stage in self._trainers()}

    @Input
    def labels(self) -> list[Path]:
        """What a built-in reader was trained on, by which it knows unfamiliar text."""
        return [] if self.user_reader else _train_files(self.product(BuildLabels, "labels"))

    def build(self, out: Path) -> Facts:
        from pipelines.steps.train.bundle import familiarity_of, write_bundle

        return write_bundle(
            out,
            self.segmenter,
            self.functions,
            self.labeler,
            self.labeler_code,
            self.inference | familiarity_of(self.labels),
            self.models,
            self.user_reader,
            self.corrections,
            self.labeler_model_names,
            self.data_sets,
            self.teachers,
        )
