"""A program written against the release still runs. interface.json lists what it may use; additions are fine."""

import importlib
import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import luigi
import pytest

import workflow
from clausewise import ClausewiseError

RELEASED = json.loads(Path(__file__).with_name("interface.json").read_bytes())
interface = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("interface.py"))))

BY_POSITION = ("positional_only", "positional_or_keyword")
BY_KEYWORD = ("positional_or_keyword", "keyword_only")


def broken_calls(released, current):
    """Why a call that suited the released arguments might not suit the current ones."""
    positions = [name for name, kind, _ in current if kind in BY_POSITION]
    keywords = [name for name, kind, _ in current if kind in BY_KEYWORD]
    always_given = [name for name, _, has_default in released if not has_default]
    for position, (name, kind, _) in enumerate(released):
        if kind in BY_POSITION and positions[position : position + 1] != [name]:
            yield f"{name} is no longer argument {position}"
        if kind in BY_KEYWORD and name not in keywords:
            yield f"{name} is no longer a keyword"
        if kind.startswith("var_") and kind not in [kind for _, kind, _ in current]:
            yield f"*{name} is gone"
    for name, kind, has_default in current:
        if not has_default and not kind.startswith("var_") and name not in always_given:
            yield f"{name} is now required"


def broken_promises(path, released):
    module_name, export, *member = path.split(".")
    module = importlib.import_module(module_name)
    if export not in module.__all__:
        return ["it is not exported"]
    value = getattr(module, export)
    current = interface.describe_member(value, *member) if member else interface.describe_export(value)
    if current is None or current["kind"] != released["kind"]:
        return [f"it is no longer a {released['kind']}"]
    reasons = list(broken_calls(released.get("arguments", []), current.get("arguments", [])))
    # Programs index these, so new entries go at the end.
    for key in released.keys() & {"fields", "items"}:
        if current.get(key, [])[: len(released[key])] != released[key]:
            reasons.append(f"its {key} were {released[key]}")
    return reasons


@pytest.mark.parametrize("module", sorted({path.partition(".")[0] for path in RELEASED["names"]}))
def test_every_released_name_can_be_used_as_it_was(module):
    promises = {path: entry for path, entry in RELEASED["names"].items() if path.startswith(f"{module}.")}
    assert not {path: reasons for path, entry in promises.items() if (reasons := broken_promises(path, entry))}


@pytest.mark.parametrize(
    ("changed", "is_break"),
    [
        (lambda text, size=1, extra=0, *, device="", more=0: None, False),
        (lambda text="", size=1, device="": None, False),
        (lambda words, size=1, *, device="": None, True),
        (lambda text, extra=0, size=1, *, device="": None, True),
        (lambda text, *, size=1, device="": None, True),
        (lambda text, /, size=1, *, device="": None, True),
        (lambda text, size, *, device="": None, True),
        (lambda text, size=1: None, True),
        (lambda text, size=1, *, device="", more: None, True),
    ],
)
def test_a_break_is_told_from_an_addition(changed, is_break):
    released = interface.arguments_of(lambda text, size=1, *, device="": None)
    assert any(broken_calls(released, interface.arguments_of(changed))) == is_break


def settings_with(task, option, choice):
    # SCONE, the default data set, allows neither BERT nor gold history. PaperTables reads these for FlowDelta alone.
    is_for_flow = option.startswith("flow_") or option in ("history", "dataset", "variant")
    is_for_flow |= option == "rows" and choice in RELEASED["tasks"]["FlowPipeline"]["variant"]
    context = {"dataset": "quac", **({"paper": "flowdelta"} if task == "PaperTables" else {})} if is_for_flow else {}
    return getattr(workflow, task)(**context | {option: choice}).settings()


@pytest.mark.parametrize("task", RELEASED["tasks"])
def test_every_task_takes_its_released_options_and_choices(task):
    options = RELEASED["tasks"][task]
    assert luigi.task_register.Register.get_task_cls(task) is getattr(workflow, task)
    assert not options.keys() - dict(getattr(workflow, task).get_params()).keys()
    for option, choices in options.items():
        if task == "PaperTables" and option in ("reader", "variant"):
            continue  # The release refuses these too: --rows takes their place.
        for choice in choices:
            settings = settings_with(task, option, choice)
            value = (settings.get("shared", {}) | settings)[option]  # PaperTables holds its rows' options apart.
            assert value in (choice, [choice]) or (choice, value) == ("none", []), option


@pytest.mark.parametrize("option", ["profile", "segmenter", "labeler", "reader", "augment", "span_precision"])
def test_an_unknown_choice_is_refused_where_the_released_ones_are_accepted(option):
    with pytest.raises(ClausewiseError, match="no-such-choice"):
        settings_with("Evaluate", option, "no-such-choice")


def command_lines(arguments):
    """The shortest command line, and then one with each optional argument and choice."""

    def words(name, value="1"):
        count = arguments[name]["values"]
        return [name] * name.startswith("--") + [value] * (2 if count == "*" else count)

    shortest = [word for name, argument in arguments.items() if argument["required"] for word in words(name)]
    yield shortest
    for name, argument in arguments.items():
        if not argument["required"]:
            yield from (shortest + words(name, choice) for choice in argument["choices"] or ["1"])


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_every_command_takes_its_released_flags_and_positionals(command):
    parser = interface.command_parser()
    for words in command_lines(RELEASED["commands"][command]):
        _, unknown = parser.parse_known_args([command, *words])
        assert not unknown
