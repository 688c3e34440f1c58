"""The app outside its checkout, and the plain Streamlit command inside it."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import psutil
import pytest

from harness.data import ROOT
from harness.driving import free_port, fresh, listening, running_app

SHIPPED = ("app.py", "pyproject.toml", "requirements.txt", "README.md", ".gitignore")
FOLDERS = ("bearing_core", "pages", "assets", ".streamlit")


def run(*command, cwd=None):
    subprocess.run([*map(str, command)], cwd=cwd, check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in SHIPPED:
        shutil.copy(ROOT / name, folder)
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name)
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    run("git", *author, "commit", "--quiet", "--no-gpg-sign", "--message=Test", cwd=folder)
    return folder


def installed(source, home):
    """The command, in a new environment that borrows only this one's libraries."""
    venv.create(home)
    places = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python = shutil.which("python", path=places["scripts"])
    pip = sys.executable, "-m", "pip", "--python", python
    run(*pip, "install", "-q", "--no-deps", "--no-compile", source)
    Path(places["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return [shutil.which("bearing-lens", path=places["scripts"])]


@pytest.fixture(autouse=True)
def no_checkout_on_the_path(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, repository)
    (wheel,) = folder.glob("*.whl")
    return wheel


def test_from_a_wheel(wheel, page, tmp_path):
    top = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top if not name.endswith(".dist-info")} == {"bearing_core"}
    with running_app(command=installed(wheel, tmp_path / "home"), cwd=tmp_path) as server:
        page.goto(f"{server.url}/tune?n_clusters=5")
        fresh(page)
        assert page.locator(".tune").get_attribute("data-clusters") == "5"
        assert page.get_by_test_id("stAppDeployButton").count() == 0


def test_a_git_url_installs_what_the_wheel_holds(repository, wheel, tmp_path):
    [command] = installed(f"git+{repository.as_uri()}", tmp_path / "home")
    [package] = (tmp_path / "home").glob("**/site-packages/bearing_core")
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if name.startswith("bearing_core/"):
                assert (package.parent / name).read_bytes() == archive.read(name)
    run(command, "--version", cwd=tmp_path)


def test_streamlit_run_listens_on_loopback_only(page):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port", port]
    with listening(command, port) as server:
        page.goto(server.url)
        fresh(page)
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
