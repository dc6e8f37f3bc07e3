"""The store never deletes or hides a person's work, and says what a copy has lost."""

import json
import shutil
import zipfile
from pathlib import Path

import luigi as luigi_library
import pytest
from commands import built, contents
from records import OWNER, RECORDS, as_csv, record, save

import workflow
from pipelines.cli import main

FILLED = as_csv([["question", "quote"], [OWNER, "not a student"]])


def build(store, task=workflow.BuildLabels, ok=True, **options):
    """In this process, which spares each run the import of Beam."""
    data = store.parent / "data.json"
    if not data.exists():
        save(data, json.dumps(RECORDS))
    labelling = {"segmenter": "rules"} if task is workflow.BuildLabels else {}
    command = task(out=str(store), **{"data": str(data), "profile": "smoke", **labelling, **options})
    luigi_library.task_register.Register.clear_instance_cache()
    assert luigi_library.build([command]) == ok
    return (store / "latest").resolve()


def corrected(run):
    stages = json.loads((run / "run.json").read_bytes())["stages"]
    return next(stage["facts"]["corrected"] for stage in stages if stage["task"] == "AlignQuestions")


def rescued(store):
    return {name.split("/", 1)[1]: content for name, content in contents(store / "rescued").items()}


def test_gc_in_a_projects_folder_removes_only_what_the_store_wrote(tmp_path):
    project, lookalike = tmp_path / "project", "Notes-" + "0" * 20
    names = [
        "cache/a.npy",
        "cache/b/c.txt",
        "work/draft.txt",
        "locks/door",
        "runs/1/log",
        "runs/20200101-000000-abcd/x",
    ]
    names += [f"{folder}/{lookalike}/mine.txt" for folder in ("cache", "work", "locks")]
    mine = [save(project / name, name) for name in names]
    first = build(project, workflow.IngestSharc)
    output = (first / "utterances").resolve()
    save(first / "utterances" / "notes.txt", "mine")
    save(first / "utterances" / ".hidden" / "draft", "mine too")
    save(tmp_path / "data.json", json.dumps([record("other")]))
    build(project, workflow.IngestSharc)
    assert main(["gc", "--out", str(project), "--keep", "0"]) == 0
    assert [path.read_text() for path in mine] == names
    assert not first.exists()
    assert not output.exists()
    assert rescued(project) == {"utterances/notes.txt": b"mine", "utterances/.hidden/draft": b"mine too"}


@pytest.mark.parametrize(("name", "options"), [("latest", {}), ("latest/a", {}), ("runs/best", {"name": "best"})])
def test_a_link_never_replaces_a_users_file(tmp_path, capsys, name, options):
    mine = save(tmp_path / "project" / name, "mine")
    build(tmp_path / "project", workflow.IngestSharc, ok=False, **options)
    assert "is not the store's" in capsys.readouterr().err
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(("name", "is_rebuilt"), [("notes.txt", False), ("train-00000.parquet", True)])
def test_a_file_saved_in_an_output_is_moved_aside(tmp_path, capsys, name, is_rebuilt):
    store = tmp_path / "store"
    first = build(store, workflow.IngestSharc)
    whole = contents(first / "utterances")
    save(first / "utterances" / name, "mine")
    second = build(store, workflow.IngestSharc)
    assert bool(built(second)) == is_rebuilt
    assert contents(second / "utterances") == whole
    assert rescued(store) == {f"utterances/{name}": b"mine"}
    assert str(next((store / "rescued").iterdir())) in capsys.readouterr().out


@pytest.mark.parametrize("between", [workflow.BuildLabels, workflow.IngestSharc])
def test_a_filled_in_review_is_named_after_latest_has_moved_on(tmp_path, capsys, between):
    store = tmp_path / "store"
    edited = save(build(store) / "review.csv", FILLED)
    build(store, between)
    assert f"{edited} have not been applied" in capsys.readouterr().out
    build(store, corrections=str(store / "latest" / "review.csv"), ok=False)
    assert f"Pass the file that you edited, {edited}" in capsys.readouterr().err
    assert corrected(build(store, corrections=str(edited))) == 1
    assert "have not been applied" not in capsys.readouterr().out


def following_links(store, copy):
    shutil.copytree(store, copy)


def as_pythons_zip(store, copy):
    shutil.unpack_archive(shutil.make_archive(str(copy), "zip", store), copy)


def with_links_as_text(store, copy):
    with zipfile.ZipFile(copy.with_suffix(".zip"), "w") as archive:
        for path in store.rglob("*"):
            if path.is_symlink() or path.is_file():
                content = str(path.readlink()) if path.is_symlink() else path.read_bytes()
                archive.writestr(str(path.relative_to(store)), content)
    shutil.unpack_archive(copy.with_suffix(".zip"), copy)


def without_links(store, copy):
    shutil.copytree(store, copy, ignore=lambda folder, names: [n for n in names if Path(folder, n).is_symlink()])


@pytest.mark.parametrize("copier", [following_links, as_pythons_zip, with_links_as_text, without_links])
def test_a_store_copied_without_its_links_says_so_and_loses_nothing(tmp_path, capsys, copier):
    store, copy = tmp_path / "store", tmp_path / "copy"
    first = build(store, name="first")
    copier(store, copy)
    mine = save(copy / "runs" / first.name / "review.csv", FILLED)
    before = contents(copy)
    for command in (["diff", "first", "latest"], ["gc", "--keep", "0"]):
        assert main([*command, "--out", str(copy)]) == 1
        assert "cp -a" in capsys.readouterr().err
    is_whole = copier is following_links
    for command in (["diff", first.name, first.name], ["export", "--to=label-studio", f"--output={tmp_path}/t.json"]):
        assert main([*command, "--out", str(copy)]) == (not is_whole)
        assert ("cp -a" in capsys.readouterr().err) != is_whole
    if copier is not without_links:
        build(copy, ok=False)
        assert "cp -a" in capsys.readouterr().err
    assert contents(copy) == before

    for alias in filter(Path.exists, [copy / "latest", copy / "runs" / "first"]):
        alias.rename(tmp_path / alias.name)
    assert built(build(copy, name="first")) == {}
    assert main(["gc", "--keep", "0", "--out", str(copy)]) == 0
    assert contents(copy / "latest" / "labels") == contents(first / "labels")
    assert mine.read_bytes() == before[str(mine.relative_to(copy))]


def test_a_rebuild_is_explained_by_the_same_users_last_run_of_the_same_data(tmp_path, capsys, monkeypatch):
    store = tmp_path / "store"
    first = build(store)
    build(store, data=str(save(tmp_path / "other.json", json.dumps([record("x")]))), conditions="paper")
    with monkeypatch.context() as patch:
        patch.setenv("LOGNAME", "another-account")
        assert built(build(store, labeler="edit-distance"))["AlignQuestions"] == "first run"
    capsys.readouterr()
    assert built(build(store, conditions="paper"))["SegmentRules"] == "changed: setting conditions"
    line = f"[4/8] SegmentRules: building (changed: setting conditions, since run {first.name})"
    assert line in capsys.readouterr().err
