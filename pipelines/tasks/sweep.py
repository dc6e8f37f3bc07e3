"""PaperTables: one run for each row and seed, and the stage that gathers them."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import luigi

from clausewise.errors import ClausewiseError
from pipelines.papers.rows import ANALYSED, ROWS, chosen_rows, row_options
from pipelines.store.digests import digest_of
from pipelines.store.runs import Run
from pipelines.tasks import analysing, data, evaluating, flow, labelling
from pipelines.tasks.command import Command
from pipelines.tasks.options import CommonOptions, EvaluationOptions, FlowOptions, SweepOptions, declared_by, resolve
from pipelines.tasks.stage import Input, Stage, TrainingStage

_CELL_OPTIONS = {
    "discern": declared_by(CommonOptions, EvaluationOptions),
    "flowdelta": declared_by(CommonOptions, FlowOptions),
}
_FIGURES = ("metrics.json", "subsets.json", "ceiling.json", "shortcuts.json", "transcripts.json")


def _cell_options(sweep: Mapping[str, Any], row: str, seed: int) -> dict[str, Any]:
    own = row_options(sweep["paper"], row, sweep["profile"])
    return resolve(_CELL_OPTIONS[sweep["paper"]], {**sweep["shared"], **own, "seed": seed, "name": None})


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
        last: list[type[Stage]] = [labelling.ReviewLabels, evaluating.EvaluationReport]
        if self.row in ROWS["flowdelta"]:
            last = [flow.EvaluateFlow]
        elif self.row == "shortcuts":
            last = [analysing.ScoreShortcuts]
        elif self.row in ANALYSED:
            last += [analysing.ScoreSubsets, analysing.ScoreCeiling]
        return [stage(self.output().path) for stage in last]

    def report(self, run: Run) -> str:
        return f"{self.title} is done (run {run.id})"


class WriteTables(Stage):
    worker = "pipelines.stages.paper_tables"

    def requires(self) -> list[Any]:
        first = self.options["seed"]
        return [
            Cell(sweep_folder=self.run_folder, row=row, cell_seed=seed)
            for row in self.options["rows"]
            for seed in range(first, first + (1 if row == "shortcuts" else self.options["seeds"]))
        ]

    def _runs(self) -> dict[str, Run]:
        return {f"{cell.row} {cell.cell_seed}": Run(Path(cell.output().path)) for cell in self.requires()}

    def inputs(self) -> dict[str, Input]:
        return {
            cell: [run.folder / name for name in _FIGURES if (run.folder / name).exists()]
            for cell, run in self._runs().items()
        }

    def settings(self) -> dict[str, Any]:
        run = next(iter(self._runs().values()))
        options, seeds = run.description["settings"], self.options["seeds"]
        if self.options["paper"] == "discern":
            what = "The model-written sample" if options["data"] == "sample" else "Utterances"
            counts = _facts(run, data.HoldOutDev).get("utterances") or _facts(run, data.IngestSharc)["utterances"]
        else:
            what = f"{options['dataset']}, with {options['history']} history; dialogues"
            counts = _facts(run, flow.IngestFlow)["splits"]
        note = (
            f"{what}: {', '.join(f'{count:,} {split}' for split, count in counts.items())}. Percentages on "
            f"{options['split']}, with the {options['profile']} profile; "
            + (f"mean ± deviation over {seeds} seeds." if seeds > 1 else "one seed.")
        )
        return {
            "paper": self.options["paper"],
            "split": options["split"],
            "note": note,
            "dialogue": self.options["dialogue"],
        }


class Sweep(Command):
    stages = (WriteTables,)

    def settings(self) -> dict[str, Any]:
        """The sweep's own options, and as `shared` those that were given for its runs."""
        given, own = self.given(), declared_by(CommonOptions, SweepOptions)
        del own["data"]
        options = resolve(own, given)
        paper, declared = options["paper"], _CELL_OPTIONS[options["paper"]]
        for name in (name for name, value in self.param_kwargs.items() if value is not None):
            if name in ("reader", "variant"):
                raise ClausewiseError(f"Each row sets --{name}. Pick rows with --rows.")
            if name not in {*own, *declared} or (name, paper) == ("dialogue", "discern"):
                raise ClausewiseError(f"--{name.replace('_', '-')} has no bearing on --paper {paper}.")
        shared = {name: value for name, value in resolve(declared, given).items() if name in given}
        options |= {"rows": chosen_rows(paper, options["rows"]), "shared": shared}
        for row in options["rows"]:
            _cell_options(options, row, options["seed"])
        return options

    def announce(self, run: Run) -> None:
        cells = WriteTables(str(run.folder)).requires()
        trainings = {_lineage(s): s for cell in cells for s in _upstream(cell) if isinstance(s, TrainingStage)}
        needed = sum(not stage.take_if_cached() for stage in trainings.values())
        counts = f"{len(trainings) - needed} cached; runs: {len(cells)}"
        print(f"PaperTables needs {needed} training{'s' * (needed != 1)} ({counts}).", file=sys.stderr)


def _facts(run: Run, stage: type[Stage]) -> dict[str, Any]:
    return (run.stage(stage.__name__) or {}).get("facts", {})


def _upstream(task: luigi.Task) -> Iterator[Stage]:
    for stage in task.requires():
        yield stage
        yield from _upstream(stage)


def _lineage(stage: Stage) -> str:
    """Equal for the stages of one sweep that will give the same, and known before any of them has run."""
    return digest_of([type(stage).__name__, stage.keyed_settings(), [_lineage(s) for s in stage.requires()]])
