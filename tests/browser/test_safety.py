"""Users' text stays text, visitors stay apart, and the server's files stay out of reach."""

import http.client
import re
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from app import PAGES
from bearing_core.server.users import COOKIE
from harness.driving import go_to, idle, running_app, settled
from tests.browser.recordings_steps import local_site, open_recordings, press, strip_says, upload
from tests.projects.files import csv, tone, two_classes, wav, zipped

# This computer only, but by a spelling that the app takes for a classroom's address.
CLASSROOM_HOST = "127.1"


@pytest.fixture
def site(tmp_path):
    with local_site(tmp_path) as site:
        yield site


def marked_up(url):
    return [
        f"![a]({url}trap.png) **loud**",
        f"<img src={url}trap.png><b>loud</b>",
        f'<a href="{url}trap">loud</a> [b]({url}trap)',
    ]


def marked_up_recordings(url):
    texts, files = marked_up(url), {"![c](trap.png) **loud**.wav": b""}
    names = [f"![d](trap.png) <img src=trap.png> **loud** {n}.csv" for n in range(6)]
    for number, name in enumerate(names):
        signals = {text: tone(400 + 900 * (number % 3), number) for text in texts[:2]}
        files[name] = csv(**{"time (s)": [n / 8000 for n in range(12_000)]}, **signals)
    metadata = {"label": texts * 2, "rpm": 1200, "bearing": "6205", texts[0]: texts[1:] * 3}
    return {**files, "labels.csv": csv(file=names, **metadata)}


def assert_all_is_text(page, title):
    # Our own links to Signal carry a recording's name, encoded.
    traps = page.locator(
        'img[src*=trap], a[*|href*=trap]:not([href^="signal?"], [href*="/signal?"])'
    )
    expect(traps, title).to_have_count(0)
    styled = page.locator("b, strong, a, tspan").filter(has_text=re.compile("^loud$"))
    expect(styled, title).to_have_count(0)
    expect(page.get_by_text("Something went wrong"), title).to_have_count(0)


def unfold(page):
    page.locator("details:not([open]) > summary").evaluate_all("all => all.forEach(e => e.click())")
    idle(page)


def test_names_stay_text_and_no_page_requests_anything_from_outside(visitor, app_url, site):
    # Without the content policy, which would hide a lapse in the escaping.
    page, strays = visitor(bypass_csp=True), []

    def stop(route):
        strays.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith((app_url, site.url)) or "trap" in url, stop)
    open_recordings(page, app_url)
    upload(page, marked_up_recordings(site.url))
    strip_says(page, "6 recordings · 3 classes")
    expect(page.get_by_text("**loud**").first).to_be_visible()
    for _, title, _ in PAGES:
        go_to(page, title)
        idle(page)
        if title == "Tune":
            settled(page)
            expect(page.locator(".tune")).to_contain_text(marked_up(site.url)[1])
        unfold(page)
        assert_all_is_text(page, title)
        for tab in page.get_by_role("tab").all()[1:]:
            tab.click()
            idle(page)
            assert_all_is_text(page, title)
    assert (strays, site.asked) == ([], [])


def test_the_browser_itself_refuses_what_another_host_serves(page, app_url, site):
    page.goto(f"{app_url}/recordings")
    loading = "url => new Promise(end => Object.assign(new Image(), {onerror: end, src: url}))"
    page.evaluate(loading, f"{site.url}trap.png")
    assert site.asked == []


def test_two_visitors_never_see_each_others_recordings(page, visitor, app_url):
    upload(open_recordings(page, app_url), {"private.zip": zipped(two_classes())})
    strip_says(page, "6 recordings")
    press(page, "See the clusters")
    settled(page)
    [cookie] = [each for each in page.context.cookies() if each["name"] == COOKIE]
    assert cookie["httpOnly"]
    assert cookie["value"] not in page.url
    other = open_recordings(visitor(), app_url)
    strip_says(other, "Simulated")
    upload(other, {"other.zip": zipped(two_classes()), "more.wav": wav()})
    strip_says(other, "7 recordings")

    def first_window(tab):
        return tab.request.post(f"{app_url}/lens/live/tune/window", data={"row": 0}).text()

    assert "private.zip" in first_window(page)
    assert "other.zip" in first_window(other)
    other.context.clear_cookies()
    assert ".zip" not in first_window(other)
    page.reload()
    strip_says(page, "6 recordings")


def ask(url, path, method="GET", **headers):
    """With the path exactly as given, which a browser would tidy."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)
    connection.request(method, path, b"changed" if method == "PUT" else None, headers)
    response = connection.getresponse()
    answer = response.status, response.read()
    connection.close()
    return answer


def test_other_sites_and_host_names_are_refused(app_url):
    assert ask(app_url, "/")[0] == 200
    assert ask(app_url, "/", Host="elsewhere.invalid")[0] == 403
    assert ask(app_url, "/lens/live/tune/frame", "POST", Origin="http://127.0.0.1:1")[0] == 403


def test_a_classroom_cannot_read_or_write_the_servers_files(page, tmp_path, monkeypatch):
    def on_disk():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    (tmp_path / "given").mkdir()
    (tmp_path / "given" / "shown.wav").write_bytes(wav())
    secret = tmp_path / "secret.wav"
    secret.write_bytes(wav(seed=1))
    monkeypatch.setenv("BEARING_LENS_CACHE", str(tmp_path / "cache"))
    printing = {"stdout": subprocess.PIPE, "text": True}
    with running_app(tmp_path / "given", "--host", CLASSROOM_HOST, **printing) as app:
        next(line for line in app.stdout if "Share this link" in line)
        page.request.get(f"{app.url}/?{urlsplit(next(app.stdout).strip()).query}")
        cookies = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
        (tmp_path / "given" / "later.wav").write_bytes(wav(seed=2))
        before = on_disk()
        open_recordings(page, app.url)
        expect(page.get_by_role("button", name="Fan end")).to_be_disabled()
        upload(
            page,
            {
                "set.zip": zipped(
                    {"../secret.wav": wav(seed=3), f"{tmp_path}/new.wav": wav(seed=4)}
                ),
                "labels.csv": csv(file=[str(tmp_path / "given" / "later.wav")], label=["x"]),
            },
        )
        strip_says(page, "3 recordings")
        press(page, "Projects")
        expect(
            page.get_by_text(re.compile("for 7 days after your last.* of 500.0 MB"))
        ).to_be_visible()
        for route in ("/", "/lens/assets/", "/media/", "/static/", "/app/static/", "/component/"):
            for up in ("", "../" * 12, "%2e%2e%2f" * 12):
                for method in ("GET", "PUT"):
                    path = route + up + secret.as_posix()
                    answer = ask(app.url, path, method, Cookie=cookies)[1]
                    assert not answer.startswith(b"RIFF")
        assert b"st.navigation" not in ask(app.url, "/lens/assets/../app.py", Cookie=cookies)[1]
        assert on_disk() == before
