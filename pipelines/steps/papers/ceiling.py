"""`ceiling.json`, a reader's accuracy if it understood every scenario. Only here is a model given evidence."""

from pathlib import Path
from typing import Any

from labeling.records import Utterance
from model.bundle import Reader
from model.metrics.subsets import subset_figures
from pipelines.engine.store.files import write_json
from pipelines.steps.evaluate.readers import answer_all
from pipelines.tables.shards import read_rows


def score_ceiling(out: Path, reader: Reader, labels: list[Path], utterances: list[Path], split: str) -> dict[str, Any]:
    cases = [
        (row, u._replace(scenario="", history=[*(u.evidence or ()), *u.history]))
        for row, u in zip(read_rows(labels), map(Utterance.from_row, read_rows(utterances)), strict=True)
        if (row["tuning"] or split != "tuning")
        and u.decision not in (None, "irrelevant")
        and (u.evidence is not None or not u.scenario)
    ]
    reader.asks = False
    answers = answer_all(reader, [utterance for _, utterance in cases])
    predicted = [
        (row, a.decision, [unit.state for unit in a.units]) for (row, _), a in zip(cases, answers, strict=True)
    ]
    write_json(out / "ceiling.json", {"evidence": subset_figures(predicted)} if predicted else {})
    return {}
