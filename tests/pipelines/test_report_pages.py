import csv
import json

import pandas as pd
import pytest
from commands import luigi

from labeling.rulebook.logic import Logic
from model.answers import Answer, Reason, UnitState
from model.examples import Example
from pipelines.formats.spreadsheet_text import protect
from pipelines.report import predictions
from pipelines.steps.evaluate.report import write_evaluation_report
from pipelines.steps.evaluate.scoring import write_scored
from pipelines.tables.shards import read_rows, shard_files
from segmenter import rule_id

MARKUP = "</script><img src=x onerror=alert(1)><!--"
GRANT = f"# 🎓🎓 Grants {MARKUP}\nYou can get the grant if:\n* you are a student\n* you live in Wales"
PERMIT = "You need a permit if you sell food."
STUDENT, WALES, FORMULA = "Are you a student?", "Do you live in Wales?", "=1+1"


def record(name, split, text, answer, history=(), **more):
    turns = [{"follow_up_question": question, "follow_up_answer": said} for question, said in history]
    fields = {"snippet": text, "question": f"Do I qualify? {MARKUP}", "history": turns, "answer": answer}
    return {"utterance_id": name, "split": split, "source_url": MARKUP, **fields, **more}


RECORDS = [
    record("asks", "dev", GRANT, STUDENT),
    record("refuses", "dev", GRANT, "No", [(STUDENT, "Yes"), (WALES, "No")]),
    record(
        MARKUP,
        "dev",
        GRANT,
        "Yes",
        [(STUDENT, "Yes"), (WALES, "Yes")],
        scenario=f"My zebra {MARKUP}",
        evidence=[{"follow_up_question": WALES, "follow_up_answer": "Yes"}],
    ),
    record("sums", "train", PERMIT, "Yes", [(FORMULA, "Yes")]),
    *(record(f"fee-{n}", "train", f"The fee is {n} pounds.", "Irrelevant") for n in range(58)),
]


def report(root, records, *options):
    (root / "data.json").write_text(json.dumps(records))
    return luigi("DatasetReport", root / "store", "--segmenter", "rules", "--data", root / "data.json", *options)


@pytest.fixture(scope="module")
def root(browser, tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture(scope="module")
def folder(root):
    return report(root, RECORDS)


@pytest.fixture
def page(visit, folder):
    return visit(folder / "report.html")


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    return page.inner_text("#match-count")


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def fits_narrow_window(page):
    page.set_viewport_size({"width": 360, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth") <= 360


def test_search_and_filters(page):
    assert page.text_content(".rule-text") == PERMIT, "an abstention comes first"
    for words, count in (("WALES student", 1), ("zebra", 1), ("fee-57", 1), ("pounds", 58), ("unicorn", 0), ("", 60)):
        assert search(page, words) == f"{count} of 60 rule texts"
    for label, option, count in (
        ("Split", "train", 59),
        ("Logical type", "other", 1),
        ("Layout", "bulleted", 1),
        ("With", "an abstention", 1),
    ):
        page.get_by_role("combobox", name=label).select_option(option)
        assert page.inner_text("#match-count") == f"{count} of 60 rule texts"
        page.get_by_role("combobox", name=label).select_option("all")
    page.get_by_role("combobox", name="Order").select_option("most utterances first")
    assert page.text_content(".rule-text") == GRANT


def test_numbers_and_words_are_not_sought_inside_ids(page):
    identity = rule_id(PERMIT)
    for number in range(2, 58):
        assert search(page, str(number)).startswith(f"{sum(str(number) in str(n) for n in range(58))} of"), number
    for words, count in ((identity[3:9], 0), ("efuse", 0), (identity[:8], 1), (identity, 1), (MARKUP, 60)):
        assert search(page, words) == f"{count} of 60 rule texts", words


def test_emoji_do_not_shift_the_marks(page, folder):
    search(page, WALES)
    alignment = pd.read_parquet(folder / "alignments").set_index("question").loc[WALES]
    units = pd.read_parquet(folder / "units").query("rule_id == @alignment.rule_id")
    assert page.locator(".unit").all_text_contents() == list(units["text"])
    assert page.text_content("mark") == GRANT[alignment["span_start"] : alignment["span_end"]]
    vote = next(vote for vote in alignment["votes"] if vote["function"] == "whole_unit")
    page.get_by_role("row", name="whole_unit").last.get_by_role("button").click()
    assert page.text_content("mark") == GRANT[int(vote["span_start"]) : int(vote["span_end"])]


def test_labels_turn_by_turn(page):
    search(page, "refuses")
    page.get_by_role("button", name="Dialogues (3)").click()
    header, *_, student, wales = saved(page, "Save as CSV: Labels")
    assert header[2:] == ["start", "turn 1", "turn 2"]
    assert student[2:] == ["neutral", "entailment", "entailment"]
    assert wales[2:] == ["neutral", "neutral", "contradiction"]
    assert page.text_content(".unit.contradiction") == "* you live in Wales"


def test_markup_stays_text(page):
    search(page, "zebra")
    page.get_by_role("button", name="Dialogues (3)").click()
    assert page.text_content(".rule-text") == GRANT
    assert f"My zebra {MARKUP}" in page.text_content(".transcript")
    assert page.text_content("#shared_sources tbody th") == MARKUP
    assert fits_narrow_window(page)


def test_the_keyboard_reaches_every_result(page):
    page.get_by_role("combobox", name="Order").focus()
    page.keyboard.press("Tab")
    for _ in range(59):
        page.keyboard.press("ArrowDown")
    assert page.locator("#results .choice").count() == 60
    assert page.text_content(".rule-text") == page.text_content("#results .choice:focus .line")
    page.keyboard.press("Tab")
    assert page.text_content(":focus") == "Rule texts as CSV"


def test_tables_are_saved_as_csv(page):
    assert saved(page, "Save as CSV: Decisions")[:2] == [["decisions", "train", "dev"], ["yes", "1", "1"]]
    search(page, "zebra")
    assert [row[-1] for row in saved(page, "Rule texts as CSV")] == ["rule_text", GRANT]


def test_cells_are_protected_as_in_python(page):
    starts = [chr(code) for code in [*range(0x100), *range(0x1FF0, 0x2070), 0x1680, 0x180E, 0x3000, 0xFEFF]]
    cells = [f"{quote}{start}{rest}" for quote in ("", "'") for start in starts for rest in ("x", "=1")]
    written = page.evaluate("cells => cells.map(csvCell)", cells)
    assert [cell for (cell,) in csv.reader(written)] == [protect(cell) for cell in cells]


def test_saved_questions_work_as_corrections(page, root):
    header, *rows = saved(page, "Questions as CSV")
    assert header[:4] == ["rule_id", "question", "suggested", "quote"]
    assert rows[0][1:4] == ["'=1+1", "(none)", ""]
    assert (header[-2:], rows[0][-2:]) == (["rule_text", "spans"], [PERMIT, ""])
    rows[0][3] = "sell food"
    with (root / "questions.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    corrected = report(root, RECORDS, "--corrections", root / "questions.csv")
    (row,) = pd.read_parquet(corrected / "alignments").query("corrected").itertuples()
    assert (row.question, PERMIT[row.span_start : row.span_end]) == (FORMULA, "sell food")


def test_one_long_rule_text_with_no_answers_questions_or_source(visit, tmp_path):
    text = "\n".join(f"* you own at least {number} sheep" for number in range(1_500))
    folder = report(tmp_path, [{"snippet": text, "question": "Am I a farmer?", "scenario": "I keep sheep."}])
    stats = json.loads((folder / "stats.json").read_bytes(), parse_constant=pytest.fail)["train"]
    assert (stats["sources"], stats["questions"], stats["functions"], stats["shortcuts"]) == (0, 0, {}, None)
    page = visit(folder / "report.html")
    assert "Source pages" not in page.inner_text("#sizes")
    assert "No follow-up question" in page.text_content("#detail")
    page.get_by_role("button", name="Dialogues (1)").click()
    assert page.locator(".unit.unknown").count() == stats["entailment"]["unknown"] == 1_500
    assert fits_narrow_window(page)


def evaluation(folder, out, decisions, has_answers=True, **why):
    """The page for a reader that gives these decisions, and finds every unit contradicted. `why` is by id."""
    files = shard_files(folder / "labels")
    rows = {row["utterance_id"]: row for row in read_rows(files)}
    answers = []
    for number, (name, decision) in enumerate(decisions.items()):
        units = [UnitState(*unit.values(), "", "contradiction", 0.75, "turn 1", "nope") for unit in rows[name]["units"]]
        logic = Logic((0,), "single", "yes") if number else None
        answers.append(Answer(decision, 0.9 - number / 10, units, logic, **why.get(name, {})))
    write_scored(out, "dev", [Example.from_row(rows[name]) for name in decisions], answers)
    (out / "metrics.json").write_text(json.dumps({"dev": {"micro_accuracy": 33.33, "macro_accuracy": None}}))
    metrics, utterances = out / "metrics.json" if has_answers else None, shard_files(folder / "utterances")
    write_evaluation_report(out, files, utterances, "dev", MARKUP, out / "explanations.jsonl", metrics, is_sample=False)
    return out / "evaluation.html"


def said(page, who):
    return page.locator(f".transcript dt:text-is('{who}') + dd").all_inner_texts()


def test_evaluation_covers_only_what_was_predicted(visit, folder, tmp_path):
    page = visit(evaluation(folder, tmp_path, {"asks": "yes", "refuses": "no", MARKUP: "no"}))
    assert page.locator(".tiles dd").all_text_contents() == ["33.33%"]
    confusion = [list(map(int, row[1:])) for row in saved(page, "Save as CSV: Decisions")[1:]]
    assert confusion == [[0, 1, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
    assert saved(page, "Save as CSV: By logical type")[1:] == [["other", "3", "33.33"]]
    assert ["history only", "1", "100"] in saved(page, "Save as CSV: By subset")
    assert page.inner_text("#match-count") == "2 of 2 answers"
    page.get_by_role("combobox", name="Predicted").select_option("no")
    assert page.text_content("#detail h3 code") == MARKUP
    assert page.text_content(".rule-text") == GRANT
    wales = saved(page, "Save as CSV: Predicted states")[-1]
    assert wales[1:] == ["* you live in Wales", "contradiction", "0.75", "turn 1", "entailment", "nope"]
    assert said(page, "Evidence") == [f"{WALES} Yes"]
    assert said(page, "Why") == ["This reader gives no reasons."]
    assert fits_narrow_window(page)


def test_each_answer_has_its_own_reasons(visit, folder, tmp_path):
    reasons = [Reason("3", "you live in Wales", False, "turn 2", MARKUP)]
    why = {"refuses": {"reasons": reasons, "depends_on": ["you are a student"]}}
    page = visit(evaluation(folder, tmp_path, {"asks": "yes", "refuses": "inquire"}, **why))
    assert said(page, "Why") == ["The reader gave no reason for this answer."]
    search(page, "refuses")
    lines = [f"“you live in Wales” does not hold, by turn 2: “{MARKUP}”", "“you are a student” is still open"]
    assert page.locator(".transcript dt:text-is('Why') + dd p").all_inner_texts() == lines
    assert "gives No, and not Inquire" in said(page, "Read as")[0]
    assert saved(page, "Save as CSV")[1][-1].splitlines() == lines


def test_a_missing_prediction_is_shown_as_missing_and_scored_as_a_question(visit, root, folder):
    given = [{"utterance_id": "refuses", "answer": " "}, {"utterance_id": MARKUP, "answer": "Yes"}]
    (root / "theirs.json").write_text(json.dumps(given))
    run = luigi("Evaluate", root / "store", "--data", root / "data.json", "--predictions", root / "theirs.json")
    explained = [json.loads(line) for line in (run / "explanations.jsonl").read_text().splitlines()]
    assert {row["utterance_id"]: row["decision"] for row in explained} == {"asks": None, "refuses": None, MARKUP: "yes"}
    page = visit(run / "evaluation.html")
    assert all(words in page.inner_text(".masthead") for words in ("theirs.json", "Missing: 2 of 3", "66.67%"))
    assert saved(page, "Save as CSV: By logical type")[1:] == [["other", "3", "66.67"]]
    confusion = saved(page, "Save as CSV: Decisions")
    assert [(row[3], row[5]) for row in confusion[:4]] == [("inquire", "missing"), ("0", "0"), ("0", "1"), ("0", "1")]
    for name, mark in (("asks", "right"), ("refuses", "wrong")):
        search(page, name)
        assert said(page, "Predicted") == [f"Missing. It counts as a question, and so as {mark}."]


def test_evaluation_with_no_wrong_answer(visit, folder, tmp_path):
    page = visit(evaluation(folder, tmp_path, {"refuses": "no"}))
    assert page.text_content("#detail") == "There are none."


def test_evaluation_without_answers_lists_the_predictions(visit, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(predictions, "MOST_LISTED", 1)
    page = visit(evaluation(folder, tmp_path, {"asks": "yes", "refuses": "no"}, has_answers=False))
    assert "not scored" in page.inner_text(".masthead")
    assert "the 1 most confident of 2" in page.inner_text("#explorer .notice")
    assert page.text_content("#detail h3 code") == "asks"
    assert page.locator(".matrix").count() == 0


def test_the_explorer_shows_each_rule_texts_file_and_headings(visit, tmp_path):
    (tmp_path / "boats.html").write_text("<h1>Boats &lt;img&gt;</h1><h2>Permits</h2><p>You must own a boat.</p>")
    (tmp_path / "rafts.txt").write_text("You must paddle.")
    (tmp_path / "log.csv").write_text(
        "dialogue_id,rule_file,question\na,boats.html#Permits,Can I?\nb,rafts.txt,Can I?\n"
    )
    page = visit(luigi("DatasetReport", tmp_path / "store", "--segmenter", "rules", "--data", tmp_path) / "report.html")
    assert ["Source pages", "2"] in saved(page, "Save as CSV: Size")
    page.get_by_label("Document", exact=True).select_option("boats.html")
    assert "In boats.html › Boats <img> › Permits" in page.inner_text("#detail")
    assert search(page, "boats.html").startswith("1 of 2")
