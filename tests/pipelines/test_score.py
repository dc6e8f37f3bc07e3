"""`clausewise score` on answers as people write them."""

import json

import pytest
from records import save

from pipelines.cli import main

OFFICIAL = ["Yes", "No", "Irrelevant", "Are you over 60?", "Yes?"]


@pytest.fixture
def score(tmp_path, capsys):
    def scored(gold, predicted):
        files = [
            save(tmp_path / name, json.dumps([{"utterance_id": n, "answer": text} for n, text in enumerate(answers)]))
            for name, answers in (("gold.json", gold), ("predicted.json", predicted))
        ]
        assert main(["score", *map(str, files), "--json"]) == 0
        output = capsys.readouterr()
        return json.loads(output.out), output.err

    return scored


def test_other_spellings_of_a_decision_give_the_official_files_figures(score):
    figures, warnings = score(OFFICIAL, ["yes", "NO", *OFFICIAL[2:]])
    assert (figures["micro_accuracy"], figures["confusion"][2][2], warnings) == (100, 2, "")
    for spelled in ([True, False, "irrelevant."], ["Yes.", "No!", " Irrelevant"], [1, "n", "Irrelevant."]):
        for sides in ((spelled + OFFICIAL[3:], OFFICIAL), (OFFICIAL, spelled + OFFICIAL[3:])):
            respelled, warnings = score(*sides)
            assert respelled == figures
            assert "3 of 5 answers" in warnings


def test_what_is_not_understood_is_named_and_counts_as_a_question(score):
    figures, warnings = score(OFFICIAL, ["Yes, you can", None, "Irrelevant", "More", "Is it so", "No"])
    assert [row[2] for row in figures["confusion"]] == [1, 1, 2, 0]
    assert "2 of 6 answers, such as 'Yes, you can' for '0', were not understood" in warnings
    assert "1 of 6 predictions have no gold answer, such as '5'" in warnings
