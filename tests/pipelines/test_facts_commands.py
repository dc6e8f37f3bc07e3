"""A rulebook with facts, through `rules check`, `rules test`, `ask`, `predict`, `DraftRules` and `BuildLabels`."""

import io
import json
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from commands import luigi
from rulebooks import BENEFITS, RULEBOOK

from labeling.rulebook.drafting.drafts import Passage, draft_rule
from labeling.rulebook.file.reading import parse_rulebook, sound_rules
from labeling.rulebook.redrafting import drafted_yaml
from pipelines.cli import main

TEXT = BENEFITS.read_text(encoding="utf-8")
NO_MODELS = ["--entailment-model", "none", "--retrieval-model", "none"]


def run(tmp_path, capsys, action, text, *options):
    (path := tmp_path / "rules.yaml").write_text(text, encoding="utf-8")
    status = main(["rules", action, str(path), *options])
    return status, "".join(capsys.readouterr())


def line_with(words):
    return TEXT[: TEXT.index(words)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("test: age >= 62", "test: agee >= 62", "Did you mean 'age'?"),
        ("test: age >= 62", "test: age >= 65", "has 65, which is not in the rule text"),
        ("test: age >= 62", "test: age", "needs yes or no where it has age (a number)"),
        ("test: age >= 62", "test: age >=", "ends too soon"),
        ("test: age >= 62", "test: age >= 62 years", "Write the number alone"),
        ("test: age >= 62", "test: age >= 62 weeks", "Write the number alone"),
        ("income / 12 < 1000", "income < 1000", "has 1,000, which is not in the rule text"),
        ("moved >= today - 6 months", "today - moved <= 6", "has 6, which is not in the rule text"),
        ("household's income before", "monthly income before", "but the question has 'monthly'"),
        ("How much do you have in savings?", "how old are you", "has the same question"),
        ("test: age >= 62", "test: age >= 0", "always true"),
        ("test: age >= 62", "test: age >= income", "mixes age (years) with income (GBP per year)"),
        ("test: age >= 62", "test: age / 0 > 1", "divides by 0"),
        ("test: age >= 62", f"test: {'not ' * 100}rents", "nested over 60 deep"),
        ("test: age >= 62", "test: \"__import__('os').system('ls')\"", "cannot be read at"),
        ("test: age >= 62", "test: age >= 62, question: Old", "not both"),
        ("test: age >= 62", "test: age >= 62, negated: true", "Write `not` in the test"),
        ("test: rents", "test: rents > 1", "compares rents (yes or no) with a number"),
        ("test: savings < 500", "test: savings < 1,500", "a comma cuts a text short"),
        ("[Riverside, 'Old Town']", "[Riverside, Leeds]", "one of Northgate, Riverside, Old Town"),
        ("moved >= today - 6 months", "today - moved <= 6 months", "vary in length"),
        ("moved >= today - 6 months", "moved >= 2020", "compares moved (a date) with a number"),
        ("2: 20000}", "3: 20000}", "has a gap: no row for people 2"),
        ("2: 20000}", "2: 20,000}", "no comma"),
        ("{by: people", "{by: persons", "which is no fact"),
        ("each_more: 5000", "each_extra: 5000", "has the key 'each_extra'"),
        ("{type: money, per", "{type: cash, per", "Write one of boolean, number"),
        ("per: year", "per: 2", "Write a period"),
        ("  savings: {", "  today: {", "cannot be a name"),
        ("at_least: 2", "at_least: 4", "from 1 to the length"),
        ("id: bus_pass", "id: rent_help", "has the same id"),
        ("{facts: {age: 18}", "{facts: {age: young}", "should be a number of years"),
    ],
)
def test_check_names_the_line_and_the_cause(tmp_path, capsys, old, new, message):
    status, shown = run(tmp_path, capsys, "check", TEXT.replace(old, new))
    assert status == 1 and any(f"line {line_with(old)}: " in line and message in line for line in shown.split("\n")), (
        shown
    )


def test_every_way_of_saving_gives_the_same_rules():
    data, expected = yaml.safe_load(TEXT), sound_rules(parse_rulebook(TEXT, ""), "")
    shouted = TEXT.replace("\nfacts:", "\nFacts:").replace("type: number", "Type: Number").replace("test:", "Test:")
    for text in (shouted, yaml.safe_dump(data), *(json.dumps(data, default=str, indent=i) for i in (None, "\t"))):
        assert sound_rules(parse_rulebook(text, ""), "") == expected


def test_a_plain_list_may_use_the_new_keys_for_its_own_ends(tmp_path, capsys):
    text = RULEBOOK.replace("{id: age,", "{test: by Ann, id: age,").replace(
        "  logic:", "  examples: see the wiki\n  logic:"
    )
    assert run(tmp_path, capsys, "check", text)[0] == 0


def test_examples_with_facts_pass_and_load_no_model():
    code = (
        f"import sys; from pipelines.cli import main; main(['rules', 'test', {str(BENEFITS)!r}]); print(*sys.modules)"
    )
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "12 examples passed" in shown and "no example depends" not in shown and "torch" not in shown.split()


def test_a_failed_example_is_named_with_its_reasons(tmp_path, capsys):
    text = TEXT.replace("age < 19", "age < 18").replace("      - {facts: {age: 66}, answer: Yes}\n", "")
    status, shown = run(
        tmp_path, capsys, "test", text.replace("      - {facts: {age: 40}", "      # {facts: {age: 40}")
    )
    assert status == 1 and "1 of the 10 examples" in shown
    assert f"line {line_with('{age: 18}')}: bus_pass: expected Yes, got Inquire: Are you registered blind?" in shown
    assert "age 18 years, as given, is at least 18" in shown and "bus_pass: no example depends on blind." in shown


def test_ask_screens(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("70\nabout 9k\n"))
    facts = ["--fact", "rents=yes", "--fact", "people=1", "--fact", "area=northgate"]
    assert main(["ask", "--rulebook", str(BENEFITS), "--screen", *facts, *NO_MODELS]) == 0
    shown = capsys.readouterr().out
    assert "Senior Rent Allowance? Yes" in shown and "moving grant? No" in shown
    assert "hardship payment? It depends on “you have less than £500 in savings”." in shown


@pytest.mark.parametrize(("reply", "answer"), [("1", "No"), ("3", "Yes"), ("three of us", "Yes")])
def test_predict_reads_a_logs_replies_as_values(tmp_path, reply, answer):
    book = yaml.safe_load(TEXT)
    replies = {"age": "70", "rents": "Yes", "income": "24k", "people": reply}
    history = [{"follow_up_question": book["facts"][n]["question"], "follow_up_answer": r} for n, r in replies.items()]
    record = {"snippet": book["rules"][0]["rule_text"], "question": book["rules"][0]["question"], "history": history}
    (data := tmp_path / "log.json").write_text(json.dumps([{**record, "utterance_id": "1", "scenario": ""}]))
    assert (
        main(["predict", str(data), "--rulebook", str(BENEFITS), "--output", str(tmp_path / "out.json"), *NO_MODELS])
        == 0
    )
    assert json.loads((tmp_path / "out.json").read_bytes())[0]["answer"] == answer


@pytest.mark.parametrize("form", ["typed", "rules first", "json"])
def test_drafting_again_keeps_facts_tables_tests_and_examples(form):
    head, _, tail = TEXT.partition("rules:\n")
    text = {"typed": TEXT, "rules first": f"rules:\n{tail}\n{head}"}.get(form) or json.dumps(
        yaml.safe_load(TEXT), default=str
    )
    book = parse_rulebook(text, "")
    passages = [Passage(e.rule.rule_text.replace("66", "67"), e.rule.question) for e in book.entries]
    written, counts, _ = drafted_yaml(passages, draft_rule, book)
    again = parse_rulebook(written, "")
    changed, *kept = sound_rules(again, "")
    assert (counts["changed"], again.facts) == (1, book.facts)
    assert kept == [entry.rule for entry in book.entries if entry.rule.id != "bus_pass"]
    assert changed.review and changed.tests["old"].text == "age >= 67" and len(changed.extras["examples"]) == 3
    assert form == "json" or (head.strip() in written and tail.partition("\n\n")[0] in written)


def test_a_rulebook_with_facts_gives_labels_and_a_page(tmp_path, capsys):
    labels = pd.read_parquet(
        luigi("BuildLabels", tmp_path / "store", "--data", BENEFITS, "--segmenter", "rules") / "labels"
    )
    weekly = labels[labels.scenario.str.contains("a week")]
    assert len(weekly) and all("evidence" in {source["origin"] for source in sources} for sources in weekly.sources)
    assert run(tmp_path, capsys, "page", TEXT, "--output", str(tmp_path / "rules.html"))[0] == 0
