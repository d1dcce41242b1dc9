"""MemeticKMeans at its default settings against KMeans(n_init=10) on three large inputs."""

import sys

import numpy as np
from memory import measure
from optima import run
from shapes import blobs, mnist
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image

from swarmkmeans import MemeticKMeans

INPUTS = {
    "blobs 1,000,000 × 50": (lambda: blobs(1_000_000, 50, 20, 15.0), 20),
    "MNIST 10,000 × 784": (mnist, 50),
    "china.jpg 273,280 × 3": (lambda: load_sample_image("china.jpg").reshape(-1, 3) / 255, 64),
}

if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 5)
    for name, (make, k) in INPUTS.items():
        X = make()
        MemeticKMeans(k, effort=0.01).fit(X)  # warm up
        ours = np.median([run(MemeticKMeans(k, random_state=s), X) for s in seeds], axis=0)
        peer = np.median([run(KMeans(k, n_init=10, random_state=s), X) for s in seeds], axis=0)
        _, peak = measure(MemeticKMeans(k, random_state=0).fit, X)
        print(
            f"{name}, K = {k}: SSE {100 * (ours[0] / peer[0] - 1):+.5f}%, {ours[1]:.2f} s "
            f"against {peer[1]:.2f} s, extra memory {peak / X.nbytes:.2f} × the data"
        )
