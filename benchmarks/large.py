"""The WOA article's method at its size, 1,000,000 × 50 with K = 10, against KMeans(n_init=10).

Targets: no more time than KMeans, extra memory under 1.5 times the data, and linear growth.

    python benchmarks/large.py [ROWS ...]
"""

import sys

from memory import measure
from shapes import blobs
from sklearn.cluster import KMeans

from swarmkmeans import SwarmKMeans

K = 10
MODELS = {
    "WOA-K-means++": SwarmKMeans(K, "woa-article", "silhouette", random_state=0),
    "KMeans(n_init=10)": KMeans(K, n_init=10, random_state=0),
}


def main(sizes):
    for model in MODELS.values():
        model.fit(blobs(20_000, 50, K, 12.0))  # compile, and start the threads
    print(f"{'rows':>9}  {'method':18} {'seconds':>8} {'extra memory / data':>20} {'SSE':>13}")
    times = {name: [] for name in MODELS}
    for n in sizes:
        X = blobs(n, 50, K, 12.0)
        for name, model in MODELS.items():
            seconds, peak = measure(model.fit, X)
            times[name].append(seconds)
            print(
                f"{n:9,}  {name:18} {seconds:8.2f} {peak / X.nbytes:20.2f} {model.inertia_:13.7g}"
            )
    ours, theirs = times.values()
    print(f"At {sizes[-1]:,} rows KMeans takes {theirs[-1] / ours[-1]:.2f} times as long.")
    print(f"{sizes[-1] / sizes[0]:g} times the rows take {ours[-1] / ours[0]:.1f} times as long.")


if __name__ == "__main__":
    main([int(n) for n in sys.argv[1:]] or [100_000, 300_000, 1_000_000])
