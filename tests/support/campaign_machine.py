"""A seeded state machine that interleaves every feature on one saved campaign, and validates it after each step.

Steps go through the real executor and database, without Discord or images.
"""

import asyncio
from collections import Counter, deque
from dataclasses import replace
from functools import partial
from random import Random
from types import SimpleNamespace

from bot.core import custom_id
from bot.db.records import ChannelScope
from bot.db.repository import Repository
from bot.demo.simulator import _walk_components
from bot.ui import ModalSpec, renderer
from rules.dice import Dice
from rules.errors import UserError
from rules.game import Game
from rules.snapshot import Query
from rules.validation import validate_campaign
from tests.support.crawl_doubles import fill_modal
from tests.support.crawler import Crawler, CrawlStep, CrawlUser, iter_control_steps
from tests.support.fuzzer import EXCLUDED_COMMANDS, InteractionFuzzer

GM_ID, PLAYER_IDS = 1, (11, 12, 13)
# These start a flow, remove something or change the crew, so they are drawn as often as all the others together.
FAVOURED_COMMANDS = [
    "warp travel", "discovery start", "battle start", "explore expedition", "explore danger", "colony add",
    "colony found", "campaign advance", "explore system", "explore planet", "explore reveal", "explore travel",
    "explore edit", "treasure roll", "endeavour start", "sector faction", "sector world", "sector map", "crew join",
    "crew leave", "crew captain", "crew switch", "crew post", "shipyard random", "campaign status",
]  # fmt: skip
COMMAND_PROBABILITY, UNDO_PROBABILITY, GM_PROBABILITY, MAIN_CONTROL_PROBABILITY = 0.25, 0.04, 0.75, 0.4


class _OptionGenerator(InteractionFuzzer):
    def __init__(self, machine, seed):
        players = [SimpleNamespace(id=user_id, display_name=f"Player {user_id}", bot=False) for user_id in PLAYER_IDS]
        super().__init__(SimpleNamespace(players=players), seed, [*EXCLUDED_COMMANDS, "campaign export"])
        self.machine = machine

    async def generate_options(self, name):
        return {
            option.name: await self.generate_option_value(None, name, option)
            for index, option in enumerate(self.commands[name].parameters)
            if self.should_fill_option(option, index)
        }

    async def get_suggestion_values(self, person, command_name, option_name):
        step = CrawlStep(f"/{command_name}", {option_name: ""}, focused_option=option_name)
        return list((await self.machine.run_step(step)).suggestions)


class CampaignMachine(Crawler):
    """Plays in the server `guild_id` of the migrated database at `url`."""

    def __init__(self, url, guild_id, seed):
        super().__init__(url, CrawlUser(GM_ID, guild_id, 1))
        self.repository, self.random = Repository(url), Random(seed)
        self.options = _OptionGenerator(self, seed)
        self.saved_step_counts, self.history = Counter(), []
        self._last_entry_number = 0
        self._live_steps, self._recent_steps = {}, deque(maxlen=3)  # the steps that each message offers

    async def play_steps(self, step_count):
        """Raise AssertionError, with the saved steps so far, at the first step that leaves the campaign invalid."""
        await self._run_as(GM_ID, CrawlStep("/campaign status"))
        for user_id in PLAYER_IDS:
            await self._run_as(user_id, CrawlStep("/crew join"))
        for _ in range(step_count):
            roll = self.random.random()
            user_id = GM_ID if self.random.random() < GM_PROBABILITY else self.random.choice(PLAYER_IDS)
            if roll < UNDO_PROBABILITY:
                await self._undo_random_action()
            elif roll < COMMAND_PROBABILITY or not (steps := self._pick_message_steps()):
                await self._run_random_command(user_id)
            else:
                is_main = self.random.random() < MAIN_CONTROL_PROBABILITY
                await self._run_as(user_id, steps[0] if is_main else self.random.choice(steps))

    async def _run_random_command(self, user_id):
        name = self.random.choice(self.random.choice([FAVOURED_COMMANDS, list(self.options.commands)]))
        self.user = replace(self.user, user=user_id)
        await self._run_as(user_id, CrawlStep(f"/{name}", await self.options.generate_options(name)))

    async def _undo_random_action(self):
        """Undo the latest action or, more often, an earlier one."""
        steps = (await self._run_as(GM_ID, CrawlStep("/campaign undo"))).next_steps
        if (earlier_steps := [step for step in steps if "values" in step.data]) and self.random.random() < 0.8:
            steps = (await self._run_as(GM_ID, self.random.choice(earlier_steps))).next_steps
        for step in steps:
            if step.name == "campaign.undo":
                await self._run_as(GM_ID, step)

    def _pick_message_steps(self):
        messages = [*self._recent_steps, *list(self._recent_steps)[-1:] * 3, *list(self._live_steps.values())[-6:]]
        return self.random.choice(messages) if messages else None

    async def _run_as(self, user_id, step):
        self.user, self._has_saved, self._modal_step = replace(self.user, user=user_id), False, None
        result = await self.run_step(step)
        if self._has_saved:
            self.saved_step_counts[step.name] += 1
            self.history.append(f"{user_id}: {step}")
            violations = [violation.message for violation in validate_campaign(await self._load_game())]
            assert not violations, "\n".join([*self.history[-8:], *violations])
        if self._modal_step:
            await self._run_as(user_id, self._modal_step)
        return result

    async def _load_game(self):
        loaded_campaign = await self.repository.load_campaign(ChannelScope(self.user.guild, (1, 1, 0)))
        await self.repository.load_missing(loaded_campaign, Query(""))
        loaded_campaign.snapshot.is_complete = True
        return Game(loaded_campaign.snapshot, Dice(0), GM_ID)

    def _get_seed(self, step):
        return self.random.getrandbits(64)

    async def execute_action(self, interaction, action):
        result, guild_lock = self._result, asyncio.Lock()
        try:
            async with guild_lock:
                loaded_campaign, plan = await self._run_and_commit(interaction, action, guild_lock)
        except UserError:
            return
        except Exception as error:
            error.add_note("\n".join([*self.history[-8:], f"In {result.step}"]))
            raise
        self._has_saved = loaded_campaign.last_entry_number != self._last_entry_number
        self._last_entry_number = loaded_campaign.last_entry_number
        format_id = partial(custom_id.format_custom_id, loaded_campaign.snapshot)
        for response in *(screen for _, screen in plan.live_edits), plan.response, *plan.posts:
            if isinstance(response, ModalSpec):
                modal = renderer.render_modal(response, format_id).to_dict()
                data = {"custom_id": modal["custom_id"], "components": list(fill_modal(modal))}
                self._modal_step = replace(result.step, name=response.target.control_name, data=data)
                continue
            components = _walk_components((await renderer.render_screen(response, format_id)).view.to_components())
            steps = list(iter_control_steps(components, is_ephemeral=response.is_private))
            result.next_steps += steps
            if response.live_entity:
                self._live_steps.pop(response.live_entity.key, None)
            if steps and response.live_entity:
                self._live_steps[response.live_entity.key] = steps
            elif steps:
                self._recent_steps.append(steps)
