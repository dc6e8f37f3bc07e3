"""Runs console scripts in forks of one process that has imported the slow libraries, and nothing of ours.

Importing them takes longer than most runs of the sample. `multiprocessing`'s fork server will not do: its children
know that they have a parent, so a command would take itself for one of Luigi's workers.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import runpy
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

# Only imports: any computation by torch would hang the forks. Luigi is left out, since it reads luigi.cfg on import.
LIBRARIES = (
    "apache_beam.runners.portability.fn_api_runner",
    "nltk",
    "openai",
    "pandas",
    "pyarrow.dataset",
    "pyarrow.parquet",
    "spacy.lang.en",
    "transformers.models.auto.tokenization_auto",
    "transformers.models.roberta.modeling_roberta",
    "transformers.trainer",
)
STREAMS = ("stdin", "stdout", "stderr")
READ_ON_IMPORT = ("HF_", "HOME", "OMP_", "PYTHON", "TMP", "TRANSFORMERS_", "XDG_")
"""How the variables begin that Python and these libraries read before the fork."""


def _read_on_import(environment):
    return {name: value for name, value in environment.items() if name.startswith(READ_ON_IMPORT)}


class ForkServer:
    def __init__(self, environment):
        self._environment = environment

    def suits(self, environment):
        return _read_on_import(environment) == _read_on_import(self._environment)

    @functools.cached_property
    def _process(self):
        command = [sys.executable, "-P", __file__]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=self._environment
        )
        atexit.register(process.communicate)
        return process

    def run(self, command, env, cwd=".", input=""):
        """As `subprocess.run` with its output captured as text."""
        return _ask(self._process.stdin, self._process.stdout, command, env, cwd, input)

    def shell_functions(self, scripts):
        """Bash functions that run these scripts in forks, one at a time, and the descriptors that bash must inherit."""
        pipes = self._process.stdin.fileno(), self._process.stdout.fileno()
        client = shlex.join([sys.executable, "-P", __file__, *map(str, pipes)])
        return "".join(f'{path.name}() {{ {client} {shlex.quote(str(path))} "$@"; }}\n' for path in scripts), pipes


def _ask(requests, replies, command, env, cwd, input):
    with tempfile.TemporaryDirectory() as folder:
        stdin, stdout, stderr = (Path(folder, name) for name in STREAMS)
        stdin.write_text(input)
        request = {"command": command, "env": env, "cwd": str(Path(cwd).absolute()), "streams": folder}
        print(json.dumps(request), file=requests, flush=True)
        code = int(replies.readline())
        return subprocess.CompletedProcess(command, code, stdout.read_text(), stderr.read_text())


def _ask_for_shell(requests, replies, *command):
    pipes = os.fdopen(int(requests), "w"), os.fdopen(int(replies))
    done = _ask(*pipes, command, dict(os.environ), ".", sys.stdin.read())
    sys.stdout.write(done.stdout)
    sys.stderr.write(done.stderr)
    return done.returncode


def _serve():
    """Returns only in a fork, with that fork's request."""
    with os.fdopen(os.dup(0)) as requests:
        for line in requests:
            if not (child := os.fork()):
                return json.loads(line)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    sys.exit()


def _become(command, env, cwd, streams):
    for descriptor, name in enumerate(STREAMS):
        with Path(streams, name).open("ab" if descriptor else "rb") as file:
            os.dup2(file.fileno(), descriptor)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv = command
    sys.path.insert(0, str(Path(command[0]).parent))
    try:
        runpy.run_path(command[0], run_name="__main__")
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            raise
        # Taking the libraries apart would cost as much as a cached run.
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(stop.code or 0)


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(_ask_for_shell(*sys.argv[1:]))
    for library in LIBRARIES:
        importlib.import_module(library)
    gc.freeze()  # Or each fork's collector would walk, and so copy, every object of the libraries.
    _become(**_serve())
