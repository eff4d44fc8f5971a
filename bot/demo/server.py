"""`voidfarer demo`: the real bot in a local browser, on a simulated Discord and a temporary database."""

import asyncio
import contextlib
import signal
import tempfile
import webbrowser
from typing import Any

from bot.demo.command_parser import enable_typed_commands
from bot.demo.scenario import create_sample_campaign
from bot.demo.simulator import SimulatedGuild, run_simulation


def run_demo(port: int | None, *, open_browser: bool) -> None:
    """Serve the demo on `port`, or any free port if None, until it is interrupted."""
    with tempfile.TemporaryDirectory() as temp_directory, contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve_preview(f"sqlite+aiosqlite:///{temp_directory}/demo.db", port, open_browser=open_browser))


async def _serve_preview(database_url: str, port: int | None, *, open_browser: bool) -> None:
    async with run_simulation(database_url) as env:
        server = SimulatedGuild(env)
        await create_sample_campaign(server)
        for person in server.members:
            enable_typed_commands(server, person)
        viewers = [person.actor for person in server.members]
        async with env.preview(server.channel, viewers=viewers, layout="channel", port=port) as preview:
            _enable_scroll_to_reply(preview)
            print(
                f"The demo is at {preview.url}\nType / for commands. Ctrl+C stops it, and nothing is kept.", flush=True
            )
            if open_browser:
                await asyncio.to_thread(webbrowser.open, preview.url)
            closed_task = asyncio.create_task(preview.wait_closed())
            with contextlib.suppress(NotImplementedError):  # Windows has no SIGTERM
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, closed_task.cancel)
            await asyncio.wait([closed_task])


def _enable_scroll_to_reply(preview: Any) -> None:
    """Patch `preview` to focus each new response, so that the page scrolls to it.

    SimCord scrolls only to the focused message, and has no public API to set the focus of a visitor's page.
    """
    original_finish_action = preview._finish_action

    def finish_and_focus(page: Any, *args: Any, **kwargs: Any) -> Any:
        result = original_finish_action(page, *args, **kwargs)
        for outcome in result["outcomes"]:
            if outcome["kind"] in ("message", "response", "deferred") and "messageId" in outcome:
                page.target_id, page.window_end_id = int(outcome["messageId"]), None
        return result

    preview._finish_action = finish_and_focus
