"""What a user sees of a store. It uses public interfaces alone, so the release and today's code can both run it."""

import contextlib
import io
import json

import pandas as pd

from labeling import Turn, Utterance
from model import FlowReader, Reader
from pipelines.cli import main
from segmenter import PointerSegmenter, segment

RULE_TEXT = "# Boat grant\n\nYou can get the grant if you own a boat, unless you are a student."
QUESTION = "Can I get the grant?"
UTTERANCES = [
    Utterance(RULE_TEXT, QUESTION),
    Utterance(RULE_TEXT, QUESTION, "I own a boat."),
    Utterance(RULE_TEXT, QUESTION, "", [Turn("Do you own a boat?", True), Turn("Are you a student?", False)]),
]


def plain(value):
    """Records and arrays as the dictionaries and lists of JSON."""
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def clausewise(*arguments):
    """What the command prints. It runs in this process, which has already paid for importing torch."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(list(map(str, arguments))) == 0
    return printed.getvalue()


def table(folder):
    return json.loads(pd.read_parquet(folder).to_json(orient="records"))


def runs(store):
    return json.loads(clausewise("runs", "--out", store, "--json"))


def diff(store, old, new):
    return json.loads(clausewise("diff", old, new, "--out", store, "--json"))


def answers(bundle):
    reader = Reader.load(bundle, device="cpu")
    return plain([reader.answer(RULE_TEXT, QUESTION), *reader.answer_many(UTTERANCES, always_ask=True)])


def predictions(bundle, records, output):
    clausewise("predict", records, "--bundle", bundle, "--output", output, "--device", "cpu")
    return json.loads(output.read_bytes())


def pointer_units(folder):
    return plain(segment(RULE_TEXT, PointerSegmenter.load(folder, "cpu")))


def scone_states(bundle):
    return FlowReader.load(bundle, device="cpu").follow("1:2 2:1 3:4", ["remove at 1", "swap at 1 to 2"])


def quac_replies(bundle):
    return plain(FlowReader.load(bundle, device="cpu").answer("Mara keeps bees. Her van is green.", ["Who?", "What?"]))
