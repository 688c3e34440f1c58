from playwright.sync_api import expect

from harness.driving import running_app
from tests.browser.recordings_steps import strip_says
from tests.projects.files import wav, write


def test_next_weeks_files_show_without_a_restart_or_a_click(page, tmp_path):
    first = {f"{name}/2024-05-01.wav": wav(seed=len(name)) for name in ("fan", "pump")}
    with running_app(write(tmp_path, first)) as app:
        page.goto(app.owner_url.replace("/?", "/recordings?"))
        strip_says(page, "2 recordings")
        write(tmp_path, {"2024-05-08/fan/a.wav": wav(seed=8), "2024-05-09.wav": wav(seed=9)})
        strip_says(page, "4 recordings")
        expect(page.get_by_text("Which machine is")).to_contain_text("2024-05-09.wav")
