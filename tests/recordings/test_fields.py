"""Every declared field of metadata reaches labels files, patterns and `inspect`."""

import json
from dataclasses import fields

import pandas as pd
import pytest
from click.testing import CliRunner

from bearing_core.cli import main
from bearing_core.recordings import ReadOptions, Recording
from bearing_core.recordings.metadata.fields import FIELDS, GROUPING_FIELDS, TEXT_FIELDS
from bearing_core.recordings.metadata.labels import standard_heading
from harness.samples import FS, SIGNAL, loaded_from, only, read_uploads, wav


@pytest.mark.parametrize("field", FIELDS, ids=lambda field: field.name)
def test_a_field_is_an_attribute_and_has_its_own_heading(field):
    assert field.name in {each.name for each in fields(Recording)}
    assert standard_heading(field.column.title()) == field.column


@pytest.mark.parametrize("name", TEXT_FIELDS)
def test_a_text_comes_from_a_pattern_and_a_labels_file_overrules_it(name):
    files, options = [("x_1.wav", wav())], ReadOptions(pattern=f"{{{name}}}_*")
    named = only(read_uploads(files, options))
    assert (getattr(named, name), named.provenance[name]) == ("x", "the pattern")
    listed = only(read_uploads([*files, ("l.csv", f"file,{name}\nx_1,y".encode())], options))
    assert (getattr(listed, name), listed.provenance[name]) == ("y", "l.csv")


@pytest.mark.parametrize("name", GROUPING_FIELDS)
def test_a_row_with_a_whole_capture_states_its_own(name):
    table = pd.DataFrame({name: ["pump", "fan"] * 2, "fs": FS, "wave": list(SIGNAL) * 2})
    table["time"] = ["2024-04-13", "2024-04-13", "2024-04-20", "2024-04-20"]
    found = loaded_from(table.to_parquet(), "a.parquet").recordings
    assert [getattr(each, name) for each in found] == ["pump", "fan"] * 2
    assert [each.recorded_at.day for each in found] == [13, 13, 20, 20]


def test_inspect_shows_each_field_and_a_stopped_machine(tmp_path):
    (tmp_path / "a.wav").write_bytes(wav())
    row = {"file": "a.wav", "rpm": 0} | dict.fromkeys(GROUPING_FIELDS, "x")
    pd.DataFrame([row]).to_csv(tmp_path / "labels.csv", index=False)
    (entry,) = json.loads(CliRunner().invoke(main, ["inspect", str(tmp_path), "--json"]).stdout)
    assert entry.items() >= row.items()
    assert ", 0 rpm, " in CliRunner().invoke(main, ["inspect", str(tmp_path)]).stdout
