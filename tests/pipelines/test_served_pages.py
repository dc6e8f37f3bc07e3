"""The pages of `clausewise serve` in a browser, at a desk's width and a phone's."""

import json

import pytest
from playwright.sync_api import expect
from records import save
from rulebooks import AGE, BENEFITS, GRANT, QUESTION, RULEBOOK
from serving import NO_MODELS, serving

from labeling.rulebook.file.reading import read_rulebook, sound_rules
from labeling.rulebook.formulas import as_data

pytestmark = pytest.mark.xdist_group("serve")

MARKUP = "</script><img src=x onerror=alert(1)>"
HARBOUR, SWIM = "Can I fish in the harbour?", f"Can I swim {MARKUP}?"
DRAFTS = RULEBOOK.replace("  logic: {all", "  checked: false\n  certainty: 0.7\n  logic: {all") + (
    f"""\
  checked: false
  certainty: 0
- rule_text: "😀 You can swim {MARKUP} if you have a pass. Lifeguards need none."
  question: {json.dumps(SWIM)}
  conditions:
    - {{id: pass, quote: you have a pass, question: "Do you have a pass for the harbour?"}}
  logic: pass
"""
)
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def editing(tmp_path_factory):
    book = save(tmp_path_factory.mktemp("book") / "rules.yaml", DRAFTS)
    with serving("--rulebook", book, "--edit", *NO_MODELS) as server:
        yield server, book


@pytest.fixture
def book(editing):
    return editing[1]


@pytest.fixture(params=[1280, 360])
def open_tab(request, browser, editing):
    """Whatever a test does, no script fails, no text becomes markup, and nothing is wider than the window."""
    server, book = editing
    context, faults = browser.new_context(viewport={"width": request.param, "height": 800}), []

    def open_tab(path, content=DRAFTS):
        if not context.pages:
            save(book, content)
        page = context.new_page()
        for event in ("pageerror", "dialog"):
            page.on(event, faults.append)
        page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
        page.goto(server.url + path)
        return page

    yield open_tab
    for page in context.pages:
        assert (
            page.evaluate("document.documentElement.scrollWidth") <= request.param and not page.locator("img").count()
        )
    context.close()
    assert not faults


def rules_in(book):
    return sound_rules(read_rulebook(book), book)


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text)


def type_in(page, words):
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def select_words(page, words):
    page.evaluate(
        """(words) => {
          const walker = document.createTreeWalker(document.querySelector(".rule-text"), NodeFilter.SHOW_TEXT);
          while (walker.nextNode() && !walker.currentNode.data.includes(words));
          const [node, at] = [walker.currentNode, walker.currentNode.data.indexOf(words)];
          getSelection().setBaseAndExtent(node, at, node, at + words.length);
          return new Promise((done) => setTimeout(done, 50));
        }""",
        words,
    )


def test_a_dialogue_is_held_by_keyboard_and_what_was_taken_is_corrected(open_tab):
    page = open_tab("", BENEFITS.read_text())
    page.get_by_label("Your situation").fill(f"I am 70. {MARKUP}")
    page.get_by_label("Your question").focus()
    type_in(page, "Can I get a free bus pass?")
    shows(page, ".next", "Yes")
    shows(page, "#beside", "You can get a free bus pass")
    click(page, "Correct: are 66 or older")
    shows(page, ".next", "How old are you?")
    expect(page.get_by_role("button", name="Yes", exact=True)).to_have_count(0)
    type_in(page, "40")
    shows(page, ".next", "Are you registered blind?")
    type_in(page, "nope")
    shows(page, "#dialogue", "“are registered blind” is false")
    expect(page.locator(".next")).to_have_text("No")


def test_a_screening_lists_every_rule(open_tab):
    page = open_tab("", BENEFITS.read_text())
    page.get_by_label("Your situation").fill("I am 70.")
    click(page, "What can I get?")
    expect(page.locator("#beside summary")).to_have_count(4)
    expect(page.locator("#beside summary").first).to_have_text("Yes Can I get a free bus pass?")


def test_the_queue_is_worked_through_and_keeps_its_place(open_tab, book):
    page = open_tab("edit")
    expect(page.locator(".choice .line")).to_have_text([HARBOUR, QUESTION, SWIM])
    shows(page, "#detail header", "certainty 0")
    shows(page, "#match-count", "2 left")
    page.keyboard.press("c")
    shows(page, "#match-count", "1 left")
    assert [rule.is_checked for rule in rules_in(book)] == [False, True, True]
    page.reload()
    shows(page, "#detail h3", QUESTION)
    page.keyboard.press("d")
    shows(page, "#match-count", "2 of 2")
    for count in ("3 rules. 1 left", "2 left"):
        page.keyboard.press("u")
        shows(page, "#match-count", count)
    assert book.read_text() == DRAFTS
    page.get_by_role("searchbox").fill("harbour")
    expect(page.locator(".choice .line")).to_have_text([HARBOUR, SWIM])


def test_a_condition_is_added_regrouped_tried_and_kept(open_tab, book):
    page = open_tab("edit#search=swim")
    shows(page, ".next", "Do you have a pass")
    select_words(page, "Lifeguards")
    click(page, "Add the selected words")
    page.get_by_label("Question of condition 2").fill("Are you a lifeguard?")
    page.get_by_label("Group A", exact=True).select_option("any")
    for question, reply in (("Do you have a pass", "No"), ("Are you a lifeguard?", "Yes")):
        shows(page, ".dialogue:not([aria-busy]) .next", question)
        page.locator(".dialogue").get_by_role("button", name=reply, exact=True).click()
    shows(page, ".dialogue", "“Lifeguards” is true")
    assert book.read_text() == DRAFTS
    click(page, "Keep as an example")
    shows(page, "#detail", "1 example so far")
    swim = rules_in(book)[2]
    assert as_data(swim.logic) == {"any": ["pass", swim.conditions[1].id]}
    assert swim.conditions[1].quote == "Lifeguards" and swim.extras["examples"][0]["answer"] == "Yes"


def test_the_second_of_two_tabs_is_told_and_keeps_its_words(open_tab, book):
    first, second = open_tab("edit#search=grant"), open_tab("edit#search=grant")
    for page, question in ((first, "Are you past 60?"), (second, "Have you turned 61?")):
        shows(page, ".rule-text", GRANT)
        page.get_by_label("Question of condition 1").fill(question)
    click(first, "Save")
    shows(first, "#message", "Saved")
    click(second, "Save")
    shows(second, "#message", "changed or deleted elsewhere")
    second.reload()
    expect(second.get_by_label("Question of condition 1")).to_have_value("Have you turned 61?")
    assert book.read_text() == DRAFTS.replace(AGE, "Are you past 60?")
