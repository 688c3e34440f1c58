"""The app behind nginx on loopback, with the `location` that the manual gives."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from harness.data import ROOT, unavailable
from harness.driving import (
    free_port,
    go_to,
    idle,
    listening,
    running_app,
    settled,
    type_value,
)
from tests.browser.recordings_steps import press, strip_says, upload
from tests.projects.files import two_classes, wav, write

# Chromium finds this name on loopback by itself.
NAME, BASE = "lens.localhost", "/bearings"
FRAME = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off; client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
  server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


@contextmanager
def proxy(app_port, folder):
    if not (nginx := shutil.which("nginx")):
        unavailable("nginx is not installed")
    manual = (ROOT / "docs" / "serving.md").read_text(encoding="utf-8")
    [location] = re.findall(r"```nginx\n(.+?)```", manual, re.DOTALL)
    text = FRAME.format(port=(port := free_port()), location=location.replace("8501", app_port))
    (folder / "nginx.conf").write_text(text)
    with listening([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port):
        yield f"http://{NAME}:{port}{BASE}"


def works_fully(page, count):
    failed = []
    page.on("response", lambda each: each.status >= 400 and failed.append(each.url))
    settled(page)
    type_value(page, "Fuzzifier m", 1.7)
    expect(page).to_have_url(re.compile(f"{BASE}/\\?.*m=1.7"))
    go_to(page, "Learn")
    expect(page.locator(".learn canvas").first).to_be_visible()
    go_to(page, "Recordings")
    idle(page)
    upload(page, {"more.wav": wav()})
    strip_says(page, count)
    assert failed == []


def test_a_class_joins_through_a_proxy_by_the_link_that_the_owner_is_shown(page, visitor, tmp_path):
    given, port = write(tmp_path / "given", two_classes()), free_port()
    options = "--allow-host", NAME, "--base-path", BASE
    with (
        running_app(given, *options, port=port, home=tmp_path / "home"),
        proxy(str(port), tmp_path) as address,
    ):
        owner = visitor()
        owner.goto(f"{address}?key={(tmp_path / 'home' / 'key').read_text()}")
        settled(owner)
        type_value(owner, "Fuzzifier m", 2.5)
        settled(owner)
        press(owner, "Share")
        expect(shown := owner.locator("code", has_text="key=")).to_contain_text("m=2.5")
        link = shown.inner_text()
        owner.keyboard.press("Escape")
        go_to(owner, "Learn")
        owner.evaluate("Object.defineProperty(navigator, 'clipboard', { value: null })")
        press(owner, "Copy link")
        lesson = owner.locator("dialog.link input").input_value()
        assert lesson.startswith(f"{address}/learn?{urlsplit(link).query.partition('&')[0]}&")
        owner.context.close()
        assert page.goto(f"{address}/").status == 403
        page.goto(link)
        expect(page.get_by_role("textbox", name="Fuzzifier m, typed")).to_have_value("2.5")
        works_fully(page, "7 recordings")


def test_streamlit_run_works_under_its_own_options(page, tmp_path):
    port = free_port()
    options = ["--server.port", port, "--server.allowedHosts", NAME, "--server.baseUrlPath", BASE]
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", *options]
    with (
        listening(command, port, tmp_path, stdout=subprocess.PIPE, text=True) as server,
        proxy(str(port), tmp_path) as address,
    ):
        printed = next(line for line in server.stdout if "key=" in line).split()[-1]
        assert printed.startswith(f"http://127.0.0.1:{port}{BASE}/?key=")
        page.goto(printed)
        settled(page)
        page.goto(f"{address}/tune")
        works_fully(page, "1 recording")
