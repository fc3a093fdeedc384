"""Batched matrix products, bound to their buffers."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

# On AMD processors MKL leaves AVX-512 unused, and oneDNN does not. Its calls cost more, so it wins
# only from this many multiplications a member.
LARGE = 1_500_000
PREFER_ONEDNN = (
    torch.backends.mkl.is_available()
    and torch.backends.mkldnn.is_available()
    and torch.backends.cpu.get_cpu_capability() == "AVX512"
    and "AMD" in str(torch.cpu.get_capabilities().get("cpu_name"))
)


def product(left: Tensor, right: Tensor, out: Tensor) -> Callable[[], object]:
    """Return a call that writes each member's `left @ right` into `out`."""
    large = left[0].numel() * right.shape[2] >= LARGE
    if not (PREFER_ONEDNN and large and out.is_cpu and out.dtype == torch.float32):
        return partial(torch.bmm, left, right, out=out)
    if left.stride(2) != 1:  # oneDNN would copy it.
        left, right, out = right.mT, left.mT, out.mT
    members = list(zip(left, right.mT, out, strict=True))

    def multiply() -> None:
        for rows, columns, result in members:
            result.copy_(torch.ops.mkldnn._linear_pointwise(rows, columns, None, "none", [], ""))

    return multiply
