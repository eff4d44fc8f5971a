"""The test harness: a simulated guild on the real bot, with scripted dice and direct access to saved state."""

from itertools import count

from bot.core.command_names import COMMAND_NAMES
from bot.db import journal
from bot.db.models import ENTITY_TABLE
from bot.db.records import ChannelScope, WriteBatch
from bot.demo.simulator import SimulatedGuild, SimulatedUser, create_client
from bot.export.writers import load_entity_index
from rules.campaign.creation import add_crew_member
from rules.dice import Dice
from rules.game import Game
from rules.snapshot import EntityRecord, Query
from tests.support.dice import ScriptedDice
from tests.support.documents import render_gazetteer
from tests.support.factories import get_saved_bodies


class BotHarness(SimulatedGuild):
    def __init__(self, env, database_url, name="Table"):
        super().__init__(env, name)
        self.database_url = database_url

    @property
    def bot(self):
        return self.env.bot

    def script_dice(self, *faces, then=None):
        """Make the following actions roll `faces` in order.

        A further roll fails the test, unless `then` gives a seed for random rolls.
        """
        dice, action_numbers = ScriptedDice(*faces), count(1)

        def create_dice(_seed):
            nonlocal dice
            fallback_seed = None if then is None else f"{then}.{next(action_numbers)}"
            dice = ScriptedDice(*dice.faces, fallback_seed=fallback_seed)
            return dice

        self.bot.executor.dice_factory = create_dice

    def seed_dice(self, seed):
        self.script_dice(then=seed)

    async def create_crew(self, explorer_count=4, fate=0):
        """Create the campaign and add `explorer_count` players with `fate` Fate Points each. The first is Captain."""
        await self.gm.run_command("campaign status")

        def add_explorers(game):
            for player in self.players[:explorer_count]:
                add_crew_member(game, player.id, player.actor.name).fate = fate
            game.campaign.captain = game.crew[0].id if explorer_count else ""

        await self.edit_game(add_explorers)

    async def load_game(self):
        """Return a Game that holds the whole saved campaign."""
        return Game((await self._load_campaign()).snapshot, Dice(0), self.gm.id, operation_names=COMMAND_NAMES)

    async def load_entity_bodies(self):
        return get_saved_bodies(await self.load_game())

    async def load_profit_factor(self):
        return (await self.load_game()).dynasty.profit_factor

    async def render_gazetteer(self, *, secrets):
        index = await load_entity_index(self.bot.repository, (await self._load_campaign()).campaign_id)
        return render_gazetteer(self.bot.registry, index, include_secrets=secrets)

    async def edit_game(self, mutate):
        """Call `mutate(game)`, save its changes as a "Set-up" journal entry, and return its result."""
        loaded_campaign, batch = await self._load_campaign(), WriteBatch()
        game = Game(loaded_campaign.snapshot, Dice(0), self.gm.id, operation_names=COMMAND_NAMES)
        result = mutate(game)
        journal.record_action(batch, loaded_campaign, game, "Set-up")
        await self.bot.repository.save_batch(batch)
        return result

    async def export_campaign(self, person=None, **options):
        """Run `/campaign export` as `person` (by default the GM) and return `(filename, content)`."""
        [file] = (
            await (await (person or self.gm).run_command("campaign export", **options)).messages[0].read_attachments()
        ).items()
        return file

    def bind_to_channel(self, person, channel):
        """Return a client for the same user as `person` that acts in `channel`."""
        return SimulatedUser(person.actor, channel)

    async def restart_bot(self):
        previous_bot = self.bot
        await self.env.restart_bot(await create_client(self.database_url))
        await previous_bot.repository.close()
        self.bot.executor.dice_factory = previous_bot.executor.dice_factory

    async def _load_campaign(self):
        loaded_campaign = await self.bot.repository.load_campaign(ChannelScope(self.guild.id, (self.channel.id,) * 3))
        await self.bot.repository.load_missing(loaded_campaign, Query(""))
        loaded_campaign.snapshot.rows |= await self._load_tombstones(loaded_campaign)
        loaded_campaign.snapshot.is_complete = True
        return loaded_campaign

    async def _load_tombstones(self, loaded_campaign):
        statement = ENTITY_TABLE.select().where(
            ENTITY_TABLE.c.campaign_id == loaded_campaign.campaign_id, ENTITY_TABLE.c.body.is_(None)
        )
        rows = await self.bot.repository.fetch_rows(statement)
        return {
            (row.kind, row.id): EntityRecord(None, row.version, row.revision, row.undone_at, row.stamp) for row in rows
        }
