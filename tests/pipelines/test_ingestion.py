import gzip
import json
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from records import (
    GRANT,
    HEADER,
    LATE,
    LOG,
    OWNER,
    PERMIT,
    RECORDS,
    STUDENT,
    as_csv,
    as_lines,
    as_xlsx,
    record,
    save,
    turn,
    zipped,
)

from clausewise import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.registry import find_data_files
from pipelines.steps.ingest import spool
from pipelines.steps.ingest import utterances as stage
from segmenter import rule_id

JSON, CSV = json.dumps(RECORDS, ensure_ascii=False, indent=1), as_csv(LOG)


@pytest.fixture
def ingest(tmp_path):
    def read(name, content=None, columns=None, skip_invalid=False):
        path = tmp_path / "my data [é]" / name
        if content is not None:
            save(path, content)
        read.out = Path(tempfile.mkdtemp(dir=tmp_path))
        read.facts = stage.ingest(read.out, find_data_files(path), columns or {}, skip_invalid, False)
        return sorted(pq.read_table(read.out / "utterances").to_pylist(), key=lambda row: row["utterance_id"])

    read.folder = tmp_path / "my data [é]"
    return read


def changed(rows, change):
    return [rows[0], *([change(name, cell) for name, cell in zip(HEADER, row, strict=True)] for row in rows[1:])]


def test_a_record_becomes_a_row(ingest):
    inquiry, answered, _ = ingest("sharc_dev.json", JSON)
    assert (inquiry["utterance_id"], inquiry["decision"], inquiry["follow_up"]) == ("007", "inquire", OWNER)
    assert (inquiry["split"], inquiry["rule_text"], inquiry["rule_id"]) == ("dev", GRANT, rule_id(GRANT))
    assert answered["history"] == [{"question": OWNER, "answer": True}, {"question": STUDENT, "answer": False}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", "\ufeff" + JSON),
        ("a.json", JSON.replace("\n", "\r\n").replace("\\n", "\\r\\n")),
        ("a.json", as_lines(RECORDS)),
        ("a.jsonl", "\n" + as_lines(RECORDS).replace("\n", "\r\n \n")),
        ("a.JSON.gz", gzip.compress(JSON.encode())),
        ("a.json", JSON.encode("utf-16")),
        ("a.jsonl", as_lines(RECORDS).encode("utf-16-be")),
        ("a.json", JSON.replace('""', "null").replace("[]", "null")),
        ("a.json", JSON.replace('"Yes"', '"YES "').replace('"No"', '"n"')),
        ("a.json", JSON.replace('"Yes"', "true").replace('"No"', "false")),
        ("a.json", JSON.replace("follow_up_", "followup_").replace("snippet", "Rule Text")),
        ("a.zip", zipped({"json/a.json": JSON, "__MACOSX/json/._a.json": "\0", "README.txt": "words"})),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_json_as_people_save_it_gives_the_same_rows(ingest, name, content):
    assert ingest(name, content) == ingest("clean.json", JSON)


def test_a_dialogue_of_n_turns_gives_n_plus_one_utterances(ingest):
    rows = ingest("log.csv", CSV)
    assert [(row["utterance_id"], len(row["history"]), row["decision"], row["follow_up"]) for row in rows] == [
        ("007-0", 0, "inquire", OWNER),
        ("007-1", 1, "inquire", STUDENT),
        ("007-2", 2, "yes", None),
        ("8-0", 0, "inquire", LATE),
        ("8-1", 1, "no", None),
        ("9-0", 0, "irrelevant", None),
    ]
    assert [(row["scenario"], row["evidence"]) for row in rows[2:4]] == [("NA", None), ("None", None)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("a.csv", as_csv(LOG, delimiter=";")),
        ("a.tsv", as_csv(LOG, delimiter="\t").encode("utf-16")),
        ("a.csv.gz", gzip.compress(CSV.encode())),
        ("a.csv", as_csv([["Helpline export, May"], [], *LOG[:2], [""] * 7, [], *LOG[2:]])),
        ("a.csv", as_csv([[name.replace("_", " ").title() for name in HEADER], *LOG[1:]])),
        ("a.csv", as_csv([[*row[::-1], "", "note"] for row in LOG])),
        ("a.csv", as_csv([LOG[0], LOG[1], LOG[3], LOG[2], LOG[4]])),
        ("a.csv", as_csv([LOG[0], [*LOG[1][:6], ""], ["", "", "", "", *LOG[2][4:]], *LOG[3:]])),
        ("a.csv", as_csv(changed(LOG, lambda _, cell: {"Yes": "y", "No": "FALSE"}.get(cell, cell)))),
        ("a.csv", as_csv(changed(LOG, lambda _, cell: {"Yes": "1.0", "No": "0.0"}.get(cell, cell)))),
        ("a.xlsx", as_xlsx([["Notes"], ["question", "Ask the helpline"]], LOG)),
        ("a.xlsx", as_xlsx([["Export"], [], *changed(LOG, lambda _, c: {"Yes": True, "8": 8, "": None}.get(c, c))])),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_a_log_as_people_save_it_gives_the_same_rows(ingest, name, content):
    assert ingest(name, content) == ingest("clean.csv", CSV)


def test_columns_map_a_users_names_and_rule_files_hold_the_texts(ingest):
    save(ingest.folder / "rules" / "grant.md", GRANT.replace("\n", "\r\n"))
    save(ingest.folder / "permit.txt", PERMIT)
    rows = changed(LOG, lambda _, cell: {GRANT: "rules\\grant.md", PERMIT: "permit.txt"}.get(cell, cell))
    rows[0] = ["Chat", "Policy", "Opening", "scenario", "Question", "Reply", "answer"]
    ours = ["dialogue_id", "rule_file", "question", "scenario", "follow_up_question", "follow_up_answer"]
    assert ingest("a.csv", as_csv(rows), dict(zip(ours, rows[0], strict=False))) == ingest("clean.csv", CSV)


def test_columns_that_are_not_read_are_named(ingest):
    ingest("a.csv", CSV.replace(",answer", ",Outcome"))
    assert ingest.facts["notes"][-1].endswith("maps them): outcome.")


def test_only_the_rule_text_and_question_are_needed(ingest):
    rows = ingest("a.jsonl", as_lines([{"snippet": GRANT, "question": "Can I?"}] * 2))
    assert len({row["utterance_id"] for row in rows}) == 2
    assert (rows[0]["decision"], rows[0]["history"], rows[0]["evidence"]) == (None, [], None)


def test_repairs_are_counted_and_a_question_mark_makes_an_inquiry(ingest):
    odd = [
        record("a", answer="Yes?", history=[{"followup_question": OWNER, "followup_answer": "Noe"}, turn(LATE, "yes")])
    ]
    (row,) = ingest("a.json", json.dumps(odd))
    assert (row["decision"], [item["answer"] for item in row["history"]]) == ("inquire", [False, True])
    assert ingest.facts["repairs"] == {"turn's answer respelled": 2, "turn's keys renamed": 1}


@pytest.mark.parametrize(
    ("name", "field", "split"),
    [
        ("x-val.json", None, "dev"),
        ("latest.json", None, "train"),
        ("TEST1.json", None, "test"),
        ("dev.json", "Test", "test"),
    ],
)
def test_the_split_comes_from_the_field_then_the_files_name(ingest, name, field, split):
    assert ingest(name, json.dumps([record("a", split=field)]))[0]["split"] == split


def test_tuning_takes_about_a_tenth_of_train_by_first_source_page(ingest):
    pages = [record(f"{n}{copy}", f"Rule {n}{copy}.", source_url=f"page-{n}") for n in range(300) for copy in "ab"]
    later = [{**item, "utterance_id": f"z{item['utterance_id']}", "source_url": "zzz"} for item in pages]
    dev = [{**item, "utterance_id": f"d{item['utterance_id']}", "source_url": "aaa", "split": "dev"} for item in pages]
    rows = ingest("a.json", json.dumps(later + dev + pages))
    sides = {(row["rule_text"][:-2], row["tuning"]) for row in rows if row["split"] == "train"}
    assert len(sides) == 300
    assert 15 < sum(tuning for _, tuning in sides) < 50
    assert not any(row["tuning"] for row in rows if row["split"] == "dev")


BAD = {
    "repeated id": (
        "a.json",
        json.dumps([record("a"), record("a")]),
        "record 2: the id 'a' is repeated.*'utterance_id'",
    ),
    "unknown answer": ("a.jsonl", as_lines([record("a", answer="maybe")]), "line 1: field 'answer' is 'maybe'"),
    "unknown phrase": ("a.json", json.dumps([record("a", answer="Not eligible")]), "field 'answer' is 'Not eligible'"),
    "wordy answer": ("a.json", json.dumps([record("a", answer="Yes, you can")]), "field 'answer' is 'Yes, you can'"),
    "log as JSON": ("a.json", json.dumps([record("a", **turn("Q?", "No"))]), "belongs in 'history'"),
    "id on two sheets": ("a.xlsx", as_xlsx(LOG, LOG), "sheet 'Sheet2', row 2: the id '007-0' is repeated"),
    "sheet without a column": (
        "a.xlsx",
        as_xlsx(LOG, [["id", *HEADER[1:]]]),
        "sheet 'Sheet2', has no column 'dialogue_id'",
    ),
    "unknown reply": ("a.json", json.dumps([record("a", evidence=[turn("Q?", "eh")])]), "'evidence', turn 1.*'eh'"),
    "no rule text": ("a.json", json.dumps([record("a", " ")]), "record 1: field 'rule_text'"),
    "wrong type": ("a.json", json.dumps([record("a", question=["Q?"])]), "field 'question' should be text"),
    "not a record": ("a.json", "[1]", "record 1: a record should be a JSON object"),
    "cut-off JSON": ("a.json", JSON[:200], r"line \d+: the JSON is broken or cut off"),
    "cut-off lines": ("a.jsonl", as_lines(RECORDS)[:-30], "line 3: the JSON is broken or cut off"),
    "cut-off gzip": ("a.json.gz", gzip.compress(JSON.encode())[:-20], "cut off"),
    "cut-off zip": ("a.zip", zipped({"a.json": JSON})[:-30], "cut off"),
    "cut-off cell": ("a.csv", CSV[:120], "row 2: a quoted cell is cut off"),
    "cut-off row": ("a.csv", CSV[:-15], "row 5: the file seems cut off"),
    "empty": ("a.json", "", "is empty"),
    "empty list": ("a.json", "[]", "is empty"),
    "empty sheet": ("a.csv", "\n", "is empty"),
    "only a header": ("a.csv", as_csv(LOG[:1]), "is empty"),
    "undecodable": ("a.csv", CSV.encode("cp1252"), "row 2: field 'rule_text' has a byte that is not UTF-8"),
    "lone surrogate": ("a.json", json.dumps([record("a", "x\ud800")]), "not UTF-8"),
    "wrong suffix": ("a.pdf", "%PDF", "wrong kind of file"),
    "CSV as JSON": ("a.json", CSV, "is not JSON"),
    "xlsx as CSV": ("a.csv", as_xlsx(LOG), "is not a text file"),
    "CSV as xlsx": ("a.xlsx", CSV, "is not what its name says"),
    "no column": ("a.csv", CSV.replace("rule_text", "policy"), "no column 'rule_text' or 'rule_file'.*--columns"),
    "half a turn": ("a.csv", CSV.replace("follow_up_answer", "reply"), "no column 'follow_up_answer'"),
    "twin columns": ("a.csv", CSV.replace("scenario", "Question"), "two columns that mean 'question'"),
    "stray cell": ("a.csv", CSV + "10,Rule,Can I, please?,,,,Yes\n", "row 6: the row has 8 cells"),
    "log's answer": ("a.csv", CSV.replace("Irrelevant", "not sure"), "row 5: field 'answer' is 'not sure'"),
    "reused dialogue": ("a.csv", CSV.replace("\n8,", "\n007,"), "row 4: field 'rule_text'.*own 'dialogue_id'"),
    "edited rule": ("a.csv", CSV.replace("not a student", "not a pupil", 1), "not a student', but.*not a pupil'"),
    "two splits": ("train_dev.json", JSON, "both dev and train"),
    "long rule": ("a.json", json.dumps([record("a", "x" * 200_001)]), "limit of 200,000"),
    "long question": ("a.json", json.dumps([record("a", question="x" * 2_001)]), "limit of 2,000"),
    "many turns": ("a.json", json.dumps([record("a", history=[turn("Q?", "No")] * 201)]), "limit of 200"),
    "nested": ("a.jsonl", '{"x": ' + "[" * 60 + "]" * 60 + "}", "limit of 50"),
    "very nested": ("a.json", "[" * 100_000, "limit of 50"),
    "escaping member": ("a.zip", zipped({"../a.json": JSON}), "member outside its folder"),
}


@pytest.mark.parametrize(("name", "content", "message"), BAD.values(), ids=BAD)
def test_bad_input_is_refused_with_its_place_and_cause(ingest, name, content, message):
    with pytest.raises(ClausewiseError, match=message) as refusal:
        ingest(name, content)
    assert name in str(refusal.value)


@pytest.mark.parametrize("name", ["../outside.txt", "rules/../../outside.txt", "ABSOLUTE", "link.txt"])
def test_a_rule_file_cannot_reach_outside_the_logs_folder(ingest, tmp_path, name):
    outside = save(tmp_path / "outside.txt", GRANT)
    ingest.folder.mkdir()
    (ingest.folder / "link.txt").symlink_to(outside)
    rows = [["dialogue_id", "rule_file", "question"], ["1", name.replace("ABSOLUTE", str(outside)), "Can I?"]]
    with pytest.raises(ClausewiseError, match=r"row 2: field 'rule_file'.*outside the log's folder"):
        ingest("a.csv", as_csv(rows))


def test_a_zip_past_the_unpacked_limit_is_refused_unread(ingest, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000)
    with pytest.raises(ClausewiseError, match="when unpacked, over the limit of 1,000"):
        ingest("a.zip", zipped({"a.json": " " * 2_000}))


def test_skip_invalid_stores_every_rejected_row_with_its_reason(ingest):
    bad = as_lines([record("b"), record("x", "Another rule.", "maybe")]).encode() + b'{"snippet": "caf\xe9", "q'
    rows = ingest("a.jsonl", as_lines(RECORDS).encode() + bad, skip_invalid=True)
    rejects = pq.read_table(ingest.out / "rejects").to_pylist()
    assert (len(rows), [row["position"] for row in rejects]) == (3, ["line 4", "line 5", "line 6"])
    assert "repeated" in rejects[0]["reason"]
    assert json.loads(rejects[1]["row"])["answer"] == "maybe"
    assert ingest.facts["rule_texts"] == 2


def test_skip_invalid_rejects_a_dialogue_whole(ingest):
    rows = ingest("a.csv", CSV.replace(f"{STUDENT},No", f"{STUDENT},"), skip_invalid=True)
    assert [row["utterance_id"] for row in rows] == ["8-0", "8-1", "9-0"]
    assert pq.read_table(ingest.out / "rejects")["position"].to_pylist() == ["row 2", "row 3"]


def test_one_rule_text_with_many_utterances_is_cut_into_even_shards(ingest, monkeypatch):
    monkeypatch.setattr(spool, "UTTERANCES_A_SHARD", 10)
    ingest("a.jsonl", as_lines(record(str(number)) for number in range(30)))
    assert [pq.read_metadata(file).num_rows for file in (ingest.out / "utterances").iterdir()] == [10, 10, 10]


words = st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from("\n\t,;\"'="), min_size=1, max_size=12
).filter(str.strip)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(words, words, words, st.lists(st.tuples(words, st.booleans()), max_size=3), st.sampled_from(["Yes", "No"]))
def test_any_record_survives_each_format(ingest, rule_text, question, scenario, turns, answer):
    said = [(asked, "Yes" if truth else "No") for asked, truth in turns]
    item = record("d", rule_text, answer, [turn(*pair) for pair in said], question=question, scenario=scenario)
    log = [HEADER, *(["d", rule_text, question, scenario, *pair, answer] for pair in said or [("", "")])]
    forms = {"a.json": json.dumps([item]), "a.jsonl": as_lines([item]), "a.xlsx": as_xlsx(log)}
    for name, content in (forms | {"a.csv": as_csv(log), "a.tsv": as_csv(log, delimiter="\t")}).items():
        row = ingest(name, content)[-1]
        history = [tuple(said.values()) for said in row["history"]]
        stored = (row["rule_text"], row["question"], row["scenario"], history, row["decision"])
        assert stored == (rule_text, question, scenario, turns, answer.lower()), name
