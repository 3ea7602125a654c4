"""Chromium, cut off from the network, for the browser tests and the screenshots."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from playwright.sync_api import Browser, Page, Route, sync_playwright

# Waits end as soon as their condition holds, so a long limit costs nothing unless something is broken.
PATIENCE = 120  # seconds
_OUTSIDE = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    if (program := find_chromium()) is None:
        raise SystemExit("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@dataclass(frozen=True)
class Tab:
    page: Page
    blocked: list[str] = field(default_factory=list)  # the outside addresses that the page asked for


@contextmanager
def offline_tab(browser: Browser, width: int = 1100, height: int = 1370, dark: bool = False) -> Iterator[Tab]:
    """A tab that reaches only files and this machine's loopback."""
    with browser.new_context(
        viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light"
    ) as context:
        context.set_default_timeout(PATIENCE * 1000)
        tab = Tab(context.new_page())

        def block(route: Route) -> None:
            tab.blocked.append(route.request.url)
            route.abort()

        context.route(_OUTSIDE, block)
        yield tab
