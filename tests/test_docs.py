"""The manual's examples run, and its links lead somewhere."""

import ast
import re
import shlex
import shutil

import nbclient
import pandas as pd
import plotly.graph_objects as go
import pytest
import soundfile
from click.testing import CliRunner
from markdown_it import MarkdownIt
from nbformat.v4 import new_code_cell, new_notebook

import bearing_core as bc
from bearing_core.cli import COMMANDS, DEFAULT, main
from harness.data import ROOT
from tests.tables.made_up import study

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
IN_A_NOTEBOOK = ROOT / "docs" / "export.md"
FOLDERS = ("recordings", "data", "pump", "next-week", "rig", "archive")


def examples(page, language):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [token.content for token in tokens if token.info == language]


def commands(page):
    """Those that need no more than this computer. Starting the app is tested in a browser."""
    lines = "\n".join(examples(page, "sh")).splitlines()
    words = [shlex.split(line, comments=True) for line in lines if line.startswith("bearing-lens ")]
    ending = set(COMMANDS) - {DEFAULT}
    return [each[1:] for each in words if each[1] in ending and "--scheduler" not in each]


def pages_with(find):
    return pytest.mark.parametrize("page", list(filter(find, PAGES)), ids=lambda page: page.name)


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    single = [each for each in bc.simulate_rig()[::5] if "+" not in each.label]
    slowest = min(each.rpm for each in single)
    chosen = [each for each in single if each.rpm < 1.1 * slowest]  # every state at three loads
    rows = []
    for number, recording in enumerate(chosen):
        name = f"simulated-{number:02}.wav"
        soundfile.write(folder / name, recording.samples.T, int(recording.fs), "FLOAT")
        rows.append((name, recording.label, recording.rpm, recording.tags["load"]))
    pd.DataFrame(rows, columns=["file", "label", "rpm", "load"]).to_csv(
        folder / "labels.csv", index=False
    )
    return folder


@pytest.fixture
def users_folder(page, simulated, one_process, tmp_path, monkeypatch):
    """With recordings, a table of features, and the files that the page has its reader write."""
    for example in examples(page, "python"):
        if named := re.match(r"# (\w+\.py)\n", example):
            (tmp_path / named[1]).write_text(example, encoding="utf-8")
    for name in FOLDERS:
        shutil.copytree(simulated, tmp_path / name)
    study().to_csv(tmp_path / "features.csv", index=False)
    monkeypatch.chdir(tmp_path)


@pages_with(commands)
def test_commands(page, users_folder):
    """The published studies are run, and their results checked, in comparison/test_studies.py."""
    for arguments in [each for each in commands(page) if "--study" not in each]:
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, (arguments, result.output)


@pages_with(lambda page: page != IN_A_NOTEBOOK and examples(page, "python"))
def test_python(page, users_folder, monkeypatch):
    monkeypatch.setattr(go.Figure, "show", go.Figure.to_json)
    names = {}
    for example in examples(page, "python"):
        exec(compile(example, page.name, "exec"), names)
    assert names.keys() - {"__builtins__"}


def test_figures_show_in_a_notebook_and_save_for_a_paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    # A cell for each statement, since a notebook shows only a cell's last value.
    source = "\n".join(examples(IN_A_NOTEBOOK, "python"))
    cells = [new_code_cell(ast.unparse(statement)) for statement in ast.parse(source).body]
    notebook = nbclient.execute(new_notebook(cells=cells), timeout=300)
    plots = [cell for cell in notebook.cells if cell.source.startswith("bc.plot_")]
    assert len(plots) >= 5
    for cell in plots:
        assert cell.outputs[-1]["data"]["application/vnd.plotly.v1+json"]["data"], cell.source
    assert not [each for cell in notebook.cells for each in cell.outputs if "text" in each]
    svg = (tmp_path / "contours.svg").read_text(encoding="utf-8")
    assert "Simulated data" in svg and svg.count("<path") > 50
    assert (tmp_path / "contours.pdf").read_bytes().startswith(b"%PDF")


def test_links():
    def anchors(page):
        titles = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles)}

    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), (page.name, link)
            assert not anchor or anchor in anchors(target), (page.name, link)
