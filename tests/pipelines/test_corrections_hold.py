"""A correction reaches its question everywhere, stays on its words, and changes nothing else."""

import csv
import json

import luigi
import pandas as pd
import pytest
from commands import built
from hypothesis import given, settings
from hypothesis import strategies as st
from records import GRANT, OWNER, RECORDS, STUDENT, as_csv, record, save, turn
from texts import rule_like, rule_texts

import workflow
from clausewise import ClausewiseError
from labeling import CombinedLabeler, Correction, EditDistanceLabeler, Rule
from labeling.dialogue.augment import augment
from labeling.quality.corrections import follow_correction
from model.history import HistoryAligner
from pipelines.formats.correction_matching import match_entries
from pipelines.formats.corrections import read_entries
from pipelines.steps.train import combiner
from segmenter import rule_id, segment

PENSIONS = "You qualify if:\n\n* you draw a pension\n* your partner is paid a pension"
PARTNER = "Is your partner retired?"
SECOND = (PENSIONS.rindex("a pension"), len(PENSIONS))


def build(folder, records=RECORDS, ok=True, **options):
    data = save(folder / "data.json", json.dumps(records))
    options = {name: str(value) for name, value in options.items()}
    task = workflow.BuildLabels(
        out=str(folder / "store"), data=str(data), profile="smoke", segmenter="rules", **options
    )
    luigi.task_register.Register.clear_instance_cache()
    assert luigi.build([task]) == ok
    return (folder / "store" / "latest").resolve()


def match(folder, rows, asked, **options):
    entries = read_entries([save(folder / "fix.json", json.dumps(rows))])
    return match_entries(entries, [(rule_id(text), text, question) for text, question in asked], **options).corrections


def test_a_file_that_corrects_nothing_is_reported_by_cached_runs_too(tmp_path, capfd):
    blank = save(tmp_path / "blank.csv", as_csv([["question", "quote", "negated"], [OWNER, "", "yes"]]))
    for is_cached in (False, True):
        assert (not built(build(tmp_path, corrections=blank, gold=blank))) == is_cached
        printed = "".join(capfd.readouterr())
        assert "Warning: the --corrections file corrects nothing" in printed
        assert "Warning: the --gold file measures nothing" in printed
        assert "row 2 is skipped" in printed


def test_a_row_reaches_every_spelling_that_has_no_row_of_its_own(tmp_path):
    spellings = [OWNER, OWNER.lower(), OWNER.replace(" a ", "  a ").replace("?", " ?")]
    asked = [(GRANT, spelling) for spelling in spellings] + [(GRANT + ".", OWNER.upper())]
    row = {"question": OWNER, "quote": "not a student"}
    matched = match(tmp_path, [row], asked)
    assert [set(questions) for questions in matched.values()] == [set(spellings), {OWNER.upper()}]
    for order in (1, -1):
        rows = [row, {"question": OWNER.lower(), "quote": "(none)"}][::order]
        matched = match(tmp_path, rows, asked[:3])[rule_id(GRANT)]
        assert {question: bool(correction.spans) for question, correction in matched.items()} == {
            OWNER: True,
            OWNER.lower(): False,
        }
    assert list(match(tmp_path, [row], asked[:3], every_spelling=False)[rule_id(GRANT)]) == [OWNER]


@settings(max_examples=30)
@given(
    rule_texts,
    st.lists(rule_like, min_size=2, max_size=3, unique_by=lambda q: "".join(q.casefold().split())),
    st.data(),
)
def test_correcting_one_question_changes_no_other(text, questions, data):
    rule, labeler = Rule(text, segment(text)), data.draw(st.sampled_from([CombinedLabeler(), EditDistanceLabeler()]))
    before = labeler.align(rule, questions, [questions])
    # Taking a neighbour's words is what could dislodge it.
    spans = [alignment.span for alignment in before.values() if alignment.span]
    correction = Correction([data.draw(st.sampled_from(spans))] if spans else [])
    after = labeler.align(rule, questions, [questions], {questions[0]: correction})
    assert after[questions[0]].corrected
    assert [after[question] for question in questions[1:]] == [before[question] for question in questions[1:]]


def test_a_correction_leaves_its_neighbours_in_a_real_tree(real_data):
    records = json.loads((real_data / "sharc" / "sharc_train.json").read_bytes())
    records = [row for row in records if rule_id(row["snippet"]) == "398f77e5a5690fd8"]
    text, paths = records[0]["snippet"], [[asked["follow_up_question"] for asked in row["history"]] for row in records]
    rule, questions = Rule(text, segment(text)), sorted({question for path in paths for question in path})
    unpaid, start = "Has your parental leave been unpaid?", text.index("unpaid Parental Leave")
    before = CombinedLabeler().align(rule, questions, paths)
    after = CombinedLabeler().align(rule, questions, paths, {unpaid: Correction([(start, start + 21)])})
    assert [question for question in questions if after[question] != before[question]] == [unpaid]


@pytest.mark.parametrize("names", [["rule_id", "rule_text"], ["rule_text"], ["rule_id"]])
@pytest.mark.parametrize(
    ("edited", "line"),
    [
        ("# Pensions\n\n" + PENSIONS, "* your partner is paid "),
        (
            PENSIONS.replace("* you draw", "* you defer a pension\n* you draw") + "\n* you rent",
            "* your partner is paid ",
        ),
        ("You qualify if:\n\n* your partner is paid a pension\n* you draw a pension", "* your partner is paid "),
        (PENSIONS.replace("is paid a pension", "is paid a stipend"), None),
        (PENSIONS.rpartition("\n")[0], None),
    ],
    ids=["shifted", "repeated", "reordered", "reworded", "deleted"],
)
def test_after_an_edit_spans_follow_their_words_or_are_refused(tmp_path, names, edited, line):
    known = {"rule_id": rule_id(PENSIONS), "rule_text": PENSIONS}
    rows = [{"question": PARTNER, "spans": [SECOND]} | {name: known[name] for name in names}]
    if line and "rule_text" in names:
        start = edited.index(line) + len(line)
        assert match(tmp_path, rows, [(edited, PARTNER)]) == {
            rule_id(edited): {PARTNER: Correction([(start, start + 9)])}
        }
    else:
        with pytest.raises(ClausewiseError, match="no longer has its rule text"):
            match(tmp_path, rows, [(edited, PARTNER)])


@settings(max_examples=30)
@given(rule_texts, rule_like, st.data())
def test_a_followed_span_holds_the_same_words(text, addition, data):
    start, cut = (data.draw(st.integers(0, len(text) - 1)) for _ in range(2))
    correction = Correction([(start, data.draw(st.integers(start + 1, len(text))))])
    assert follow_correction(correction, text, text) == correction
    edited = text[:cut] + addition + text[cut:]
    if followed := follow_correction(correction, text, edited):
        assert edited[slice(*followed.spans[0])] == text[slice(*correction.spans[0])]


def test_bare_spans_are_refused_after_an_edit_and_review_csv_follows_it(tmp_path, capfd):
    def records(text):
        return [record("a", text, history=[turn(PARTNER, "Yes")])]

    bare = save(tmp_path / "bare.json", json.dumps([{"question": PARTNER, "spans": [SECOND]}]))
    review = build(tmp_path, records(PENSIONS), corrections=bare) / "review.csv"
    with review.open(encoding="utf-8-sig", newline="") as file:
        assert json.loads(next(csv.DictReader(file))["spans"]) == [list(SECOND)]
    edited = PENSIONS.replace("is paid", "is paid a stipend or")  # The old offsets hold whole words again.
    build(tmp_path, records(edited), ok=False, corrections=bare)
    assert "where they held 'a pension'" in capfd.readouterr().err
    (row,) = pd.read_parquet(build(tmp_path, records(edited), corrections=review) / "alignments").itertuples()
    assert (row.span_start, row.span_end) == (edited.rindex("a pension"), len(edited))
    with pytest.raises(ClausewiseError, match="cuts through a word"):
        match(tmp_path, json.loads(bare.read_bytes()), [("So: " + PENSIONS, PARTNER)])


def test_the_factored_readers_training_history_is_corrected_also_when_bullets_are_shuffled(tmp_path):
    fix = save(tmp_path / "fix.csv", as_csv([["question", "quote"], [STUDENT, "own a café"]]))
    run = build(tmp_path, corrections=fix)
    labels = pd.read_parquet(run / "labels").query("utterance_id == 'b'")
    (row,) = json.loads(labels.to_json(orient="records"))
    pd.DataFrame(augment(row, ["bullet_order"], [])).to_parquet(tmp_path / "shuffled.parquet")
    files = [*(run / "labels").glob("train-*"), tmp_path / "shuffled.parquet"]
    examples, corrections = combiner.read_corrected_examples(files, run / "corrections.json")
    aligner, texts = HistoryAligner(CombinedLabeler(), corrections), set()
    for utterance, *_ in (example for example in examples if example.utterance.utterance_id.startswith("b")):
        text = utterance.rule_text
        assert text[slice(*aligner(Rule(text, segment(text)), utterance)[1].alignment.span)] == "own a café"
        texts.add(text)
    assert len(texts) == 2
