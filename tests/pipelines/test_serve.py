"""`clausewise serve` over HTTP and MCP, and its log."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import mcp
import pyarrow.parquet as pq
import pytest
from commands import BIN, clausewise, luigi
from records import save
from rulebooks import AGE, BENEFITS, CARER, GRANT, OFFLINE, OWNER, QUESTION, RULEBOOK
from serving import NO_MODELS, serving

from model import Reader
from pipelines.cli import main
from pipelines.serve import schemas
from pipelines.serve.app import MOST_BODY_BYTES
from pipelines.serve.worker import Busy, Worker

pytestmark = pytest.mark.xdist_group("serve")

RENT, BUS = "Can I get the Senior Rent Allowance?", "Can I get a free bus pass?"
REQUESTS = [
    {"question": RENT},
    {"question": RENT, "scenario": "I am 70.", "history": [["Do you rent your home?", "yes"]]},
    {"question": RENT, "facts": {"age": 70, "rents": True, "people": 3, "income": 24000}},
    {"question": BUS, "history": [["How old are you?", 40], ["Are you registered blind?", False]]},
    {"question": BUS, "history": [["How old are you?", None]]},
    {"question": "Is it raining?"},
]


@pytest.fixture(scope="module")
def server():
    with serving("--rulebook", BENEFITS, *NO_MODELS) as server:
        yield server


def as_json(answer):
    return json.loads(json.dumps(answer.to_dict()))


def test_each_of_many_callers_gets_what_python_gives(server):
    reader = Reader.from_rulebook(BENEFITS, **OFFLINE)
    alone = [as_json(reader.answer("", **request)) for request in REQUESTS]
    assert {answer["decision"] for answer in alone} == {"yes", "no", "inquire", "irrelevant"}
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda request: server.ok("/answer", request), REQUESTS * 8)) == alone * 8
    assert server.ok("/screen", {"facts": {"age": 70}}) == as_json(reader.screen(facts={"age": 70}))


def test_the_schemas_describe_all_that_is_given(server):
    for answer in (server.ok("/answer", request) for request in REQUESTS):
        assert schemas.Answer(**answer).model_dump(mode="json") == answer
    screening = server.ok("/screen", {})
    assert schemas.Screening(**screening).model_dump(mode="json") == screening
    described = server.ok("/openapi.json")
    assert described["paths"].keys() == {"/answer", "/screen", "/rules", "/health"}
    for path, name in (("/answer", "AnswerRequest"), ("/screen", "ScreenRequest")):
        server.ok(path, described["components"]["schemas"][name]["examples"][0])


def test_rules_are_listed_and_searched(server):
    assert server.ok("/health")["status"] == "ready"
    assert [rule["id"] for rule in server.ok("/rules")] == ["rent_help", "bus_pass", "moving_grant", "hardship"]
    assert [rule["id"] for rule in server.ok("/rules?search=bus+pass&limit=1")] == ["bus_pass"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("question", " "),
        ("question", 7),
        ("question", "?" * 100_000),
        ("question", "\ud800"),
        ("scenario", ["I am 70."]),
        ("senario", "I am 70."),
        ("rule_text", "Some other rule."),
        ("history", [["Are you registered blind?"]]),
        ("history", [["Are you registered blind?", 3]]),
        ("history", [["How old are you?", float("nan")]]),
        ("history", [["How old are you?", "40"]] * 5_000),
        ("facts", {"agee": 70}),
        ("facts", {"age": True}),
        ("facts", {"age": {"years": 70}}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_refused_by_its_field(server, field, value):
    status, content = server.request("/answer", {"question": BUS, field: value})
    assert (status, content["detail"][0]["loc"][:2]) == (422, ["body", field])


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\x00", b"[" * 100_000], ids=lambda body: str(body[:5]))
def test_a_body_that_is_no_object_is_refused(server, body):
    assert server.request("/answer", body)[0] in (400, 422)


def test_a_large_body_is_refused_before_it_is_sent(server):
    with server.connection() as connection:
        connection.putrequest("POST", "/answer")
        connection.putheader("Content-Length", str(MOST_BODY_BYTES + 1))
        connection.endheaders()
        assert connection.getresponse().status == 413


def test_a_full_queue_refuses_at_once_and_recovers():
    async def burst():
        worker, may_end = Worker(most_waiting=3), threading.Event()
        waiting = [asyncio.create_task(worker.run(may_end.wait)) for _ in range(3)]
        await asyncio.sleep(0)
        with pytest.raises(Busy):
            await worker.run(int)
        may_end.set()
        return await asyncio.gather(*waiting), await worker.run(int)

    with ThreadPoolExecutor(1) as pool:  # A browser test may have left a loop running in this thread.
        assert pool.submit(asyncio.run, burst()).result() == ([True] * 3, 0)


def test_without_a_log_nothing_typed_is_kept_or_printed(tmp_path, monkeypatch, own_user_cache):
    monkeypatch.chdir(tmp_path)
    with serving("--rulebook", BENEFITS, *NO_MODELS) as server:
        server.ok("/answer", {"question": f"{BUS} Zebedee", "scenario": "Zebedee is 70."})
        server.ok("/rules?search=Zebedee")
        assert server.request("/answer", {"question": BUS, "facts": {"age": "Zebedee"}})[0] == 422
        assert server.request("/edit")[0] == server.request("/edit/rules")[0] == 404
        assert "Zebedee" not in server.stop()
    files = [file for folder in (tmp_path, own_user_cache) for file in folder.rglob("*") if file.is_file()]
    assert not [file for file in files if b"Zebedee" in file.read_bytes()]


def test_the_log_has_each_dialogue_once_and_is_data(tmp_path):
    book, log = save(tmp_path / "rules.yaml", RULEBOOK), tmp_path / "log.jsonl"
    turns = [[AGE, "nope"], [CARER, True], [OWNER, False]]
    for histories in ([turns[:1], turns[:2], turns, turns], [turns, [[AGE, False], [CARER, False]]]):
        with serving("--rulebook", book, "--log", log, *NO_MODELS) as server:
            for history in histories:
                server.ok("/answer", {"question": QUESTION, "scenario": "Hello.", "history": history})
    assert len(log.read_text().splitlines()) == 2 and log.stat().st_mode & 0o077 == 0
    run = luigi("BuildLabels", tmp_path / "store", "--data", log, "--segmenter", "rules")
    rows = pq.read_table(run / "utterances").to_pylist()
    ends = {row["decision"]: [turn["answer"] for turn in row["history"]] for row in rows}
    assert (ends["yes"], ends["no"]) == ([False, True, False], [False, False])
    assert {(row["question"], row["scenario"]) for row in rows} == {(QUESTION, "Hello.")}


def test_a_bundle_is_served(smoke_run):
    request = {"rule_text": GRANT, "question": QUESTION, "scenario": "I am 70.", "history": [[OWNER, False]]}
    with serving("--bundle", smoke_run / "bundle") as server:
        served = server.ok("/answer", request)
        assert served == schemas.Answer(**served).model_dump(mode="json")
        assert served["text"] == Reader.load(smoke_run / "bundle").answer(**request).text
        assert server.request("/answer", {"question": QUESTION})[1]["detail"][0]["loc"] == ["body", "rule_text"]
        assert server.request("/screen", {})[0] == 422 and server.ok("/rules") == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--edit", "--host", "0.0.0.0"], "no other --host"),
        (["--edit", "--mcp"], "neither"),
        (["--port", "99999"], "Cannot listen"),
        (["--port", "0", "--log", "log.csv"], ".jsonl"),
        (["--port", "0", "--log", "chats.jsonl"], "something other than a log"),
    ],
)
def test_options_that_cannot_work_are_refused(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    chats = save(tmp_path / "chats.jsonl", '{"messages": []}')
    assert main(["serve", "--rulebook", str(BENEFITS), *NO_MODELS, *options]) == 1
    assert message in capsys.readouterr().err and chats.read_text() == '{"messages": []}'


def test_a_taken_port_is_named(server):
    port = server.url.rstrip("/").rpartition(":")[2]
    assert port in clausewise("serve", "--rulebook", BENEFITS, "--port", port, ok=False).stderr


def test_mcp_offers_the_same_answers(server):
    arguments = ["serve", "--rulebook", str(BENEFITS), "--mcp", *NO_MODELS]

    async def talk():
        async with mcp.Client(mcp.StdioServerParameters(command=str(BIN / "clausewise"), args=arguments)) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["answer", "screen", "search"]
            for name, request in [*(("answer", request) for request in REQUESTS), ("screen", {"scenario": "I am 70."})]:
                assert (await client.call_tool(name, request)).structured_content == server.ok(f"/{name}", request)
            found = await client.call_tool("search", {"query": "bus pass"})
            assert found.structured_content["result"][0]["question"] == BUS
            for wrong in ({"facts": {"agee": 3}}, {"fact": {"age": 3}}):
                refused = await client.call_tool("answer", {"question": BUS, **wrong})
                assert refused.is_error and next(iter(wrong)) in refused.content[0].text

    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, talk()).result()
