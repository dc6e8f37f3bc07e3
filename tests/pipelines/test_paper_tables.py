"""PaperTables, through the luigi command, and its three formats."""

import csv
import json
import statistics

import pandas as pd
import pytest
from commands import built, clausewise, luigi, luigi_command, luigi_error, run, start, wait_for
from flow_data import TURNS, quac, write_splits
from records import RECORDS, save

from model import Reader
from model.metrics.subsets import subsets_of
from pipelines.engine.store.runs import list_runs
from pipelines.steps.papers.rows import ROWS
from pipelines.steps.papers.table import Figure, Table


def table(store, number):
    return pd.read_csv(store / "latest" / "tables" / f"table-{number}.csv", encoding="utf-8-sig")


def cells(store):
    """The folders of the last sweep's runs, by row and seed."""
    own = [found for found in list_runs(store) if found.sweep and found.sweep.folder == (store / "latest").resolve()]
    return {found.description["task"].removeprefix("PaperTables: "): found.folder for found in own}


def stored(folder, name):
    return json.loads((folder / name).read_bytes())


def test_every_discern_row_is_a_run_of_the_one_model(smoke_run, smoke_store):
    done = run(luigi_command("PaperTables", smoke_store))
    assert done.stderr.startswith("PaperTables needs 10 trainings (4 cached; runs: 11).")
    runs = {name.partition(",")[0]: folder for name, folder in cells(smoke_store).items()}
    assert sum(task.startswith("Train") for folder in runs.values() for task in built(folder)) == 10
    names = {path.name for path in (smoke_store / "latest" / "tables").iterdir()}
    assert names == {f"table-{number}.{kind}" for number in range(2, 7) for kind in ("md", "csv", "tex")}

    models = [row for row in ROWS["discern"] if row != "shortcuts"]
    decisions = table(smoke_store, 4)
    assert decisions.Micro[:10].tolist() == [
        stored(runs[row], "metrics.json")["dev"]["micro_accuracy"] for row in models
    ]
    assert decisions["Micro, published"][[0, 2]].tolist() == [74.97, 73.34]
    weights = {(runs[row] / "bundle/decision/weights.safetensors").read_bytes() for row in models[:-1]}
    assert all((runs[row] / "review.csv").is_file() for row in models)
    assert len(weights) == 7  # Under smoke, `bert` and `combined` are the first row again.
    shortcuts = stored(smoke_run, "stats.json")["dev"]["shortcuts"]
    assert decisions.Micro[10:].tolist() == pytest.approx([shortcuts["majority"], shortcuts["last_answer"]], abs=0.06)

    assert not any("w/o" in name for name in table(smoke_store, 3).Model)
    assert Reader.load(runs["no-trans"] / "bundle").answer("You qualify if you farm.", "Do I?").follow_up is None

    dev = pd.read_parquet(runs["discern"] / "labels").query("split == 'dev'")
    answerable = dev[dev.decision != "irrelevant"]
    has_history = answerable.history.map(len) > 0
    subsets = table(smoke_store, 6).query("Model == 'Factored'").set_index("Subset")
    sizes = [len(answerable), (has_history & (answerable.scenario == "")).sum(), (~has_history).sum(), len(answerable)]
    assert subsets.Utterances.tolist() == sizes
    assert subsets.Micro["Evidence (ceiling)"] > subsets.Micro["Answerable"]
    assert table(smoke_store, 5).query("Model == 'DISCERN'").Utterances.sum() == dev.logical_type.notna().sum()

    clausewise("gc", "--out", smoke_store, "--keep", 1)
    again = run(luigi_command("PaperTables", smoke_store, "--rows", "Shortcuts, no-edu"))
    assert again.stderr.startswith("PaperTables needs 0 trainings")
    assert [task for folder in cells(smoke_store).values() for task in built(folder)] == []
    assert table(smoke_store, 4).Model.tolist() == decisions.Model[[2, 10, 11]].tolist()


def test_a_stopped_flowdelta_sweep_goes_on_and_averages_its_seeds(tmp_path):
    question, store = "=HYPERLINK(1) | <b>50%</b>", tmp_path / "store"
    data = write_splits(tmp_path / "data", quac(turns=[(question, *TURNS[0][1:]), *TURNS[1:]]))
    command = luigi_command(
        "PaperTables", store, "--paper", "flowdelta", "--dataset", "quac", "--data", data, "--seeds", 2
    )
    process = start(command)
    wait_for(lambda: len(list(store.glob("cache/EvaluateFlow-*"))) > 1, process)
    process.kill()
    assert process.communicate()[1].startswith("PaperTables needs 12 trainings")
    assert not (store / "latest").exists()
    left = 12 - len(list(store.glob("cache/TrainFlow-*")))
    assert run([*command, "--dialogue", "C_1"]).stderr.startswith(f"PaperTables needs {left} trainings")

    scores = [
        [stored(cells(store)[f"{row}, seed {n}"], "metrics.json")["dev"]["f1"] for n in (0, 1)]
        for row in ROWS["flowdelta"]
    ]
    variants = table(store, 4)
    assert variants.F1.tolist() == pytest.approx([statistics.mean(own) for own in scores], abs=0.006)
    assert variants["F1 deviation"].tolist() == pytest.approx([statistics.stdev(own) for own in scores], abs=0.006)
    assert variants["CoQA F1, published"].tolist()[1:] == [76.7, 76.9, 76.7, 77.2, 77.6]
    dialogue = table(store, 5)
    assert dialogue.Turn[0] == f"'{question}"
    predicted = json.loads((cells(store)["delta, seed 0"] / "predictions.json").read_text().splitlines()[1])
    assert dialogue.FlowDelta.tolist() == predicted["best_span_str"]
    assert "--dialogue 'C_9' is not in the split" in run([*command, "--dialogue", "C_9"], ok=False).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rows", "delta"], "For discern, choose from discern, bert"),
        (["--seeds", "0"], "--seeds cannot be '0'"),
        (["--reader", "discern"], "Pick rows with --rows"),
        (["--dataset", "quac"], "no bearing on --paper discern"),
        (["--paper", "flowdelta", "--labeler", "combined"], "no bearing on --paper flowdelta"),
        (["--data", "absent"], "does not exist"),
        (["--gold", "absent.csv", "--segmenter", "rules"], "absent.csv"),
        (["--paper", "flowdelta", "--data", "absent", "--workers", "2"], "does not exist"),
    ],
)
def test_a_mistake_gets_one_message_for_the_whole_sweep(tmp_path, options, message):
    assert message in luigi_error("PaperTables", tmp_path, *options)
    assert not list(tmp_path.glob("cache/Train*"))


def test_readers_are_compared_by_their_labels_alone(tmp_path):
    data, store = save(tmp_path / "test.json", json.dumps(RECORDS)), tmp_path / "store"
    luigi(
        "PaperTables", store, "--paper", "labels", "--data", data, "--segmenter", "rules", "--decision-max-steps", "3"
    )
    runs = {name.partition(",")[0]: folder for name, folder in cells(store).items()}
    found = pd.read_csv(store / "latest" / "tables" / "labels.csv", encoding="utf-8-sig")
    right = [statistics.fmean(d["own"] == d["gold"] for d in stored(runs[r], "decisions.json")) for r in ROWS["labels"]]
    assert found.Micro.tolist() == pytest.approx([100 * share for share in right], abs=0.01)
    assert found["Gain over edit distance"][2] == pytest.approx(100 * (right[2] - right[1]), abs=0.01)

    labels = {row: pd.read_parquet(folder / "labels") for row, folder in runs.items()}
    origins = {row: {s["origin"] for sources in table.sources for s in sources} for row, table in labels.items()}
    assert origins["edit-distance"] == {"history"} and origins["exact"] == {"history", "evidence"}
    assert origins["default"] == {"history", "scenario"}
    assert len({tuple(table.scenario + table.decision) for table in labels.values()}) == 1


@pytest.mark.parametrize(
    ("text", "markdown", "latex"),
    [
        ("a | b\nc", r"a \| b c", r"a \textbar{} b c"),
        ("<img src=x> &amp;", r"\<img src=x\> \&amp;", r"\textless{}img src=x\textgreater{} \&amp;"),
        (r"\input{a}_$1%", r"\\input{a}\_\$1%", r"\textbackslash{}input\{a\}\_\$1\%"),
        ("[a](http://b) *c*", r"\[a\](http\://b) \*c\*", "{[}a](http://b) {*}c{*}"),
        ("=1+1", "=1+1", "=1+1"),
    ],
)
def test_text_stays_text_in_each_format(tmp_path, text, markdown, latex):
    Table("t", "Table 1: Title", ["Text", "F1"], [[text, Figure.over([1.0, 3.0, None])]], text).write(tmp_path)
    assert f"| {markdown} | 2.00 ± 1.41 |\n\n{markdown}\n" in (tmp_path / "t.md").read_text()
    assert rf"{latex} & 2.00 $\pm$ 1.41 \\" in (tmp_path / "t.tex").read_text()
    assert rf"\caption{{Title. {latex}}}" in (tmp_path / "t.tex").read_text()
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == ["'" * text.startswith("=") + text, "2.0", "1.41"]


def test_the_history_subset_of_the_real_dev_set_is_the_papers(real_data):
    rows = json.loads(next((real_data / "sharc").glob("*dev*.json")).read_bytes())
    found = [subsets_of({**row, "decision": row["answer"].lower(), "logical_type": None}) for row in rows]
    assert sum("history" in names for names in found) == 224
