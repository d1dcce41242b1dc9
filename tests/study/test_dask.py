import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from swarmkmeans import SwarmKMeans
from swarmkmeans.study import cached_map, datasets, fingerprint, run_trials
from swarmkmeans.study.parallel import check_scheduler

distributed = pytest.importorskip("distributed")

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two worker processes, each with a folder and a cache of its own."""
    options = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=0, **options) as scheduler:
        address, workers = scheduler.scheduler_address, {}
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", f"--host={LOOPBACK}"]
        command += [f"--dashboard-address={LOOPBACK}:0"]
        try:
            for _ in range(2):
                home = tmp_path_factory.mktemp("worker")
                environment = os.environ | {"SWARMKMEANS_CACHE": str(home / "cache")}
                workers[home] = subprocess.Popen(command, cwd=home, env=environment)
            scheduler.wait_for_workers(2, timeout=120)
            yield address, workers, scheduler.scheduler
        finally:
            for worker in workers.values():
                worker.kill()
                worker.wait()


def slowly(model, data):
    time.sleep(0.01)
    return {"worker": os.getpid()}


def test_a_cluster_gives_identical_results_even_if_a_worker_is_killed(
    cluster, computed, own_optimizer, monkeypatch, tmp_path
):
    address, workers, _ = cluster
    iris, methods = datasets.iris(), {"mine": SwarmKMeans(optimizer=own_optimizer())}
    local = run_trials(iris, methods, 250)
    monkeypatch.setenv("SWARMKMEANS_SCHEDULER", address)

    # Both workers have started up by the end of this.
    whole = run_trials(iris, methods, 50, measure=slowly)
    computed()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run_trials, iris, methods, 250, measure=slowly)
        while not running.done() and (tmp_path / "progress").read_text().count("\n") < 2:
            time.sleep(0.02)
        assert not running.done()
        next(iter(workers.values())).kill()
        remote = running.result(timeout=120)

    assert whole.worker.nunique() == 2
    assert os.getpid() not in set(remote.worker)
    assert not any((home / "cache").exists() for home in workers)
    pd.testing.assert_frame_equal(
        remote.drop(columns=["seconds", "worker"]), local.drop(columns="seconds"), check_exact=True
    )


def test_a_worker_with_other_code_is_refused(cluster, computed, monkeypatch):
    monkeypatch.setenv("SWARMKMEANS_SCHEDULER", cluster[0])
    assert cached_map(np.sum, [(np.ones(5000),)]) == [5000]

    monkeypatch.setattr(fingerprint, "WHOLE", "edited on the driver")
    with pytest.raises(RuntimeError, match="same environment"):
        cached_map(abs, [(-1,)])


def test_a_task_that_kills_its_worker_is_an_error_and_no_endless_wait(
    cluster, computed, monkeypatch
):
    address, _, scheduler = cluster
    monkeypatch.setenv("SWARMKMEANS_SCHEDULER", address)
    monkeypatch.setattr(scheduler, "allowed_failures", 0)
    with pytest.raises(distributed.KilledWorker):
        cached_map(os._exit, [(1,)])


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler_is_a_clear_error(listens, monkeypatch):
    monkeypatch.setattr("swarmkmeans.study.parallel.CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind((LOOPBACK, 0))
        if listens:
            silent.listen()
        address = f"tcp://{LOOPBACK}:{silent.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"No Dask scheduler answers at {address}"):
            check_scheduler(address)
