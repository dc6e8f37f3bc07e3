"""Transcripts become dialogues. The chats here are model-written."""

import csv
import json
from pathlib import Path

import huggingface_hub.constants
import luigi
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import clausewise
from records import GRANT, HEADER, OWNER, PERMIT, STUDENT, as_csv, as_lines, as_xlsx, record, save, turn, zipped

import workflow
from clausewise import ClausewiseError
from labeling.evidence.finding import Finding
from labeling.evidence.reader import EvidenceReader
from labeling.evidence.verdicts.reading import UNSURE, read_verdict
from pipelines.formats.utterances import read_utterances
from pipelines.steps.ingest import utterances as stage

ASKED = "Can I get the grant?"


def chat(*lines, **fields):
    """Lines that start with "> " are the assistant's."""
    messages = [
        {"role": "assistant" if line.startswith("> ") else "user", "content": line.removeprefix("> ")}
        if isinstance(line, str)
        else line
        for line in lines
    ]
    return {"dialogue_id": "a", "rule_text": GRANT, "messages": messages, **fields}


WHOLE = chat(
    {"role": "system", "content": "Be kind. Are you sure?"},
    "Hi there!",
    "> Hello! How can I help you today?",
    "I live in Leeds",
    ASKED,
    f"> Let me check. {OWNER}",
    "I do, yes. I also have two children.",
    f"> Thanks. And {STUDENT.lower()}",
    "afraid not",
    "> Good news: you can get the grant. Is there anything else I can help with?",
    "Thanks a lot",
    "> You're welcome!",
)
ROWS = [["dialogue_id", "role", "content", "rule_text"], *(["a", *m.values(), GRANT] for m in WHOLE["messages"])]


@pytest.fixture
def read(tmp_path):
    def utterances_of(content, name="chats.jsonl", columns=None):
        file = save(tmp_path / name, as_lines([content]) if isinstance(content, dict) else content)
        utterances, notes = read_utterances(file, columns or {})
        utterances_of.notes = " ".join(notes)
        return utterances

    return utterances_of


def test_a_transcript_gives_utterances_as_a_log_does(read):
    first, second, last = read(WHOLE)
    assert [(u.utterance_id, u.question, u.decision, u.follow_up) for u in (first, second, last)] == [
        ("a-0", ASKED, "inquire", OWNER),
        ("a-1", ASKED, "inquire", STUDENT),
        ("a-2", ASKED, "yes", None),
    ]
    assert last.history == ((OWNER, True), (STUDENT, False))
    assert [reply.text for reply in last.replies] == ["I do, yes. I also have two children.", "afraid not"]
    assert (first.scenario, last.scenario) == ("I live in Leeds", "I live in Leeds. I also have two children.")
    assert (second.scenario, last.evidence) == (last.scenario, None)
    assert "small talk (8)" in read.notes
    assert "role 'system' (1)" in read.notes


def as_parquet(rows):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(rows), sink)
    return sink.getvalue().to_pybytes()


def in_parts(message):
    return {"Role": message["role"].title(), "content": [{"type": "text", "text": message["content"]}]}


CALL = [{"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]}, {"role": "tool", "content": "Yes"}]
FORMS = {
    "list.json": json.dumps([WHOLE], indent=1),
    "one.json": json.dumps(WHOLE, indent=1),
    "parts.jsonl": {**WHOLE, "messages": list(map(in_parts, WHOLE["messages"]))},
    "tools.jsonl": {**WHOLE, "messages": [*WHOLE["messages"][:6], *CALL, *WHOLE["messages"][6:]]},
    "rows.csv": as_csv(ROWS),
    "titled.csv": as_csv([["May's chats"], [], [name.upper() for name in ROWS[0]], *ROWS[1:]], delimiter=";"),
    "once.csv": as_csv([*ROWS[:2], *(["", *row[1:3], ""] for row in ROWS[2:])]),
    "cell.csv": as_csv([["dialogue_id", "rule_text", "messages"], ["a", GRANT, json.dumps(WHOLE["messages"])]]),
    "rows.jsonl": as_lines(dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]),
    "rows.xlsx": as_xlsx(ROWS),
    "rows.parquet": as_parquet([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]),
    "records.parquet": as_parquet([WHOLE]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_transcript_gives_the_same(read, name):
    assert read(FORMS[name], name) == read(WHOLE)


def test_columns_are_mapped_and_the_rest_are_counted(read):
    rows = [["Chat", "Who", "Text", "rule_text", "time"], *([*row, "noon"] for row in ROWS[1:])]
    mapped = read(as_csv(rows), "a.csv", {"dialogue_id": "Chat", "role": "Who", "content": "Text"})
    assert "maps them): time." in read.notes
    assert mapped == read(WHOLE)
    read(record("a", messages=[], agent="Sam"))
    assert "maps them): agent, messages." in read.notes


@pytest.mark.parametrize(
    ("lines", "question", "scenario"),
    [
        (["hello, can i get the grant"], "Can i get the grant", ""),
        (["I'm 70, can I apply?"], "Can I apply?", "I'm 70."),
        (["Can you help me? Can I apply? I rent."], "Can I apply?", "I rent."),
        (["If I rent, can I apply?"], "If I rent, can I apply?", ""),
        (["I was wondering if I can apply."], "I was wondering if I can apply.", ""),
        (["I rent. I'd like to claim the grant.", f"> {OWNER}"], "I'd like to claim the grant.", "I rent."),
        ([ASKED, "> You qualify.", "I study, though", "> Then you don't qualify."], ASKED, "I study, though"),
        ([ASKED, "> You qualify.", "My mum will be pleased"], ASKED, ""),
        ([ASKED, f"> {OWNER}", "I'm a carer", f"> {OWNER}", "Yes"], ASKED, "I'm a carer"),
        ([ASKED, "> How old are you?", "34"], ASKED, "How old are you? 34"),
        ([ASKED, f"> {OWNER}", "Yes, and I'm a carer"], ASKED, "I'm a carer"),
        ([ASKED, f"> {OWNER}", "yes", "I moved here in May"], ASKED, "I moved here in May"),
    ],
)
def test_the_question_is_told_from_what_is_volunteered(read, lines, question, scenario):
    last = read(chat(*lines))[-1]
    assert (last.question, last.scenario) == (question, scenario)


@pytest.mark.parametrize(
    ("lines", "history", "decision", "note"),
    [
        ([f"> {OWNER} {STUDENT}", "Yes"], [], None, "two or more questions (1)"),
        (["> Do you own a café and are you a student?", "no"], [], None, "two or more questions (1)"),
        ([f"> {OWNER}", f"> {STUDENT}", "Yes to both"], [(OWNER, True), (STUDENT, True)], None, "two or more"),
        ([f"> {OWNER}"], [], "inquire", ""),
        ([f"> Yes, I can help. {OWNER}", "No"], [(OWNER, False)], None, "no clear verdict"),
        (["> You qualify. Do you want to apply now?", "No"], [], "yes", "offers that follow the verdict (1)"),
        ([f"> {OWNER}", "Why?", f"> It matters. {OWNER}", "No", "> Then you can't."], [(OWNER, False)], "no", "again"),
        ([f"> {OWNER}", "What is a café?", "> A coffee shop.", "yes"], [(OWNER, True)], None, "again (1)"),
        ([f"> {OWNER}", "Yes", "> Noted.", "Wait, actually I sold it"], [], None, "no clear verdict"),
        (["> Yes, you can.", "And can I park?", "> No, you can't."], [], "yes", "after the first dialogue (1)"),
        (["> You qualify. Would you like me to send the form?", "Yes please", "> Sent."], [], "yes", "small talk"),
        ([f"> {OWNER}", "Does a van count?", "> Yes, it does.", "Yes"], [(OWNER, True)], None, "no clear verdict"),
        ([f"> {OWNER}", "> Are you still there?", "yes"], [], None, "questions with no reply (1)"),
        ([f"> {OWNER} (Yes/No)", "y", f"> {STUDENT}", "Sorry, I meant no"], [], None, "no clear verdict"),
        (
            ["> Do you have any of these?\n- a van\n- a car", "no"],
            [("Do you have any of these: a van; a car?", False)],
            None,
            "",
        ),
        (["> You might qualify."], [], None, "no clear verdict (1)"),
    ],
)
def test_what_is_not_a_clear_turn_or_verdict_is_counted(read, lines, history, decision, note):
    last = read(chat(ASKED, *lines))[-1]
    assert (list(last.history), last.decision) == (history, decision)
    assert note in read.notes


PERMIT_ASKED = "Do I need a permit?"


@pytest.mark.parametrize(
    ("question", "said", "verdict"),
    [
        (ASKED, "Yes.", "yes"),
        (ASKED, "Unfortunately not.", "no"),
        (ASKED, "I'm sorry, but you're not eligible.", "no"),
        (ASKED, "You don't qualify for the grant.", "no"),
        (ASKED, "You qualify because you can't work.", "yes"),
        (ASKED, "You won't be able to claim it, I'm afraid.", "no"),
        (ASKED, "No problem, you can get it.", "yes"),
        (ASKED, "No problem.", None),
        (ASKED, "You can call us on Monday.", None),
        (ASKED, "You can apply for a loan instead.", None),
        (ASKED, "You can get it if you stop studying.", UNSURE),
        (ASKED, "I can't say whether you qualify.", UNSURE),
        (ASKED, "Yes, you're not eligible.", UNSURE),
        (ASKED, "That is not related to this policy.", "irrelevant"),
        (PERMIT_ASKED, "You don't need one.", "no"),
        (PERMIT_ASKED, "You'll need a permit.", "yes"),
        (PERMIT_ASKED, "You are eligible.", None),
        (PERMIT_ASKED, "You need to call us.", None),
        ("Will I lose the grant?", "You still qualify.", None),
        ("Can't I apply?", "No.", UNSURE),
        ("I wonder if I can apply.", "You can apply.", "yes"),
    ],
)
def test_a_verdict_answers_the_persons_question(question, said, verdict):
    assert read_verdict(question, [said]) == verdict


PLAIN = """
yes: Yes!
yes: Yes, you can.
yes: I see. Yes, you can get the grant.
yes: Thanks for confirming. Based on what you've told me, you're eligible for the grant.
yes: Great news! You qualify. You can apply online at our website. It might take a week.
yes: Yes, you can get it. Call us if you need help.
yes: You own a café, so you can get the grant.
yes: You qualify as you own a café.
yes: Yes, because you own a café.
yes: Yes, you're eligible. You own a café. I'll send you the form.
yes: You can get a grant of £500.
yes: Yes, you meet all the requirements.
yes: You qualify. | Thanks | You're welcome. We'll be in touch.
yes: Great, you can get the grant. Let me know if you have any other questions.
yes: You are eligible. The next step is to fill in the form.
yes: Yes, you can. Please bring proof of age.
yes: You own a café. Then you can get the grant.
no: You can't get the grant. I'm sorry to disappoint.
no: No.
no: No, you can't.
no: You're not eligible. You may want to look at other schemes.
no: No, I'm afraid not.
no: No, sorry. The grant is only for tenants.
no: No, you earn too much.
no: Unfortunately, you don't qualify, since the scheme is for tenants.
no: Sorry, but you can't get the grant. Owners are excluded.
no: I'm afraid that means you are not eligible.
"""
TAKEN_BACK = """
Yes, I see. Unfortunately that rules you out.
Yes, I see.
Yes. I see.
Yes. Let me check.
Yes. That's a shame.
Yeah, that's a problem.
Yes, that makes sense. The scheme is for tenants.
Yes, you own a café.
Yes, you did say that. It counts against you.
Yes, that is right.
Yes, it is.
Yes, we get that a lot.
Yes, as you say.
Yes, unfortunately.
Yes, because you own it you are excluded.
Yes. Owners are excluded.
Yes. How old are you?
Yes. Do you need care at home?
Yes. | ok | That puts you over the limit.
Yes, you can. The scheme closed in May, though.
Yes, you can apply. It will be turned down.
Yes, you can appeal.
Yes, you can get a loan.
You qualify. You must be over 60.
You qualify. | I study | Ah, that changes things.
You can get it when you turn 60.
You can get the grant next year.
You can get the grant at 65.
You will qualify for the grant from 2030.
You qualify, as of next April.
Yes, you qualify, as soon as you turn 65.
You must live in Leeds. Then you can get the grant.
The scheme has closed. You would qualify.
Normally you would qualify.
Nobody said you can get it.
It is not that you qualify.
Suppose you sold it. Then you can get the grant.
No, that's fine.
No, you only need to sign.
Yes, because of that you lose out.
No, that doesn't matter. You're good to go.
No, you're right. I'll approve it.
You don't qualify. We can make an exception.
You are not eligible yet.
The rules don't mention cafés.
That is irrelevant, so you are fine.
"""


def ending(read, said):
    """The assistant and the person take turns, between the bars."""
    lines = [f"{'' if number % 2 else '> '}{line}" for number, line in enumerate(said.split(" | "))]
    return read(chat(ASKED, f"> {OWNER}", "Yes", *lines))[-1].decision


@pytest.mark.parametrize("line", PLAIN.strip().splitlines())
def test_a_verdict_stands_beside_reasons_and_practical_steps(read, line):
    verdict, said = line.split(": ", 1)
    assert ending(read, said) == verdict


@pytest.mark.parametrize("said", TAKEN_BACK.strip().splitlines())
def test_words_that_may_take_a_verdict_back_leave_none(read, said):
    assert ending(read, said) in (None, "inquire")


def part(text, kind="text", **fields):
    return {"type": kind, "text": text, **fields}


def assistant(content, **fields):
    return {"role": "assistant", "content": content, **fields}


THOUGHT, VERDICT = "Yes, you qualify. Are you a student?", "You cannot get the grant."


@pytest.mark.parametrize(
    "messages",
    [
        *(
            [assistant(form.format(THOUGHT, VERDICT))]
            for form in (
                *("<think>{}</think>{}", "{}\n</think>\n{}", "{1}<think>{0}", "[THINK]{}[/THINK]{}"),
                *(
                    "<Thinking>\n{}</Thinking><answer>{}</answer>",
                    "{1} <reasoning>{0}</reasoning>",
                    "◁think▷{}◁/think▷{}",
                ),
                "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
                '<details type="reasoning" done="true"><summary>Thought</summary>{}</details>{}',
            )
        ),
        [assistant(f"<think>{THOUGHT * 1000}</think>{VERDICT}")],
        [{"type": "reasoning", "summary": [part(THOUGHT, "summary_text")]}, assistant([part(VERDICT, "output_text")])],
        [
            {"type": "function_call", "name": "find"},
            {"type": "function_call_output", "output": "Yes"},
            assistant(VERDICT),
        ],
        [assistant(THOUGHT, channel="analysis"), assistant(THOUGHT, type="reasoning"), assistant(VERDICT)],
        [assistant([part(THOUGHT, "reasoning_text"), part(THOUGHT, thought=True), part(VERDICT)])],
        [assistant([{"type": "thinking", "thinking": THOUGHT}, part(VERDICT)], reasoning_content=THOUGHT)],
        [assistant([part("You "), part("cannot get", citations=[{}]), part(" "), part("the grant"), part(".")])],
        [assistant(f"{VERDICT}【4:0†source】\ue200cite\ue202turn0search1\ue201")],
    ],
)
def test_reasoning_and_citations_are_not_the_assistants_words(read, messages):
    assert read(chat(ASKED, *messages)) == read(chat(ASKED, f"> {VERDICT}"))


def chatgpt_export(**fields):
    def node(parent, role, text, kind="text", **more):
        message = {"author": {"role": role}, "content": {"content_type": kind, "parts": [text]}, **more}
        return {"parent": parent, "message": message}

    mapping = {
        "last": node("thought", "assistant", VERDICT, status="finished_successfully"),
        "root": {"parent": None, "message": None},
        "ask": node("root", "user", ASKED, "multimodal_text"),
        "search": node("ask", "assistant", THOUGHT, recipient="web"),
        "own": node("search", "assistant", OWNER),
        "no": node("own", "user", "No"),
        "thought": node("no", "assistant", THOUGHT, "thoughts"),
        "yes": node("own", "user", "Yes"),
        "old": node("yes", "assistant", "You qualify."),
    }
    return {"id": "a", "title": "Grant", "mapping": mapping, "current_node": "last", "rule_text": GRANT, **fields}


def claude_export(*parents):
    said = [("human", ASKED), ("assistant", OWNER), *[("human", "Yes")] * bool(parents), ("human", "No")]
    messages = [{"sender": sender, "text": text, "content": []} for sender, text in said]
    content = [{"type": "thinking", "thinking": THOUGHT}, part(VERDICT)]
    messages.append({"sender": "assistant", "text": THOUGHT + VERDICT, "content": content})
    for number, (message, parent) in enumerate(zip(messages, parents, strict=False)):
        message |= {"uuid": str(number), "parent_message_uuid": parent}
    return {"uuid": "a", "name": "Grant", "chat_messages": messages, "rule_text": GRANT}


@pytest.mark.parametrize("export", [chatgpt_export(), claude_export(), claude_export(None, "0", "1", "1", "3")])
def test_an_export_gives_its_current_branch(read, export):
    files = {"conversations.json": json.dumps([export]), "user.json": '{"id": "me"}', "projects.json": "[]"}
    expected = read(chat(ASKED, f"> {OWNER}", "No", f"> {VERDICT}"))
    assert read(zipped(files), "export.zip") == expected
    assert "projects.json, user.json" in read.notes


def test_answer_overrules_the_verdict_and_ids_are_made(read):
    unnamed = {"rule_text": GRANT, "messages": WHOLE["messages"], "answer": False}
    utterances = read(as_lines([unnamed, unnamed, chat("Hello")]))
    assert [(u.utterance_id, u.decision) for u in utterances[2::3]] == [(f"transcript#{n}-2", "no") for n in (1, 2)]
    assert "the person asks nothing (1)" in read.notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (chat(ASKED, rule_text=None), "line 1: .*'rule_text'"),
        (chat(ASKED, answer="perhaps so or not"), "field 'answer' is"),
        (chat(messages="hello"), "should be a JSON list"),
        (chat(ASKED, ["user", "hi"]), "message 2: it should be an object"),
        (chat({"content": ASKED}), "message 1: field 'role' is missing"),
        (chat({"role": "user", "text": ASKED}), "message 1: field 'content' is missing"),
        (chat({"role": "customer", "content": ASKED}), "No transcript holds a question.*role 'customer'"),
        (chatgpt_export(current_node="gone"), "ChatGPT export.*lacks 'gone'"),
        (chatgpt_export(mapping={"last": {"parent": "last"}}), "follows itself"),
        (chatgpt_export(rule_text=None), "--rules"),
        ({"uuid": "a", "chat_messages": [{"text": ASKED}]}, "Claude export.*lacks 'sender'"),
        (chat("x" * 20_001), "limit of 20,000"),
        (chat(*[ASKED] * 2_001), "limit of 2,000"),
    ],
)
def test_a_bad_transcript_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(ClausewiseError, match=message):
        stage.ingest(tmp_path, [save(tmp_path / "a.jsonl", as_lines([content]))], {}, False, False)


def build(store, task=workflow.IngestSharc, **options):
    command = task(out=str(store), profile="smoke", **options)
    assert luigi.build([command])
    folder = Path(command.output().path)
    stages = json.loads((folder / "run.json").read_bytes())["stages"]
    build.built = [stage["task"] for stage in stages if stage["status"] == "built"]
    build.notes = " ".join(note for stage in stages for note in stage["facts"].get("notes", []))
    return folder


def rows_of(table):
    return {row["utterance_id"]: row for row in pq.read_table(table).to_pylist()}


def fill_in(sheet, answers):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    save(sheet, as_csv([header, *([row[0], row[1], answers.get(row[1], row[2]), *row[3:]] for row in rows)]))


def test_an_unread_reply_costs_its_decisions_until_a_person_sets_it(tmp_path):
    data, store = tmp_path / "data", tmp_path / "store"
    unsure = chat(ASKED, f"> {OWNER}", "=half of one", f"> {STUDENT}", "nope", "> You qualify.", rule_text=None)
    save(data / "chats.json", json.dumps([{**unsure, "rule_file": "rule.md"}]))
    save(data / "rule.md", GRANT)
    save(data / "log.csv", as_csv([HEADER, ["b", PERMIT, "Do I?", "", "Is it under £1,000?", "it's £850", "No"]]))
    save(data / "records.json", json.dumps([record("c", history=[turn(OWNER, "I don't know")])]))
    first = build(store, workflow.DatasetReport, data=str(data), segmenter="rules")
    rows = rows_of(first / "labels")
    assert [rows[name]["decision"] for name in ("a-0", "a-1", "a-2", "b-1", "c")] == ["inquire", None, None, "no", None]
    assert rows["a-2"]["history"] == [{"question": STUDENT, "answer": False}]
    assert [(r["text"], r["answer"]) for r in rows["a-2"]["replies"]] == [("=half of one", None), ("nope", False)]
    assert rows["b-1"]["history"][0]["answer"] is True
    assert all(words in build.notes for words in ("not understood (1), unsure (1)", "decision: 3.", "model is none"))
    assert "Distinct replies unread: unsure" in (first / "report.html").read_text()
    assert "'=half of one" in (first / "replies.csv").read_text()
    assert rows_of(build(store, data=str(first / "utterances")) / "utterances") == rows_of(first / "utterances")

    fill_in(first / "replies.csv", {"'=half of one": "yes", "it's £850": "Unknown"})
    clausewise("gc", "--out", store, "--keep", 0)
    options = {"data": str(data), "segmenter": "rules", "corrections": str(first / "replies.csv")}
    second = build(store, workflow.BuildLabels, **options)
    rows = rows_of(second / "labels")
    assert [rows[name]["decision"] for name in ("a-1", "a-2", "b-1")] == ["inquire", "yes", None]
    assert [item["answer"] for item in rows["a-2"]["history"]] == [True, False]
    assert "=half of one,Yes" in (second / "replies.csv").read_text()

    save(data / "rule.md", f"{GRANT}\n* you apply in time")
    assert rows_of(build(store, data=str(data)) / "utterances")["a-0"]["rule_text"].endswith("in time")


def test_the_model_is_in_the_key_only_where_a_reply_needs_it(tmp_path, monkeypatch, capsys):
    from labeling.evidence.replies import meaning

    model, store, batches = tmp_path / "model", tmp_path / "store", []
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(
        meaning, "judged_replies", lambda said, _: batches.append([r[:2] for r in said]) or [Finding(0.9)] * len(said)
    )
    monkeypatch.setattr(EvidenceReader, "_judge", None)
    plain = chat(ASKED, f"> {OWNER}", "yes I do", "> Yes.")
    build(store, data=str(save(tmp_path / "plain.jsonl", as_lines([plain]))), reply_model=str(model))
    assert not batches

    chats = [chat(ASKED, f"> {OWNER}", "I bought it in May", "> Yes.", dialogue_id=name) for name in "ab"]
    options = {"data": str(save(tmp_path / "worded.jsonl", as_lines(chats))), "reply_model": str(model)}
    assert not luigi.build([workflow.IngestSharc(out=str(store), profile="smoke", **options)])
    assert "--reply-model none" in capsys.readouterr().err
    save(model / "config.json", "{}")
    assert rows_of(build(store, **options) / "utterances")["a-1"]["decision"] == "yes"
    assert build.built == ["ReadReplies"]
    assert batches == [[(OWNER, "I bought it in May")]]
    build(store, **options, name="again")
    assert not build.built
