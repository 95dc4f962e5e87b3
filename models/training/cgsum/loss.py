"""Teacher forcing. Pooling and coverage are as at inference, where the authors' training differs from it."""

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from .examples import PAD, UNKNOWN, Example
from .model import CGSum, Memory, padding_bias

DROPOUT = 0.15


def embed(model: CGSum, ids: Tensor) -> Tensor:
    embedded: Tensor = model.encoder.embedding(ids.masked_fill(ids >= model.config.vocab_size, UNKNOWN))
    return functional.dropout(embedded, DROPOUT, model.training)


def encode(model: CGSum, batch: list[Example], source: Tensor) -> tuple[Memory, Tensor, Tensor]:
    lengths = (source != PAD).sum(1)
    tokens, h, c = model.encoder.lstm(embed(model, source), lengths)
    ids = torch.cat([example.neighbours for example in batch]).to(source.device)
    pooled = tokens.new_zeros(0, tokens.shape[2])
    if len(ids):
        pooled = model.encoder.pool_neighbours(ids, torch.cat([example.lengths for example in batch]))
    nodes = [
        model.encode_graph(model.encoder.pool(own[None, : len(example.source)]), others, example.edges.to(own)).nodes
        for example, own, others in zip(batch, tokens, pooled.split([len(e.lengths) for e in batch]), strict=True)
    ]
    node_bias = padding_bias(lengths.new_tensor([len(kept) for kept in nodes]))
    memory = model.memory(tokens, pad_sequence(nodes, batch_first=True))
    return memory._replace(token_bias=padding_bias(lengths), node_bias=node_bias), *model.first_state(h, c)


def losses(model: CGSum, batch: list[Example]) -> tuple[Tensor, Tensor]:
    """The negative log-likelihood and the coverage loss, each a mean over an abstract's tokens and then the batch."""
    device, size = model.W_h.weight.device, model.config.vocab_size
    source = pad_sequence([example.source for example in batch], batch_first=True).to(device)
    target = pad_sequence([example.target for example in batch], batch_first=True).to(device)
    memory, h, c = encode(model, batch, source)
    context = torch.zeros_like(memory.tokens[:, 0])
    coverage = model.decoder.attend(h, c, torch.zeros_like(source).float(), memory).source
    steps = []
    for t, embedded in enumerate(embed(model, functional.pad(target[:, :-1], (1, 0), value=size - 2)).unbind(1)):
        h, c, attention, p_gen, output = model.decoder(embedded, h, c, context, coverage, memory)
        context = attention.context
        steps.append((attention.source, p_gen, output, torch.minimum(attention.source, coverage).sum(1) * (t > 0)))
        coverage = coverage + attention.source * (t > 0)
    attended, p_gen, output, repeated = (torch.stack(values, 1) for values in zip(*steps, strict=True))

    logits = model.decoder.vocabulary(output.flatten(0, 1))
    generated = functional.cross_entropy(logits, target.clamp(max=size - 1).flatten(), reduction="none").neg().exp()
    copied = (attended * (source[:, None, :] == target[:, :, None])).sum(2)
    probability = p_gen * generated.view_as(target) * (target < size) + (1 - p_gen) * copied
    weights = (target != PAD) / (target != PAD).sum(1, keepdim=True) / len(batch)
    return (-(probability + 1e-12).log() * weights).sum(), (repeated * weights).sum()
