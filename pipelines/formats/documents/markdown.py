"""Markdown files. Their paragraphs, lists and tables are kept as they are written."""

import re
from collections.abc import Iterator

from pipelines.formats.documents.blocks import Block, accounted_for
from pipelines.formats.documents.content import document_text
from pipelines.formats.documents.html.reading import fragment_blocks
from pipelines.formats.documents.markdown_unseen import tokens_of, without_unseen
from pipelines.formats.sources import Source

_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n((?:[\w-]+ *[:=].*\n)(?:.*\n)*?)\1(?:\n|$)")
_TITLE = re.compile(r"""(?m)^title *[:=] *["']?(.+?)["']? *$""")
_FOOTNOTE = re.compile(r"(?m)^\[\^([^\]\s]+)\]: *(.*(?:\n {2,}\S.*)*)")
_CITATION = re.compile(r"\[\^([^\]\s]+)\]")


def markdown_blocks(source: Source) -> Iterator[Block]:
    """The file's blocks, without its front matter but for the title."""
    text = document_text(source)
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
        if title := _TITLE.search(front_matter[2]):
            yield Block(title[1], "heading", 0)
        yield from accounted_for(_TITLE.sub("", front_matter[2], 1), "comment")
    text, unseen = without_unseen(text, source)
    for passage in unseen:
        yield from accounted_for(passage.text, passage.reason or "hidden")
    footnotes = {label: " ".join(words.split()) for label, words in _FOOTNOTE.findall(text)}
    cited = footnotes.keys() & set(_CITATION.findall(_FOOTNOTE.sub("", text)))
    yield from (Block(words, "source") for label, words in _FOOTNOTE.findall(text) if label in cited)
    text = _FOOTNOTE.sub(lambda note: "" if note[1] in cited else note[0], text)
    for block in _parse(text, source):
        yield block._replace(text=_CITATION.sub(lambda mark: "" if mark[1] in cited else mark[0], block.text))
        if block.kind in ("text", "heading"):
            labels = _CITATION.findall(block.text)
            yield from (Block(footnotes[label], "footnote") for label in labels if label in cited)


def _parse(text: str, source: Source) -> Iterator[Block]:
    lines, tokens = text.split("\n"), tokens_of(text, source)
    shown = {number for token in tokens if token.map and not token.level for number in range(*token.map)}
    for number, line in enumerate(lines):
        if number not in shown:  # A link's definition, or a comment in the form of one.
            yield from accounted_for(line, "comment")
    for index, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        if token.type == "heading_open":
            parts = tokens[index + 1].children or []
            words = "".join(
                part.content or " " * part.type.endswith("break") for part in parts if "html" not in part.type
            )
            if words := re.sub(r"\s*\{#[\w-]+\}$", "", words).strip():
                yield from (Block(words, "source"), Block(words, "heading", int(token.tag[1])))
        elif token.type == "html_block":
            # A fold-out that goes on in Markdown ends in another block, so its label could head nothing here.
            is_open = "</details" not in token.content
            yield from fragment_blocks(token.content.replace("<summary", "<p") if is_open else token.content, source)
        else:
            written = "\n".join(lines[slice(*token.map)]).rstrip()
            yield from (Block(written, "source"), Block(written))
