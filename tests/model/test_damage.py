"""A damaged model is refused by the name of the file, and a sound one opens for anyone and any thread."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import transformers

from clausewise import ClausewiseError
from clausewise.networks.descriptions import check_files, read_description, write_description
from clausewise.networks.pretrained import load_pretrained
from model import FlowReader, Reader
from model.questions.rephraser import Rephraser
from model.readers.factored.combiner import Combiner
from model.settings import RephraserSettings
from segmenter import PointerSegmenter


def files_in(folder):
    return sorted(file for file in folder.rglob("*") if file.is_file())


@contextlib.contextmanager
def replaced(file, content):
    """For a while, `file` has this content, or with None is missing."""
    original = file.read_bytes()
    file.unlink() if content is None else file.write_bytes(content)
    yield
    file.write_bytes(original)


def assert_refused(load, folder, file, content, message=None):
    with replaced(file, content), pytest.raises(ClausewiseError, match=message or re.escape(file.name)):
        load(folder)


def test_every_file_of_a_bundle_is_checked_once_and_a_users_own_is_not(smoke_run, tmp_path, monkeypatch):
    bundle = shutil.copytree(smoke_run / "bundle", tmp_path / "bundle")
    files = [file for file in files_in(bundle) if file not in (bundle / "clausewise.json", bundle / "README.md")]
    for file in files:
        if file.parent.name in ("bundle", "segmenter") or file.suffix == ".safetensors":
            assert_refused(Reader.load, bundle, file, None)
            assert_refused(Reader.load, bundle, file, file.read_bytes()[:-1] + b"\x07")
    for folder in (bundle, bundle / "span"):
        (folder / "README.md").write_text("Trained on our logs.")
    hashed, file_digest = [], hashlib.file_digest
    monkeypatch.setattr(
        hashlib, "file_digest", lambda file, name: hashed.append(Path(file.name)) or file_digest(file, name)
    )
    Reader.load(bundle)
    assert sorted(hashed) == files


def test_a_readers_and_a_labellers_files_and_the_trees_are_covered(stored, tmp_path):
    Combiner.load(stored(1) / "store/runs/factored/bundle/combiner").save(tmp_path / "combiner")
    trees = tmp_path / "combiner" / "trees.json"
    assert_refused(Combiner.load, trees.parent, trees, trees.read_bytes() + b" ")
    files = [tmp_path / name for name in ("reader/a/.table", "reader/clausewise.json", "labeler/words.txt")]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("1")
    write_description(tmp_path, "bundle")
    for file in files:
        for content in (None, b"2"):
            assert_refused(
                lambda folder: check_files(folder, read_description(folder, "bundle")), tmp_path, file, content
            )


def test_saving_follows_the_umask_and_leaves_out_what_was_in_the_folder(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    rephraser = Rephraser(*load_pretrained("tiny", transformers.AutoModelForSeq2SeqLM, ["a"]), RephraserSettings())
    umask = os.umask(0o027)
    try:
        rephraser.save(tmp_path)
    finally:
        os.umask(umask)
    (tmp_path / "notes.txt").unlink()
    assert {stat.S_IMODE(file.stat().st_mode) for file in files_in(tmp_path)} == {0o640}
    assert Rephraser.load(tmp_path).settings == rephraser.settings


@pytest.mark.parametrize(
    ("path", "part", "load"),
    [
        ("discern/segmenter", ".", PointerSegmenter.load),
        ("factored/bundle", "scenario", Reader.load),
        ("scone/bundle", "flow", FlowReader.load),
    ],
)
def test_a_released_model_with_a_missing_file_or_key_is_refused(stored, path, part, load):
    folder = stored(1) / "store" / "runs" / path
    for file in files_in(folder):
        if file.parent.name not in ("span", "rephraser"):
            assert_refused(load, folder, file, None)
    assert_refused(load, folder, folder / part / "tokenizer.json", b"{}")
    file = folder / "clausewise.json"
    description = json.loads(file.read_bytes())
    for key in description.keys() - ({"user_parts"} if part == "flow" else set()):
        assert_refused(load, folder, file, json.dumps({k: v for k, v in description.items() if k != key}).encode())


def test_zeroed_weights_are_refused_in_a_model_without_digests(smoke_run, tmp_path):
    """The stored fixtures will not do: matrices as thin as theirs may truly be zero."""
    folder = shutil.copytree(smoke_run / "segmenter", tmp_path / "segmenter")
    description = json.loads((folder / "clausewise.json").read_bytes())
    del description["digests"]
    (folder / "clausewise.json").write_text(json.dumps(description))
    PointerSegmenter.load(folder)
    weights = folder / "weights.safetensors"
    content = weights.read_bytes()
    for kept in (0, 8 + int.from_bytes(content[:8], "little"), len(content) // 2):  # Nothing, the header, and half.
        assert_refused(PointerSegmenter.load, folder, weights, content[:kept].ljust(len(content), b"\0"))


def test_a_released_bundles_bad_labeller_trees_or_settings_are_named(stored):
    bundle = stored(1) / "store/runs/factored/bundle"
    rarities = [{}, {"rarity": None}, {"rarity": {}}, {"rarity": {"texts": "9", "counts": []}}, {"files": 1}]
    for labeler in ([], {}, {"name": "other"}, *({"name": "combined", **rest} for rest in rarities)):
        assert_refused(Reader.load, bundle, bundle / "labeler.json", json.dumps(labeler).encode())
    file = bundle / "combiner" / "trees.json"
    sound = json.loads(file.read_bytes())
    for trees in ("", "not trees"):
        content = json.dumps({**sound, "decision": {**sound["decision"], "trees": trees}})
        assert_refused(Combiner.load, file.parent, file, content.encode())
    file = bundle / "rephraser" / "clausewise.json"
    assert_refused(
        Rephraser.load, file.parent, file, file.read_bytes().replace(b'"context"', b'"beams"'), "no valid context"
    )


def test_threads_that_share_a_reader_get_the_answers_of_one_thread(stored):
    bundle = stored(1) / "store/runs/factored/bundle"
    asked = [
        (
            f"You can apply if you own {n % 3} boats and are not a student.",
            "Can I?",
            "I own a boat. " * 40 * (n % 4),
            [("Are you a student?", False)] * (n % 2),
        )
        for n in range(4)
    ]
    alone, shared = Reader.load(bundle, device="cpu"), Reader.load(bundle, device="cpu")
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda inputs: shared.answer(*inputs), asked)) == [
            alone.answer(*inputs) for inputs in asked
        ]
