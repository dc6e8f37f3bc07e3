"""Train any Hugging Face encoder to tell each unit's state: python train_your_model.py LABELS [MODEL]"""

import sys

import pandas as pd
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer, Trainer, TrainingArguments

from labeling import STATES
from model import LabelCollator, LabelDataset

UNKNOWN = -100


class UnitClassifier(torch.nn.Module):
    """Scores every token, and gives a unit the mean of its tokens' scores."""

    def __init__(self, name):
        super().__init__()
        self.tagger = AutoModelForTokenClassification.from_pretrained(name, num_labels=len(STATES))

    def forward(self, input_ids, attention_mask, unit_starts, unit_ends, entailment):
        token_scores = self.tagger(input_ids, attention_mask=attention_mask).logits
        positions = torch.arange(input_ids.size(1), device=input_ids.device)
        in_unit = ((unit_starts[..., None] <= positions) & (positions < unit_ends[..., None])).float()
        scores = in_unit @ token_scores / in_unit.sum(-1, keepdim=True).clamp(min=1)
        losses = torch.nn.functional.cross_entropy(scores.transpose(1, 2), entailment, reduction="none")
        return {"loss": losses.sum() / (entailment != UNKNOWN).sum().clamp(min=1), "scores": scores}


def accuracies(found):
    """Most units are neutral, so each state's own accuracy says more than the whole."""
    is_right, states = found.predictions.argmax(-1) == found.label_ids, found.label_ids
    by_state = {name: is_right[states == number].mean() for number, name in enumerate(STATES) if number in states}
    return {"accuracy": is_right[states != UNKNOWN].mean(), **by_state}


name = sys.argv[2] if sys.argv[2:] else "sentence-transformers/all-MiniLM-L6-v2"
tokenizer = AutoTokenizer.from_pretrained(name)
rows = pd.read_parquet(sys.argv[1], filters=[("split", "=", "train")])

settings = {"num_train_epochs": 1, "learning_rate": 2e-4, "warmup_steps": 20, "label_names": ["entailment"]}
settings |= {"train_sampling_strategy": "group_by_length", "save_strategy": "no", "dataloader_pin_memory": False}
trainer = Trainer(
    UnitClassifier(name),
    TrainingArguments("my-model", **settings),
    data_collator=LabelCollator(tokenizer.pad_token_id),
    train_dataset=LabelDataset(rows[~rows.tuning], tokenizer),
    compute_metrics=accuracies,
)
trainer.train()
trainer.model.tagger.save_pretrained("my-model")
tokenizer.save_pretrained("my-model")
if rows.tuning.any():
    print(trainer.evaluate(LabelDataset(rows[rows.tuning], tokenizer)))
