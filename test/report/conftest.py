import shutil
import time

import pytest
from support.buildings import save_map, two_rooms


@pytest.fixture
def sweeper(cli, tmp_path):
    """Runs a command line in a folder that holds map.yaml."""
    save_map(two_rooms(), tmp_path)
    return lambda line, *more: cli(*line.split(), *more)


@pytest.fixture
def india():
    """A time zone that is off the whole hour."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "IST-5:30")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(scope="package")
def chromium():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or pytest.skip("needs Chromium"))


@pytest.fixture
def visit(chromium, tmp_path):
    """Opens a page at a phone's width. The test fails if it errs, fetches anything, or scrolls sideways."""
    page, faults = chromium.new_page(viewport={"width": 360, "height": 740}, offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("data:") or faults.append(request.url))

    def open_page(name="report.html"):
        page.goto(address := (tmp_path / name).as_uri())
        faults.remove(address)
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 740})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield open_page
    page.close()
    assert not faults
