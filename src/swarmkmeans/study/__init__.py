"""What the notebooks call: data sets, cached trials, statistics, verdicts, tables and plots."""

import lazy_loader

# Names load on first use, so that a worker process imports no plotting library.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
