"""`--help` and `--help-all` for the public tasks. Luigi's own lists every hyperparameter, twice."""

import inspect
import sys
import textwrap
from collections.abc import Mapping

import luigi
from luigi.interface import core

from pipelines.engine.options import declared_by

_EVERYDAY = (
    "data rules rulebook format columns skip_invalid edu_corpus segmenter labeler min_confidence functions "
    "corrections gold reader chat_url chat_model predictions drafter dataset variant paper rows seeds split profile "
    "out name"
).split()
_WIDTH, _FLAG_WIDTH = 100, 24


def answer_help(tasks: Mapping[str, type]) -> None:
    """If the `luigi` command was asked for help with these tasks, print it and exit."""
    arguments = sys.argv[1:]
    if "--module" not in arguments or not {"--help", "--help-all"} & set(arguments):
        return
    if name := next((argument for argument in arguments if argument in tasks), None):
        print(_task_help(name, tasks[name], "--help-all" in arguments))
    elif [argument for argument in arguments if not argument.startswith("-")] == ["workflow"]:
        lines = [_entry(name, inspect.getdoc(task) or "") for name, task in tasks.items()]
        print("usage: luigi --module workflow TASK [options]\n", *lines, "\nTASK --help lists its options.", sep="\n")
    else:
        return
    sys.exit()


def _task_help(name: str, task: type, is_whole: bool) -> str:
    options = declared_by(task)
    everyday = {option: options[option] for option in _EVERYDAY if option in options}
    others = {option: parameter for option, parameter in options.items() if option not in everyday}
    lines = [f"usage: luigi --module workflow {name} [options]", "", inspect.getdoc(task) or ""]
    lines += _section("Options:", everyday)
    if is_whole:
        lines += _section("Other options:", others) + _section("Luigi's options:", dict(core.get_params()))
    else:
        lines += ["", f"--help-all adds {len(others)} other options, and Luigi's own."]
    return "\n".join(lines)


def _section(title: str, parameters: Mapping[str, luigi.Parameter]) -> list[str]:
    entries = [_entry(f"--{name.replace('_', '-')}", item.description or "") for name, item in parameters.items()]
    return ["", title, *entries]


def _entry(name: str, about: str) -> str:
    lines = textwrap.wrap(about, _WIDTH - _FLAG_WIDTH, break_on_hyphens=False)
    return (f"  {name} ".ljust(_FLAG_WIDTH) + f"\n{' ' * _FLAG_WIDTH}".join(lines)).rstrip()
