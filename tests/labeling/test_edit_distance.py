from hypothesis import given
from rapidfuzz.distance import Levenshtein
from texts import rule_like, rule_texts

from labeling import EditDistanceLabeler
from labeling.alignment.edit_distance import Match, _scan, nearest_run, strip_clause
from labeling.rule import Rule
from segmenter import segment


@given(rule_texts, rule_like)
def test_the_pruned_search_equals_brute_force(text, question):
    clauses, wanted = Rule(text, []).clauses, strip_clause(question[:50]).text
    every_run = [
        Match(Levenshtein.distance(wanted, clause.text[start:end]), index, last - first + 1, first)
        for index, clause in enumerate(clauses)
        for first, start in enumerate(clause.edges[0])
        for last, end in enumerate(clause.edges[1][first:], first)
    ]
    assert nearest_run(wanted, clauses) == min(every_run, default=None)
    # The search for long questions, tried on these short ones.
    if every_run and min(every_run).distance < len(wanted):
        assert min(_scan(wanted, clause, i) for i, clause in enumerate(clauses) if clause.text) == min(every_run)


def align(text, question):
    return EditDistanceLabeler().align(Rule(text, segment(text)), [question])[question]


def test_auxiliaries_and_the_question_mark_cost_nothing():
    text = "You can apply if you have a permit."
    match = align(text, "Do you have a permit?")
    assert (text[slice(*match.span)], match.distance) == ("you have a permit", 0)


def test_a_question_attaches_to_every_unit_that_its_span_overlaps():
    assert align("You can apply if you rent and you are over 18.", "Do you rent and are you over 18?").unit_indices == [
        1,
        2,
    ]


def test_a_span_never_runs_from_one_bullet_into_the_next():
    text = "* Pension Credit\n* Income Support"
    assert "\n" not in text[slice(*align(text, "Pension Credit Income Support?").span)]
