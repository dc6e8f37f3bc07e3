"""Small made-up files in the forms of SCONE, CoQA and QuAC."""

import json
import random

from model.flow.datasets.worlds import WORLDS

STARTS = {
    "scene": "1:r_ 2:__ 3:go 4:__ 5:__ 6:__ 7:__ 8:__ 9:__ 10:yb",
    "alchemy": "1:ggg 2:_ 3:po 4:r 5:o 6:yy 7:gggg",
    "tangrams": "1:2 2:1 3:4 4:0 5:3",
}
PASSAGE = "Mara keeps bees in Ostend. She sells the honey at a café. Her van is green. It broke down in May."
TURNS = [
    ("Who keeps bees?", "Mara", "Mara keeps bees in Ostend."),
    ("Where?", "in Ostend", "Mara keeps bees in Ostend."),
    ("Does she sell honey?", "yes", "She sells the honey"),
    ("How old is she?", "unknown", None),
    ("What colour is her van?", "green", "Her van is green."),
]


def scone_lines(domain, count, seed=0):
    world, generator = WORLDS[domain], random.Random(seed)
    for number in range(count):
        state = world.parse(STARTS[domain])
        cells = [f"{domain}-{seed}-{number}", world.write(state)]
        for _ in range(5):
            action = generator.choice(list(world.actions(state)))
            state = world.execute(state, action)
            cells += [f"{world.types[action.type]} at {action.first} to {action.second} by {action.property}"]
            cells += [world.write(state)]
        yield cells


def tsv(lines):
    return "".join("\t".join(cells) + "\n" for cells in lines)


def write_scone(folder):
    folder.mkdir(exist_ok=True)
    for domain in WORLDS:
        for seed, (split, count) in enumerate({"train": 24, "dev": 4, "test": 6}.items()):
            (folder / f"{domain}-{split}.tsv").write_text(tsv(scone_lines(domain, count, seed)))
    return folder


def coqa(count=2):
    questions = [{"turn_id": n, "input_text": question} for n, (question, *_) in enumerate(TURNS, 1)]
    answers = [
        {"turn_id": n, "input_text": text, "span_start": start, "span_end": start + len(why) if why else -1}
        for n, (_, text, why) in enumerate(TURNS, 1)
        for start in [PASSAGE.index(why) if why else -1]
    ]
    stories = [{"id": f"s{n}", "story": PASSAGE, "questions": questions, "answers": answers} for n in range(count)]
    return {"data": stories}


def quac(count=2, turns=TURNS):
    context = f"{PASSAGE} CANNOTANSWER"

    def qa(dialogue, number, question, why):
        answer = {"text": why or "CANNOTANSWER", "answer_start": context.index(why or "CANNOTANSWER")}
        return {"id": f"{dialogue}_q#{number}", "question": question, "answers": [answer], "orig_answer": answer}

    paragraphs = [
        {"id": f"C_{n}", "context": context, "qas": [qa(f"C_{n}", i, q, why) for i, (q, _, why) in enumerate(turns)]}
        for n in range(count)
    ]
    return {"data": [{"title": f"Page {n}", "paragraphs": [paragraph]} for n, paragraph in enumerate(paragraphs)]}


def write_splits(folder, content):
    folder.mkdir(exist_ok=True)
    for split in ("train", "dev"):
        (folder / f"{split}.json").write_text(json.dumps(content))
    return folder
