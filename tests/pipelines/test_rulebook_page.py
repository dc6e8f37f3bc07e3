"""`rulebook.html` in a browser."""

import pytest
from records import save
from rulebooks import AGE, CARER, OWNER, RULEBOOK

from pipelines.cli import main

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def page(visit, tmp_path):
    book = save(tmp_path / "rules.yaml", f"{RULEBOOK}  review: Ask {MARKUP}\n")
    assert main(["rules", "page", str(book), "--output", str(tmp_path / "rules.html")]) == 0
    return visit(tmp_path / "rules.html")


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
    page.get_by_text("Can I fish in the harbour?").click()
    assert page.locator(".notice").all_inner_texts() == [f"to review: Ask {MARKUP}"]
    assert reply(page, "Yes") == "Yes"
    assert "gives no answer" in page.locator(".dialogue").inner_text()
