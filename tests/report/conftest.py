"""Every test of a page runs in Chromium and in Firefox, and skips in one that is missing."""

import os
import shutil
from contextlib import suppress
from functools import partial

import pytest

from tests.study.helpers import wait_until

PROGRAMS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome"],
    "firefox": ["firefox-esr", "firefox"],
}
# Both start with their background networking, telemetry and updates off.
LAUNCH_OPTIONS = {
    "chromium": {
        "args": [
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]
    },
    "firefox": {
        "channel": "moz-firefox",  # a stock Firefox over WebDriver BiDi, not Playwright's own build
        # Without this variable, a released Firefox ignores `services.settings.server`.
        "env": {**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        "firefox_user_prefs": {
            "app.normandy.enabled": False,
            "app.update.auto": False,
            "browser.region.network.url": "",
            "dom.push.connection.enabled": False,
            "extensions.systemAddon.update.enabled": False,
            "network.captive-portal-service.enabled": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "services.settings.server": "data:,#remote-settings-dummy/v1",
            "toolkit.telemetry.enabled": False,
            # Starting a process for each page, and spares, costs more than most tests.
            "dom.ipc.processPrelaunch.enabled": False,
            "dom.ipc.keepProcessesAlive.file": 1,
            # As on a phone and in headless Chromium, scroll bars take no room.
            "ui.useOverlayScrollbars": 1,
        },
    },
}


@pytest.fixture(scope="session")
def driver():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session", params=PROGRAMS)
def browser(request, driver, downloads):
    name = request.param
    program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if program is None:
        pytest.skip(f"{name} is not on PATH")
    launched = getattr(driver, name).launch(
        executable_path=program, downloads_path=downloads, **LAUNCH_OPTIONS[name]
    )
    yield launched
    launched.close()


def download(page, folder, selector):
    """Click on something, and give the bytes of the file that the page saves."""
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as started:
            page.click(selector)
        return started.value.path().read_bytes()

    # Playwright does not report Firefox's downloads, so the folder is watched. Firefox makes an
    # empty file, and then moves a .part file over it.
    def is_finished():
        files = list(folder.iterdir())
        with suppress(FileNotFoundError):  # it was moved just now
            return len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size > 0

    for path in folder.iterdir():
        path.unlink()
    page.click(selector)
    wait_until(is_finished, seconds=30)
    return next(folder.iterdir()).read_bytes()


@pytest.fixture
def open_page(browser, downloads):
    """Open a file and give Playwright's page, once it is drawn, with `page.download(selector)`.

    The test fails if the page logs an error, opens a dialog or requests anything but itself.
    """
    context = browser.new_context(offline=True)
    context.set_default_timeout(30_000)
    faults = []

    def opened(path, width=1280, height=900):
        page, address = context.new_page(), path.resolve().as_uri()
        own = (address, "data:", "blob:")
        page.set_viewport_size({"width": width, "height": height})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.download = partial(download, page, downloads)
        page.goto(address)
        page.wait_for_selector("body[aria-busy=false]")
        return page

    yield opened
    context.close()
    assert not faults
