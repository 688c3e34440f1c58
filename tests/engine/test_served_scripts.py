"""Each module of `assets` is served joined with all that it imports."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from bearing_core.export.bundling import bundled_module
from bearing_core.server.routes import _script
from bearing_core.storage import ASSETS
from tests.engine.in_node import run


def fetched(folder, module, **headers):
    request = SimpleNamespace(path_params={"folder": folder, "module": module}, headers=headers)
    # On a thread of its own, since Playwright may have a loop running on this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _script(request)).result()


def test_no_module_is_left_with_anything_to_fetch():
    names = {path.relative_to(ASSETS).as_posix() for path in ASSETS.glob("*/*.js")}
    for name in names - {"live/mount.js"}:  # which Streamlit inlines
        assert re.findall(r"(?m)^(import|export) ", bundled_module(name)) == ["export"], name


def test_two_views_share_a_module_that_both_hold():
    scripts = [bundled_module(name) for name in ("engine/starts.js", "engine/alternation.js")]
    starts, alternation = run("served-scripts.js", scripts=scripts)
    assert "bestFcm" in starts["exports"] and "alternate" in alternation["exports"]
    assert "engine/alternation.js" in starts["ran"] and alternation["ran"] == []


def test_a_script_is_sent_again_only_if_it_has_changed():
    first = fetched("live", "tune")
    assert first.status_code == 200 and first.media_type == "text/javascript"
    assert fetched("live", "tune", **{"if-none-match": first.headers["etag"]}).status_code == 304
    assert fetched("live", "api", **{"if-none-match": first.headers["etag"]}).status_code == 200


def test_only_our_own_scripts_are_served():
    assert fetched("live", "absent").status_code == 404
    assert fetched("..", "assets/live/tune").status_code == 404
