"""The bias and the activation of a product."""

from typing import NamedTuple

from ._native import CONSTANTS
from ._view import Shape, View

ACTIVATIONS = {None: "NO_ACTIVATION", "relu": "RELU", "gelu": "GELU"}


class Epilogue(NamedTuple):
    """`bias` has one element for each row or for each column of the product."""

    activation: str | None
    bias: View | None = None
    is_per_row: bool = False

    @property
    def arguments(self) -> tuple[int | None, ...]:
        """The last arguments of a fused product in C."""
        activation = CONSTANTS[ACTIVATIONS[self.activation]]
        if self.bias is None:
            return CONSTANTS["NO_BIAS"], None, 0, 0, activation
        kind = "BIAS_PER_ROW" if self.is_per_row else "BIAS_PER_COLUMN"
        return CONSTANTS[kind], *self.bias.vector, activation


def require_activation(activation: object) -> None:
    if activation not in tuple(ACTIVATIONS):
        raise ValueError(f'`activation` is {activation!r}, but it must be "relu", "gelu" or None')


def varying_axis(bias: Shape, result: Shape, matrix_ndim: int) -> int:
    """The axis of the result along which the bias changes, counted from the end. The last
    `matrix_ndim` axes of the result are those of one product."""
    axes = [axis for axis in range(-len(bias), 0) if bias[axis] != 1]
    fits = all(-axis <= matrix_ndim and bias[axis] == result[axis] for axis in axes)
    if len(bias) > len(result) or len(axes) > 1 or not fits:
        raise ValueError(
            f"`bias` has the shape {bias}, but the result has {result}\n"
            "  help: for an m x n product, give it the shape (n,), (m, 1) or ()"
        )
    return axes[0] if axes else -1
