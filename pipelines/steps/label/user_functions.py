"""Loads the labeling functions that --functions names, and asks each only what the store does not know."""

import functools
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from clausewise.answer_file import AnswerFile, Keep, recalled_in_parts
from clausewise.errors import ClausewiseError
from clausewise.plugins import Plugin
from clausewise.source_code import Module, module_code, our_code_behind
from labeling.alignment.functions.user import LabelingFunction, Pair, Proposal, as_labeling_function
from labeling.quotes import find_quote
from pipelines.engine.store.digests import Digests
from pipelines.engine.store.votes import StoredFunctions
from pipelines.steps.label.bound_values import bound_values

Misquotes = set[tuple[str, Pair]]
"""Each function's name with each pair for which it quoted words that the rule text lacks."""

_SAVE_SECONDS = 0.02
"""A kill loses at most this much finished work."""
_MISQUOTED = "misquoted by "


class _Loaded(NamedTuple):
    source: Any
    """What the plug-in named."""
    functions: list[LabelingFunction]
    bound: list[list[str] | None]
    code: dict[str, str]
    file_digests: dict[Path, str]


_loaded: dict[tuple[Module, str], _Loaded] = {}


def load_functions(plugin: Plugin | None, misquotes: Misquotes | None = None) -> list[LabelingFunction]:
    """Return a user's function, or list of them. Given `StoredFunctions`, they answer from the store where they can."""
    if plugin is None:
        return []
    functions = _load(plugin).functions if isinstance(plugin, StoredFunctions) else _listed(plugin.load())
    files = _vote_files(plugin)
    return [
        LabelingFunction(
            function.name,
            functools.partial(_answers, function, files.get(function.name), plugin, misquotes),
            function.weight,
            batch=True,
            batch_size=max(function.batch_size, 10_000),
            about=function.about,
        )
        for function in functions
    ]


def declared_files(plugin: Plugin) -> dict[str, str]:
    """Return the absolute path of each file that the functions declare, with the name of one that does."""
    return {str(file): function.name for function in _load(plugin).functions for file in _paths(function)}


def count_misquotes(misquotes: Misquotes) -> dict[str, int]:
    """Return a shard's counts, for `vote_facts`."""
    return Counter(_MISQUOTED + name for name, _ in misquotes)


def vote_facts(plugin: Plugin | None, counts: Mapping[str, int]) -> tuple[list[str], list[str]]:
    """Return the names of the functions' files in votes/, and a note on each function whose quotes were not found."""
    notes = [
        f"Warning: the labeling function {name.removeprefix(_MISQUOTED)} quoted words that the rule text lacks, and so "
        f"abstained, on {count:,} of the questions."
        for name, count in sorted(counts.items())
        if name.startswith(_MISQUOTED)
    ]
    return [file.path.name for file in _vote_files(plugin).values()], notes


def _as_list(source: Any) -> Sequence[Any]:
    return source if isinstance(source, list | tuple) else [source]


def _listed(source: Any) -> list[LabelingFunction]:
    return list(map(as_labeling_function, _as_list(source)))


def _paths(function: LabelingFunction) -> list[Path]:
    return [Path(file).absolute() for file in function.files]


@functools.cache
def _digests(store: Path | None) -> Digests:
    return Digests(store / ".digests.json" if store else None)


def _file_digests(plugin: Plugin, files: Sequence[Path]) -> dict[Path, str]:
    digests = _digests(plugin.store if isinstance(plugin, StoredFunctions) else None)
    return {file: digests.content(file) if file.exists() else "" for file in files}


def _load(plugin: Plugin) -> _Loaded:
    """What the functions hold is noted once, as they are imported, since calling them may change it."""
    source, known = plugin.load(), _loaded.get((plugin.module, plugin.name))
    if known and known.source is source:
        if known.file_digests == _file_digests(plugin, list(known.file_digests)):
            return known
        source = plugin.load(afresh=True)  # The module may hold what it read from the old files.
    functions, modules = _listed(source), module_code(plugin.module)
    code = {module.path: digest for module, digest in modules.items()} | our_code_behind(plugin.module)
    bound = [bound_values([f.function, f.resources], {str(module.file) for module in modules}) for f in functions]
    files = _file_digests(plugin, [file for function in functions for file in _paths(function)])
    _loaded[plugin.module, plugin.name] = _Loaded(source, functions, bound, code, files)
    return _loaded[plugin.module, plugin.name]


def _vote_files(plugin: Plugin | None) -> dict[str, AnswerFile]:
    if not isinstance(plugin, StoredFunctions):
        return {}
    loaded, files = _load(plugin), {}
    for function, bound in zip(loaded.functions, loaded.bound, strict=True):
        if function.cache and bound is not None:
            read = [loaded.file_digests[file] for file in _paths(function)]
            identity = [loaded.code, str(plugin), function.name, bound, read]
            files[function.name] = AnswerFile.of(plugin.store / "votes", "Votes", identity)
    return files


def _answers(
    function: LabelingFunction, file: AnswerFile | None, plugin: Plugin, misquotes: Misquotes | None, pairs: list[Pair]
) -> list[Any]:
    def ask(new: list[Pair], keep: Keep) -> None:
        for answered in _in_parts(function, new):
            if file and not _file_digests(plugin, _paths(function)).items() <= as_loaded.items():
                raise ClausewiseError(f"A file of {function.name} changed while it was being read. Run again.")
            keep(answered)

    as_loaded = _loaded[plugin.module, plugin.name].file_digests if file else {}
    answers = recalled_in_parts(file, pairs, ask)
    if function.about == "scenarios":
        return answers
    proposals = [Proposal(*answer) if answer else None for answer in answers]
    for pair, proposal in zip(pairs, proposals, strict=True):
        if misquotes is not None and proposal and proposal.quote and not find_quote(pair[0], proposal.quote):
            misquotes.add((function.name, pair))
    return proposals


def _in_parts(function: LabelingFunction, pairs: list[Pair]) -> Iterator[list[tuple[Pair, Any]]]:
    """The pairs with their answers, in parts that each took about `_SAVE_SECONDS`, or one batch."""
    part, started, step = [], time.monotonic(), function.batch_size if function.batch else 1
    ask = function.states if function.about == "scenarios" else function.proposals
    try:
        for answered in zip(pairs, ask(pairs, names_failures=True), strict=True):
            part.append(answered)
            if len(part) % step == 0 and time.monotonic() - started > _SAVE_SECONDS:
                yield part
                part, started = [], time.monotonic()
    except ClausewiseError:
        yield part
        raise
    yield part
