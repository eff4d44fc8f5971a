"""An injected clock for the scheduler, and waits to run it on."""

import time

from bot.db.models import DUE_TIME_TABLE
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, ConcurrentDecisions, SkillCheck
from rules.flows import Scene


class SchedulerClock:
    """Replaces the clock of the harness's bot, and records the user ids that its channel posts may ping."""

    def __init__(self, harness):
        self.harness, self.now, self.pinged_user_ids = harness, time.time(), set()
        self.attach_to_bot()

    def attach_to_bot(self):
        bot, send_message = self.harness.bot, self.harness.bot.http.send_message

        def record_pings(channel_id, *, params):
            self.pinged_user_ids |= set(map(int, (params.payload or {}).get("allowed_mentions", {}).get("users", [])))
            return send_message(channel_id, params=params)

        bot.executor.clock, bot.http.send_message = lambda: self.now, record_pings
        bot.scheduler._tick_loop.cancel()  # the test runs every tick itself

    async def advance_hours(self, hours):
        """Run one tick `hours` later, and return the text of each new message."""
        message_count, self.pinged_user_ids = len(self.harness.bystander.visible_messages), set()
        self.now += hours * 3600
        await self.harness.bot.scheduler.run_tick()
        return [message.text for message in self.harness.bystander.visible_messages[message_count:]]


async def start_wait(harness, build_effects, title="Trouble"):
    """Make `build_effects(game)` pending through a real press, and return the scene's live message."""

    def add_scene(game):
        option = ChoiceOption(label="Begin", then=build_effects(game))
        run_scene(game, title, Choice(prompt="Ready?", by=Role.GM, options=[option]))

    await harness.edit_game(add_scene)
    await harness.gm.run_command("campaign status")
    await harness.gm.select_option(title)
    return (await harness.gm.press_button("Begin")).public_messages[0]


def build_checks(*seats, **fields):
    """Return a `build_effects` function for a simultaneous Agility test of the explorers in `seats`."""

    def build_effects(game):
        for seat in seats:
            game.crew[seat].set_target("Agility", 40)
        checks = [SkillCheck(prompt="Jump", skills=["Agility"], only=[game.crew[seat].id], **fields) for seat in seats]
        return [ConcurrentDecisions(decisions=checks)]

    return build_effects


async def load_pending_decisions(harness):
    return [decision for scene in (await harness.load_game()).entities.find_all(Scene) for decision in scene.waiting]


async def load_timer_rows(harness):
    return await harness.bot.repository.fetch_rows(DUE_TIME_TABLE.select())
