"""`Reader.answer`, `predict` and `ask` take replies in people's own words."""

import io
import json

import pytest
from chat_server import chat_server
from records import GRANT, OWNER, as_lines, record, save, turn
from rulebooks import OFFLINE

from labeling import Utterance
from labeling.records import Reading, Reply
from model import Answer, Reader, Verdict
from pipelines.cli.main import main


@pytest.fixture(scope="module")
def bundle(smoke_run):
    return smoke_run / "bundle"


@pytest.fixture(scope="module")
def reader(bundle):
    return Reader.load(bundle, device="cpu")


def test_a_reader_takes_words(reader):
    def answer(reply):
        found = reader.answer(GRANT, "Can I apply?", history=[(OWNER, reply)])
        return found.text, found.probability, [unit.state for unit in found.units]

    assert answer("No") == answer("afraid not") == answer(False) != answer("I sure do") == answer(True)
    assert not reader.evidence.has_models


@pytest.fixture(params=["bundle", "rulebook", "chat"])
def any_reader(request, reader, tmp_path):
    if request.param == "chat":
        with chat_server(lambda *_: OWNER) as server:
            yield Reader.from_chat(server.url, "parrot", entailment_model="none")
    elif request.param == "rulebook":
        condition = {"id": "a", "quote": "own a café", "question": OWNER}
        rule = {"rule_text": GRANT, "question": "Can I apply?", "conditions": [condition], "logic": "a"}
        yield Reader.from_rulebook(save(tmp_path / "rules.jsonl", json.dumps(rule)), **OFFLINE)
    else:
        yield reader


def test_every_reader_leaves_an_unread_reply_open_and_says_why(any_reader):
    said = {None: "unsure", "no idea": "unsure", "purple monkey": "not understood", "…": "no words"}
    plain = Utterance(GRANT, "Can I apply?")
    utterances = [plain._replace(history=[(OWNER, words)]) for words in said]
    utterances.append(plain.with_turns([Reply(OWNER, "Yes", None, Reading.TWO_QUESTIONS)]))
    expected = [*said.items(), ("Yes", "two questions in one message")]
    *answers, read = any_reader.answer_many([*utterances, plain._replace(history=[(OWNER, "yes")])])
    for answer, (words, reading) in zip(answers, expected, strict=True):
        assert answer.to_dict()["unread"] == [{"turn": 1, "question": OWNER, "words": words or "", "reading": reading}]
        assert answer.decision not in ("yes", "no") and answer.follow_up != OWNER and not answer.reasons
    assert not read.unread


def test_a_trained_reader_gives_no_verdict_that_hangs_on_an_unread_reply(reader, monkeypatch):
    monkeypatch.setattr(reader._decider, "decide", lambda cases: [Verdict("yes")] * len(cases))
    text, turns = "You can join if you rent a flat {} you keep bees.", [("Do you rent a flat?", None)]
    turns.append(("Do you keep bees?", True))
    needs_both, needs_one = (reader.answer(text.format(word), "Can I join?", history=turns) for word in ("and", "or"))
    assert (needs_both.decision, needs_one.decision) == ("inquire", "yes")
    assert needs_one.probability < 1


def test_predict_reads_transcripts_and_counts_unread_replies(reader, bundle, tmp_path, monkeypatch, capsys):
    said = [("user", "Can I apply?"), ("assistant", OWNER), ("user", "yep")]
    chat = {"dialogue_id": "a", "rule_text": GRANT, "messages": [{"role": r, "content": text} for r, text in said]}
    data = save(tmp_path / "a.jsonl", as_lines([chat, record("b", history=[turn(OWNER, "I don't know")])]))
    histories, decide = {}, reader._decider.decide

    def watched(cases):
        histories.update((case.utterance.utterance_id, list(case.history)) for case in cases)
        return decide(cases)

    monkeypatch.setattr(Reader, "load", lambda *_, **__: reader)
    monkeypatch.setattr(reader._decider, "decide", watched)
    assert main(["predict", str(data), "--bundle", str(bundle), "--output", str(tmp_path / "out.json")]) == 0
    assert histories == {"a-0": [], "a-1": [(OWNER, True)], "b": []}
    assert len(json.loads((tmp_path / "out.json").read_bytes())) == 3
    assert "left unread, and out of their histories: unsure (1)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "passed", "shown"),
    [
        ("\nhmm\n1\n", "1", ["(no words). Put it another way", "(not understood)", "Taken as no."]),
        ("not sure\n", "not sure", ["left open (unsure)"]),
        ("banana\n" * 50, "banana", ["left open (not understood)"]),
    ],
)
def test_ask_gives_a_reply_that_is_not_understood_a_few_tries(
    reader, bundle, tmp_path, monkeypatch, capsys, typed, passed, shown
):
    def answer(text, question, scenario, history, facts):
        if not history:
            return Answer("inquire", 1.0, [], follow_up="Do you have more than 2 children?")
        assert history[0][1] == passed
        return Answer("no", 1.0, [])

    monkeypatch.setattr(Reader, "load", lambda *_, **__: reader)
    monkeypatch.setattr(reader, "answer", answer)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    rule = save(tmp_path / "rule.md", GRANT)
    assert main(["ask", "--rule", str(rule), "--question", "Can I?", "--bundle", str(bundle)]) == 0
    printed = capsys.readouterr().out
    assert all(words in printed for words in (*shown, "Answer: No"))


@pytest.mark.parametrize("reply", [True, False, None, "purple monkey"])
def test_a_reader_that_always_inquires_asks_nothing_twice_and_ends(reader, monkeypatch, reply):
    monkeypatch.setattr(reader._decider, "decide", lambda cases: ["inquire"] * len(cases))
    history = []
    while (answer := reader.answer(GRANT, "Can I apply?", history=history)).follow_up:
        assert answer.follow_up not in dict(history)
        assert len(history) < 2 * len(reader.units(GRANT))
        history.append((answer.follow_up, reply))
    assert history
    assert answer.text.startswith("It depends on “")
