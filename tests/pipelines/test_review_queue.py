import json

import pandas as pd
import pytest
from annotated import CAR, CARDIFF, DRIVE, PETS
from commands import luigi
from records import as_csv, record, save, turn
from reviewing import checked, download, press, report, skip_to

from labeling.quality.intervals import share_interval
from pipelines.formats.spreadsheet_text import protect


def test_two_rounds_of_corrections_all_hold(visit, tmp_path):
    rounds = tmp_path / "rounds"
    page = visit(report(tmp_path) / "report.html")
    assert page.inner_text("#queue .next") in (CARDIFF, PETS, DRIVE), "the least certain comes first"
    skip_to(page, CARDIFF)
    press(page, "5", "ArrowRight", "Enter")
    page.reload()
    assert page.inner_text("#queue [role=status]").startswith("1 of 6 questions checked")
    skip_to(page, PETS)
    press(page, "1", "Enter", "u", "x", "Enter")
    download(page, rounds / "first.csv")
    first = report(tmp_path, "--corrections", rounds / "first.csv")
    assert checked(first) == {CARDIFF: ("live in Wales", False), PETS: None}

    page = visit(first / "report.html")
    page.evaluate("localStorage.clear()")  # As in a colleague's browser.
    page.reload()
    skip_to(page, DRIVE)
    press(page, "4", "ArrowRight", "ArrowRight", "ArrowRight", "f", "Enter")
    skip_to(page, CAR)
    press(page, "Enter")
    download(page, rounds / "second.csv")
    for corrections in (rounds / "second.csv", rounds):
        both = checked(folder := report(tmp_path, "--corrections", corrections))
        assert both.pop(CAR)[1] and both == {**checked(first), DRIVE: ("own a car", True)}
    stats = json.loads((folder / "stats.json").read_bytes())
    assert (stats["review"]["checked"], stats["review"]["sample"]["labels"]) == (4, 0)
    assert stats["train"]["abstentions"] == 0, "a (none) is an answer"


def test_a_relation_is_changed_by_key_shown_in_words_and_kept_by_accepting(visit, tmp_path):
    page = visit(report(tmp_path) / "report.html")
    skip_to(page, CAR)
    for effect, words in (
        ("Yes makes the unit false", "Yes and No both settle this"),
        ("Yes makes the unit false", "Only Yes settles this"),
        ("No makes the unit true", "Only No settles this"),
        ("Yes makes the unit false", "Yes and No both settle this"),
    ):
        assert page.locator("#queue .tags .chip").all_inner_texts()[1:] == [effect, words]
        press(page, "r")
    press(page, "1")
    assert "The labeller says which answers" in page.inner_text("#queue .tags"), "it was read for another unit"
    press(page, "4", "f", "r", "r", "Enter")
    page.reload()
    download(page, tmp_path / "first.csv")

    page = visit(report(tmp_path, "--corrections", tmp_path / "first.csv") / "report.html")
    assert page.get_by_role("button", name=CAR).get_by_text("Only No settles this").count() == 1
    page.get_by_role("button", name="Dialogues (").click()
    left_open = []
    for dialogue in page.locator("#detail .choice").all():
        dialogue.click()
        left_open += [said for said in page.locator("#detail dd").all_inner_texts() if "settles nothing" in said]
    assert len(left_open) == 1 and left_open[0].startswith(CAR)
    page.get_by_role("combobox", name="Queue").select_option("those checked, latest first")
    assert "Only No settles this" in page.inner_text("#queue .tags")
    press(page, "Enter")
    download(page, tmp_path / "second.csv")
    first, second = (pd.read_csv(tmp_path / name)[["relation", "checked_at"]] for name in ("first.csv", "second.csv"))
    assert list(first.relation) == ["weaker"] and second.equals(first)


def test_a_random_sample_gives_the_accuracy(visit, tmp_path):
    records = [
        record(
            str(n), f"You get it if:\n* you own {n} sheep\n* you rent", "Yes", [turn(f"Do you own {n} sheep?", "Yes")]
        )
        for n in range(2, 14)
    ]
    page = visit(report(tmp_path, records=records) / "report.html")
    page.get_by_role("combobox", name="Queue").select_option("a random sample")
    press(page, *["Enter"] * 8, "3", "Enter", "f", "Enter")
    download(page, tmp_path / "checks.csv")
    folder = report(tmp_path, "--corrections", tmp_path / "checks.csv", records=records)
    sample = json.loads((folder / "stats.json").read_bytes())["review"]["sample"]
    assert (sample["right"], sample["labels"], sample["accuracy"]) == (8, 10, 80)
    assert sample["interval"] == pytest.approx([49.0, 94.3], abs=0.1)
    assert "8 of 10" in visit(folder / "report.html").inner_text("#accuracy")


def test_a_sample_without_mistakes_leaves_doubt():
    low, high = share_interval(10, 10)
    assert (round(low), round(high)) == (72, 100)


def test_a_log_is_counted_as_dialogues_and_searched_as_typed(visit, tmp_path):
    text = "You get it if you’re a carer and you rent a flat."
    turns = [(name, "Are you a carer?", "Yes") for name in "ab"] + [
        ("a", "Do you rent?", "Yes"),
        ("b", "Do you rent?", "No"),
    ]
    rows = [[name, text, "Can I?", asked, said, "Yes" if name == "a" else "No"] for name, asked, said in sorted(turns)]
    header = ["dialogue_id", "rule_text", "question", "follow_up_question", "follow_up_answer", "answer"]
    log = save(tmp_path / "log.csv", as_csv([header, *rows]))
    folder = luigi("DatasetReport", tmp_path / "store", "--segmenter", "rules", "--data", log)
    stats = json.loads((folder / "stats.json").read_bytes())
    assert (stats["total"]["dialogues"], stats["warnings"]["duplicates"]) == (2, 0)
    page = visit(folder / "report.html")
    for words, count in (("you're", 1), ('"rent a flat"', 1), ("“a carer”", 1), ('"flat a rent"', 0)):
        page.get_by_role("searchbox").fill(words)
        assert page.inner_text("#match-count").startswith(f"{count} of 1"), words
    page.get_by_role("searchbox").fill("")
    assert "weight" in page.inner_text("#detail").lower()


@pytest.mark.parametrize("cell", ["3-5", "1/2"])
def test_a_range_does_not_become_a_date(cell):
    assert protect(cell) == f"'{cell}"
