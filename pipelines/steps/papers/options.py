"""The options of PaperTables."""

from typing import Any

from pipelines.engine.options import EvaluationOptions, FlowOptions, Option, whole_number
from pipelines.steps.papers.rows import ROWS


def _names(given: Any) -> str:
    return given if isinstance(given, str) else ",".join(given)


class SweepOptions:
    paper = Option(
        "discern",
        "Whose tables to make. `labels` compares readers by the labels that they learnt from.",
        choices=list(ROWS),
    )
    seeds = Option(1, "Runs of each row, with seeds from --seed up.", whole_number(1))
    rows = Option(None, "Some rows, between commas; all by default.", _names)
    dialogue = Option(None, "The id of the dialogue for FlowDelta's Table 5.")


class TableOptions(SweepOptions, EvaluationOptions, FlowOptions):
    data = Option(None, "As for Evaluate or, with --paper flowdelta, for FlowPipeline.")
