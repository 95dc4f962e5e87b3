"""The network. H is the hidden size and D = 2H."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from .graph import EXCLUDED, Gat, select


@dataclass(frozen=True)
class Config:
    """The shipped model's sizes and settings, under the keys of the authors' checkpoints."""

    vocab_size: int = 10000
    emb_dim: int = 96
    hidden_dim: int = 64
    num_heads: int = 4
    max_enc_steps: int = 400
    max_graph_enc_steps: int = 100
    max_neighbor_num: int = 32
    sample_num: int = 8
    n_hop: int = 1
    min_dec_steps: int = 130
    max_dec_steps: int = 160
    beam_size: int = 5
    trigram_blocking: bool = True
    constant_weight: float = 1.0
    l_s: int = 75
    reads_shortlist: bool = False


# How the authors' test script decodes. Their checkpoints hold the settings of training, which have no ROUGE credit.
PUBLISHED_SEARCH: dict[str, Any] = {
    "max_graph_enc_steps": 300,
    "max_dec_steps": 200,
    "beam_size": 5,
    "trigram_blocking": True,
    "constant_weight": 1.0,
}
PUBLISHED = Config(vocab_size=50000, emb_dim=128, hidden_dim=256, max_enc_steps=500, **PUBLISHED_SEARCH)


class Memory(NamedTuple):
    """What the decoder attends to. The first dimension is the batch, or 1 when all of it shares one source."""

    tokens: Tensor
    keys: Tensor
    nodes: Tensor
    node_keys: Tensor
    # Added to the logits of attention, to shut out padding.
    token_bias: Tensor | float = 0.0
    node_bias: Tensor | float = 0.0


class Attention(NamedTuple):
    source: Tensor
    context: Tensor
    graph: Tensor
    graph_context: Tensor


class EncodedGraph(NamedTuple):
    nodes: Tensor
    pooled: Tensor
    salience: Tensor
    selected: Tensor
    selected_edges: Tensor
    gat_input: Tensor


class BiLstm(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, hidden, batch_first=True, bidirectional=True)

    def forward(self, embedded: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The outputs, which are zero past each row's length, and the last h and c of both directions."""
        packed = pack_padded_sequence(embedded, lengths.cpu(), batch_first=True, enforce_sorted=False)
        outputs, (h, c) = self.lstm(packed)
        outputs, _ = pad_packed_sequence(outputs, batch_first=True, total_length=embedded.shape[1])
        return outputs, torch.cat([h[0], h[1]], 1), torch.cat([c[0], c[1]], 1)


class Mlp(nn.Module):
    def __init__(self, *sizes: int) -> None:
        super().__init__()
        self.hiddens = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(sizes[:-1]))
        self.output = nn.Linear(sizes[-2], sizes[-1])

    def forward(self, x: Tensor) -> Tensor:
        for hidden in self.hiddens:
            x = hidden(x).tanh()
        output: Tensor = self.output(x)
        return output


class Encoder(nn.Module):
    def __init__(self, embedding: nn.Embedding, hidden: int) -> None:
        super().__init__()
        width = 2 * hidden
        self.embedding = embedding
        self.join = nn.Linear(2 * width, width)
        self.lstm = BiLstm(embedding.embedding_dim, hidden)
        self.graph_feature_lstm = BiLstm(embedding.embedding_dim, hidden)
        self.mlp = Mlp(2 * width, width, width, 1)

    def pool(self, outputs: Tensor) -> Tensor:
        pooled: Tensor = self.join(torch.cat([outputs.mean(1), outputs.amax(1)], 1))
        return pooled

    def pool_neighbours(self, ids: Tensor, lengths: Tensor) -> Tensor:
        return self.pool(self.graph_feature_lstm(self.embedding(ids), lengths)[0])


def weigh(features: Tensor, v: nn.Linear) -> Tensor:
    """[batch, n, D] to [batch, n]. ONNX Runtime multiplies by a row many times faster than by a column."""
    logits = torch.addmm(features.new_zeros(1), v.weight, features.flatten(0, 1).T)
    return logits.view(features.shape[0], -1)


class SourceAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.W_c = nn.Linear(1, width, bias=False)
        self.decode_proj = nn.Linear(width, width)
        self.c_t_v_proj = nn.Linear(width, width)
        self.v = nn.Linear(width, 1, bias=False)

    def forward(self, query: Tensor, graph_context: Tensor, coverage: Tensor, memory: Memory) -> Tensor:
        asked = (self.decode_proj(query) + self.c_t_v_proj(graph_context))[:, None]
        features = torch.addcmul(memory.keys + asked, coverage[:, :, None], self.W_c.weight[:, 0]).tanh()
        return (weigh(features, self.v) + memory.token_bias).softmax(1)


class GraphAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attn = nn.Linear(2 * width, width)
        self.v = nn.Linear(width, 1, bias=False)

    def keys(self, nodes: Tensor) -> Tensor:
        return nodes @ self.attn.weight.chunk(2, 1)[1].T

    def forward(self, query: Tensor, memory: Memory) -> Tensor:
        features = functional.linear(query, self.attn.weight.chunk(2, 1)[0], self.attn.bias)[:, None] + memory.node_keys
        return (weigh(features.tanh(), self.v) + memory.node_bias).softmax(1)


class Decoder(nn.Module):
    def __init__(self, embedding: nn.Embedding, hidden: int) -> None:
        super().__init__()
        width, embedded = 2 * hidden, embedding.embedding_dim
        self.embedding = embedding
        self.attention_network = SourceAttention(width)
        self.graph_atten_context = GraphAttention(width)
        self.x_context = nn.Linear(width + embedded, embedded)
        self.lstm = nn.LSTM(embedded, hidden)
        self.p_gen_linear = nn.Linear(3 * width + embedded, 1)
        self.out1 = nn.Linear(5 * hidden, embedded)

    def attend(self, h: Tensor, c: Tensor, coverage: Tensor, memory: Memory) -> Attention:
        query = torch.cat([h, c], 1)
        graph = self.graph_atten_context(query, memory)
        graph_context = (graph[:, None] @ memory.nodes)[:, 0]
        source = self.attention_network(query, graph_context, coverage, memory)
        return Attention(source, (source[:, None] @ memory.tokens)[:, 0], graph, graph_context)

    def forward(
        self, embedded: Tensor, h: Tensor, c: Tensor, context: Tensor, coverage: Tensor, memory: Memory
    ) -> tuple[Tensor, Tensor, Attention, Tensor, Tensor]:
        """One step: the new h and c, the attention, p_gen, and the vector that `vocabulary` reads."""
        x = self.x_context(torch.cat([context, embedded], 1))
        weight_ih, weight_hh, bias_ih, bias_hh = self.lstm.parameters()
        i, f, g, o = (functional.linear(x, weight_ih, bias_ih) + functional.linear(h, weight_hh, bias_hh)).chunk(4, 1)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        h = o.sigmoid() * c.tanh()
        attention = self.attend(h, c, coverage, memory)
        contexts = [attention.context, attention.graph_context]
        p_gen = self.p_gen_linear(torch.cat([*contexts, h, c, x], 1))[:, 0].sigmoid()
        return h, c, attention, p_gen, self.out1(torch.cat([h, *contexts], 1))

    def vocabulary(self, output: Tensor) -> Tensor:
        """The logits of generating each word."""
        # In this form the exported graph has no second, transposed copy of the embeddings.
        return torch.addmm(output.new_zeros(1), output, self.embedding.weight.T)


class CGSum(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        hidden, width = config.hidden_dim, 2 * config.hidden_dim
        embedding = nn.Embedding(config.vocab_size, config.emb_dim)
        nn.init.normal_(embedding.weight, std=0.3)
        self.config = config
        # Never evaluated. The authors' checkpoints have it.
        self.mlp = Mlp(width, width, width)
        self.W_h = nn.Linear(width, width, bias=False)
        self.encoder = Encoder(embedding, hidden)
        self.decoder = Decoder(embedding, hidden)
        self.gnnEncoder = nn.ModuleDict({"gnn": Gat(width, config.num_heads)})
        self.reduce_state = nn.ModuleDict({"reduce_h": nn.Linear(width, hidden), "reduce_c": nn.Linear(width, hidden)})

    def first_state(self, h: Tensor, c: Tensor) -> tuple[Tensor, Tensor]:
        return self.reduce_state["reduce_h"](h).relu(), self.reduce_state["reduce_c"](c).relu()

    def memory(self, tokens: Tensor, nodes: Tensor) -> Memory:
        return Memory(tokens, self.W_h(tokens), nodes, self.decoder.graph_atten_context.keys(nodes))

    def encode_graph(self, source: Tensor, neighbours: Tensor, edges: Tensor) -> EncodedGraph:
        """Mixes one pooled source, [1, D], with its pooled neighbours."""
        pooled = torch.cat([source, neighbours])
        scores = self.encoder.mlp(torch.cat([source.expand_as(pooled), pooled], 1))[:, 0]
        salience, selected, edges = select(scores, edges, self.config.sample_num)
        gat_input = (salience[:, None] * pooled)[selected]
        return EncodedGraph(self.gnnEncoder["gnn"](gat_input, edges), pooled, salience, selected, edges, gat_input)


def padding_bias(lengths: Tensor) -> Tensor:
    return (torch.arange(int(lengths.max()), device=lengths.device) >= lengths[:, None]) * EXCLUDED
