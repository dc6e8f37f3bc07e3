"""Builds a tiny store with the released commit, taken from git history."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

import pytest
from commands import ROOT, run

RELEASED_COMMIT = "f582c21"


class Release(NamedTuple):
    store: Path
    """Its named runs are sample, factored, discern (with a pointer segmenter), scone and quac."""
    records: Path
    """The train.json and dev.json of the two readers."""
    seen: dict
    """What the released code read from the store, and what its bundles answered."""


def build_release(folder):
    if not shutil.which("git"):
        pytest.skip("git is not installed, so the released commit cannot be read from history")
    archive = subprocess.run(["git", "archive", RELEASED_COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"This copy has no git history with the released commit {RELEASED_COMMIT}")
    source = folder / "source"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(source, filter="data")
    python_path = os.pathsep.join(map(str, [source, source / "tests" / "helpers"]))
    run([sys.executable, ROOT / "tests" / "released" / "write_store.py"], cwd=folder, env={"PYTHONPATH": python_path})
    return Release(folder / "store", folder / "data" / "rules", json.loads((folder / "seen.json").read_bytes()))
