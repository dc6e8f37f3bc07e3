"""The one reading of English that rule texts, chats, drafts and evidence share."""

import re

import pytest

from segmenter.english.contractions import spelled_out
from segmenter.english.lexicon import word_list
from segmenter.english.negations import is_negative
from segmenter.english.person import in_first_person
from segmenter.english.questions import yes_and_no
from segmenter.english.sentences import sentence_spans


def test_a_word_list_is_a_pattern_for_its_longest_word():
    words = word_list("can cannot a.m") | {"may"}
    assert re.findall(f"{words - ['may']}", "cannot may arm a.m") == ["cannot", "a.m"]


@pytest.mark.parametrize("apostrophe", ["'", "’", ""])
@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("can't", "can not"),
        ("won't", "will not"),
        ("Doesn't", "Does not"),
        ("you're", "you are"),
        ("they've", "they have"),
    ],
)
def test_a_contraction_is_spelled_out_however_it_is_typed(short, full, apostrophe):
    typed = short.replace("'", apostrophe)
    assert spelled_out(f"so {typed} go") == f"so {full} go"


@pytest.mark.parametrize("text", ["the tenant's rent", "we were well", "a wanton cantor"])
def test_what_only_looks_like_a_contraction_stays(text):
    assert spelled_out(text) == text


@pytest.mark.parametrize(
    ("clause", "expected"),
    [("you don’t rent", True), ("Nobody lives there", True), ("no later than May", False), ("at no cost", False)],
)
def test_a_limit_is_no_denial(clause, expected):
    assert is_negative(clause) is expected


def test_the_rules_you_becomes_the_persons_i_or_me():
    assert in_first_person("if you are ill, your doctor can excuse you") == "if I am ill, my doctor can excuse me"


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("Is the main home in Wales?", "The main home is"),
        ("Is the ticket Standard or Flex?", "The ticket is"),
        ("Is the wife or partner over 60?", "The wife or partner is"),
        ("Has the dean written to them?", "The dean has"),
        ("Would this be a first sale?", "This would"),
    ],
)
def test_both_answers_have_one_subject(question, subject):
    yes, no = yes_and_no(question)
    assert yes.startswith(subject) and no == yes.replace(subject, f"{subject} not")


@pytest.mark.parametrize(("is_chat", "count"), [(False, 2), (True, 3)])
def test_only_in_chat_does_a_sentence_begin_without_a_capital(is_chat, count):
    assert len(sentence_spans("I see Dr. Lee. she is my GP.Can I apply?", is_chat=is_chat)) == count


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ("Are you or your wife ill?", "I or my wife are ill.", "Neither I nor my wife are ill."),
        ("Did your son or daughter pay?", "My son or daughter did pay.", "Neither my son nor daughter did pay."),
        ("Do you and your partner rent?", "I and my partner rent.", "I and my partner do not rent."),
        (
            "Does the repair shop take cards?",
            "The repair shop does take cards.",
            "The repair shop does not take cards.",
        ),
        ("Does the club fund people who work?", "The club does fund people who work.", None),
        ("Is the renewal letter unsigned?", "The renewal letter is unsigned.", None),
        ("Is it in Kent, Fife or Powys?", "It is in Kent, Fife or Powys.", None),
        ("Is your weekly rent high?", "My weekly rent is high.", "My weekly rent is not high."),
        ("When it broke, were you at home?", "I was at home when it broke.", "I was not at home when it broke."),
    ],
)
def test_a_questions_whole_subject_comes_before_its_verb(question, yes, no):
    assert yes_and_no(question)[0].lower() == yes.lower()
    assert no in (None, yes_and_no(question)[1])
