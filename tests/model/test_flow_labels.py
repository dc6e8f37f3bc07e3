"""SCONE's worlds, CoQA's weak spans, and the official scorers."""

import random

import pytest
from flow_data import STARTS
from hypothesis import given
from hypothesis import strategies as st

from clausewise import ClausewiseError
from model.flow.datasets.conversational import Conversation, Reply
from model.flow.datasets.coqa_targets import coqa_reply
from model.flow.datasets.episodes import Episode, retold
from model.flow.datasets.quac_baselines import next_sentence
from model.flow.datasets.worlds import WORLDS, Action
from model.metrics.conversations import score_coqa, score_quac

EMPTY = " ".join(f"{n}:__" for n in range(4, 11))


@pytest.mark.parametrize(
    ("domain", "before", "action", "after"),
    [
        ("scene", f"1:r_ 2:__ 3:go {EMPTY}", Action(1, 1, 3), f"1:ro 2:__ 3:g_ {EMPTY}"),
        ("scene", f"1:r_ 2:__ 3:go {EMPTY}", Action(2, 3, 2), f"1:r_ 2:go 3:__ {EMPTY}"),
        ("scene", f"1:r_ 2:__ 3:go {EMPTY}", Action(0, 2, 0, 3), f"1:r_ 2:y_ 3:go {EMPTY}"),
        ("alchemy", "1:pg 2:r 3:_ 4:_ 5:_ 6:_ 7:_", Action(0, 1, 2), "1:_ 2:rgp 3:_ 4:_ 5:_ 6:_ 7:_"),
        ("alchemy", "1:pg 2:r 3:_ 4:_ 5:_ 6:_ 7:_", Action(1, 1), "1:bb 2:r 3:_ 4:_ 5:_ 6:_ 7:_"),
        ("alchemy", "1:pg 2:r 3:_ 4:_ 5:_ 6:_ 7:_", Action(2, 1, 0, 1), "1:p 2:r 3:_ 4:_ 5:_ 6:_ 7:_"),
        ("tangrams", "1:2 2:0", Action(0, 2, 0, 4), "1:2 2:4 3:0"),
        ("tangrams", "1:2", Action(2, 1), ""),
    ],
)
def test_an_action_is_executed_and_derived(domain, before, action, after):
    world = WORLDS[domain]
    assert world.write(world.execute(world.parse(before), action)) == after
    assert world.action_between(world.parse(before), world.parse(after)) == action


@pytest.mark.parametrize(
    ("domain", "text"), [("scene", "1:r_"), ("tangrams", "1:2 2:2"), ("tangrams", "2:1"), ("alchemy", STARTS["scene"])]
)
def test_a_state_of_another_world_is_refused(domain, text):
    with pytest.raises(ClausewiseError, match=f"not a {domain} state"):
        WORLDS[domain].parse(text)


@given(st.sampled_from(list(WORLDS)), st.integers(0, 10_000))
def test_a_retold_episode_still_follows_from_its_actions(domain, seed):
    world, generator = WORLDS[domain], random.Random(seed)
    states, actions = [world.parse(STARTS[domain])], []
    for _ in range(5):
        actions.append(generator.choice(list(world.actions(states[-1]))))
        states.append(world.execute(states[-1], actions[-1]))
    colour = "".join(world.colours(world.cells(states[0])[0])[:1])
    copy = retold(world, Episode([f"{colour} at left"] * 5, states[:-1], actions), generator)
    assert [world.execute(*step) for step in zip(copy.states, copy.actions, strict=True)][:-1] == copy.states[1:]
    colour, _, side = copy.instructions[0].rpartition(" at ")
    assert colour == "".join(world.colours(world.cells(copy.states[0])[{"left": 0, "right": -1}[side]])[:1])


STORY = 'Tom met Ann. Then the tall Ann Lee, a pilot, said "never".'


@pytest.mark.parametrize(
    ("answer", "rationale", "kind", "words"),
    [
        ("Ann Lee", (13, 58), "span", "Ann Lee"),
        ("ann", (13, 58), "span", "Ann"),
        ("She is a pilot.", (13, 40), "span", "pilot"),
        ("Never!", None, "span", "never"),
        ("a greeting", (0, 12), "span", "Tom met Ann"),
        ("a greeting", None, "span", None),
        ("Yes.", (0, 12), "yes", None),
        ("unknown", None, "unknown", None),
    ],
)
def test_a_coqa_target_is_the_best_part_of_its_rationale(answer, rationale, kind, words):
    reply = coqa_reply(STORY, answer, rationale)
    assert (reply.kind, reply.span and STORY[slice(*reply.span)]) == (kind, words)
    assert not (reply.span and rationale) or reply.span[0] >= rationale[0]


def test_coqa_leaves_each_reference_out_and_scores_a_missing_turn_zero():
    turns = [("The cat.", ["cat", "dog"]), ("the", ["a"]), (None, ["a"]), ("big cat", ["cat"])]
    assert score_coqa(turns) == {"em": 37.5, "f1": 54.2, "turns": 4}


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([("CANNOTANSWER", ["CANNOTANSWER", "a cat"])], (100, 100, 100)),
        ([("cannotanswer", ["CANNOTANSWER"])], (0, 0, 0)),
        ([("big cat", ["big cat", "big cat", "CANNOTANSWER"]), ("cat", ["big cat"])], (83.33, 50, 0)),
        ([("bird", ["cat", "dog"]), ("cat", ["cat"])], (100, 100, 100)),
        ([(None, ["cat", "dog"]), ("cat", ["cat"])], (50, 50, 0)),
        ([("big cat", ["big cat", "cat"])], (83.33, 100, 100)),
    ],
)
def test_quacs_figures(turns, expected):
    assert tuple(score_quac([turns]).values()) == expected


@pytest.mark.parametrize(
    ("prediction", "references", "heq"),
    [
        ((2, 7), [(0, 4), (4, 8), (4, 8)], 0),  # 0.6666666666666665 against people's 0.6666666666666666
        ((3, 6), [(4, 7), (1, 3), (1, 9), (3, 10)], 100),  # Both are 0.6499999999999999.
        ((4, 9), [(5, 10), (1, 6), (0, 3)], 100),  # People's 0.4000000000000001 counts,
        ((3, 4), [(2, 10), (4, 6), (3, 5), (1, 3)], None),  # and their 0.39999999999999997 does not.
    ],
)
def test_a_tie_in_quacs_heq_falls_as_in_the_official_scorers_arithmetic(prediction, references, heq):
    words = "one two three four five six seven eight nine ten".split()
    predicted_text, *reference_texts = (" ".join(words[start:end]) for start, end in [prediction, *references])
    metrics = score_quac([[(predicted_text, reference_texts)]])
    assert metrics["heq_q"] == heq


def test_the_next_sentence_baseline_passes_over_an_abstention():
    replies = [Reply("", "span", (13, 21)), Reply("", "unknown"), Reply("", "span", (0, 3)), Reply("", "unknown")]
    predicted = next_sentence(Conversation(STORY, ["?"] * 4, replies))
    assert [reply.text for reply in predicted] == ["Tom met Ann.", "CANNOTANSWER", "CANNOTANSWER", STORY[13:]]
