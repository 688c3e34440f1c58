"""A blind lab, with a lecturer and a student in browsers of their own."""

from playwright.sync_api import expect

from harness.driving import go_to, idle, running_app, settled, type_value
from tests.lab.classroom import write_set

NAME = "<b>Ada</b> =1+1"


def test_a_blind_lab_from_the_name_to_the_truth(visitor, page, tmp_path):
    heard = []
    page.on("websocket", lambda socket: socket.on("framereceived", heard.append))
    with running_app(write_set(tmp_path / "secret-rig"), "--blind") as server:
        page.goto(server.url)
        settled(page)
        expect(page.get_by_role("button", name="Suggest")).to_be_hidden()
        type_value(page, "Clusters c", 3)
        settled(page)
        go_to(page, "Learn")
        expect(page.get_by_text("Your lecturer sees").first).to_be_visible()
        page.get_by_role("textbox", name="Your name").fill(NAME)
        with page.expect_download() as download:  # with no Enter, as an impatient student would
            page.get_by_role("button", name="Download my sheet").click()
        assert "&lt;b&gt;Ada" in download.value.path().read_text(encoding="utf-8")
        go_to(page, "Diagnose")
        expect(page.get_by_text("hidden until your lecturer")).to_be_visible()
        assert heard and not [each for each in heard if b"secret-" in each.lower()]

        lecturer = visitor()
        lecturer.goto(server.owner_url.replace("/?", "/learn?"))
        lecturer.get_by_text("Class", exact=True).click()
        expect(lecturer.get_by_text("1 student", exact=True)).to_be_visible()
        idle(lecturer)
        lecturer.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 50})
        expect(lecturer.get_by_role("heading")).to_contain_text(["Ada"])
        lecturer.get_by_role("button", name="Diagnosis: hidden").click()
        lecturer.get_by_role("button", name="Reveal the diagnosis").click()
        expect(page.get_by_role("tab", name="What is wrong")).to_be_visible()
        lecturer.get_by_role("button", name="Truth: hidden").click()
        lecturer.get_by_role("button", name="Reveal the truth").click()
        expect(page.locator(".lens-strip")).to_contain_text("3 classes")

        lecturer.get_by_role("button", name="Open their settings on Tune").click()
        settled(lecturer)
        expect(lecturer.locator(".lens-strip")).to_contain_text("with the truth")
        expect(lecturer.get_by_role("textbox", name="Clusters c, typed")).to_have_value("3")

        go_to(lecturer, "Learn")
        lecturer.get_by_text("Class", exact=True).click()
        lecturer.get_by_role("button", name="Remove all").click()
        lecturer.get_by_role("button", name="Remove 1 student").click()
        expect(lecturer.get_by_text("0 students", exact=True)).to_be_visible()
