"""LaTeX tables compile with no package, and print what they were given."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import bearing_core as bc
from bearing_core.analysis import Pipeline, Settings
from bearing_core.clustering import ALGORITHMS
from bearing_core.comparison import compare, entries_for
from bearing_core.export import publication
from bearing_core.export.latex import escaped
from harness.data import unavailable
from tests.comparison.made_up import three_states

GREEK = "".join(map(chr, [*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3CA)]))
AWKWARD = [
    r"\input{absent} 50% & $x_1^2$ #1 ~",
    '[1] *a* <b> | "q" `t` -- 0.007″ 25 °C µm/s² ά',
    "}\n\n\\end{tabular}",
    "Lagerschäden, rodamiento dañado",
    GREEK,
]


def compiled(folder):
    """The log of a document that holds every table in the folder."""
    if not shutil.which("pdflatex"):
        unavailable("pdflatex is not on the PATH")
    tables = "".join(f"\\input{{{each.name}}}" for each in sorted(folder.glob("*.tex")))
    document = rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}"
    (folder / "paper.ltx").write_text(document)
    command = "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.ltx"
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    return (folder / "paper.log").read_text(errors="replace")


def test_special_signs_are_escaped():
    assert escaped(r"a_b 5% \x") == r"a\_b 5\% \textbackslash{}x"
    assert escaped("ζ--") == r"\ensuremath{{}\zeta}-{}-"


def test_users_text_and_every_symbol_compile(tmp_path):
    symbols = " ".join(p.symbol for each in ALGORITHMS.values() for p in each.parameters)
    table = pd.DataFrame({AWKWARD[0]: [*AWKWARD, symbols], "n": range(6)})
    table.attrs["caption"] = " ".join(AWKWARD)
    bc.write_table(table, tmp_path / "a.tex")
    assert "Missing character" not in compiled(tmp_path)


def test_a_comparisons_tables_fit_an_article(tmp_path):
    pipeline = Pipeline(three_states(spread=3))
    for over in ("recordings", "starts"):
        entries = entries_for(Settings(), ["fcm", "gk", "fn-dbscan"])
        case = compare(pipeline, entries, n_runs=3, over=over, jobs=1)[0]
        bc.write_table(publication.scores_table(case), tmp_path / f"scores-{over}.tex")
        bc.write_table(publication.pairs_table(case), tmp_path / f"pairs-{over}.tex")
    assert "Overfull" not in compiled(tmp_path)
    assert f"{case.scores['GK'].mean():.3f}" in (tmp_path / "scores-starts.tex").read_text()


def test_a_long_table_breaks_across_pages(tmp_path):
    bc.write_table(pd.DataFrame({"x": range(120)}), tmp_path / "a.tex")
    log = compiled(tmp_path)
    assert "(3 pages" in log and "too large" not in log
    assert (tmp_path / "a.tex").read_text().count(r" \\") == 120 + 3


def test_numbers_gaps_and_named_rows(tmp_path):
    table = pd.DataFrame({"x": [-0.12345, np.nan, 2.5e-5], "n": [1, 2, 3000]}, index=[*"abc"])
    bc.write_table(table, tmp_path / "a.tex")
    text = (tmp_path / "a.tex").read_text().replace(escaped("−"), "-")
    assert all(row in text for row in ("a & -0.123 & 1", "b & --{} & 2", "c & 2.5e-05 & 3000"))


def test_a_table_too_wide_for_any_page_is_refused(tmp_path):
    with pytest.raises(bc.BearingLensError, match="save it as CSV"):
        bc.write_table(pd.DataFrame(np.zeros((1, 800))), tmp_path / "a.tex")
    assert not any(tmp_path.iterdir())
