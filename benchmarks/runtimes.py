"""The scenario model under int8 arithmetic and ONNX Runtime: python benchmarks/runtimes.py RUN

RUN is a `TrainDecision` run. It needs `pip install onnx onnxruntime`.
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from scipy.special import softmax

from model.readers.factored.scenario import ScenarioModel

Inputs = dict[str, torch.Tensor]


def in_onnx_runtime(file: Path) -> Callable[[Inputs], Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    return lambda inputs: session.run(None, {name: tensor.numpy() for name, tensor in inputs.items()})[0]


@torch.no_grad()
def main(run: Path, scratch: Path) -> None:
    model = ScenarioModel.load(run / "scenario", "cpu")
    pairs = random.Random(0).sample([p for p, _ in json.loads((run / "scenario_readings.json").read_bytes())], 128)
    windows = sorted((model.windows(pair)[0][0] for pair in pairs), key=lambda window: len(window.ids))
    batches = [model.collate(windows[start : start + 8]) for start in range(0, len(windows), 8)]
    plain = type(model.network)(model.network.config).eval()  # Without our hooks, which cannot be exported.
    plain.load_state_dict(model.network.state_dict())
    axes = {name: {0: "batch", 1: "tokens"} for name in batches[0]}
    exported, rounded = scratch / "float32.onnx", scratch / "int8.onnx"
    torch.onnx.export(plain, (*batches[0].values(),), exported, input_names=[*axes], dynamic_axes=axes, dynamo=False)
    quantize_dynamic(exported, rounded, ["MatMul"], per_channel=True, reduce_range=True)
    other = ScenarioModel.load(run / "scenario", "cpu").network
    torch.ao.quantization.quantize_dynamic(
        other, {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}, inplace=True
    )
    runtimes = {
        "torch": lambda inputs: model.network(**inputs).logits.numpy(),
        "torch, int8": lambda inputs: other(**inputs).logits.numpy(),
        "ONNX Runtime": in_onnx_runtime(exported),
        "ONNX Runtime, int8": in_onnx_runtime(rounded),
    }
    seconds, outputs = dict.fromkeys(runtimes, 0.0), {name: list[Any]() for name in runtimes}
    for batch in batches:
        for name, runtime in runtimes.items():
            started = time.process_time()
            outputs[name].extend(softmax(runtime(batch), axis=1))
            seconds[name] += time.process_time() - started
    for name, rows in outputs.items():
        changed = np.mean(np.argmax(rows, axis=1) != np.argmax(outputs["torch"], axis=1))
        print(f"{name}: {seconds['torch'] / seconds[name]:.2f} times as fast; {changed:.1%} of the states change")
    print(f"torch reads {len(pairs) / seconds['torch']:.0f} pairs a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
