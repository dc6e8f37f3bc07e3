"""Stages that make labels, and report on them."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clausewise.answer_file import AnswerFile
from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from labeling.registry import LABELERS, labeler_name
from labeling.semantic_models import COEFFICIENTS_FILE, DRAFT_WEIGHTS_FILE, HEADS_FOLDER, SCENARIO_WEIGHTS_FILE
from pipelines.engine.chat_choice import CHAT_VOTES
from pipelines.engine.labeler_choice import labeler_models
from pipelines.engine.reads import Content, Input, Setting, option, product
from pipelines.engine.stage import Facts, Stage, model_content
from pipelines.engine.store.files import read_json
from pipelines.engine.store.votes import StoredFunctions
from pipelines.formats.correction_files import correction_files
from pipelines.formats.registry import format_code
from pipelines.report import ASSETS
from pipelines.steps.chat import AsksChat
from pipelines.steps.ingest.tasks import CHECKS_INPUT, HoldOutDev, IngestSharc, ReadReplies, rulebook_quotes
from pipelines.steps.segment.tasks import SegmentRules


class ReadCorrections(Stage):
    """The file or folder that --corrections names, matched with the data's questions."""

    priority = CHECKS_INPUT - 1
    option_name = "corrections"
    formats = Input(lambda _: format_code())
    utterances = product(ReadReplies, "utterances")
    earlier_runs = property(lambda stage: stage.current_run.folder.parent)
    """They can only get a row refused, so they are not part of the key."""

    def needs(self) -> Sequence[type[Stage]]:
        return [ReadReplies]

    @Input
    def files(self) -> dict[str, Path]:
        from pipelines.formats.reply_sheet import is_reply_sheet  # Here, since most runs have no corrections.

        path = Path(self.options[self.option_name])
        files = [f for f in correction_files(path, self.option_name) if not self.remembered(f, is_reply_sheet)]
        return {"file" if file == path else f"file {file.relative_to(path)}": file for file in files}

    def build(self, out: Path) -> Facts:
        from pipelines.steps.label.corrections import read_corrections

        return read_corrections(out, self.option_name, [*self.files.values()], self.utterances, self.earlier_runs)

    @classmethod
    def if_given(cls, stage: Stage) -> list[type[Stage]]:
        """This stage, if the command that `stage` belongs to has its option."""
        return [cls] if stage.options[cls.option_name] else []

    @classmethod
    def matched(cls, stage: Stage) -> Path | None:
        """This stage's output, or None where the command does not have its option."""
        return stage.product(cls, f"{cls.option_name}.json") if cls.if_given(stage) else None

    @classmethod
    def checks(cls, stage: Stage) -> Path | None:
        """The file that says when and how each corrected question was checked."""
        return stage.product(cls, "checks.json") if cls.if_given(stage) else None

    @classmethod
    def of_scenarios(cls, stage: Stage) -> Path | None:
        """The rows that correct the labels of scenarios."""
        return stage.product(cls, "scenario_corrections.json") if cls.if_given(stage) else None


class ReadGold(ReadCorrections):
    """The same for --gold."""

    option_name = "gold"


class DescribeFunctions(Stage):
    """The files that the functions of --functions declare, so that a cached run need not import them to know."""

    priority = CHECKS_INPUT - 1
    functions = Input(lambda stage: Plugin.find(stage.options["functions"]))

    @Setting
    def folders(self) -> list[str]:
        """A module may work its paths out from where it is, or from the working folder."""
        return [str(self.functions.module.root), str(Path.cwd())]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.label.user_functions import declared_files

        return {"files": declared_files(self.functions)}


def user_functions(stage: Stage) -> Plugin | None:
    """The labeling functions that --functions names, with their files, and the store that keeps their votes."""
    if not stage.options["functions"]:
        return None
    plugin, declared = Plugin.find(stage.options["functions"]), stage.outcome(DescribeFunctions)["facts"]["files"]
    for file, name in declared.items():
        if not Path(file).exists():
            raise ClausewiseError(f"The labeling function {name} declares the file {file}, which does not exist.")
    return StoredFunctions(plugin.module, plugin.name, tuple(map(Path, declared)), stage.current_run.store)


def chosen_labeler(stage: Stage) -> Plugin:
    """The code of the labeller that --labeler names."""
    return LABELERS.find(stage.options["labeler"])


def labeler_model_contents(stage: Stage) -> dict[str, Content]:
    """The revision or folder of each pretrained model that the labeller reads, and the coefficients that weigh them."""
    contents = {role: model_content(name) for role, name in labeler_models(stage.options).items()}
    return contents | {"coefficients": COEFFICIENTS_FILE, "heads": HEADS_FOLDER} if contents else {}


def model_readings(stage: Stage) -> AnswerFile | None:
    """For `build`: a file for what the labeller's models read, if it has any."""
    models = labeler_models(stage.options)
    return stage.reading_file({*models, "heads"}.__contains__) if models else None


def labeler_entailment_rule(stage: Stage) -> Any:
    """The labeller's `entailment_rule`. It is read from what the alignment noted, so a cached run loads no labeller."""
    return stage.outcome(AlignQuestions)["facts"]["entailment_rule"]


def labeler_readings(stage: Stage) -> AnswerFile | None:
    """What the labeller's models read while aligning, if it has any. It spares them work, and changes no result."""
    name = stage.outcome(AlignQuestions)["facts"]["readings"]
    return AnswerFile(stage.current_run.store / "readings" / name) if name else None


class AskForQuotes(AsksChat):
    """The chat model's votes, into chat_votes.json."""

    utterances = product(ReadReplies, "utterances")

    def needs(self) -> Sequence[type[Stage]]:
        return [ReadReplies]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.label.chat_votes import write_chat_votes

        return write_chat_votes(out, self.utterances, self.chat, self.reply_cache)


class AlignQuestions(Stage):
    """Each question's span and units, into alignments/, and each tree's logic, into trees/."""

    labeler = Input(chosen_labeler)
    model_contents = Input(labeler_model_contents)
    model_names = property(lambda stage: labeler_models(stage.options))
    min_confidence = option("min_confidence")
    utterances = product(HoldOutDev, "utterances")
    rules = product(HoldOutDev, "rules")
    units = product(SegmentRules, "units")
    functions = Input(user_functions)
    quotes = Input(rulebook_quotes)
    corrections = Input(ReadCorrections.matched)
    gold = Input(ReadGold.matched)

    def needs(self) -> Sequence[type[Stage]]:
        described = [DescribeFunctions] if self.options["functions"] else []
        asked = [AskForQuotes] if self.options.get(CHAT_VOTES) else []
        return [SegmentRules, *described, *asked, *ReadCorrections.if_given(self), *ReadGold.if_given(self)]

    @Input
    def chat_votes(self) -> Path | None:
        return self.product(AskForQuotes, "chat_votes.json") if self.options.get(CHAT_VOTES) else None

    def build(self, out: Path) -> Facts:
        from pipelines.steps.label.alignments import align_questions
        from pipelines.steps.label.labelers import LabelerSetup

        readings = model_readings(self)
        return align_questions(
            out,
            self.utterances,
            self.rules,
            self.units,
            self.labeler,
            self.functions,
            self.corrections,
            self.gold,
            self.runner,
            LabelerSetup(self.model_names, self.min_confidence, self.device, self.chat_votes, readings),
            self.quotes,
        )


class LabelScenarios(Stage):
    """What each scenario that has no evidence says of each unit, into scenarios/."""

    model_contents = Input(labeler_model_contents)
    model_names = property(lambda stage: labeler_models(stage.options))
    weights = Input(lambda _: {"votes": SCENARIO_WEIGHTS_FILE, "logic": DRAFT_WEIGHTS_FILE})
    utterances = product(HoldOutDev, "utterances")
    rules = product(HoldOutDev, "rules")
    units = product(SegmentRules, "units")
    alignments = product(AlignQuestions, "alignments")
    functions = Input(user_functions)
    corrections = Input(ReadCorrections.of_scenarios)

    def needs(self) -> Sequence[type[Stage]]:
        return [AlignQuestions]

    def passes_through(self) -> type[Stage] | None:
        if labeler_entailment_rule(self) == "paper":
            return AlignQuestions
        is_needed = self.outcome(AlignQuestions)["facts"]["without_evidence"]
        return None if is_needed or (self.corrections and read_json(self.corrections)) else AlignQuestions

    @classmethod
    def table(cls, stage: Stage) -> Path | None:
        """This stage's `scenarios/`, if it wrote any."""
        table = stage.product(cls, "scenarios")
        return table if table.exists() else None

    def build(self, out: Path) -> Facts:
        from labeling.evidence.reader import EvidenceReader
        from pipelines.steps.label.scenarios import ScenarioVoters, label_scenarios

        models = self.model_names
        evidence = EvidenceReader(**models, device=self.device) if models else EvidenceReader(None)
        voters = ScenarioVoters(evidence, model_readings(self), self.functions, self.corrections)
        return label_scenarios(out, self.utterances, self.rules, self.units, self.alignments, voters, self.runner)


class BuildLabels(Stage):
    """Each utterance's labels, into labels/."""

    entailment_rule = Input(labeler_entailment_rule)
    utterances = product(HoldOutDev, "utterances")
    units = product(SegmentRules, "units")
    alignments = product(AlignQuestions, "alignments")
    trees = product(AlignQuestions, "trees")
    scenarios = Input(LabelScenarios.table)

    def needs(self) -> Sequence[type[Stage]]:
        return [LabelScenarios]

    def build(self, out: Path) -> Facts:
        from pipelines.steps.label.labels import build_labels

        return build_labels(
            out,
            self.utterances,
            self.units,
            self.alignments,
            self.trees,
            self.scenarios,
            self.entailment_rule,
            self.runner,
        )


class ShowsLabels(Stage):
    """A stage that shows the labels to a person, beside what they have checked."""

    priority = 1
    scenarios = Input(LabelScenarios.table)
    scenario_corrections = Input(ReadCorrections.of_scenarios)
    corrections = Input(ReadCorrections.matched)
    checks = Input(ReadCorrections.checks)
    gold = Input(ReadGold.matched)
    replies = Input(ReadReplies.written_sheet)

    def needs(self) -> Sequence[type[Stage]]:
        return [BuildLabels, *ReadGold.if_given(self)]

    @property
    def persons_files(self) -> tuple[Path | None, ...]:
        return self.gold, self.corrections, self.checks, self.replies, self.scenario_corrections


class ReviewLabels(ShowsLabels):
    """review.csv and scenarios.csv, and the labels' quality when there is gold."""

    rules = product(HoldOutDev, "rules")
    units = product(SegmentRules, "units")
    alignments = product(AlignQuestions, "alignments")

    def build(self, out: Path) -> Facts:
        from pipelines.steps.label.review import write_review
        from pipelines.tables.sheets import PersonsFiles

        files = PersonsFiles(*self.persons_files)
        return write_review(out, self.rules, self.units, self.alignments, self.scenarios, files)


class Page(Stage):
    """A stage that fills a page's template, which is as much its code as its Python is."""

    templates = Input(lambda _: ASSETS)

    @Setting
    def is_sample(self) -> bool:
        return self.options["data"] == "sample"


class DatasetReport(Page, ShowsLabels):
    """report.html and stats.json."""

    labeler = Setting(lambda stage: labeler_name(chosen_labeler(stage)))
    entailment_rule = Input(labeler_entailment_rule)
    utterances = product(HoldOutDev, "utterances")
    units = product(SegmentRules, "units")
    alignments = product(AlignQuestions, "alignments")
    labels = product(BuildLabels, "labels")
    weights = Setting(lambda stage: stage.outcome(AlignQuestions)["facts"]["weights"])
    has_logs = Setting(lambda stage: stage.outcome(IngestSharc)["facts"]["dialogues"] > 0)

    @Setting
    def dataset(self) -> str:
        """The page keeps a person's checks under this. It is a hash, since a page that is passed on shows it."""
        data = self.options["data"]
        place = data if data in ("sample", "sharc") else os.path.relpath(data)
        return hashlib.sha256(os.fsencode(place)).hexdigest()[:16]

    @Input
    def rule_texts(self) -> Path | None:
        table = self.product(IngestSharc, "rule_texts")
        return table if table.exists() else None

    @Setting
    def ingestion(self) -> dict[str, Any]:
        facts = self.outcome(IngestSharc)["facts"]
        replies = self.outcome(ReadReplies).get("facts", {}).get("replies")
        counts = {name: facts[name] for name in ("repairs", "rows_read", "rows_rejected")}
        return counts | {"passed_over": facts["passed_over"], "replies": replies}

    def build(self, out: Path) -> Facts:
        from pipelines.report.rule_texts import Tables
        from pipelines.steps.label.report import Origin, write_dataset_report
        from pipelines.tables.sheets import PersonsFiles

        return write_dataset_report(
            out,
            Tables(self.utterances, self.units, self.alignments, self.labels, self.rule_texts, self.scenarios),
            PersonsFiles(*self.persons_files),
            Origin(
                self.labeler,
                self.entailment_rule,
                self.weights,
                self.is_sample,
                self.has_logs,
                self.ingestion,
                self.dataset,
            ),
        )
