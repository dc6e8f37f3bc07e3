"""From character offsets to a tokenizer's positions."""

from typing import Any

from clausewise.errors import ClausewiseError


def token_positions(encoding: Any, start: int, end: int, *, sequence: int = 0, batch_index: int = 0) -> tuple[int, int]:
    """The first token that overlaps `text[start:end]`, and the one after the last.

    `encoding` is what any fast tokenizer returned. For a pair of texts, `sequence` says which is the rule text.
    A span that the tokenizer's truncation cut is refused rather than shortened.
    """
    encodings = getattr(encoding, "encodings", [encoding])
    if not encodings:
        raise ClausewiseError("Only a fast tokenizer gives offsets. Load one with AutoTokenizer.")

    def overlapping(tokens: Any) -> dict[int, int]:
        """The end of each overlapping token, by position."""
        places = enumerate(zip(tokens.sequence_ids, tokens.offsets, strict=True))
        return {i: last for i, (owner, (first, last)) in places if owner == sequence and first < end and last > start}

    token_ends = overlapping(encodings[batch_index])
    if not token_ends or max(token_ends.values()) < end:
        raise ClausewiseError(
            f"The characters {start} to {end} are not all in the encoding. Was the text truncated, or is it the "
            "other sequence of a pair?"
        )
    return min(token_ends), max(token_ends) + 1
