"""`labels/` as a torch Dataset, for training your own model with any fast tokenizer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from clausewise.errors import ClausewiseError
from clausewise.networks.batching import IGNORE, pad, pad_tokens
from labeling.positions import token_positions
from labeling.records import DECISIONS, STATES


class LabelDataset(torch.utils.data.Dataset):
    """Each row as the pair (rule text; question, scenario and history), with its labels as token positions.

    `rows` is `labels/` as a DataFrame, an Arrow table, a Hugging Face dataset or dicts. An item has `input_ids`;
    `labels`, an index into `DECISIONS`; `unit_starts`, `unit_ends` (exclusive) and `entailment` (indices into
    `STATES`), by unit; and `start_positions` and `end_positions` (inclusive) of an inquiry's span. What is unknown
    is -100. A row longer than `max_length` is refused, never cut. With `token_types`, an item also has
    the tokenizer's `token_type_ids`, by which BERT tells the two texts apart.
    """

    def __init__(self, rows: Any, tokenizer: Any, max_length: int | None = None, *, token_types: bool = False) -> None:
        limit = max_length or tokenizer.model_max_length
        self.items = [_item(row, tokenizer, limit, token_types) for row in _as_mappings(rows)]

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self.items[index]


def _as_mappings(rows: Any) -> Iterable[Mapping[str, Any]]:
    if hasattr(rows, "iloc"):  # pandas, whose nulls are NaN or NA.
        return rows.astype(object).where(rows.notna(), None).to_dict("records")
    if hasattr(rows, "to_pylist"):
        return rows.to_pylist()
    return rows


def _item(row: Mapping[str, Any], tokenizer: Any, limit: int, token_types: bool) -> dict[str, Any]:
    turns = [f"{turn['question']} {'Yes' if turn['answer'] else 'No'}" for turn in row["history"]]
    dialogue = " ".join(filter(None, [row["question"], row["scenario"], *turns]))
    encoding = tokenizer(row["rule_text"], dialogue, return_token_type_ids=token_types)
    if len(encoding["input_ids"]) > limit:
        raise ClausewiseError(
            f"Utterance {row['utterance_id']!r} has {len(encoding['input_ids']):,} tokens, over the limit of {limit}. "
            "Leave it out, or use a model that reads more."
        )
    units = [token_positions(encoding, unit["start"], unit["end"]) for unit in row["units"]]
    # pandas may hold a column of integers with nulls as floats.
    start, end = row["span_start"], row["span_end"]
    span = None if start is None else token_positions(encoding, int(start), int(end))
    return {
        "input_ids": encoding["input_ids"],
        **({"token_type_ids": encoding["token_type_ids"]} if token_types else {}),
        "labels": DECISIONS.index(row["decision"]) if row["decision"] in DECISIONS else IGNORE,
        "unit_starts": [start for start, _ in units],
        "unit_ends": [end for _, end in units],
        "entailment": [STATES.index(state) if state in STATES else IGNORE for state in row["entailment"]],
        "start_positions": span[0] if span else IGNORE,
        "end_positions": span[1] - 1 if span else IGNORE,
    }


@dataclass(frozen=True)
class LabelCollator:
    """Pads a batch of `LabelDataset` items on the right. Fields that Trainer has removed are left out."""

    pad_token_id: int

    def __call__(self, items: Sequence[Mapping[str, Any]]) -> dict[str, torch.Tensor]:
        """Return a tensor for each field of the items, with `attention_mask` added."""
        batch = pad_tokens([item["input_ids"] for item in items], self.pad_token_id)
        for name in sorted(items[0].keys() - {"input_ids"}):
            values = [item[name] for item in items]
            padding = IGNORE if name == "entailment" else 0
            batch[name] = pad(values, padding) if isinstance(values[0], list) else torch.tensor(values)
        return batch
