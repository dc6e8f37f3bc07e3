"""The official files of CoQA and QuAC: their data, and their predictions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from model.flow.qa.conversations import Reply
from model.flow.qa.targets import coqa_reply
from model.metrics.conversations import CANNOT_ANSWER
from pipelines.formats.sources import Source, check_text


class Asked(NamedTuple):
    id: str
    question: str
    references: list[str]
    reply: Reply | None


class Dialogue(NamedTuple):
    id: str
    page: str | None
    """The article that the passage is from, if several passages may share one."""
    passage: str
    turns: list[Asked]


def read_dialogues(source: Source, dataset: str) -> Iterator[Dialogue]:
    with source.text() as file:
        try:
            content = json.load(file)
        except (ValueError, RecursionError) as error:
            raise ClausewiseError(f"{source} is not JSON, or is cut off ({error}). Download it again.") from None
    if not (isinstance(content, dict) and isinstance(content.get("data"), list)):
        raise ClausewiseError(f"{source} is not in the official form of {dataset}: it has no list named 'data'.")
    for number, entry in enumerate(content["data"], 1):
        try:
            yield from _quac(entry) if dataset == "quac" else [_coqa(entry)]
        except ClausewiseError as error:
            raise ClausewiseError(f"{source}, entry {number}: {error}") from None
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            cause = f"it lacks the field {error}" if isinstance(error, KeyError) else error
            raise ClausewiseError(
                f"{source}, entry {number}, is not in the official form of {dataset}: {cause}. Check --dataset."
            ) from None


def _text(fields: Mapping[str, Any], name: str, may_be_blank: bool = False) -> str:
    value = fields[name]
    if not isinstance(value, str) or not (may_be_blank or value.strip()):
        raise ClausewiseError(f"field {name!r} should be some text, not {shorten(value)}.")
    return check_text(value, f"field {name!r}")


def _whole(dialogue: Dialogue) -> Dialogue:
    if not dialogue.turns or len({turn.id for turn in dialogue.turns}) < len(dialogue.turns):
        raise ClausewiseError(f"dialogue {shorten(dialogue.id)} has no questions, or two with one id.")
    if len({turn.reply is None for turn in dialogue.turns}) > 1:
        raise ClausewiseError(f"dialogue {shorten(dialogue.id)} has answers to only some of its questions.")
    return dialogue


def _coqa(story: Mapping[str, Any]) -> Dialogue:
    passage, turns = _text(story, "story"), []
    lists = [story.get("answers") or [], *(story.get("additional_answers") or {}).values()]
    own, *others = ({int(answer["turn_id"]): answer for answer in answers} for answers in lists)
    for question in story["questions"]:
        turn, reply = int(question["turn_id"]), None
        references = [_text(answers[turn], "input_text", True) for answers in (own, *others) if turn in answers]
        if turn in own:
            start, end = own[turn].get("span_start", -1), own[turn].get("span_end", -1)
            reply = coqa_reply(passage, references[0], (start, end) if 0 <= start < end else None)
        turns.append(Asked(str(turn), _text(question, "input_text", True), references, reply))
    return _whole(Dialogue(str(story["id"]), None, passage, turns))


def _quac(article: Mapping[str, Any]) -> Iterator[Dialogue]:
    for paragraph in article["paragraphs"]:
        passage = _text({"context": paragraph["context"].removesuffix(f" {CANNOT_ANSWER}")}, "context")
        turns = []
        for qa in paragraph["qas"]:
            answers = qa.get("answers") or []
            said = qa.get("orig_answer") or next(iter(answers), None)
            references = [_text(answer, "text") for answer in answers or ([said] if said else [])]
            reply = _quac_reply(passage, _text(said, "text"), said["answer_start"]) if said else None
            turns.append(Asked(str(qa["id"]), _text(qa, "question", True), references, reply))
        yield _whole(Dialogue(str(paragraph["id"]), article.get("title"), passage, turns))


def _quac_reply(passage: str, text: str, start: int) -> Reply:
    if text == CANNOT_ANSWER:
        return Reply(text, "unknown")
    if start < 0 or not passage.startswith(text, start):
        raise ClausewiseError(f"the answer {shorten(text)} is not at its answer_start, {start}. Correct it.")
    return Reply(text, "span", (start, start + len(text)))


def official_predictions(dataset: str, rows: Sequence[Mapping[str, Any]], replies: Sequence[Sequence[Reply]]) -> str:
    """For rows of `conversations/`. CoQA's is a JSON list; QuAC's has a line of JSON for each dialogue."""
    ids = [(row["id"], [turn["id"] for turn in row["turns"]]) for row in rows]
    texts = [[reply.text for reply in own] for own in replies]
    if dataset == "coqa":
        found = [
            {"id": identity, "turn_id": int(turn), "answer": text}
            for (identity, turns), own in zip(ids, texts, strict=True)
            for turn, text in zip(turns, own, strict=True)
        ]
        return json.dumps(found, indent=2) + "\n"
    # The scorer wants dialogue acts, which neither model predicts: x is "neither", and m is "maybe".
    lines = [
        {"qid": turns, "best_span_str": own, "yesno": ["x"] * len(own), "followup": ["m"] * len(own)}
        for (_, turns), own in zip(ids, texts, strict=True)
    ]
    return "".join(json.dumps(line) + "\n" for line in lines)
