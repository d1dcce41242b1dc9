"""Run swarmkmeans with nothing but Python 3.11 or later.

    python run.py study --quick    any swarmkmeans command, here a short run of the study
    python run.py test             every check that the project has
    python run.py lab              JupyterLab

The first call installs the versions of requirements.lock into .venv.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")

CHECKS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", "-q", "--tb=short", "-n", "auto", "--maxprocesses", "4", "-m", "not installed"],
    ["pytest", "-q", "--tb=short", "-m", "installed"],
]


def install():
    """Bring .venv up to date, unless it was made here from these very files."""
    files = [(ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([bytes(ROOT), *files])).hexdigest()
    stamp = VENV / f"installed-{wanted[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing the locked packages into .venv; this happens once.", file=sys.stderr)
    for stale in VENV.glob("installed-*"):
        stale.unlink()
    if not PYTHON.exists():
        venv.create(VENV, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    for step in (
        [PYTHON, "-m", "ensurepip"],
        [*pip, "--requirement", "requirements.lock"],
        [*pip, "--no-build-isolation", "--editable", "."],
    ):
        if subprocess.call(step, cwd=ROOT, stdout=subprocess.DEVNULL):
            sys.exit("Error: the installation failed, for the reason given above.")
    stamp.touch()


def test():
    """Run every check, also after one has failed."""
    failed = []
    for tool, *arguments in CHECKS:
        print("==", tool, *arguments, flush=True)
        if subprocess.call([SCRIPTS / tool, *arguments], cwd=ROOT):
            failed.append(" ".join([tool, *arguments]))
    if failed:
        sys.exit("Failed: " + "; ".join(failed))


def hand_over(tool, arguments):
    """Become the tool where the system allows it, so that signals reach it."""
    command = [str(SCRIPTS / tool), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Error: swarmkmeans needs Python 3.11 or later.")
    if not arguments:
        sys.exit(__doc__)
    install()
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    if arguments == ["test"]:
        test()
    elif arguments[0] == "test":
        hand_over("pytest", arguments[1:])
    elif arguments[0] == "lab":
        hand_over("jupyter-lab", arguments[1:])
    else:
        hand_over("swarmkmeans", arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
