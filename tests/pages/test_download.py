"""The CWRU download, from the button to the recordings, against a site that fails in every way."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from streamlit.testing.v1 import AppTest

from harness.data import FAN_END, ROOT
from pages.views.text import plain

TROUBLED = FAN_END[2].name
SCRIPT = f"""
import runpy
from pages.views import tab
tab.finish_pending()
runpy.run_path({str(ROOT / "pages" / "recordings.py")!r})
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.asked.append(name)
        trouble = self.server.trouble if name == TROUBLED else None
        if trouble == "missing":
            return self.send_error(404)
        content = (FAN_END[0].parent / name).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut": content[:9999], "altered": content[::-1]}.get(trouble, content))

    def log_message(self, *_):
        pass


@pytest.fixture
def site(data, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.asked = []
        monkeypatch.setenv("BEARING_LENS_CWRU_URL", f"http://127.0.0.1:{site.server_port}/")
        monkeypatch.setenv("BEARING_LENS_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        yield site
        site.shutdown()


def test_a_failed_download_says_why_keeps_nothing_bad_and_goes_on(session, site, tmp_path):
    def download():
        next(each for each in page.button if each.label == "Fan end").click().run()
        assert not page.exception

    page = AppTest.from_string(SCRIPT, default_timeout=120).run()
    for site.trouble, words in (("cut", "cut off"), ("altered", "SHA-256"), ("missing", "404")):
        download()
        assert plain(words) in page.error[0].value
        kept = {path.name for path in (tmp_path / "cwru").iterdir()}
        assert kept == {path.name for path in FAN_END[:2]}
    site.trouble = None
    download()
    labels = [each.label for each in session.project.tuning.pipeline.data]
    assert (len(labels), len(set(labels))) == (13, 4)
    assert site.asked.count(FAN_END[0].name) == 1
