"""What each --profile changes. `cpu` is the defaults of the options and of the networks' settings."""

from typing import Any

from model.flow.settings import scone_domain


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
DEFAULT_AUGMENTATIONS: dict[str, list[str]] = {"discern": [], "factored": ["history_order"]}

SAMPLE_SEGMENTER = _network("segmenter", batch_size=8, epochs=3)
"""The sample's 150 sentences would otherwise give ten updates, and a segmenter that cuts nothing."""

PROFILES: dict[str, dict[str, Any]] = {
    "cpu": {},
    "paper": {
        "labeler": "edit-distance",
        "conditions": "paper",
        "reader": "discern",
        "augment": "none",
        "ask_about": "any",
        **_network("segmenter", model="FacebookAI/roberta-base", epochs=5, learning_rate=5e-5, frozen_layers=0),
        **_network("decision", **_SECTION_3_1, layers=2, entailment_weight=3.0),
        **_network("span", **_SECTION_3_1),
        **_network("rephraser", model="google/flan-t5-base", epochs=20, learning_rate=2e-5, batch_size=16),
        **_network("rephraser", accumulation=2, frozen_layers=0, beams=10, context=600),
    },
    "smoke": {
        "reader": "discern",
        **_network("scenario", **_TINY),
        **_network("combiner", rounds=20, logic_rounds=20, learning_rate=0.2, folds=2),
        **_network("segmenter", **_TINY, hidden_size=16),
        **_network("decision", **_TINY, layers=1),
        **_network("span", **_TINY),
        **_network("rephraser", **_TINY, beams=2),
    },
}

_SCONE_HIDDEN_SIZES = {"scene": 50, "alchemy": 60, "tangrams": 70}
_SCONE = {"epochs": 3, "copies": 8, "batch_size": 16, "encoder_layers": 0, "marks": 4, "dropout": 0.1}
_FLOW_PAPER: dict[str, dict[str, Any]] = {
    "flowqa": {
        **{"model": "google-bert/bert-base-uncased", "encoder_layers": 12, "word_size": 300, "hidden_size": 125},
        **{"attention_size": 250, "dropout": 0.4, "learning_rate": 2e-3, "epochs": 30, "batch_tokens": 30_000},
    },
    "bert": {"model": "google-bert/bert-base-uncased", "learning_rate": 3e-5, "head_learning_rate": 0.0},
}
_FLOW_QA = {"epochs": 3, "batch_size": 1, "learning_rate": 2e-3}
_BERT_FLOW = {
    **{"epochs": 3, "batch_size": 1, "batch_tokens": 12 * 512, "dropout": 0.1, "max_gradient_norm": 1.0},
    **{"learning_rate": 1e-4, "head_learning_rate": 5e-4},
}
_FLOW_SMOKE = {**_TINY, "copies": 1, "word_size": 16, "hidden_size": 8, "attention_size": 8, "answer_tokens": 20}


def flow_profile(profile: str, dataset: str, architecture: str) -> dict[str, Any]:
    """FlowDelta's settings, which depend on the data set and the architecture too."""
    is_bert, domain = architecture == "bert", scone_domain(dataset)
    settings: dict[str, Any] = dict(_BERT_FLOW if is_bert else _FLOW_QA)
    if dataset == "coqa":
        settings |= {"answer_tokens": 20, "marks": 2 if is_bert else 1}
    if (profile, dataset) == ("cpu", "quac"):
        settings |= {"decoding": "expected-f1"}
    if domain:
        settings = {**_SCONE, "hidden_size": _SCONE_HIDDEN_SIZES[domain]}
    elif profile == "paper":
        settings |= _FLOW_PAPER.get(architecture, {}) | {"frozen_layers": 0}
        settings |= (
            {"epochs": 5 if dataset == "quac" else 3} if is_bert else {"batch_size": 3 if dataset == "quac" else 1}
        )
    return _network("flow", **settings | (_FLOW_SMOKE if profile == "smoke" else {}))
