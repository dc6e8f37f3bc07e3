"""Train any Hugging Face classifier on the labels: python train_your_model.py LABELS [MODEL]"""

import sys

from datasets import load_dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

from labeling import DECISIONS
from model import LabelCollator, LabelDataset

name = sys.argv[2] if sys.argv[2:] else "sentence-transformers/all-MiniLM-L6-v2"
tokenizer = AutoTokenizer.from_pretrained(name)
rows = load_dataset(sys.argv[1])["train"]

trainer = Trainer(
    AutoModelForSequenceClassification.from_pretrained(name, num_labels=len(DECISIONS)),
    TrainingArguments("my-model", num_train_epochs=1, save_strategy="no", dataloader_pin_memory=False),
    data_collator=LabelCollator(tokenizer.pad_token_id),
    train_dataset=LabelDataset((row for row in rows if not row["tuning"]), tokenizer),
    compute_metrics=lambda found: {"accuracy": (found.predictions.argmax(-1) == found.label_ids).mean()},
)
trainer.train()
print(trainer.evaluate(LabelDataset((row for row in rows if row["tuning"]), tokenizer)))
