"""The graph side of CGSum: which neighbours are kept, and the graph attention network that mixes them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

EXCLUDED = -1e9


def select(scores: Tensor, edges: Tensor, keep: int) -> tuple[Tensor, Tensor, Tensor]:
    """Returns every node's salience, the kept nodes in their own order, and the edges among those.

    Node 0 is the source, which is always kept and has salience 1. `edges` counts the edges between each two nodes.
    There is no branch on a size, so that one exported graph serves any neighbourhood.
    """
    is_source = torch.ones_like(scores).cumsum(0) == 1
    salience = scores.masked_fill(is_source, EXCLUDED).softmax(0).masked_fill(is_source, 1)
    # Padding lets topk take a fixed number. It ranks last and is then dropped.
    ranks = functional.pad(salience + is_source, (0, keep), value=-1)
    is_kept = torch.zeros_like(ranks).scatter(0, ranks.topk(keep + 1).indices, 1) * (ranks >= 0)
    kept = is_kept.nonzero()[:, 0]
    edges = edges[kept][:, kept]
    was_pruned = torch.ones_like(scores).sum() > keep + 1
    links = is_source[kept, None].float() * ((edges[0] == 0) & was_pruned).float()
    return salience, kept, edges + links + links.T


class GatLayer(nn.Module):
    def __init__(self, inputs: int, width: int, heads: int, residual: bool) -> None:
        super().__init__()
        self.heads, self.width = heads, width
        self.attn_l = nn.Parameter(nn.init.xavier_normal_(torch.empty(1, heads, width)))
        self.attn_r = nn.Parameter(nn.init.xavier_normal_(torch.empty(1, heads, width)))
        self.fc = nn.Linear(inputs, heads * width, bias=False)
        self.res_fc = nn.Linear(inputs, heads * width, bias=False) if residual else None
        self.dropout = nn.Dropout(0.1)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """[nodes, inputs] to [nodes, heads, width]."""
        nodes = self.dropout(nodes)
        z = self.fc(nodes).view(-1, self.heads, self.width)
        sender, receiver = (z * self.attn_l).sum(2).T, (z * self.attn_r).sum(2).T
        logits = functional.leaky_relu(receiver[:, :, None] + sender[:, None, :], 0.2)
        # k parallel edges weigh k times one, and no edge weighs nothing.
        weights = (logits + edges.T.clamp(min=1).log()).masked_fill(edges.T == 0, EXCLUDED).softmax(2)
        mixed = (weights @ z.transpose(0, 1)).transpose(0, 1)
        if self.res_fc is not None:
            mixed = mixed + self.res_fc(nodes).view(-1, self.heads, self.width)
        return functional.elu(mixed)


class Gat(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.gat_layers = nn.ModuleList(
            [GatLayer(width, width, heads, residual=False), GatLayer(heads * width, width, heads, residual=True)]
        )

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        first, second = self.gat_layers
        output: Tensor = second(first(nodes, edges).flatten(1), edges)
        return output.mean(1)
