"""How many times faster a SwarmKMeans fit is than mealpy with a cdist objective.

    python benchmarks/fits.py [OPTIMIZER ...]

Both sides spend the same evaluations and end with Lloyd (scikit-learn's, after mealpy). Large
shapes get a short search, and Lloyd's cap shrinks with it, to one step per 30 evaluations, so that
the two stages keep the proportions of a default fit. Variants race their original's counterpart.
"""

import sys
import time
import warnings
from collections import defaultdict
from functools import partial

import numpy as np
from mealpy_peers import PEERS, solve
from scipy.spatial.distance import cdist
from shapes import SHAPES
from sklearn.cluster import KMeans
from timing import seconds, summary

from swarmkmeans import SwarmKMeans, optimizer_names

WORK = 1e9  # per search, in rows × centres × (features + 4)


def mealpy_fit(peer, X, K, n_iter):
    """Return the evaluations spent and the seconds taken."""

    def sse(z):
        return cdist(X, z.reshape(K, -1), "sqeuclidean").min(axis=1).sum()

    start = time.perf_counter()
    best, _, n_evals = solve(peer, sse, np.tile(X.min(0), K), np.tile(X.max(0), K), n_iter, 0)
    KMeans(K, init=best.reshape(K, -1), n_init=1, max_iter=n_evals // 30, tol=0).fit(X)
    return n_evals, time.perf_counter() - start


def main(names):
    ratios = defaultdict(list)
    peers = {name: peer for name in names if (peer := name.split("-")[0]) in PEERS}
    iris = next(iter(SHAPES.values()))[0]()
    mealpy_fit("pso", iris, 3, 1)  # warm
    for shape, (make_X, K) in SHAPES.items():
        X = make_X()
        affordable = max(3, WORK / (len(X) * K * (X.shape[1] + 4)) / 30)  # sweeps of 30 agents
        theirs = {
            peer: mealpy_fit(peer, X, K, int(np.clip(affordable / PEERS[peer][1], 1, 100)))
            for peer in sorted(set(peers.values()))
        }
        print(f"{shape}, K = {K}")
        for name, peer in peers.items():
            n_evals, slow = theirs[peer]
            model = SwarmKMeans(K, name, max_evals=n_evals, max_iter=n_evals // 30, random_state=0)
            fast = seconds(partial(model.fit, X), at_least=0.1)
            ratios[name].append(slow / fast)
            print(f"  {name:18}{n_evals:5} evals {slow:7.3f} s {fast:8.4f} s {slow / fast:6.1f}×")
    for name, values in ratios.items():
        summary(name, values)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the short runs do not converge, and say so
    main(sys.argv[1:] or optimizer_names())
