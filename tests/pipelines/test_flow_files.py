"""SCONE, CoQA and QuAC files, as people save them and as they break."""

import json

import pytest
from flow_data import coqa, quac, scone_lines, tsv, write_splits

from clausewise import ClausewiseError
from model.metrics.conversations import score_coqa
from pipelines.steps.flow.ingestion import ingest_flow
from pipelines.tables.shards import read_rows, shard_files

LINES = list(scone_lines("tangrams", 3))
CLEAN = tsv(LINES)


def ingest(folder, dataset, files):
    (folder / "out").mkdir()
    ingest_flow(folder / "out", sorted(files), dataset)
    return list(read_rows(shard_files(next((folder / "out").iterdir()))))


def ingest_scone(folder, **contents):
    for split, content in contents.items():
        (folder / f"Tangrams-{split}.TSV").write_bytes(content if isinstance(content, bytes) else content.encode())
    return ingest(folder, "scone-tangrams", folder.glob("*.TSV"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\t\t\n\t\t\n\n"),
        "Tangrams, second batch\n\nid\tstate\tinstruction\n" + CLEAN,
        tsv([f'"{cell}"' for cell in cells] for cells in LINES),
        CLEAN.replace("\t", " \t "),
    ],
    ids=["crlf", "bom", "utf-16", "empty rows", "title", "quoted", "spaces"],
)
def test_a_scone_file_as_people_save_it_gives_the_clean_rows(tmp_path, content):
    rows = ingest_scone(tmp_path, train=content)
    assert [(row["id"], row["start"], row["instructions"], row["states"]) for row in rows] == [
        (cells[0], cells[1], cells[2::2], cells[3::2]) for cells in LINES
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("\t", ","), "line 1: it has 1 cells between tabs"),
        (CLEAN + "stray words\n", "line 4: it has 1 cells"),
        (tsv([[*LINES[0][:3], "1:0", *LINES[0][4:]]]), "line 1: no one tangrams action .* instruction 1"),
        (tsv([[*LINES[0][:5], "1:x", *LINES[0][6:]]]), "line 1: '1:x' is not a tangrams state"),
        (CLEAN + CLEAN, "is repeated in train"),
        (CLEAN.encode().replace(b" at ", b" \xe9 "), "line 1: .*not UTF-8"),
        ("\n", "is empty"),
    ],
    ids=["commas", "stray", "unexplained", "state", "repeated", "latin-1", "empty"],
)
def test_a_bad_scone_file_is_refused_by_line(tmp_path, content, message):
    with pytest.raises(ClausewiseError, match=message):
        ingest_scone(tmp_path, train=content)


@pytest.mark.parametrize("later", ["", "?", None], ids=["blank", "unreadable", "no columns"])
def test_a_test_file_may_lack_its_later_states(tmp_path, later):
    lines = [
        [*cells[:2], *(cell for text in cells[2::2] for cell in (text, later) if cell is not None)] for cells in LINES
    ]
    test_rows = [row for row in ingest_scone(tmp_path, train=CLEAN, test=tsv(lines)) if row["split"] == "test"]
    assert [(row["instructions"], row["states"]) for row in test_rows] == [(cells[2::2], [None] * 5) for cells in LINES]


def test_a_blank_is_an_empty_row_of_shapes_only_where_an_action_empties_it(tmp_path):
    gaps = [*LINES[0][:2], *(cell for text in LINES[0][2:-2:2] for cell in (text, "")), *LINES[0][-2:]]
    emptied = ["emptied", "1:3", *("drop it", "", "add it back", "1:3") * 2, "drop it", ""]
    test_rows = [
        row for row in ingest_scone(tmp_path, train=CLEAN, test=tsv([gaps, emptied])) if row["split"] == "test"
    ]
    assert [row["states"] for row in test_rows] == [[None] * 4 + LINES[0][-1:], emptied[3::2]]


def misplaced():
    content = quac()
    content["data"][1]["paragraphs"][0]["qas"][0]["orig_answer"]["answer_start"] = 3
    return content


@pytest.mark.parametrize(
    ("dataset", "content", "message"),
    [
        ("coqa", quac(), "entry 1, is not in the official form of coqa: it lacks the field 'story'"),
        ("quac", coqa(), "lacks the field 'paragraphs'"),
        ("quac", [1], "no list named 'data'"),
        ("quac", misplaced(), "entry 2: the answer .* is not at its answer_start"),
        ("coqa", {"data": [{**coqa()["data"][0], "story": None}]}, "field 'story' should be some text"),
        ("coqa", {"data": [{**coqa()["data"][0], "answers": []}]}, "no answers to train on"),
        ("coqa", {"data": coqa(1)["data"] * 2}, "is repeated"),
        ("coqa", {"data": []}, "is empty"),
        ("coqa", {"data": [{**coqa()["data"][0], "story": "caf\udce9"}]}, "entry 1: the passage .* not UTF-8"),
        ("quac", quac(turns=[("A caf\udce9?", "", None)]), "entry 1: turn 'C_0_q#0' .* not UTF-8"),
    ],
)
def test_a_bad_json_file_is_refused_by_entry(tmp_path, dataset, content, message):
    with pytest.raises(ClausewiseError, match=message):
        ingest(tmp_path, dataset, [write_splits(tmp_path / "data", content) / "train.json"])


def test_coqas_f1_equals_the_official_scorers(real_data, tmp_path):
    folder = real_data / "coqa"
    predicted = {
        (p["id"], str(p["turn_id"])): p["answer"] for p in json.loads((folder / "scorer_predictions.json").read_bytes())
    }
    rows = [row for row in ingest(tmp_path, "coqa", folder.glob("*.json")) if row["split"] == "dev"]
    turns = [(predicted[row["id"], turn["id"]], turn["references"]) for row in rows for turn in row["turns"]]
    assert score_coqa(turns) == json.loads((folder / "scorer_expected.json").read_bytes())["overall"]


@pytest.mark.parametrize(("domain", "steps"), [("scene", 22_925), ("tangrams", 25_940), ("alchemy", 24_005)])
def test_an_action_explains_every_step_of_the_real_scone(real_data, tmp_path, domain, steps):
    rows = ingest(tmp_path, f"scone-{domain}", (real_data / "scone").glob("*.tsv"))
    assert sum(action is not None for row in rows for action in row["actions"]) == steps
