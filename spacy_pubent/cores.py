"""How much of the processor this process may use."""

import os


def usable_cores() -> int:
    """The cores that this process may use; on a cluster, fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1
