"""What each --profile changes. `cpu` is the defaults of the options and of the networks' settings."""

from typing import Any

from model.flow.datasets.base import FlowDataset


def _network(name: str, **settings: Any) -> dict[str, Any]:
    return {f"{name}_{setting}": value for setting, value in settings.items()}


_SECTION_3_1 = {
    "model": "FacebookAI/roberta-base",
    "epochs": 5,
    "learning_rate": 5e-5,
    "head_learning_rate": 0.0,
    "warmup": 0.1,
    "batch_size": 16,
    "accumulation": 2,
    "dropout": 0.35,
    "frozen_layers": 0,
}
_TINY = {"model": "tiny", "epochs": 1, "max_steps": 30, "learning_rate": 3e-3, "frozen_layers": 0}

AUGMENTATIONS = ("bullet_order", "history_order", "retold", "unrelated_scenario")

SAMPLE_SEGMENTER = _network("segmenter", batch_size=8, epochs=3)
"""The sample's 150 sentences would otherwise give ten updates, and a segmenter that cuts nothing."""
SAMPLE_STUDENT = _network("student", max_steps=20)
"""Most of a student's lessons are the same for any data, and all of them would take longer than the rest of the run."""

PROFILES: dict[str, dict[str, Any]] = {
    "cpu": {},
    "paper": {
        "labeler": "edit-distance",
        "conditions": "paper",
        "reader": "discern",
        "augment": "none",
        "ask_about": "any",
        "bundle_weights": "float32",
        **_network("segmenter", model="FacebookAI/roberta-base", epochs=5, learning_rate=5e-5, frozen_layers=0),
        **_network("decision", **_SECTION_3_1, layers=2, entailment_weight=3.0, pooling="marker", encoder_dropout=0.1),
        **_network("span", **_SECTION_3_1),
        **_network("rephraser", model="google/flan-t5-base", epochs=20, learning_rate=2e-5, batch_size=16),
        **_network("rephraser", accumulation=2, frozen_layers=0, beams=10, context=600),
    },
    "smoke": {
        "reply_model": "none",
        "labeler": "combined",
        "embedding_model": "tiny",
        "entailment_model": "tiny",
        "reader": "discern",
        **_network("scenario", **_TINY),
        **_network("student", **_TINY, embedding_model="tiny"),
        "retrieval_model": "none",
        **_network("combiner", rounds=20, logic_rounds=20, learning_rate=0.2, folds=2),
        **_network("segmenter", **_TINY, hidden_size=16),
        **_network("decision", **_TINY, layers=1),
        **_network("span", **_TINY),
        **_network("rephraser", **_TINY, beams=2),
    },
}

_FLOW_SMOKE = {**_TINY, "copies": 1, "word_size": 16, "hidden_size": 8, "attention_size": 8, "answer_tokens": 20}


def flow_profile(profile: str, dataset: FlowDataset, architecture: str) -> dict[str, Any]:
    """FlowDelta's settings, which depend on the data set and the architecture too."""
    settings = dataset.settings(profile, architecture)
    return _network("flow", **settings | (_FLOW_SMOKE if profile == "smoke" else {}))
