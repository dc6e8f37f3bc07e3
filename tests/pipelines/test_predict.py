"""`clausewise predict` on files with bad rows."""

import json

import pytest
from records import LOG, STUDENT, as_csv, as_lines, record, save

from clausewise import ClausewiseError
from model import Reader
from pipelines.cli import main


@pytest.fixture
def predict(smoke_run, tmp_path, capsys):
    def predicted(name, content, *options):
        output = tmp_path / "answers.json"
        data = save(tmp_path / name, content)
        status = main(["predict", str(data), "--bundle", str(smoke_run / "bundle"), "--output", str(output), *options])
        answers = {row["utterance_id"]: row["answer"] for row in json.loads(output.read_bytes())}
        return status, answers, capsys.readouterr().err

    return predicted


def test_the_good_rows_are_written_and_the_bad_ones_named(predict, monkeypatch):
    good = [record("a"), record("b", scenario="I own a café.", answer="Maybe")]
    status, expected, _ = predict("a.txt", as_lines(good), "--format", "json")
    assert (status, list(expected)) == (0, ["a", "b"])
    answer_many = Reader.answer_many

    def refusing(reader, utterances):
        if any(utterance.scenario == "Too long." for utterance in utterances):
            raise ClausewiseError("The scenario is too long.")
        return answer_many(reader, utterances)

    monkeypatch.setattr(Reader, "answer_many", refusing)
    bad = [record("x", scenario="Too long."), record("y", question=""), record("a", scenario="Other.")]
    content = as_lines([good[0], *bad, good[1]]) + '{"cut": '
    for options, expected_status in (((), 1), (("--skip-invalid",), 0)):
        status, answers, messages = predict("a.jsonl", content, *options)
        assert (status, answers) == (expected_status, expected)
        for place in ("utterance 'x': The scenario", "line 3: field 'question'", "line 4: the id 'a'", "line 6: the"):
            assert place in messages

    status, answers, messages = predict("a.jsonl", as_lines(bad[:2]), "--skip-invalid")
    assert (status, answers) == (1, expected), "the earlier file stays"
    assert "No row could be answered" in messages


def test_a_bad_row_shifts_no_id_and_the_same_file_can_be_scored(predict, tmp_path, capsys):
    content = as_lines([record(None), record(None, question=""), record(None)])
    assert list(predict("a.jsonl", content)[1]) == ["train#1", "train#3"]
    assert main(["score", str(tmp_path / "a.jsonl"), str(tmp_path / "answers.json"), "--skip-invalid"]) == 0
    assert "no prediction" not in capsys.readouterr().err
    _, answers, messages = predict("a.csv", as_csv(LOG).replace(f"{STUDENT},No", f"{STUDENT},Dunno"))
    assert "Left out" not in messages
    assert "left unread, and out of their histories: unsure (1)" in messages
    assert list(answers) == list(predict("a.csv", as_csv(LOG))[1])
