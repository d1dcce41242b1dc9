"""The kernels beside their peers. Threads follow OMP_NUM_THREADS, equally for all."""

from functools import partial

import faiss
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from shapes import SHAPES
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from timing import seconds, summary

from swarmkmeans.kernels.lloyd import lloyd
from swarmkmeans.kernels.rows import Rows
from swarmkmeans.kernels.seeding import kmeans_plusplus
from swarmkmeans.kernels.silhouette import Silhouette
from swarmkmeans.kernels.sse import population_sse


def faiss_lloyd(X, start, n_iter):
    """faiss computes in float32; it is given the number of steps that convergence takes."""
    model = faiss.Kmeans(
        X.shape[1],
        len(start),
        niter=n_iter,
        max_points_per_centroid=len(X),
        min_points_per_centroid=1,
    )
    model.train(X, init_centroids=start)
    return model.assign(X)


def compare(X, k, matmul_rate):
    rows, rng = Rows(X), np.random.default_rng(0)
    population = np.array([kmeans_plusplus(rows, k, rng) for _ in range(30)])
    rate = 2 * X.size * 30 * k / seconds(lambda: population_sse(rows, population))

    sample = rows.subsample(2000, rng)
    on_sample = np.array([kmeans_plusplus(sample, k, rng) for _ in range(30)])
    labels = cdist(sample.X, on_sample[0]).argmin(axis=1)
    peer_silhouette = seconds(lambda: silhouette_score(sample.X, labels))
    silhouette = seconds(partial(Silhouette(sample), on_sample)) / 30

    start = population[0]
    ours = seconds(lambda: lloyd(Rows(X), start, 1000))
    sklearn = min(
        seconds(partial(KMeans(k, init=start, tol=0, max_iter=1000, algorithm=name).fit, X))
        for name in ("lloyd", "elkan")
    )
    n_iter = lloyd(rows, start, 1000).n_iter
    by_faiss = seconds(partial(faiss_lloyd, np.float32(X), np.float32(start), n_iter))
    return {
        "SSE / matmul rate": rate / matmul_rate,
        "silhouette ×": peer_silhouette / silhouette,
        "Lloyd steps": n_iter,
        "Lloyd ms": 1000 * ours,
        "× scikit-learn": sklearn / ours,
        "× fastest": min(sklearn, by_faiss) / ours,
    }


if __name__ == "__main__":
    A = np.random.default_rng(0).random((2000, 2000))
    B = A.copy()
    matmul_rate = 2 * 2000**3 / seconds(lambda: A @ B, 1)
    print(f"float64 matrix product: {matmul_rate / 1e9:.0f} GFLOP/s")
    table = pd.DataFrame(
        {name: compare(make(), k, matmul_rate) for name, (make, k) in SHAPES.items()}
    )
    print(table.T.round(2).to_string())
    for name in ("silhouette ×", "× scikit-learn", "× fastest"):
        summary(name, table.loc[name])
