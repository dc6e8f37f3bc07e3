import hashlib
import json
import time

import pytest
from chat_server import Raw, chat_server, completion, error, in_turn, ollama

from clausewise import ClausewiseError
from clausewise.answer_file import AnswerFile
from labeling.records import Utterance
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
        ("Yes, you can get the grant because you are over 60.", "Yes"),
        ("Yes\n\nYou are over 60 and do not own your home, so you meet both conditions.", "Yes"),
        ("No - the grant is only for people over 60.", "No"),
        ("Irrelevant. The rule is about a grant.", "Irrelevant"),
        ("Answer: irrelevant", "Irrelevant"),
        ('```json\n{"answer": "Yes"}\n```', "Yes"),
        ("I need to know more. Are you over 60?", "Are you over 60?"),
        ("No one else lives with you?", "No one else lives with you?"),
    ],
)
def test_replies_are_read(reply, text):
    assert read_answer(reply, Utterance(RULE, QUESTION)).text == text


@pytest.mark.parametrize(
    "reply",
    [
        *("Yes, if you are over 60.", "Yes. No.", "It depends.", "Nobody knows", "?", "{", "Yes, you can, if over 60."),
        *("Yes (assuming you rent)", "Yes. You must be over 60.", "Yes\nHowever, owners cannot.", "Yes, probably"),
        *("Yes, so long as you rent.", "Yes, when you turn 60.", "No, not until you are 60.", "No, you can get it."),
        *(
            "Yes, for tenants.",
            "Yes, you own your home, so you are not eligible.",
            '{"answer": "Yes", "if": "over 60"}',
        ),
    ],
)
def test_a_hedge_is_no_verdict(reply):
    with pytest.raises(Unreadable):
        read_answer(reply, Utterance(RULE, QUESTION))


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
        (completion([{"type": "reasoning_text", "text": "Yes"}]), "empty"),
        *((completion("Yes", ending), "unfinished") for ending in ("abort", "error", "tool_calls", "repetition")),
        (error(400, "Invalid prompt"), "refused"),
        (error(403, "Flagged"), "refused"),
        (error(200, "The provider failed"), "server error"),
        (Raw(200, {"choices": []}), "empty"),
        (completion(None, refusal="I cannot help."), "declined"),
        (completion("Yes", "content_filter"), "filtered"),
        (error(400, "too long", code="context_length_exceeded"), "prompt too long"),
        ("Bananas.", "not understood"),
    ],
)
def test_an_unreadable_reply_is_counted_gives_no_verdict_and_is_asked_again(reply, cause, tmp_path):
    with chat_server(in_turn(reply, "No")) as server:
        answer, figures = ask(server, cache=tmp_path)
        assert (answer.decision, answer.probability, figures["causes"]) == ("inquire", 0, {cause: 1})
        assert ask(server, cache=tmp_path)[0].decision == "no"


def ask_all(server, prompts, cache=None):
    return ChatModel(ChatSettings(server.url, "parrot"), cache).ask(dict.fromkeys(prompts, str))


@pytest.mark.parametrize("refusal", [error(400, "Invalid prompt"), error(422, "no"), error(500, "The runner died")])
def test_a_refusal_costs_its_row_even_when_only_such_rows_are_left(refusal, tmp_path):
    prompts = [*(f"bad {n}" for n in range(7)), "good"]
    with chat_server(lambda request: refusal if "bad" in request["prompt"] else "Yes") as server:
        assert ask_all(server, prompts, tmp_path) == ask_all(server, prompts, tmp_path) == {"good": "Yes"}
    assert [request["prompt"] for request in server.requests].count("good") == 1


@pytest.mark.parametrize(
    ("count", "said"), [(1, "No template"), (200, "No template"), (200, "max_tokens is over the context length")]
)
def test_a_server_that_refuses_everything_stops_the_run_early(count, said):
    with chat_server(in_turn(error(400, said))) as server, pytest.raises(ClausewiseError, match=f"every.*{said}"):
        ask_all(server, map(str, range(count)))
    assert len(server.requests) < 25


def test_ollama_keeps_to_the_limit_of_a_reply():
    with chat_server(ollama(2048, "Yes unless you own it")) as server:
        assert ask(server, max_tokens=1)[1]["causes"] == {"cut off": 1}


@pytest.mark.parametrize(("tokens", "is_read"), [(100, True), (990, True), (999, False), (1010, False), (9000, False)])
def test_a_reply_counts_only_if_it_fitted_the_window_with_its_whole_prompt(tokens, is_read, tmp_path):
    prompt = "may " * tokens
    with chat_server(ollama(1000, "Yes you can")) as server:
        assert bool(ask_all(server, [prompt], tmp_path)) == is_read
        server.respond = ollama(10_000, "No")
        assert ask_all(server, [prompt], tmp_path) == {prompt: "Yes you can" if is_read else "No"}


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
        refused = request.keys() & {"temperature", "max_tokens"}
        return error(400, f"Unsupported: {min(refused)}") if refused else "Yes"

    with chat_server(strict) as server:
        assert ask(server, max_tokens=7)[0].decision == "yes"
    assert server.requests[-1]["max_completion_tokens"] == 7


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
        model = ChatModel(ChatSettings(server.url, "parrot"))
        [(rule, *_)] = chat_drafts(model, [Passage(RULE, QUESTION)], None).values()
    assert not rule.is_checked
    assert (rule.conditions[0].question == "Are you a senior?") == is_kept == ("review" not in rule.extras)
    assert all(condition.quote in RULE for condition in rule.conditions)


@pytest.mark.parametrize(
    ("stored", "reply"),
    [
        (["Yes", None, 10, 2, 100], "Yes"),
        (["<thinking>No</thinking>Yes", None, 10, 2, 100], "Yes"),
        (["", "empty", 0, 0, 100], "No"),
        (["", "cut off", 10, 9000, 9000], "No"),
        (["Yes", None, 2048, 2, 100], "No"),
    ],
)
def test_only_the_bad_replies_that_an_earlier_release_stored_are_paid_for_again(tmp_path, stored, reply):
    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()

    with chat_server(in_turn("No")) as server:
        file = AnswerFile(tmp_path / f"Replies-{digest(json.dumps([server.url, 'parrot']))[:20]}.sqlite")
        file.write({digest(RULE)[:32]: stored})
        assert ask_all(server, [RULE], tmp_path) == {RULE: reply}
