"""The rebuild loop, through the real commands."""

import csv
import json
import shutil
import sys

import luigi as luigi_library
import pandas as pd
import pytest
from commands import BIN, ROOT, built, clausewise, contents, luigi, luigi_command, luigi_error, run
from records import GRANT, LOG, OWNER, PERMIT, RECORDS, STUDENT, as_csv, as_lines, as_xlsx, record, save, turn

from clausewise.plugins import Plugin
from segmenter import rule_id

BY_LINE = "import re\n\ndef cut(text):\n    return [m.span() for m in re.finditer(r'.+', text)]\n"
LABELLING = {"SegmentRules", "AlignQuestions", "BuildLabels", "ReviewLabels"}


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "data.json", json.dumps([*RECORDS, record("d", PERMIT, history=[turn("=1+1", "No")])]))
    return tmp_path


def labels(folder, *options, command=luigi, **keywords):
    return command(
        "BuildLabels", "store", "--data", "data.json", "--segmenter", "rules", *options, cwd=folder, **keywords
    )


def test_a_users_segmenter_rebuilds_only_what_it_changes(folder):
    save(folder / "model.py", "from patterns import PATTERN\n" + BY_LINE.replace("r'.+'", "PATTERN"))
    save(folder / "patterns.py", "PATTERN = '.+'")
    labels(folder, "--segmenter", "model:cut", "--name", "lines")
    save(folder / "patterns.py", "PATTERN = r'[^\\n]+'")
    same = labels(folder, "--segmenter", "model:cut")
    assert built(same) == {"SegmentRules": "changed: input cut in patterns.py"}
    save(folder / "patterns.py", "PATTERN = r'(?s).+'")
    assert built(labels(folder, "--segmenter", "model:cut")).keys() == LABELLING

    found = json.loads(clausewise("diff", "--out", folder / "store", "--json").stdout)
    assert (found["old"], found["rules_changed"], found["labels_changed"]) == (same.name, 1, 1)
    assert "+ # Café grant You can" in clausewise("diff", "lines", "latest", "--out", folder / "store").stdout


def test_a_cached_run_imports_neither_torch_nor_beam_and_a_models_code_is_not_in_its_keys(folder):
    first = labels(folder)
    for part in ("clausewise", "segmenter", "labeling", "model", "pipelines"):
        shutil.copytree(ROOT / part, folder / "copy" / part)
    shutil.copy(ROOT / "workflow.py", folder / "copy")

    def edit(path, addition):
        save(folder / "copy" / path, (ROOT / path).read_text() + addition)

    for path in ("model/readers/discern/decision.py", "pipelines/steps/label/report.py", "labeling/__init__.py"):
        edit(path, "\nEDITED = True\n")
    edit("labeling/alignment/polarity.py", "# A comment.\n")
    command = luigi_command("BuildLabels", "store", "--data", "data.json", "--segmenter", "rules")
    imported = run(
        [sys.executable, "-X", "importtime", *command], cwd=folder, env={"PYTHONPATH": folder / "copy"}
    ).stderr
    assert "pipelines.engine.store.cache" in imported
    assert not any(f" {name}\n" in imported for name in ("torch", "apache_beam", "pandas", "nltk"))
    second = (folder / "store" / "latest").resolve()
    assert second != first
    assert built(second) == {}

    edit("segmenter/conditions.py", "\nEDITED = True\n")
    rebuilt = built(labels(folder, env={"PYTHONPATH": folder / "copy"}))
    assert rebuilt == {"SegmentRules": "changed: code segmenter/conditions.py"}


def test_a_correction_typed_into_review_csv_wins_under_any_segmenter_and_is_never_lost(folder):
    first = labels(folder)
    with (first / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["quote"] for row in rows] == [""] * 4
    assert (rows[0]["question"], rows[0]["suggested"]) == ("'=1+1", "(none)")
    rows[0]["quote"] = "costs £1,000.50"
    save(first / "review.csv", as_csv([list(rows[0]), *(row.values() for row in rows)]))

    for segmenter in ("rules", "sentences"):
        latest = labels(folder, "--segmenter", segmenter, "--corrections", "store/latest/review.csv")
        found = pd.read_parquet(latest / "alignments").set_index("question").loc["=1+1"]
        assert (PERMIT[found.span_start : found.span_end], found.corrected) == ("costs £1,000.50", True)
        row = pd.read_parquet(latest / "labels").set_index("utterance_id").loc["d"]
        assert row.entailment[found.unit_index] == "contradiction"
    assert "you wrote or edited" in clausewise("gc", "--keep", 0, "--out", folder / "store").stdout
    assert "costs £1,000.50" in (first / "review.csv").read_text()


def test_a_bad_correction_stops_the_run_before_any_training(folder):
    save(folder / "fix.csv", as_csv([["question", "quote"], [OWNER, "a bakery"]]))
    message = labels(folder, "--segmenter", "pointer", "--corrections", "fix.csv", command=luigi_error)
    assert all(part in message for part in ("row 2", OWNER, "a bakery"))
    assert not list((folder / "store" / "cache").glob("TrainSegmenter*"))
    assert not (folder / "store" / "latest").exists()


def test_a_users_function_and_a_units_file_are_used(folder):
    save(folder / "mine.py", "def first_word(rule_text, question):\n    return (0, 3) if '=' in question else None\n")
    save(folder / "rules" / "grant.md", GRANT)
    save(folder / "rules" / "permit.txt", PERMIT)
    save(folder / "units.jsonl", clausewise("segment", folder / "rules", "--json", "--segmenter", "sentences").stdout)
    latest = labels(folder, "--functions", "mine:first_word", "--segmenter", "units.jsonl")
    found = pd.read_parquet(latest / "alignments").set_index("question").loc["=1+1"]
    assert {"function": "first_word", "span_start": 0, "span_end": 3} in list(found.votes)
    assert found.span_start == 0
    assert pd.read_parquet(latest / "units").groupby("rule_id").size().to_dict() == {
        rule_id(GRANT): 4,
        rule_id(PERMIT): 1,
    }


def test_editing_any_logs_rule_file_rebuilds(tmp_path):
    def rows(name, column, cell):
        return [["dialogue_id", column, "question"], [name, cell, "Can I?"]]

    for name in "ab":
        save(
            tmp_path / "data" / name / "log.xlsx",
            as_xlsx(rows(f"{name}1", "rule_text", "Rule."), rows(name, "rule_file", "rule.md")),
        )
        save(tmp_path / "data" / name / "rule.md", "Rule.")
    for text in (GRANT, PERMIT):
        save(tmp_path / "data" / "a" / "rule.md", text)
        latest = luigi("IngestSharc", tmp_path / "store", "--data", tmp_path / "data")
        assert set(pd.read_parquet(latest / "utterances").rule_text) == {"Rule.", text}


def test_one_process_sees_an_edit_to_a_module_that_a_users_function_imports(tmp_path):
    file = save(tmp_path / "mine.py", "from edited_helper import VALUE\n")
    for value in (1, 2, 3):
        save(tmp_path / "edited_helper.py", f"VALUE = {value}\n")
        assert Plugin.find(f"{file}:VALUE").load() == value


def test_gold_gives_a_verdict(tmp_path):
    texts = [f"You can get grant {n} if you own a café and you are not a student." for n in range(12)]
    history = [turn(OWNER, "Yes"), turn(STUDENT, "No")]
    save(tmp_path / "data.json", as_lines(record(str(n), text, history=history) for n, text in enumerate(texts)))
    gold = save(
        tmp_path / "gold.csv", as_csv([["question", "quote"], [OWNER, "own a café"], [STUDENT, "not a student"]])
    )
    labels(tmp_path, "--segmenter", "sentences", "--name", "coarse")
    fine = labels(tmp_path, "--name", "fine", "--gold", gold)
    assert json.loads((fine / "metrics.json").read_bytes())["labels"]["separated"] == 100

    def verdict(*names):
        return json.loads(clausewise("diff", *names, "--gold", gold, "--json", "--out", tmp_path / "store").stdout)[
            "verdict"
        ]

    assert [verdict("coarse", "fine"), verdict("fine", "coarse"), verdict("fine", "fine")] == [
        "better",
        "worse",
        "unclear",
    ]


def test_gc_keeps_named_latest_and_recent_runs_whole(tmp_path):
    store, runs = tmp_path / "store", []
    for number, options in enumerate([["--name", "first"], [], [], []]):
        save(tmp_path / "data.json", json.dumps([record(str(number))]))
        runs.append(luigi("IngestSharc", store, "--data", tmp_path / "data.json", *options))
    assert "Would free" in clausewise("gc", "--keep", 2, "--dry-run", "--out", store).stdout
    assert runs[1].exists()
    assert "1 runs and 1 stage outputs" in clausewise("gc", "--keep", 2, "--out", store).stdout
    assert [(folder / "utterances").is_dir() for folder in runs] == [True, False, True, True]
    listed = json.loads(clausewise("runs", "--json", "--out", store).stdout)
    assert [row["names"] for row in listed] == [["first"], [], ["latest"]]
    assert "is not a Clausewise store" in clausewise("gc", "--out", tmp_path, ok=False).stderr


def test_options_come_from_the_command_line_then_the_config_file_then_the_profile(folder):
    save(folder / "luigi.cfg", "[clausewise]\nseed = 7\nname = configured\ndecision-epochs = 2\nskip_invalid = true\n")
    latest = luigi("IngestSharc", "store", "--data", "data.json", "--name", "typed", cwd=folder)
    settings = json.loads((latest / "run.json").read_bytes())["settings"]
    assert (settings["seed"], settings["name"], settings["skip_invalid"]) == (7, "typed", True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--labeler", "best"], "Choose from semantic, combined, edit-distance"),
        (["--decision-epochs", "many"], "--decision-epochs cannot be 'many'"),
        (["--span-accumulation", "5"], "must divide batch_size"),
        (["--segmenter", "nowhere:cut"], "no module 'nowhere'"),
        (["--segmenter", "typo"], "is not pointer, rules"),
        (["--name", "../up"], "cannot name a folder"),
        (["--columns", '{"policy": "Text"}'], "'policy' is none of"),
        (["--data", "absent"], "does not exist"),
        (["--split", "test"], "no test split"),
    ],
)
def test_a_bad_option_gets_one_message(tmp_path, options, message):
    assert message in luigi_error("FullPipeline", tmp_path / "store", *options, cwd=tmp_path)


def test_a_fault_in_a_users_segmenter_names_its_line(folder):
    save(folder / "mine.py", "def cut(text):\n    yield 1 / 0\n")
    message = labels(folder, "--segmenter", "mine:cut", command=luigi_error)
    assert "ZeroDivisionError" in message
    assert "mine.py:2" in message


def test_a_named_scheduler_is_not_overridden(tmp_path):
    script = "import workflow, luigi; print(luigi.interface.core().local_scheduler)"
    assert run([BIN / "python", "-c", script], cwd=tmp_path).stdout == "True\n"
    assert run([BIN / "python", "-c", script, "--scheduler-host", "127.0.0.1"], cwd=tmp_path).stdout == "False\n"


def test_one_process_can_build_again_after_a_change(tmp_path):
    import workflow

    log = save(tmp_path / "log.csv", as_csv(LOG))
    task = workflow.IngestSharc(data=str(log), out=str(tmp_path / "store"))
    assert luigi_library.build([task])
    assert task.complete()
    before = contents(tmp_path / "store" / "latest" / "utterances")
    save(log, as_csv(LOG[:3]))
    assert not task.complete()
    assert luigi_library.build([task])
    assert contents(tmp_path / "store" / "latest" / "utterances") != before
