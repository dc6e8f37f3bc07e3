"""The labeling functions that vote in the combined labeller."""

from collections.abc import Callable

from labeling.alignment.functions.case import Case
from labeling.alignment.functions.dialogue import own_words, tree_order
from labeling.alignment.functions.numbers import numbers
from labeling.alignment.functions.words import edit_distance, rare_stems, whole_unit, word_order
from segmenter.units import Span

BUILT_IN: dict[Callable[[Case], Span | None], float] = {
    edit_distance: 1.0,
    rare_stems: 1.1,
    word_order: 1.0,
    whole_unit: 0.9,
    numbers: 1.0,
    tree_order: 0.8,
    own_words: 0.8,
}
"""Each function with the weight of its vote."""
NEED_TREE = (tree_order, own_words)
"""These read the other questions of the dialogue, so they abstain at inference."""
