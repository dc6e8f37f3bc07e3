"""DISRPT's `.conllu` and `.tok` files: sentences with their EDU starts."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from clausewise.errors import ClausewiseError, shorten
from pipelines.formats.sources import Source, check_text
from segmenter.english.sentences import sentence_spans
from segmenter.scoring import EduSentence

_BOUNDARY = re.compile(r"(?:^|\|)(?:Seg=B-seg|BeginSeg=Yes)(?:\||$)", re.IGNORECASE)
_COMMENT = re.compile(r"#\s*(newdoc[ _]id|newdoc|sent_id)\s*=?\s*(.*)")


class Document(NamedTuple):
    sentences: list[EduSentence]

    @property
    def is_masked(self) -> bool:
        """Licensed texts come with their words replaced by underscores."""
        words = [word for sentence in self.sentences for word in sentence.words]
        return 2 * sum(not word.strip("_") for word in words) > len(words)


def read_documents(source: Source) -> Iterator[Document]:
    name = source.path.name.partition(".")[0]
    sentences: list[EduSentence] = []
    for comments, words, starts in _blocks(source):
        if "newdoc" in comments:
            if sentences:
                yield Document(sentences)
            name, sentences = comments["newdoc"] or name, []
        # A .tok file has no sentence breaks: each block is a whole document.
        for first, last in _sentences(words, starts) if source.suffix == ".tok" else [(0, len(words))]:
            if first < last:
                sent_id = comments.get("sent_id") or f"{name}-{len(sentences) + 1}"
                inside = [start - first for start in starts if first <= start < last]
                sentences.append(EduSentence(sent_id, words[first:last], inside))
    if sentences:
        yield Document(sentences)


def _blocks(source: Source) -> Iterator[tuple[dict[str, str], list[str], list[int]]]:
    comments: dict[str, str] = {}
    words: list[str] = []
    starts: list[int] = []
    with source.text() as file:
        for number, line in enumerate(source.lines(file), 1):
            if not line.strip() or line.startswith("#"):
                if words:
                    yield comments, words, starts
                    comments, words, starts = {}, [], []
                if comment := _COMMENT.match(line.strip()):
                    comments["sent_id" if comment[1] == "sent_id" else "newdoc"] = comment[2]
                continue
            cells = check_text(line, f"{source}, line {number}").rstrip("\n").split("\t")
            if len(cells) < 10 or not re.fullmatch(r"\d+([-.]\d+)?", cells[0]):
                raise ClausewiseError(
                    f"{source}, line {number}: a word's line should be its number and nine more columns, separated by "
                    f"tabs, not {shorten(line.strip())}. The file may be cut off, or not in DISRPT's form."
                )
            if cells[0].isdigit():  # Not a range (3-4) or an empty node (5.1).
                if _BOUNDARY.search(cells[9].strip()):
                    starts.append(len(words))
                words.append(cells[1])
    if words:
        yield comments, words, starts


def _sentences(words: list[str], starts: list[int]) -> list[tuple[int, int]]:
    """Cut a document where a sentence seems to end and an EDU does."""
    text = " ".join(word.replace(" ", "_") or "_" for word in words)
    guessed = {text.count(" ", 0, start) for start, _ in sentence_spans(text, 0, len(text))}
    cuts = sorted({0, len(words)} | (guessed & set(starts)))
    return list(itertools.pairwise(cuts))
