"""Runs a stage's shards as one Apache Beam pipeline, in this process or on Dask.

The pipeline is linear, `Create(shards) | ParDo`, and each shard reads and writes its own files. That is the
shape that Beam's Dask runner runs correctly, and a shard that is run twice writes the same bytes.
"""

import importlib
import json
import logging
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from clausewise.errors import ClausewiseError
from pipelines.engine.cluster import Runner, cluster_address, run_on_dask
from pipelines.engine.store.files import write_json


class Shard(Protocol):
    def run(self) -> dict[str, int]:
        """Write this shard's files, and return what it counted."""


class _Job:
    """A shard, and the file that takes its counts or its error: the Dask runner carries neither."""

    def __init__(self, shard: Shard, report: Path) -> None:
        self.shard, self.report = shard, report


def _process(job: _Job) -> list[None]:
    if not (job.report.parent / "failed").exists():
        try:
            write_json(job.report, {"counts": job.shard.run()})
        except (ClausewiseError, OSError) as error:
            write_json(job.report, {"error": str(error), "is_ours": isinstance(error, ClausewiseError)})
            (job.report.parent / "failed").touch()
    return []


def _import_beam() -> None:
    logging.disable(logging.WARNING)  # It warns about Google Cloud libraries that we do not use.
    try:
        importlib.import_module("apache_beam")
    finally:
        logging.disable(logging.NOTSET)


def run_shards(shards: Sequence[Shard], out: Path, runner: Runner) -> Counter[str]:
    """Run every shard and sum their counts. They write under `out`."""
    _import_beam()
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner

    reports = out / ".reports"
    reports.mkdir()
    jobs = [_Job(shard, reports / f"{number:05d}.json") for number, shard in enumerate(shards)]

    def pipeline(beam_runner: Any, flags: list[str]) -> Any:
        built = beam.Pipeline(beam_runner, PipelineOptions(flags))
        _ = built | "Shards" >> beam.Create(jobs, reshuffle=False) | "Process" >> beam.FlatMap(_process)
        return built

    if runner.name == "local":
        # Beam's DirectRunner would try to download a binary.
        pipeline(FnApiRunner(), []).run().wait_until_finish()
    else:
        run_on_dask(pipeline, _import_beam, cluster_address(runner), out)
    outcomes = [json.loads(job.report.read_bytes()) for job in jobs if job.report.exists()]
    for outcome in outcomes:
        if "error" in outcome:
            raise (ClausewiseError if outcome["is_ours"] else OSError)(outcome["error"])
    if len(outcomes) < len(jobs):
        raise ClausewiseError(
            f"Only {len(outcomes)} of {len(jobs)} shards were written to {out}. Run the command again."
        )
    shutil.rmtree(reports)
    for leftover in out.rglob(".*.partial"):  # From a worker that was killed.
        leftover.unlink()
    return sum((Counter(outcome["counts"]) for outcome in outcomes), Counter())
