"""How many cores this process may use."""

import os

from loky import cpu_count


def allotted_cores() -> int:
    """Respects CPU affinity, container quotas, LOKY_MAX_CPU_COUNT and a Slurm allocation."""
    cores = int(cpu_count())
    return min(cores, int(os.environ.get("SLURM_CPUS_PER_TASK", cores)))
