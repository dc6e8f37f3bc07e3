"""Runs the real `luigi` and `clausewise` commands."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from fork_server import ForkServer

BIN = Path(sys.executable).parent
SCRIPTS = BIN / "luigi", BIN / "clausewise"
ROOT = Path(__file__).parents[2]


def luigi_command(task, out, *options):
    return [
        str(BIN / "luigi"),
        "--module",
        "workflow",
        task,
        "--out",
        str(out),
        "--profile",
        "smoke",
        *map(str, options),
    ]


def _environment(changes):
    return {
        **os.environ,
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        **{name: str(value) for name, value in changes.items()},
    }


_FORKS = ForkServer(_environment({}))


def run(command, *, ok=True, env=None, fork=True, **keywords):
    """A command that should fail must do so with one message and no traceback.

    `luigi` and `clausewise` run in a fork, unless they need an environment or a process of their own. Forks share
    their imports and their hash seed, so a test of start-up, exit or repeatability passes `fork=False`.
    """
    command, environment = list(map(str, command)), _environment(env or {})
    if fork and Path(command[0]) in SCRIPTS and _FORKS.suits(environment) and keywords.keys() <= {"cwd", "input"}:
        done = _FORKS.run(command, environment, **keywords)
    else:
        done = subprocess.run(command, capture_output=True, text=True, env=environment, **keywords)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    assert done.stderr.count("Error: ") == (not ok), done.stderr
    return done


def luigi(task, out, *options, **keywords):
    """The folder of the run that succeeded."""
    run(luigi_command(task, out, *options), **keywords)
    return (Path(keywords.get("cwd", "")) / out / "latest").resolve()


def luigi_error(task, out, *options, **keywords):
    return run(luigi_command(task, out, *options), ok=False, **keywords).stderr.partition("Error: ")[2]


def clausewise(*arguments, **keywords):
    return run([BIN / "clausewise", *arguments], **keywords)


def bash(script, cwd):
    """Its `luigi` and `clausewise` run in forks. One that must run in the background needs `command` before it."""
    functions, pipes = _FORKS.shell_functions(SCRIPTS)
    return run(["bash", "-ec", functions + script], cwd=cwd, input="", pass_fds=pipes)


def start(command, **keywords):
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **keywords)


def wait_for(condition, process=None):
    deadline = time.monotonic() + 300
    while not condition():
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def built(run_folder):
    """The stages that a run had to build, each with its reason."""
    stages = json.loads((run_folder / "run.json").read_bytes())["stages"]
    return {stage["task"]: stage["reason"] for stage in stages if stage["status"] == "built"}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
