import pytest

from labeling import Rule
from segmenter import segment

NESTED = "Read this. You must not:\n\n* own:\n  * a car\n  * a boat. Canoes count\n* be in debt\n\nApply by post."
STATUTE = "A person qualifies if:\n(a) they hold:\n(i) a lease\n(ii) a deed\n(b) they are retired"
FLAT = "You need:\n* one of:\n* a passport\n* a visa\n* both of:\n* a photo"


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        (NESTED, "a car", ["You must not:", "own:"]),
        (NESTED, "Canoes", ["You must not:", "own:"]),
        (NESTED, "in debt", ["You must not:"]),
        (NESTED, "by post", []),
        (NESTED, "must not", []),
        (STATUTE, "a deed", ["A person qualifies if:", "they hold:"]),
        (STATUTE, "retired", ["A person qualifies if:"]),
        (FLAT, "a visa", ["You need:", "one of:"]),
        (FLAT, "a photo", ["You need:", "both of:"]),
        ("# Who cannot apply\n\n* students", "students", ["Who cannot apply"]),
        ("* students", "students", []),
    ],
)
def test_a_list_item_has_the_lead_ins_of_the_lists_around_it(text, words, expected):
    rule = Rule(text, segment(text))
    (index,) = rule.units_in((text.index(words), text.index(words) + 1))
    assert [text[start:end] for start, end in rule.lead_ins(index)] == expected
