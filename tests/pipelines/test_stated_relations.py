"""A relation that a person states reaches every file, and comes back from each."""

import json
from xml.etree import ElementTree

import pandas as pd
import pytest
from commands import clausewise, luigi
from records import GRANT, OWNER, as_csv, as_lines, as_xlsx, record, save, turn

from clausewise import ClausewiseError
from labeling import Correction
from labeling.alignment.records import Alignment
from labeling.quality.corrections import corrections_from_json, corrections_to_json
from pipelines.formats.corrections import read_entries
from pipelines.formats.label_studio import CONFIG, task_of

HEADER, QUOTE, PETS = ["question", "quote", "relation"], "own a café", "Have you any pets?"
SPAN = (GRANT.index(QUOTE), GRANT.index(QUOTE) + len(QUOTE))


def test_it_changes_the_labels_shows_in_diff_and_holds_in_the_next_review(tmp_path):
    records = [record(said, GRANT, said, [turn(OWNER, said), turn(PETS, said)]) for said in ("Yes", "No")]
    store, data = tmp_path / "store", save(tmp_path / "data.json", json.dumps(records))

    def build(*options):
        run = luigi("BuildLabels", store, "--data", data, "--segmenter", "rules", *options)
        relations = pd.read_parquet(run / "alignments").set_index("question").relation
        assert pd.isna(relations[PETS])
        labels = pd.read_parquet(run / "labels").itertuples()
        return relations[OWNER], {row.utterance_id for row in labels if set(row.entailment) != {"neutral"}}

    assert build() == ("same", {"Yes", "No"})
    sheet = pd.read_csv(store / "latest" / "review.csv").query("suggested_relation == 'same'")
    sheet.assign(quote=sheet.suggested, relation="stronger").to_csv(tmp_path / "fix.csv", index=False)
    assert build("--corrections", tmp_path / "fix.csv") == ("stronger", {"Yes"})
    changes = clausewise("diff", "--out", store).stdout
    assert "relation moved: 1" in changes and "(stronger)" in changes
    assert build("--corrections", store / "latest" / "review.csv") == ("stronger", {"Yes"})


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", as_csv),
        ("a.xlsx", as_xlsx),
        ("a.json", lambda rows: as_lines(dict(zip(rows[0], row, strict=True)) for row in rows[1:])),
    ],
)
def test_a_file_may_state_it_in_any_case_and_a_bad_value_is_named(tmp_path, name, write):
    def read(*rows):
        return [entry.relation for entry in read_entries([save(tmp_path / name, write([HEADER, *rows]))], told.append)]

    told = []
    assert read([OWNER, QUOTE, " Weaker"], [OWNER, QUOTE, ""], [OWNER, "", "same"]) == ["weaker", None]
    assert len(told) == 1 and "to set relation" in told[0]
    for wrong in ("strong", True, 1):
        with pytest.raises(ClausewiseError, match=rf"{name}.*'relation' is .*Write same, stronger"):
            read([OWNER, QUOTE, wrong])


def test_stored_corrections_open_with_and_without_it():
    stored = {"id": {"a": [[[0, 4]], True], "b": [[[0, 4]], None, "weaker"]}}
    corrections = corrections_from_json(stored)
    assert corrections == {"id": {"a": Correction([(0, 4)], True), "b": Correction([(0, 4)], None, "weaker")}}
    assert json.loads(json.dumps(corrections_to_json(corrections))) == stored


def annotated(tmp_path, *relations, edit=str):
    """The entries of a task on which each annotator accepts our prediction of one of these relations."""
    tasks = [task_of(GRANT, Alignment(OWNER, SPAN, negated=False, relation=relation)) for relation in relations]
    export = [tasks[0] | {"annotations": [task["predictions"][0] for task in tasks]}]
    return read_entries([save(tmp_path / "export.json", edit(json.dumps(export)))], lambda warning: None)


def test_label_studio_carries_it_and_annotators_must_agree_on_it(tmp_path):
    choices = [choice.get("value") for choice in ElementTree.fromstring(CONFIG).iter("Choice")]
    for choice, relation in zip(choices, ("same", "stronger", "weaker"), strict=True):
        [entry] = annotated(tmp_path, "weaker", edit=lambda text, new=choice: text.replace(choices[-1], new))
        assert (entry.spans, entry.relation) == ([SPAN], relation)
    assert [entry.relation for entry in annotated(tmp_path, "stronger", "stronger", "same")] == ["stronger"]
    assert annotated(tmp_path, "stronger", "same") == []
    with pytest.raises(ClausewiseError, match="Choose one of"):
        annotated(tmp_path, "weaker", edit=lambda text: text.replace(choices[-1], "Maybe"))
