"""`clausewise compare`."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from model.metrics.comparison import LEAST_DIFFERING, compare_answers
from pipelines.cli.score import gold_answers, warn
from pipelines.cli.terminal import plain, show
from pipelines.engine.store.runs import Run, find_run
from pipelines.formats.answers import GoldAnswer, mismatches, read_predictions
from pipelines.formats.discovery import STORE_MARKER
from pipelines.tables.shards import read_rows, shard_files

Gold = dict[str, GoldAnswer]


class _Side(NamedTuple):
    name: str
    answers: dict[str, str]
    run: Run | None


def compare(
    first: str, second: str, gold: Path | None, out: Path, examples: int, as_json: bool, **reading: Any
) -> None:
    """Print how the `second` run or prediction file differs from the `first`."""
    sides = [_side(name, out) for name in (first, second)]
    right = gold_answers(gold, **reading) if gold else _gold_of_runs(sides)
    for side in sides:
        if right.keys().isdisjoint(side.answers):
            raise ClausewiseError(f"{side.name} answers none of the gold utterances. Is it for other data?")
        for mismatch in mismatches(right, side.answers):
            warn(f"{side.name}: {mismatch}")
    if not all(row.rule_text for row in right.values()):
        warn(f"{gold} lacks rule texts, so single utterances are resampled, and the interval is too narrow.")
    groups = {key: row.rule_text or key for key, row in right.items()}
    result = compare_answers({key: row.answer for key, row in right.items()}, groups, *(s.answers for s in sides))
    if as_json:
        print(json.dumps(result, indent=2))
    else:
        _show(result, sides, right, examples)


def _side(name: str, store: Path) -> _Side:
    path = Path(name)
    if path.is_file():
        return _Side(name, read_predictions(path, warn), None)
    if (path / "run.json").is_file():
        run = Run(path.resolve())
    elif (store / STORE_MARKER).exists():
        run = find_run(store, name)
    else:
        raise ClausewiseError(f"{shorten(name)} is neither a file nor a run, since there is no store at --out {store}.")
    run.check_whole()
    if not ((run.folder / "predictions.json").is_file() and (run.folder / "utterances").is_dir()):
        raise ClausewiseError(f"The run {name} has no answers about rule texts. Evaluate and FullPipeline make those.")
    return _Side(name, read_predictions(run.folder / "predictions.json", warn), run)


def _gold_of_runs(sides: list[_Side]) -> Gold:
    golds = [_gold_of(side.run) for side in sides if side.run]
    if not golds:
        raise ClausewiseError("Prediction files hold no right answers. Pass the data that they answer as --gold.")
    if golds[0] != golds[-1]:
        raise ClausewiseError("The two runs were scored on different data or splits. Choose one with --gold.")
    if not golds[0]:
        raise ClausewiseError("The split that was predicted has no answers. Pass them as --gold.")
    return golds[0]


def _gold_of(run: Run) -> Gold:
    split = run.description["settings"]["split"]
    rows = read_rows(shard_files(run.folder / "utterances", "train" if split == "tuning" else split))
    return {
        row["utterance_id"]: GoldAnswer(row["follow_up"] or row["decision"], row["rule_text"], row["question"])
        for row in rows
        if row["decision"] and (row["tuning"] or split != "tuning")
    }


def _show(result: dict[str, Any], sides: list[_Side], gold: Gold, examples: int) -> None:
    show(plain(f"A: {sides[0].name}"), "\n", plain(f"B: {sides[1].name}"), f"\n\n{'':<18}{'A':>8}{'B':>8}")
    for name in result["a"]:
        show(f"{name:<18}", *("       –" if (x := result[side][name]) is None else f"{x:8.2f}" for side in "ab"))
    interval = result["interval"]
    bounds = (
        f"95% interval {interval[0]:+.2f} to {interval[1]:+.2f}" if interval else "too few rule texts for an interval"
    )
    show(f"\nB less A: {result['difference']:+.2f} micro accuracy ({bounds}).")
    show(f"Utterances: {result['utterances']:,}. Rule texts: {result['rule_texts']:,}.")
    if not result["could_be_chance"]:
        show(plain(f"{'B' if result['difference'] > 0 else 'A'} is more accurate, beyond what luck explains.", "bold"))
    elif result["difference"] and (differing := result["rule_texts_that_differ"]) < LEAST_DIFFERING:
        show(plain(f"The difference could be chance: it comes from only {differing} of the rule texts.", "bold"))
    else:
        show(plain("The difference could be chance.", "bold"))
    for kind, caption in (("fixed", "B fixes"), ("broken", "B breaks")):
        ids = result[kind]
        show("\n", plain(f"{caption} {len(ids):,}", "bold"), "; --json lists them all" * (len(ids) > examples))
        for key in ids[:examples]:
            show(plain(f"{key}  {gold[key].question}"))
            said = [gold[key].answer, *(side.answers.get(key, "(no answer)") for side in sides)]
            for who, answer in zip(("gold", "A", "B"), said, strict=True):
                show(f"  {who:<5}", plain(answer))
