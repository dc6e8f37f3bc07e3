"""Builds a dataset report, and works its review queue."""

import json

import pandas as pd
from annotated import BURSARY, RECORDS
from commands import luigi
from records import save


def report(root, *options, records=RECORDS):
    data = save(root / "data.json", json.dumps(records))
    return luigi("DatasetReport", root / "store", "--segmenter", "rules", "--data", data, *options)


def press(page, *keys):
    page.focus("#queue")
    for key in keys:
        page.keyboard.press(key)


def skip_to(page, question):
    for _ in RECORDS:
        if page.inner_text("#queue .next") != question:
            press(page, "s")
    assert page.inner_text("#queue .next") == question


def download(page, path):
    with page.expect_download() as started:
        press(page, "d")
    started.value.save_as(path)


def checked(folder):
    rows = pd.read_parquet(folder / "alignments").query("corrected").itertuples()
    return {
        row.question: None if pd.isna(row.span_start) else (BURSARY[row.span_start : row.span_end], row.negated)
        for row in rows
    }
