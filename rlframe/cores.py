"""How many cores, and how much memory, this process may use."""

import os
from pathlib import Path

import psutil
from loky import cpu_count


def allotted_cores() -> int:
    """Respects CPU affinity, container quotas, LOKY_MAX_CPU_COUNT and a Slurm allocation."""
    cores = int(cpu_count())
    return min(cores, int(os.environ.get("SLURM_CPUS_PER_TASK", cores)))


def allotted_memory() -> int:
    """Bytes still free, within a container's limit and a Slurm allocation."""
    limits = [int(os.environ.get("SLURM_MEM_PER_NODE", 0)) * 2**20]
    container = Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (limit := container.read_text().strip()).isdigit():
        limits.append(int(limit))
    used = psutil.Process().memory_info().rss
    return int(min([psutil.virtual_memory().available, *(each - used for each in limits if each)]))
