import json
import socket

import pyarrow.parquet as pq
import pytest
from commands import BIN, contents, luigi, luigi_command, luigi_error, run, start, wait_for
from records import OWNER, as_lines, record, save, turn

from pipelines.steps.ingest.spool import RULES_A_SHARD

TABLES = ("units", "alignments", "trees", "labels")
# It kills the first worker that calls it, part of the way through a shard.
DEADLY = """import os, pathlib, re

def cut(text):
    fuse = pathlib.Path(__file__).with_name("fuse")
    if fuse.exists() and "grant 7 " in text:
        fuse.unlink()
        os.kill(os.getpid(), 9)
    return [match.span() for match in re.finditer(r"[^,]+", text)]
"""


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """A corpus of three shards, the options that label it, and the local runner's run."""
    folder = tmp_path_factory.mktemp("dask")
    texts = [f"You can get grant {number} here, if you own a café." for number in range(2 * RULES_A_SHARD + 1)]
    save(folder / "data.jsonl", as_lines(record(text, text, history=[turn(OWNER, "Yes")]) for text in texts))
    options = ("--data", folder / "data.jsonl", "--segmenter", f"{save(folder / 'deadly.py', DEADLY)}:cut")
    return folder, options, luigi("BuildLabels", folder / "store", *options)


@pytest.fixture
def scheduler(tmp_path):
    """A scheduler and two workers, each a process of its own, on loopback."""
    file = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--scheduler-file", file, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    processes = [start([BIN / "dask", "scheduler", "--port", "0", *shared])]
    try:
        wait_for(lambda: file.exists() and file.read_text().endswith("}"), processes[0])
        processes += [start([BIN / "dask", "worker", "--no-nanny", "--nthreads", "1", *shared]) for _ in range(2)]
        yield json.loads(file.read_bytes())["address"]
    finally:
        for process in processes:
            process.kill()
            process.communicate()


@pytest.mark.xdist_group("dask")
def test_a_cluster_on_this_machine_gives_the_local_runners_bytes(local, tmp_path):
    _, options, expected = local
    done = run(luigi_command("BuildLabels", tmp_path, *options, "--runner", "dask", "--dask-workers", 2))
    assert all(": building (" in line for line in done.stderr.splitlines()), done.stderr
    found = tmp_path / "latest"
    assert [contents(found / table) for table in TABLES] == [contents(expected / table) for table in TABLES]
    assert [pq.read_metadata(file).num_rows for file in sorted((found / "alignments").iterdir())] == [500, 500, 1]
    assert pq.read_table(found / "labels").num_rows == 2 * RULES_A_SHARD + 1


@pytest.mark.xdist_group("dask")
def test_a_killed_workers_shard_is_redone(local, scheduler, tmp_path):
    folder, options, expected = local
    (folder / "fuse").touch()
    found = luigi("BuildLabels", tmp_path / "store", *options, "--runner", scheduler)
    assert not (folder / "fuse").exists()
    assert [contents(found / table) for table in TABLES] == [contents(expected / table) for table in TABLES]


def test_workers_segment_with_the_trained_pointer_network(smoke_run, tmp_path):
    options = ("--segmenter", smoke_run / "segmenter", "--runner", "dask", "--dask-workers", 1)
    assert contents(luigi("SegmentRules", tmp_path, *options) / "units") == contents(smoke_run / "units")


def test_an_address_with_no_scheduler_gets_one_message(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        options = ("--segmenter", "rules", "--runner", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
        message = luigi_error(
            "SegmentRules", tmp_path, *options, env={"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
        )
    assert "There is no Dask scheduler" in message
