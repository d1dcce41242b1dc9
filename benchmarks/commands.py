"""The commands' speed, from a new process to the last file written. Unix only.

    python benchmarks/commands.py [ROWS]

The large table has ROWS rows (1,000,000, about 1 GB on disk) of 50 features. Its peer is
pandas.read_csv plus KMeans(n_init=10), timed without imports and writing nothing.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.csv

K = 10
BLOCK = 20_000
COMMAND = [sys.executable, "-c", "from swarmkmeans.cli import main; main()"]
PEER = """
import sys, time, pandas, sklearn.cluster
start = time.perf_counter()
table = pandas.read_csv(sys.argv[1])
sklearn.cluster.KMeans(int(sys.argv[2]), n_init=10, random_state=0).fit(table)
print(time.perf_counter() - start)
"""


def write_blobs(path, n_rows, n_features):
    """In blocks, since a child's peak memory counts what this process holds."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(K, n_features))
    schema = pa.schema([(f"f{j}", pa.float64()) for j in range(n_features)])
    with pyarrow.csv.CSVWriter(path, schema) as writer:
        for start in range(0, n_rows, BLOCK):
            size = min(BLOCK, n_rows - start)
            X = centres[rng.integers(K, size=size)] + rng.normal(size=(size, n_features))
            writer.write(pa.table(list(X.T), schema=schema))
    return path


def run(*arguments):
    """Seconds, and peak memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"swarmkmeans {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (
        1e9 if sys.platform == "darwin" else 976_563
    )


def warm(*arguments):
    return median([run(*arguments)[0] for _ in range(4)][1:])


def show(job, value, target, unit):
    print(
        f"{job:48}{value:7.2f} {unit:3}target {target:g}: {'met' if value <= target else 'MISSED'}"
    )


def main(n_rows):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out = ["--out", folder / "out", "--force"]
        show("--help", warm("--help"), 0.5, "s")
        small = write_blobs(folder / "small.csv", 1000, 10)
        show("cluster 1,000 x 10, with -k", warm("cluster", small, "-k", K, *out), 5, "s")
        show("cluster 1,000 x 10, scanning K", warm("cluster", small, *out), 5, "s")

        large = write_blobs(folder / "large.csv", n_rows, 50)
        ours, memory = run("cluster", large, "-k", K, *out)
        peer = float(subprocess.check_output([sys.executable, "-c", PEER, large, str(K)]))
        show(f"cluster {n_rows:,} x 50: {ours:.1f} s / peer's {peer:.1f} s", ours / peer, 2, "x")
        show(f"cluster {n_rows:,} x 50: peak memory", memory, 4, "GB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
