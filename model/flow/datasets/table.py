"""FlowDelta's data sets, by the name that --dataset and a bundle give them."""

from model.flow.datasets.base import FlowDataset
from model.flow.datasets.coqa import Coqa
from model.flow.datasets.quac import Quac
from model.flow.datasets.scone import Scone
from model.flow.datasets.worlds import WORLDS

DATASETS: dict[str, FlowDataset] = {
    dataset.name: dataset
    for dataset in (
        Coqa(),
        Quac(),
        Scone(WORLDS["scene"], hidden_size=50),
        Scone(WORLDS["alchemy"], hidden_size=60),
        Scone(WORLDS["tangrams"], hidden_size=70),
    )
}
