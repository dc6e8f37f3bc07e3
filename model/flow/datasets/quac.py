"""QuAC (Choi et al. 2018), whose answers are spans of the passage, or CANNOTANSWER."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clausewise.errors import ClausewiseError, shorten
from model.flow.datasets.base import Rows
from model.flow.datasets.conversational import Conversation, ConversationalDataset, Dialogue, Reply, Turn, text_field
from model.metrics.conversations import CANNOT_ANSWER, Answered, score_quac

_SITE = "https://s3.amazonaws.com/my89public/quac"
_DOWNLOADS = {
    f"{_SITE}/train_v0.2.json": "sha256:ff5cca5a2e4b4d1cb5b5ced68b9fce88394ef6d93117426d6d4baafbcc05c56a",
    f"{_SITE}/val_v0.2.json": "sha256:09e622916280ba04c9352acb1bc5bbe80f11a2598f6f34e934c51d9e6570f378",
}


class Quac(ConversationalDataset):
    """An entry of its files is an article, with a dialogue about each of its paragraphs."""

    name = file_word = "quac"
    downloads = _DOWNLOADS
    kinds, no_answer = ("span", "unknown"), CANNOT_ANSWER
    question_includes_last_answer, abstains_by_threshold = False, True

    def settings(self, profile: str, architecture: str) -> dict[str, Any]:
        settings = super().settings(profile, architecture)
        if profile == "cpu":
            settings |= {"decoding": "expected-f1"}
        if profile == "paper":
            settings |= {"epochs": 5} if architecture == "bert" else {"batch_size": 3}
        return settings

    def read_entry(self, entry: Mapping[str, Any]) -> Iterator[Dialogue]:
        for paragraph in entry["paragraphs"]:
            passage = text_field({"context": paragraph["context"].removesuffix(f" {CANNOT_ANSWER}")}, "context")
            turns = [_read_turn(passage, fields) for fields in paragraph["qas"]]
            yield Dialogue(str(paragraph["id"]), entry.get("title"), passage, turns)

    def official_predictions(self, rows: Rows, answers: Sequence[Sequence[str]]) -> str:
        lines = [
            {
                "qid": [turn["id"] for turn in row["turns"]],
                "best_span_str": row_answers,
                # The scorer wants dialogue acts, which neither model predicts: x is "neither", and m is "maybe".
                "yesno": ["x"] * len(row_answers),
                "followup": ["m"] * len(row_answers),
            }
            for row, row_answers in zip(rows, answers, strict=True)
        ]
        return "".join(json.dumps(line) + "\n" for line in lines)

    def official_metrics(self, dialogues: Sequence[Sequence[Answered]]) -> dict[str, Any]:
        return score_quac(dialogues)

    def baseline_metrics(self, conversations: Sequence[Conversation]) -> dict[str, Any]:
        from model.flow.datasets.quac_baselines import always_abstain, next_sentence

        return {
            f"{baseline.__name__}_f1": self.score(conversations, list(map(baseline, conversations)))["f1"]
            for baseline in (always_abstain, next_sentence)
        }


def _read_turn(passage: str, fields: Mapping[str, Any]) -> Turn:
    answers = fields.get("answers") or []
    original = fields.get("orig_answer") or next(iter(answers), None)
    references = [text_field(answer, "text") for answer in answers or ([original] if original else [])]
    reply = _read_reply(passage, text_field(original, "text"), original["answer_start"]) if original else None
    return Turn(str(fields["id"]), text_field(fields, "question", may_be_blank=True), references, reply)


def _read_reply(passage: str, text: str, start: int) -> Reply:
    if text == CANNOT_ANSWER:
        return Reply(text, "unknown")
    if start < 0 or not passage.startswith(text, start):
        raise ClausewiseError(f"the answer {shorten(text)} is not at its answer_start, {start}. Correct it.")
    return Reply(text, "span", (start, start + len(text)))
