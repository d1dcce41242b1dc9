"""MemeticKMeans beside its peers: small, line, budget, predict, bound and compiling.

Name some of these parts to run only those. Threads follow OMP_NUM_THREADS, equally for all.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial

import ckwrap
import numpy as np
from shapes import blobs, mnist, patches
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from timing import print_table, seconds, summary

from swarmkmeans import MemeticKMeans, lower_bound

RNG = np.random.default_rng(0)


def timed(job, *arguments):
    start = time.perf_counter()
    return job(*arguments), time.perf_counter() - start


def small():
    """Default fits against ten starts, and how soon their SSE is reached. Medians of 5 seeds."""
    digits = np.ascontiguousarray(load_digits().data)
    inputs = [
        ("Digits", digits, 10),
        ("Digits", digits, 50),
        ("Normal", RNG.normal(size=(1000, 20)), 30),
        ("Uniform", RNG.random((3000, 2)), 40),
        ("Uniform", RNG.random((5000, 8)), 20),
        ("Log-normal", RNG.lognormal(size=(2000, 5)), 20),
        ("Blobs", blobs(5000, 10, 15, 3), 15),
        ("Blobs", blobs(20_000, 3, 30, 1.5), 30),
        ("Patches", patches(5000).astype(float), 32),
        ("MNIST", mnist(2000), 20),
    ]
    rows, speeds, sooner = [], [], []
    for name, X, k in inputs:
        MemeticKMeans(k).fit(X)
        peer = [timed(KMeans(k, n_init=10, random_state=s).fit, X) for s in range(5)]
        target, its_time = np.median([(model.inertia_, t) for model, t in peer], axis=0)
        runs = []
        for seed in range(5):
            model, taken = timed(MemeticKMeans(k, random_state=seed).fit, X)
            met = model.history_["seconds"][model.history_["sse"] <= target * (1 + 1e-9)]
            labelling = timed(model.predict, X)[1]
            runs.append((model.inertia_, taken, min(met, default=np.inf) + labelling))
        sse, taken, reached = np.median(runs, axis=0)
        speeds.append(its_time / taken)
        sooner.append(its_time / reached)
        row = describe(name, X, k) | {"SSE": f"{sse / target - 1:+.2%}"}
        rows.append(row | race(taken, its_time) | {"Its SSE sooner": f"{sooner[-1]:.1f}×"})
    print_table(rows)
    summary("Speed against KMeans(n_init=10)", speeds)
    print(f"Its SSE in a tenth of its time: {sum(r >= 10 for r in sooner)} of {len(sooner)}")


def line():
    """One feature, against ckwrap."""
    rows = []
    for n, k in (1000, 5), (10_000, 8), (100_000, 16), (30_000, 256):
        X, model = RNG.lognormal(size=(n, 1)), MemeticKMeans(k)
        times = seconds(partial(model.fit, X)), seconds(partial(ckwrap.ckmeans, X[:, 0], k))
        gap = model.inertia_ / ckwrap.ckmeans(X[:, 0], k).withinss.sum() - 1
        rows.append(describe("Log-normal", X, k) | {"SSE": f"{gap:+.0e}"} | race(*times))
    print_table(rows)


def budget():
    """A fit's time, less one labelling, as a share of its time_budget."""
    rows, many = [], patches(200_000)
    for X, k in (many, 1024), (many[:30_000], 40), (RNG.random((300_000, 2)), 1000):
        for limit in 0.02, 0.1, 0.5:  # each budget may reach kernels that the others do not
            model = MemeticKMeans(k, time_budget=limit).fit(X)
        row, labelling = describe("", X, k), seconds(partial(model.predict, X))
        for limit in 0.02, 0.1, 0.5:
            taken = timed(MemeticKMeans(k, time_budget=limit).fit, X)[1]
            row[f"{limit} s"] = f"{(taken - labelling) / limit:.2f}"
        rows.append(row)
    print_table(rows)


def predict():
    """predict and transform against scikit-learn's, with the same centres."""
    rows = []
    for n, d, k in (100_000, 2, 15), (100_000, 50, 20), (30_000, 128, 1024), (20_000, 768, 256):
        for kind in np.float32, np.float64:
            X = blobs(n, d, k, 8).astype(kind)
            ours = MemeticKMeans(k, effort=0.1).fit(X[:5000])
            peer = KMeans(k, init=ours.cluster_centers_.astype(kind), max_iter=1).fit(X[:5000])
            row = describe(kind.__name__, X, k)
            for job in "predict", "transform":
                a, b = (seconds(partial(getattr(model, job), X), 0.15) for model in (ours, peer))
                row[job] = f"{1000 * a:.1f} ms, {b / a:.1f}×"
            rows.append(row)
    print_table(rows)


def bound():
    """The certified gap above 600 rows."""
    rows = []
    for name, X, k in ("Digits", load_digits().data, 5), ("Patches", patches(20_000), 4):
        lowest, taken = timed(lower_bound, X, k)
        gap = MemeticKMeans(k, random_state=0).fit(X).inertia_ / lowest - 1
        rows.append(describe(name, X, k) | {"Gap": f"{gap:.2%}", "Seconds": f"{taken:.0f}"})
    print_table(rows)


def compiling():
    """A whole process that makes one fit with an empty cache."""
    rows = []
    for n, d, k in (1000, 4, 5), (10_000, 64, 32), (30_000, 64, 128):
        fit = f"swarmkmeans.MemeticKMeans({k}).fit(numpy.random.rand({n}, {d}))"
        with tempfile.TemporaryDirectory() as empty:
            call = partial(subprocess.check_call, env=os.environ | {"NUMBA_CACHE_DIR": empty})
            taken = timed(call, [sys.executable, "-c", f"import numpy, swarmkmeans; {fit}"])[1]
        rows.append({"Data": f"{n:,} × {d}", "K": k, "Seconds": f"{taken:.1f}"})
    print_table(rows)


def describe(name, X, k):
    return {"Data": f"{name} {len(X):,} × {X.shape[1]}".strip(), "K": k}


def race(ours, theirs):
    times = {"Ours (ms)": f"{1000 * ours:.1f}", "Peer (ms)": f"{1000 * theirs:.1f}"}
    return times | {"Speed": f"{theirs / ours:.2f}×"}


if __name__ == "__main__":
    for part in small, line, budget, predict, bound, compiling:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(f"\n{part.__doc__}\n")
            part()
