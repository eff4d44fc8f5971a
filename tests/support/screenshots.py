"""Screenshots of SimCord's channel preview, taken with the Chromium on PATH."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

DESKTOP_WIDTH, PHONE_WIDTH = 900, 400
OFFLINE_CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@asynccontextmanager
async def open_chromium_page(url, width=DESKTOP_WIDTH, height=1200, scale=1):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=OFFLINE_CHROMIUM_FLAGS
        )
        page = await browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
        await page.goto(url)
        yield page
        await browser.close()


async def save_screenshot(person, path, *, width=PHONE_WIDTH, height=1400):
    """Save to `path` a screenshot of the bottom of the channel, as displayed to `person`."""
    preview = person.actor._env.preview(person.channel, viewers=[person.actor], layout="channel")
    async with preview, open_chromium_page(preview.url, width, height) as page:
        await page.wait_for_function("() => window.simcordPreview?.ready", timeout=60_000)
        await page.wait_for_timeout(500)
        await page.screenshot(path=path)
