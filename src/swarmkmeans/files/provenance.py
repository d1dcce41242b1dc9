"""The platform and package versions behind a result; never a host, a user or a path."""

import platform
import re
from importlib import metadata
from pathlib import Path
from typing import Any

import joblib
from threadpoolctl import threadpool_info

from swarmkmeans.kernels.lanes import WIDTH

_POOL_FIELDS = ("internal_api", "version", "architecture", "num_threads")


def provenance() -> dict[str, Any]:
    """Python, OS, CPU, BLAS, threads and the version of each dependency, ready for JSON."""
    required = [line for line in metadata.requires("swarmkmeans") or [] if "extra ==" not in line]
    names = ["swarmkmeans", *(re.split(r"[^\w.-]", line)[0] for line in required)]
    blas = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    return {
        "python": platform.python_version(),
        "os": f"{platform.system()} {platform.machine()}",
        "cpu": _cpu_model(),
        "kernel_lanes": WIDTH,  # 32 with AVX-512, else 8; the two round differently
        "cores": joblib.cpu_count(),
        "blas": [{field: pool.get(field) for field in _POOL_FIELDS} for pool in blas],
        "threads": max((pool["num_threads"] for pool in blas), default=None),
        "packages": {name: metadata.version(name) for name in names},
    }


def _cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return model[1] if model else platform.processor() or platform.machine()
