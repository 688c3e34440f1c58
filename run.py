"""Start Bearing Lens from a checkout, or test it. The first run sets up `.venv`.

python run.py [ARGUMENTS]       the app, or any command of `bearing-lens`
python run.py test [ARGUMENTS]  the tests; arguments go to pytest
python run.py setup             only install what the tests and checks need
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(name: str, packages: list[str]) -> bool:
    """Install the packages, unless this same list is installed already."""
    receipt, wanted = HOME / f"{name}.installed", "\n".join(packages)
    if PYTHON.exists() and receipt.exists() and receipt.read_text(encoding="utf-8") == wanted:
        return False
    print(f"Installing what the {name} needs. This happens once.", flush=True)
    if not any(HOME.glob("*.installed")):
        venv.create(HOME, with_pip=True)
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
    if changed and not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        subprocess.run([str(PYTHON), "-m", "playwright", "install", "chromium"], check=False)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Bearing Lens needs Python 3.11 or later.")
    command = arguments[0] if arguments else None
    try:
        set_up_app()
        if command in ("test", "setup"):
            set_up_tests()
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, as told above. Check the network, and run this again.")
    if command == "setup":
        return 0
    if command == "test":
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.call([str(PYTHON), "-m", "bearing_core", *arguments], env=environment)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
