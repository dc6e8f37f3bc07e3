"""How the labeling functions behave, from their stored votes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from labeling.alignment.voting import agree


def analyse_functions(alignments: pd.DataFrame, gold: Mapping[str, Mapping[str, Any]] | None = None) -> pd.DataFrame:
    """Summarise the votes in the `alignments/` table: a row for each labeling function, with shares from 0 to 1.

    Of all questions, `coverage` is the share that the function votes on, `overlap` the share where it and another
    function both vote, and `conflict` the share where another votes for a different place.

    Of the function's votes, `agreement` is the share for the span that was chosen. With `gold` (the content of a run's
    `gold.json`), `accuracy` is the share of its votes on gold questions that are for a gold span.
    """
    marks: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row in alignments.to_dict("records"):
        spans = {vote["function"]: _span(vote) for vote in row["votes"]}
        gold_correction = (gold or {}).get(row["rule_id"], {}).get(row["question"])
        for function, span in spans.items():
            other_spans = [other for name, other in spans.items() if other and name != function]
            function_marks = marks[function]
            function_marks["coverage"].append(span is not None)
            function_marks["overlap"].append(span is not None and bool(other_spans))
            function_marks["conflict"].append(span is not None and not all(agree(span, other) for other in other_spans))
            if span:
                function_marks["agreement"].append(_is_among(span, [chosen] if (chosen := _span(row)) else []))
                function_marks["accuracy"] += [] if gold_correction is None else [_is_among(span, gold_correction[0])]
    columns = ["coverage", "overlap", "conflict", "agreement", *(["accuracy"] if gold is not None else [])]
    shares = [
        [pd.Series(function_marks[column], dtype=float).mean() for column in columns]
        for function_marks in marks.values()
    ]
    return pd.DataFrame(shares, index=pd.Index(list(marks), name="function"), columns=columns)


def _span(row: Mapping[Any, Any]) -> tuple[int, int] | None:
    return None if pd.isna(row["span_start"]) else (int(row["span_start"]), int(row["span_end"]))


def _is_among(span: tuple[int, int], places: Sequence[Any]) -> bool:
    return any(agree(span, place) for place in places)
