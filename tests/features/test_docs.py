"""docs/features.md lists what the code computes."""

import re

from bearing_core.analysis.settings import SCALINGS, SELECTIONS
from bearing_core.features import WindowPlan
from bearing_core.features.families.catalogue import FAMILIES, describe
from bearing_core.features.recipes import RECIPES
from bearing_core.recordings import Channel
from harness.data import ROOT

TEXT = (ROOT / "docs" / "features.md").read_text(encoding="utf-8")


def rows(heading):
    section = TEXT.split(f"## {heading}\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| `(\w[\w-]*)`[^|]*\| (.*) \|$", section, re.MULTILINE))


def test_every_family_has_its_count_and_statistics():
    plan, listed = WindowPlan(12_000, 2000, (Channel("x"),), 6000), rows("Families")
    assert list(listed) == list(FAMILIES)
    for family, row in listed.items():
        count, _, statistics = row.split(" | ")
        names = [feature.name for feature in describe(plan, [family])]
        keys = {re.sub(rf"^{family}_(.*(band\d+|node\d+|whole)_)?|:x$", "", name) for name in names}
        assert (int(count), set(re.findall(r"`(\w+)`", statistics))) == (len(names), keys)


def test_every_recipe_scaling_and_selection_is_listed():
    assert list(rows("Recipes")) == list(RECIPES)
    assert all(re.search(rf"`(--scaling )?{name}`", TEXT) for name in SCALINGS)
    assert set(rows("Selection")) == set(SELECTIONS)
