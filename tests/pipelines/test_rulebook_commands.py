"""DraftRules, `rules check`, the rulebook's page, `predict` and `ask`, and a rulebook as data."""

import functools
import io
import json

import pandas as pd
import pytest
import yaml
from commands import clausewise, luigi, luigi_error
from records import RECORDS, as_lines, record, save, turn
from rulebooks import AGE, CARER, GRANT, OFFLINE, OWNER, QUESTION, RULEBOOK

from model import Reader
from pipelines.cli import main

PAGE = "<h1>Quay</h1><h2>Moorings</h2><p>You can rent a mooring if you own a boat and you are over 18.</p>"
PAGE += "<h2>Hours</h2><p>We open at nine.</p>"


def drafted(folder):
    return yaml.safe_load((folder / "rulebook.yaml").read_bytes())


@pytest.fixture
def book(tmp_path):
    return save(tmp_path / "rules.yaml", RULEBOOK)


@pytest.fixture
def offline(monkeypatch):
    load = Reader.from_rulebook
    monkeypatch.setattr(Reader, "from_rulebook", lambda path, **_: load(path, **OFFLINE))


def test_documents_are_drafted_again_around_edits_that_are_never_written_over(tmp_path):
    store, pages = tmp_path / "store", save(tmp_path / "pages" / "quay.html", PAGE).parent
    save(pages / "mkdocs.yml", "site_name: Quay")
    first = luigi("DraftRules", store, "--data", pages)
    (rule,) = drafted(first)
    assert (rule["question"], rule["source"]) == ("Can I rent a mooring?", "quay.html#Moorings")
    edited = (first / "rulebook.yaml").read_text().replace("Do you own a boat?", "Is the boat yours?")
    save(first / "rulebook.yaml", edited)
    save(pages / "quay.html", PAGE.replace("18", "21"))
    assert "review" not in drafted(luigi("DraftRules", store, "--data", pages))[0]
    moved_on = luigi_error("DraftRules", store, "--data", pages, "--rulebook", store / "latest" / "rulebook.yaml")
    assert str(first / "rulebook.yaml") in moved_on
    second = luigi("DraftRules", store, "--data", pages, "--rulebook", first / "rulebook.yaml")
    assert [c["question"] for c in drafted(second)[0]["conditions"]] == ["Is the boat yours?", "Are you over 21?"]
    assert "to review: The text has changed" in clausewise("rules", "check", second / "rulebook.yaml", ok=False).stdout
    clausewise("gc", "--out", store, "--keep", 0)
    assert (first / "rulebook.yaml").read_text() == edited
    broken = save(tmp_path / "broken.yaml", edited.replace("quote: you own", "quote: you lease"))
    assert "broken.yaml, line" in luigi_error("DraftRules", store, "--data", pages, "--rulebook", broken)


def test_a_draft_comes_apart_only_where_the_chosen_segmenter_cuts(tmp_path):
    pages = save(tmp_path / "pages" / "quay.html", PAGE).parent
    (rule,) = drafted(luigi("DraftRules", tmp_path / "store", "--data", pages, "--segmenter", "sentences"))
    assert [condition["quote"] for condition in rule["conditions"]] == ["you own a boat and you are over 18"]


def test_rulebooks_of_one_name_are_all_read_unless_a_rule_awaits_review(tmp_path):
    data, rules = tmp_path / "data", RULEBOOK.partition('- rule_text: "')
    save(data / "grants" / "rules.yaml", rules[0])
    save(data / "harbour" / "rules.yaml", "".join(rules[1:]))
    utterances = pd.read_parquet(luigi("IngestSharc", tmp_path / "store", "--data", data) / "utterances")
    assert utterances.rule_id.nunique() == 2
    save(data / "grants" / "rules.yaml", f"{rules[0]}  review: Is it still 60?\n")
    assert "line 1: this rule awaits review" in luigi_error("IngestSharc", tmp_path / "store", "--data", data)


def test_records_give_a_rule_for_each_text_and_question_whatever_their_answers(tmp_path):
    records = [*RECORDS, record("d", "The office is shut. ", question="Is it open? ")]
    draft = functools.partial(
        luigi, "DraftRules", tmp_path / "store", "--data", save(tmp_path / "a.jsonl", as_lines(records))
    )
    plain = draft()
    pairs = sorted((rule["rule_text"], rule["question"]) for rule in drafted(plain))
    assert pairs == sorted({(r["snippet"], r["question"]) for r in records})
    assert main(["rules", "check", str(plain / "rulebook.yaml")]) == 0
    certainties = [rule["certainty"] for rule in drafted(plain)]
    assert certainties == sorted(certainties)
    save(tmp_path / "a.jsonl", as_lines([{**r, "history": [], "answer": "No"} for r in records]))
    assert drafted(draft()) == drafted(plain)


def test_check_names_every_fault_and_fails(book):
    save(book, RULEBOOK.replace("a carer, question", "a nurse, question").replace("logic: licence", "logic: permit"))
    lines = clausewise("rules", "check", book, ok=False).stdout
    assert "line 5: the quote 'a nurse'" in lines
    assert "line 12: the logic names 'permit'" in lines


def test_predict_and_ask_need_no_bundle(book, offline, tmp_path, monkeypatch, capsys):
    histories = [[], [turn(AGE, "No"), turn(CARER, "No")], [turn(AGE, "I don't know")]]
    records = [record(str(n), GRANT, history=history, question=QUESTION) for n, history in enumerate(histories)]
    data, output = save(tmp_path / "a.jsonl", as_lines([*records, record("other")])), tmp_path / "out.json"
    assert main(["predict", str(data), "--rulebook", str(book), "--output", str(output)]) == 1
    assert [row["answer"] for row in json.loads(output.read_bytes())] == [AGE, "No", CARER]
    assert "utterance 'other': The rulebook has no rule" in capsys.readouterr().err
    for typed, ending in (
        ("no idea\nyep\nno\n", f"Answer: Yes\n- “a carer” is true (turn 2: {CARER} yep)"),
        ("no idea\nno\nno\n", "Answer: It depends on “over 60”."),
    ):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(["ask", "--rulebook", str(book), "--question", "May I have the grant?"]) == 0
        assert ending in capsys.readouterr().out


def test_a_rulebook_beside_a_log_gives_exact_labels_that_are_marked(book, tmp_path):
    data = save(tmp_path / "data" / "rules.yaml", RULEBOOK).parent
    save(data / "real.jsonl", as_lines(RECORDS))
    save(data / "settings.yaml", "colour: blue")
    folder = luigi("DatasetReport", tmp_path / "store", "--data", data, "--segmenter", "sentences")
    labels = pd.read_parquet(folder / "labels")
    assert sorted(labels[~labels.simulated].utterance_id) == ["007", "b", "c"]
    said = {AGE: ("over 60", False), CARER: ("a carer", False), OWNER: ("own your home", True)}
    said["Do you hold a rod licence?"] = ("unless you hold", True)
    checked = 0
    for row in labels[labels.simulated].itertuples():
        states = {
            row.rule_text[u["start"] : u["end"]]: state for u, state in zip(row.units, row.entailment, strict=True)
        }
        assert None not in states.values()
        for asked in row.history:
            words, is_opposite = said[asked["question"]]
            (state,) = (state for text, state in states.items() if words in text)
            assert state == ("entailment" if asked["answer"] != is_opposite else "contradiction")
            checked += 1
    assert checked > 10
    assert not pd.read_parquet(folder / "alignments").corrected.any()


def test_a_rulebook_alone_trains_a_reader(tmp_path):
    data = save(tmp_path / "rules.jsonl", as_lines(yaml.safe_load(RULEBOOK)))
    folder = luigi(
        "FullPipeline",
        tmp_path / "store",
        "--data",
        data,
        "--segmenter",
        "rules",
        "--reader",
        "factored",
        "--ask-about",
        "nothing",
    )
    assert pd.read_parquet(folder / "utterances").simulated.all()
    assert Reader.load(folder / "bundle").answer(GRANT, QUESTION).decision == "inquire"


def test_the_page_marks_the_conditions_and_holds_a_dialogue(book, visit, tmp_path):
    save(book, RULEBOOK.replace("You can get", "😀 </script><img src=x onerror=alert(1)> You can get"))
    clausewise("rules", "page", book, "--output", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.locator("#detail mark").all_inner_texts() == ["over 60", "a carer", "do not own your home"]
    assert page.locator(".outline b").all_inner_texts() == ["All of these", "Any of these"]
    shown = []
    for reply in ("I don’t know", "No", "No", "Back", "Back", "Yes", "No"):
        page.locator(".dialogue").get_by_role("button", name=reply, exact=True).click()
        shown.append(page.locator(".next").inner_text())
    assert shown == [CARER, OWNER, "It depends on “over 60”.", OWNER, CARER, OWNER, "Yes"]
