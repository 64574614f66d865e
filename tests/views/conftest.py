import shutil

import pytest

from statesearch import show
from tests.conftest import skip_unless

PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module", params=PROGRAMS)
def browsers(request, playwright):
    """Gives the system's own browser, in the light or the dark."""
    path, running = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None), {}
    skip_unless(path, f"{request.param} is not installed")

    def browser(dark):
        if request.param == "chromium" and dark not in running:
            running[dark] = playwright.chromium.launch(executable_path=path)
        elif dark not in running:  # an unpatched Firefox takes its theme only from its settings
            theme = {"layout.css.prefers-color-scheme.content-override": 0 if dark else 1}
            running[dark] = playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, firefox_user_prefs=theme
            )
        return running[dark]

    yield browser
    for each in running.values():
        each.close()


@pytest.fixture
def visit(browsers):
    """Opens a file. The page may log no error, and fetch nothing."""
    pages, complaints = [], []

    def open_file(path, size=(1200, 800), dark=False):
        page = browsers(dark).new_page(
            viewport={"width": size[0], "height": size[1]}, color_scheme="dark" if dark else "light"
        )
        pages.append(page)
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on(
            "request", lambda sent: sent.url.startswith(("file:", "data:")) or complaints.append(sent.url)
        )
        page.goto(path.as_uri())
        return page

    yield open_file
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def opened(visit, tmp_path):
    def open_page(problem, *arguments, title="", **window):
        shown = show(problem, tmp_path / "page.html", *arguments, title=title)
        page = visit(tmp_path / "page.html", **window)
        page.wait_for_selector("body[data-ready]")
        return page, shown

    return open_page
