"""`bundle/`, all that inference needs."""

import shutil
from pathlib import Path
from typing import Any

from clausewise.plugins import Plugin
from clausewise.versions import write_description
from pipelines.steps.train.fingerprints import Part, fingerprint


def write_bundle(
    out: Path,
    kind: str,
    segmenter: Part | None,
    functions: Plugin | None,
    labeler: Path,
    settings: dict[str, Any],
    models: dict[str, Path],
    user_reader: Plugin | None,
) -> dict[str, Any]:
    """Copy the trained `models`, by folder name, and the labeller into `out`/bundle. Return the stage's facts.

    `kind` is the segmenter's. A user's parts are recorded by name and hash, and are not copied.
    """
    bundle = out / "bundle"
    if kind == "pointer" and isinstance(segmenter, Path):
        models, segmenter = {**models, "segmenter": segmenter}, None
    for name, folder in models.items():
        shutil.copytree(folder, bundle / name)
    shutil.copyfile(labeler, bundle / "labeler.json")
    parts = {"segmenter": segmenter, "functions": functions, "reader": user_reader}
    fingerprints = {name: fingerprint(part) for name, part in parts.items() if part}
    write_description(bundle, "bundle", **settings, segmenter=kind, user_parts=fingerprints)
    return {}
