"""A costly labeling function is asked about a question once, until its code, files or values change."""

import json
import signal
import subprocess
import sys

import luigi
import pandas as pd
import pytest
from commands import built, luigi_command, run
from records import GRANT, OWNER, RECORDS, record, save, turn

import workflow
from clausewise import ClausewiseError
from clausewise.plugins import Plugin
from pipelines.cli import main
from pipelines.engine.store.votes import StoredFunctions, vote_files
from pipelines.steps.label.user_functions import load_functions

HELPERS = """
def clean(text):
    return text.strip()

"""
MINE = """
import dataclasses, functools, os, re, string
import helpers
from labeling import labeling_function

WORDS = {"café": "own a café"}
WORDS.update(shop="own")
TEMPLATE = string.Template("$a made by a library")
FOLDER = os.path.dirname(__file__)

@functools.cache
def look_up(question, default=None):
    import late
    return next((quote for word, quote in WORDS.items() if word in question), default)

def ask(question):
    with open(os.path.join(FOLDER, "calls.txt"), "a") as log:
        print(question, file=log)
    if question == os.environ.get("KILL_AT"):
        os.kill(os.getpid(), 9)
    return look_up(helpers.clean(question)) if TEMPLATE.template else None

@dataclasses.dataclass
class Costly:
    prompt: string.Template
    pattern: re.Pattern = re.compile("x+")
    weight = 2
    files = [os.path.join(FOLDER, "words.txt")]

    def __call__(self, rule_text, question):
        return ask(question)

@labeling_function(weight=3)
def cheap(rule_text, question):
    return "grant" if WORDS and "cheap" in question else None

FUNCTIONS = [cheap, Costly(string.Template('7'))]
"""
FILES = {"mine.py": MINE, "helpers.py": HELPERS, "late.py": "LATE = 1", "words.txt": "first"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, content in FILES.items():
        save(tmp_path / name, content)
    (tmp_path / "store").mkdir()
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for name in ("helpers", "late"):
        sys.modules.pop(name, None)


def calls(folder):
    """The questions that the costly function has been asked since the last look."""
    log = folder / "calls.txt"
    asked = log.read_text().splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return asked


def ask(folder, *questions):
    plugin = Plugin.find(f"{folder}/mine.py:FUNCTIONS")
    functions = load_functions(StoredFunctions(plugin.module, plugin.name, store=folder / "store"))
    costly = next(function for function in functions if function.name == "Costly")
    return list(costly.proposals([(GRANT, question) for question in questions]))


@pytest.mark.parametrize(
    ("file", "old", "new", "is_asked_again"),
    [
        ("mine.py", "def ask", "# A comment.\n\ndef ask", False),
        ("mine.py", '"cheap" in', '"dear" in', True),
        ("helpers.py", "strip", "lower", True),
        ("late.py", "1", "2", True),
        ("words.txt", "first", "second", True),
        ("mine.py", '"own a café"', '"a café"', True),
        ("mine.py", "shop=", "bar=", True),
        ("mine.py", "by a library", "elsewhere", True),
        ("mine.py", "default=None", "default=''", True),
        ("mine.py", "Costly(string.Template('7'))", "Costly(string.Template('8'))", True),
        ("mine.py", "x+", "y+", True),
        ("mine.py", "return ask(question)", "return ask(question) or None", True),
    ],
)
def test_an_edit_to_a_functions_code_or_files_asks_it_again(folder, file, old, new, is_asked_again):
    assert ask(folder, OWNER)[0].quote == "own a café"
    assert calls(folder) == [OWNER]
    assert old in FILES[file]
    save(folder / file, FILES[file].replace(old, new))
    ask(folder, OWNER, "New?")
    assert calls(folder) == [OWNER] * is_asked_again + ["New?"]


MAKERS = """
import functools, os
from labeling import labeling_function

def quoting(rule_text, question, words):
    return min(words["all"])

def closure(words):
    return lambda rule_text, question: min(words["all"])

class Quoting:
    def __init__(self, words):
        self.words, self.itself = words, self

    def __call__(self, rule_text, question):
        return min(self.words["all"])
"""
GIVEN = '{"all": {os.environ["QUOTE"], "zebra"}}'


@pytest.mark.parametrize(
    ("made", "is_kept"),
    [
        (f"closure({GIVEN})", True),
        (f"functools.cache(closure({GIVEN}))", True),
        (f"functools.partial(quoting, words={GIVEN})", True),
        (f"labeling_function(quoting, resources=dict(words={GIVEN}))", True),
        (f"lambda text, question, words={GIVEN}: quoting(text, question, words)", True),
        (f"Quoting({GIVEN})", True),
        (f"Quoting({GIVEN}).__call__", True),
        ("__import__('runpy').run_path(os.environ['SCRIPT'])['f']", True),
        ("eval('lambda text, question: %r' % os.environ['QUOTE'])", False),
    ],
)
def test_a_vote_follows_the_values_that_a_function_was_made_with(folder, monkeypatch, made, is_kept):
    found = Plugin.find(f"{save(folder / 'made.py', f'{MAKERS}F = {made}')}:F")
    plugin = StoredFunctions(found.module, found.name, store=folder / "store")
    for quote in ("grant", "own", "grant"):
        monkeypatch.setenv("QUOTE", quote)
        monkeypatch.setenv("SCRIPT", str(save(folder / "script.py", f"f = lambda text, question: {quote!r}")))
        plugin.load(afresh=True)
        assert load_functions(plugin)[0]([(GRANT, OWNER)])[0].quote == quote
    assert len(vote_files(folder / "store")) == 2 * is_kept


@pytest.mark.parametrize(
    "damage", [lambda data: data[:5000], lambda data: data.replace(b"own a", b"owe a"), lambda _: b"?"]
)
def test_damaged_votes_are_asked_for_again(folder, damage):
    first = ask(folder, OWNER)
    (file,) = vote_files(folder / "store")
    file.write_bytes(damage(file.read_bytes()))
    assert ask(folder, OWNER) == ask(folder, OWNER) == first
    assert calls(folder) == [OWNER] * 2


def test_a_failure_or_a_kill_keeps_the_finished_answers_and_processes_share_them(folder):
    slow = MINE.replace(
        "    if question ==", "    __import__('time').sleep(0.03)\n    assert question != 'Bad?'\n    if question =="
    )
    save(folder / "mine.py", slow)
    with pytest.raises(ClausewiseError, match=r"Costly raised AssertionError\(\) on 'Bad\?', at .*mine.py"):
        ask(folder, "a", "Bad?")
    script = f"""
import os, sys, pathlib
from clausewise.plugins import Plugin
from pipelines.steps.label.user_functions import StoredFunctions, load_functions
plugin = Plugin.find("{folder}/mine.py:FUNCTIONS")
costly = load_functions(StoredFunctions(plugin.module, plugin.name, store=pathlib.Path("{folder}/store")))[1]
os.environ["KILL_AT"] = "!"
costly([({GRANT!r}, question) for question in sys.argv[1]])
"""
    processes = [subprocess.Popen([sys.executable, "-c", script, questions]) for questions in ("abcd!e", "afgh")]
    assert [process.wait() for process in processes] == [-signal.SIGKILL, 0]
    assert calls(folder).count("a") == 1
    ask(folder, *"abcdefgh")
    assert calls(folder) == ["e"]


def test_a_run_asks_only_about_new_dialogues_and_gc_frees_only_unused_votes(folder, monkeypatch, capfd):
    monkeypatch.chdir(folder)
    options = {"data": "data.json", "segmenter": "rules", "functions": "mine.py:FUNCTIONS"}

    def build(records):
        save(folder / "data.json", json.dumps(records))
        luigi.task_register.Register.clear_instance_cache()
        assert luigi.build([workflow.BuildLabels(out="store", profile="smoke", **options)])
        return (folder / "store" / "latest").resolve()

    build(RECORDS)
    assert len(calls(folder)) == 3
    more = [*RECORDS, record("new", "You must own a van.", history=[turn("Is it a cheap shop?", "Yes")])]
    alignments = pd.read_parquet(build(more) / "alignments").set_index("question")
    assert calls(folder) == ["Is it a cheap shop?"]
    assert alignments.span_start["Is it a cheap shop?"] == len("You must ")
    assert "cheap quoted words that the rule text lacks" in "".join(capfd.readouterr())

    save(folder / "words.txt", "second")
    assert "words.txt" in built(build(more))["AlignQuestions"]
    assert len(calls(folder)) == 4
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    imported = run([sys.executable, "-X", "importtime", *luigi_command("BuildLabels", "store", *flags)]).stderr
    assert not any(f" {name}\n" in imported for name in ("helpers", "torch", "pandas", "nltk"))
    assert built((folder / "store" / "latest").resolve()) == {}

    foreign = [save(folder / "store" / "votes" / name, "mine") for name in ("a.txt", f"Votes-{'0' * 20}.sqlite")]
    assert len(vote_files(folder / "store")) == 3
    main(["gc", "--keep", "0", "--out", "store"])
    assert len(vote_files(folder / "store")) == 2
    assert all(file.exists() for file in foreign)
    ask(folder, OWNER)
    assert calls(folder) == []
