"""Each fault ends in a clean run's results, or in one message."""

import json
import os
import resource
import shutil
import signal
import time

import psutil
import pyarrow.parquet as pq
import pytest
from commands import ROOT, built, clausewise, contents, luigi, luigi_command, luigi_error, run, start, wait_for
from records import RECORDS, save

from clausewise import ClausewiseError
from clausewise.versions import FORMAT_VERSION
from pipelines.tables import schemas
from pipelines.tables.shards import read_rows, shard_files

# A segmenter that says when it has begun, and goes on only when told to.
WAITING = """import pathlib, time

def cut(text):
    pathlib.Path("begun").touch()
    while not pathlib.Path("go").exists():
        time.sleep(0.05)
    return [(0, len(text))]
"""
WAITING_OPTIONS = ("--data", "data.json", "--segmenter", "waiting:cut")


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "data.json", json.dumps(RECORDS))
    save(tmp_path / "waiting.py", WAITING)
    return tmp_path


def held_run(folder, *options):
    process = start(luigi_command("BuildLabels", "store", *WAITING_OPTIONS, *options), cwd=folder)
    wait_for((folder / "begun").exists, process)
    return process


def test_killed_training_resumes_and_reaches_the_same_weights(tmp_path):
    options = (
        "--segmenter-epochs",
        6,
        "--segmenter-max-steps",
        0,
        "--segmenter-batch-size",
        8,
        "--segmenter-accumulation",
        2,
    )
    clean = luigi("TrainSegmenter", tmp_path / "clean", *options, env={"CLAUSEWISE_CACHE": tmp_path / "apart"})
    command = luigi_command("TrainSegmenter", tmp_path / "store", *options)
    process = start([*command, "--segmenter-checkpoint-seconds", "0.1"])

    def is_past_an_epoch():
        markers = tmp_path.glob("store/work/*/checkpoints/checkpoint-*/complete")
        return any(int(marker.parent.name.split("-")[1]) > 25 for marker in markers)

    wait_for(is_past_an_epoch, process)
    process.kill()
    process.wait()
    assert not (tmp_path / "store" / "latest").exists()
    assert "(resumed)" in run(command).stderr
    weights = "segmenter/weights.safetensors"
    assert (tmp_path / "store" / "latest" / weights).read_bytes() == (clean / weights).read_bytes()


@pytest.mark.parametrize(
    ("sent", "options"),
    [
        (signal.SIGINT, []),
        (signal.SIGKILL, ["--workers", 2]),
        (signal.SIGKILL, ["--runner", "dask", "--dask-workers", 1]),
    ],
)
def test_an_interrupted_run_leaves_no_worker_and_the_next_one_finishes(folder, sent, options):
    process = held_run(folder, *options)
    workers = psutil.Process(process.pid).children(recursive=True)
    assert bool(workers) == bool(options)
    process.send_signal(sent)
    errors = process.communicate(timeout=60)[1]
    assert ("Interrupted" in errors and "Traceback" not in errors) or sent == signal.SIGKILL
    wait_for(lambda: not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers))
    assert json.loads(clausewise("runs", "--json", "--out", folder / "store").stdout)[0]["status"] == "stopped"
    (folder / "go").touch()
    latest = luigi("BuildLabels", "store", *WAITING_OPTIONS, cwd=folder)
    assert "IngestSharc" not in built(latest)
    assert pq.read_table(latest / "labels").num_rows == len(RECORDS)


def test_two_runs_at_once_build_each_stage_once_and_gc_touches_neither(folder):
    first = held_run(folder)
    second = start(luigi_command("BuildLabels", "store", *WAITING_OPTIONS, "--workers", 2), cwd=folder)
    wait_for(lambda: len(list(folder.glob("store/runs/*/.stages/SegmentRules.json"))) == 2, second)
    assert "0 runs and 0 stage outputs" in clausewise("gc", "--keep", 0, "--out", folder / "store").stdout
    (folder / "go").touch()
    assert [process.communicate(timeout=300) and process.returncode for process in (first, second)] == [0, 0]
    one, other = (folder / "store" / "runs").iterdir()
    assert sorted([*built(one), *built(other)]) == [
        "AlignQuestions",
        "BuildLabels",
        "IngestSharc",
        "ReviewLabels",
        "SegmentRules",
    ]
    assert contents(one / "labels") == contents(other / "labels")


def test_an_input_that_changes_while_it_is_read_is_not_cached(folder):
    process = held_run(folder)
    save(folder / "waiting.py", WAITING + "EDITED = True\n")
    (folder / "go").touch()
    assert "changed while it was being read" in process.communicate(timeout=300)[1]
    assert process.returncode == 1
    assert not list(folder.glob("store/cache/SegmentRules-*"))


def flip_a_bit(path):
    status, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_a_damaged_cache_is_noticed_and_rebuilt(folder):
    def ingest():
        return luigi("IngestSharc", "store", "--data", "data.json", cwd=folder)

    file = (ingest() / "utterances" / "train-00000.parquet").resolve()
    whole = file.read_bytes()
    for damage in (
        flip_a_bit,
        lambda path: os.truncate(path, 100),
        os.remove,
        lambda path: save(path.parents[1] / ".manifest.json", "{"),
    ):
        time.sleep(0.1)
        assert built(ingest()) == {}
        damage(file)
        assert built(ingest()) == {"IngestSharc": "its cached output was damaged"}
        assert file.read_bytes() == whole


@pytest.mark.parametrize(("task", "size"), [("IngestSharc", 100), ("IngestSharc", 12_000), ("TrainSegmenter", 60_000)])
def test_a_disk_that_takes_no_more_gets_one_message(tmp_path, task, size):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    message = luigi_error(task, tmp_path / "store", preexec_fn=limit, env={"PYTHONDONTWRITEBYTECODE": 1})
    assert "The disk is full" in message
    assert not list(tmp_path.glob(f"store/cache/{task}-*"))


def test_a_store_that_cannot_be_written_gets_one_message(folder):
    luigi("IngestSharc", folder / "store")
    for path in [folder / "store", *(folder / "store").iterdir()]:
        path.chmod(0o555)
    # Root ignores permissions unless it gives that power up.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_user and not shutil.which("setpriv"):
        pytest.skip("running as root, and setpriv is not installed")
    assert "is read-only" in run([*as_user, *luigi_command("IngestSharc", folder / "store")], ok=False).stderr
    assert "is not a folder" in luigi_error("IngestSharc", folder / "data.json")


def test_a_model_that_cannot_be_reached_is_named_and_a_cached_one_needs_no_network(tmp_path):
    from transformers import AutoModel

    from clausewise.networks.pretrained import load_pretrained

    offline = {"HF_HUB_CACHE": tmp_path / "hub", "HF_HUB_OFFLINE": 1}
    options = ("--segmenter-model", "example/encoder", "--segmenter-max-steps", 2)
    assert "'example/encoder' is not a folder" in luigi_error(
        "TrainSegmenter", tmp_path / "store", *options, env=offline
    )

    repository = tmp_path / "hub" / "models--example--encoder"
    for part in load_pretrained("tiny", AutoModel, ["you can apply"]):
        for revision in ("a" * 40, "b" * 40):
            part.save_pretrained(repository / "snapshots" / revision)
    for revision, reason in (("a" * 40, "first run"), ("b" * 40, "changed: input model")):
        save(repository / "refs" / "main", revision)
        assert built(luigi("TrainSegmenter", tmp_path / "store", *options, env=offline))["TrainSegmenter"] == reason


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize(
    "table", ["utterances", "units", "alignments", "trees", "labels", "episodes", "conversations", "rule_texts"]
)
def test_a_table_of_every_format_version_opens_whole(version, table):
    rows = list(read_rows(shard_files(ROOT / "tests" / "fixtures" / f"format-{version}" / table)))
    assert rows
    optional = {"replies", "simulated", "check", "relation"}  # Tables from release 0.1 lack these.
    assert [name for name in rows[0] if name not in optional] == [
        name for name in getattr(schemas, table.upper()).names if name not in optional
    ]


def test_a_table_of_a_newer_format_is_refused_by_name(tmp_path):
    table = pq.read_table(ROOT / "tests" / "fixtures" / "format-1" / "units")
    pq.write_table(table.replace_schema_metadata({"clausewise_format_version": "99"}), tmp_path / "part-00000.parquet")
    with pytest.raises(ClausewiseError, match=r"part-00000\.parquet has format version 99"):
        list(read_rows(shard_files(tmp_path)))
