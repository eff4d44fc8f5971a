"""The `/discovery` commands."""

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_visible_screen
from bot.shared.autocomplete import suggest_visible_worlds
from cogs.discovery_cards.creation_views import create_site_from_input, deal_and_respond
from cogs.discovery_cards.deck_views import build_deck_screen
from cogs.discovery_cards.gm_views import build_site_gm_screen
from cogs.discovery_cards.list_views import build_list_screen
from rules.crew import MAX_CREW_SIZE, Role
from rules.discovery import tables
from rules.discovery.models import DiscoverySite
from rules.discovery.services import MAX_DESCRIPTION_LENGTH
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.name_resolver import resolve_entity
from rules.worlds import repository

DifficultyOption = Range[int, 1, tables.MAX_DIFFICULTY]
SiteNameOption = Range[str, 1, MAX_NAME_LENGTH]
SiteDescriptionOption = Range[str, 1, MAX_DESCRIPTION_LENGTH]
PlayerCountOption = Range[int, 1, MAX_CREW_SIZE]


class DiscoveryCog(
    FeatureGroupCog, name="discovery", group_description="Discovery sites: a card game of risk and reward"
):
    """The `/discovery` commands."""

    @slash_command("start", Role.GM, autocomplete={"world": suggest_visible_worlds}, warm_up={"difficulty": 2})
    def start_site(
        self,
        ctx: Context,
        difficulty: DifficultyOption,
        name: SiteNameOption | None = None,
        world: str | None = None,
        description: SiteDescriptionOption | None = None,
        players: PlayerCountOption | None = None,
        augurs: bool = True,
    ) -> Response:
        """Deal a discovery site for the table to explore.

        Args:
            difficulty: From 1 to 4. Higher means richer finds, harder tests and worse dangers
            name: What it is called. The players can rename it
            world: The world that it is on. Left out, the one that the ship is at
            description: What the explorers see
            players: Deal for this many, not for the crew's size
            augurs: False if the ship is away or jammed, so that the scan has no Detection
        """
        orbited_world = None if world else repository.find_orbited_world(ctx.game)
        site = create_site_from_input(ctx, difficulty, name, orbited_world.ref if orbited_world else world, description)
        site.players, site.augurs = players, augurs
        return deal_and_respond(ctx, site)

    @slash_command("rumour", Role.GM, autocomplete={"world": suggest_visible_worlds})
    def create_rumour(
        self,
        ctx: Context,
        difficulty: DifficultyOption = 1,
        name: SiteNameOption | None = None,
        world: str | None = None,
        description: SiteDescriptionOption | None = None,
        players: PlayerCountOption | None = None,
        augurs: bool = True,
    ) -> Response:
        """Prepare a site in secret, to tell as a rumour or deal later.

        Args:
            difficulty: From 1 to 4. Players learn it when the cards are dealt
            name: What it is called
            world: The world that it is on
            description: What is said of it
            players: Deal for this many, not for the crew's size
            augurs: False if the ship will be away or jammed, so that the scan has no Detection
        """
        site = create_site_from_input(ctx, difficulty, name, world, description)
        site.players, site.augurs = players, augurs
        ctx.game.log_note(f"A site is prepared: {site.name}", secret=True)
        return build_site_gm_screen(ctx.game, site)

    @slash_command("show", Role.ANYONE, autocomplete={"site": make_entity_autocompleter(DiscoverySite)})
    def show_site(self, ctx: Context, site: str | None = None) -> Response:
        """Bring a site to the bottom of the channel.

        Args:
            site: Which one. Leave it out for the newest that is open
        """
        game = ctx.game
        if site:
            return build_visible_screen(game, resolve_entity(ctx.game, DiscoverySite, site))
        open_site = game.entities.find_latest(DiscoverySite, open=True)
        if latest_site := open_site or game.entities.find_latest(DiscoverySite, public=True):
            return build_visible_screen(game, latest_site)
        raise UserError("No site has been found yet. A GM deals one with /discovery start.")

    @slash_command("list", Role.ANYONE)
    def list_sites(self, ctx: Context) -> Response:
        """Every known site and rumour, newest first."""
        return build_list_screen(ctx.game, 0)

    @slash_command("deck", Role.ANYONE)
    def show_deck(self, ctx: Context) -> Response:
        """The deck, the Insight cards taken from it, and what each card does."""
        return build_deck_screen(ctx.game)
