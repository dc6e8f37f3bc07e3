"""Counts a screening's questions, and times an answer from facts: python benchmarks/screening.py

200 simulated people are screened against the 20 rules of programmes.yaml, and asked each rule in turn. Then those rules
are copied to 1,000, and answers from partly known facts are timed against loading them.
"""

import random
import statistics
import tempfile
import time
from pathlib import Path

import yaml

from model import Reader

RULEBOOK = Path(__file__).with_name("programmes.yaml")
NO_MODELS = {"embedding_model": "none", "entailment_model": "none", "retrieval_model": "none"}
BOOK = yaml.safe_load(RULEBOOK.read_bytes())


def person(generator: random.Random) -> dict[str, object]:
    return {
        "age": generator.randint(16, 90),
        "people": generator.randint(1, 6),
        "income": round(generator.lognormvariate(10.5, 0.8)),
        "savings": round(generator.lognormvariate(8, 1.5)),
        "hours": generator.choice([0, 0, 15, 40]),
        **{name: generator.random() < 0.35 for name in ("rents", "disabled", "veteran", "has_child")},
    }


def count_questions(reader: Reader, generator: random.Random) -> tuple[int, int, int]:
    """One person's questions: in a screening, in a dialogue for each rule, and in those with each reply kept."""
    replies = {BOOK["facts"][name]["question"]: value for name, value in person(generator).items()}

    def turn(question: str) -> tuple[str, object]:
        return question, replies.setdefault(question, generator.random() < 0.5)

    screened, in_turn, kept = [], 0, []
    while question := reader.screen(history=screened).follow_up:
        screened.append(turn(question))
    for rule in BOOK["rules"]:
        history = []
        while question := (answer := reader.answer("", rule["question"], history=history)).follow_up:
            history.append(turn(question))
        assert answer.decision == reader.screen(history=screened).answers[rule["id"]].decision
        in_turn += len(history)
        while question := reader.screen(history=kept).answers[rule["id"]].follow_up:
            kept.append(turn(question))
    return len(screened), in_turn, len(kept)


def time_answers(generator: random.Random) -> None:
    rules = [
        {**rule, "id": f"{rule['id']}{n}", "question": f"{rule['question'][:-1]} in ward {n}?"}
        for n in range(50)
        for rule in BOOK["rules"]
    ]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "rules.yaml").write_text(yaml.safe_dump({**BOOK, "rules": rules}))
        start = time.perf_counter()
        reader = Reader.from_rulebook(path, **NO_MODELS)
        loading, seconds = time.perf_counter() - start, []
    for rule in generator.sample(rules, 200):
        facts = {name: value for name, value in person(generator).items() if generator.random() < 0.6}
        start = time.perf_counter()
        reader.answer("", rule["question"], facts=facts)
        seconds.append(time.perf_counter() - start)
    print(f"An answer against loading: {statistics.mean(seconds) / loading:.4f}, at most {max(seconds) / loading:.4f}")


def main() -> None:
    generator, reader = random.Random(0), Reader.from_rulebook(RULEBOOK, **NO_MODELS)
    screened, in_turn, kept = map(
        statistics.mean, zip(*(count_questions(reader, generator) for _ in range(200)), strict=True)
    )
    print(f"Questions: {screened:.1f}; against each rule in turn, {screened / in_turn:.2f}")
    print(f"Against each rule in turn with every reply kept: {screened / kept:.2f}")
    time_answers(generator)


if __name__ == "__main__":
    main()
