"""Our training set-up against a plain float32 loop, on the segmenter: python benchmarks/training_speed.py RUN

Both train the same network on the same sentences. The plain loop takes them in random order, tunes every weight and
uses the encoder as transformers ships it.
"""

import json
import random
import sys
import time
from pathlib import Path

import torch
from transformers import AutoModel

from clausewise.networks.batching import IGNORE, pad
from clausewise.networks.hub import model_folder
from clausewise.networks.pretrained import load_tokenizer
from clausewise.networks.training import Job
from segmenter.pointer.inference import PointerSegmenter
from segmenter.pointer.network import PointerNetwork
from segmenter.pointer.settings import SegmenterSettings
from segmenter.pointer.training import train_segmenter
from segmenter.scoring import EduSentence

SETTINGS = SegmenterSettings(epochs=1)
BATCHES = 10


def plain(sentences: list[EduSentence]) -> None:
    folder = model_folder(SETTINGS.model)
    network = PointerNetwork(AutoModel.from_pretrained(folder), SETTINGS.hidden_size, SETTINGS.dropout).train()
    segmenter = PointerSegmenter(network, load_tokenizer(folder), SETTINGS)
    optimizer = torch.optim.AdamW(network.parameters(), SETTINGS.learning_rate)
    for first in range(0, len(sentences), SETTINGS.batch_size):
        batch = sentences[first : first + SETTINGS.batch_size]
        ends = pad([[start - 1 for start in [*s.starts[1:], len(s.words)]] for s in batch], IGNORE)
        inputs = segmenter.collate([segmenter.window(sentence.words) for sentence in batch])
        network(**inputs, starts=pad([s.starts for s in batch], 0), ends=ends)["loss"].backward()
        optimizer.step()
        optimizer.zero_grad()


def ours(sentences: list[EduSentence]) -> None:
    train_segmenter(sentences, [], SETTINGS, Job(device="cpu"))


if __name__ == "__main__":
    corpus = [EduSentence(*item) for item in json.loads(Path(sys.argv[1], "edus", "train.json").read_bytes())]
    drawn = random.Random(0).sample([s for s in corpus if s.starts[:1] == [0]], BATCHES * SETTINGS.batch_size)
    seconds = []
    for loop in (ours, plain):
        started = time.process_time()
        loop(drawn)
        seconds.append(time.process_time() - started)
    print(f"{seconds[1] / seconds[0]:.1f} times the plain loop's tokens a second")
