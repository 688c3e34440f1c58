"""Only commands speak of their options."""

import ast
import re
from functools import cache
from pathlib import Path

from bearing_core import remedies
from bearing_core.cli.remedies import IN_A_COMMAND, with_options

ROOT = Path(__file__).parents[2]
# The one page that is for whoever starts the server.
STARTING = "--allow-host"


@cache
def texts():
    """Every string that a page may show, with its file. Docstrings are not shown."""
    files = [*(ROOT / "bearing_core").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]
    found = []
    for file in (each for each in files if "cli" not in each.relative_to(ROOT).parts):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        docstrings = {id(each.value) for each in nodes if isinstance(each, ast.Expr)}
        constants = [each for each in nodes if isinstance(each, ast.Constant)]
        found += [(file.name, str(each.value)) for each in constants if id(each) not in docstrings]
    return found


def test_no_page_names_an_option():
    named = [each for each in texts() if re.search(r"(^|[ `]|(?<!var)\()--[a-z]", each[1])]
    assert [each for each in named if STARTING not in each[1]] == []


def test_each_remedy_has_an_option_and_is_worded_in_one_place():
    for name, words in vars(remedies).items():
        if name.isupper():
            assert with_options(f"Why. {words}").count("--") == IN_A_COMMAND[words].count("--") > 0
            assert {file for file, text in texts() if words in text} == {"remedies.py"}
