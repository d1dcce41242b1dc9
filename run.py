"""Run swarmkmeans with nothing but Python 3.11 or later.

    python run.py study --quick    any swarmkmeans command, here a short run of the study
    python run.py test             every check that the project has
    python run.py lab              JupyterLab

The first call installs the versions of requirements.lock into .venv.
"""

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
# Without a wheel pip would try to compile, and fail minutes later with a compiler's error.
PIP = ["pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:"]

CHECKS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", "-q", "--tb=short", "-n", "auto", "--maxprocesses", "4", "-m", "not installed"],
    ["pytest", "-q", "--tb=short", "-n", "2", "--dist", "loadfile", "-m", "installed"],
]


def install():
    """Bring .venv up to date, unless it was made here from these very files."""
    files = [(ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([bytes(ROOT), *files])).hexdigest()
    stamp = VENV / f"installed-{wanted[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    packages = requirements(sysconfig.get_platform(), platform.machine(), sys.version_info)
    print("Installing the packages into .venv; this happens once.", file=sys.stderr)
    for stale in [*VENV.glob("installed-*"), *links_to_the_project()]:
        stale.unlink()
    if not PYTHON.exists():
        venv.create(VENV, symlinks=os.name != "nt")
    optional = [line for line in packages if line.startswith("minionpy")]
    if not (
        succeeds("ensurepip")
        and succeeds(*PIP, "--no-compile", *(line for line in packages if line not in optional))
        and succeeds(*PIP, "--no-deps", "--no-build-isolation", "--editable", ".")
    ):
        sys.exit("Error: the installation failed, for the reason given above.")
    # Python 3.11 reads these files in the locale's encoding, and dies of a Chinese folder name.
    for link in links_to_the_project():
        link.write_text(os.path.relpath(ROOT / "src", link.parent), encoding="ascii")
    if not succeeds(*PIP, "--no-deps", *optional):
        print("minionpy was not installed. All but the CEC functions works.", file=sys.stderr)
    # Python's bytecode, on all cores; pip would use only one.
    command = [PYTHON, "-Wignore", "-m", "compileall", "-qq", "-j", "0", site_packages()]
    subprocess.call(command)
    stamp.touch()


def requirements(system, machine, version):
    """What to ask pip for. Where that cannot work, say at once what to do instead."""
    if system == "win-arm64":
        sys.exit(
            "Error: some packages are not built for Python on ARM. Install Python's "
            '"Windows installer (64-bit)", which Windows on ARM runs too, and use that.'
        )
    if system == "win32":
        sys.exit("Error: this Python is 32-bit. Install and use a 64-bit one.")
    if not (system.startswith("macosx") and machine == "x86_64"):
        return ["--no-deps", *(ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines()]
    # The locked versions are no longer built for Intel Macs, so pip chooses the last that were.
    if version >= (3, 14):
        sys.exit("Error: on an Intel Mac, numba needs Python 3.11, 3.12 or 3.13. Use one of them.")
    import tomllib  # older Pythons lack it, and should get as far as the message in main

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [project["optional-dependencies"][name] for name in ("lab", "dask", "cec", "dev")]
    return [line for lines in (project["dependencies"], *extras) for line in lines]


def site_packages():
    return Path(sysconfig.get_path("purelib", "venv", {"base": VENV}))


def links_to_the_project():
    return list(site_packages().glob("*swarmkmeans*.pth"))


def succeeds(*module_and_arguments):
    command = [PYTHON, "-m", *module_and_arguments]
    return subprocess.call(command, cwd=ROOT, stdout=subprocess.DEVNULL) == 0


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
    os.environ["SWARMKMEANS_COMMAND"] = "python run.py"  # for messages that say what to type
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
