"""The built-in segmenters, by the name that `--segmenter` takes. Reading the table imports none of them."""

from clausewise.plugins import Registry

SEGMENTERS = Registry(
    "segmenter",
    {
        "pointer": "segmenter.segmenters.pointer:TrainedSegmenter",
        "rules": "segmenter.segmenters.rules:ConnectiveSegmenter",
        "sentences": "segmenter.segmenters.sentences:SentenceSegmenter",
    },
)
