"""`bundle/`, all that inference needs."""

import shutil
from pathlib import Path
from typing import Any

import transformers

from clausewise.networks.descriptions import write_description
from clausewise.networks.hub import TINY, copy_model
from clausewise.networks.packing import is_ours, pack_network, pack_pretrained
from clausewise.plugins import Plugin
from clausewise.versions import PACKED_VERSION, RELATION_VERSION, STUDENT_VERSION
from labeling.alignment.labelers.storing import copy_labeler
from labeling.registry import user_labeler
from labeling.semantic_models import COEFFICIENTS_FILE
from model.familiarity import Familiarity
from pipelines.engine.segmenter_choice import SegmenterChoice
from pipelines.engine.store.files import read_json, write_json
from pipelines.steps.model_card import write_model_card
from pipelines.steps.train.examples import read_examples
from pipelines.steps.train.fingerprints import fingerprint
from pipelines.tables.records import load_corrections

_LABELER_CLASSES = {"embedding_model": "AutoModel", "entailment_model": "AutoModelForSequenceClassification"}


def familiarity_of(labels: list[Path]) -> dict[str, Any]:
    """Return the bundle's setting that says what the dialogues in the files `labels` are like, if there are any."""
    utterances = [example.utterance for example in read_examples(labels)]
    return {"familiarity": Familiarity.fit(utterances)._asdict()} if utterances else {}


def write_bundle(
    out: Path,
    segmenter: SegmenterChoice,
    functions: Plugin | None,
    labeler: Path,
    labeler_code: Plugin,
    settings: dict[str, Any],
    models: dict[str, Path],
    user_reader: Plugin | None,
    corrections: Path | None,
    labeler_models: dict[str, str],
    data: dict[str, str],
    teachers: dict[str, str],
) -> dict[str, Any]:
    """Copy the trained `models`, by folder name, the labeller with its models, and the corrections into `out`/bundle.

    A user's parts are recorded by name and hash, and are not copied. `data` and `teachers` are for the model
    card. With `teachers`, the labeller's entailment model is a student's folder.
    """
    bundle = out / "bundle"
    if segmenter.path and not segmenter.user_part:
        models = {"segmenter": segmenter.path, **models}
    if teachers:
        labeler_models = dict(labeler_models)
        models = {**models, "labeler/entailment_model": Path(labeler_models.pop("entailment_model"))}
    packs, is_packed = settings["bundle_weights"] == "int8", False
    for name, folder in models.items():
        if packs and name != settings.get("reader_folder"):
            is_packed |= pack_network(folder, bundle / name, None if name == "segmenter" else bundle / "segmenter")
        else:
            # Not their modes: a file that only its owner may read would keep a service from loading the bundle.
            shutil.copytree(folder, bundle / name, copy_function=shutil.copyfile)
    labeler_folder = copy_labeler(labeler, bundle)
    if teachers:
        names = {"embedding_model": Path(labeler_models["embedding_model"]).name, "entailment_model": "student"}
        write_json(bundle / labeler.name, read_json(labeler) | names)
    for role, model in labeler_models.items():
        if (packs or is_ours(model)) and model != TINY:
            is_packed |= pack_pretrained(model, getattr(transformers, _LABELER_CLASSES[role]), labeler_folder / role)
        elif model != TINY:
            copy_model(model, labeler_folder / role)
    settings = {**settings, "format_version": PACKED_VERSION if is_packed else 1}
    if corrections:
        shutil.copyfile(corrections, bundle / "corrections.json")
        settings = {**settings, "has_corrections": True}
        if any(c.relation for by_question in load_corrections(corrections).values() for c in by_question.values()):
            settings["format_version"] = RELATION_VERSION
    if any(labeler_folder.glob(f"*/{COEFFICIENTS_FILE.name}")) or (labeler_models and "scenario" in models):
        settings["format_version"] = STUDENT_VERSION
    parts = {
        "segmenter": segmenter.user_part,
        "functions": functions,
        "labeler": user_labeler(labeler_code),
        "reader": user_reader,
    }
    fingerprints = {name: fingerprint(part) for name, part in parts.items() if part}
    write_description(bundle, "bundle", **settings, segmenter=segmenter.kind, user_parts=fingerprints)
    networks = {name: folder for name, folder in models.items() if name != settings.get("reader_folder")}
    # After the digests, so that its owner may add to it.
    write_model_card(bundle, networks, labeler_models | teachers, data)
    return {}
