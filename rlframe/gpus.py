"""Which NVIDIA GPUs this process may use. Imports no torch."""

import os
import shutil
import subprocess


def allotted_gpus() -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them."""
    if not shutil.which("nvidia-smi"):
        return []
    listed = subprocess.run(
        ["nvidia-smi", "--query-gpu=index", "--format=csv,noheader"], capture_output=True, text=True
    )
    present = [] if listed.returncode else listed.stdout.split()
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(present))
    return [name for name in chosen.split(",") if present and name not in ("", "-1")]
