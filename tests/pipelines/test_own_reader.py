"""A user's reader goes through the tasks and commands, from a folder outside the package."""

import json
import shutil

import pytest
from commands import ROOT, built, luigi, luigi_error
from luigi import build
from records import GRANT, save

import workflow
from clausewise import ClausewiseError
from model import Reader, Verdict
from pipelines.cli import main
from pipelines.sample.dialogues import sample_records

ASKER = """
import json
from model import Verdict

class Asker:
    @classmethod
    def train(cls, rows, folder, job):
        seen = [sorted({str(row[name]) for row in rows}) for name in ("split", "augmentation")]
        (folder / "seen.json").write_text(json.dumps([*seen, job.seed]))

    @classmethod
    def load(cls, folder, runtime):
        return cls()

    def decide(self, cases):
        return [
            Verdict("yes" if case.history else "inquire", units=["neutral"] * len(case.units), follow_up="Are you ill?")
            for case in cases
        ]
"""


def read(path):
    return json.loads(path.read_bytes())


def test_the_example_is_trained_scored_reported_and_predicts(smoke_store, tmp_path, monkeypatch, capsys):
    shutil.copy(ROOT / "examples" / "own_reader.py", tmp_path)
    latest = luigi("Evaluate", smoke_store, "--reader", "own_reader:BoostedReader", cwd=tmp_path)
    assert [task for task in built(latest) if task.startswith("Train")] == ["TrainReader"]
    metrics = read(latest / "metrics.json")["dev"]
    commonest_share = 100 * max(map(sum, metrics["confusion"])) / sum(map(sum, metrics["confusion"]))
    assert metrics["micro_accuracy"] > commonest_share + 10
    assert metrics["entailment_accuracy"] is None
    assert f"{metrics['micro_accuracy']:.2f}%" in (latest / "evaluation.html").read_text()
    questions = {row["answer"] for row in read(latest / "predictions.json")} - {"Yes", "No", "Irrelevant"}
    assert questions and all(question.endswith("?") for question in questions)
    assert not list((latest / "bundle").rglob("*.py"))

    monkeypatch.chdir(tmp_path)
    dev = [row for row in sample_records(ROOT / "pipelines" / "sample" / "trees.json") if row["split"] == "dev"]
    save(tmp_path / "dev.json", json.dumps(dev))
    predict = ["predict", "dev.json", "--bundle", str(latest / "bundle"), "--output", "answers.json"]
    assert main(predict) == 1
    assert "your own reader, own_reader:BoostedReader" in capsys.readouterr().err
    assert main([*predict, "--reader", "own_reader:BoostedReader"]) == 0
    assert "Warning" not in capsys.readouterr().err
    predicted, evaluated = (
        {row["utterance_id"]: row["answer"] for row in read(path)}
        for path in (tmp_path / "answers.json", latest / "predictions.json")
    )
    assert predicted == evaluated

    class Mixed:
        load = classmethod(lambda cls, folder, runtime: cls())

        def decide(self, cases):
            verdicts = {"Own?": Verdict("inquire", follow_up="Is it?"), "Span?": Verdict("inquire", span=(2, 6))}
            return [verdicts[case.question] for case in cases]

    reader = Reader.load(latest / "bundle", reader=Mixed)
    assert reader.answer(GRANT, "Own?").text == "Is it?"
    assert reader.answer(GRANT, "Span?").span == (2, 6)


def test_a_readers_questions_and_states_are_scored_and_an_edit_retrains_it(smoke_store, tmp_path, monkeypatch, capsys):
    save(tmp_path / "asker.py", ASKER)
    monkeypatch.chdir(tmp_path)
    options = {"reader": "asker:Asker", "ask_about": "nothing", "augment": "history_order"}
    assert build([workflow.Evaluate(out=str(smoke_store), profile="smoke", **options)], local_scheduler=True)
    latest = (smoke_store / "latest").resolve()
    assert read(latest / "bundle" / "reader" / "seen.json") == [["train"], ["None", "history_order"], 0]
    assert {row["answer"] for row in read(latest / "predictions.json")} == {"Yes", "Are you ill?"}
    metrics = read(latest / "metrics.json")["dev"]
    assert all(metrics[name] > 0 for name in ("bleu_1", "oracle_bleu_1", "entailment_accuracy"))

    monkeypatch.setattr("builtins.input", lambda prompt: "yes")
    ask = ["ask", "--bundle", str(latest / "bundle"), "--rule", str(save(tmp_path / "rule.md", GRANT))]
    assert main([*ask, "--question", "Can I?", "--reader", "asker:Asker"]) == 0
    shown = capsys.readouterr().out
    assert "Are you ill?" in shown and "Answer: Yes" in shown

    save(tmp_path / "asker.py", ASKER.replace("job.seed", "job.sead"))
    error = luigi_error(
        "TrainDecision", smoke_store, "--reader", "asker:Asker", "--augment", "history_order", cwd=tmp_path
    )
    assert "asker:Asker raised AttributeError" in error and "asker.py:9" in error


def test_a_bundle_never_chooses_a_users_code_and_a_built_in_takes_none(smoke_run, tmp_path, monkeypatch):
    with pytest.raises(ClausewiseError, match="built-in reader discern"):
        Reader.load(smoke_run / "bundle", reader=object)
    bundle = shutil.copytree(smoke_run / "bundle", tmp_path / "bundle")
    save(bundle / "clausewise.json", json.dumps({**read(bundle / "clausewise.json"), "reader": "named:Reader"}))
    save(tmp_path / "named.py", "open('ran', 'w').close()\n")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ClausewiseError, match="named:Reader"):
        Reader.load(bundle)
    assert not (tmp_path / "ran").exists()
