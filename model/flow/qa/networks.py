"""FlowDeltaQA and BERT-FlowDelta. Shapes: B windows, T turns, L passage tokens, Q question tokens, d wide."""

from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from clausewise.errors import ClausewiseError
from clausewise.networks.batching import IGNORE
from clausewise.networks.pretrained import max_length
from model.flow.flowqa import FlowQa, Pointers, WordVectors, layers_of
from model.flow.layer import Flow
from model.flow.parts import MASKED, join
from model.flow.qa.features import WORD_FEATURES
from model.flow.settings import FlowSettings


class Logits(NamedTuple):
    """Where each turn's answer starts and ends, and what kind it is."""

    start: Tensor
    """(B, T, 1 + L): no span, then each token."""
    end: Tensor
    kind: Tensor
    """(B, T, kinds). QuAC's two kinds amount to one no-answer logit."""


class SpanNetwork(nn.Module):
    """The loss and the threshold that both architectures share."""

    loss_weights: ClassVar[tuple[float, float, float]]
    """Of the start, the end and the kind."""
    threshold: Tensor
    """QuAC: the doubt above which the model abstains."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.config = encoder.config
        self.register_buffer("threshold", torch.zeros(()))

    def logits(
        self, passage: Tensor, in_passage: Tensor, features: Tensor, question: Tensor, in_question: Tensor
    ) -> Logits:
        """From token ids `passage` (B, L) and `question` (B, T, Q), their masks, and `features` (B, T, L, F)."""
        raise NotImplementedError

    def forward(self, targets: Tensor, **inputs: Tensor) -> dict[str, Tensor]:
        """The mean loss of a turn. `targets` (B, T, 3) has its start, end and kind, or IGNORE."""
        turns = (targets != IGNORE).any(dim=-1).sum().clamp(min=1)
        terms = zip(self.loss_weights, self.logits(**inputs), targets.unbind(dim=-1), strict=True)
        losses = [
            weight * cross_entropy(logits.flatten(0, 1), target.flatten(), reduction="sum")
            for weight, logits, target in terms
        ]
        return {"loss": torch.stack(losses).sum() / turns}


class FlowDeltaQa(SpanNetwork):
    """FlowQA over a fixed encoder's word vectors, with each of its three Flows a FlowDelta."""

    loss_weights = (1.0, 1.0, 1.0)

    def __init__(self, encoder: Any, kinds: int, settings: FlowSettings, variant: str) -> None:
        super().__init__(encoder)
        self.words = WordVectors(encoder, settings)
        self.flowqa = FlowQa(2 * settings.marks + WORD_FEATURES, settings, variant)
        self.pointers = Pointers(2 * settings.hidden_size, kinds)

    def logits(
        self, passage: Tensor, in_passage: Tensor, features: Tensor, question: Tensor, in_question: Tensor
    ) -> Logits:
        turns = question.shape[1]
        passage_words = self.words(passage, in_passage).unsqueeze(1).expand(-1, turns, -1, -1)  # (B, T, L, w)
        question_words = self.words(question, in_question)  # (B, T, Q, w)
        in_passage = in_passage.unsqueeze(1).expand(-1, turns, -1)  # (B, T, L)
        reading = self.flowqa(passage_words, features, in_passage, question_words, in_question)
        *edges, kind = self.pointers(reading, in_passage)  # (B, T, 1, L) twice, (B, T, kinds)
        # This model abstains by the kind, so the place for no span is ruled out: (B, T, 1 + L)
        start, end = (pad(edge.squeeze(2).masked_fill(~in_passage, MASKED), (1, 0), value=MASKED) for edge in edges)
        return Logits(start, end, kind)


class BertFlowDelta(SpanNetwork):
    """A fine-tuned encoder, with one FlowDelta inside its last layer (inFlow) and one on its output (exFlow)."""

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

    def logits(
        self, passage: Tensor, in_passage: Tensor, features: Tensor, question: Tensor, in_question: Tensor
    ) -> Logits:
        _, turns, question_width = question.shape

        # 1. Each turn reads [question; passage], with the earlier answers marked on the passage's vectors.
        ids = join(question, passage.unsqueeze(1).expand(-1, turns, -1))  # (B, T, Q + L)
        mask = join(in_question, in_passage.unsqueeze(1).expand(-1, turns, -1))  # (B, T, Q + L)
        marks = pad(features[..., : self.marks] @ self.mark_vectors, (0, 0, question_width, 0))  # (B, T, Q + L, d)
        vectors = self.encoder.get_input_embeddings()(ids) + marks  # (B, T, Q + L, d)

        # 2. BERT with inFlow, and exFlow beside its output.
        h = self._encode(vectors, mask, question_width)  # (B, T, Q + L, d)
        states = self.dropout(join(h, self.ex_flow(h)))  # [h; Flow(h)]: (B, T, Q + L, 2d)

        # 3. The answer layer. The first token, [CLS], stands for no span and gives the kind.
        edges = self.w_span(states).masked_fill(~mask.unsqueeze(-1), MASKED).unbind(dim=-1)  # (B, T, Q + L) twice
        start, end = (join(edge[..., :1], edge[..., question_width:]) for edge in edges)  # (B, T, 1 + L)
        kind = self.w_kind(states[:, :, 0])  # (B, T, kinds)
        return Logits(start, end, kind)

    def _encode(self, vectors: Tensor, mask: Tensor, question_width: int) -> Tensor:
        """BERT, with inFlow: the last layer gives LayerNorm(a + FFN(a) + Flow(its input))."""
        dialogues_and_turns, last_layer, flows = vectors.shape[:2], layers_of(self.encoder)[-1], []
        segments = torch.zeros_like(mask, dtype=torch.long)
        segments[..., question_width:] = int(self.config.type_vocab_size > 1)

        def read_input(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            flows.append(self.in_flow(inputs[0].unflatten(0, dialogues_and_turns)).flatten(0, 1))

        def add_flow(_: nn.Module, inputs: tuple[Tensor, ...]) -> Tensor:
            return inputs[0] + flows.pop() if self.in_flow.width else inputs[0]

        with (
            last_layer.register_forward_pre_hook(read_input),
            last_layer.output.LayerNorm.register_forward_pre_hook(add_flow),
        ):
            inputs = {"inputs_embeds": vectors, "attention_mask": mask, "token_type_ids": segments}
            encoded = self.encoder(**{name: tensor.flatten(0, 1) for name, tensor in inputs.items()})
        return encoded.last_hidden_state.unflatten(0, dialogues_and_turns)
