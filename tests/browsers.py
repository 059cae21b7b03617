"""Chromium and Firefox as installed, each behind the same few calls."""

import shutil
import time
from contextlib import contextmanager

from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

# Marionette turns off telemetry and updates by itself; without DNS, nothing else gets out either.
_OFFLINE = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
}


class Browser:
    def __init__(self, goto, evaluate, screenshot):
        self.goto, self.evaluate, self.screenshot = goto, evaluate, screenshot

    def settled(self, expression, expected):
        """The expression's value, once it is as expected or the page has had time enough."""
        deadline = time.monotonic() + 10
        while (value := self.evaluate(expression)) != expected and time.monotonic() < deadline:
            time.sleep(0.05)
        return value


@contextmanager
def chromium(width=360):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        phone = width < 600
        size = {"width": width, "height": 640}
        page = browser.new_page(viewport=size, has_touch=phone, offline=True)
        yield Browser(page.goto, page.evaluate, page.screenshot)


@contextmanager
def firefox(folder, width=1200):
    client = Marionette(
        bin=shutil.which("firefox-esr"),
        port=0,
        headless=True,
        prefs=_OFFLINE,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
    )
    try:
        client.start_session()
        client.set_window_rect(width=width, height=800)
        yield Browser(
            client.navigate,
            lambda expression: client.execute_script(f"return {expression}", sandbox=None),
            lambda: client.screenshot(format="binary", full=False),
        )
    finally:
        client.cleanup()
