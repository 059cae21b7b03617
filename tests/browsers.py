"""Chromium and Firefox as installed, each behind the same few calls."""

import os
import shutil
import time
from contextlib import contextmanager

from marionette_driver.marionette import Marionette
from playwright.sync_api import expect, sync_playwright

PATIENCE = 180
"""Seconds. Only a failing test waits that long."""
expect.set_options(timeout=1000 * PATIENCE)
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "offline": True}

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
    def __init__(self, goto, evaluate):
        self.goto, self.evaluate = goto, evaluate

    def settled(self, expression, expected):
        """The expression's value, once it is as expected or the page has had time enough."""
        deadline = time.monotonic() + PATIENCE
        while (value := self.evaluate(expression)) != expected and time.monotonic() < deadline:
            time.sleep(0.05)
        return value


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def new_page(browser, **options):
    """BBI_SLOW_BROWSER=6 slows Chromium's scripts sixfold and delays answers, to show races."""
    page = browser.new_page(**options)
    page.set_default_timeout(1000 * PATIENCE)
    if rate := int(os.environ.get("BBI_SLOW_BROWSER", 0)):
        tools = page.context.new_cdp_session(page)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": rate})
        network = {"latency": 30 * rate, "downloadThroughput": -1, "uploadThroughput": -1}
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", {"offline": "offline" in options, **network})
    return page


@contextmanager
def phone():
    with chromium() as browser:
        page = new_page(browser, **PHONE)
        yield Browser(page.goto, page.evaluate)


@contextmanager
def firefox(folder):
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
        client.set_window_rect(width=1200, height=800)
        yield Browser(
            client.navigate,
            lambda expression: client.execute_script(f"return {expression}", sandbox=None),
        )
    finally:
        client.cleanup()
