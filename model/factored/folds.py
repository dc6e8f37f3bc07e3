"""Folds for cross-fitting. Rule texts of one source page are near-copies, so they share a fold."""

from collections.abc import Sequence

from model.examples import Example
from segmenter.units import rule_id


def folds_by_tree(examples: Sequence[Example], count: int) -> dict[str, int]:
    """Each tree's fold. An augmented row keeps its tree, and so falls with the row that it was made from."""
    originals = [example.utterance for example in examples if not example.augmentation]
    pages: dict[str, str] = {}
    for u in originals:
        if u.source_url:
            pages[u.rule_text] = min(pages.get(u.rule_text, u.source_url), u.source_url)
    groups = {u.tree_id: pages.get(u.rule_text, u.rule_text) for u in originals}
    places = {group: place for place, group in enumerate(sorted(set(groups.values()), key=rule_id))}
    return {tree: places[group] % count for tree, group in groups.items()}
