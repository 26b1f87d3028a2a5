"""How many cores this process may use."""

from loky import cpu_count


def allotted_cores() -> int:
    """Respects CPU affinity (Slurm, taskset), container quotas and LOKY_MAX_CPU_COUNT."""
    return int(cpu_count())
