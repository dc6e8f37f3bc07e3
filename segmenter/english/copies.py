"""A rewritten copy of a text that remembers where each character came from."""

import bisect
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from segmenter.units import Span

Edit = tuple[int, int, str]
"""The start and end of what to replace, and the new text."""


class Copy(NamedTuple):
    """A rewritten `text`. Its character i came from `starts[i]:ends[i]` of the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> Self:
        """A copy in which nothing has changed yet."""
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def original(self, start: int, end: int) -> Span:
        """Where a span of the copy, which is not empty, lies in the original."""
        return self.starts[start], self.ends[end - 1]

    def copied(self, start: int, end: int) -> Span:
        """Where what is left of a span of the original lies in the copy."""
        if isinstance(self.starts, range) and self.starts.start == 0 <= start <= end <= len(self.starts):
            return start, end
        return bisect.bisect_left(self.starts, start), bisect.bisect_left(self.starts, end)

    def part(self, start: int, end: int) -> "Copy":
        """The copy of a span of the original."""
        kept = slice(*self.copied(start, end))
        return Copy(self.text[kept], self.starts[kept], self.ends[kept])

    def edited(self, edits: Iterable[Edit]) -> "Copy":
        """The copy after some edits, which are in order and each replace at least one character."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new_text in edits:
            pieces += [self.text[done:start], new_text]
            starts += [*self.starts[done:start], *[self.starts[start]] * len(new_text)]
            ends += [*self.ends[done:start], *[self.ends[end - 1]] * len(new_text)]
            done = end
        if not pieces:
            return self
        return Copy("".join(pieces) + self.text[done:], [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> "Copy":
        """The copy after `pattern.sub`."""
        if not pattern.search(self.text):
            return self
        rewrite = replacement if callable(replacement) else lambda match: match.expand(replacement)
        matches = pattern.finditer(self.text)
        return self.edited((*match.span(), new_text) for match in matches if (new_text := rewrite(match)) != match[0])
