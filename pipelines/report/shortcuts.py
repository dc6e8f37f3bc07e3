"""How often a decision can be guessed without reading."""

from typing import Any

import pandas as pd

from pipelines.report.figures import percent


def shortcut_figures(utterances: pd.DataFrame, split: str) -> dict[str, Any] | None:
    """Accuracies in percent, or None without answers. The majority class is train's, if train has answers."""
    answered = utterances.loc[utterances["decision"] != "unlabelled", ["split", "decision", "last_answer"]]
    rows, train = answered[answered["split"] == split], answered[answered["split"] == "train"]
    if rows.empty:
        return None
    majority = str((rows if train.empty else train)["decision"].mode().iloc[0])
    has_history = rows["last_answer"] != "none"
    final = rows[has_history & rows["decision"].isin(["yes", "no"])]
    return {
        "majority_class": majority,
        "majority": _accuracy(rows, majority),
        "last_answer": _accuracy(rows, rows["last_answer"].where(has_history, majority)),
        "last_answer_when_final": _accuracy(final, final["last_answer"]),
    }


def _accuracy(rows: pd.DataFrame, guess: pd.Series | str) -> float | None:
    return percent((rows["decision"] == guess).sum(), len(rows))
