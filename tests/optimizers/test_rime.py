from decimal import ROUND_HALF_UP, Decimal
from math import cos, pi, sqrt

import numpy as np
import pytest


def test_rime_follows_its_equations(sheet):
    N, T, D, lb, ub = sheet.N, sheet.T, sheet.D, sheet.lb, sheet.ub
    z = sheet.uniform()
    f = [sheet.f(agent) for agent in z]
    for t in range(1, T + 1):
        stair = int((Decimal(5 * t) / T).quantize(1, ROUND_HALF_UP))
        R = (2 * sheet.rng.random() - 1) * cos(10 * pi * t / T) * (1 - stair / 5)
        h, b, U = f / np.linalg.norm(f), sheet.b, sheet.rng.random((3, N, D))
        for i in range(N):
            new = z[i].copy()
            for j in range(D):
                if U[1, i, j] < sqrt(t / T):
                    new[j] = b[j] + R * (lb[j] + U[0, i, j] * (ub[j] - lb[j]))
                if U[2, i, j] < h[i]:
                    new[j] = b[j]
            if (value := sheet.f(sheet.clip(new))) < f[i]:
                z[i], f[i] = sheet.clip(new), value
    sheet.matches("rime")


@pytest.mark.parametrize(
    "options",
    [{}, {"greedy": True}, {"hard_rime": "growing"}, {"boundary": "clip"}, {"exponent": 2}],
    ids=str,
)
def test_article_rime_follows_its_equations(sheet, options):
    N, T, D, lb, ub = sheet.N, sheet.T, sheet.D, sheet.lb, sheet.ub
    z = sheet.uniform()
    f = [sheet.f(agent) for agent in z]
    for t in range(1, T + 1):
        q = (t / T) ** options.get("exponent", 0.5)
        u, U = sheet.rng.random((3, N)), sheet.rng.random((3, N, D))
        for i in range(N):
            if u[0, i] < (1 - q if "hard_rime" in options else 0.5):
                j, k = int(N * u[1, i]), int(N * u[2, i])
                new = sheet.b + U[0, i] * np.cos(pi * U[1, i]) * (1 - q) * (z[j] - z[k])
            else:
                new = sheet.b + q * (sheet.b - z[i])
            if "boundary" in options:
                new = sheet.clip(new)
            for d in range(D):
                if not lb[d] <= new[d] <= ub[d]:
                    new[d] = lb[d] + (ub[d] - lb[d]) * U[2, i, d]
            if (value := sheet.f(new)) < f[i] or "greedy" not in options:
                z[i], f[i] = new, value
    sheet.matches("rime-article", **options)
