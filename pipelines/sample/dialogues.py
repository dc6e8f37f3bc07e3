"""Walks the sample's model-written dialogue trees into records in ShARC's form."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

_Turns = list[dict[str, str]]
_NO_SCENARIO: dict[str, Any] = {"text": "", "evidence": {}}


def sample_records(path: Path) -> list[dict[str, Any]]:
    trees: list[dict[str, Any]] = json.loads(path.read_bytes())
    records = []
    for index, tree in enumerate(trees):
        shared = {name: tree[name] for name in ("split", "source_url", "rule_text", "question")} | {
            "tree_id": tree["id"]
        }
        states = [
            {
                "scenario": scenario["text"],
                "evidence": _turns(scenario["evidence"]),
                "history": history,
                "answer": answer,
            }
            for scenario in [_NO_SCENARIO, *tree["scenarios"]]
            for history, answer in _walk(tree["tree"], scenario["evidence"], [])
        ]
        # As in ShARC, another tree's question is irrelevant here.
        others = [other for other in trees[index + 1 :] + trees[:index] if other["split"] == tree["split"]]
        states += [{"question": other["question"], "answer": "Irrelevant", "evidence": []} for other in others[2:4]]
        records += [{**shared, **state, "utterance_id": f"{tree['id']}-{n}"} for n, state in enumerate(states)]
    return records


def _walk(node: Any, known: Mapping[str, str], history: _Turns) -> Iterator[tuple[_Turns, str]]:
    if isinstance(node, str):
        yield history, node
    elif node["ask"] in known:
        yield from _walk(node[known[node["ask"]].lower()], known, history)
    else:
        # The scenario may have answered a later question, and so settled the matter already.
        verdicts = {answer for _, answer in _below(node, known, history) if answer in ("Yes", "No")}
        yield history, verdicts.pop() if len(verdicts) == 1 else node["ask"]
        yield from _below(node, known, history)


def _below(node: Any, known: Mapping[str, str], history: _Turns) -> Iterator[tuple[_Turns, str]]:
    for answer in ("Yes", "No"):
        yield from _walk(node[answer.lower()], known, history + _turns({node["ask"]: answer}))


def _turns(answers: Mapping[str, str]) -> _Turns:
    return [{"follow_up_question": question, "follow_up_answer": answer} for question, answer in answers.items()]
