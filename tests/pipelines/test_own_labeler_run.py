"""A user's labeller, from the command line to a loaded bundle."""

import json
import shutil

import pandas as pd
import pytest
from commands import ROOT, luigi
from records import GRANT, OWNER, save

from clausewise import ClausewiseError
from model import Reader
from pipelines.cli import main
from pipelines.engine.options import declared_by, resolve
from pipelines.sample.dialogues import sample_records

MINE = """
from own_labeler import SharedWords

class Mine(SharedWords):
    def save(self, folder):
        (folder / "model.txt").write_text("weights")

    def load(self, folder, saved):
        self.model = (folder / "model.txt").read_text()
        return self

    def prepare(self, batch):
        self.prepared = {question for _, questions in batch for question in questions}

    def locate(self, rule, question):
        assert self.model == "weights" and question in self.prepared
        return super().locate(rule, question)
"""


def test_the_example_labeller_with_stored_files_goes_all_the_way(tmp_path):
    shutil.copy(ROOT / "examples" / "own_labeler.py", tmp_path)
    mine = f"{save(tmp_path / 'mine.py', MINE)}:Mine"
    records = sample_records(ROOT / "pipelines" / "sample" / "trees.json")
    asked = next(record for record in records if record["history"])
    question = next(iter(asked["history"][0].values()))
    fix = [{"rule_text": asked["rule_text"], "question": question, "quote": "(none)"}]
    options = ["--segmenter", "rules", "--reader", "factored", "--ask-about", "nothing", "--augment", "none"]
    options += ["--labeler", mine, "--corrections", save(tmp_path / "fix.json", json.dumps(fix))]
    latest = luigi("FullPipeline", tmp_path / "store", *options)

    alignments = pd.read_parquet(latest / "alignments")
    assert {vote["function"] for votes in alignments.votes for vote in votes} == {"Mine"}
    assert alignments.span_start.notna().mean() > 0.8
    assert alignments[alignments.corrected].question.tolist() == [question]
    assert json.loads((latest / "stats.json").read_bytes())["labeler"] == "mine:Mine"

    bundle = shutil.copytree(latest / "bundle", tmp_path / "bundle")
    with pytest.raises(ClausewiseError, match="your own labeler, mine:Mine"):
        Reader.load(bundle)
    answer = Reader.load(bundle, labeler=mine).answer(GRANT, "Can I?", history=[(OWNER, True)])
    assert [unit.text for unit in answer.units if unit.settled_by == "turn 1"] == ["* you own a café"]
    # The correction travels in the bundle, and reaches a spelling that the data never had.
    answer = Reader.load(bundle, labeler=mine).answer(asked["rule_text"], "Can I?", history=[(question.upper(), True)])
    assert not any(unit.settled_by == "turn 1" for unit in answer.units)

    dev = save(tmp_path / "dev.json", json.dumps([record for record in records if record["split"] == "dev"]))
    command = ["predict", dev, "--output", tmp_path / "answers.json", "--bundle", bundle, "--labeler", mine]
    assert main(list(map(str, command))) == 0
    predicted, evaluated = (
        {row["utterance_id"]: row["answer"] for row in json.loads(file.read_bytes())}
        for file in (tmp_path / "answers.json", latest / "predictions.json")
    )
    assert predicted == evaluated


@pytest.mark.parametrize("labeler", ["edit-distance", f"{ROOT}/examples/own_labeler.py:SharedWords"])
def test_functions_for_a_labeller_that_takes_none_are_refused_before_any_stage(labeler):
    from workflow import BuildLabels

    with pytest.raises(ClausewiseError, match="Pass --labeler combined"):
        resolve(declared_by(BuildLabels), {"labeler": labeler, "functions": "json:loads"})
