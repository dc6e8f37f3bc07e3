"""--rules at ingestion and in `ask`, EvaluateRetrieval, and the sample's pages."""

import io
import json
from pathlib import Path

import luigi
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import built

import workflow
from pipelines.cli import main

BIN = "Can we have a larger bin?"
PASSPORT = "Can I renew my passport?"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["sample"]) == 0
    return tmp_path


def build(task=workflow.IngestSharc, **options):
    command = task(profile="smoke", out=str(Path("store").absolute()), **options)
    assert luigi.build([command])
    return Path(command.output().path)


def refusal(capsys, task=workflow.IngestSharc, **options):
    assert not luigi.build([task(profile="smoke", out=str(Path("store").absolute()), **options)])
    return capsys.readouterr().err


def rows(run, table):
    return pq.read_table(run / table).to_pylist()


def headings(run):
    """The heading of each utterance's rule text, or None if it came from no document."""
    by_rule = {row["rule_id"]: row["headings"][-1] for row in rows(run, "rule_texts")}
    return {row["utterance_id"]: by_rule.get(row["rule_id"]) for row in rows(run, "utterances")}


def test_the_samples_chats_find_their_pages_and_the_key_follows_them(folder, capsys):
    options = {"data": "chats.jsonl", "rules": "pages"}
    run = build(**options)
    chosen = headings(run)
    assert [chosen[f"chat-{n}-0"] for n in ("01", "10", "12")] == [
        "Boiler grant",
        "Resident permits",
        "Visitor permits",
    ]
    assert len({(name.rpartition("-")[0], heading) for name, heading in chosen.items()}) == 23
    assert not any("cookies" in row["rule_text"] or "made up" in row["rule_text"] for row in rows(run, "rule_texts"))
    (reject,) = rows(run, "rejects")
    assert "passport" in reject["reason"] and "--min-match 0.3: 1." in capsys.readouterr().out

    assert '"dialogues that match no rule text": 1' in (run / "run.json").read_text()

    assert not built(build(**options, name="again"))
    assert "chat-24-0" in headings(build(**options, min_match="0"))
    (folder / "pages" / "passports.md").write_text("# Passports\n\nYou can renew your passport if it has expired.")
    assert headings(build(**options))["chat-24-0"] == "Passports"
    (folder / "pages" / "passports.md").rename(folder / "pages" / "q.md")
    assert "q.md" in {row["source"] for row in rows(build(**options), "rule_texts")}
    assert "retrieval model" in built(build(**options, retrieval_model="tiny"))["IngestSharc"]


def test_logs_and_records_are_searched_by_what_a_model_may_see(folder, capsys):
    data = folder / "data"
    data.mkdir()
    turn = {"follow_up_question": "Do you have a driveway?", "follow_up_answer": "No"}
    unseen = {"evidence": [turn], "answer": turn["follow_up_question"], "source_url": "resident driveway"}
    records = [
        {"utterance_id": "history", "question": "Can I get a permit?", "history": [turn]},
        {"utterance_id": "unseen", "question": "Can I get a permit?", "scenario": "It is for a guest.", **unseen},
        {"utterance_id": "named", "question": BIN, "rule_text": "Bins are free."},
    ]
    (data / "a.json").write_text(json.dumps(records))
    (data / "b.csv").write_text(
        "dialogue_id,question,follow_up_question,follow_up_answer,answer\n"
        f"log,{BIN},Do you recycle?,Yes,Yes\nlost,{PASSPORT},Is it torn?,No,\nlost,,Is it wet?,No,No\n"
    )
    pq.write_table(pa.Table.from_pylist([{"utterance_id": "table", "question": BIN}]), data / "c.parquet")
    run = build(data="data", rules="pages")
    bins = dict.fromkeys(["log-0", "log-1", "table"], "Larger bins")
    assert headings(run) == {"history": "Resident permits", "unseen": "Visitor permits", "named": None, **bins}
    assert len(rows(run, "rejects")) == 2
    for file in ("data/a.json", "data/b.csv", "data/c.parquet", "chats.jsonl"):
        assert "--rules PATH" in refusal(capsys, data=file)
    assert "match nothing in --rules" in refusal(capsys, data="data/c.parquet", rules="pages/schools.md")
    assert "nowhere does not exist" in refusal(capsys, data="data", rules="nowhere")
    assert "--min-match cannot be" in refusal(capsys, data="data", rules="pages", min_match="40")


def test_ask_shows_the_rule_that_it_chose_or_that_none_matches(folder, smoke_run, capsys, monkeypatch):
    def ask(typed, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(["ask", "--bundle", str(smoke_run / "bundle"), "--rules", "pages", *options]) == 0
        return capsys.readouterr().out

    shown = ask("Can I get a permit?\nIt is for a guest.\n")
    assert "Rule: parking.html > Parking > Visitor permits" in shown and "council tax" in shown
    shown = ask("", "--question", PASSPORT)
    assert "No rule text matches" in shown and "Answer" not in shown
    assert "Rule: " in ask("", "--question", PASSPORT, "--min-match", "0")


def test_the_samples_chats_are_answered_and_scored_from_a_draft_of_its_pages(folder, capsys):
    rulebook = build(workflow.DraftRules, data="pages") / "rulebook.yaml"
    assert "Rules: 12 drafted" in capsys.readouterr().out
    search = ["--rules", "pages", "--retrieval-model", "none"]
    assert main(["predict", "chats.jsonl", "--rulebook", str(rulebook), "--output", "answers.json", *search]) == 0
    assert capsys.readouterr().err.count("no rule text matches") == 1
    assert main(["score", "chats.jsonl", "answers.json", "--json", *search]) == 0
    assert json.loads(capsys.readouterr().out)["micro_accuracy"] > 60
    assert main(["compare", "answers.json", "answers.json", "--gold", "chats.jsonl", "--json", *search]) == 0
    assert json.loads(capsys.readouterr().out)["rule_texts"] == 12
    (folder / "other.md").write_text("Zebras graze.")
    assert main(["score", "chats.jsonl", "answers.json", *search, "--rules", "other.md"]) == 1
    assert "No dialogue matches" in capsys.readouterr().err
    assert main(["score", "chats.jsonl", "answers.json"]) == 1
    assert "--rules PATH" in capsys.readouterr().err


def test_recall_is_the_share_of_questions_whose_rule_text_is_found(tmp_path, monkeypatch, capsys):
    def save(name, pairs):
        lines = [
            json.dumps({"question": question, "scenario": "", "gold_snippet_id": gold}) for question, gold in pairs
        ]
        (tmp_path / f"open_retrieval_sharc_{name}.json").write_text("\n".join(lines))

    monkeypatch.chdir(tmp_path)
    save("dev", [("Bins?", "b"), ("Fines?", "f"), ("Bins?", "a"), ("Bins?", "g")])
    save("test", [("Cars?", "c")])
    assert "one id2snippet.json" in refusal(capsys, workflow.EvaluateRetrieval, data=".")
    texts = {word[0]: word for word in "alarms bins cars dogs eggs fines gardens".split()}
    (tmp_path / "id2snippet.json").write_text(json.dumps(texts))
    metrics = json.loads((build(workflow.EvaluateRetrieval, data=".") / "metrics.json").read_bytes())
    assert metrics == {"dev": {"recall_1": 50, "recall_5": 75}, "test": {"recall_1": 100, "recall_5": 100}}
    save("test", [("Cars?", "c"), ("Cars?", "z")])
    assert "line 2: field 'gold_snippet_id' is 'z'" in refusal(capsys, workflow.EvaluateRetrieval, data=".")
    assert "--data is needed" in refusal(capsys, workflow.EvaluateRetrieval)


def test_copying_the_sample_overwrites_nothing(folder, capsys):
    assert main(["sample"]) == 0
    (folder / "chats.jsonl").write_text("mine")
    assert main(["sample"]) == 1 and "chats.jsonl exists" in capsys.readouterr().err
    assert (folder / "chats.jsonl").read_text() == "mine"
