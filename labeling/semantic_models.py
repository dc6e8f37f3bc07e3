"""The default models of meaning, and what was fitted to them. The options read this, so it imports little."""

from pathlib import Path

EMBEDDING_MODEL = "sentence-transformers/all-mpnet-base-v2"
ENTAILMENT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MODEL_OPTIONS = ("embedding_model", "entailment_model")
"""What the options, the labeller's attributes and the folders in a bundle are called."""
COEFFICIENTS_FILE = Path(__file__).parent / "alignment" / "ranking" / "coefficients.json"
EVIDENCE_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
"""The entailment model that reads what people say."""
HEADS_FOLDER = Path(__file__).parent / "evidence" / "heads"
SCENARIO_WEIGHTS_FILE = Path(__file__).parent / "scenario" / "weights.json"
DRAFT_WEIGHTS_FILE = Path(__file__).parent / "rulebook" / "drafting" / "weights.json"
STUDENT_COEFFICIENTS_FILE = Path(__file__).parent / "student" / COEFFICIENTS_FILE.name
LESSONS_FOLDER = Path(__file__).parent / "student" / "data"


def is_student(entailment_model: str) -> bool:
    """Return whether a model is a student's folder, which holds its own coefficients."""
    return (Path(entailment_model) / COEFFICIENTS_FILE.name).is_file()
