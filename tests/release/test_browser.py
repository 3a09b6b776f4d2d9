"""A student's first hour in a real browser, from the README's command to a grade."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import time

import pytest

pytestmark = pytest.mark.release

LESSON = "02_distance.ipynb"
ANSWER = "def sum_of_squares(a, b): return sum({} for x, y in zip(a, b))"
ADDRESS = re.compile(r"http://127\.0\.0\.1:\S+token=\w+")
OFFLINE = {
    "LabApp": {
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "extension_manager": "readonly",
        "news_url": None,
    }
}


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.25)


@pytest.fixture
def address(clone, tmp_path):
    """Paste the README's first command, and yield the address that JupyterLab prints."""
    readme = (clone / "README.md").read_text(encoding="utf-8")
    command = re.search(r"(?m)^python3 .* start$", readme)[0]
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA")}
    (tmp_path / "CONFIG").mkdir()
    (tmp_path / "CONFIG" / "jupyter_lab_config.json").write_text(json.dumps(OFFLINE), "utf-8")
    log = tmp_path / "log"
    with log.open("wb") as file:
        server = subprocess.Popen(
            ["bash", "-c", command],
            cwd=clone,
            env=os.environ | private | {"BROWSER": "true"},
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        wait_until(lambda: server.poll() is not None or ADDRESS.search(log.read_text("utf-8")), 900)
        assert server.poll() is None, log.read_text("utf-8")
        yield ADDRESS.search(log.read_text("utf-8"))[0]
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(90_000)
        yield page
        browser.close()


def choose(page, menu, item):
    page.get_by_role("menubar").get_by_text(menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def code_cell(page, text):
    return page.locator(".jp-CodeCell:visible", has=page.locator(".cm-content", has_text=text))


def output(page, text):
    return page.locator(".jp-OutputArea-output", has_text=text)


def type_and_run(page, cell, code):
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("Shift+Enter")


def test_a_student_works_saves_and_is_graded(address, page, clone):
    page.goto(address)
    page.get_by_role("heading", name="1. Which country is most like yours?").wait_for()
    page.get_by_role("link", name='2. What does "near" mean? →').click()
    page.get_by_role("heading", name='2. What does "near" mean?').wait_for()
    page.get_by_text("| Idle").wait_for()

    choose(page, "Run", "Run All Cells")
    output(page, "02_distance: 0 of").wait_for()
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    assert page.get_by_role("img", name="Five color swatches").count() == 1

    answer = code_cell(page, "def sum_of_squares")
    type_and_run(page, answer, ANSWER.format("x - y"))
    page.keyboard.press("Control+Enter")
    assert "opposite gaps cancel" in output(page, "distance-squared: not yet").inner_text()

    page.keyboard.press("b")
    page.keyboard.press("Enter")
    page.keyboard.insert_text('hint("distance-squared")')
    page.keyboard.press("Control+Enter")
    output(page, "distance-squared: hint 1 of").wait_for()

    type_and_run(page, answer, ANSWER.format("(x - y) ** 2"))
    page.keyboard.press("Control+Enter")
    output(page, "distance-squared: passed").wait_for()

    sliders = code_cell(page, "plots.distance.circles")
    picture = sliders.locator("img.widget-image")
    before = picture.screenshot()
    sliders.get_by_role("slider").first.press("ArrowRight")
    wait_until(lambda: picture.screenshot() != before)

    saved = clone / "my-course" / LESSON
    page.keyboard.press("Control+s")
    wait_until(lambda: "distance-squared: passed" in saved.read_text(encoding="utf-8"))
    grade = [clone / ".venv/bin/course-lib", "grade", saved, "--out", "graded"]
    subprocess.run(grade, cwd=clone, check=True)
    with (clone / "graded" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["lesson"], row["score"]) == ("02_distance", "1")
