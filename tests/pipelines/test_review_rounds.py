"""A person's checks and answers, over several rounds, reports and browsers."""

import json

import pandas as pd
import pytest
from annotated import BURSARY, CAR, CARDIFF, PETS, RECORDS, STUDENT, WALES
from commands import luigi, luigi_command, run
from records import as_csv, record, save, turn
from reviewing import checked, download, press, report, skip_to

from clausewise import ClausewiseError
from pipelines.formats.correction_matching import match_entries
from pipelines.formats.corrections import read_entries
from pipelines.formats.reply_sheet import read_reply_sheets
from segmenter import rule_id

EARLY, LATE = "2020-01-01T00:00:00.000Z", "2020-01-02T00:00:00.000Z"


def sheet(path, *rows):
    return save(path, as_csv([["question", "quote", "checked_at"], *rows]))


def choose(page, order):
    page.get_by_role("combobox", name="Queue").select_option(order)


def progress(page):
    return page.inner_text("#queue [role=status]")


def review_of(folder):
    return json.loads((folder / "stats.json").read_bytes())["review"]


@pytest.fixture(scope="module")
def root(browser, tmp_path_factory):
    return tmp_path_factory.mktemp("rounds")


@pytest.fixture(scope="module")
def unchecked(root):
    return report(root) / "report.html"


def test_going_past_a_check_does_not_undo_a_colleagues_later_one(visit, root, unchecked, tmp_path):
    page = visit(unchecked)
    choose(page, "a random sample")
    first = page.inner_text("#queue .next")
    page.reload()
    assert page.input_value("#queue select") == "a random sample"
    sheet(tmp_path / "old.csv", [first, "are a student", EARLY])
    page = visit(report(root, "--corrections", tmp_path) / "report.html")
    sheet(tmp_path / "colleague.csv", [first, "live in Wales", LATE])
    press(page, "Enter")
    choose(page, "those checked, latest first")
    press(page, "Enter", "Enter")
    download(page, tmp_path / "mine.csv")
    folder = report(root, "--corrections", tmp_path)
    assert checked(folder)[first][0] == "live in Wales"
    assert review_of(folder)["sample"]["questions"] == 2


def test_a_withdrawal_lasts_and_overrules_older_files(visit, root, tmp_path):
    # The colleague's clock is far ahead.
    sheet(tmp_path / "old.csv", [PETS, "are a student", "2999-01-01T00:00:00Z"], [CAR, "own a car", ""])
    page = visit(report(root, "--corrections", tmp_path) / "report.html")
    skip_to(page, CARDIFF)
    press(page, "5", "Enter")
    download(page, tmp_path / "early.csv")
    press(page, "u")
    choose(page, "those checked, latest first")
    press(page, "w", "s", "w")
    assert progress(page) == "0 of 6 questions checked, and 3 withdrawn"
    download(page, tmp_path / "mine.csv")
    folder = report(root, "--corrections", tmp_path)
    assert checked(folder) == {}
    assert (folder / "review.csv").read_text().count("(withdrawn)") == 3

    page = visit(folder / "report.html")
    assert progress(page) == "0 of 6 questions checked"
    choose(page, "least certain first")
    skip_to(page, PETS)
    press(page, "x", "Enter")
    download(page, tmp_path / "mine.csv")
    assert checked(report(root, "--corrections", tmp_path)) == {PETS: None}


@pytest.mark.parametrize("text", [BURSARY, f"{BURSARY}\n* you rent"], ids=["same", "edited"])
def test_a_withdrawal_reaches_other_spellings_and_an_edited_text(tmp_path, text):
    about = {"rule_id": rule_id(BURSARY), "rule_text": BURSARY}
    rows = [
        about | {"question": question, "quote": quote, "checked_at": time}
        for question, quote, time in (
            (CAR.lower(), "own a car", EARLY),
            (CAR, "(Withdrawn)", LATE),
            (WALES, "(withdrawn)", EARLY),
            (WALES, "Wales", LATE),
            ("Is this asked any more?", "(withdrawn)", LATE),
        )
    ]
    asked = [(rule_id(text), text, question) for question in (CAR, CAR.lower(), WALES)]
    matched = match_entries(read_entries([save(tmp_path / "a.json", json.dumps(rows))]), asked)
    assert list(matched.corrections[rule_id(text)]) == [WALES]


def test_checks_stay_with_their_report_and_can_be_copied(visit, root, unchecked, tmp_path):
    page = visit(unchecked)
    skip_to(page, PETS)
    press(page, "x", "Enter")
    other_data = save(root / "other.json", json.dumps(RECORDS[3:]))
    in_same_store = luigi("DatasetReport", root / "store", "--segmenter", "rules", "--data", other_data)
    for other in (in_same_store / "report.html", save(tmp_path / "report.html", unchecked.read_bytes())):
        assert progress(visit(other)).startswith("0 of")
    page.get_by_role("button", name="Copy to this report").click()
    assert progress(page).startswith("1 of") and not page.locator("#queue .notice").count()

    report(root, records=RECORDS[1:])
    assert progress(visit(root / "store" / "latest" / "report.html")).startswith("1 of 5")
    page = visit(report(root, records=RECORDS[:1]) / "report.html")
    assert "lacks the question or the rule text of 1 check" in page.inner_text("#queue .notice")


def test_checks_that_an_earlier_release_kept_in_the_browser_are_taken_up(visit, root, unchecked, tmp_path):
    start = BURSARY.index("live in Wales")
    check = {
        "span": [start, len(BURSARY)],
        "negated": False,
        "sampled": True,
        "at": EARLY,
        "replaces": "[null,null,null]",
    }
    page = visit(unchecked)
    entry = [f"clausewise check {rule_id(BURSARY)} {CARDIFF}", json.dumps(check)]
    page.evaluate("entry => localStorage.setItem(...entry)", entry)
    page.reload()
    download(page, tmp_path / "mine.csv")
    folder = report(root, "--corrections", tmp_path / "mine.csv")
    assert (checked(folder), review_of(folder)["sample"]["questions"]) == ({CARDIFF: ("live in Wales", False)}, 1)
    page = visit(save(tmp_path / "report.html", unchecked.read_bytes()))
    assert progress(page).startswith("0 of") and "has 1 check of" in page.inner_text("#queue .notice")


def test_checking_everything_in_any_order_gives_the_accuracy(visit, root, unchecked, tmp_path):
    labels = pd.read_parquet(unchecked.with_name("alignments"))["span_start"].count()
    page = visit(unchecked)
    press(page, *["Enter"] * 5, "f", "Enter")
    download(page, tmp_path / "mine.csv")
    page = visit(report(root, "--corrections", tmp_path / "mine.csv") / "report.html")
    assert f"{labels - 1} of {labels} labels had the right unit" in page.inner_text("#accuracy")


def test_an_unread_turn_is_shown_and_its_answer_goes_along_with_the_checks(visit, tmp_path):
    def build(*options, kept=slice(None)):
        return report(tmp_path, "--reply-model", "none", *options, records=records[kept])

    def answers(folder):
        rows = pd.read_parquet(folder / "utterances").set_index("utterance_id")["history"]
        return {name: [turn["answer"] for turn in history] for name, history in rows.items()}

    records = [
        record("a", BURSARY, "Yes", [turn(STUDENT, "=at night school"), turn(WALES, "yep")]),
        record("b", BURSARY, "No", [turn(CAR, "I am not sure")]),
    ]
    page = visit(build() / "report.html")
    page.get_by_role("searchbox").fill("night school")
    page.get_by_role("button", name="Dialogues (2)").click()
    assert page.locator(".transcript dt").all_inner_texts() == ["Question", "Unread", "Turn 1"]
    assert f"{STUDENT} “=at night school” unread: not understood" in page.inner_text(".transcript")

    for name, row in (("mine", [STUDENT, "=at night school", "Yes"]), ("theirs", [CAR, "I am not sure", "No"])):
        save(tmp_path / "replies" / f"{name}.csv", as_csv([["question", "reply", "answer"], row]))
    page = visit(build("--corrections", tmp_path / "replies", kept=slice(1)) / "report.html")
    press(page, "Enter")
    download(page, tmp_path / "corrections.csv")
    second = build("--corrections", tmp_path / "corrections.csv")
    for folder in (second, build("--corrections", second / "review.csv")):
        assert (answers(folder), len(checked(folder))) == ({"a": [True, True], "b": [False]}, 1)


def test_a_run_that_leaves_the_answers_to_replies_behind_says_so(tmp_path):
    data = save(tmp_path / "data.json", json.dumps([record("a", BURSARY, "No", [turn(CAR, "I am not sure")])]))
    command = luigi_command("IngestSharc", tmp_path / "store", "--data", data)
    run(command)
    replies = (tmp_path / "store" / "latest" / "replies.csv").resolve()
    replies.write_text(replies.read_text().replace("I am not sure,", "I am not sure,No"))
    for options in (["--replies", replies], []):
        done = run([*command, *options])
        assert ("Pass that file as --replies" in done.stdout + done.stderr) == (not options)


def test_a_reply_sheet_overrules_copied_answers_and_equals_must_agree(tmp_path):
    def file(name, column, answer, value=""):
        return save(tmp_path / name, as_csv([["question", "reply", "answer", column], [CAR, "a van", answer, value]]))

    def answers(*files):
        return [reply.answer for reply in read_reply_sheets(files).values()]

    copy, changed = file("corrections.csv", "quote", "Yes"), file("changed.csv", "reading", "No")
    assert answers(copy, file("untouched.csv", "reading", "", "unsure")) == [True]
    assert answers(copy, changed) == [False]
    assert answers(copy, file("cleared.csv", "reading", "", "set by a person")) == []
    for files in ((copy, file("other.csv", "quote", "No")), (changed, file("theirs.csv", "reading", "Unknown"))):
        with pytest.raises(ClausewiseError, match=f"another answer: .*{files[0].name}"):
            answers(*files)
