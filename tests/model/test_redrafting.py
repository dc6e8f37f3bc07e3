"""Drafting again after the documents have changed."""

import itertools

import pytest
from records import save
from rulebooks import OFFLINE, by_quotes

from labeling.rulebook.drafting.drafts import Passage, draft_rule
from labeling.rulebook.file.reading import parse_rulebook, sound_rules
from labeling.rulebook.formulas import as_data
from labeling.rulebook.redrafting import drafted_yaml
from model import Reader
from pipelines.cli import main
from pipelines.formats.documents.reading import read_documents


def rules_in(text):
    return sound_rules(parse_rulebook(text, "file"), "file")


def redrafted(text, *passages):
    return drafted_yaml(passages, draft_rule, parse_rulebook(text, "file"))[0]


BOAT = "You can get a mooring if all of these apply:\n\n* you own a boat\n* you are over 18\n* you live in Wales"
SHED = "You can build a shed if you own the land."


def edited_draft():
    text, *_ = drafted_yaml([Passage(BOAT), Passage(SHED)], draft_rule)
    for old, new in (
        ("Do you own a boat?", "Is the boat yours?  # Asked by the harbour master"),
        ("    - id: over_18", "    # Check their passport\n    - id: over_18"),
        (
            "{all: [own_boat, over_18, live_wales]}",
            "{all: [own_boat, {any: [over_18, live_wales]}]}\n  owner: Quay office",
        ),
        ("- rule_text: You can build", "# Agreed with planning\n- rule_text:   You can build"),
    ):
        assert old in text
        text = text.replace(old, new)
    return text


def again(*texts):
    return drafted_yaml([Passage(text) for text in texts], draft_rule, parse_rulebook(edited_draft(), "file"))


def test_unchanged_rules_are_copied_as_they_were_typed():
    text, counts, _ = again(SHED, BOAT)
    assert (text, counts["kept"]) == (edited_draft(), 2)


CHANGES = {
    "reworded": ("over 18", "over 21"),
    "added": ("in Wales", "in Wales\n* you have insurance"),
    "removed": ("\n* you live in Wales", ""),
    "elsewhere": ("You can", "Moorings are scarce. You can"),
}


@pytest.mark.parametrize("kinds", [kinds for size in (1, 2) for kinds in itertools.combinations(CHANGES, size)])
def test_a_changed_rule_is_flagged_and_keeps_every_edit_and_comment(kinds):
    changed = BOAT
    for kind in kinds:
        changed = changed.replace(*CHANGES[kind])
    text, counts, _ = again(SHED, changed, "You can swim if you are a member.")
    rule, new, kept = rules_in(text)
    assert (counts["changed"], counts["new"], kept.rule_text, new.question) == (1, 1, SHED, "Can I swim?")
    assert (rule.rule_text, rule.conditions[0].question, rule.extras["owner"]) == (
        changed,
        "Is the boat yours?",
        "Quay office",
    )
    assert "The text has changed" in rule.extras["review"]
    assert all(comment in text for comment in ("# Asked by the harbour", "# Check their passport", "# Agreed with"))
    assert [c.quote for c in rule.conditions] == [line[2:] for line in changed.splitlines() if line.startswith("*")]
    assert "removed" in kinds or {"any": ["over_18", "live_wales"]} in as_data(rule.logic)["all"]


def test_a_rule_whose_text_is_gone_is_flagged_and_not_lost():
    gone, _ = rules_in(again(SHED)[0])
    assert (gone.conditions[0].question, "no longer has" in gone.extras["review"]) == ("Is the boat yours?", True)


PASS = "You can get a pass if you are a carer or you are a student."


@pytest.mark.parametrize(
    ("old", "new", "logic"),
    [
        (" or ", " and ", {"all": ["you are a carer", "you are a student"]}),
        ("can ", "cannot ", {"not": {"any": ["you are a carer", "you are a student"]}}),
        ("student.", "student. Passes end in May.", {"any": ["you are a carer", "you are a student"]}),
    ],
)
def test_a_changed_rule_gives_no_verdict_until_it_is_reviewed(old, new, logic, tmp_path, capsys):
    changed = PASS.replace(old, new)
    book = save(tmp_path / "rules.yaml", redrafted(redrafted("", Passage(PASS)), Passage(changed)))
    (rule,) = rules_in(book.read_text())
    assert by_quotes(rule) == logic
    assert main(["rules", "check", str(book)]) == 1
    assert "to review: The text has changed: “" in capsys.readouterr().out

    def answer():
        history = [(condition.question, True) for condition in rule.conditions]
        return Reader.from_rulebook(book, **OFFLINE).answer(changed, rule.question, history=history)

    assert (answer().decision, answer().follow_up, "awaits" in answer().text) == ("inquire", None, True)
    save(book, without_reviews(book.read_text()))
    assert main(["rules", "check", str(book)]) == 0
    assert answer().decision == ("no" if "not" in logic else "yes")


def test_edited_logic_is_kept_beside_what_the_new_wording_gives():
    edited = redrafted("", Passage(PASS)).replace("[carer, student]", "[student, carer]")
    (rule,) = rules_in(redrafted(edited, Passage(PASS.replace(" or ", " and "))))
    assert as_data(rule.logic) == {"any": ["student", "carer"]}
    assert "the wording now gives {all: [carer, student]}" in rule.review


def test_each_review_is_added_to_those_that_are_waiting():
    text = redrafted("", Passage(BOAT)).replace("  conditions:", "  review: Ask legal.\n  conditions:")
    for passages in ([Passage(BOAT.replace("18", "21"))], [Passage(BOAT.replace("18", "25"))], [], []):
        text = redrafted(text, *passages)
    (rule,) = rules_in(text)
    notes = ("Ask legal.", "“18” became “21”", "“21” became “25”", "no longer has")
    assert [rule.review.count(note) for note in notes] == [1, 1, 1, 1]


def section(heading, text):
    return Passage(text, None, "fees.md", (heading,))


PARKING = "You can get a parking permit if you live in the town and you are over 18."
ANY_SCHEME = "You can apply if you live in the town and you are over 18."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (section("Parking", PARKING), section("Fishing", PARKING.replace("parking", "fishing"))),
        (section("Permits", PARKING), section("Permits", PARKING.replace("parking", "fishing"))),
        (section("Permits", PARKING), section("Permits", "Dogs can swim when they wear a collar.")),
        (section("Parking", ANY_SCHEME), section("Fishing", ANY_SCHEME.replace("18", "16"))),
        (Passage(PARKING, "Can I get a parking permit?"), Passage(PARKING.replace("parking", "boat"), "Can I sail?")),
    ],
)
def test_a_question_never_moves_to_another_subjects_text(old, new):
    before = redrafted("", old)
    gone, *fresh = rules_in(redrafted(before, new))
    assert (gone, "no longer has" in gone.review) == (rules_in(before)[0], True)
    assert fresh == [draft.rule for draft in [draft_rule(new)] if draft]


def test_sections_that_are_alike_each_follow_their_own_text():
    old = [section(kind, PARKING.replace("parking", kind.lower())) for kind in ("Parking", "Fishing")]
    new = [section(f"{p.headings[0]} permits", p.rule_text.replace("18", "21")) for p in reversed(old)]
    rules = rules_in(redrafted(redrafted("", *old), *new))
    assert [(rule.question.split()[-2], rule.rule_text.split()[4], rule.extras["source"]) for rule in rules] == [
        ("parking", "parking", "fees.md#Parking permits"),
        ("fishing", "fishing", "fees.md#Fishing permits"),
    ]


def without_reviews(text):
    return "".join(line for line in text.splitlines(True) if "review:" not in line)


def sections_of(path, text):
    return [Passage(s.rule_text, None, s.source, s.headings) for s in read_documents(save(path, text)).sections]


def test_unchanged_texts_that_swap_files_are_flagged_once_and_a_renamed_file_is_not():
    def files(*names):
        texts = ANY_SCHEME, ANY_SCHEME.replace("18", "16")
        return [Passage(text, None, name) for text, name in zip(texts, names, strict=True)]

    before = redrafted("", *files("parking.txt", "fishing.txt"))
    assert redrafted(before, *files("cars.txt", "fishing.txt")) == before
    swapped = files("fishing.txt", "parking.txt")
    after = redrafted(before, *swapped)
    assert ["has moved" in rule.review for rule in rules_in(after)] == [True, True]
    assert redrafted(without_reviews(after), *swapped) == without_reviews(after)


@pytest.mark.parametrize(
    ("name", "old", "new", "review"),
    [
        ("guide.md", "Guide", "Handbook", "has changed"),
        ("guide.md", "Eligibility", "Who can apply", "has changed"),
        ("moved.md", "18", "21", "has changed"),
        ("guide.md", "Parking", "Fishing", "no longer has"),
        ("moved.md", "Guide", "Harbour", "no longer has"),
    ],
)
def test_a_reworded_question_stays_under_the_headings_of_its_scheme(tmp_path, name, old, new, review):
    guide = f"# Guide\n\n## Parking\n\n### Eligibility\n\n{ANY_SCHEME}\n"
    before = redrafted("", *sections_of(tmp_path / "guide.md", guide))
    before = before.replace("Can I apply (Guide: Parking)?", "Can I leave my car?")
    rule = rules_in(redrafted(before, *sections_of(tmp_path / name, guide.replace(old, new))))[0]
    assert (rule.question, review in rule.review) == ("Can I leave my car?", True)


def test_neither_half_of_a_split_section_answers_unchecked(tmp_path):
    whole = f"# Parking\n\n{PARKING}\n\nYou cannot get a parking permit if you owe a fine."
    before = redrafted("", *sections_of(tmp_path / "guide.md", whole))
    halves = sections_of(tmp_path / "guide.md", whole.replace("You cannot", "## Exceptions\n\nYou cannot"))
    assert [bool(rule.review) for rule in rules_in(redrafted(before, *halves))] == [True, True]


def test_a_new_question_on_an_old_text_gets_a_rule():
    first = redrafted("", Passage(PASS, "Can I get a pass?"))
    assert len(rules_in(redrafted(first, Passage(PASS, "Would students be entitled?")))) == 2


@pytest.mark.parametrize(
    ("old", "new", "quote", "question"),
    [
        ("Don't", "Don’t", "Don’t owe over £50", "Is your debt small?"),
        ("£50", "£80", "Don't owe over £80", None),
    ],
)
def test_a_condition_that_a_person_added_keeps_its_place(old, new, quote, question):
    text = f"{SHED} Don't owe over £50."
    edited = redrafted("", Passage(text)).replace("logic: own_land", "logic: {all: [own_land, debt]}")
    edited = edited.replace(
        "conditions:", "conditions:\n    - {id: debt, quote: Don't owe over £50, question: 'Is your debt small?'}"
    )
    written = redrafted(edited, Passage(text.replace(old, new)))
    (rule,) = rules_in(written)
    assert by_quotes(rule) == {"all": ["you own the land", quote]}
    assert "Is your debt small?" in written and (rule.condition("debt").question == question) == bool(question)
