"""How the labeling functions behave, from their stored votes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from labeling.voting import agree


def analyse_functions(alignments: pd.DataFrame, gold: Mapping[str, Mapping[str, Any]] | None = None) -> pd.DataFrame:
    """A row for each function, from the `alignments/` table, with shares from 0 to 1.

    `coverage`: the questions that it votes on. `overlap` and `conflict`: those where another function votes too, and
    where one votes for another place. `agreement`: of its votes, those for the chosen span. `accuracy`, given `gold`
    (a run's `gold.json`): of its votes on gold questions, those for a gold span.
    """
    marks: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row in alignments.to_dict("records"):
        spans = {vote["function"]: _span(vote) for vote in row["votes"]}
        wanted = (gold or {}).get(row["rule_id"], {}).get(row["question"])
        for function, span in spans.items():
            others = [other for name, other in spans.items() if other and name != function]
            own = marks[function]
            own["coverage"].append(span is not None)
            own["overlap"].append(span is not None and bool(others))
            own["conflict"].append(span is not None and not all(agree(span, other) for other in others))
            if span:
                own["agreement"].append(_is_among(span, [chosen] if (chosen := _span(row)) else []))
                own["accuracy"] += [] if wanted is None else [_is_among(span, wanted[0])]
    columns = ["coverage", "overlap", "conflict", "agreement", *(["accuracy"] if gold is not None else [])]
    shares = [[pd.Series(own[column], dtype=float).mean() for column in columns] for own in marks.values()]
    return pd.DataFrame(shares, index=pd.Index(list(marks), name="function"), columns=columns)


def _span(row: Mapping[Any, Any]) -> tuple[int, int] | None:
    return None if pd.isna(row["span_start"]) else (int(row["span_start"]), int(row["span_end"]))


def _is_among(span: tuple[int, int], places: Sequence[Any]) -> bool:
    return any(agree(span, place) for place in places)
