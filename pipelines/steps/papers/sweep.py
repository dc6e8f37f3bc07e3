"""PaperTables: one run for each row and seed, and the stage that gathers them."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import luigi

from clausewise.errors import ClausewiseError
from pipelines.engine.command import Command, upstream
from pipelines.engine.options import (
    CommonOptions,
    DecisionOptions,
    EvaluationOptions,
    FlowOptions,
    UnitOptions,
    declared_by,
    resolve,
)
from pipelines.engine.reads import Input, Setting, option
from pipelines.engine.stage import Facts, Stage, TrainingStage
from pipelines.engine.store.digests import digest_of
from pipelines.engine.store.runs import Run
from pipelines.steps.evaluate.tasks import EvaluationReport
from pipelines.steps.flow.tasks import EvaluateFlow, IngestFlow
from pipelines.steps.ingest.tasks import HoldOutDev, IngestSharc
from pipelines.steps.label.tasks import AlignQuestions, ReviewLabels
from pipelines.steps.papers.options import SweepOptions
from pipelines.steps.papers.rows import ANALYSED, LOG_TRAINING, ROWS, chosen_rows, row_options
from pipelines.steps.papers.tasks import DecideOtherData, ScoreCeiling, ScoreShortcuts, ScoreSubsets

_CELL_OPTIONS = {
    "discern": declared_by(CommonOptions, EvaluationOptions),
    "labels": declared_by(CommonOptions, DecisionOptions),
    "flowdelta": declared_by(CommonOptions, FlowOptions),
}
_FIGURES = ("metrics.json", "subsets.json", "ceiling.json", "shortcuts.json", "transcripts.json", "decisions.json")


def _cell_options(sweep: Mapping[str, Any], row: str, seed: int) -> dict[str, Any]:
    of_row = row_options(sweep["paper"], row, sweep["profile"])
    return resolve(_CELL_OPTIONS[sweep["paper"]], {**sweep["shared"], **of_row, "seed": seed, "name": None})


class Cell(Command):
    """An ordinary run, whose options are the sweep's with a row's over them."""

    task_namespace = "cell"
    sweep_folder, row, cell_seed = luigi.Parameter(), luigi.Parameter(), luigi.IntParameter()

    @property
    def sweep(self) -> Run:
        return Run(Path(self.sweep_folder))

    @property
    def title(self) -> str:
        return f"PaperTables: {self.row}, seed {self.cell_seed}"

    def settings(self) -> dict[str, Any]:
        return _cell_options(self.sweep.description["settings"], self.row, self.cell_seed)

    def requires(self) -> list[Stage]:
        if self.sweep.description["settings"]["paper"] == "labels":
            return [DecideOtherData(self.output().path, self.sweep_folder)]
        last: list[type[Stage]] = [ReviewLabels, EvaluationReport]
        if self.row in ROWS["flowdelta"]:
            last = [EvaluateFlow]
        elif self.row == "shortcuts":
            last = [ScoreShortcuts]
        elif self.row in ANALYSED:
            last += [ScoreSubsets, ScoreCeiling]
        return [stage(self.output().path) for stage in last]

    def report(self, run: Run) -> str:
        return f"{self.title} is done (run {run.id})"


class WriteTables(Stage):
    """The tables, from the figures of every cell."""

    paper = option("paper")
    dialogue = option("dialogue")

    def requires(self) -> list[Any]:
        first = self.options["seed"]
        return [
            Cell(sweep_folder=self.run_folder, row=row, cell_seed=seed)
            for row in self.options["rows"]
            for seed in range(first, first + (1 if row == "shortcuts" else self.options["seeds"]))
        ]

    def _runs(self) -> dict[str, Run]:
        return {f"{cell.row} {cell.cell_seed}": Run(Path(cell.output().path)) for cell in self.requires()}

    @Input
    def cells(self) -> dict[str, list[Path]]:
        return {
            cell: [run.folder / name for name in _FIGURES if (run.folder / name).exists()]
            for cell, run in self._runs().items()
        }

    @Setting
    def split(self) -> str:
        return next(iter(self._runs().values())).description["settings"].get("split", "")

    @Setting
    def note(self) -> str:
        """What the tables say of their data."""
        run = next(iter(self._runs().values()))
        options, seeds = run.description["settings"], self.options["seeds"]
        spread = f"mean ± deviation over {seeds} seeds." if seeds > 1 else "one seed."
        if self.options["paper"] == "labels":
            size = run.facts(IngestSharc.__name__)["utterances"]["train"]
            trained = (
                f"DISCERN, trained on a simulated log of {size:,} utterances, with the {options['profile']} profile."
            )
            return f"{trained} Percentages on all of --data; {spread}"
        if self.options["paper"] == "discern":
            what = "The model-written sample" if options["data"] == "sample" else "Utterances"
            counts = run.facts(HoldOutDev.__name__).get("utterances") or run.facts(IngestSharc.__name__)["utterances"]
        else:
            what = f"{options['dataset']}, with {options['history']} history; dialogues"
            counts = run.facts(IngestFlow.__name__)["splits"]
        return (
            f"{what}: {', '.join(f'{count:,} {split}' for split, count in counts.items())}. Percentages on "
            f"{options['split']}, with the {options['profile']} profile; {spread}"
        )

    def build(self, out: Path) -> Facts:
        from pipelines.steps.papers.tables import write_tables

        return write_tables(out, self.paper, self.split, self.note, self.dialogue, self.cells)


class Sweep(Command):
    stages = (WriteTables,)

    def settings(self) -> dict[str, Any]:
        """The sweep's own options, and as `shared` those that were given for its runs."""
        given, of_sweep = self.given(), declared_by(CommonOptions, SweepOptions)
        del of_sweep["data"]
        options = resolve(of_sweep, given)
        paper, declared = options["paper"], _CELL_OPTIONS[options["paper"]]
        for name in (name for name, value in self.param_kwargs.items() if value is not None):
            if name in ("reader", "variant"):
                raise ClausewiseError(f"Each row sets --{name}. Pick rows with --rows.")
            if name not in {*of_sweep, *declared} or (name == "dialogue" and paper != "flowdelta"):
                raise ClausewiseError(f"--{name.replace('_', '-')} has no bearing on --paper {paper}.")
        shared = {name: value for name, value in resolve(declared, given).items() if name in given}
        if paper == "labels":  # The sweep's own run reads --data, on which every cell is tested.
            options |= resolve(declared_by(CommonOptions, UnitOptions), given)
            shared = LOG_TRAINING | shared | {"edu_corpus": options["edu_corpus"]}
        options |= {"rows": chosen_rows(paper, options["rows"]), "shared": shared}
        for row in options["rows"]:
            _cell_options(options, row, options["seed"])
        return options

    def announce(self, run: Run) -> None:
        cells = WriteTables(str(run.folder)).requires()
        trainings = {_lineage(s): s for cell in cells for s in upstream(cell) if isinstance(s, TrainingStage)}
        needed = sum(not stage.take_if_cached() for stage in trainings.values())
        counts = f"{len(trainings) - needed} cached; runs: {len(cells)}"
        print(f"PaperTables needs {needed} training{'s' * (needed != 1)} ({counts}).", file=sys.stderr)


def _lineage(stage: Stage) -> str:
    """Equal for the stages of one sweep that will give the same, and known before any of them has run."""
    labeler = stage.options["labeler"] if isinstance(stage, AlignQuestions) else None  # An input, not a setting.
    return digest_of([type(stage).__name__, stage.settings(), labeler, [_lineage(s) for s in stage.requires()]])
