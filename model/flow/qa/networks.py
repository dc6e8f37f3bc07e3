"""FlowDeltaQA and BERT-FlowDelta. Shapes: B windows, T turns, L passage tokens, Q question tokens, d wide."""

from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from clausewise.batching import IGNORE
from clausewise.errors import ClausewiseError
from clausewise.pretrained import max_length
from model.flow.flowqa import FlowQa, Pointers, WordVectors, layers_of
from model.flow.layer import Flow
from model.flow.parts import MASKED, join
from model.flow.qa.features import WORD_FEATURES
from model.flow.settings import FlowSettings


class Logits(NamedTuple):
    start: Tensor
    """(B, T, 1 + L): no span, then each token."""
    end: Tensor
    kind: Tensor
    """(B, T, kinds). QuAC's two kinds amount to one no-answer logit."""


class SpanNetwork(nn.Module):
    loss_weights: ClassVar[tuple[float, float, float]]
    threshold: Tensor
    """QuAC: the doubt above which the model abstains."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.config = encoder.config
        self.register_buffer("threshold", torch.zeros(()))

    def logits(self, passage: Tensor, in_passage: Tensor, features: Tensor, question: Tensor, asked: Tensor) -> Logits:
        raise NotImplementedError

    def forward(self, targets: Tensor, **inputs: Tensor) -> dict[str, Tensor]:
        turns = (targets != IGNORE).any(dim=-1).sum().clamp(min=1)
        parts = zip(self.loss_weights, self.logits(**inputs), targets.unbind(dim=-1), strict=True)
        losses = [w * cross_entropy(z.flatten(0, 1), wanted.flatten(), reduction="sum") for w, z, wanted in parts]
        return {"loss": torch.stack(losses).sum() / turns}


class FlowDeltaQa(SpanNetwork):
    loss_weights = (1.0, 1.0, 1.0)

    def __init__(self, encoder: Any, kinds: int, settings: FlowSettings, variant: str) -> None:
        super().__init__(encoder)
        self.words = WordVectors(encoder, settings)
        self.flowqa = FlowQa(2 * settings.marks + WORD_FEATURES, settings, variant)
        self.pointers = Pointers(2 * settings.hidden_size, kinds)

    def logits(self, passage: Tensor, in_passage: Tensor, features: Tensor, question: Tensor, asked: Tensor) -> Logits:
        turns = question.shape[1]
        words = self.words(passage, in_passage).unsqueeze(1).expand(-1, turns, -1, -1)  # (B, T, L, w)
        in_passage = in_passage.unsqueeze(1).expand(-1, turns, -1)
        reading = self.flowqa(words, features, in_passage, self.words(question, asked), asked)
        *edges, kind = self.pointers(reading, in_passage)
        start, end = (pad(z.squeeze(2).masked_fill(~in_passage, MASKED), (1, 0), value=MASKED) for z in edges)
        return Logits(start, end, kind)


class BertFlowDelta(SpanNetwork):
    loss_weights = (1 / 2, 1 / 2, 1 / 3)

    def __init__(self, encoder: Any, kinds: int, settings: FlowSettings, variant: str) -> None:
        super().__init__(encoder)
        if settings.window > max_length(encoder):
            raise ClausewiseError(f"--flow-window cannot be above the encoder's {max_length(encoder)} tokens.")
        layers_of(encoder)
        d, self.encoder, self.marks = encoder.config.hidden_size, encoder, 2 * settings.marks
        # From zero, so that training starts from the pretrained encoder's own input.
        self.mark_vectors = nn.Parameter(torch.zeros(self.marks, d))
        self.in_flow, self.ex_flow = Flow(d, d, variant), Flow(d, d, variant)
        self.dropout = nn.Dropout(settings.dropout)
        self.w_span, self.w_kind = (nn.Linear(d + self.ex_flow.width, size) for size in (2, kinds))

    def logits(self, passage: Tensor, in_passage: Tensor, features: Tensor, question: Tensor, asked: Tensor) -> Logits:
        _, turns, width = question.shape
        ids = join(question, passage.unsqueeze(1).expand(-1, turns, -1))  # (B, T, Q + L)
        seen = join(asked, in_passage.unsqueeze(1).expand(-1, turns, -1))
        marks = pad(features[..., : self.marks] @ self.mark_vectors, (0, 0, width, 0))
        states = self._encode(self.encoder.get_input_embeddings()(ids) + marks, seen, width)  # (B, T, Q + L, d)
        states = self.dropout(join(states, self.ex_flow(states)))  # exFlow (B, T, Q + L, 2d)
        edges = self.w_span(states).masked_fill(~seen.unsqueeze(-1), MASKED).unbind(dim=-1)
        start, end = (join(z[..., :1], z[..., width:]) for z in edges)
        return Logits(start, end, self.w_kind(states[:, :, 0]))

    def _encode(self, vectors: Tensor, seen: Tensor, question_width: int) -> Tensor:
        """BERT, with inFlow: the last layer gives LayerNorm(a + FFN(a) + Flow(its input))."""
        dialogues, last, flows = vectors.shape[:2], layers_of(self.encoder)[-1], []
        segments = torch.zeros_like(seen, dtype=torch.long)
        segments[..., question_width:] = int(self.config.type_vocab_size > 1)

        def read_input(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            flows.append(self.in_flow(inputs[0].unflatten(0, dialogues)).flatten(0, 1))

        def add_flow(_: nn.Module, inputs: tuple[Tensor, ...]) -> Tensor:
            return inputs[0] + flows.pop() if self.in_flow.width else inputs[0]

        with last.register_forward_pre_hook(read_input), last.output.LayerNorm.register_forward_pre_hook(add_flow):
            inputs = {"inputs_embeds": vectors, "attention_mask": seen, "token_type_ids": segments}
            encoded = self.encoder(**{name: tensor.flatten(0, 1) for name, tensor in inputs.items()})
        return encoded.last_hidden_state.unflatten(0, dialogues)
