"""How every peer is timed."""

import time
from collections.abc import Callable


def seconds_for(work: Callable[[], object], repeats: int) -> float:
    """The best of several runs, after one that warms the caches and compiles."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times[1:])
