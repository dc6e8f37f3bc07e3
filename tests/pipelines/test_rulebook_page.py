"""`rulebook.html` in a browser."""

import pytest
from records import save
from rulebooks import AGE, CARER, GRANT, OWNER, QUESTION, RULEBOOK

from pipelines.cli import main

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def page(visit, tmp_path):
    book = save(tmp_path / "rules.yaml", f"{RULEBOOK}  review: Ask {MARKUP}\n")
    assert main(["rules", "page", str(book), "--output", str(tmp_path / "rules.html")]) == 0
    page = visit(tmp_path / "rules.html")
    page.locator(".choice", has_text=QUESTION).click()
    return page


def reply(page, label):
    page.locator(".dialogue").get_by_role("button", name=label, exact=True).click()
    return page.locator(".next").inner_text()


def test_a_dialogue_can_be_clicked_through(page):
    assert page.locator("mark").all_inner_texts() == ["over 60", "a carer", "do not own your home"]
    assert page.locator(".next").inner_text() == AGE
    said = [reply(page, label) for label in ("I don’t know", "No", "Yes", "Back", "No")]
    assert said == [CARER, OWNER, "No", OWNER, "It depends on “over 60”."]
    assert "gives no answer" not in page.locator(".dialogue").inner_text()


def test_a_rule_that_awaits_review_says_so_beside_its_trial_verdict(page):
    page.locator(".choice", has_text="Can I fish in the harbour?").click()
    assert page.locator(".notice").all_inner_texts() == [f"to review: Ask {MARKUP}"]
    assert reply(page, "Yes") == "Yes"
    assert "gives no answer" in page.locator(".dialogue").inner_text()


def test_a_verdict_has_its_reasons_and_overlapping_quotes_leave_the_text_whole(visit, tmp_path):
    overlapping = RULEBOOK.replace("quote: a carer", "quote: 60 or a carer").replace(
        "  logic: licence", "  logic: licence\n  checked: false\n  certainty: 1"
    )
    book = save(tmp_path / "rules.yaml", overlapping)
    assert main(["rules", "page", str(book), "--output", str(tmp_path / "rules.html")]) == 0
    page = visit(tmp_path / "rules.html")
    assert "certainty 1" in page.locator("#detail header").inner_text()
    page.locator(".choice", has_text=QUESTION).click()
    assert page.locator(".rule-text").text_content() == GRANT
    assert [reply(page, "Yes"), reply(page, "Yes")] == [OWNER, "No"]
    assert "“do not own your home” is false" in page.locator(".reasons").inner_text()
