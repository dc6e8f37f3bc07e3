"""Run under the released code: writes data/ and store/ in the working folder, and in seen.json what it sees of them.

It is one process, because importing torch and Beam costs more than all of these runs.
"""

import json
from pathlib import Path

import flow_data
import luigi
import observe

import workflow

STORE, DATA = Path("store"), Path("data")
THINGS = {"train": ["boat", "farm", "shop", "van", "kiln", "loom"], "dev": ["mill"]}


def records(thing):
    """The dialogue tree of one model-written rule text, and one utterance with a scenario."""
    owner, student = f"Do you own a {thing}?", "Are you a student?"
    shared = {
        "snippet": f"You can get the grant if you own a {thing} and you are not a student.\n\nApply by post.",
        "question": "Can I get the grant?",
        "source_url": f"https://example.org/{thing}",
    }

    def turns(*replies):
        pairs = zip([owner, student], replies, strict=False)
        return [{"follow_up_question": question, "follow_up_answer": reply} for question, reply in pairs]

    states = [
        {"answer": owner},
        {"history": turns("No"), "answer": "No"},
        {"history": turns("Yes", "No"), "answer": "Yes"},
        {"scenario": f"The {thing} is mine.", "evidence": turns("Yes"), "answer": student},
    ]
    return [{"utterance_id": f"{thing}-{n}", "evidence": [], **shared, **state} for n, state in enumerate(states)]


def write_data():
    (DATA / "rules").mkdir(parents=True)
    for split, things in THINGS.items():
        (DATA / "rules" / f"{split}.json").write_text(json.dumps([row for thing in things for row in records(thing)]))
    flow_data.write_scone(DATA / "scone")
    flow_data.write_splits(DATA / "quac", flow_data.quac())


def write_store():
    common = {"out": str(STORE), "profile": "smoke"}
    rules = {**common, "data": str(DATA / "rules"), "edu_corpus": "sample"}
    steps = {f"{network}_max_steps": 2 for network in ("segmenter", "decision", "scenario", "span", "rephraser")}
    reader = {**rules, **steps, "device": "cpu", "combiner_rounds": 5, "combiner_logic_rounds": 5}
    flow = {**common, "flow_max_steps": 1, "device": "cpu"}
    for task in [
        workflow.BuildLabels(**rules, segmenter="sentences"),  # It has no name, so gc may take it.
        workflow.BuildLabels(**common, name="sample", segmenter="rules", labeler="edit-distance"),
        workflow.FlowPipeline(**flow, name="scone", dataset="scone-tangrams", data=str(DATA / "scone")),
        workflow.FlowPipeline(**flow, name="quac", dataset="quac", data=str(DATA / "quac")),
        workflow.Evaluate(**reader, name="discern", reader="discern", segmenter="pointer"),
        workflow.Evaluate(**reader, name="factored", reader="factored", segmenter="rules"),
    ]:
        assert luigi.build([task]), task


def seen():
    runs = STORE / "runs"
    bundles = {name: runs / name / "bundle" for name in ("factored", "discern")}
    tables = {file.parent for name in (*bundles, "scone", "quac") for file in (runs / name).glob("*/*.parquet")}
    return {
        "tables": {str(folder.relative_to(STORE)): observe.table(folder) for folder in sorted(tables)},
        "runs": observe.runs(STORE),
        "diff": observe.diff(STORE, observe.runs(STORE)[0]["id"], "factored"),
        "answers": {name: observe.answers(bundle) for name, bundle in bundles.items()},
        "predictions": {name: json.loads((runs / name / "predictions.json").read_bytes()) for name in bundles},
        "pointer_units": observe.pointer_units(runs / "discern" / "segmenter"),
        "scone_states": observe.scone_states(runs / "scone" / "bundle"),
        "quac_replies": observe.quac_replies(runs / "quac" / "bundle"),
    }


if __name__ == "__main__":
    assert Path(workflow.__file__).resolve().parent == Path("source").resolve(), "This is not the released code."
    write_data()
    write_store()
    Path("seen.json").write_text(json.dumps(seen()))
