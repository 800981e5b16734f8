"""Chromium, driven by Playwright. A test module gets the fixtures with `pytest_plugins = ["browser"]`.

Tests import this before pytest loads it, which would otherwise warn: PYTEST_DONT_REWRITE.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Browser, Page, Response, sync_playwright

from programs import HERE

AXE = HERE / "node_modules/axe-core/axe.min.js"
# Without these, Chromium calls its maker's hosts at every start.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# The narrowest screen that WCAG asks a page to fit.
PHONE = {"width": 320, "height": 640}
DESKTOP = {"width": 1280, "height": 800}


def origin(url: str) -> str:
    return "{0.scheme}://{0.netloc}".format(urlsplit(url))


class Tab:
    """A page in a profile of its own, with a record of what it asked for and what its policy refused."""

    def __init__(self, page: Page):
        self.page = page
        self.requests: list[str] = []
        self.policy_violations: list[str] = []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("console", lambda message: self._note(message.text))

    def _note(self, message: str) -> None:
        if "Content Security Policy" in message:
            self.policy_violations.append(message)

    def origins(self) -> set[str]:
        return {origin(url) for url in self.requests if not url.startswith("data:")}

    def open(self, url: str) -> None:
        status = self.page.goto(url).status
        assert status == 200, f"{url} answered {status}"

    def fill(self, action: str, fields: dict[str, str]) -> None:
        """Takes a choice by the label that a person sees."""
        for name, text in fields.items():
            control = self.page.locator(f'form[toolname="{action}"] [name="{name}"]')
            if control.locator("option").count():
                control.select_option(label=text)
            else:
                control.fill(text)

    def send(self, action: str) -> Response:
        with self.page.expect_navigation() as navigation:
            self.page.locator(f'form[toolname="{action}"]').get_by_role("button").click()
        return navigation.value

    def sideways_scroll(self) -> int:
        return self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")

    def axe_violations(self) -> dict[str, list[str]]:
        """Each broken rule, best practices included, with the elements that break it. Needs JavaScript on."""
        assert AXE.is_file(), f"{AXE} is missing: run `npm ci` in {HERE}"
        # The page's policy refuses a script element, but does not apply to what the debugger evaluates.
        self.page.evaluate(AXE.read_text(encoding="utf-8"))
        results = self.page.evaluate("axe.run({ resultTypes: ['violations'] })")
        assert results["passes"], "axe-core checked nothing"
        return {rule["id"]: [node["html"] for node in rule["nodes"]] for rule in results["violations"]}


@contextmanager
def launched() -> Iterator[Browser]:
    path = shutil.which("chromium")
    assert path, "chromium is not on PATH"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=FLAGS) as running:
        yield running


@pytest.fixture(scope="module")
def chromium() -> Iterator[Browser]:
    """Ends with its module: Playwright holds this thread's event loop, which other tests need."""
    with launched() as running:
        yield running


@pytest.fixture
def new_tab(chromium) -> Iterator[Callable[..., Tab]]:
    """Takes the options of Playwright's `new_context`, such as `java_script_enabled` and `color_scheme`."""

    def new(**options) -> Tab:
        context = chromium.new_context(**{"viewport": DESKTOP, **options})
        # Generous: it ends a test that hangs, and measures nothing.
        context.set_default_timeout(60_000)
        return Tab(context.new_page())

    yield new
    for context in chromium.contexts:
        context.close()
