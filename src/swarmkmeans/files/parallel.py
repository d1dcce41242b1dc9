"""Share a long table's columns among threads. Arrow and NumPy let go of the interpreter."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from swarmkmeans.kernels.threads import Item, Result, n_threads

LONG = 20_000  # rows; on fewer, threads only get in each other's way


def each(function: Callable[[Item], Result], items: Iterable[Item], n_rows: int) -> list[Result]:
    """[function(item) for item in items]. Of several errors, the first item's is raised."""
    if n_rows < LONG:
        return list(map(function, items))
    with ThreadPoolExecutor(n_threads()) as pool:
        return list(pool.map(function, items))
