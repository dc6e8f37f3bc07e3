"""Work that outlives a rebuild, or a store."""

import json

import luigi
import pytest
from commands import built, contents
from records import record, save, turn

import workflow
from clausewise.networks import text_models
from pipelines.engine.store.gc import find_garbage

LOGGING_SEGMENTER = """
def cut(text):
    with open("seen.txt", "a") as log:
        print(text, file=log)
    return [(0, text.index(" if"))]
"""


def build(task, store, **options):
    made = task(out=str(store), profile="smoke", **options)
    assert luigi.build([made])
    return (store / "latest").resolve()


def test_only_changed_rule_texts_are_read_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seen, embedded, read = tmp_path / "seen.txt", [], text_models.SentenceEncoder._read
    monkeypatch.setattr(text_models.SentenceEncoder, "_read", lambda s, texts: embedded.extend(texts) or read(s, texts))
    save(tmp_path / "logging_segmenter.py", LOGGING_SEGMENTER)

    def labels(store, animals):
        text_models._shared.cache_clear()  # As in a new process.
        embedded.clear()
        seen.write_text("")
        rows = [record(a, f"You get it if you keep {a}.", "Yes", [turn("Any livestock?", "Yes")]) for a in animals]
        data = str(save(tmp_path / f"{animals[-1]}.json", json.dumps(rows)))
        options = {"segmenter": "logging_segmenter:cut", "labeler": "semantic"}
        folder = build(workflow.BuildLabels, tmp_path / store, data=data, **options)
        return [contents(folder / table) for table in ("units", "alignments", "labels")]

    labels("store", ["goats", "sheep", "pigs"])
    rebuilt = labels("store", ["goats", "sheep", "hens"])
    assert seen.read_text() == "You get it if you keep hens.\n"
    assert any("hens" in text for text in embedded) and not any("goats" in text for text in embedded)
    assert rebuilt == labels("clean", ["goats", "sheep", "hens"])
    assert len(list((tmp_path / "store" / "readings").iterdir())) == 2
    assert not find_garbage(tmp_path / "store", 1).votes


@pytest.mark.parametrize("fault", [None, "damaged", "unusable", "other settings"])
def test_a_new_store_copies_the_same_segmenter_if_it_is_whole(tmp_path, own_user_cache, monkeypatch, fault):
    if fault == "unusable":
        monkeypatch.setenv("CLAUSEWISE_CACHE", str(save(tmp_path / "a file", "")))
    first = build(workflow.TrainSegmenter, tmp_path / "first", segmenter_max_steps=1)
    if fault == "damaged":
        next(own_user_cache.rglob("weights.safetensors")).write_bytes(b"oops")
    second = build(workflow.TrainSegmenter, tmp_path / "second", segmenter_max_steps=1 + (fault == "other settings"))
    assert ("TrainSegmenter" in built(second)) == bool(fault)
    assert (contents(first / "segmenter") == contents(second / "segmenter")) == (fault != "other settings")
