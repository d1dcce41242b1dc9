"""Swarm-started K-means put to the test, and a memetic K-means that finds the optimum."""

import lazy_loader

# Names load on first use, so that `swarmkmeans --help` does not wait for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
