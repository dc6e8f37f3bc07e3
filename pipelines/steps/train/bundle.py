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
) -> dict[str, Any]:
    bundle = out / "bundle"
    if kind == "pointer" and isinstance(segmenter, Path):
        models, segmenter = {**models, "segmenter": segmenter}, None
    for name, folder in models.items():
        shutil.copytree(folder, bundle / name)
    shutil.copyfile(labeler, bundle / "labeler.json")
    own = {name: fingerprint(part) for name, part in (("segmenter", segmenter), ("functions", functions)) if part}
    write_description(bundle, "bundle", **settings, segmenter=kind, user_parts=own)
    return {}
