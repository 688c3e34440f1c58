"""Start Bearing Lens from a checkout, or test it. The first run sets up `.venv`.

python run.py [ARGUMENTS]       the app, or any command of `bearing-lens`
python run.py test [ARGUMENTS]  the tests, in parallel unless -n0 is among pytest's ARGUMENTS
python run.py setup             only install what the tests and checks need
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def runs(*arguments: str) -> bool:
    try:
        return subprocess.run([str(PYTHON), *arguments], capture_output=True).returncode == 0
    except OSError:
        return False


def make_environment() -> None:
    """A working `.venv` with pip. One that an earlier attempt left broken is made anew."""
    try:
        if not runs("-c", ""):
            # As `python -m venv` does: a copy of uv's or mise's Python cannot find its library.
            venv.create(HOME, clear=True, symlinks=os.name != "nt")
        if not runs("-c", "import pip"):
            subprocess.run([str(PYTHON), "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"{sys.executable} could not make an environment in {HOME}: {error}\n"
            "Check that the folder can be written, or run this with another Python. "
            "Debian and Ubuntu need their python3-venv package."
        )


def install(name: str, packages: list[str]) -> bool:
    """Install the packages, unless this same list is installed already."""
    receipt, wanted = HOME / f"{name}.installed", "\n".join(packages)
    if PYTHON.exists() and receipt.exists() and receipt.read_text(encoding="utf-8") == wanted:
        return False
    print(f"Installing what the {name} needs. This happens once.", flush=True)
    make_environment()
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, *packages], check=True)
    receipt.write_text(wanted, encoding="utf-8")
    return True


def set_up_app() -> None:
    install("app", (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines())


def set_up_tests() -> None:
    import tomllib  # not above, where an old Python would fail before it is told why

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    changed = install("test suite", project["optional-dependencies"]["dev"])
    if changed and not any(map(shutil.which, BROWSERS)):
        subprocess.run([str(PYTHON), "-m", "playwright", "install", "chromium"], check=False)


def test(arguments: list[str]) -> int:
    """On several cores. A file's tests stay in one process, where they share their fixtures."""
    parallel = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
    parallel.append("--no-loadscope-reorder")  # tests/conftest.py puts the slow files first
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Tests start many servers and commands, and each would compile the whole source again.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [str(PYTHON), "-m", "pytest", *parallel, *arguments]
    return subprocess.call(command, cwd=ROOT, env=environment)


def hand_over(command: list[str]) -> int:
    """The app decides when it has stopped. `subprocess` would kill it 0.25 s after Ctrl+C."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    if os.name != "nt":
        os.execve(command[0], command, environment)
    signal.signal(signal.SIGINT, lambda *_: None)  # The console sends it to the app too.
    return subprocess.call(command, env=environment)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Bearing Lens needs Python 3.11 or later.")
    command = arguments[0] if arguments else None
    try:
        set_up_app()
        if command in ("test", "setup"):
            set_up_tests()
    except subprocess.CalledProcessError:
        sys.exit("pip could not install the packages. Mend what it says above, and run this again.")
    if command == "setup":
        return 0
    if command == "test":
        return test(arguments[1:])
    return hand_over([str(PYTHON), "-m", "bearing_core", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
