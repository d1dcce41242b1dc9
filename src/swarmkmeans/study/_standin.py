from typing import Any

try:
    from swarmkmeans.cluster.memetic import MemeticKMeans
except ImportError:
    from swarmkmeans.cluster.restarts import RestartKMeans

    def MemeticKMeans(n_clusters: int = 8, max_passes: Any = None, **k: Any) -> Any:  # type: ignore
        return RestartKMeans(
            n_clusters, init="greedy-k-means++", max_passes=(max_passes or 200) / 2, **k
        )
