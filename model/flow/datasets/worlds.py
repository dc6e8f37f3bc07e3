"""SCONE's three worlds: their states, and the actions that change them."""

import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from clausewise.errors import ClausewiseError, shorten

State = tuple[str, ...]
"""What is at each position, as SCONE writes it."""
Cell = tuple[int, int]

COLOURS = {"r": "red", "o": "orange", "y": "yellow", "g": "green", "p": "purple", "b": "blue"}


class Action(NamedTuple):
    """Positions count from 1, and an unused slot is 0."""

    type: int
    first: int
    second: int = 0
    property: int = 0


class World(ABC):
    """The rules of one SCONE domain."""

    name: ClassVar[str]
    example: ClassVar[str]
    types: ClassVar[tuple[str, ...]]
    positions: ClassVar[int]
    value_pattern: ClassVar[str]
    """The pattern of what one position holds."""
    interchangeable: ClassVar[str]
    """The symbols that may trade places without changing what an action does."""
    can_mirror: ClassVar[bool] = False
    property_names: ClassVar[tuple[str, ...]] = ()
    """The word for each property, from 1."""

    def parse(self, text: str) -> State:
        """A state from SCONE's notation. Raises ClausewiseError if it is not one of this world's."""
        matches = [re.fullmatch(rf"{n}:({self.value_pattern})", item) for n, item in enumerate(text.lower().split(), 1)]
        state = tuple(match[1] for match in matches if match)
        if len(state) < len(matches) or not self._is_valid(state):
            raise ClausewiseError(f"{shorten(text)} is not a {self.name} state, such as {self.example!r}.")
        return state

    def write(self, state: State) -> str:
        """A state in SCONE's notation."""
        return " ".join(f"{position}:{value}" for position, value in enumerate(state, 1))

    def action_between(self, before: State, after: State) -> Action | None:
        """The first action that explains the change, if any does."""
        return next((action for action in self.actions(before) if self.execute(before, action) == after), None)

    def pointers(self, state: State, action: Action) -> tuple[int, int, int, int]:
        """An action as the network scores it: its type, two indices into `cells`, and a property."""
        return action.type, action.first - 1, (action.second or action.first) - 1, action.property

    def _is_valid(self, state: State) -> bool:
        return len(state) == self.positions

    @abstractmethod
    def actions(self, state: State) -> Iterator[Action]:
        """All that can be done in a state."""

    @abstractmethod
    def execute(self, state: State, action: Action) -> State:
        """The state after one of `actions(state)`."""

    @abstractmethod
    def cells(self, state: State) -> list[Cell]:
        """The state as a passage: two small integers for each position."""

    def colours(self, cell: Cell) -> tuple[str, ...]:
        """The word for each of a cell's integers that is a colour; empty where there is nothing."""
        return ()


_CODES = "_" + "".join(COLOURS)


class Scene(World):
    """Ten places, each empty or holding a person with a coloured shirt and perhaps a hat."""

    name, positions, types = "scene", 10, ("enter", "swap hats", "move", "leave")
    example = "1:r_ 2:__ 3:go … 10:__"
    value_pattern, interchangeable = "__|[roygpb][roygpb_]", "roygpb"
    can_mirror, property_names = True, tuple(COLOURS.values())

    def actions(self, state: State) -> Iterator[Action]:
        taken, free = ([i for i, v in enumerate(state, 1) if (v == "__") == empty] for empty in (False, True))
        yield from (Action(0, i, 0, shirt) for i in free for shirt in range(1, len(_CODES)))
        yield from (Action(1, i, j) for i, j in itertools.combinations(taken, 2))
        yield from (Action(2, i, j) for i in taken for j in free)
        yield from (Action(3, i) for i in taken)

    def execute(self, state: State, action: Action) -> State:
        after, i, j = list(state), action.first - 1, action.second - 1
        match self.types[action.type]:
            case "enter":
                after[i] = _CODES[action.property] + "_"
            case "swap hats":
                after[i], after[j] = state[i][0] + state[j][1], state[j][0] + state[i][1]
            case "move":
                after[i], after[j] = "__", state[i]
            case "leave":
                after[i] = "__"
        return tuple(after)

    def cells(self, state: State) -> list[Cell]:
        return [(_CODES.index(person[0]), _CODES.index(person[1])) for person in state]

    def colours(self, cell: Cell) -> tuple[str, ...]:
        return COLOURS.get(_CODES[cell[0]], ""), COLOURS.get(_CODES[cell[1]], "")


class Alchemy(World):
    """Seven beakers, each with up to four units of coloured liquid."""

    name, positions, types = "alchemy", 7, ("pour", "mix", "drain")
    example = "1:ggg 2:_ 3:po … 7:r"
    value_pattern, interchangeable = "_|[roygpb]{1,4}", "roygp"  # Here b is brown, which mixing makes.
    property_names = ("one", "two", "three", "four")
    _CAPACITY, _SEVERAL_COLOURS = 4, len(_CODES)

    def actions(self, state: State) -> Iterator[Action]:
        amounts = {i: len(beaker.strip("_")) for i, beaker in enumerate(state, 1)}
        filled = [i for i, amount in amounts.items() if amount]
        for i in filled:
            yield from (Action(0, i, j) for j in amounts if j != i and amounts[i] + amounts[j] <= self._CAPACITY)
        yield from (Action(1, i) for i in filled)
        yield from (Action(2, i, 0, units) for i in filled for units in range(1, amounts[i] + 1))

    def execute(self, state: State, action: Action) -> State:
        after, i, j = [beaker.strip("_") for beaker in state], action.first - 1, action.second - 1
        match self.types[action.type]:
            case "pour":
                after[i], after[j] = "", after[j] + after[i][::-1]
            case "mix":
                after[i] = "b" * len(after[i])
            case "drain":
                after[i] = after[i][: -action.property]
        return tuple(beaker or "_" for beaker in after)

    def cells(self, state: State) -> list[Cell]:
        return [(_CODES.index(b[0]) if len(set(b)) == 1 else self._SEVERAL_COLOURS, len(b.strip("_"))) for b in state]

    def colours(self, cell: Cell) -> tuple[str, ...]:
        code = _CODES[cell[0] : cell[0] + 1]
        return ("brown" if code == "b" else COLOURS.get(code, ""),)


class Tangrams(World):
    """A row of up to five different shapes."""

    name, positions, types = "tangrams", 5, ("insert", "swap", "remove")
    example = "1:2 2:0 3:4"
    value_pattern, interchangeable = "[0-4]", "01234"

    def _is_valid(self, state: State) -> bool:
        return len(set(state)) == len(state)

    def _with_absent(self, state: State) -> list[str]:
        return [*state, *(shape for shape in self.interchangeable if shape not in state)]

    def actions(self, state: State) -> Iterator[Action]:
        places, absent = range(1, len(state) + 1), self._with_absent(state)[len(state) :]
        yield from (Action(0, i, 0, int(shape)) for i in range(1, len(state) + 2) for shape in absent)
        yield from (Action(1, i, j) for i, j in itertools.combinations(places, 2))
        yield from (Action(2, i) for i in places)

    def execute(self, state: State, action: Action) -> State:
        after, i, j = list(state), action.first - 1, action.second - 1
        match self.types[action.type]:
            case "insert":
                after.insert(i, str(action.property))
            case "swap":
                after[i], after[j] = state[j], state[i]
            case "remove":
                del after[i]
        return tuple(after)

    def cells(self, state: State) -> list[Cell]:
        return [(int(shape) + 1, int(shape in state)) for shape in self._with_absent(state)]

    def pointers(self, state: State, action: Action) -> tuple[int, int, int, int]:
        if self.types[action.type] != "insert":
            return super().pointers(state, action)
        # Instructions say "add it back", so the shape is pointed at among the absent ones rather than named.
        return action.type, action.first - 1, self._with_absent(state).index(str(action.property)), 0


WORLDS: dict[str, World] = {world.name: world for world in (Scene(), Alchemy(), Tangrams())}
