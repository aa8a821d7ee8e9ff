"""Select the torch device and precision."""

import torch

CPU = torch.device("cpu")


def select_device() -> torch.device:
    """Return the CUDA device if one is available, or else the CPU."""
    return torch.device("cuda") if torch.cuda.is_available() else CPU


def has_bfloat16() -> bool:
    """Return whether the CPU supports bfloat16 natively. Emulating it is many times slower than float32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def make_autocast(device: torch.device) -> torch.autocast:
    """Return an autocast context for `device`: float16 on CUDA, and bfloat16 on a CPU that supports it."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.float16)
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())
