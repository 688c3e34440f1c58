"""Steps on the Recordings page, and a local site for it to talk to."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from harness.driving import TWO_FRAMES, idle, rerunning

ROW_HEIGHT, HEADER_HEIGHT = 28, 35


def open_recordings(page, url):
    page.goto(f"{url}/recordings")
    expect(page.get_by_role("button", name="See the clusters")).to_be_visible()
    idle(page)
    return page


def upload(page, files):
    payloads = [
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        for name, content in files.items()
    ]
    page.locator("[class*=st-key-upload_main_files] input").set_input_files(payloads)


def strip_says(page, words):
    expect(page.locator(".lens-strip")).to_contain_text(words)


def press(page, name):
    idle(page)  # Streamlit can drop a click that lands between two runs
    page.get_by_role("button", name=name).click()


def switch_project(page, title):
    press(page, "Projects")
    page.locator("[class*=st-key-open-]").get_by_role("button", name=title).click()
    strip_says(page, title)


def grid(page):
    """The table of recordings. It is drawn on a canvas, which holds a copy for screen readers."""
    return page.locator("[class*=st-key-metadata_] canvas").first


def cell(page, row, column):
    return grid(page).get_by_test_id(f"glide-cell-{column}-{row}")


def _click_row(page, row, across):
    grid(page).scroll_into_view_if_needed()
    box = grid(page).bounding_box()
    down = HEADER_HEIGHT + ROW_HEIGHT * (row + 0.5)
    page.mouse.click(box["x"] + across, box["y"] + down, delay=50)


def click_tick(page, row):
    with rerunning(page):
        _click_row(page, row, 20)


def type_in_cell(page, row, column, text):
    with rerunning(page):
        _click_row(page, row, 90)
        for reached in range(1, column + 1):
            expect(cell(page, row, reached)).to_have_attribute("aria-selected", "true")
            page.keyboard.press("Enter" if reached == column else "ArrowRight")
        editor = page.locator(".gdg-clip-region").locator("textarea, input")
        editor.fill(text)
        page.evaluate(TWO_FRAMES)
        editor.press("Enter")


@contextmanager
def local_site(folder):
    """Serves a folder on loopback, and lists in `asked` every path that was requested."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            self.server.asked.append(self.path)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as site:
        site.asked, site.url = [], f"http://127.0.0.1:{site.server_port}/"
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
