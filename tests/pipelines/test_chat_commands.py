import json
import threading

import luigi as scheduler
import pandas as pd
import pytest
import yaml
from chat_server import chat_server, error, in_turn
from commands import built, clausewise, contents, luigi, luigi_command, luigi_error, start, wait_for
from records import GRANT, OWNER, record, save, turn

import workflow

KEY = "sk-only-for-this-test"


@pytest.fixture
def data(tmp_path):
    hidden = {"split": "dev", "evidence": [turn("Is this evidence?", "Yes")]}
    records = [record(f"secret-{n}", answer="Yes" if n else OWNER, scenario=f"I am {n}.", **hidden) for n in range(8)]
    return save(tmp_path / "data.json", json.dumps(records))


def test_a_killed_run_pays_for_nothing_twice_and_stores_no_key(tmp_path, data, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    killed, store = threading.Event(), tmp_path / "store"

    def respond(request):
        if len(server.requests) > 3:
            killed.wait()
        return f"Hello, {KEY}" if "I am 7." in request["prompt"] else "Yes"

    with chat_server(respond) as server:
        options = "--data", data, "--reader", "chat", "--chat-workers", 1, *server.options
        process = start(luigi_command("Evaluate", store, *options))
        wait_for(lambda: len(server.requests) == 4, process)
        process.kill()
        process.communicate()
        killed.set()
        folder = luigi("Evaluate", store, *options)
    assert len(server.requests) == 9, "only the request that was in flight is sent again"
    assert {request["key"] for request in server.requests} == {f"Bearer {KEY}"}
    assert not any(word in request["prompt"] for request in server.requests for word in ("secret", "evidence"))
    assert not any(KEY.encode() in content for content in contents(store).values())
    assert not any(task.startswith("Train") for task in built(folder))
    metrics = json.loads((folder / "metrics.json").read_bytes())
    assert metrics["dev"]["micro_accuracy"] == 75
    assert [metrics["chat"][name] for name in ("replies", "prompt_tokens", "unreadable")] == [8, 80, 1]
    assert (folder / "evaluation.html").is_file()


def test_the_next_run_asks_again_for_a_refused_row_alone(tmp_path, data):
    def evaluate(name):
        chat = {"reader": "chat", "chat_url": server.url, "chat_model": "parrot"}
        task = workflow.Evaluate(out=str(tmp_path / "store"), profile="smoke", data=str(data), name=name, **chat)
        assert scheduler.build([task]) and task.complete()
        metrics = json.loads((tmp_path / "store" / "latest" / "metrics.json").read_bytes())
        return metrics["chat"]["unreadable"], len(server.requests)

    with chat_server(in_turn(error(400, "Invalid prompt"), "Yes")) as server:
        assert [evaluate(name) for name in "abc"] == [(1, 8), (0, 9), (0, 9)]


def test_nothing_is_sent_unless_asked_for(tmp_path, data):
    with chat_server(in_turn("Yes")) as server:
        environment = {"OPENAI_BASE_URL": server.url}
        assert "--chat-url" in luigi_error(
            "Evaluate", tmp_path / "a", "--data", data, "--reader", "chat", env=environment
        )
        luigi("BuildLabels", tmp_path / "b", "--data", data, "--segmenter", "rules", *server.options)
    assert not server.requests


def test_the_model_votes_and_drafts(tmp_path):
    question = "Is the bistro yours?"
    data = save(tmp_path / "data.json", json.dumps([record("a", history=[turn(question, "Yes")])]))
    conditions = [{"id": "owner", "quote": "own a café", "question": question}]
    reply = json.dumps({"quote": "own a café", "conditions": conditions, "logic": "owner"})
    with chat_server(in_turn(reply)) as server:
        options = tmp_path / "store", "--data", data, *server.options
        labelled = luigi("BuildLabels", *options, "--segmenter", "rules", "--functions", "chat")
        [row] = pd.read_parquet(labelled / "alignments").itertuples()
        [rule] = yaml.safe_load((luigi("DraftRules", *options, "--drafter", "chat") / "rulebook.yaml").read_bytes())
    assert "own a café" in GRANT[row.span_start : row.span_end]
    assert "chat" in [vote["function"] for vote in row.votes]
    assert [condition["question"] for condition in rule["conditions"]] == [question]
    assert len(server.requests) == 2


def test_predict_caches_its_replies(tmp_path, data):
    with chat_server(in_turn("No")) as server:
        for name in ("first.json", "second.json"):
            clausewise("predict", data, *server.options, "--output", tmp_path / name)
    assert len(server.requests) == 8
    assert {row["answer"] for row in json.loads((tmp_path / "second.json").read_bytes())} == {"No"}
