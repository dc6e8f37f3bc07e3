"""Makes a labeller from its class, fits and stores it, and opens it again.

A stored labeller is `labeler.json`, and beside it `labeler/` if it saved any files.
"""

import hashlib
import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment.functions.user import as_labeling_function
from labeling.alignment.labelers.base import Labeler, TrainingData, UserFunction
from labeling.alignment.labelers.checks import naming_failures
from labeling.dialogue.entailment import EntailmentRule
from labeling.registry import LABELERS

_RESERVED_KEYS = ("name", "files", "min_confidence")


def make_labeler(source: Any, functions: Sequence[UserFunction] | None = None) -> Labeler:
    """Return an unfitted labeller. `source` is a subclass of `Labeler`, or an instance of one.

    Unless `functions` is None, those about questions are added, and a labeller that takes none is refused.
    """
    labeler_class = source if isinstance(source, type) else type(source)
    if not issubclass(labeler_class, Labeler):
        raise ClausewiseError(
            f"{getattr(source, '__name__', None) or shorten(source)} is not a labeller, which is a subclass of "
            "labeling.Labeler. A function of (rule_text, question) goes in --functions."
        )
    name = labeler_class.__name__
    if labeler_class.align is not Labeler.align:
        raise ClausewiseError(f"The labeller {name} replaces align, which applies corrections. Write propose instead.")
    if labeler_class.locate is Labeler.locate and labeler_class.propose is Labeler.propose:
        raise ClausewiseError(f"The labeller {name} needs a method locate(self, rule, question).")
    with naming_failures(labeler_class):
        labeler: Labeler = source() if source is labeler_class else source
        if labeler.entailment_rule not in (allowed := get_args(EntailmentRule)):
            raise ClausewiseError(f"The entailment_rule of {name} should be {' or '.join(allowed)}.")
        if functions is None:
            return labeler
        voters = [function for function in functions if as_labeling_function(function).about == "questions"]
        return _returned(labeler, "with_functions", labeler.with_functions(voters))


def fit_and_store(
    labeler: Labeler, train: TrainingData, name: str, description: Path, min_confidence: float | None = None
) -> list[str]:
    """Fit a labeller, write it to the JSON file `description` and the folder beside that, and return its notes.

    `name` is its name in `LABELERS`, or a user's `module:name`. The JSON lists each saved file's digest, so that
    it changes whenever one of them does, and can stand for the whole labeller in a stage's key. A `min_confidence`
    takes the place of the labeller's own when it is opened.
    """
    folder = _files_folder(description)
    folder.mkdir()
    with naming_failures(labeler):
        fitted = _returned(labeler, "fit", labeler.fit(train))
        saved, notes = fitted.save(folder) or {}, list(fitted.fit_notes())
    files = {file.relative_to(folder).as_posix(): _digest(file) for file in sorted(folder.rglob("*")) if file.is_file()}
    if not files:
        shutil.rmtree(folder)
    refusal = f"The save method of {name} should return None, or a dict that suits JSON"
    if not isinstance(saved, Mapping) or any(key in saved for key in _RESERVED_KEYS):
        raise ClausewiseError(f"{refusal} and has no key {' or '.join(map(repr, _RESERVED_KEYS))}.")
    threshold = {} if min_confidence is None else {"min_confidence": min_confidence}
    try:
        text = json.dumps({"name": name, **threshold, **saved, **({"files": files} if files else {})}, indent=2)
    except (TypeError, ValueError) as error:
        raise ClausewiseError(f"{refusal}: {error}.") from None
    description.write_text(text + "\n", encoding="utf-8")
    return notes


def open_labeler(
    description: Path, source: Any = None, functions: Sequence[UserFunction] | None = None, device: str = "auto"
) -> Labeler:
    """Return the labeller stored in the JSON file `description`, with `functions` added, on `device`.

    A user's labeller needs `source`, as for `make_labeler`. Code is never imported by a name found in a file.
    """
    stored, folder = _read(description), _files_folder(description)
    for file in stored.get("files", ()):
        if not (folder / file).is_file():
            raise ClausewiseError(f"The labeller's file {folder / file} is missing.")
    if source is None:
        if stored["name"] not in LABELERS.names:
            raise ClausewiseError(f"{description} is for the labeller {stored['name']}, which is not built in.")
        source = LABELERS.find(stored["name"]).load()
    labeler = make_labeler(source, functions)
    saved = {key: value for key, value in stored.items() if key not in _RESERVED_KEYS}
    try:
        with naming_failures(labeler):
            labeler = _returned(labeler, "on_device", labeler.on_device(device))
            labeler = _returned(labeler, "load", labeler.load(folder, saved))
    except (KeyError, TypeError) as error:
        raise ClausewiseError(f"{description} is damaged: a value is missing or of the wrong type: {error}") from error
    return labeler.with_min_confidence(stored["min_confidence"]) if "min_confidence" in stored else labeler


def copy_labeler(description: Path, destination: Path) -> Path:
    """Copy a stored labeller into the folder `destination`. Return the folder for its files, which may not exist."""
    shutil.copyfile(description, destination / description.name)
    if (folder := _files_folder(description)).is_dir():
        shutil.copytree(folder, destination / folder.name, copy_function=shutil.copyfile)
    return destination / folder.name


def _files_folder(description: Path) -> Path:
    return description.with_suffix("")


def _read(description: Path) -> dict[str, Any]:
    try:
        stored = json.loads(description.read_bytes())
    except (OSError, ValueError) as error:
        raise ClausewiseError(f"{description.parent} is damaged or incomplete: {description.name}: {error}") from error
    if not isinstance(stored, dict) or not isinstance(stored.get("name"), str):
        raise ClausewiseError(f"{description} is damaged: it names no labeller.")
    if not isinstance(stored.get("files", {}), dict):
        raise ClausewiseError(f"{description} is damaged: its list of files cannot be read.")
    return stored


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _returned(labeler: Labeler, method: str, result: Any) -> Labeler:
    if not isinstance(result, Labeler):
        raise ClausewiseError(
            f"{type(labeler).__name__}.{method} should return the labeller, not {shorten(result)}. Add `return self`."
        )
    return result
