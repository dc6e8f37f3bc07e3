import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from records import GRANT, LATE, OWNER, PERMIT, STUDENT, as_csv, as_lines, as_xlsx, save

from clausewise import ClausewiseError
from labeling import Correction
from pipelines.formats.correction_matching import match_entries
from pipelines.formats.corrections import read_entries
from pipelines.formats.spreadsheet_text import protect, restore

ASKED = [("g", GRANT, OWNER), ("g", GRANT, STUDENT), ("p", PERMIT, LATE), ("p", PERMIT, "=1+1"), ("p", PERMIT, OWNER)]
ROWS = [
    ["question", "rule_id", "quote", "negated"],
    [STUDENT, "g", "not a student", "yes"],
    [LATE, "", "(none)", ""],
    [OWNER, "g", "", ""],
]
SPAN = (GRANT.index("not a student"), len(GRANT))


def match(tmp_path, name, content):
    return match_entries(read_entries([save(tmp_path / name, content)]), ASKED).corrections


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", as_csv(ROWS)),
        (
            "a.csv",
            "\ufeff" + as_csv([["My fixes"], [], [n.upper() for n in ROWS[0]], [""] * 4, *ROWS[1:]], delimiter=";"),
        ),
        ("a.csv", as_csv(ROWS).replace("not a student", " Not  a student").replace(STUDENT, STUDENT.lower() + " ")),
        ("a.xlsx", as_xlsx(ROWS)),
        ("a.json", as_lines(dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]).encode("utf-16")),
        (
            "a.json",
            json.dumps([{"question": STUDENT, "spans": [SPAN], "negated": True}, {"question": LATE, "spans": []}]),
        ),
    ],
    ids=range(6),
)
def test_corrections_as_people_save_them_mean_the_same(tmp_path, name, content):
    assert match(tmp_path, name, content) == {"g": {STUDENT: Correction([SPAN], True)}, "p": {LATE: Correction([])}}


def test_a_row_without_a_rule_id_goes_to_the_rule_texts_that_have_its_quote(tmp_path):
    assert list(match(tmp_path, "a.csv", as_csv([["question", "quote"], [OWNER, "own a café"]]))) == ["g"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["Is it red?", "", "a café", ""], "no such question"),
        ([LATE, "g", "a café", ""], "no such question"),
        ([OWNER, "g", "a bakery", ""], "does not have these words"),
        ([OWNER, "g", "stud", ""], "does not have these words"),
        ([OWNER, "g", "you", ""], "ambiguous"),
        ([STUDENT, "g", "own a café", ""], "row 2 says otherwise"),
    ],
)
def test_a_row_that_fits_nothing_is_named_with_its_question_and_quote(tmp_path, row, message):
    with pytest.raises(ClausewiseError, match=message) as refusal:
        match(tmp_path, "a.csv", as_csv([*ROWS, row]))
    assert all(part in str(refusal.value) for part in ("a.csv, row 5", row[0], row[2]))


@pytest.mark.parametrize("spans", [[[0, 999]], [[3]], "words", [[0.5, 4]]])
def test_bad_spans_are_refused(tmp_path, spans):
    with pytest.raises(ClausewiseError, match=r"record 1.*spans"):
        match(tmp_path, "a.json", json.dumps([{"question": LATE, "spans": spans}]))


@given(st.text(st.sampled_from("'=+-@\t a1"), max_size=6))
def test_a_protected_cell_is_no_formula_and_reads_back_unchanged(cell):
    assert not protect(cell).lstrip().startswith(("=", "+", "-", "@"))
    assert restore(protect(cell)) == cell
