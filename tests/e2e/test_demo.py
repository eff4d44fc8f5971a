"""End-to-end tests of `voidfarer demo`."""

import asyncio
import re
import shutil
import signal
import sysconfig
from pathlib import Path

import pytest
from playwright.async_api import expect

from bot.demo.command_parser import enable_typed_commands
from rules.warp.models import Voyage
from tests.support.screenshots import open_chromium_page

TIMEOUT_SECONDS = 60


@pytest.fixture
async def demo_url():
    program = Path(sysconfig.get_path("scripts"), "voidfarer")
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    # Ignore SIGINT, like a process that a script starts with `&`.
    ignore_sigint_argv = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    process = await asyncio.create_subprocess_exec(*ignore_sigint_argv, program, "demo", "--no-browser", **pipes)
    try:
        first_line = await asyncio.wait_for(process.stdout.readline(), TIMEOUT_SECONDS)
        assert first_line, (await process.stderr.read()).decode()
        yield re.search(r"http://127\.0\.0\.1:\S+", first_line.decode())[0]
    finally:
        if process.returncode is None:
            process.send_signal(signal.SIGTERM)
        _, stderr = await asyncio.wait_for(process.communicate(), TIMEOUT_SECONDS)
    assert (process.returncode, stderr.decode()) == (0, "")


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
async def test_browser_user_joins_team_and_starts_voyage(demo_url):
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    async with open_chromium_page(demo_url, 1280, 800) as page:
        channel = page.locator("#channel-message-list")

        async def switch_viewer(name):
            await page.wait_for_function("() => window.simcordPreview?.ready")
            await page.get_by_label("Viewing as").select_option(label=name)
            await expect(channel).not_to_contain_text("Only you can see this")
            await page.wait_for_function("() => window.simcordPreview?.ready")

        await expect(channel.get_by_role("button", name="Draw card")).to_be_in_viewport()
        await expect(channel).not_to_contain_text("TestBot")
        await switch_viewer("Seneschal")
        await channel.get_by_role("button", name="Join team").click()
        await expect(channel).to_contain_text("Isolde Varrow, Magos Teth, Odile Marsh")

        await page.get_by_label("Viewing as").select_option(label="Rogue Trader")
        await expect(channel).to_contain_text("Only you can see this")  # the Captain's private map
        await page.wait_for_function("() => window.simcordPreview?.ready")
        await page.locator("#channel-composer-input").press_sequentially("/warp travel days:12", delay=20)
        await page.keyboard.press("Enter")
        await expect(channel.get_by_role("button", name="Recall them and leave")).to_have_count(1)

        await page.wait_for_function("() => window.simcordPreview?.ready")
        await page.locator("#channel-timeline").evaluate("timeline => timeline.scrollTo(0, 0)")
        await page.locator("#channel-composer-input").press_sequentially("/roll dice:d5 reason:Wager", delay=20)
        await page.keyboard.press("Enter")
        await expect(channel.get_by_text("Wager")).to_be_in_viewport()


async def test_text_command_is_parsed_and_run(harness):
    enable_typed_commands(harness, harness.gm)

    async def send_line(line):
        return (await harness.gm.actor.send(harness.channel, line)).content

    await send_line("/Crew  captain user:@explorator")
    await send_line("/campaign settings name: House of Ash: Reborn joining_open:FALSE")
    await send_line("/warp travel Days: 12 route:well-mapped")
    game = await harness.load_game()
    assert (game.captain.name, game.campaign.name) == ("Explorator", "House of Ash: Reborn")
    assert not game.campaign.joining_open
    assert game.entities.find_all(Voyage)[0].course.days == 12
    assert await send_line("hello") == "hello"
    for line, expected_error in (
        ("/wrap travel", "Type / to see the commands"),
        ("/warp travel dys:12", "options of /warp travel are: days"),
        ("/warp travel days:twelve", "must be a whole number"),
        ("/discovery start", "difficulty"),
    ):
        assert expected_error in await send_line(line)
