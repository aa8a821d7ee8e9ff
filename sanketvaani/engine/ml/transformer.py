"""Building blocks shared by the project's small transformers."""

import torch
from torch import Tensor, nn

_HEAD_WIDTH = 32


def build_layers(
    layer_class: type[nn.TransformerEncoderLayer] | type[nn.TransformerDecoderLayer],
    layer_count: int,
    width: int,
    dropout: float,
) -> nn.ModuleList:
    """Return `layer_count` pre-norm, batch-first layers of `layer_class`."""
    modules = [
        layer_class(width, width // _HEAD_WIDTH, 3 * width, dropout, batch_first=True, norm_first=True)
        for _ in range(layer_count)
    ]
    for layer in modules:
        # Random numbers are slow on a CPU, so dropout applies only to each residual branch's output.
        layer.dropout.p = 0.0
        for part in layer.children():
            if isinstance(part, nn.MultiheadAttention):
                part.dropout = 0.0
    return nn.ModuleList(modules)


def run_encoder(encoder: nn.ModuleList, states: Tensor, padding: Tensor) -> Tensor:
    """Pass `states` through the `encoder` layers. `padding` is true at the positions to ignore."""
    for layer in encoder:
        states = layer(states, src_key_padding_mask=padding)
    return states


def run_decoder(decoder: nn.ModuleList, states: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
    """Pass `states` through the `decoder` layers with a causal mask. `padding` masks `memory`."""
    causal_mask = nn.Transformer.generate_square_subsequent_mask(states.shape[1], states.device)
    for layer in decoder:
        states = layer(states, memory, causal_mask, memory_key_padding_mask=padding, tgt_is_causal=True)
    return states


def build_positional_encoding(length: int, width: int) -> Tensor:
    """Return sinusoidal position encodings of shape (`length`, `width`)."""
    angles = torch.arange(length)[:, None] * 1000 ** -torch.linspace(0, 1, width // 2)
    return torch.cat([angles.sin(), angles.cos()], 1)


class ScheduledOptimizer:
    """AdamW for `steps` steps. The learning rate warms up, then decays linearly by `decay_fraction`."""

    def __init__(self, network: nn.Module, steps: int, learning_rate: float, decay_fraction: float) -> None:
        self._parameters = list(network.parameters())
        self._optimiser = torch.optim.AdamW(
            self._parameters, learning_rate, betas=(0.9, 0.98), weight_decay=0.1, fused=True
        )
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimiser, lambda step: min((step + 1) / (0.06 * steps), 1 - decay_fraction * step / steps)
        )

    def step(self, loss: Tensor) -> None:
        """Backpropagate `loss`, clip the gradients, and advance the optimiser and its schedule."""
        self._optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True)
        self._optimiser.step()
        self._schedule.step()
