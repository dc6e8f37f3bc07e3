"""The built-in readers, by the name that `--reader` takes. Each is a class that follows `model/protocol.py`."""

from clausewise.plugins import Registry
from model.readers.chat.settings import CHAT

READERS = Registry(
    "reader",
    {
        "discern": "model.readers.discern.reader:DiscernDecider",
        "factored": "model.readers.factored.reader:FactoredDecider",
    },
    others=[CHAT],
)

DEFAULT_AUGMENTATIONS = {"discern": ["retold"]}
"""What `--augment` is for a reader when it is left out. A reader that is not listed gets no augmented rows."""
