"""The HTML report in a real browser: the Chromium on PATH."""

import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.browser

HOSTILE = """</pre></script><img src="http://localhost/x" onerror="document.title='run'">"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=["--disable-background-networking", "--disable-component-update"],
            env={**os.environ, "HOME": str(tmp_path_factory.mktemp("browser"))},
        )


@pytest.fixture
def show(browser, workspace, tmp_path):
    """Opens a report, and afterwards checks that it fetched nothing and met no error."""
    guard = {"name": HOSTILE, "type": "command", "command": f"exit 2; echo {HOSTILE}"}
    hooks = {
        "SessionStart": [{"hooks": [{"name": "greet", "type": "command", "command": "echo additionalContext"}]}],
        "BeforeTool": [{"matcher": "read_file", "hooks": [guard]}],
    }
    workspace.write(".gemini/settings.json", {"hooks": hooks})
    pages, trouble = [], []

    def opened(*command, **options):
        workspace.cli(
            *command or ["audit", "--to", "cline,codex,gemini-cli,windsurf"], "-o", tmp_path / "r.html", expect=None
        )
        page = browser.new_page(**options)
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.goto((tmp_path / "r.html").as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not trouble


def notes(page):
    return page.locator("#panel").inner_text()


def test_it_opens_on_the_lost_guard_and_a_click_shows_another_cell(show):
    page = show()
    assert "no longer guards reads" in notes(page) and "Evidence: run at" in notes(page)
    page.get_by_role("button", name="greet in windsurf: not portable").click()
    assert "has no session_start event" in notes(page) and "from documentation, not run" in notes(page)
    assert "no longer guards reads" not in notes(page)


def test_the_keyboard_reaches_every_cell_and_leaves_the_map(show):
    page, seen = show(), set()
    page.keyboard.press("Tab")
    for key in ["Home", *["ArrowRight"] * 4, "ArrowUp", "ArrowUp", *["ArrowLeft"] * 3, "End", "ArrowDown"]:
        page.keyboard.press(key)
        cell = page.locator("#map button:focus").get_attribute("aria-controls")
        assert [each.get_attribute("id") for each in page.locator("#panel section:visible").all()] == [cell]
        seen.add(cell)
    assert len(seen) == page.locator("#map button").count() == 8
    page.keyboard.press("Tab")
    assert page.locator("#panel:focus").count() == 1


def test_a_name_and_a_command_stay_text(show):
    page = show()
    assert page.title() == "Hook audit" and page.locator("img").count() == 0
    assert page.locator("#panel pre:visible").inner_text() == f"exit 2; echo {HOSTILE}"


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_status_has_its_own_mark_and_is_legible(show, scheme):
    page = show(color_scheme=scheme)
    look = "each => [each.textContent, getComputedStyle(each).color, getComputedStyle(each).backgroundColor]"
    looks = {tuple(each.evaluate(look)) for each in page.locator("#map button").all()}
    assert len(looks) == len({mark for mark, _, _ in looks}) == len({colour for _, _, colour in looks}) == 5
    body = page.locator("body").evaluate(look)
    assert (luminance(body[2]) < 0.1) == (scheme == "dark")
    for _, *colours in [*looks, body]:
        darker, lighter = sorted(map(luminance, colours))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, colours


def test_without_scripts_every_note_shows(show):
    text = notes(show(java_script_enabled=False))
    assert "no longer guards reads" in text and "has no session_start event" in text


def test_the_matrix_fits_a_phone(show):
    page = show("matrix", viewport={"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.get_by_role("button", name="before_prompt in cline (CLI): not portable").click()
    assert "not in CLI 3" in notes(page)
