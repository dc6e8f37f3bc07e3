"""What follows from an alignment's relation, whoever states it."""

import itertools

import pytest

from clausewise import ClausewiseError
from labeling import CombinedLabeler, Correction, EditDistanceLabeler, Labeler, Proposal, Rule, Turn, Utterance
from labeling.alignment.records import RELATIONS, Alignment
from labeling.dialogue.entailment import label_utterance
from labeling.dialogue.trees import tree_logic
from labeling.quality.review import check_outcome
from segmenter import segment

TEXT = "* you are a carer\n* you own your home"
RULE, CARER, HOME = Rule(TEXT, segment(TEXT)), (2, 17), (20, 37)
OWNER = "Do you own your home?"
ASKED = {
    **{relation: Alignment(relation, CARER, 0, [0], False, relation=relation) for relation in RELATIONS},
    OWNER: Alignment(OWNER, HOME, 1, [1], False),
}


class Stating(Labeler):
    def __init__(self, relation):
        self.relation = relation

    def propose(self, rule, questions, paths):
        return {q: self.place(rule, q, HOME)._replace(relation=self.relation) for q in questions}


def labelled(*history, alignments=ASKED, **fields):
    utterance = Utterance(TEXT, "Can I?", history=[Turn(*turn) for turn in history], **fields)
    return label_utterance(utterance, 2, alignments, "as-written")


@pytest.mark.parametrize(
    ("relation", "negated", "after_yes", "after_no"),
    [
        (None, False, "entailment", "contradiction"),
        ("same", True, "contradiction", "entailment"),
        ("stronger", False, "entailment", "neutral"),
        ("stronger", True, "contradiction", "neutral"),
        ("weaker", False, "neutral", "contradiction"),
        ("weaker", True, "neutral", "entailment"),
    ],
)
def test_an_answer_settles_a_unit_only_in_the_direction_that_follows(relation, negated, after_yes, after_no):
    alignments = {"Q": Alignment("Q", CARER, 0, [0], negated, relation=relation)}
    for answer, state in ((True, after_yes), (False, after_no)):
        label = labelled(("Q", answer), alignments=alignments)
        assert (label.entailment[0], len(label.sources)) == (state, state != "neutral")


def test_an_answer_that_settles_nothing_is_as_if_never_given():
    label = labelled(("stronger", False), ("same", True))
    assert (label.entailment[0], label.has_conflict, label.sources) == ("entailment", False, [(0, "history", 1, True)])
    assert labelled(("stronger", True), ("weaker", False)).has_conflict
    assert labelled(("weaker", True), scenario="I help Mum.").entailment == [None, None]
    assert labelled(scenario="I help Mum.", evidence=[Turn("weaker", True)]).entailment == ["neutral", "neutral"]


@pytest.mark.parametrize(
    "carer_paths",
    [
        [[("stronger", True)], [("stronger", False), ("same", True)]],
        [[("weaker", True), ("same", True)]],
        [[("weaker", True)]],
    ],
)
def test_a_trees_logic_is_the_same_however_it_gets_to_a_condition(carer_paths):
    endings = [([Turn(*t) for t in [*path, (OWNER, owns)]], owns) for path in carer_paths for owns in (True, False)]
    assert tree_logic(ASKED, endings, ASKED) == ([0, 1], "all", "yes")


@pytest.mark.parametrize("labeler", [CombinedLabeler(), EditDistanceLabeler(), Stating("weaker")])
def test_a_correction_states_a_relation_or_leaves_it_to_the_labeller(labeler):
    def corrected(*fields):
        return labeler.align(RULE, [OWNER], corrections={OWNER: Correction(*fields)})[OWNER]

    own = labeler.align(RULE, [OWNER])[OWNER]
    for span, negated, relation in itertools.product([own.span, CARER], [None, True, False], RELATIONS):
        assert corrected([span], negated, relation).relation == relation
        assert corrected([own.span], negated).relation == own.known_relation
    assert corrected([], None, "weaker").relation is None
    assert check_outcome(own, corrected([own.span])) == "accepted"
    assert check_outcome(own, corrected([own.span], None, "stronger")) == "wrong"


def voting(relation):
    return CombinedLabeler(functions=[lambda rule_text, question: Proposal(span=HOME, relation=relation)])


@pytest.mark.parametrize("labeler", [Stating, voting])
def test_users_code_may_state_a_relation_but_no_other_value(labeler):
    for relation in (*RELATIONS, None):
        assert labeler(relation).align(RULE, [OWNER])[OWNER].known_relation == (relation or "same")
    for wrong in ("Stronger", "", True, ["same"]):
        with pytest.raises(ClausewiseError, match=r"same.*stronger.*weaker"):
            labeler(wrong).align(RULE, [OWNER])


@pytest.mark.parametrize(("labeler", "relation"), [(CombinedLabeler(), "same"), (EditDistanceLabeler(), None)])
def test_a_quote_that_is_the_same_as_its_question_settles_all_its_units(labeler, relation):
    text, question = "* you are 62 or older\n* you own your home", "Are you over 75?"
    corrections = {question: Correction([(2, len(text))], relation=relation)}
    assert labeler.align(Rule(text, segment(text)), [question], corrections=corrections)[question].unit_indices == [
        0,
        1,
    ]
