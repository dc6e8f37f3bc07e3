"""Markdown files. Their paragraphs, lists and tables are kept as they are written."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from clausewise.errors import ClausewiseError
from pipelines.formats import limits
from pipelines.formats.documents.blocks import Block
from pipelines.formats.documents.content import document_text
from pipelines.formats.documents.html import fragment_blocks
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
    footnotes = {label: " ".join(words.split()) for label, words in _FOOTNOTE.findall(text)}
    cited = footnotes.keys() & set(_CITATION.findall(_FOOTNOTE.sub("", text)))
    text = _FOOTNOTE.sub(lambda note: "" if note[1] in cited else note[0], text)
    for block in _parse(text, source):
        yield block._replace(text=_CITATION.sub(lambda mark: "" if mark[1] in cited else mark[0], block.text))
        yield from (Block(footnotes[label], "footnote") for label in _CITATION.findall(block.text) if label in cited)


def _parse(text: str, source: Source) -> Iterator[Block]:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.ELEMENT_DEPTH}).enable("table")
    lines, tokens = text.split("\n"), parser.parse(text)
    if any(token.level >= limits.ELEMENT_DEPTH - 1 for token in tokens):
        raise ClausewiseError(f"{source} is nested over the limit of {limits.ELEMENT_DEPTH} elements deep.")
    for index, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        if token.type == "heading_open":
            parts = tokens[index + 1].children or []
            words = "".join(
                part.content or " " * part.type.endswith("break") for part in parts if "html" not in part.type
            )
            if words := re.sub(r"\s*\{#[\w-]+\}$", "", words).strip():
                yield Block(words, "heading", int(token.tag[1]))
        elif token.type == "html_block":
            yield from fragment_blocks(token.content, source)
        else:
            yield Block("\n".join(lines[slice(*token.map)]).rstrip())
