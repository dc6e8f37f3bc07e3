"""Describes the public interface of the Clausewise on Python's path. It wrote interface.json, from the release:

mkdir release && git archive f582c21 | tar -x -C release
PYTHONPATH=release python tests/released/interface.py > tests/released/interface.json
"""

import argparse
import contextlib
import dis
import importlib
import inspect
import itertools
import json
from unittest import mock

MODULES = ["clausewise", "segmenter", "labeling", "model", "pipelines", "workflow"]

# The release checks these values in code of its own, so its options do not list them.
UNLISTED_CHOICES = {
    "augment": ["none", "bullet_order", "history_order", "retold", "unrelated_scenario"],
    "decision_vectors": ["both", "entailment", "encoded"],
    "edu_corpus": ["gum", "sample"],
    "flow_architecture": ["flowqa", "bert"],
    "flow_decoding": ["likeliest", "expected-f1"],
    "history": ["gold", "predicted"],
    "rows": [
        *"discern bert no-edu no-trans no-encoded no-entailment combined edit-distance factored shortcuts".split(),
        *"none flow skip double hadamard delta".split(),
    ],
    "runner": ["local", "dask"],
    "segmenter": ["pointer", "rules", "sentences"],
    **{
        f"{network}_precision": ["float32", "bfloat16"]
        for network in ("segmenter", "decision", "scenario", "span", "rephraser", "flow")
    },
}


def arguments_of(function):
    """Each argument as [name, kind, whether it has a default]."""
    parameters = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name.lower(), p.default is not p.empty] for p in parameters]


def our_bases(cls):
    return [base for base in cls.__mro__ if base.__module__.partition(".")[0] in MODULES]


def instance_attributes(cls):
    """The fields that the class declares, and the attributes that its methods set on `self`."""
    names = set()
    for base in our_bases(cls):
        names.update(inspect.get_annotations(base))
        for method in filter(inspect.isfunction, vars(base).values()):
            names.update(
                step.argval
                for before, step in itertools.pairwise(dis.get_instructions(inspect.unwrap(method)))
                if step.opname == "STORE_ATTR" and before.argval == "self"
            )
    return names


def describe_member(cls, name):
    member = inspect.getattr_static(cls, name, None)
    if isinstance(member, classmethod | staticmethod):
        return {"kind": "class method", "arguments": arguments_of(getattr(cls, name))}
    if inspect.isfunction(member):
        return {"kind": "method", "arguments": arguments_of(member)[1:]}
    return {"kind": "attribute"} if hasattr(cls, name) or name in instance_attributes(cls) else None


def describe_export(value):
    if inspect.isclass(value):
        has_signature = not issubclass(value, Exception)
        fields = {"fields": list(value._fields)} if hasattr(value, "_fields") else {}
        return {"kind": "class", "arguments": arguments_of(value) if has_signature else [], **fields}
    if callable(value):
        return {"kind": "function", "arguments": arguments_of(value)}
    return {"kind": "constant", "items": list(value)}


def describe_names():
    names = {}
    for module in map(importlib.import_module, MODULES):
        for export in module.__all__:
            value, path = getattr(module, export), f"{module.__name__}.{export}"
            names[path] = describe_export(value)
            if inspect.isclass(value):
                members = {name for base in our_bases(value) for name in vars(base)} | instance_attributes(value)
                members -= set(value.get_param_names(True) if module.__name__ == "workflow" else ())
                for name in sorted(members):
                    if not name.startswith("_") or name in ("__call__", "__getitem__", "__len__"):
                        names[f"{path}.{name}"] = describe_member(value, name)
    return names


def describe_tasks():
    """Each task's options, with their choices."""
    workflow = importlib.import_module("workflow")
    return {
        task: {
            name: list(option.choices or UNLISTED_CHOICES.get(name, ()))
            for name, option in sorted(getattr(workflow, task).get_params())
        }
        for task in workflow.__all__
    }


def command_parser():
    """The parser that the `clausewise` command builds."""
    from pipelines.cli import main

    patch = mock.patch.object(argparse.ArgumentParser, "parse_known_args", autospec=True, side_effect=SystemExit)
    with patch as parse, contextlib.suppress(SystemExit):
        main(["runs"])
    return parse.call_args.args[0]


def describe_commands():
    """Each command's flags and positionals."""
    [commands] = [action.choices for action in command_parser()._actions if action.choices]
    return {
        command: {
            (action.option_strings or [action.metavar])[-1]: {
                "values": 1 if action.nargs is None else action.nargs,
                "required": action.required and action.nargs != "*",
                "choices": list(action.choices or ()),
            }
            for action in parser._actions
            if action.dest != "help"
        }
        for command, parser in commands.items()
    }


def as_json(value, depth):
    """JSON with one line for each entry down to `depth`, so that it can be read and searched."""
    if not depth:
        return json.dumps(value)
    entries = ",\n".join(f"{json.dumps(key)}: {as_json(entry, depth - 1)}" for key, entry in value.items())
    return "{\n " + entries.replace("\n", "\n ") + "\n}"


if __name__ == "__main__":
    print(as_json({"names": describe_names(), "tasks": describe_tasks(), "commands": describe_commands()}, depth=2))
