"""Final values of our optimizers and mealpy's on shifted test functions, over 30 seeds.

    python benchmarks/optimizer_quality.py

Each pair spends the same evaluations, about 900, in 5 dimensions. A difference is called real
when Mann-Whitney's test, Bonferroni-corrected, is below 0.05. docs/methods.md gives the causes.
"""

import numpy as np
from mealpy_peers import PEERS, solve
from scipy.stats import mannwhitneyu

from swarmkmeans import minimize

SEEDS = range(30)
SHIFT = np.array([2.3, -1.1, 0.7, -3.2, 1.9])  # away from the origin, which some rules favour
LB, UB = np.full(5, -5.0), np.full(5, 5.0)


def sphere(X):
    return ((X - SHIFT) ** 2).sum(axis=-1)


def rastrigin(X):
    return sphere(X) + (10 - 10 * np.cos(2 * np.pi * (X - SHIFT))).sum(axis=-1)


def main():
    functions = (sphere, rastrigin)
    print(f"{'median of':22}{'ours':>10}{'mealpy':>10}{'p':>9}  lower")
    for name, (_, cost) in PEERS.items():
        for function in functions:
            _, theirs, spent = zip(
                *(solve(name, function, LB, UB, 30 // cost, seed) for seed in SEEDS), strict=True
            )
            box = np.column_stack([LB, UB])
            ours = [minimize(function, box, name, spent[seed], seed).value for seed in SEEDS]
            p = min(1, mannwhitneyu(ours, theirs).pvalue * len(PEERS) * len(functions))
            a, b = np.median(ours), np.median(theirs)
            lower = "neither" if p >= 0.05 else "ours" if a < b else "mealpy"
            print(f"{name:11}{function.__name__:11}{a:10.3g}{b:10.3g}{p:9.1g}  {lower}")


if __name__ == "__main__":
    main()
