"""What the truth of one statement says of another's."""

from collections.abc import Mapping

Link = Mapping[bool, bool]
"""For each truth of the first statement that settles the second, the truth that it gives it."""

SAME: Link = {True: True, False: False}
STRONGER: Link = {True: True}
WEAKER: Link = {False: False}
NOTHING: Link = {}


def denial(is_denied: bool) -> Link:
    """Return the link from a statement to its opposite if `is_denied`, and otherwise to itself."""
    return {True: not is_denied, False: is_denied}


def chain(*links: Link) -> Link:
    """Return the link from the first statement to the last, through those between."""
    whole = SAME
    for link in links:
        whole = {start: link[reached] for start, reached in whole.items() if reached in link}
    return whole


def agreed(first: Link, *others: Link) -> Link:
    """Return what holds on every one of several readings."""
    return {start: truth for start, truth in first.items() if all(other.get(start) == truth for other in others)}


def relation_of(link: Link) -> tuple[str, bool]:
    """Return an alignment's `relation` and `negated`, for a link that settles something."""
    answer, truth = next(iter(link.items()))
    return "same" if len(link) == 2 else "stronger" if answer else "weaker", answer != truth
