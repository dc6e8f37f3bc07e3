"""Which files are read, with which format and into which split."""

import contextlib
import datetime
import gzip
import io
import json
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import BIN, ROOT, built, contents, luigi, run
from records import GRANT, HEADER, LOG, OWNER, RECORDS, as_csv, as_lines, as_xlsx, record, save, turn, zipped

from clausewise import ClausewiseError
from pipelines.cli import main
from pipelines.formats.corrections import read_entries
from pipelines.formats.registry import find_data_files
from pipelines.formats.utterances import read_utterances
from pipelines.steps.ingest import utterances as stage

PIPES = """
def read(source):
    if source.suffix == ".pipes":
        header, *lines = (line.split("|") for line in source.read_text().splitlines())
        for cells in lines:
            yield dict(zip(header, cells, strict=True))
"""


class Ingested:
    def __init__(self, path, columns=None, skip_invalid=False, forced=None):
        self.out = Path(tempfile.mkdtemp())
        files = find_data_files(path, forced)
        self.facts = stage.ingest(self.out, files, columns or {}, skip_invalid, False, forced, path)
        self.rows = pq.read_table(self.out / "utterances").to_pylist()
        self.splits = {row["utterance_id"]: row["split"] for row in self.rows}
        self.notes = " ".join(self.facts["notes"])


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.fixture
def data(tmp_path):
    return tmp_path / "dev" / "bot-test"


def save_record(path):
    return save(path, as_lines([record(path.stem)]))


def as_parquet(records):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), buffer)
    return buffer.getvalue()


LAYOUT = {
    "a.jsonl": "train",
    "dev/b.jsonl": "dev",
    "Validation/may/c.jsonl": "dev",
    "train/split=test/d.jsonl": "test",
    "train_test/e.jsonl": "train",
    "latest/f.jsonl": "train",
    "dev/g-test.jsonl": "test",
}


def test_folders_under_the_data_give_the_split_and_the_nearest_name_wins(data):
    expected = {Path(name).stem: split for name, split in LAYOUT.items()}
    members = {name: save_record(data / name).read_text() for name in LAYOUT}
    assert Ingested(data).splits == expected
    assert "overrules their folder's split: g-test.jsonl." in Ingested(data).notes
    assert Ingested(save(data.parent / "export.zip", zipped(members))).splits == expected


def test_the_data_folder_or_zip_itself_gives_the_split_but_none_above_it(data):
    file = save_record(data / "dev" / "a.jsonl")
    assert Ingested(file.parent).splits == {"a": "dev"}
    assert Ingested(file).splits == {"a": "train"}
    assert Ingested(save(data / "test.zip", zipped({"a.jsonl": file.read_text()}))).splits == {"a": "test"}


def test_links_are_followed_and_each_file_is_read_once(data, tmp_path):
    for path in (data / "batch" / "a.jsonl", data / "b.jsonl", tmp_path / "shared" / "c.jsonl"):
        save_record(path)
    save_record(data.parent / "unrelated.jsonl")
    links = {"dev": "batch", "again.jsonl": "b.jsonl", "batch/loop": "..", "up": ".."}
    for name, target in (links | dict.fromkeys(["more", "same"], tmp_path / "shared")).items():
        (data / name).symlink_to(target)
    (tmp_path / "shared" / "back").symlink_to(data)
    assert Ingested(data).splits == {"a": "dev", "b": "train", "c": "train"}
    (data / "test").symlink_to("unmounted")
    with pytest.raises(ClausewiseError, match="test is a link to nothing"):
        Ingested(data)


def test_our_tables_are_read_back_to_the_same_bytes(data, tmp_path):
    save(data / "dev.json", json.dumps([*RECORDS, record("d", answer=None, evidence=[turn(OWNER, "No")])]))
    save(data / "log.csv", as_csv([HEADER, ["x", GRANT, "Can I?", "", "Café", "Yes", "No"], *LOG[3:]]))
    first = Ingested(data)
    assert {len(row["evidence"]) if row["evidence"] is not None else None for row in first.rows} == {None, 0, 1}
    through_pandas = tmp_path / "frame.parquet"
    pd.read_parquet(first.out / "utterances").to_parquet(through_pandas)
    for path in (first.out / "utterances", first.out, through_pandas):
        again = Ingested(path)
        assert contents(again.out) == contents(first.out)
        assert not again.facts["repairs"]
    assert "passed over, as copies or for having no dialogues: part-00000.parquet" in Ingested(first.out).notes


def test_parquet_holds_records_or_a_log(data):
    records = Ingested(save(data / "a.json", json.dumps(RECORDS))).rows
    content = as_parquet(RECORDS)
    as_bytes = as_parquet([{**item, "snippet": item["snippet"].encode()} for item in RECORDS])
    forms = {"b.parquet": as_bytes, "c.parquet.gz": gzip.compress(content), "d.zip": zipped({"a.parquet": content})}
    for name, saved in forms.items():
        assert Ingested(save(data.parent / name, saved)).rows == records, name
    save(data / "a.parquet", content)
    assert Ingested(data).rows == records
    turns = [{name: cell or None for name, cell in zip(HEADER, row, strict=True)} for row in LOG[1:]]
    log = Ingested(save(data / "log.parquet", as_parquet(turns)))
    assert log.rows == Ingested(save(data / "log.csv", as_csv(LOG))).rows
    for saved, message in ((content[:-9], "cut off"), (as_parquet([{"question": "Q?"}]), "no column 'rule_text'")):
        with pytest.raises(ClausewiseError, match=message):
            Ingested(save(data / "bad.parquet", saved))


@pytest.mark.parametrize("spans", [[[2, 6]], [{"start": 2, "end": 6}]])
def test_corrections_can_be_parquet(data, spans):
    rows = [
        {"question": OWNER, "quote": "own a café", "spans": None, "negated": True},
        {"question": "Q?", "quote": None, "spans": spans, "negated": None},
    ]
    entries = read_entries([save(data / "a.parquet", as_parquet(rows))])
    assert [(e.quote, e.spans, e.negated) for e in entries] == [("own a café", None, True), ("", [(2, 6)], None)]


def workbook_with(cell, value, saved=None):
    workbook, buffer = openpyxl.load_workbook(io.BytesIO(as_xlsx([[*HEADER, "note"], *LOG[1:]]))), io.BytesIO()
    workbook["Sheet1"][cell] = value
    workbook.save(buffer)
    with zipfile.ZipFile(buffer) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    if saved is not None:  # As a spreadsheet saves a formula that gave text.
        formula = re.compile(r"><f>(.*?)</f><v ?(/>|></v>)")
        members = {name: formula.sub(rf' t="str"><f>\1</f><v>{saved}</v>', xml) for name, xml in members.items()}
    return zipped(members)


def test_a_formula_gives_its_saved_value_and_is_refused_without_one(data):
    clean = Ingested(save(data / "a.csv", as_csv(LOG))).rows
    for content in (workbook_with("G4", "=F4", "No"), workbook_with("D5", '=""', ""), workbook_with("H2", "=A2")):
        assert Ingested(save(data / "a.xlsx", content)).rows == clean
    for cell, value, message in (
        ("G4", "=F4", "row 4: field 'answer' is a formula with no saved value"),
        ("A9", "=A5", "row 9: field 'dialogue_id' is a formula with no saved value"),
        ("D4", "#REF!", "row 4: field 'scenario' holds the error #REF!"),
    ):
        with pytest.raises(ClausewiseError, match=message):
            Ingested(save(data / "a.xlsx", workbook_with(cell, value)))


def scenarios_in(data, cells, merged=None):
    workbook = openpyxl.Workbook()
    workbook.active.append(["scenario", "dialogue_id", "rule_text", "question"])
    for number, (value, code) in enumerate(cells, 2):
        workbook.active.append([value, number, GRANT, "Can I?"])
        workbook.active.cell(number, 1).number_format = code
    if merged:
        workbook.active.merge_cells(merged)
    workbook.save(buffer := io.BytesIO())
    return [utterance.scenario for utterance in read_utterances(save(data / "a.xlsx", buffer.getvalue()), {})[0]]


def test_a_cell_gives_what_is_shown(data):
    day = datetime.date(2024, 3, 5)
    shown = {
        (0.4, "0%"): "40%",
        (0.285, "0.0%"): "28.5%",
        (1250, "[$£-809]#,##0.00"): "£1,250.00",
        (1250, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)'): "$1,250",
        (7, "000"): "007",
        (16, '0" hours"'): "16 hours",
        (1.5, "# ?/?"): "1 1/2",
        (0, '"Yes";;"No"'): "No",
        (day, "dd/mm/yyyy"): "05/03/2024",
        (day, "mm-dd-yy"): "5 March 2024",
        (datetime.time(13, 30), "h:mm AM/PM"): "1:30 PM",
        (datetime.timedelta(hours=37.5), "[h]:mm"): "37:30",
        (0.1 + 0.7, "General"): "0.8",
        (123456789012345, "General"): "123456789012345",
        (True, "General"): "TRUE",
        ("0.4", "0%"): "0.4",
    }
    assert scenarios_in(data, shown) == list(shown.values())
    with pytest.raises(ClausewiseError, match="row 2: field 'scenario' holds 5, which its number format hides"):
        scenarios_in(data, [(5, ";;;")])


def test_a_merged_cell_stands_on_each_of_its_rows(data):
    cells = [("I rent.", "General"), (None, "General"), (None, "General")]
    assert scenarios_in(data, cells, merged="A2:A3") == ["I rent.", "I rent.", ""]


def repacked(members, method=zipfile.ZIP_DEFLATED, **claims):
    """A zip whose directory makes these `claims` of each member."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
            for claim, value in claims.items():
                setattr(archive.getinfo(name), claim, value)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx"])
@pytest.mark.parametrize(
    ("claims", "message"),
    [
        ({"compress_type": 9}, "Deflate64"),
        ({"compress_type": 98}, "cannot be read"),
        ({"extract_version": 99}, "cannot be read"),
        ({"flag_bits": 1, "compress_type": 99}, "password"),
        ({"flag_bits": 64}, "cannot be read"),
        ({"compress_type": zipfile.ZIP_BZIP2}, "cut off"),
        ({"CRC": 0}, "cut off"),
    ],
)
def test_an_archive_that_cannot_be_unpacked_is_named(data, name, claims, message):
    with pytest.raises(ClausewiseError, match=f"{name}.*{message}"):
        read_utterances(save(data / name, repacked({"a.json": json.dumps(RECORDS)}, **claims)), {})


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_with_any_damaged_byte_is_read_whole_or_refused(data, method):
    content = repacked({"a.json": json.dumps(RECORDS[:1])}, method)
    whole = read_utterances(save(data / "a.zip", content), {})
    for place, byte in enumerate(content):
        damaged = save(data / "a.zip", content[:place] + bytes([byte ^ 255]) + content[place + 1 :])
        with contextlib.suppress(ClausewiseError):
            assert read_utterances(damaged, {}) == whole


def test_an_odd_answer_in_a_test_file_is_counted_and_named(data):
    save(data / "test.json", json.dumps([record("a", answer="Over 60"), record("b", answer=["Yes"]), record("c")]))
    save(data / "test" / "log.csv", as_csv([HEADER, ["d", GRANT, "Can I?", "", "", "", "Maybe"]]))
    ingested = Ingested(data)
    decisions = {row["utterance_id"]: row["decision"] for row in ingested.rows}
    assert decisions == {"a": "inquire", "b": None, "c": "yes", "d-0": "inquire"}
    assert ingested.facts["repairs"] == {"odd answer read as a question": 2, "unreadable answer left out": 1}
    assert "'Over 60' (a)" in ingested.notes


def test_a_built_in_format_can_be_forced(data):
    clean = Ingested(save(data.parent / "a.csv", as_csv(LOG))).rows
    export = save(data / "export.txt", as_csv(LOG))
    assert Ingested(export, forced="csv").rows == Ingested(data, forced="csv").rows == clean
    with pytest.raises(ClausewiseError, match=r"json.*csv|csv.*json"):
        Ingested(export, forced="cvs")


def test_a_users_format_gets_the_checks_columns_and_counts(data, tmp_path, capsys):
    forced = f"{save(tmp_path / 'pipes.py', PIPES)}:read"
    lines = ["Policy|Question|Answer|Agent", "Rule.|Can I?|y|Al", "Rule.||No|Al", "Rule.|May I?|No|Al"]
    file = save(data / "dev" / "a.pipes", "\n".join(lines))
    save(data / "README.md", "Words.")
    columns = {"rule_text": "Policy"}
    with pytest.raises(ClausewiseError, match=r"a\.pipes, record 2: field 'question' is missing"):
        Ingested(data, columns, forced=forced)
    ingested = Ingested(data, columns, skip_invalid=True, forced=forced)
    assert [(row["split"], row["decision"]) for row in ingested.rows] == [("dev", "yes"), ("dev", "no")]
    assert (ingested.facts["rows_read"], ingested.facts["rows_rejected"]) == (3, 1)
    assert all(words in ingested.notes for words in ("answer respelled (1)", "README.md", "maps them): agent"))

    save(file, "\n".join(lines[:2]))
    answers = save(tmp_path / "answers.json", json.dumps([{"utterance_id": "dev#1", "answer": "Yes"}]))
    assert main(["score", str(data), str(answers), "--format", forced, "--columns", json.dumps(columns), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["micro_accuracy"] == 100

    save(file, "Policy|Question\nRule.")
    with pytest.raises(ClausewiseError, match=r"pipes:read raised ValueError.*'a\.pipes'.*pipes\.py:6"):
        Ingested(data, columns, forced=forced)


def test_the_example_format_runs_and_the_key_follows_its_code_and_the_folders(tmp_path):
    example = Path(shutil.copy(ROOT / "examples" / "own_format.py", tmp_path))
    (tmp_path / "luigi.cfg").write_text("[clausewise]\nprofile = smoke\n")
    run([BIN / "python", example], cwd=tmp_path)
    labels = tmp_path / "artifacts" / "latest" / "labels"
    assert sorted(row["decision"] for row in Ingested(labels).rows) == ["no", "yes"]
    assert Ingested(labels).rows == Ingested(labels.parent / "utterances").rows

    def ingest_again():
        options = ["--data", "data", "--format", "own_format:read_notes"]
        return luigi("IngestSharc", "artifacts", *options, cwd=tmp_path)

    save(tmp_path / "data" / "may" / "helpline.notes", (tmp_path / "helpline.notes").read_text())
    assert set(pd.read_parquet(ingest_again() / "utterances")["split"]) == {"train"}
    (tmp_path / "data" / "may").rename(tmp_path / "data" / "dev")
    assert set(pd.read_parquet(ingest_again() / "utterances")["split"]) == {"dev"}
    example.write_text(example.read_text().replace('"question": question', '"question": "Well? " + question'))
    assert "own_format.py" in built(folder := ingest_again())["IngestSharc"]
    assert pd.read_parquet(folder / "utterances")["question"].str.startswith("Well? ").all()
