"""Activations and their derivatives, written into buffers that are allocated once.

Tanh and Mish go through the sigmoid, whose CPU kernel is several times faster than theirs.
"""

from abc import ABC, abstractmethod

import torch
from torch import Tensor
from torch.nn import functional

from .layout import LEAK

aten = torch.ops.aten


class Activation(ABC):
    """`forward` turns `sums` into `units`; `backward` makes `delta`, `back` times the slope.

    Every rounded function reads or writes `units` or `spare`, which have a gap between members.
    Torch then splits each member alike between its vector and scalar kernels, so a member's
    result does not depend on its place in the stack.
    """

    def __init__(
        self, sums: Tensor, delta: Tensor, units: Tensor, spare: Tensor, back: Tensor
    ) -> None:
        self.sums, self.delta, self.units, self.spare, self.back = sums, delta, units, spare, back
        self.one, self.minus_one = sums.new_ones(()), -sums.new_ones(())

    @abstractmethod
    def forward(self) -> None: ...

    def backward(self) -> None:
        """By default `forward` has left the slope in `spare`."""
        torch.mul(self.back, self.spare, out=self.delta)


class Relu(Activation):
    def forward(self) -> None:
        torch.clamp_min(self.sums, 0, out=self.units)

    def backward(self) -> None:
        aten.threshold_backward.grad_input(self.back, self.sums, 0, grad_input=self.delta)


class LeakyRelu(Activation):
    def forward(self) -> None:
        aten.leaky_relu.out(self.sums, LEAK, out=self.units)

    def backward(self) -> None:
        back, delta = self.back, self.delta
        aten.leaky_relu_backward.grad_input(back, self.sums, LEAK, False, grad_input=delta)


class Sigmoid(Activation):
    def forward(self) -> None:
        torch.sigmoid(self.sums, out=self.units)

    def backward(self) -> None:
        aten.sigmoid_backward.grad_input(self.back, self.units, grad_input=self.delta)


class Tanh(Activation):
    def forward(self) -> None:
        torch.sigmoid(self.sums.add_(self.sums), out=self.units)
        torch.add(self.minus_one, self.units, alpha=2, out=self.units)

    def backward(self) -> None:
        aten.tanh_backward.grad_input(self.back, self.units, grad_input=self.delta)


class LogSigmoid(Activation):
    def forward(self) -> None:
        self.units.copy_(functional.logsigmoid(self.sums))
        torch.sigmoid(self.sums.neg_(), out=self.spare)


class Elu(Activation):
    def forward(self) -> None:
        torch.clamp_max(self.sums, 0, out=self.spare).exp_()
        torch.maximum(self.sums, self.spare - self.one, out=self.units)


class Mish(Activation):
    """With s = sigmoid(z), the gate tanh(softplus z) is 2 / (1 + (1 - s)²) - 1."""

    def forward(self) -> None:
        sums, units, spare = self.sums, self.units, self.spare
        torch.sub(self.one, torch.sigmoid(sums, out=spare), out=units)
        torch.addcmul(self.one, units, units, out=units).reciprocal_()
        gate = torch.add(self.minus_one, units, alpha=2, out=self.delta)  # Free until `backward`.
        torch.mul(sums, gate, out=units)
        torch.addcmul(gate, spare, sums.addcmul_(units, gate, value=-1), out=spare)


BY_NAME: dict[str, type[Activation]] = {
    "leaky_relu": LeakyRelu,
    "sigmoid": Sigmoid,
    "tanh": Tanh,
    "relu": Relu,
    "log_sigmoid": LogSigmoid,
    "elu": Elu,
    "mish": Mish,
}
