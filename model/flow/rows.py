"""Trains and runs, on the rows of a data set's table, the kind of model that the data set needs."""

from collections.abc import Sequence
from typing import Any

from clausewise.networks.training import Job
from model.flow.bundle import FlowReader
from model.flow.datasets.base import FlowDataset, Rows
from model.flow.datasets.conversational import Conversation, ConversationalDataset
from model.flow.datasets.scone import Scone
from model.flow.qa.answerer import train_answerer
from model.flow.scone.follower import train_follower
from model.flow.settings import FlowSettings
from model.flow.stored import FlowModel


def train_on_rows(
    dataset: FlowDataset, train_rows: Rows, dev_rows: Rows, settings: FlowSettings, variant: str, job: Job
) -> tuple[FlowModel[Any], list[float]]:
    """The model of the best epoch, and each epoch's score on the rows that `dataset.epoch_chosen_on` names."""
    if isinstance(dataset, Scone):
        return train_follower(train_rows, dev_rows, settings, dataset, variant, job)
    assert isinstance(dataset, ConversationalDataset)
    training = [Conversation.from_row(row) for row in train_rows if not row["tuning"]]
    tuning = [Conversation.from_row(row) for row in train_rows if row["tuning"]]
    if len(tuning) > len(training):  # So small a set cannot spare them.
        training, tuning = training + tuning, []
    return train_answerer(training, tuning, settings, dataset, variant, job)


def predict_rows(dataset: FlowDataset, reader: FlowReader, rows: Rows, history: str) -> Sequence[Sequence[Any]]:
    """The state or the reply at each turn of each row. `history` is one of `dataset.histories`."""
    if isinstance(dataset, Scone):
        return reader.follow_many([(row["start"], row["instructions"]) for row in rows])
    return reader.answer_many([Conversation.from_row(row) for row in rows], gold_history=history == "gold")
