"""CoQA (Reddy et al. 2019), whose answers are free text, each with a rationale in the passage."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from model.flow.datasets.base import Rows
from model.flow.datasets.conversational import ConversationalDataset, Dialogue, Turn, text_field
from model.metrics.conversations import Answered, score_coqa

_SITE = "https://nlp.stanford.edu/data/coqa"
_DOWNLOADS = {
    f"{_SITE}/coqa-train-v1.0.json": "sha256:b0fdb2bc1bd38dd3ca2ce5fa2ac3e02c6288ac914f241ac409a655ffb6619fa6",
    f"{_SITE}/coqa-dev-v1.0.json": "sha256:dfa367a9733ce53222918d0231d9b3bedc2b8ee831a2845f62dfc70701f2540a",
}


class Coqa(ConversationalDataset):
    """An entry of its files is one story."""

    name = file_word = "coqa"
    downloads = _DOWNLOADS
    kinds, no_answer = ("span", "unknown", "yes", "no"), "unknown"
    question_includes_last_answer, abstains_by_threshold = True, False

    def settings(self, profile: str, architecture: str) -> dict[str, Any]:
        marks = 2 if architecture == "bert" else 1
        return super().settings(profile, architecture) | {"answer_tokens": 20, "marks": marks}

    def read_entry(self, entry: Mapping[str, Any]) -> Iterator[Dialogue]:
        from model.flow.datasets.coqa_targets import coqa_reply

        passage, turns = text_field(entry, "story"), []
        answer_lists = [entry.get("answers") or [], *(entry.get("additional_answers") or {}).values()]
        by_annotator = [{int(answer["turn_id"]): answer for answer in answers} for answers in answer_lists]
        for question in entry["questions"]:
            turn_id, reply = int(question["turn_id"]), None
            answers = [by_turn[turn_id] for by_turn in by_annotator if turn_id in by_turn]
            references = [text_field(answer, "input_text", may_be_blank=True) for answer in answers]
            if turn_id in by_annotator[0]:
                start, end = answers[0].get("span_start", -1), answers[0].get("span_end", -1)
                reply = coqa_reply(passage, references[0], (start, end) if 0 <= start < end else None)
            turns.append(Turn(str(turn_id), text_field(question, "input_text", may_be_blank=True), references, reply))
        yield Dialogue(str(entry["id"]), None, passage, turns)

    def official_predictions(self, rows: Rows, answers: Sequence[Sequence[str]]) -> str:
        predictions = [
            {"id": row["id"], "turn_id": int(turn["id"]), "answer": answer}
            for row, row_answers in zip(rows, answers, strict=True)
            for turn, answer in zip(row["turns"], row_answers, strict=True)
        ]
        return json.dumps(predictions, indent=2) + "\n"

    def official_metrics(self, dialogues: Sequence[Sequence[Answered]]) -> dict[str, Any]:
        return score_coqa([turn for turns in dialogues for turn in turns])
