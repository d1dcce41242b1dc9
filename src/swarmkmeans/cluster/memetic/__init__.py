"""A population search whose moves act on whole centres."""

from swarmkmeans.cluster.memetic.estimator import MemeticKMeans

__all__ = ["MemeticKMeans"]
