"""A scenario and a unit as a cross-encoder's input, in windows if they are too long for one."""

from typing import Any, NamedTuple

from clausewise.networks.batching import slices

Pair = tuple[str, str]
"""A scenario, and a unit as a statement."""

_LEAST_UNIT_TOKENS = 32


class PairTokens(NamedTuple):
    """A pair of texts, or a window of it, with its special tokens."""

    ids: list[int]
    type_ids: list[int]
    sides: list[int | None]
    """For each token, 0 in the scenario, 1 in the unit, and None for a special token."""


def tokenizer_pair(tokenizer: Any, pair: Pair) -> PairTokens:
    """Return the pair as the tokenizer joins it, which is how its model was pretrained."""
    encoding = tokenizer([pair[0]], [pair[1]], return_token_type_ids=True, verbose=False)
    return PairTokens(encoding["input_ids"][0], encoding["token_type_ids"][0], encoding.sequence_ids(0))


def plain_pair(tokenizer: Any, pair: Pair) -> PairTokens:
    """Return `[CLS] scenario [SEP] unit [SEP]`, all of token type 0, which is what release 0.1 trained on."""
    scenario, unit = tokenizer(list(pair), add_special_tokens=False, verbose=False)["input_ids"]
    ids = [tokenizer.cls_token_id, *scenario, tokenizer.sep_token_id, *unit, tokenizer.sep_token_id]
    return PairTokens(ids, [0] * len(ids), [None, *[0] * len(scenario), None, *[1] * len(unit), None])


PAIR_ENCODINGS = {"tokenizer": tokenizer_pair, "plain": plain_pair}


def pair_windows(tokens: PairTokens, limit: int) -> list[list[PairTokens]]:
    """Return, for each piece of the unit, a window of at most `limit` tokens with each piece of the scenario.

    The scenario stays whole unless that leaves the unit too little room. Its pieces then overlap, so that a sentence
    which one of them cuts is whole in the next.
    """
    special, scenario, unit = ([i for i, side in enumerate(tokens.sides) if side == name] for name in (None, 0, 1))
    room = limit - len(special)
    unit_room = room - len(scenario)
    if unit_room < min(_LEAST_UNIT_TOKENS, len(unit) or 1):
        unit_room = min(len(unit) or 1, room // 2)
    scenario_room = room - unit_room

    def window(positions: list[int]) -> PairTokens:
        ids, type_ids, sides = tokens
        return PairTokens([ids[i] for i in positions], [type_ids[i] for i in positions], [sides[i] for i in positions])

    scenario_pieces = [scenario[piece] for piece in slices(len(scenario), scenario_room, scenario_room // 8)]
    return [
        [window(sorted(special + scenario_piece + unit[piece])) for scenario_piece in scenario_pieces]
        for piece in slices(len(unit), unit_room)
    ]
