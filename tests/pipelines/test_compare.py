import json

import pytest
from commands import built, clausewise, luigi, luigi_error
from records import record, save

from model.metrics.comparison import compare_answers

RECORDS = [
    record(f"{text}-{n}", f"You get grant {text} if you rent.", scenario=f"I am {n}.", split="dev")
    for text in range(20)
    for n in range(5)
]
GOLD = {row["utterance_id"]: "Yes" for row in RECORDS}
TEXTS = {row["utterance_id"]: row["snippet"] for row in RECORDS}


def answers(is_wrong):
    return {key: "No" if is_wrong(*map(int, key.split("-"))) else "Yes" for key in GOLD}


def saved(path, by_id):
    return save(path, json.dumps([{"utterance_id": key, "answer": answer} for key, answer in by_id.items()]))


@pytest.fixture
def data(tmp_path):
    return save(tmp_path / "data.json", json.dumps(RECORDS))


def test_whole_rule_texts_are_resampled():
    """The same 20 mistakes are convincing if every text has one, and not if four texts have them all."""
    spread, bunched = (answers(lambda text, n: n == 0), answers(lambda text, n: text < 4))
    sure, unsure = (compare_answers(GOLD, TEXTS, first, GOLD) for first in (spread, bunched))
    assert (sure["difference"], list(sure["interval"]), sure["could_be_chance"]) == (20, [20, 20], False)
    assert unsure["difference"] == 20 and unsure["could_be_chance"]
    assert unsure["interval"][0] <= 5 and unsure["interval"][1] >= 35


def test_a_reader_does_not_differ_from_itself():
    result = compare_answers(GOLD, TEXTS, *[answers(lambda text, n: text % 3)] * 2)
    assert (result["difference"], result["fixed"], result["broken"], result["could_be_chance"]) == (0, [], [], True)


def test_answers_made_elsewhere_are_scored_and_compared(tmp_path, data):
    store, first = tmp_path / "store", saved(tmp_path / "a.json", answers(lambda text, n: text < 2))
    second = saved(tmp_path / "b.json", answers(lambda text, n: (text, n) == (7, 0)))
    folder = luigi("Evaluate", store, "--data", data, "--predictions", first, "--name", "a")
    assert json.loads((folder / "metrics.json").read_bytes())["dev"]["micro_accuracy"] == 90
    assert (folder / "evaluation.html").is_file()
    assert not any(task.startswith(("Train", "Segment", "Align")) for task in built(folder))

    by_run = json.loads(clausewise("compare", "a", second, "--out", store, "--json").stdout)
    assert by_run == json.loads(clausewise("compare", first, second, "--gold", data, "--json").stdout)
    assert (by_run["difference"], len(by_run["fixed"]), by_run["broken"]) == (9, 10, ["7-0"])
    shown = clausewise("compare", first, second, "--gold", data).stdout
    assert all(words in shown for words in ("could be chance", "B fixes 10", "B breaks 1", "7-0"))

    saved(first, GOLD)
    again = luigi("Evaluate", store, "--data", data, "--predictions", first)
    assert json.loads((again / "metrics.json").read_bytes())["dev"]["micro_accuracy"] == 100


def test_our_own_word_for_an_inquiry_gets_no_warning(tmp_path, data):
    asking = saved(tmp_path / "asking.json", dict.fromkeys(GOLD, "Inquire"))
    assert not clausewise("compare", asking, asking, "--gold", data).stderr


def test_files_that_do_not_fit(tmp_path, data):
    other, half = saved(tmp_path / "other.json", {"x": "Yes"}), saved(tmp_path / "half.json", {"0-0": "Yes"})
    assert "--split" in luigi_error("Evaluate", tmp_path / "store", "--data", data, "--predictions", other)
    assert "--gold" in clausewise("compare", half, half, ok=False).stderr
    assert "other data" in clausewise("compare", half, other, "--gold", data, ok=False).stderr
    assert "99 of 100 utterances have no prediction" in clausewise("compare", half, half, "--gold", data).stderr
