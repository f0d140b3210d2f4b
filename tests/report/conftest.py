import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """One for each module, as Playwright's event loop must not be running in other tests."""
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_alone(browser, tmp_path):
    """Open a copy of report.html with nothing beside it; it must ask for nothing, and not err."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    page, faults = context.new_page(), []
    copy = tmp_path / "report.html"
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url == copy.as_uri() or faults.append(request.url))

    def open_report(folder):
        shutil.copy(folder / "report.html", copy)
        page.goto(copy.as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        return page

    yield open_report
    context.close()
    assert faults == []
