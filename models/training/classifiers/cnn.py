"""The paper's 1-D convolutional network (its figure 2), as a scikit-learn classifier."""

import io
import warnings
from typing import Self

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from torch import nn
from torch.nn import functional

from ..common import OPSET, Reals

EPOCHS = 30
BATCH = 128
KERNEL = 3
POOL = 3


class Network(nn.Module):
    """Reads the principal components as a signal with one channel, and gives the logit of being cited."""

    def __init__(self) -> None:
        super().__init__()

        def convolution(inputs: int, outputs: int) -> nn.Module:
            return nn.Sequential(nn.Conv1d(inputs, outputs, KERNEL, padding=KERNEL // 2), nn.ReLU())

        self.convolutions = nn.Sequential(
            convolution(1, 64), convolution(64, 64), nn.MaxPool1d(POOL), convolution(64, 128), convolution(128, 128)
        )
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(128, 1))

    def forward(self, components: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.output(self.convolutions(components.unsqueeze(1)).mean(2))
        return logits


class Cnn(BaseEstimator):  # type: ignore[misc]
    def __init__(self, random_state: int) -> None:
        self.random_state = random_state

    def fit(self, components: Reals, cited: NDArray[np.int64]) -> Self:
        torch.manual_seed(self.random_state)
        inputs, targets = (torch.tensor(values, dtype=torch.float32) for values in (components, cited[:, None]))
        network = Network()
        optimiser = torch.optim.Adam(network.parameters())
        for _ in range(EPOCHS):
            for batch in torch.split(torch.randperm(len(inputs)), BATCH):
                optimiser.zero_grad()
                loss = functional.binary_cross_entropy_with_logits(network(inputs[batch]), targets[batch])
                torch.autograd.backward(loss)
                optimiser.step()
        self.probability_ = nn.Sequential(network, nn.Sigmoid()).eval()
        self.n_features_in_ = components.shape[1]
        return self

    @torch.no_grad()
    def predict_proba(self, components: Reals) -> Reals:
        batches = torch.split(torch.tensor(components, dtype=torch.float32), BATCH)
        cited = torch.cat([self.probability_(batch) for batch in batches]).numpy()
        return np.hstack([1 - cited, cited])

    def to_onnx(self) -> onnx.ModelProto:
        file = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self.probability_,
                (torch.zeros(1, self.n_features_in_),),
                file,  # type: ignore[arg-type]
                input_names=["components"],
                output_names=["probabilities"],
                dynamic_axes={"components": {0: "rows"}},
                opset_version=OPSET,
                dynamo=False,
            )
        return onnx.load_from_string(file.getvalue())
