"""A bundle's `README.md`: the models and data that went into it, and their licences."""

import re
from collections.abc import Mapping
from pathlib import Path

from clausewise.networks.descriptions import read_description
from clausewise.networks.hub import TINY

_NLI = "SNLI (CC BY-SA 4.0) and MultiNLI (mostly the OANC's licence)"
_PAIRS = "Many sets of sentence pairs, among them MS MARCO, which is for non-commercial research"
_FLAN = "C4, and the Flan collection, whose data sets have their own terms"
MODEL_TERMS = {
    "FacebookAI/roberta-base": ("MIT", "BookCorpus, Wikipedia, news and web text"),
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": (
        "MIT",
        "MultiNLI, FEVER, and ANLI, which is non-commercial (CC BY-NC 4.0)",
    ),
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": (
        "MIT",
        "MultiNLI, FEVER, LingNLI, WANLI, and ANLI, which is non-commercial (CC BY-NC 4.0)",
    ),
    "cross-encoder/nli-deberta-v3-base": ("Apache 2.0", _NLI),
    "cross-encoder/nli-deberta-v3-xsmall": ("Apache 2.0", _NLI),
    "google-bert/bert-base-uncased": ("Apache 2.0", "BookCorpus and Wikipedia"),
    "google/flan-t5-base": ("Apache 2.0", _FLAN),
    "google/flan-t5-small": ("Apache 2.0", _FLAN),
    "sentence-transformers/all-MiniLM-L6-v2": ("Apache 2.0", _PAIRS),
    "sentence-transformers/all-mpnet-base-v2": ("Apache 2.0", _PAIRS),
    TINY: ("MIT", "Nothing"),
}
"""Each model's licence, as its makers give it, and what they trained it on."""
_DATA_TERMS = {
    "sample": "Clausewise's model-written sample: MIT",
    "sharc": "ShARC (Saeidi et al. 2018): CC BY-SA 3.0",
    "gum": "GUM (Zeldes 2017): the annotations are CC BY 4.0, and some of the texts are non-commercial",
    "coqa": "CoQA (Reddy et al. 2019): its passages keep their sources' licences, such as CC BY-SA 4.0, and those from "
    "RACE are non-commercial",
    "quac": "QuAC (Choi et al. 2018): CC BY-SA 4.0",
    "scone": "SCONE (Long et al. 2016): see its authors' page",
}
_CARD = """\
# A reader made by Clausewise

Clausewise's code is under the MIT licence. The weights here come from the models and data below, whose terms may bind
whoever uses or shares this folder.

| Part | Started from | Its licence | Its makers trained it on |
|---|---|---|---|
{models}

| Data | Source and licence |
|---|---|
{data}
"""


def write_model_card(
    bundle: Path, networks: Mapping[str, Path], pretrained: Mapping[str, str], data: Mapping[str, str]
) -> None:
    """Write the card for the trained `networks`' folders and the `pretrained` models' names, both by part.

    `data` names each public data set by its use. `files or NAME` stands for a user's files, which may be a copy of it.
    """
    settings = {part: read_description(folder).get("settings", {}) for part, folder in networks.items()}
    models = {part: own["model"] for part, own in settings.items() if "model" in own} | dict(pretrained)
    sources = {use: _terms(name) for use, name in data.items()}
    model_rows = [_row(part, *_about(name)) for part, name in models.items()]
    card = _CARD.format(models="\n".join(model_rows), data="\n".join(_row(*source) for source in sources.items()))
    (bundle / "README.md").write_text(card, encoding="utf-8")


def _terms(data: str) -> str:
    if usual := data.partition("files or ")[2]:
        return f"The files given, under their own terms. If they are {_DATA_TERMS[usual]}"
    return _DATA_TERMS[data]


def _about(model: str) -> tuple[str, str, str]:
    if terms := MODEL_TERMS.get(model.partition("@")[0]):
        return model, *terms
    # A folder's path means nothing on another machine, and may be private.
    return Path(model).name if Path(model).is_absolute() else model, "Not known: see its model card", "Not known"


def _row(*cells: str) -> str:
    return "| " + " | ".join(re.sub(r"([\\`*<>\[\]|])", r"\\\1", " ".join(cell.split())) for cell in cells) + " |"
