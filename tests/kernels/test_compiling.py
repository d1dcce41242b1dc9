import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from numba.core.compiler_lock import global_compiler_lock

import swarmkmeans
from swarmkmeans.kernels.clock import now

FIT = """
import swarmkmeans
print(swarmkmeans.__file__, swarmkmeans.RestartKMeans(2).fit([[0], [1], [1e4], [1e4 + 1]]).inertia_)
"""


def test_a_fit_works_where_no_cache_folder_can_be_made(tmp_path):
    # Files in the folders' places stop root too, which permissions would not.
    package, home = tmp_path / "swarmkmeans", tmp_path / "home"
    source = Path(swarmkmeans.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "kernels" / "__pycache__").touch()
    home.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(home))

    command = [sys.executable, "-c", FIT]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | homes, text=True)

    assert output.strip() == f"{package / '__init__.py'} 1.0"
    assert not list(tmp_path.rglob("*.nbi"))


def test_the_clock_stands_still_while_numba_compiles():
    before, wall = now(), time.perf_counter()
    with global_compiler_lock, global_compiler_lock:
        time.sleep(0.3)
    time.sleep(0.05)

    assert 0.03 < now() - before < time.perf_counter() - wall - 0.25
