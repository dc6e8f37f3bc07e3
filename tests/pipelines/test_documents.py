"""Documents are cut into rule texts that stand alone, which tasks, logs and commands can use."""

import json
import re
from pathlib import Path

import luigi
import pyarrow.parquet as pq
import pytest
from commands import built, luigi_error
from document_files import PICTURE, docx, paragraph, pdf, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

import workflow
from clausewise.errors import ClausewiseError
from pipelines.cli import main
from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.finding import holds_only_documents
from pipelines.formats.documents.reading import read_documents
from pipelines.formats.documents.rule_file import read_named_rule
from pipelines.formats.documents.sections import Outline
from pipelines.formats.utterances import read_utterances
from segmenter import rule_id

PAGE = """<h1>Permits</h1><h2>1. Boats</h2><h3>Who can apply?</h3><p>You must own a boat.</p><h3>Fees</h3><p>£40.</p>
<h2>2. Rafts</h2><p>Rafts need no permit.</p><h3>Fees</h3><p>None.</p><h3>Fees</h3><p>£1 if late.</p>"""
WHO = "# Permits\n\n## 1. Boats\n\n### Who can apply?\n\nYou must own a boat."
MARKDOWN = "# Boats\n\nYou must own a boat.\n\n# Rafts\n\nYou need no permit if you paddle.\n"


def cut(*parts):
    blocks = [Block(p.lstrip("# "), "heading", p.count("#")) if p.startswith("#") else Block(p) for p in parts]
    return [section.rule_text for section in Outline.of(blocks).sections("file")]


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def log(*rule_files):
    rows = [f"d{n},{name},Can I apply?,Do you own a boat?,Yes,Yes\n" for n, name in enumerate(rule_files)]
    return "dialogue_id,rule_file,question,follow_up_question,follow_up_answer,answer\n" + "".join(rows)


@pytest.mark.parametrize("lead_in", ["You qualify if:", "You must meet all of these conditions."])
def test_subsections_stay_with_their_lead_in(lead_in):
    parts = ["# Grant", lead_in, "## Age", "You are over 60.", "## Home", "* you own it"]
    assert cut(*parts, "# Fees", "None.") == ["\n\n".join(parts), "# Fees\n\nNone."]


def test_long_subsections_each_repeat_their_lead_in():
    long = "You are over 60. " * 400
    assert cut("# Grant", "You qualify if:", "## Age", long, "## Home", "You own it.") == [
        f"# Grant\n\nYou qualify if:\n\n## Age\n\n{long}",
        "# Grant\n\nYou qualify if:\n\n## Home\n\nYou own it.",
    ]


def test_a_heading_does_not_part_a_list_from_its_lead_in():
    [rule_text] = cut("# Proof", "Bring these:", "# Identity", "* a passport", "# Address", "* a bill")
    assert rule_text == "# Proof\n\nBring these:\n\n## Identity\n\n* a passport\n\n## Address\n\n* a bill"


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(1, 300), st.booleans()), min_size=8, max_size=40))
def test_a_long_section_is_cut_between_passages_and_loses_nothing(shapes):
    passages = [
        [f"Rule {n} asks for:", "\n".join(["* a form"] * size)] if is_list else [f"Rule {n}." + " Be fair." * size]
        for n, (size, is_list) in enumerate(shapes)
    ]
    parts = [text.removeprefix("# Rules\n\n") for text in cut("# Rules", *(text for p in passages for text in p))]
    assert "\n\n".join(parts) == "\n\n".join(text for passage in passages for text in passage)
    assert all(part.startswith("Rule ") and len(part) <= limits.SECTION_CHARACTERS for part in parts)


@pytest.mark.parametrize("start", ["You need one of:\n\n", "Rates:\n\n| Name | Fee |\n| --- | --- |\n", ""])
def test_a_passage_over_the_limit_is_cut_between_items_under_its_lead_in(start):
    form = "| n{} | £4 |\n" if "|" in start else "* form {}\n" if start else "Send form {}. "
    parts = cut("# Rules", *(start + "".join(map(form.format, range(20_000))).strip()).split("\n\n"))
    assert all(part.startswith(f"# Rules\n\n{start}{form[:2]}") for part in parts)
    assert max(map(len, parts)) <= limits.RULE_TEXT_CHARACTERS
    assert re.findall(r"(?:form | n)(\d+)", " ".join(parts)) == list(map(str, range(20_000)))


@pytest.mark.parametrize("words", ["own a boat", "£40", "Rafts need", "None", "if late"])
def test_editing_one_section_changes_only_its_text(tmp_path, words):
    save(tmp_path, {"old.html": PAGE, "new.html": PAGE.replace(words, "something else")})
    old, new = ({s.rule_text for s in read_documents(tmp_path / name).sections} for name in ("old.html", "new.html"))
    assert len(old - new) == len(new - old) == 1


@pytest.mark.parametrize(
    ("heading", "ending"),
    [
        ("Who can apply?", WHO),
        (" who can apply", WHO),
        ("who-can-apply", WHO),
        ("Boats > Fees", "### Fees\n\n£40."),
        ("Permits > 2. Rafts > Fees (2)", "### Fees\n\n£1 if late."),
        ("Rafts", "## 2. Rafts\n\nRafts need no permit."),
        ("Boats", "You must own a boat.\n\n### Fees\n\n£40."),
    ],
)
def test_a_heading_names_one_section(tmp_path, heading, ending):
    save(tmp_path, {"no #1.html": PAGE})
    assert read_named_rule(tmp_path / f"no #1.html#{heading}").rule_text.endswith(ending)


@pytest.mark.parametrize(("heading", "problem", "choices"), [("Fees", "3 sections", 3), ("Pets", "no section", 7)])
def test_an_absent_or_ambiguous_heading_lists_names_that_work(tmp_path, heading, problem, choices):
    save(tmp_path, {"page.html": PAGE, "log.csv": log(f"page.html#{heading}")})
    with pytest.raises(ClausewiseError, match=rf"log\.csv, \w+ 2: .*page\.html has {problem} '{heading}'") as error:
        read_utterances(tmp_path, {})
    names = re.findall(r"'(.*?)'", str(error.value).partition("one of:")[2])
    assert len({read_named_rule(tmp_path / f"page.html#{name}") for name in names}) == choices


def test_a_rule_file_is_one_rule_text(tmp_path):
    files = {"a#b.md": MARKDOWN, "page.html": PAGE, "a.docx": docx(paragraph("Be 18.")), "unnamed.pdf": b"broken"}
    files["log.csv"] = log("a#b.md", "a#b.md#Boats", "page.html#Who can apply", "a.docx", "page.html")
    for data in (save(tmp_path / "folder", files), save(tmp_path, {"all.zip": zipped(files)}) / "all.zip"):
        *texts, whole = dict.fromkeys(utterance.rule_text for utterance in read_utterances(data, {})[0])
        assert texts == [MARKDOWN, "# Boats\n\nYou must own a boat.", WHO, "Be 18."]
        assert whole.startswith(WHO) and whole.endswith("£1 if late.")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.md": "", "deep/b.pdf": ""}, True),
        ({"a.html": "", "a_files/manifest.json": ""}, True),
        ({"pages.zip": zipped({"a.html": ""})}, True),
        ({"README.md": "", "deep/log.csv": ""}, False),
        ({"README.md": "", "data.zip": zipped({"train.json": "", "LICENSE.txt": ""})}, False),
    ],
)
def test_documents_count_only_where_there_are_no_records(tmp_path, files, expected):
    assert holds_only_documents(save(tmp_path, files)) is expected


def test_segment_keeps_markdown_whole_unless_asked(tmp_path, capsys):
    save(tmp_path, {"rule.md": MARKDOWN, "page.html": PAGE, "scan.pdf": pdf([PICTURE])})

    def segment(path, *options):
        assert main(["segment", str(path), "--json", *options]) == 0
        printed = capsys.readouterr()
        rows = [json.loads(line) for line in printed.out.splitlines()]
        return {row["rule_id"]: row["file"] for row in rows}, printed.err

    assert segment(tmp_path / "rule.md") == ({rule_id(MARKDOWN): str(tmp_path / "rule.md")}, "")
    assert len(segment(tmp_path / "rule.md", "--by", "section")[0]) == 2
    assert segment(tmp_path / "page.html#Who can apply")[0] == {rule_id(WHO): str(tmp_path / "page.html")}
    assert list(segment(tmp_path / "page.html", "--by", "file")[0]) == [
        rule_id(read_named_rule(tmp_path / "page.html").rule_text)
    ]
    files, errors = segment(tmp_path)
    assert len(files) == 6 and files[rule_id(WHO)] == str(tmp_path / "page.html") and "scan.pdf is scanned" in errors


def test_documents_become_tables_and_then_a_logs_rule_texts(tmp_path):
    data = save(tmp_path / "data", {"help/page.html": PAGE, "scan.pdf": pdf([PICTURE])})

    def build(task, **options):
        command = task(out=str(tmp_path / "store"), data=str(data), **options)
        assert luigi.build([command])
        return Path(command.output().path)

    folder = build(workflow.SegmentRules, segmenter="rules")
    rows = pq.read_table(folder / "rule_texts").to_pylist()
    headings = ["Permits", "1. Boats", "Who can apply?"]
    who = {"rule_id": rule_id(WHO), "source": "help/page.html", "headings": headings, "rule_text": WHO}
    assert len(rows) == 5 and who in rows
    assert set(pq.read_table(folder / "units")["rule_id"].to_pylist()) == {row["rule_id"] for row in rows}
    assert "Not read: scan.pdf is scanned" in (folder / "run.json").read_text()
    assert "no dialogues" in luigi_error("FullPipeline", tmp_path / "store", "--data", data)

    (data / "help").rename(data / "moved")
    folder = build(workflow.SegmentRules, segmenter="rules")
    assert list(built(folder)) == ["IngestSharc"]
    assert set(pq.read_table(folder / "rule_texts")["source"].to_pylist()) == {"moved/page.html"}

    save(data, {"log.csv": log("moved/page.html#Who can apply")})
    who["source"] = "moved/page.html"
    assert pq.read_table(build(workflow.IngestSharc) / "rule_texts").to_pylist() == [who]
    save(data, {"moved/page.html": PAGE.replace("own", "hire")})
    assert "hire" in pq.read_table(build(workflow.IngestSharc) / "rule_texts")["rule_text"][0].as_py()


def test_no_damage_to_a_zips_directory_stops_the_search_for_documents(tmp_path):
    content = zipped({"é.html": "<p>Be 18.</p>"})
    found = set()
    for place in range(content.index(b"PK\x01\x02"), len(content)):
        (tmp_path / "a.zip").write_bytes(content[:place] + b"\xff" + content[place + 1 :])
        found.add(holds_only_documents(tmp_path / "a.zip"))
    assert found == {True, False}
