"""DeBERTa-v3 for one pair of premise and claim, with low-rank adapters on its top layers and two more heads.

One pair at a time needs no padding and no mask, and a result cannot depend on its neighbours in a batch.
"""

import math
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

# The same as in src/inference/manifest.rs.
REPOSITORY, REVISION = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
WIDTH, HEADS, LAYERS, BUCKETS, LONGEST = 768, 12, 12, 256, 512
FROZEN = 8
RANK = 16
SCALE = 1 / math.sqrt(3 * WIDTH // HEADS)


def download(file: str) -> Path:
    return Path(hf_hub_download(REPOSITORY, file, revision=REVISION))


class Pretrained(nn.Module):
    """A weight, with its bias if it has one, that knows its name in the hub's file."""

    weight: Tensor
    bias: Tensor

    def __init__(self, hub: dict[str, Tensor], source: str) -> None:
        super().__init__()
        self.source = source
        for part in ("weight", "bias"):
            if f"{source}.{part}" in hub:
                self.register_buffer(part, hub[f"{source}.{part}"].float())


class Norm(Pretrained):
    def forward(self, states: Tensor) -> Tensor:
        return functional.layer_norm(states, (WIDTH,), self.weight, self.bias, 1e-7)


class Dense(Pretrained):
    def __init__(self, hub: dict[str, Tensor], source: str, rank: int = 0) -> None:
        super().__init__(hub, source)
        outputs, inputs = self.weight.shape
        self.rank = rank
        self.packed: object = None
        if rank:
            self.down = nn.Parameter(torch.randn(rank, inputs) / math.sqrt(inputs))
            self.up = nn.Parameter(torch.zeros(outputs, rank))

    def pretrained(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.weight, self.bias)

    def quantise(self) -> None:
        """Twice as fast, and off by a little. The weights get seven bits, as their sums could overflow with eight."""
        scales, zeros = self.weight.abs().amax(1) / 63, torch.zeros(len(self.weight), dtype=torch.long)
        integers = torch.quantize_per_channel(self.weight, scales, zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(integers, None)

    def forward(self, states: Tensor) -> Tensor:
        if self.packed is not None:
            # A few tokens have far larger states than the rest, so each gets its own scale.
            scales = states.abs().amax(1, keepdim=True)
            product: Tensor = torch.ops.quantized.linear_dynamic(states / scales, self.packed, False)
            return product * scales + self.bias
        if not self.rank:
            return self.pretrained(states)
        return self.pretrained(states) + functional.linear(functional.linear(states, self.down), self.up)


def by_head(states: Tensor) -> Tensor:
    return states.reshape(-1, HEADS, WIDTH // HEADS).transpose(0, 1)


def skewed(scores: Tensor) -> Tensor:
    """From a column for each of the 2n - 1 distances to one for each token: row i starts at column n - 1 - i.

    Reading the rows at another width does that by copying, which is faster than a look-up for each score.
    """
    tokens = scores.shape[1]
    shifted = scores.reshape(HEADS, -1)[:, tokens - 1 : tokens - 1 + tokens * (2 * tokens - 2)]
    return shifted.reshape(HEADS, tokens, -1)[:, :, :tokens]


def bucket_of_each_distance() -> Tensor:
    """From -511 to 511: near distances have a bucket each, and far ones share theirs."""
    distance, near = torch.arange(1 - LONGEST, LONGEST), BUCKETS // 2
    scale = torch.log(distance.abs().clamp(min=near) / near) / math.log((LONGEST - 1) / near)
    far = (torch.ceil(scale * (near - 1)) + near) * distance.sign()
    return (torch.where(distance.abs() <= near, distance, far).long() + BUCKETS).clamp(0, 2 * BUCKETS - 1)


class Layer(nn.Module):
    def __init__(self, hub: dict[str, Tensor], number: int) -> None:
        super().__init__()
        name, rank = f"deberta.encoder.layer.{number}", 0 if number < FROZEN else RANK
        self.query, self.key, self.value = (
            Dense(hub, f"{name}.attention.self.{part}_proj", rank) for part in ("query", "key", "value")
        )
        self.attended, self.wide, self.narrow = (
            Dense(hub, f"{name}.{part}.dense", rank) for part in ("attention.output", "intermediate", "output")
        )
        self.first_norm, self.second_norm = (
            Norm(hub, f"{name}.{part}.LayerNorm") for part in ("attention.output", "output")
        )
        # Nothing reads the last layer's states but that of the first token.
        self.rows = slice(1) if number == LAYERS - 1 else slice(None)
        self.projected: tuple[Tensor, Tensor] | None = None

    def positions(self, embeddings: Tensor) -> tuple[Tensor, Tensor]:
        """The query and the key of each bucket. They are constant, so ONNX Runtime too works them out only once."""
        if self.projected is None or torch.jit.is_tracing():  # type: ignore[attr-defined, no-untyped-call]
            self.projected = (
                by_head(self.query.pretrained(embeddings) * SCALE),
                by_head(self.key.pretrained(embeddings)),
            )
        return self.projected

    def forward(self, states: Tensor, embeddings: Tensor, buckets: Tensor) -> Tensor:
        """`buckets` has that of each distance from a query back to a key, in rising order."""
        own = states[self.rows]
        queries, keys, values = by_head(self.query(own)), by_head(self.key(states)), by_head(self.value(states))
        bucket_queries, bucket_keys = self.positions(embeddings)
        queries, falling = queries * SCALE, buckets.flip(0)
        if self.rows == slice(1):
            ahead = falling[states.shape[0] - 1 :]
            by_key = (queries * bucket_keys[:, ahead] + bucket_queries[:, ahead] * keys).sum(2)[:, None]
            scores = queries @ keys.transpose(1, 2) + by_key
        else:
            by_query = skewed(queries @ bucket_keys[:, falling].transpose(1, 2))
            by_key = skewed(keys @ bucket_queries[:, buckets].transpose(1, 2)).transpose(1, 2)
            scores = queries @ keys.transpose(1, 2) + by_query + by_key
        attended = scores.softmax(-1) @ values
        own = self.first_norm(own + self.attended(attended.transpose(0, 1).reshape(-1, WIDTH)))
        result: Tensor = self.second_norm(own + self.narrow(functional.gelu(self.wide(own))))
        return result


class Reader(nn.Module):
    bucket: Tensor

    def __init__(self) -> None:
        super().__init__()
        hub = load_file(download("model.safetensors"))
        # Half the weights are in this table, so only the rows in use are widened.
        self.words = Pretrained(hub, "deberta.embeddings.word_embeddings").half()
        self.word_norm = Norm(hub, "deberta.embeddings.LayerNorm")
        self.distances = Pretrained(hub, "deberta.encoder.rel_embeddings")
        self.distance_norm = Norm(hub, "deberta.encoder.LayerNorm")
        self.register_buffer("bucket", bucket_of_each_distance())
        self.layers = nn.ModuleList(Layer(hub, number) for number in range(LAYERS))
        self.pooler, self.classifier = Dense(hub, "pooler.dense", RANK), Dense(hub, "classifier", 3)
        self.cited, self.deciding = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)
        for head in (self.cited, self.deciding):
            nn.init.zeros_(head.weight)

    def through(self, layers: range, states: Tensor) -> Tensor:
        buckets = self.bucket[LONGEST - states.shape[0] : LONGEST - 1 + states.shape[0]]
        embeddings = self.distance_norm(self.distances.weight)
        for number in layers:
            states = self.layers[number](states, embeddings, buckets)
        return states

    def frozen(self, ids: Tensor) -> Tensor:
        """What training leaves as it is."""
        return self.through(range(FROZEN), self.word_norm(self.words.weight[ids].float()))

    def adapted(self, states: Tensor, sentences: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: of the three verdicts, of this being the paper meant, and of each sentence being what decides.

        `sentences` has a row for each: its first token, and the one after its last.
        """
        states = self.through(range(FROZEN, LAYERS - 1), states)
        places = torch.arange(states.shape[0])
        within = ((places >= sentences[:, :1]) & (places < sentences[:, 1:])).float()
        deciding = self.deciding(within @ states / within.sum(1, keepdim=True))[:, 0]
        pooled = functional.gelu(self.pooler(self.through(range(LAYERS - 1, LAYERS), states)))
        return self.classifier(pooled)[0], self.cited(pooled)[0], deciding
