"""Peak memory of one call."""

import time
import tracemalloc


def measure(job, *args):
    """Seconds, and the peak bytes allocated through Python, NumPy and numba.

    Tracing slows down jobs made of many small allocations; time those with `timing.seconds`.
    """
    tracemalloc.start()
    start = time.perf_counter()
    job(*args)
    seconds = time.perf_counter() - start
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak
