"""`Reader.answer`, `predict` and `ask` take replies in people's own words."""

import io
import json

import pytest
from records import GRANT, OWNER, as_lines, record, save, turn

from clausewise import ClausewiseError
from model import Answer, Reader
from pipelines.cli.main import main


@pytest.fixture(scope="module")
def bundle(smoke_run):
    return smoke_run / "bundle"


@pytest.fixture(scope="module")
def reader(bundle):
    return Reader.load(bundle, device="cpu")


def test_a_reader_takes_words_and_refuses_those_that_it_cannot_read(reader):
    def answer(reply):
        return reader.answer(GRANT, "Can I apply?", history=[(OWNER, reply)])

    assert answer("No") == answer("afraid not") == answer(False) != answer("I sure do") == answer(True)
    assert not reader.evidence.has_models
    with pytest.raises(ClausewiseError, match=r"'no idea' to 'Do you own a café\?' cannot be read .*\(unsure\)"):
        answer("no idea")


def test_predict_reads_transcripts_and_counts_unread_replies(reader, bundle, tmp_path, monkeypatch, capsys):
    said = [("user", "Can I apply?"), ("assistant", OWNER), ("user", "yep")]
    chat = {"dialogue_id": "a", "rule_text": GRANT, "messages": [{"role": r, "content": text} for r, text in said]}
    data = save(tmp_path / "a.jsonl", as_lines([chat, record("b", history=[turn(OWNER, "I don't know")])]))
    histories, answer_many = {}, reader.answer_many

    def watched(utterances):
        histories.update((utterance.utterance_id, list(utterance.history)) for utterance in utterances)
        return answer_many(utterances)

    monkeypatch.setattr(Reader, "load", lambda *_, **__: reader)
    monkeypatch.setattr(reader, "answer_many", watched)
    assert main(["predict", str(data), "--bundle", str(bundle), "--output", str(tmp_path / "out.json")]) == 0
    assert histories == {"a-0": [], "a-1": [(OWNER, True)], "b": []}
    assert len(json.loads((tmp_path / "out.json").read_bytes())) == 3
    assert "left unread, and out of their histories: unsure (1)" in capsys.readouterr().err


def test_ask_asks_again_until_it_can_read_the_reply(reader, bundle, tmp_path, monkeypatch, capsys):
    def answer(text, question, scenario, history):
        if not history:
            return Answer("inquire", 1.0, [], follow_up="Do you have more than 2 children?")
        return Answer("yes" if history[0][1] else "no", 1.0, [])

    monkeypatch.setattr(Reader, "load", lambda *_, **__: reader)
    monkeypatch.setattr(reader, "answer", answer)
    monkeypatch.setattr("sys.stdin", io.StringIO("not sure\n\n1\n"))
    rule = save(tmp_path / "rule.md", GRANT)
    assert main(["ask", "--rule", str(rule), "--question", "Can I?", "--bundle", str(bundle)]) == 0
    shown = capsys.readouterr().out
    assert all(words in shown for words in ("(unsure)", "(no words)", "Taken as no.", "Answer: No"))


@pytest.mark.parametrize("reply", [True, False])
def test_a_reader_that_always_inquires_asks_nothing_twice_and_ends(reader, monkeypatch, reply):
    monkeypatch.setattr(reader._decider, "decide", lambda cases: ["inquire"] * len(cases))
    history = []
    while (answer := reader.answer(GRANT, "Can I apply?", history=history)).follow_up:
        assert answer.follow_up not in dict(history)
        assert len(history) < 2 * len(reader.units(GRANT))
        history.append((answer.follow_up, reply))
    assert history
    assert answer.text.startswith("It depends on “")
