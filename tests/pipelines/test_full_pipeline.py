import json
import shutil

import pandas as pd
import pytest
from commands import ROOT, built, clausewise, contents, luigi, luigi_command, luigi_error, run
from records import GRANT, HEADER, LOG, OWNER, RECORDS, as_csv, save

from clausewise import ClausewiseError
from labeling import Utterance
from model import Reader
from pipelines.sample.dialogues import sample_records

SAMPLE = sample_records(ROOT / "pipelines" / "sample" / "trees.json")
DEV = [record for record in SAMPLE if record["split"] == "dev"]


def read(path):
    return json.loads(path.read_bytes())


def answers(path):
    return {row["utterance_id"]: row["answer"] for row in read(path)}


def test_every_promised_file_is_there_and_fits_the_others(smoke_run):
    for name in ("segmenter", "segmenter_test.jsonl", "review.csv", "report.html", "stats.json", "evaluation.html"):
        assert (smoke_run / name).exists()
    labels, units = (pd.read_parquet(smoke_run / table) for table in ("labels", "units"))
    assert sorted(labels.utterance_id) == sorted(record["utterance_id"] for record in SAMPLE)
    assert sorted(path.name for path in (smoke_run / "labels").iterdir()) == [
        "dev-00000.parquet",
        "train-00000.parquet",
    ]
    texts = dict(zip(labels.rule_id, labels.rule_text, strict=True))
    assert all(texts[unit.rule_id][unit.start : unit.end] == unit.text for unit in units.itertuples())
    assert answers(smoke_run / "predictions.json").keys() == {record["utterance_id"] for record in DEV}
    oracle = answers(smoke_run / "oracle_predictions.json")
    assert oracle.keys() == {record["utterance_id"] for record in DEV if record["answer"].endswith("?")}
    assert all(question.endswith("?") for question in oracle.values())
    metrics = read(smoke_run / "metrics.json")
    assert metrics["segmenter"]["f1"] > metrics["segmenter"]["inner_f1"]
    assert metrics["dev"].keys() >= {
        "macro_accuracy",
        "class_accuracy",
        "entailment_accuracy",
        "bleu_4",
        "oracle_bleu_4",
    }


def test_a_second_run_builds_nothing_even_in_a_moved_store_and_says_that_it_is_the_sample(smoke_store):
    done = run(luigi_command("FullPipeline", smoke_store))
    assert built(smoke_store / "latest") == {}
    assert (smoke_store / "runs" / "smoke" / "labels").resolve().is_relative_to(smoke_store)
    assert all(words in done.stdout for words in ("micro_accuracy", "sample figures", "--data sharc"))


def test_settings_that_change_no_weight_retrain_nothing(smoke_store):
    latest = luigi("Evaluate", smoke_store, "--rephraser-beams", 1, "--span-checkpoint-seconds", 5)
    assert built(latest)["BundleReader"] == "changed: setting rephraser_beams"
    assert not any(task.startswith("Train") for task in built(latest))
    assert (latest / "review.csv").is_file()


def test_a_moved_bundle_predicts_what_evaluate_did_from_the_inputs_alone(smoke_run, tmp_path):
    bundle = shutil.copytree(smoke_run / "bundle", tmp_path / "bundle")
    assert {path.suffix for path in bundle.rglob("*") if path.is_file()} == {".json", ".safetensors", ".md"}
    inputs = [
        {name: r.get(name) for name in ("utterance_id", "rule_text", "question", "scenario", "history")} for r in DEV
    ]
    output = tmp_path / "new" / "answers.json"
    clausewise("predict", save(tmp_path / "in.json", json.dumps(inputs)), "--bundle", bundle, "--output", output)
    assert answers(output) == answers(smoke_run / "predictions.json")
    scored = json.loads(clausewise("score", save(tmp_path / "gold.json", json.dumps(DEV)), output, "--json").stdout)
    assert scored["micro_accuracy"] == read(smoke_run / "metrics.json")["dev"]["micro_accuracy"]


def test_without_dev_a_fresh_store_gets_the_same_training_labels_and_weights(smoke_run, tmp_path):
    train = save(tmp_path / "train.json", json.dumps([record for record in SAMPLE if record["split"] == "train"]))
    again = luigi("TrainDecision", tmp_path / "store", "--data", train, "--edu-corpus", "sample")
    for path in ("labels/train-00000.parquet", "segmenter/weights.safetensors", "decision/weights.safetensors"):
        assert (again / path).read_bytes() == (smoke_run / path).read_bytes()


def test_the_factored_reader_explains_itself_and_asks_about_what_is_open(smoke_store, tmp_path):
    kinds = "history_order,bullet_order,retold,unrelated_scenario"
    latest = luigi("Evaluate", smoke_store, "--reader", "factored", "--augment", kinds, "--segmenter", "rules")
    augmented, labels = (pd.read_parquet(latest / table) for table in ("augmented", "labels"))
    assert set(augmented.augmentation) == set(kinds.split(","))
    assert set(augmented.tree_id) <= set(labels[(labels.split == "train") & ~labels.tuning].tree_id)
    assert read(latest / "metrics.json")["dev"]["micro_accuracy"] > 50

    utterance = Utterance(GRANT, "Can I get the grant?", history=[(OWNER, True)])
    (answer,) = Reader.load(latest / "bundle").answer_many([utterance], always_ask=True)
    assert answer.units[2][2:] == (
        "* you own a café",
        "entailment",
        pytest.approx(1, abs=0.2),
        "turn 1",
        f"{OWNER} Yes",
    )
    assert [reason.quote for reason in answer.reasons] == ["* you own a café"]
    assert 2 in answer.logic.conditions
    assert "café" not in GRANT[slice(*answer.span)]

    typed = "Can I get the grant?\n\nperhaps\n" + "yes\n" * 9
    shown = clausewise(
        "ask", "--bundle", latest / "bundle", "--rule", save(tmp_path / "rule.md", GRANT), input=typed
    ).stdout
    assert all(words in shown for words in ("neutral", "* you own a café", "Logic:", "Asking about:", "Answer:"))


def test_a_log_with_no_splits_and_a_users_segmenter_goes_all_the_way(tmp_path):
    trees = [r for r in SAMPLE if r["answer"] in ("Yes", "No") and not r["scenario"]][:40]
    rows = [
        [r["utterance_id"], r["rule_text"], r["question"], "", *t.values(), r["answer"]]
        for r in trees
        for t in r["history"]
    ]
    save(tmp_path / "log.csv", as_csv([HEADER, *rows]))
    save(tmp_path / "mine.py", "import re\n\ndef cut(text):\n    return [m.span() for m in re.finditer('.+', text)]\n")
    options = ("--data", "log.csv", "--segmenter", "mine:cut", "--reader", "factored")
    assert "were held out as dev" in run(luigi_command("FullPipeline", "store", *options), cwd=tmp_path).stdout
    labels = pd.read_parquet(tmp_path / "store" / "latest" / "labels")
    assert set(labels.split) == {"train", "dev"}
    assert labels.groupby("rule_id").split.nunique().max() == 1

    bundle = tmp_path / "store" / "latest" / "bundle"
    with pytest.raises(ClausewiseError, match="your own segmenter, mine:cut"):
        Reader.load(bundle)
    assert len(Reader.load(bundle, segmenter=lambda text: [(0, len(text))]).answer(GRANT, "Can I?").units) == 1


def test_too_little_data_says_what_is_missing(tmp_path):
    def refusal(name, content):
        return luigi_error(
            "FullPipeline", tmp_path / "store", "--data", save(tmp_path / name, content), "--segmenter", "rules"
        )

    assert "at least 2 rule texts; there are 1" in refusal("log.csv", as_csv(LOG[:3]))
    assert "Too little data to train on: the train split has" in refusal("few.json", json.dumps(RECORDS))


def test_a_trained_segmenters_path_gives_the_same_units_and_so_nothing_after_them(smoke_store):
    latest = luigi("BuildLabels", smoke_store, "--segmenter", smoke_store / "latest" / "segmenter")
    assert built(latest) == {}
    assert not (latest / "decision").exists()
    assert contents(latest / "units") == contents(smoke_store / "runs" / "smoke" / "units")


@pytest.mark.parametrize("part", [".", "segmenter", "span"])
def test_a_newer_format_is_refused_by_name(smoke_run, tmp_path, part):
    bundle = shutil.copytree(smoke_run / "bundle", tmp_path / "bundle")
    description = bundle / part / "clausewise.json"
    save(description, json.dumps({**read(description), "format_version": 99}))
    with pytest.raises(ClausewiseError, match="format version 99"):
        Reader.load(bundle)


def test_a_bundle_that_names_code_never_runs_it(smoke_run, tmp_path):
    bundle = shutil.copytree(smoke_run / "bundle", tmp_path / "bundle")
    save(bundle / "span" / "custom.py", f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    custom = {"model_type": "custom", "auto_map": {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"}}
    save(bundle / "span" / "config.json", json.dumps({**read(bundle / "span" / "config.json"), **custom}))
    for part in (bundle / "span", bundle):  # Whoever adds the code can remove the digests too.
        description = read(part / "clausewise.json")
        del description["digests"]
        save(part / "clausewise.json", json.dumps(description))
    with pytest.raises(ClausewiseError, match="span extractor"):
        Reader.load(bundle)
    assert not (tmp_path / "ran").exists()


def test_long_input_is_windowed_and_what_is_over_a_limit_is_refused_by_name(smoke_run):
    reader, text = Reader.load(smoke_run / "bundle"), "You must live here. " * 300 + "word " * 700
    (answer,) = reader.answer_many([Utterance(text, "Can I apply?")], always_ask=True)
    assert answer.units[-1].end == len(text.rstrip())
    assert answer.follow_up
    longest = Utterance(
        GRANT, "Can I? " * 285, "I live here." * 1_666, [("Do you rent?", True)] * 200, utterance_id="u1"
    )
    assert reader.answer_many([longest], always_ask=True)[0].follow_up
    for excess, limit in (
        ({"rule_text": "a" * 200_001}, "200,000"),
        ({"question": "a" * 2_001}, "2,000"),
        ({"scenario": "a" * 20_001}, "20,000"),
        ({"history": [("Do you?", True)] * 201}, "200"),
        ({"history": [("a" * 2_001, True)]}, "2,000"),
    ):
        with pytest.raises(ClausewiseError, match=rf"utterance 'u1'.*over the limit of {limit}\."):
            reader.answer_many([longest._replace(**excess)])


def test_a_bundle_carries_a_stated_relation_and_says_which_releases_can_read_it(smoke_store, tmp_path):
    asked = pd.read_parquet(smoke_store / "runs" / "smoke" / "alignments").dropna(subset="span_start").iloc[0]
    spans = [[int(asked.span_start), int(asked.span_end)]]
    fix = save(
        tmp_path / "fix.json", json.dumps([{**asked[["rule_id", "question"]], "spans": spans, "relation": "same"}])
    )
    bundle = luigi("Evaluate", smoke_store, "--corrections", fix) / "bundle"
    assert read(bundle / "clausewise.json")["format_version"] == 4
    assert read(bundle / "corrections.json")[asked.rule_id][asked.question] == [spans, None, "same"]
    assert Reader.load(bundle, device="cpu").answer(DEV[0]["rule_text"], DEV[0]["question"]).text
