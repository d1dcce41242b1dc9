"""Group rows by the cell of a grid, in one pass."""

import numpy as np
from numpy import ndarray

from .compiled import kernel

_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / golden ratio, the usual multiplicative hash


@kernel
def grid_cells(X: ndarray, origin: ndarray, side: float, most: int) -> tuple[ndarray, int]:
    """Number each row's cell, and count the cells; with `side` 0, equal rows share one.

    Stops as soon as the count passes `most`. Cells are told apart by a 64-bit hash.
    """
    bits = 4
    while 1 << bits < 2 * most:
        bits += 1
    slots, keys = np.zeros(1 << bits, np.int32), np.empty(most + 2, np.uint64)
    cells, count, half = np.empty(len(X), np.int32), 0, np.uint64(32)
    for i in range(len(X)):
        key = np.uint64(0)
        for j in range(X.shape[1]):
            value = np.floor((X[i, j] - origin[j]) * (1 / side)) if side else X[i, j]
            word = np.float64(value + 0.0).view(np.uint64)  # + 0.0 turns -0.0 into 0.0
            word = ((word ^ (word >> half)) + np.uint64(j + 1) * _ODD) * _ODD
            word = (word ^ (word >> half)) * _ODD
            key += word ^ (word >> half)
        slot = np.intp(key >> np.uint64(64 - bits))
        while slots[slot] and keys[slots[slot]] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            count += 1
            slots[slot], keys[count] = count, key
            if count > most:
                break
        cells[i] = slots[slot] - 1
    return cells, count
