"""The factored reader's scenario model, and its out-of-fold scores for train."""

import json
from pathlib import Path
from typing import Any

from clausewise.networks.text_models import SentenceEncoder
from clausewise.settings import Job
from model.readers.factored.scenario import train_scenario
from model.readers.factored.settings import ScenarioSettings
from pipelines.steps.train.examples import read_examples


def write_scenario_model(
    out: Path, labels: list[Path], settings: ScenarioSettings, job: Job, embedding_model: str | None
) -> dict[str, Any]:
    """Train on the files `labels`, and write scenario/ and scenario_readings.json into `out`. Return no facts."""
    encoder = SentenceEncoder.shared(embedding_model, job.device) if embedding_model else None
    trained, pair_scores = train_scenario(read_examples(labels), settings, job, encoder)
    trained.save(out / "scenario")
    (out / "scenario_readings.json").write_text(json.dumps(list(pair_scores.items())), encoding="utf-8")
    return {}
