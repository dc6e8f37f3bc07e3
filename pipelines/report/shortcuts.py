"""How often a decision can be guessed without reading."""

from typing import Any

import pandas as pd

from model.metrics.shortcuts import majority_class, repeat_last_answer
from pipelines.report.figures import percent


def shortcut_figures(utterances: pd.DataFrame, split: str) -> dict[str, Any] | None:
    """Accuracies in percent, or None without answers. The majority class is train's, if train has answers."""
    answered = utterances.loc[utterances["decision"] != "unlabelled", ["split", "decision", "last_answer"]]
    rows, train = answered[answered["split"] == split], answered[answered["split"] == "train"]
    if rows.empty:
        return None
    majority = majority_class((rows if train.empty else train)["decision"])
    last_answers = (None if answer == "none" else answer == "yes" for answer in rows["last_answer"])
    rows = rows.assign(repeated=repeat_last_answer(last_answers, majority))
    final = rows[(rows["last_answer"] != "none") & rows["decision"].isin(["yes", "no"])]
    return {
        "majority_class": majority,
        "majority": _accuracy(rows, majority),
        "last_answer": _accuracy(rows, rows["repeated"]),
        "last_answer_when_final": _accuracy(final, final["repeated"]),
    }


def _accuracy(rows: pd.DataFrame, guess: pd.Series | str) -> float | None:
    return percent((rows["decision"] == guess).sum(), len(rows))
