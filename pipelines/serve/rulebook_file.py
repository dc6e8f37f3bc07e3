"""A user's rulebook, open for editing. A save changes one rule's lines, at once or not at all."""

import contextlib
import hashlib
import json
import os
import shutil
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from clausewise.errors import ClausewiseError
from clausewise.user_cache import user_cache
from labeling.rulebook.checking import all_faults
from labeling.rulebook.file.editing import IN_THE_FILE, rewritten, rule_lines
from labeling.rulebook.file.reading import TO_REVIEW, Rulebook, parse_rulebook, read_rulebook, sound_rules
from labeling.rulebook.file.yaml_nodes import has_anchor
from labeling.rulebook.rules import BookRule
from pipelines.engine.store.files import replacing
from pipelines.report.rulebook import faults_by_rule
from segmenter.units import rule_id

_MOST_UNDONE = 1_000


class Conflict(ClausewiseError):
    """The file is not as the caller last saw it."""


class Part(NamedTuple):
    """A rule, the `gap` of blank lines and comments above it, and the lines that it is `typed` in."""

    gap: str
    typed: str
    rule: BookRule
    warnings: Sequence[str]

    @property
    def version(self) -> str:
        """It changes with any of the rule's lines."""
        return hashlib.sha256(self.typed.encode(errors="replace")).hexdigest()[:16]


class _Change(NamedTuple):
    before: Part
    after: Part | None
    following: str | None
    """The version of the next rule, above which a deleted one is put back."""


class RulebookFile:
    """The file is `head`, each of `parts`, and `tail`. One thread at a time may use it."""

    def __init__(self, path: Path) -> None:
        self.path, self._content = path.resolve(), b""
        self._changes: dict[str, _Change] = {}
        self.refresh()

    def refresh(self) -> None:
        """Read the file again if something else has changed it. Raise `Conflict` if it can no longer be used."""
        try:
            if (content := self.path.read_bytes()) == self._content and content:
                return
            book = read_rulebook(self.path)
            sound_rules(book, self.path)
            ranges = rule_lines(book)
        except (ClausewiseError, OSError) as error:
            raise Conflict(str(error)) from None
        lines, ends = [f"{line}\n" for line in book.text.split("\n")], [ranges[0].start, *(r.stop for r in ranges)]
        self.head, self.tail = "".join(lines[: ends[0]]), "".join(lines[ends[-1] :])[:-1]
        self.parts = [
            Part("".join(lines[end : own.start]), "".join(lines[own.start : own.stop]), entry.rule, warnings)
            for end, own, entry, warnings in zip(ends, ranges, book.entries, faults_by_rule(book), strict=False)
        ]
        self.facts, self._content = book.facts, content

    @property
    def keys(self) -> list[str]:
        """Each rule's address, which no edit of it changes."""
        counts: Counter[str] = Counter()
        keys = []
        for name in (rule_id(part.rule.rule_text)[:10] for part in self.parts):
            counts[name] += 1
            keys.append(name if counts[name] == 1 else f"{name}-{counts[name]}")
        return keys

    @property
    def lines(self) -> list[int]:
        """The line on which each rule begins."""
        lines, line = [], self.head.count("\n") + 1
        for part in self.parts:
            lines.append(line := line + part.gap.count("\n"))
            line += part.typed.count("\n")
        return lines

    def index_of(self, key: str, version: str) -> int:
        """Return a rule's place. Raise `Conflict` unless it is still as it was at that version."""
        self.refresh()
        if key not in (keys := self.keys) or self.parts[index := keys.index(key)].version != version:
            raise Conflict("This rule was changed or deleted elsewhere, so nothing was saved.")
        return index

    def tried(self, index: int, changes: Mapping[str, Any]) -> Part:
        """Return a rule as these changes, in `rewritten`'s form, would leave it. Raise if a reader would refuse it."""
        old = self.parts[index]
        if not changes:
            return old
        if has_anchor(old.typed):
            raise ClausewiseError(f"This rule shares its lines with another, by a YAML anchor. {IN_THE_FILE}")
        text = rewritten(old.typed.removesuffix("\n"), changes) + "\n"
        book = self._alone(text)
        if faults := [fault.message for fault in book.faults if not fault.is_harmless]:
            raise ClausewiseError(" ".join(map(_as_sentence, faults)))
        (entry,) = book.entries
        if entry.rule.rule_text != old.rule.rule_text:
            raise ClausewiseError(f"This rule's text has unusual YAML. {IN_THE_FILE}")
        others = (part.rule for part in self.parts if part is not old)
        if any((other.rule_text, other.question) == (old.rule.rule_text, entry.rule.question) for other in others):
            raise ClausewiseError("Another rule has the same text and question.")
        lines, first = text.splitlines(keepends=True), entry.line - 1 - self.head.count("\n")
        warnings = [fault.message for fault in all_faults(book)]
        return Part(old.gap + "".join(lines[:first]), "".join(lines[first:]), entry.rule, warnings)

    def save(self, key: str, version: str, changes: Mapping[str, Any]) -> str:
        """Change a rule in the file, unless `rules check` would refuse it. Return what `undo` takes."""
        with self._locked():
            index = self.index_of(key, version)
            new = self.tried(index, changes)
            if faults := [warning for warning in new.warnings if not warning.startswith(TO_REVIEW)]:
                raise ClausewiseError(" ".join(map(_as_sentence, faults)))
            change = _Change(self.parts[index], new, None)
            self._write([*self.parts[:index], new, *self.parts[index + 1 :]], self.tail)
            return self._noted(change)

    def delete(self, key: str, version: str) -> str:
        """Take a rule out of the file, and leave the comments above it. Return what `undo` takes."""
        with self._locked():
            index = self.index_of(key, version)
            old, rest = self.parts[index], self.parts[index + 1 :]
            if len(self.parts) == 1:
                raise ClausewiseError("A rulebook needs at least one rule.")
            if has_anchor(old.typed):
                raise ClausewiseError(f"This rule shares its lines with another, by a YAML anchor. {IN_THE_FILE}")
            left = old.gap if old.gap.strip() else ""
            moved = [part._replace(gap=left + part.gap) for part in rest[:1]]
            self._write([*self.parts[:index], *moved, *rest[1:]], self.tail if rest else left + self.tail)
            return self._noted(_Change(old, None, rest[0].version if rest else None))

    def undo(self, name: str) -> int:
        """Take a save or a deletion back, unless its rule has changed since. Return the rule's place."""
        with self._locked():
            self.refresh()
            if name not in self._changes:
                raise Conflict("That change is no longer remembered, so it cannot be undone.")
            (before, after, following), parts, tail = self._changes[name], list(self.parts), self.tail
            versions = [part.version for part in parts]
            if after and after.version in versions:
                index = versions.index(after.version)
                parts[index] = before._replace(gap=before.gap if parts[index].gap == after.gap else parts[index].gap)
            elif after or before.rule in (part.rule for part in parts):
                raise Conflict("That rule has been changed since, so nothing was undone.")
            else:
                index, left = (
                    (versions.index(following) if following in versions else len(parts)),
                    before.gap * bool(before.gap.strip()),
                )
                parts[index:] = [
                    before,
                    *(p._replace(gap=p.gap.removeprefix(left)) for p in parts[index : index + 1]),
                    *parts[index + 1 :],
                ]
                tail = tail.removeprefix(left) if index == len(versions) else tail
            self._write(parts, tail)
            del self._changes[name]
            return index

    def _alone(self, typed: str) -> Rulebook:
        """A rule with the file's facts and tables. To read all the rules again would take seconds."""
        return parse_rulebook(self.head + typed + self.tail, self.path.name)

    def _noted(self, change: _Change) -> str:
        self._changes = dict(list(self._changes.items())[-_MOST_UNDONE:]) | {(name := uuid.uuid4().hex): change}
        return name

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Against another server on the same file. The lock is kept out of the user's folder."""
        (folder := user_cache() / "locks").mkdir(parents=True, exist_ok=True)
        with FileLock(folder / hashlib.sha256(os.fsencode(self.path)).hexdigest()[:32]):
            yield

    def _write(self, parts: list[Part], tail: str) -> None:
        encoding = json.detect_encoding(self._content)
        text = self.head + "".join(part.gap + part.typed for part in parts) + tail
        content = text.replace("\n", "\r\n" if "\r\n" in self._content.decode(encoding) else "\n").encode(encoding)
        try:
            with replacing(self.path) as partial, partial.open("wb") as file:
                shutil.copymode(self.path, partial)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
                if self.path.read_bytes() != self._content:
                    raise Conflict("The file was changed elsewhere just now, so nothing was saved. Try again.")
        except OSError as error:
            raise Conflict(f"The file cannot be written, so nothing was saved: {error}") from None
        self.parts, self.tail, self._content = parts, tail, content


def _as_sentence(fault: str) -> str:
    return fault[:1].upper() + fault[1:]
