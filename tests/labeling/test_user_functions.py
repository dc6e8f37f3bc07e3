"""The forms of a user's labeling function, what its vote may do, and the weights that are learnt for it."""

import functools

import pytest

from clausewise import ClausewiseError
from labeling import CombinedLabeler, Correction, Proposal, Rule, TrainingData, labeling_function
from labeling.alignment.labelers.base import TrainingRule
from segmenter import segment

TEXT = "You can get the grant if:\n\n* you are not a student\n* you own your home"
RULE, HOME = Rule(TEXT, segment(TEXT)), (TEXT.index("own your home"), len(TEXT))
PARAPHRASE = "Is the freehold yours?"


def aligned(question, *functions, rule=RULE):
    return CombinedLabeler(functions=functions).align(rule, [question])[question]


def giving(answer, **fields):
    return labeling_function(lambda rule_text, question: answer, name="mine", **fields)


class Finder:
    weight = 0.3

    def __call__(self, rule_text, question):
        return "own your home"


@pytest.mark.parametrize(
    "function",
    [
        *map(giving, [HOME, list(HOME), "Own  your home", {"quote": "own your home"}, Proposal(span=HOME)]),
        Finder(),
        functools.partial(lambda words, rule_text, question: words, "own your home"),
        labeling_function(resources={"words": "own your home"})(lambda rule_text, question, words: words),
        labeling_function(batch=True)(lambda pairs: (HOME for _ in pairs)),
    ],
)
def test_a_lone_vote_in_any_form_places_a_paraphrase(function):
    assert aligned(PARAPHRASE).span is None
    assert aligned(PARAPHRASE, function).span == HOME


def test_a_batch_function_is_asked_once_about_a_prepared_batch():
    batches = []

    @labeling_function(batch=True, batch_size=2)
    def silent(pairs):
        batches.append([question for _, question in pairs])
        return [None] * len(pairs)

    labeler = CombinedLabeler(functions=[silent])
    labeler.prepare([(RULE, ["a?", "b?"]), (RULE, ["b?", "c?"])])
    labeler.align(RULE, ["a?", "c?", "d?"])
    assert batches == [["a?", "b?"], ["c?"], ["d?"]]
    with pytest.raises(ClausewiseError, match="for a batch of 1"):
        aligned(PARAPHRASE, labeling_function(batch=True)(lambda pairs: []))


def test_a_function_may_say_how_sure_it_is_and_what_yes_means():
    sure, fair, unsure = (aligned(PARAPHRASE, giving(Proposal(span=HOME, confidence=c))) for c in (1, 0.6, 0.4))
    assert fair.confidence < sure.confidence
    assert unsure.span is None
    assert (sure.negated, aligned("Are you a tenant?", giving(Proposal(span=HOME, negated=True))).negated) == (
        False,
        True,
    )
    assert aligned(PARAPHRASE, giving("words that are not there")).span is None


@pytest.mark.parametrize("question", ["Are you not a tenant?", "Does the grant concern a freehold property?"])
@pytest.mark.parametrize("weight", [0.9, 1])
def test_a_poor_match_does_not_outvote_a_users_function_but_a_good_one_does(question, weight):
    assert any(vote.span and vote.span[1] <= HOME[0] for vote in aligned(question).votes)
    assert aligned(question, giving(HOME, weight=weight)).span == HOME
    assert aligned("Are you a student?", giving(HOME, weight=weight)).unit_index == 1


def training(count, answers=None):
    """Rule texts in which the question about a partner shares most words with the wrong bullet."""
    rules = []
    for number in range(count):
        text = f"Scheme {number} pays if:\n\n* you draw a war pension\n* your partner is retired\n* you rent a flat"
        partner = (text.index("your partner"), text.index("\n* you rent"))
        right = {"Does she draw a war pension?": Correction([partner])}
        given = {"gold": {}, "corrections": {}} | ({answers: right} if answers else {})
        rules.append(TrainingRule(Rule(text, segment(text)), [*right, "Do you rent a flat?"], [], **given))
    return TrainingData(lambda: [example.rule.text for example in rules], lambda: rules, bool(answers))


def partner(rule_text, question):
    return "your partner is retired" if " she " in question else None


def test_a_function_that_votes_for_anything_does_not_switch_abstention_off():
    train = training(10)
    rule, unrelated = train.rules()[0].rule, "Is it raining?"
    labeler = CombinedLabeler(functions=[giving("Scheme"), partner]).fit(train)
    alignments = labeler.align(rule, [unrelated, "Has she stopped work?"])
    assert [alignment.unit_index for alignment in alignments.values()] == [None, 2]
    assert "mine is mostly wrong" in labeler.fit_notes()[0]


@pytest.mark.parametrize("answers", ["gold", "corrections"])
def test_learnt_weights_are_kept_only_if_they_do_better_held_out(answers, tmp_path):
    labeler, train = CombinedLabeler(functions=[partner]), training(20, answers)
    rule, question = train.rules()[0].rule, "Does she draw a war pension?"
    fitted = labeler.fit(train)
    loaded = labeler.load(tmp_path, fitted.save(tmp_path))
    assert [each.align(rule, [question])[question].unit_index for each in (labeler, fitted, loaded)] == [1, 2, 2]
    assert "and kept" in fitted.fit_notes()[0]
    assert ("no longer held out" in fitted.fit_notes()[0]) == (answers == "gold")
    for unhelped, note in (
        (CombinedLabeler().fit(train), "not kept"),
        (labeler.fit(training(19, answers)), "not learnt"),
    ):
        assert note in unhelped.fit_notes()[0]
        assert unhelped.save(tmp_path).keys() == {"rarity"}
