import json
import sys

import pandas as pd
import pytest
from commands import contents, luigi, run

from labeling.quality.analysis import analyse_functions
from pipelines.report import explorer, frames, labeler_figures
from pipelines.report.page import state_letters
from pipelines.report.rule_texts import Tables, rule_texts
from pipelines.steps.label.report import Origin, PersonsFiles, write_dataset_report

GRANT = "You can get the grant if:\n* you are a student\n* you live in Wales"
PERMIT = "You need a permit if you sell food."
PASS = "You get a pass if you are over 60."
STUDENT, WALES, FOOD = "Are you a student?", "Do you live in Wales?", "Do you sell food?"
INGESTION = {"repairs": {}, "rows_read": 12, "rows_rejected": 0, "passed_over": {}, "replies": None}


def record(split, text, answer, history=(), page="a", **more):
    turns = [{"follow_up_question": question, "follow_up_answer": said} for question, said in history]
    fields = {"snippet": text, "question": "Does it apply?", "history": turns, "answer": answer}
    return {"split": split, "source_url": f"page-{page}", **fields, **more}


RECORDS = [
    record("train", GRANT, STUDENT),
    record("train", GRANT, WALES),
    record("train", GRANT, "No", [(STUDENT, "No")]),
    record("train", GRANT, "No", [(STUDENT, "No")]),
    record("train", GRANT, "No", [(STUDENT, "Yes"), (WALES, "No")]),
    record("train", GRANT, "Yes", [(STUDENT, "Yes"), (WALES, "Yes")]),
    record("train", PERMIT, "No", [(FOOD, "Yes"), (FOOD, "No")], "b", scenario="I have a stall."),
    record("dev", PERMIT, "Yes", [(FOOD, "yes")], "b"),
    record("dev", PERMIT, "No", [(FOOD, "Yes")], "b"),
    record("dev", PASS, "Do you own a llama?"),
    record("dev", PASS, "No", [("Are you over 60?", "No")]),
    record("test", PASS, "", page="c"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("figures")
    gold = [{"question": STUDENT, "quote": "a student"}, {"question": WALES, "quote": "get the grant"}]
    for name, rows in (("data", RECORDS), ("gold", gold)):
        (root / f"{name}.json").write_text(json.dumps(rows))
    options = "--segmenter", "rules", "--data", root / "data.json", "--gold", root / "gold.json"
    return luigi("DatasetReport", root / "store", *options)


@pytest.fixture(scope="module")
def stats(folder):
    return json.loads((folder / "stats.json").read_bytes(), parse_constant=pytest.fail)


def tables(folder):
    return Tables(*(folder / name for name in Tables._fields))


def rebuild(folder, out, is_sample=False):
    out.mkdir(exist_ok=True)
    origin = Origin("combined", "as-written", {}, is_sample, False, INGESTION, "data")
    notes = write_dataset_report(out, tables(folder), PersonsFiles(gold=folder / "gold.json"), origin)["notes"]
    return json.loads((out / "stats.json").read_bytes()), (out / "report.html").read_text(encoding="utf-8"), notes


def test_counts_by_split(stats):
    train, dev = stats["train"], stats["dev"]
    assert [stats[split]["utterances"] for split in ("train", "dev", "test", "total")] == [7, 4, 1, 12]
    assert [stats[split]["rule_texts"] for split in ("train", "dev", "test", "total")] == [2, 2, 1, 3]
    assert train["decisions"] == {"yes": 1, "no": 4, "inquire": 2, "irrelevant": 0}
    assert stats["test"]["decisions"]["unlabelled"] == 1
    assert train["history_length"] == {"0": 2, "1": 2, "2": 3, "3": 0, "4": 0, "5": 0, "6+": 0}
    assert train["scenarios"] == {"none": 6, "with_evidence": 0, "without_evidence": 1}
    assert train["layouts"] == {"bulleted": 1, "inline": 1}
    assert train["logical_types"] == {"simple": 0, "disjunction": 0, "conjunction": 6, "other": 0, "unknown": 1}
    assert (train["conflicts"], train["abstentions"], dev["conflicts"], dev["abstentions"]) == (1, 0, 0, 1)
    assert sum(dev["confidence"].values()) == sum(dev["distance"].values()) == dev["questions"] - 1
    assert stats["ingestion"]["repairs"] == {"turn's answer respelled": 1}


def test_entailment_counts_are_the_stored_labels(folder, stats):
    labels = pd.read_parquet(folder / "labels").query("split == 'train'")
    assert stats["train"]["entailment"] == labels["entailment"].explode().fillna("unknown").value_counts().to_dict()


def test_warnings(folder, tmp_path):
    stats, page, notes = rebuild(folder, tmp_path)
    assert stats["warnings"] == {
        "shared_rule_texts": 2,
        "shared_sources": 2,
        "duplicates": 1,
        "different_decisions": 1,
        "different_follow_ups": 1,
    }
    assert "2 rule texts shared between splits" in page
    assert "Warning in report.html: 1 duplicate utterance." in notes


def test_shortcuts_are_fitted_on_train(stats):
    expected = {"majority_class": "no", "majority": 50.0, "last_answer": 50.0, "last_answer_when_final": 66.67}
    assert stats["dev"]["shortcuts"] == expected
    assert stats["test"]["shortcuts"] is None


def test_label_quality_is_that_of_metrics_json(folder, stats):
    measured = json.loads((folder / "metrics.json").read_bytes())["labels"]
    assert stats["train"]["label_quality"] == {"questions": 2, **measured}
    assert measured["right_unit"] == stats["train"]["functions"]["rare_stems"]["accuracy"] == 50
    assert stats["dev"]["label_quality"] is None
    assert stats["train"]["accuracy_by_confidence"][0]["accuracy"] == measured["right_unit"]


def test_function_shares_are_those_of_the_split(folder, stats):
    asked = pd.read_parquet(folder / "alignments").query("question not in [@STUDENT, @WALES]")
    reported = pd.DataFrame(stats["dev"]["functions"], dtype=float).T.rename_axis("function")
    pd.testing.assert_frame_equal(reported, 100 * analyse_functions(asked), atol=0.01)


def test_output_does_not_depend_on_place_or_batch_size(folder, tmp_path, monkeypatch):
    rebuild(folder, tmp_path / "whole")
    monkeypatch.setattr(frames, "_CHUNK", 1)
    monkeypatch.setattr(labeler_figures, "_BATCH", 2)
    rebuild(folder, tmp_path / "batched")
    assert contents(tmp_path / "whole") == contents(tmp_path / "batched")


def test_a_dialogues_last_step_is_its_stored_label(folder):
    rules = explorer.explorer_rules(rule_texts(tables(folder), "as-written"), {}, len(RECORDS))
    last = {packed[0]: rule["strings"][packed[5][-1]] for rule in rules for packed in rule["dialogues"]}
    labels = pd.read_parquet(folder / "labels").set_index("utterance_id")["entailment"]
    assert last == labels.map(state_letters).to_dict()


@pytest.mark.parametrize("limit", ["MOST_UTTERANCES", "MOST_CHARACTERS"])
def test_beyond_a_limit_only_the_explorer_is_sampled(folder, tmp_path, monkeypatch, limit):
    whole, page, _ = rebuild(folder, tmp_path)
    assert "holds a sample" not in page
    monkeypatch.setattr(explorer, limit, 7)
    sampled, page, notes = rebuild(folder, tmp_path)
    assert 0 < sampled["explorer"]["utterances"] <= 7
    assert "holds a sample" in page and "holds a sample" in notes[-1]
    assert {**sampled, "explorer": None} == {**whole, "explorer": None}


@pytest.mark.parametrize("is_sample", [True, False])
def test_the_page_says_when_the_data_is_the_sample(folder, tmp_path, is_sample):
    assert ("model-written sample" in rebuild(folder, tmp_path, is_sample)[1]) == is_sample


def test_reports_load_no_torch():
    code = "import sys, pipelines.steps.label.report, pipelines.steps.evaluate.report; print('torch' in sys.modules)"
    assert run([sys.executable, "-c", code]).stdout.strip() == "False"
