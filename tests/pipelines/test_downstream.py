"""The labels in other people's tools, and the examples."""

import os

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest
from commands import BIN, ROOT, run
from transformers import AutoModel

from clausewise import ClausewiseError
from clausewise.networks.pretrained import load_pretrained
from labeling import STATES, token_positions
from model import LabelCollator, LabelDataset


def example(name, *arguments, cwd):
    environment = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "HF_HOME": cwd / "hf", "HF_HUB_OFFLINE": 1}
    return run([BIN / "python", ROOT / "examples" / name, *arguments], cwd=cwd, env=environment).stdout


def test_pandas_duckdb_and_datasets_open_the_labels_with_their_splits_and_types(smoke_run, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    frame = pd.read_parquet(smoke_run / "labels")
    sizes = frame.split.value_counts().to_dict()
    assert (frame.span_start.dtype, frame.span_start.isna().any()) == ("Int32", True)

    table = duckdb.sql(f"FROM '{smoke_run}/labels/*.parquet'")
    assert dict(table.aggregate("split, count(*)").fetchall()) == sizes
    assert dict(zip(table.columns, map(str, table.types), strict=True))["entailment"] == "VARCHAR[]"

    loaded = datasets.load_dataset(str(smoke_run / "labels"), cache_dir=tmp_path)
    assert loaded.num_rows == {"train": sizes["train"], "validation": sizes["dev"]}
    assert loaded["train"].features["span_start"].dtype == "int32"


def test_the_dataset_puts_each_label_on_its_own_tokens(smoke_run):
    rows = pq.read_table(smoke_run / "labels").to_pylist()[:20]
    _, tokenizer = load_pretrained("tiny", AutoModel, [row["rule_text"] for row in rows])
    batch = LabelCollator(tokenizer.pad_token_id)(list(LabelDataset(rows, tokenizer)))

    def tokens(row, start, end):
        return tokenizer(row["rule_text"][start:end], add_special_tokens=False)["input_ids"]

    for n, row in enumerate(rows):
        ids, last = batch["input_ids"][n].tolist(), len(row["units"]) - 1
        assert ids[batch["unit_starts"][n, last] : batch["unit_ends"][n, last]] == tokens(
            row, *row["units"][-1].values()
        )
        assert [STATES[state] for state in batch["entailment"][n] if state >= 0] == list(
            filter(None, row["entailment"])
        )
        if row["span_start"] is not None:
            span = ids[batch["start_positions"][n] : batch["end_positions"][n] + 1]
            assert span == tokens(row, row["span_start"], row["span_end"])
    with pytest.raises(ClausewiseError, match="over the limit of 5"):
        LabelDataset(rows, tokenizer, max_length=5)

    frame = pd.read_parquet(smoke_run / "labels")[:20]
    assert 0 < frame.span_start.isna().sum() < 20
    with_floats = frame.astype({"span_start": float, "span_end": float})
    for table in (frame, with_floats, pq.read_table(smoke_run / "labels")[:20]):
        assert list(LabelDataset(table, tokenizer)) == list(LabelDataset(rows, tokenizer))


def test_positions_in_a_pair_and_past_a_truncation():
    _, tokenizer = load_pretrained("tiny", AutoModel, ["a b c"])
    assert token_positions(tokenizer("a", "a b c"), 2, 5, sequence=1) == (4, 6)
    with pytest.raises(ClausewiseError, match="truncated"):
        token_positions(tokenizer("a b c", truncation=True, max_length=4), 2, 5)


def test_the_in_memory_example(tmp_path):
    assert "contradiction and you are not a student." in example("label_in_memory.py", cwd=tmp_path)


def test_the_segmenter_example(tmp_path):
    (tmp_path / "luigi.cfg").write_text("[clausewise]\nlabeler = combined\n")
    assert "Rule texts cut differently" in example("own_segmenter.py", cwd=tmp_path)


def test_the_training_example(smoke_run, tmp_path):
    for part in load_pretrained("tiny", AutoModel, pd.read_parquet(smoke_run / "labels").rule_text):
        part.save_pretrained(tmp_path / "encoder")
    assert "eval_accuracy" in example("train_your_model.py", smoke_run / "labels", tmp_path / "encoder", cwd=tmp_path)
