"""The manual's commands run, its examples are real, and its links and option tables are whole."""

import csv
import json
import re
from pathlib import Path

import luigi
import pyarrow.parquet as pq
import pytest
from commands import BIN, ROOT, bash, run

import workflow
from labeling import Utterance, label, read_reply
from labeling.quantities import text_implies
from segmenter import rule_id, segment

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["tutorial.md", "rebuilding.md", "rulebooks.md", "facts.md"])
def test_a_pages_commands_run_in_order(tmp_path, page):
    (tmp_path / "luigi.cfg").write_text("[clausewise]\nprofile = smoke\n")
    blocks = re.findall(r"```(bash|python)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert len(blocks) > 3
    for language, code in blocks:
        done = bash(code, tmp_path) if language == "bash" else run([BIN / "python", "-c", code], cwd=tmp_path)
        assert done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_file_of_ours_that_is_named_exists(page):
    folders = "benchmarks|clausewise|examples|labeling|model|pipelines|segmenter|tests|tuning"
    named = re.findall(rf"(?<![\w/])(?:{folders})/[\w/]+\.(?:py|jsonl|md)\b", page.read_text())
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"](docs/{page.name})" not in readme] == []


def test_every_task_and_option_is_documented():
    page = (ROOT / "docs" / "options.md").read_text()
    assert all(f"`{task}`" in page for task in workflow.__all__)
    for name in (name.replace("_", "-") for name in workflow.PaperTables.get_param_names()):
        assert f"`--{name}`" in page or f"`{name.partition('-')[2]}`" in page, name


def tables_by_heading(page):
    """Each Markdown table of a page, as its heading and its rows."""
    for section in re.split(r"^##+ ", (ROOT / "docs" / page).read_text(), flags=re.MULTILINE):
        for table in re.findall(r"(?:^\|.*\n)+", section, re.MULTILINE):
            header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
            yield section.partition("\n")[0].strip("`"), [dict(zip(header, row, strict=True)) for row in rows]


def as_cell(value):
    return value if isinstance(value, str) else json.dumps(value)


def test_the_walkthroughs_values_are_the_real_ones(tmp_path):
    task = workflow.BuildLabels(out=str(tmp_path), segmenter="rules", labeler="combined")
    assert luigi.build([task])
    folder = Path(task.output().path)
    page = (ROOT / "docs" / "walkthrough.md").read_text()
    rule_text = re.search(r"```text\n(.*?)\n```", page, re.DOTALL)[1]
    real = {
        table: pq.read_table(folder / table, filters=[("rule_id", "=", rule_id(rule_text))]).to_pylist()
        for table in ("rules", "utterances", "units", "alignments", "trees", "labels")
    }
    for table in ("utterances", "labels"):
        real[table] = [row for row in real[table] if row["utterance_id"] in re.findall(r"\| (hedgerow\S+) \|", page)]
    [weedkiller] = [row for row in real["alignments"] if "weedkiller" in row["question"]]
    real["votes"], real["sources"] = weedkiller["votes"], real["labels"][-1]["sources"]
    with (folder / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        real["review.csv"] = [row for row in csv.DictReader(file) if row["question"] == weedkiller["question"]]

    def cell(row, column):
        if column == "Words":
            return "" if row["span_start"] is None else rule_text[row["span_start"] : row["span_end"]]
        return as_cell(row[column.strip("`")])

    shown = [(table, rows) for table, rows in tables_by_heading("walkthrough.md") if table in real]
    assert {table for table, _ in shown} == real.keys()
    for table, rows in shown:
        if "Value" in rows[0]:  # What all of the table's rows share.
            rows = [{row["Column"]: row["Value"] for row in rows}] * len(real[table])
        assert rows == [{column: cell(row, column) for column in rows[0]} for row in real[table]], table


def test_the_examples_of_labelling_are_the_real_ones():
    examples = dict(tables_by_heading("labels.md"))
    for example in examples["Units"]:
        text = example["Units"].replace(" / ", " ")
        units = segment(text, conditions=example["`--conditions`"].strip("`"))
        assert " / ".join(text[unit.start : unit.end] for unit in units) == example["Units"]

    def after_yes(rule_text, question):
        return label([Utterance(rule_text, "Can I apply?", history=[(question, True)])])[0]

    for example in examples["Negation"]:
        labels = after_yes(example["Rule text"], example["Question"]).entailment
        assert f"`{labels[-1]}`" == example["Label after Yes"], example
    for example in examples["Stronger and weaker questions"]:
        question = example["Question"]
        for said, answer in (("Yes", True), ("No", False)):
            [result] = label(
                [Utterance("You can apply if you are 62 or older", "Can I?", history=[(question, answer)])]
            )
            real = result.alignments[question].relation, result.alignments[question].negated, result.entailment[-1]
            shown = [example[column] for column in ("`relation`", "`negated`", f"Label after {said}")]
            assert [f"`{as_cell(value)}`" for value in real] == shown, example
    for example in examples["Quantities"]:
        assert f"`{text_implies(example['Known'], example['Asked'])}`" == example["`text_implies`"], example
    rule_text = "You can get the grant if you own your home."
    for example in examples["When `combined` abstains"]:
        span = after_yes(rule_text, example["Question"]).alignments[example["Question"]].span
        assert as_cell(span and rule_text[slice(*span)]) == example["Span"], example


def test_the_examples_of_numbers_are_the_real_ones():
    question = None
    for example in dict(tables_by_heading("evidence.md"))["Numbers"]:
        question = example["Question"] or question
        answer = read_reply(question, example["The person says"], model=None)
        assert {True: "Yes", False: "No", None: "Open"}[answer] == example["Answer"], example
