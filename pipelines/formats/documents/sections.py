"""Cuts a document's blocks at its headings, into rule texts that stand alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block, is_list_or_table, left_out
from pipelines.formats.documents.left_out import loss_warning, unexplained
from pipelines.formats.documents.long_sections import cut_long_section
from pipelines.formats.documents.wording import could_be_condition, is_bar, is_sentence, leads_in


class Section(NamedTuple):
    """A rule text, and where it came from: a row of `rule_texts/`."""

    source: str
    """The file's path, from the folder that the user named."""
    headings: tuple[str, ...]
    """From the document's title down to the section's own heading."""
    rule_text: str


@dataclass(eq=False)
class Outline:
    """A heading with its text and its subsections. The document itself is one with no heading."""

    headings: tuple[str, ...] = ()
    level: int = -1
    parent: "Outline | None" = field(default=None, repr=False)
    texts: list[str] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)
    children: list["Outline"] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What of the document could not be read."""
    left_out: list[Block] = field(default_factory=list)
    """The passages of the document that are in no rule text."""

    @classmethod
    def of(cls, blocks: Iterable[Block]) -> "Outline":
        """The outline of a document, without the headings that have no text under them."""
        root = current = cls()
        sources, content = [], []
        for block in blocks:
            if block.kind == "source":
                sources.append(block.text)
            elif block.kind == "warning":
                root.warnings.append(block.text)
            elif block.kind != "left out":
                content.append(block)
            elif block.text:
                root.left_out.append(block)
        for block in _with_lists_led_in(content):
            if block.kind == "text":
                current.texts.append(block.text)
            elif block.kind == "footnote":
                current.footnotes.append(f"Note: {block.text}")
            elif block.kind == "heading" and current.headings[-1:] == (block.text,) and not current.texts:
                current.level = block.level  # A title, repeated as the first heading.
                root.left_out.append(left_out(block.text, "repeated"))
            else:
                while current.parent and current.level >= block.level:
                    current = current.parent
                if block.kind == "heading":
                    current.children.append(cls((*current.headings, block.text), block.level, current))
                    current = current.children[-1]
        root.left_out += root._drop_empty()
        if lost := unexplained(sources, [root.whole_text(), *(block.text for block in root.left_out)]):
            root.left_out += lost
            root.warnings.append(loss_warning(lost))
        return root

    def walk(self) -> Iterator["Outline"]:
        """This section and all those under it, in the document's order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def sections(self, source: str) -> Iterator[Section]:
        """The rule texts of this section and those under it. `source` names the file."""
        if self.texts and not self._is_only_lead_in:
            opening = self._opening()
            for part in cut_long_section(self._body(), len("\n\n".join(opening))):
                yield Section(source, self.headings, "\n\n".join([*opening, *part]))
        if not self._keeps_children:
            for child in self.children:
                yield from child.sections(source)

    def rule_text(self) -> str:
        """This section as one rule text, however long. A heading with no text of its own stands for its subsections."""
        body = self._body() if self.texts and not self._is_only_lead_in else self._with_children()
        return "\n\n".join([*self._opening(), *body])

    def whole_text(self) -> str:
        """The document as one rule text."""
        return "\n\n".join(self._with_children())

    @property
    def _lead_in(self) -> list[str]:
        """The last paragraph, if it introduces the subsections."""
        last = self.texts[-1] if self.texts and self.children else ""
        return [last] if leads_in(last) and not is_list_or_table(last) else []

    @property
    def _keeps_children(self) -> bool:
        return bool(self._lead_in) and sum(map(len, self._with_children())) <= limits.SECTION_CHARACTERS

    @property
    def _is_only_lead_in(self) -> bool:
        return self.texts == self._lead_in and not self.footnotes and not self._keeps_children

    def _title(self) -> list[str]:
        # By depth and not by level, so that a new kind of heading elsewhere changes nothing here.
        return [f"{'#' * min(len(self.headings), 6)} {self.headings[-1]}"] if self.headings else []

    def _opening(self) -> list[str]:
        """The headings above the text, each with the lead-in that it gave its subsections."""
        return [*self.parent._opening(), *self.parent._lead_in, *self._title()] if self.parent else []

    def _body(self) -> list[str]:
        return self._with_children() if self._keeps_children else [*self.texts, *self.footnotes]

    def _with_children(self) -> list[str]:
        below = [text for child in self.children for text in (*child._title(), *child._with_children())]
        return [*self.texts, *below, *self.footnotes] if self._lead_in else [*self.texts, *self.footnotes, *below]

    def _drop_empty(self) -> list[Block]:
        """Remove and return the headings with nothing under them. One that could be a condition becomes text."""
        dropped = [block for child in self.children for block in child._drop_empty()]
        if not self.texts:  # The heading itself cites them.
            self.texts, self.footnotes = self.footnotes, []
        empty = [child for child in self.children if not child.texts and not child.children]
        self.children = [child for child in self.children if child.texts or child.children]
        for heading in (child.headings[-1] for child in empty):
            # Where there is no text to qualify, it is more likely the title of a part.
            if is_sentence(heading) or is_bar(heading) or (self.texts and could_be_condition(heading)):
                self.texts.append(heading)
            else:
                dropped.append(left_out(heading, "empty heading"))
        return dropped


def _with_lists_led_in(blocks: list[Block]) -> Iterator[Block]:
    """A heading between "You must have:" and its list only labels the list, so it goes under the lead-in's heading."""
    level, is_labelling = -1, False
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            before, after = blocks[index - 1] if index else block, blocks[min(index + 1, len(blocks) - 1)]
            has_list = after.kind == "text" and is_list_or_table(after.text)
            is_led_in = before.text.endswith(":") or (is_labelling and is_list_or_table(before.text))
            is_labelling = has_list and before.kind == "text" and is_led_in and block.level == level
            if is_labelling:
                block = block._replace(level=level + 1)
            else:
                level = block.level
        yield block
