"""Qtenv in a browser."""

import io
import re
import shutil

import pytest
from docker_stack import runs
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from pqv2x.engines.veins.configuration import RESULT_FILE
from pqv2x.traffic.session import reserved_port
from veins_support import eventually


def free_port():
    with reserved_port() as port:
        return port


@pytest.fixture
def page():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1440, "height": 900})


def log_in(page, port, password):
    page.goto(f"http://127.0.0.1:{port}/")
    page.locator("#noVNC_password_input").fill(password)
    page.keyboard.press("Enter")


def bright_share(page):
    """The empty screen is black."""
    counts = Image.open(io.BytesIO(page.screenshot())).convert("L").histogram()
    return sum(counts[128:]) / sum(counts)


def is_moving(page):
    shots = {page.wait_for_timeout(400) or page.screenshot() for _ in range(4)}
    return len(shots) == 4


def has_exited(stack):
    return stack.container("qtenv")["State"]["Status"] == "exited"


def test_the_page_asks_for_the_password_and_shows_the_run(stack, page, work, tmp_path):
    port = free_port()
    stack.compose("up", "--detach", "qtenv", PQV2X_QTENV_PORT=str(port))
    eventually(lambda: stack.container("qtenv")["State"]["Health"]["Status"] == "healthy", 180)
    published = stack.container("qtenv")["NetworkSettings"]["Ports"]
    assert published == {"6080/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(port)}]}
    password = re.search(r"its password is (\w+)", stack.compose("logs", "qtenv"))[1]

    log_in(page, port, "not-this")
    expect(page.locator("#noVNC_status")).to_contain_text("Authentication fail", timeout=30_000)
    log_in(page, port, password)
    eventually(lambda: bright_share(page) > 0.5, seconds=120)

    def press_until(key, condition):
        """Qtenv ignores keys while it sets the network up."""
        eventually(
            lambda: page.keyboard.press(key) or page.wait_for_timeout(1000) or condition(), 240
        )

    page.mouse.click(1000, 10)  # on the empty part of the menu bar
    press_until("F6", lambda: is_moving(page))  # Run fast
    page.screenshot(path=tmp_path / "qtenv.png")
    print(f"The screenshot is {tmp_path / 'qtenv.png'}")
    press_until("F7", lambda: list(work.rglob(RESULT_FILE)))  # Run express
    press_until("Escape", lambda: page.keyboard.press("Control+q") or has_exited(stack))
    assert stack.container("qtenv")["State"]["ExitCode"] == 0
    assert int(runs(work / "results/qtenv")[0]["alerts_accepted"]) > 0


def test_a_password_that_vnc_would_cut_short_is_refused(stack):
    up = ("up", "--exit-code-from", "qtenv", "qtenv")
    variables = {"PQV2X_VNC_PASSWORD": "longer than eight", "PQV2X_QTENV_PORT": str(free_port())}
    assert "6 to 8 ASCII characters" in stack.compose(*up, status=2, **variables)
