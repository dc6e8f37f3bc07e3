"""Starts or reaches a Dask cluster for Beam's Dask runner."""

import atexit
import functools
import importlib.util
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError

_WORKER_WAIT_SECONDS = 60
# These only feed the dashboard, which is off, and with a worker on every core they take the shards' time.
_NO_SELF_MEASUREMENT = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
}


class Runner(NamedTuple):
    """Where a stage's shards run."""

    name: str
    """`local`, `dask`, or a Dask scheduler's address."""
    workers: int | None = None
    """How many processes `dask` starts; one a core by default."""


def cluster_address(runner: Runner) -> str:
    """The address of the runner's Dask scheduler, which is started if it is ours."""
    if importlib.util.find_spec("distributed") is None:
        raise ClausewiseError("--runner needs the dask extra. In your Clausewise checkout, run: pip install '.[dask]'")
    from dask.system import cpu_count  # It heeds CPU affinity and a container's quota.

    return _local_cluster(runner.workers or cpu_count()) if runner.name == "dask" else runner.name


@functools.cache
def _local_cluster(workers: int) -> str:
    """One cluster serves every stage of a command. It listens on loopback only, and ends with this process."""
    import dask
    from distributed import LocalCluster

    # Beam gives the root logger a handler, which `silence_logs` does not reach.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with dask.config.set(_NO_SELF_MEASUREMENT):
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            memory_limit=None,
            silence_logs=logging.CRITICAL,
        )
    atexit.register(cluster.close)
    return str(cluster.scheduler_address)


def run_on_dask(
    pipeline: Callable[[Any, list[str]], Any], prepare: Callable[[], None], address: str, out: Path
) -> None:
    """Each worker calls `prepare` before it is given a shard."""
    from apache_beam.runners.dask.dask_runner import DaskRunner
    from distributed import Client, KilledWorker

    try:
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
            _check_machines(client, out)
            client.run(prepare)
    except TimeoutError:
        raise ClausewiseError(f"The Dask scheduler at {address} has no worker. Start one with `dask worker`.") from None
    except ClausewiseError:
        raise
    except (OSError, ValueError) as error:
        raise ClausewiseError(f"There is no Dask scheduler at {address} ({error}). Check --runner.") from None
    result = pipeline(DaskRunner(), [f"--dask_client_address={address}", "--dask_partition_size=1"]).run()
    try:
        result.wait_until_finish()
    except KilledWorker as error:
        raise ClausewiseError(
            f"One shard killed every Dask worker that tried it; they may lack memory. {error}"
        ) from None
    finally:
        result.client.close()


def _check_machines(client: Any, out: Path) -> None:
    """The scheduler unpickles our shards too, so it needs the packages as much as the workers do."""
    installed = client.run(importlib.util.find_spec, "workflow")
    installed["the scheduler"] = client.run_on_scheduler(importlib.util.find_spec, "workflow")
    for machine, spec in installed.items():
        if spec is None:
            raise ClausewiseError(
                f"Clausewise is not installed on {machine}. Install it on every machine of the cluster."
            )
    for worker, sees_store in client.run(os.path.isdir, str(out)).items():
        if not sees_store:
            raise ClausewiseError(
                f"The worker {worker} cannot see {out}. Put --out in a folder that all machines share."
            )
