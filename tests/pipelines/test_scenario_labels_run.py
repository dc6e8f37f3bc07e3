"""Scenario labels through the luigi command, its sheets and the report's queue."""

import json

import pandas as pd
import pytest
from commands import built, luigi, luigi_error
from records import GRANT, OWNER, STUDENT, as_csv, as_lines, as_xlsx, save, turn

import labeling
from pipelines.tables.shards import read_rows, shard_files

TOLD, ODD = "I own a café.", "=1+1 <img src=x> has no bearing."
RECORDS = [
    {"utterance_id": name, "snippet": GRANT, "question": "Can I get the grant?", "scenario": scenario, **rest}
    for name, scenario, rest in [
        ("asks", TOLD, {"answer": STUDENT}),
        ("ends", TOLD, {"history": [turn(STUDENT, "No")], "answer": "Yes"}),
        ("odd", ODD, {"answer": OWNER}),
        ("known", TOLD, {"evidence": [], "answer": OWNER}),
    ]
]
HEADER = ["Scenario", "Condition", "Holds"]


@pytest.fixture
def build(tmp_path):
    data = save(tmp_path / "data.jsonl", as_lines(RECORDS))

    def run(*options, task="BuildLabels", command=luigi):
        return command(task, tmp_path / "store", "--data", data, "--segmenter", "rules", *options, cwd=tmp_path)

    return run


def owns(run):
    return {row.utterance_id: row.entailment[-2] for row in pd.read_parquet(run / "labels").itertuples()}


def test_the_tables_hold_what_labelling_in_memory_gives(build):
    run = build()
    assert owns(run) == {"asks": "entailment", "ends": "entailment", "odd": "neutral", "known": "neutral"}
    stored = read_rows(shard_files(run / "utterances"))
    expected = labeling.label(map(labeling.Utterance.from_row, stored))
    labels, scenarios = (pd.read_parquet(run / table) for table in ("labels", "scenarios"))
    assert [[None if pd.isna(s) else s for s in row] for row in labels.entailment] == [e.entailment for e in expected]
    told = scenarios[scenarios.state == "entailment"]
    assert told[["scenario", "words", "utterances"]].values.tolist() == [[TOLD, TOLD, 2]]
    assert [source["origin"] for source in labels.set_index("utterance_id").sources["ends"]] == ["history", "scenario"]


def test_an_answer_in_the_sheet_wins_and_is_carried_along(build, tmp_path):
    first = build()
    sheet = pd.read_csv(first / "scenarios.csv")
    assert sheet.probability.is_monotonic_increasing and f"'{ODD}" in set(sheet.scenario)
    sheet["holds"] = sheet.condition.map({"* you own a café": "no"})
    sheet.to_csv(first / "scenarios.csv", index=False)
    second = build("--corrections", first / "scenarios.csv")
    corrected = {"asks": "contradiction", "ends": "contradiction", "odd": "contradiction", "known": "neutral"}
    assert owns(second) == corrected
    assert pd.read_parquet(second / "scenarios").corrected.sum() == 2
    for name in ("review.csv", "scenarios.csv"):
        again = build("--corrections", second / name)
        assert owns(again) == corrected and "LabelScenarios" not in built(again)


@pytest.mark.parametrize(("name", "write"), [("fix.csv", as_csv), ("fix.xlsx", as_xlsx)])
def test_a_typed_row_needs_only_some_of_the_units_words(build, tmp_path, name, write):
    rows = [HEADER, ["i own a  café.", "Own a café", "OPEN"], ["Nobody said this.", "a student", "Yes"]]
    run = build("--corrections", save(tmp_path / name, write(rows)))
    assert owns(run)["ends"] == "neutral"
    assert "1 corrections of scenarios change nothing" in (run / "run.json").read_text()
    assert "Nobody said this." in (run / "review.csv").read_text()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[TOLD, "a café", "perhaps"]], "Write Yes, No or Open"),
        ([[TOLD, "", "Yes"]], "'condition'"),
        ([[TOLD, "a café", "Yes"], [TOLD, "A café", "No"]], "another row says otherwise"),
    ],
)
def test_a_bad_row_is_named(build, tmp_path, rows, message):
    error = build("--corrections", save(tmp_path / "fix.csv", as_csv([HEADER, *rows])), command=luigi_error)
    assert "fix.csv" in error and message in error


def test_the_later_of_two_rows_about_a_unit_wins_and_then_the_sheet_over_its_copies(build, tmp_path):
    rows = [[*HEADER, "checked_at"], [TOLD, "own a café", "Open", "2026-01-01"], [TOLD, "a café", "No", "2026-06-01"]]
    run = build("--corrections", save(tmp_path / "fix.csv", as_csv(rows)))
    assert owns(run)["ends"] == "contradiction"
    save(tmp_path / "both" / "review.csv", (run / "review.csv").read_bytes())
    save(
        tmp_path / "both" / "scenarios.csv",
        (run / "scenarios.csv").read_bytes().replace(b",a caf\xc3\xa9,No,", b",a caf\xc3\xa9,Open,"),
    )
    run = build("--corrections", tmp_path / "both")
    assert owns(run)["ends"] == "neutral" and "gave way" in (run / "run.json").read_text()


def test_your_function_about_scenarios_votes_there_alone(build, tmp_path):
    source = "@labeling.labeling_function(about='scenarios', weight=9)\ndef never(scenario, unit):\n    return False\n"
    save(tmp_path / "mine.py", f"import labeling\n{source}")
    run = build("--functions", "mine:never")
    assert owns(run)["ends"] == "contradiction"
    assert "never" not in {vote["function"] for votes in pd.read_parquet(run / "alignments").votes for vote in votes}


def test_the_queues_checks_outlast_a_reload_and_reach_the_labels(build, visit, tmp_path):
    run = build(task="DatasetReport")
    assert json.loads((run / "stats.json").read_bytes())["train"]["scenario_labels"]["states"]["entailment"] == 1
    page = visit(run / "report.html")

    def press(*keys):
        for key in keys:
            page.press("#scenario-queue", key)

    def download():
        with page.expect_download() as started:
            press("d")
        started.value.save_as(tmp_path / "corrections.csv")
        return build("--corrections", tmp_path / "corrections.csv", task="DatasetReport")

    press("y", "u", "n", "n", "n", "n")
    page.reload()
    assert page.inner_text("#scenario-queue [role=status]") == "4 of 4 labels checked"
    run = download()
    assert owns(run) == {"asks": "contradiction", "ends": "contradiction", "odd": "contradiction", "known": "neutral"}
    visit(run / "report.html").select_option("#scenario-queue select", index=1)
    press("w", "w", "w", "w")
    assert owns(download())["ends"] == "entailment"
