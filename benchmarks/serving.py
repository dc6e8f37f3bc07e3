"""`clausewise serve` against Python, and under load: python benchmarks/serving.py (--rulebook FILE | --bundle DIR)

It asks the questions of the sample's model-written agent rules, so pass pipelines/sample/agent_rules.jsonl as FILE.
Each has a scenario that neither side has read before. Then 32 clients ask for a minute, and each answer is compared
with Python's.
"""

import argparse
import http.client
import itertools
import json
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from labeling.student.lessons import rows_of
from model import Reader
from pipelines.sample import AGENT_RULES

_TIMED, _CLIENTS, _SECONDS = 30, 32, 60


def post(address: str, request: dict[str, Any]) -> tuple[int, Any]:
    connection = http.client.HTTPConnection(address)
    connection.request("POST", "/answer", json.dumps(request), {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, json.loads(response.read())


def requests() -> list[dict[str, Any]]:
    return [
        {"rule_text": rule["rule_text"], "question": rule["question"], "scenario": rule["conditions"][0][truth][0]}
        for truth in ("true", "false")
        for rule in rows_of(AGENT_RULES)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rulebook")
    parser.add_argument("--bundle")
    options = parser.parse_args()
    command = [Path(sys.executable).with_name("clausewise"), "serve", "--port", "0", *sys.argv[1:]]
    server = psutil.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        reader = Reader.from_rulebook(options.rulebook) if options.rulebook else Reader.load(options.bundle)
        reader.load_models()
        address = server.stdout.readline().split("/")[2]

        def alone(request: dict[str, Any]) -> Any:
            return json.loads(json.dumps(reader.answer(**request).to_dict()))

        pool, taken = requests(), Counter[str]()
        for request in pool[:_TIMED]:  # In turns, since the machine's speed drifts.
            for side, ask in {"Python": alone, "HTTP": lambda request: post(address, request)}.items():
                started = time.perf_counter()
                ask(request)
                taken[side] += time.perf_counter() - started
        ratio = taken["HTTP"] / taken["Python"]
        print(f"Python takes {taken['Python'] / _TIMED:.3f} s an answer, and HTTP {ratio:.2f} times that")

        memory, end, upcoming = server.memory_info().rss, time.monotonic() + _SECONDS, itertools.cycle(pool)

        def client(_: int) -> list[tuple[dict[str, Any], int, Any]]:
            asked = itertools.takewhile(lambda _: time.monotonic() < end, upcoming)
            return [(request, *post(address, request)) for request in asked]

        with ThreadPoolExecutor(_CLIENTS) as clients:
            served = list(itertools.chain(*clients.map(client, range(_CLIENTS))))
        growth = server.memory_info().rss / memory - 1
        wrong = sum(answer != alone(request) for request, status, answer in served if status == 200)
        statuses = dict(Counter(status for _, status, _ in served))
        print(f"{_CLIENTS} clients: statuses {statuses}, {wrong} answers unlike Python's, memory {growth:+.1%}")
    finally:
        server.terminate()


if __name__ == "__main__":
    main()
