"""What every step stands on: keys, help, name clashes, and other people's machines."""

import ast
import inspect
import os
import py_compile
import subprocess
import sys
import textwrap

import pytest
from commands import ROOT, luigi, luigi_error, run
from records import save

import workflow
from clausewise import ClausewiseError
from clausewise.plugins import Plugin
from clausewise.source_code import module_code, our_code_behind
from pipelines.engine import cluster
from pipelines.engine.help import answer_help
from pipelines.engine.stage import Stage
from pipelines.engine.store.runs import Run


def descendants(base):
    return {member for child in base.__subclasses__() for member in (child, *descendants(child))}


def with_path(folder):
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}


def test_no_stage_builds_from_what_its_key_leaves_out():
    builders = [stage for stage in descendants(Stage) if "build" in vars(stage)]
    assert len(builders) > 20
    for stage in builders:
        tree = ast.parse(textwrap.dedent(inspect.getsource(stage.build)))
        read = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        assert not read & {"options", "product", "outcome", "current_run"}, stage


@pytest.mark.parametrize("task", workflow.__all__)
def test_help_is_short_and_help_all_has_every_option(task, capsys, monkeypatch):
    def help_text(flag):
        monkeypatch.setattr(sys, "argv", ["luigi", "--module", "workflow", task, flag])
        with pytest.raises(SystemExit):
            answer_help({task: getattr(workflow, task)})
        return capsys.readouterr().out

    short, whole = help_text("--help"), help_text("--help-all")
    assert "--out " in short
    assert len(short.splitlines()) <= 80
    assert all(f"--{name.replace('_', '-')} " in whole for name in getattr(workflow, task).get_param_names())


@pytest.mark.parametrize(
    ("file", "statement", "works"),
    [
        ("model.py", "import workflow", False),
        ("segmenter/__init__.py", "import labeling", False),
        ("model.py", "import labeling", True),
        ("workflow.py", "import pipelines.cli", True),
    ],
)
def test_a_users_module_that_hides_ours_is_named(tmp_path, file, statement, works):
    save(tmp_path / file, "")
    done = subprocess.run([sys.executable, "-c", statement], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode == 0) == works
    assert f"{tmp_path / file.removesuffix('/__init__.py')} hides Clausewise's own" in done.stderr


@pytest.mark.parametrize(
    ("package", "statement", "edited"),
    [
        ("dotted", "from . import VALUE", "__init__.py"),
        ("named", "from named import VALUE", "__init__.py"),
        ("nested", "import nested.inner.leaf\nVALUE = nested.inner.VALUE", "inner/__init__.py"),
        ("indirect", "from .middle import VALUE", "inner/leaf.py"),
    ],
)
def test_an_edit_anywhere_in_a_users_package_changes_its_key_and_its_result(
    tmp_path, monkeypatch, package, statement, edited
):
    monkeypatch.chdir(tmp_path)
    for name in ("__init__.py", "inner/__init__.py", "inner/leaf.py"):
        save(tmp_path / package / name, "")
    save(tmp_path / package / "middle.py", "from .inner.leaf import VALUE")
    save(tmp_path / package / "mine.py", statement)
    plugin, keys = Plugin.find(f"{package}.mine:VALUE"), set()
    for value in (1, 2):
        save(tmp_path / package / edited, f"VALUE = {value}")
        assert plugin.load() == value
        keys.add(frozenset(module_code(plugin.module).values()))
    assert len(keys) == 2


def test_a_stale_pyc_is_not_run_even_where_a_function_imports_late(tmp_path):
    helper = save(tmp_path / "stale_helper.py", "VALUE = 1")
    py_compile.compile(str(helper), invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    save(helper, "VALUE = 2")
    file = save(tmp_path / "mine.py", "def late():\n    from stale_helper import VALUE\n    return VALUE\n")
    assert Plugin.find(f"{file}:late").load()() == 2


def test_an_installed_function_is_hashed_without_its_neighbours(tmp_path, monkeypatch):
    installed = tmp_path / "site-packages"
    save(installed / "theirs" / "__init__.py", "not Python at all")
    save(installed / "mine" / "__init__.py", "")
    save(installed / "mine" / "helper.py", "")
    save(installed / "mine" / "votes.py", "import json, numpy, theirs, mine.helper")
    monkeypatch.syspath_prepend(installed)
    hashed = {module.path for module in module_code(Plugin.find("mine.votes:vote").module)}
    assert hashed == {"mine/__init__.py", "mine/helper.py", "mine/votes.py"}


@pytest.mark.parametrize("statement", ["from labeling import CombinedLabeler", "import labeling"])
def test_a_users_key_covers_the_code_of_ours_that_it_builds_on(tmp_path, statement):
    hashed = our_code_behind(Plugin.find(f"{save(tmp_path / 'mine.py', statement)}:Mine").module)
    assert {"labeling/alignment/labelers/combined.py", "labeling/alignment/voting.py"} <= hashed.keys()
    assert not any(path.startswith("model/") for path in hashed)


def test_workers_run_and_fail_plainly_where_processes_spawn(tmp_path):
    save(tmp_path / "sitecustomize.py", "import multiprocessing\nmultiprocessing.set_start_method('spawn')\n")
    latest = luigi("IngestSharc", tmp_path / "store", "--workers", 2, env=with_path(tmp_path))
    assert list((latest / "utterances").iterdir())
    options = ("--workers", 2, "--data", tmp_path / "absent")
    assert "does not exist" in luigi_error("IngestSharc", tmp_path / "store", *options, env=with_path(tmp_path))


def test_a_library_that_does_not_load_is_found_before_any_training(tmp_path):
    save(tmp_path / "lightgbm.py", "raise OSError('Library not loaded: libomp.dylib')\n")
    message = luigi_error("TrainDecision", tmp_path / "store", "--reader", "factored", env=with_path(tmp_path))
    assert "brew install libomp" in message
    assert not list(tmp_path.glob("store/cache/Train*"))


def test_windows_gets_advice(tmp_path, monkeypatch):
    without_locks = "import sys; sys.modules['fcntl'] = None; import pipelines.cli.store, pipelines.cli.score"
    run([sys.executable, "-c", without_locks])
    monkeypatch.setitem(sys.modules, "fcntl", None)
    with pytest.raises(ClausewiseError, match="WSL"):
        Run.start(tmp_path, "BuildLabels", {})


def test_the_dask_cluster_keeps_to_the_cores_that_it_may_use(monkeypatch):
    monkeypatch.setattr(cluster, "_local_cluster", lambda workers: workers)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert cluster.cluster_address(cluster.Runner("dask")) == 1
    finally:
        os.sched_setaffinity(0, cores)
