import hashlib
import json
import time

import pytest
from chat_server import Raw, chat_server, completion, error, in_turn

from clausewise import ClausewiseError
from clausewise.answer_file import AnswerFile
from labeling.rulebook.drafting.drafts import Passage
from model import Reader
from model.readers.chat.asking import ChatModel, Unreadable
from model.readers.chat.drafting import chat_drafts
from model.readers.chat.quoting import chat_quotes
from model.readers.chat.reader import read_answer
from model.readers.chat.settings import ChatSettings

RULE, QUESTION = "You can get the grant if you’re over 60 and do not own your home.", "Can I get the grant?"
KEY = "sk-only-for-this-test"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def ask(server, **options):
    reader = Reader.from_chat(server.url, "parrot", **options)
    return reader.answer(RULE, QUESTION), reader.chat.figures()


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("Yes", "Yes"),
        ("**No.** You own your home.", "No"),
        ("Answer: irrelevant", "Irrelevant"),
        ('```json\n{"answer": "Yes"}\n```', "Yes"),
        ("I need to know more. Are you over 60?", "Are you over 60?"),
        ("No one else lives with you?", "No one else lives with you?"),
    ],
)
def test_replies_are_read(reply, text):
    assert read_answer(reply).text == text


@pytest.mark.parametrize("reply", ["Yes, if you are over 60.", "Yes. No.", "It depends.", "Nobody knows", "?", "{"])
def test_a_hedge_is_no_verdict(reply):
    with pytest.raises(Unreadable):
        read_answer(reply)


@pytest.mark.parametrize("fault", [error(429, "slow down"), error(500, "oops"), error(503, "busy"), Raw(0)])
def test_passing_faults_are_retried(fault):
    with chat_server(in_turn(fault, "No")) as server:
        answer, figures = ask(server)
    assert (answer.decision, len(server.requests), figures["replies"]) == ("no", 2, 1)


def test_a_retry_waits_as_long_as_the_server_says():
    times, replies = [], in_turn(Raw(429, {}, (("Retry-After", "1"),)), "Yes")
    with chat_server(lambda request: times.append(time.monotonic()) or replies(request)) as server:
        ask(server)
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion("Yes", "length"), "cut off"),
        (completion(None), "empty"),
        (completion("<think>Yes</think>"), "empty"),
        (Raw(200, {"choices": []}), "empty"),
        (completion(None, refusal="I cannot help."), "declined"),
        (completion("Yes", "content_filter"), "filtered"),
        (error(400, "too long", code="context_length_exceeded"), "prompt too long"),
        ("Bananas.", "not understood"),
    ],
)
def test_an_unreadable_reply_is_counted_and_gives_no_verdict(reply, cause):
    with chat_server(in_turn(reply)) as server:
        answer, figures = ask(server)
    assert (answer.decision, answer.probability, figures["causes"]) == ("inquire", 0, {cause: 1})


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(401, f"Incorrect key {KEY}"), "OPENAI_API_KEY"),
        (error(404, "no such model"), "--chat-model"),
        (error(429, "pay up", code="insufficient_quota"), "quota"),
        (Raw(200, "<html>Sign in</html>"), "no chat completion"),
        (Raw(307, "", (("Location", "/elsewhere"),)), "307"),
    ],
)
def test_a_lasting_fault_stops_at_once_and_hides_the_key(reply, message):
    with chat_server(in_turn(reply)) as server, pytest.raises(ClausewiseError, match=message) as raised:
        ask(server)
    assert len(server.requests) == 1 and KEY not in str(raised.value)


def test_a_server_may_refuse_optional_settings():
    def strict(request):
        refused = request.keys() & {"temperature", "max_completion_tokens"}
        return error(400, f"Unsupported: {min(refused)}") if refused else "Yes"

    with chat_server(strict) as server:
        assert ask(server, max_tokens=7)[0].decision == "yes"
    assert server.requests[-1]["max_tokens"] == 7


def test_only_a_higher_limit_asks_again_for_a_reply_that_was_cut_off(tmp_path):
    with chat_server(in_turn(completion("Ye", "length"), "Yes")) as server:
        decisions = [ask(server, cache=tmp_path, max_tokens=limit)[0].decision for limit in (1, 1, 9, 9)]
    assert (decisions, len(server.requests)) == (["inquire", "inquire", "yes", "yes"], 2)


@pytest.mark.parametrize("url", ["", "localhost:8000", "http://me:secret@localhost/v1", "http://localhost/?key=secret"])
def test_an_address_must_be_given_and_hold_no_secret(url):
    with pytest.raises(ClausewiseError, match="--chat-url") as raised:
        ChatSettings(url, "parrot")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("quote", "vote", "causes"),
    [("You're OVER 60.", "you’re over 60", {}), ("over 65", None, {"invented quote": 1}), (None, None, {})],
)
def test_only_the_rules_own_words_are_a_vote(quote, vote, causes):
    with chat_server(in_turn(json.dumps({"quote": quote}))) as server:
        model = ChatModel(ChatSettings(server.url, "parrot"))
        votes = chat_quotes(model, [(RULE, "Are you a senior?")])
    assert [proposal.quote for proposal in votes.values()] == [vote] * bool(vote)
    assert model.figures()["causes"] == causes


@pytest.mark.parametrize(
    ("quote", "logic", "is_kept"), [("over 60", "age", True), ("over 65", "age", False), ("over 60", "ghost", False)]
)
def test_an_unsound_draft_gives_way_to_one_from_the_wording(quote, logic, is_kept):
    draft = {"conditions": [{"id": "age", "quote": quote, "question": "Are you a senior?"}], "logic": logic}
    with chat_server(in_turn(json.dumps(draft))) as server:
        [rule] = chat_drafts(ChatModel(ChatSettings(server.url, "parrot")), [Passage(RULE, QUESTION)]).values()
    assert (rule.conditions[0].question == "Are you a senior?") == is_kept == ("review" not in rule.extras)
    assert all(condition.quote in RULE for condition in rule.conditions)


def test_replies_that_an_earlier_release_stored_are_not_paid_for_again(tmp_path):
    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()

    with chat_server(in_turn("No")) as server:
        file = AnswerFile(tmp_path / f"Replies-{digest(json.dumps([server.url, 'parrot']))[:20]}.sqlite")
        file.write({digest(RULE)[:32]: ["Yes", None, 10, 2, 100]})
        assert ChatModel(ChatSettings(server.url, "parrot"), tmp_path).ask({RULE: str}) == {RULE: "Yes"}
        assert not server.requests
