"""The commands' speed, from a new process to the last file written. Unix only.

    python benchmarks/commands.py [ROWS]

The large table has ROWS rows (1,000,000, about 450 MB on disk) of 50 features, once whole and
once with 5% of its cells empty. The peer is pandas.read_csv plus KMeans, timed without
imports and writing nothing; for the gaps it also fills in each column's mean. It takes about
three minutes, and prints a Markdown table.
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
table = table.fillna(table.mean()) if "gaps" in sys.argv[1] else table
{job}
print(time.perf_counter() - start)
"""
CLUSTERING = f"sklearn.cluster.KMeans({K}, n_init=10, random_state=0).fit(table)"
PREDICTING = f"sklearn.cluster.KMeans({K}, random_state=0).fit(table[:100]).predict(table)"


def write_blobs(path, n_rows, n_features, share_missing=0.0):
    """In blocks, since a child's peak memory counts what this process holds."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(K, n_features))
    schema = pa.schema([(f"f{j}", pa.float64()) for j in range(n_features)])
    with pyarrow.csv.CSVWriter(path, schema) as writer:
        for start in range(0, n_rows, BLOCK):
            size = min(BLOCK, n_rows - start)
            X = centres[rng.integers(K, size=size)] + rng.normal(size=(size, n_features))
            gaps = rng.random(X.shape) < share_missing
            columns = [pa.array(x.round(6), mask=gap) for x, gap in zip(X.T, gaps.T, strict=True)]
            writer.write(pa.table(columns, schema=schema))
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
    return median([run(*arguments)[0] for _ in range(3)][1:])


def peer_seconds(job, file):
    return float(subprocess.check_output([sys.executable, "-c", PEER.format(job=job), file]))


def report(job, ours, memory, peer):
    print(f"| {job} | {ours:.1f} s | {peer:.1f} s | {peer / ours:.1f}× | {memory:.1f} GB |")


def main(n_rows):
    print("| Command | Ours | Peer | Speed | Peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out = ["--out", folder / "out", "--force"]
        assigned, raced = (["--out", folder / name, "--force"] for name in ("assigned", "raced"))
        small = write_blobs(folder / "small.csv", 1000, 10)
        for job, arguments in {
            "`--help`": ["--help"],
            "`cluster -k 10`, 1,000 × 10": ["cluster", small, "-k", K, *out],
            "`cluster`, scanning K, 1,000 × 10": ["cluster", small, *out],
            "`predict`, 1,000 × 10": ["predict", folder / "out", small, *assigned],
        }.items():
            print(f"| {job} | {warm(*arguments):.1f} s | | | |", flush=True)
        os.environ["SWARMKMEANS_CACHE"] = str(folder / "cache")
        for job in "from an empty cache", "again":
            seconds = run("compare", small, "-k", K, *raced)[0]
            print(f"| `compare -k 10`, 1,000 × 10, {job} | {seconds:.0f} s | | | |", flush=True)

        for file, share in [("whole.csv", 0.0), ("gaps.csv", 0.05)]:
            large = write_blobs(folder / file, n_rows, 50, share)
            ours, memory = run("cluster", large, "-k", K, *out)
            peer = peer_seconds(CLUSTERING, large)
            size = f"{n_rows:,} × 50, {share:.0%} of cells missing"
            report(f"`cluster -k 10`, {size}", ours, memory, peer)
            ours, memory = run("predict", folder / "out", large, *assigned)
            report(f"`predict`, {size}", ours, memory, peer_seconds(PREDICTING, large))
            large.unlink()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
