"""Regenerates the README's screenshots from the demo campaign: `uv run python -m tests.docs.screenshots`"""

import asyncio
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from bot.demo import scenario
from bot.demo.scripted_rolls import RollScript, script_rolls
from bot.demo.simulator import SimulatedGuild, run_simulation
from rules.campaign import resolution
from rules.warp import events, legs, navigation
from tests.support.screenshots import open_chromium_page

OUTPUT_DIRECTORY = Path(__file__).parents[2] / "docs" / "images"
VIEWPORT_WIDTH, VIEWPORT_HEIGHT, MARGIN, FADE_HEIGHT = 620, 2400, 28, 160


async def capture_reply(person, reply):
    """Return a Chromium screenshot of the last message of `reply` that has an attachment, or else of its first."""
    messages = [snapshot.message for snapshot in reply.messages]
    message = next((message for message in reversed(messages) if message.attachments), messages[0])
    preview = person.actor._env.preview(person.channel, viewers=[person.actor], layout="channel")
    async with preview:
        await preview.show(message)
        async with open_chromium_page(preview.url, VIEWPORT_WIDTH, VIEWPORT_HEIGHT, scale=1.5) as page:
            await page.wait_for_function("() => window.simcordPreview?.ready", timeout=60_000)
            container = page.locator(f'#channel-message-list [data-message-id="{message.id}"] .component-container')
            return Image.open(BytesIO(await container.screenshot())).convert("RGB")


def save_side_by_side(filename, screenshots):
    """Save `screenshots` in one row. Any that is at least FADE_HEIGHT taller than the last is cropped and faded out."""
    width, height = sum(screenshot.width + MARGIN for screenshot in screenshots) + MARGIN, screenshots[-1].height
    height = max(screenshot.height for screenshot in screenshots if screenshot.height < height + FADE_HEIGHT)
    background = screenshots[0].getpixel((screenshots[0].width - 1, 0))
    canvas, left = Image.new("RGB", (width, height + 2 * MARGIN), background), MARGIN
    for screenshot in screenshots:
        opacity = Image.new("L", screenshot.size)
        opacity.paste(255, (0, 0, screenshot.width, height))
        if screenshot.height > height:
            opacity.paste(
                ImageOps.flip(Image.linear_gradient("L")).resize((screenshot.width, FADE_HEIGHT)),
                (0, height - FADE_HEIGHT),
            )
        canvas.paste(screenshot, (left, MARGIN), opacity)
        left += screenshot.width + MARGIN
    canvas.save(OUTPUT_DIRECTORY / filename, quality=88, method=6)


async def capture_command(person, command, /, **options):
    return await capture_reply(person, await person.run_command(command, **options))


async def save_explorer_images(server):
    """Save a sheet, a trek's surface map and a fight, from the middle of the demo scenario."""
    for step in scenario.import_crew, scenario.generate_subsector, scenario.travel_to_system, scenario.survey_world:
        await step(server)
    captain = server.players[0]
    await scenario.trek_across_world(server)
    sheet, trek = await capture_command(captain, "crew sheet"), await capture_command(captain, "explore trek")
    await scenario.start_fight(server)
    save_side_by_side("explorers.webp", [sheet, trek, await capture_command(captain, "fight show")])


async def main(temporary_directory):
    async with run_simulation(f"sqlite+aiosqlite:///{temporary_directory}/explorers.db") as env:
        await save_explorer_images(SimulatedGuild(env))
    async with run_simulation(f"sqlite+aiosqlite:///{temporary_directory}/screenshots.db") as env:
        server = SimulatedGuild(env)
        gm, captain = server.gm, server.players[0]
        await scenario.create_sample_campaign(server)

        await gm.run_command("explore reveal", name=scenario.SYSTEM_NAME, how_much="all")
        system, site = await capture_command(captain, "explore show"), await capture_command(captain, "discovery show")
        world = await capture_command(captain, "explore show", name=scenario.find_destination()[1])
        ship = await capture_command(captain, "shipyard show")
        await scenario.start_pirate_battle(server)
        battle = await capture_command(captain, "battle show")
        await gm.run_command("battle end")
        script_rolls(
            server,
            "picture 1",
            RollScript(navigation._resolve_secret_test, (61, 90, 95)),
            RollScript(resolution.roll_check, (50,)),
            RollScript(legs._roll_leg, (10, 6), sides=10),  # clear sailing, then an event
            RollScript(legs._roll_leg, (27,), sides=100),
            RollScript(events.draw_event, (4,)),
        )
        await gm.run_command("warp travel", destination="Nemadax", skip_trip_out=True)
        await gm.press_button("Recall them and leave")
        for label in "Estimate the passage", "Awareness", "Chart the course", "Steer the ship":
            await gm.press_button(label)
        voyage = await capture_command(captain, "warp status")
        save_side_by_side("exploring.webp", [system, site, voyage])
        save_side_by_side("campaign.webp", [world, ship, battle])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        asyncio.run(main(temporary_directory))
