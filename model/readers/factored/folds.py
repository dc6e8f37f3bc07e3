"""Folds for cross-fitting. Rule texts of one source page are near-copies, so they share a fold."""

from collections.abc import Sequence

from model.examples import Example
from segmenter.units import rule_id


def folds_by_tree(examples: Sequence[Example], count: int) -> dict[str, int]:
    """Return a fold, from 0 to `count` - 1, for each `tree_id`.

    An augmented row keeps its tree, and so falls with the row that it was made from.
    """
    originals = [example.utterance for example in examples if not example.augmentation]
    pages: dict[str, str] = {}
    for utterance in originals:
        if utterance.source_url:
            pages[utterance.rule_text] = min(pages.get(utterance.rule_text, utterance.source_url), utterance.source_url)
    groups = {utterance.tree_id: pages.get(utterance.rule_text, utterance.rule_text) for utterance in originals}
    places = {group: place for place, group in enumerate(sorted(set(groups.values()), key=rule_id))}
    return {tree: places[group] % count for tree, group in groups.items()}
