"""`serve --edit`: what a save does to the user's file, and who may ask for one."""

import contextlib
import http.client
import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from records import as_lines, save
from rulebooks import AGE, BENEFITS, CARER, OFFLINE, QUESTION, RULEBOOK
from serving import NO_MODELS, edit_of, serving

from clausewise import ClausewiseError
from labeling.rulebook.drafting.drafts import Passage, draft_rule
from labeling.rulebook.file.reading import read_rulebook, sound_rules
from labeling.rulebook.redrafting import drafted_yaml
from model import Reader
from pipelines.serve.editing import Edit, Editor, Seen, Undo
from pipelines.serve.rulebook_file import Conflict, RulebookFile

pytestmark = pytest.mark.xdist_group("serve")

COMMENTED = "# Our rules\n" + RULEBOOK.replace("  conditions:\n", "  conditions:  # from the 2020 order\n", 1).replace(
    '- rule_text: "You must', '\n# Ask the harbour master\n- rule_text: "You must'
).replace("  logic: licence\n", "  logic: licence\n  checked: false\n  owner: 'Harbour office'\n# The end\n")
DRAFTED = [
    Passage(
        "You can get a permit if:\n\n* you are 18 or over\n* you own a van\n\nAsk at the desk.", "Can I get a permit?"
    ),
    Passage("You cannot swim unless you have a pass.", "Can I swim?"),
]
FORMS = {
    "comments": ("yaml", COMMENTED.encode()),
    "Windows": ("yaml", COMMENTED.replace("\n", "\r\n").encode("utf-8-sig")),
    "UTF-16": ("yaml", COMMENTED.encode("utf-16")),
    "facts": ("yaml", BENEFITS.read_bytes()),
    "facts last": (
        "yaml",
        yaml.safe_dump(dict(reversed(yaml.safe_load(BENEFITS.read_bytes()).items())), sort_keys=False),
    ),
    "in braces": ("yaml", "".join(f"- {json.dumps(rule)}\n" for rule in yaml.safe_load(RULEBOOK))),
    "JSON Lines": ("jsonl", as_lines(yaml.safe_load(RULEBOOK))),
    "a draft": ("yaml", None),
}


def editor_of(path):
    return Editor(RulebookFile(path), Reader.from_rulebook(path, **OFFLINE))


def rules_in(path):
    return sound_rules(read_rulebook(path), path)


@pytest.fixture(params=FORMS)
def book(request, tmp_path):
    suffix, content = FORMS[request.param]
    return save(tmp_path / f"rules.{suffix}", content or drafted_yaml(DRAFTED, draft_rule).text)


@pytest.mark.parametrize("index", [0, -1])
def test_a_save_changes_one_line_and_undo_gives_every_byte_back(book, index):
    before, editor = book.read_bytes(), editor_of(book)
    old_lines = read_rulebook(book).text.split("\n")
    saved = editor.save(Edit(**edit_of(editor.rules()["rules"][index], question="May I: #1?")))
    assert rules_in(book)[index].question == "May I: #1?"
    changed = [new for old, new in zip(old_lines, read_rulebook(book).text.split("\n"), strict=True) if old != new]
    assert len(changed) == 1
    editor.undo(Undo(undo=saved["undo"]))
    assert book.read_bytes() == before


@pytest.mark.parametrize("index", [0, -1])
def test_a_deletion_takes_one_rule_and_can_be_undone(book, index):
    before, rules, editor = book.read_bytes(), list(rules_in(book)), editor_of(book)
    deleted = editor.delete(Seen(**editor.rules()["rules"][index]))
    del rules[index]
    assert list(rules_in(book)) == rules
    editor.undo(Undo(undo=deleted["undo"]))
    assert book.read_bytes() == before


def test_a_large_edit_keeps_comments_and_the_users_own_keys(tmp_path):
    editor = editor_of(book := save(tmp_path / "rules.yaml", COMMENTED))
    grant, harbour = editor.rules()["rules"]
    example = {"history": [[AGE, False], [CARER, False]], "answer": "No"}
    editor.save(
        Edit(**edit_of(grant, conditions=grant["conditions"][:2], logic={"any": ["age", "carer"]}, examples=[example]))
    )
    editor.save(Edit(**edit_of(harbour, checked=True)))
    text, (grant, harbour) = book.read_text(), rules_in(book)
    assert all(
        kept in text for kept in ("# Our rules", "# from the 2020", "# Ask the", "'Harbour office'", "# The end")
    )
    assert len(grant.conditions) == 2 and grant.extras["examples"] == [example] and harbour.is_checked


@settings(max_examples=60)
@given(st.text(st.sampled_from("ab: #'\"\\{}[],&*!|>%@`-?é\n\t\x85\u2028\x07😀"), max_size=8))
def test_typed_words_stay_text(tmp_path_factory, words):
    editor = editor_of(book := save(tmp_path_factory.mktemp("book") / "rules.yaml", COMMENTED))
    grant, other = editor.rules()["rules"][0], rules_in(book)[1]
    grant["conditions"][0]["question"] = question = f"Are {words} you over 60?"
    editor.save(Edit(**edit_of(grant)))
    first, second = rules_in(book)
    assert (first.conditions[0].question.split(), second) == (question.split(), other)


@pytest.mark.parametrize(
    "changes",
    [
        {"logic": {"all": ["age", "nobody"]}},
        {"logic": {"all": ["age", {"not": "age"}, "carer", "tenant"]}},
        {"logic": "age"},
        {"question": ""},
        {"conditions": [{"id": "age", "quote": "not in the text", "question": "Old?"}], "logic": "age"},
        {"conditions": [{"id": "age", "quote": "over 60", "test": "age > 60"}], "logic": "age"},
    ],
)
def test_what_check_would_refuse_is_not_saved(tmp_path, changes):
    editor = editor_of(book := save(tmp_path / "rules.yaml", COMMENTED))
    with pytest.raises(ClausewiseError):
        editor.save(Edit(**edit_of(editor.rules()["rules"][0], **changes)))
    assert book.read_text() == COMMENTED


def test_a_change_made_elsewhere_is_never_overwritten(tmp_path):
    editor = editor_of(book := save(tmp_path / "rules.yaml", COMMENTED))
    grant, harbour = editor.rules()["rules"]
    save(book, COMMENTED.replace(AGE, "Are you past 60?"))
    with pytest.raises(Conflict):
        editor.save(Edit(**edit_of(grant, question="Mine?")))
    editor.save(Edit(**edit_of(harbour, checked=True)))
    assert book.read_text() == COMMENTED.replace(AGE, "Are you past 60?").replace("checked: false", "checked: true")
    save(book, "- rule_text: [half typed")
    with pytest.raises(Conflict):
        editor.delete(Seen(**harbour))
    assert book.read_text() == "- rule_text: [half typed"


def append_to_question(server, index):
    """Whether the server says that the file has one more mark in this rule's question."""
    rule = server.ok("/edit/rules")["rules"][index]
    status, _ = server.request("/edit/save", edit_of(rule, question=f"x{rule['question']}"))
    assert status in (200, 409)
    return status == 200


def marks(book):
    return [len(rule.question) - len(rule.question.lstrip("x")) for rule in rules_in(book)]


def test_tabs_on_two_servers_lose_no_edit(tmp_path):
    book = save(tmp_path / "rules.yaml", COMMENTED)
    options = ("--rulebook", book, "--edit", *NO_MODELS)
    with serving(*options) as first, serving(*options) as second, ThreadPoolExecutor(4) as pool:
        tabs = [(server, index) for server in (first, second) for index in (0, 1)] * 15
        saved = [
            index
            for (_, index), done in zip(tabs, pool.map(append_to_question, *zip(*tabs, strict=True)), strict=True)
            if done
        ]
    assert marks(book) == [saved.count(0), saved.count(1)] and min(marks(book))


def test_a_kill_while_saving_loses_no_edit(tmp_path):
    book, draw = save(tmp_path / "rules.yaml", COMMENTED), random.Random(0)
    for _ in range(3):
        with serving("--rulebook", book, "--edit", *NO_MODELS) as server:
            saved = marks(book)[0] + append_to_question(server, 0)
            threading.Timer(draw.uniform(0.05, 0.3), server.process.kill).start()
            with contextlib.suppress(OSError, http.client.HTTPException):
                while True:
                    saved += append_to_question(server, 0)
        assert marks(book)[0] in (saved, saved + 1) and "# The end" in book.read_text()


def test_only_this_machines_own_pages_may_edit_and_answers_follow_the_file(tmp_path):
    book = save(tmp_path / "rules.yaml", COMMENTED)
    with serving("--rulebook", book, "--edit", *NO_MODELS) as server:
        grant = server.ok("/edit/rules")["rules"][0]
        grant["conditions"][0]["question"] = "Are you past 60?"
        for headers in (
            {"Origin": "https://example.org"},
            {"Origin": "null"},
            {"Origin": "http://127.0.0.1:1"},
            {"Host": "example.org"},
            {"Host": "example.org", "Origin": "http://example.org"},
            {"Sec-Fetch-Site": "cross-site"},
        ):
            assert server.request("/edit/save", edit_of(grant), headers)[0] in (400, 403)
            assert server.request("/edit/rules", None, headers)[0] in (400, 403)
        assert (
            server.request("/edit/save", json.dumps(edit_of(grant)).encode(), {"Content-Type": "text/plain"})[0] == 422
        )
        assert book.read_text() == COMMENTED
        assert server.request("/edit/save", edit_of(grant), {"Origin": server.url.rstrip("/")})[0] == 200
        assert server.ok("/answer", {"question": QUESTION})["text"] == "Are you past 60?"
