"""Batched matrix products, bound to their buffers.

On AMD processors MKL leaves AVX-512 unused, and oneDNN is twice as fast. `torch.bmm` hands single
precision to oneDNN only under a setting of the whole process, which would change the rounding in
other threads. So large products call the function behind that setting directly.
"""

import ctypes
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

LARGE = 250_000  # The multiplications a member from which oneDNN repays its costlier calls.
# void at::native::mkldnn_matmul(const Tensor& left, right, out, float beta, float alpha)
SYMBOL = "_ZN2at6native13mkldnn_matmulERKNS_6TensorES3_S3_ff"


def find_onednn() -> Callable[..., object] | None:
    if not (torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()):
        return None
    return getattr(ctypes.CDLL(torch._C.__file__), SYMBOL, None)


_avx512 = torch.backends.cpu.get_cpu_capability() == "AVX512"
_amd = "AMD" in str(torch.cpu.get_capabilities().get("cpu_name"))
ONEDNN = find_onednn() if _amd and _avx512 else None


def product(left: Tensor, right: Tensor, out: Tensor) -> Callable[[], object]:
    """Return a call that writes each member's `left @ right` into `out`."""
    large, onednn = left[0].numel() * right.shape[2] >= LARGE, ONEDNN
    if not (onednn and large and out.is_cpu and out.dtype == torch.float32):
        return partial(torch.bmm, left, right, out=out)
    # A C++ tensor is one pointer. The call must keep alive the tensors that it points to.
    pointers = [ctypes.byref(ctypes.c_void_p(part._cdata)) for part in (left, right, out)]
    call = partial(onednn, *pointers, ctypes.c_float(0), ctypes.c_float(1))
    vars(call)["tensors"] = left, right, out
    return call
