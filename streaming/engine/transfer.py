"""Sending data to a device while it works. A plain `to` first waits for all that is queued."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def upload(tensor: Tensor, device: torch.device) -> Tensor:
    if tensor.device.type == "cpu" and device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def upload_indices(values: Sequence[int] | NDArray[np.intp], device: torch.device) -> Tensor:
    return upload(torch.from_numpy(np.asarray(values, np.int64)), device)
