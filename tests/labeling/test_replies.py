"""Replies in people's own words. The examples are model-written."""

import json
import subprocess
import sys

import pytest
from commands import ROOT
from hypothesis import given
from hypothesis import strategies as st

from clausewise import ClausewiseError
from labeling import read_reply
from labeling.evidence.finding import Claim
from labeling.evidence.reader import EvidenceReader
from labeling.evidence.replies.reading import read_without_model

STUDENT, RENT = "Are you a student?", "Is your rent under £1,000?"
CASES = {
    STUDENT: {
        True: [
            "Yes",
            "yesss!!",
            "uh-huh",
            "I'm afraid so",
            "I am, but my wife isn't",
            "I'm a student",
            "No doubt",
            "👍",
        ],
        False: ["no im working", "Afraid not", "Not any more", "Right, I'm not", "Of course not", "I’m no student"],
        "unsure": ["I don't know", "Yes, I think so", "no idea", "I'd rather not say", "yes and no"],
        "asks back": ["Yes?", "does evening class count"],
        "says both": ["No, I am", "Yes, but not until May"],
        "not understood": ["I was", "My wife is", "No problem", "yeah no", "no one told me", "Yesterday", "why not"],
        "no words": ["", "…"],
    },
    RENT: {
        True: ["it's £850", "well under"],
        False: ["1200", "a bit more than that"],
        "says both": ["Yes, it's £1,200"],
        "not understood": ["I earn £850", "my sister pays £850", "it used to be £850"],
    },
    "Do you own your home?": {
        True: ["no wait yes", "No. Sorry, yes I do", "nope, I mean yep", "Yes, sorry"],
        False: ["Yes sorry I mean no", "yeah actually no", "Yes. Scratch that, I don't", "Sorry, no"],
    },
    "Are your savings under £6,000?": {True: ["none at all", "Nothing", "no savings", "2k"], False: ["no", "24000"]},
    "Are you both retired?": {True: ["we are"], False: ["I'm not"], "not understood": ["I am", "he is"]},
    "Can you send the form?": {True: ["No problem", "OK"], "not understood": ["No problem, but not today"]},
    "Do you have your ticket?": {True: ["no problem, it's in my hand"], False: ["I threw it away"]},
    "Have you had any problems?": {False: ["No problems"], True: ["A few"]},
    "Are you not a student?": {True: ["No, I'm not", "Correct"], False: ["I am"], "negative question": ["No", "Yes"]},
    "Aren't you a student?": {"negative question": ["Yes, I am"]},
    "Do you mind if we call?": {False: ["Not at all"], "negative question": ["Sure"]},
    "Do you have a debt that you cannot pay?": {False: ["No"]},
    "Are you over 60 or disabled?": {True: ["I'm 70"], "numbers do not settle it": ["I'm 40"]},
    "Are you over 60 and retired?": {False: ["I'm 40"], "not understood": ["I'm 70"]},
    "Is your child 11 or 12 years old?": {True: ["she's 12"], False: ["he's 15"]},
    "Have you ever been a student?": {"not understood": ["Not any more"]},
    "How old are you?": {"not a yes-or-no question": ["Yes"]},
}


@pytest.mark.parametrize("question", CASES)
def test_plain_words_and_numbers_are_read_and_doubt_has_its_reason(question):
    expected = {text: outcome for outcome, texts in CASES[question].items() for text in texts}
    replies = [read_without_model(question, text) for text in expected]
    assert {reply.text: reply.reading if reply.answer is None else reply.answer for reply in replies} == expected


def test_no_tuning_reply_is_flipped_or_guessed_without_a_model():
    rows = [json.loads(line) for line in (ROOT / "tuning" / "replies.jsonl").read_text(encoding="utf-8").splitlines()]
    answers = [(row, read_reply(row["question"], row["reply"], model=None)) for row in rows]
    read = [(row, "yes" if answer else "no") for row, answer in answers if answer is not None]
    assert len(read) > 150
    assert not [row for row, answer in read if answer != row["answer"]]


@given(st.text(), st.lists(st.sampled_from(["yes", "no", "not", "I", "am", ",", "?", "but", "£5", "ok", "\n"])))
def test_any_text_can_be_read_and_a_hedge_is_never_an_answer(question, words):
    assert read_reply(question, " ".join(words), model=None) in (True, False, None)
    assert read_reply(STUDENT, f"{' '.join(words)}, but I'm not sure", model=None) is None


def test_plain_words_load_no_torch():
    code = (
        f"import sys, labeling; assert labeling.read_reply({RENT!r}, 'it is £850'); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_model_that_cannot_be_had_stops_only_what_needs_it(monkeypatch):
    def refuse(name):
        raise ClausewiseError(f"{name} is out of reach.")

    monkeypatch.setattr("clausewise.networks.hub.model_folder", refuse)
    case = ("I teach.", [Claim(STUDENT, "a student", False)])
    assert read_reply(STUDENT, "nope") is False
    assert EvidenceReader("none").scenarios([case])[0][0].holds is None
    for read in (lambda: read_reply(STUDENT, "I teach"), lambda: EvidenceReader().scenarios([case])):
        with pytest.raises(ClausewiseError, match=r"is out of reach\. .* name the entailment model `none`"):
            read()
