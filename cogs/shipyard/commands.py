"""The `/shipyard` commands."""

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen, build_visible_screen
from cogs.shipyard.adjust_views import build_adjust_screen
from cogs.shipyard.autocomplete import SHIP_AUTOCOMPLETE, resolve_ship_option
from cogs.shipyard.refit_views import build_refit_screen
from cogs.shipyard.repair_views import build_repair_screen
from cogs.shipyard.views import SHIP_ROLE_NAMES, STOCK_SHIP_FACTORIES, build_fleet_screen, build_generated_ship_screen
from rules.crew import Role
from rules.entity import MAX_NAME_LENGTH
from rules.search import resolve_name
from rules.ships import drafts, enemies, generator
from rules.ships.drafts import MIN_SHIP_POINTS
from rules.ships.generator import MAX_SHIP_POINT_BUDGET
from rules.text import validate_name


def _get_enemy_ship_choices(ctx: Context) -> dict[str, str]:
    """Return {id: name} for the enabled species, whose class is then rolled, and for the enabled ship classes."""
    books, species_rows = ctx.game.campaign.enabled_books, enemies.load_enemy_tables().species.rows
    species_names = {row.id: f"Any {row.name} ship" for row in species_rows if row.book in books}
    return species_names | {entry.id: entry.full_name for entry in enemies.list_enemy_ships(books)}


class ShipyardCog(FeatureGroupCog, name="shipyard", group_description="Build, refit and repair voidships"):
    """The `/shipyard` commands."""

    @slash_command("repair", Role.CAPTAIN, autocomplete=SHIP_AUTOCOMPLETE)
    def repair_ship(self, ctx: Context, ship: str | None = None) -> Response:
        """Repairs, shore leave, recruiting and resupply.

        Args:
            ship: Which one. Leave it out for the flagship
        """
        return build_repair_screen(ctx.game, resolve_ship_option(ctx, ship))

    @slash_command("refit", Role.CAPTAIN, autocomplete=SHIP_AUTOCOMPLETE)
    def refit_ship(self, ctx: Context, ship: str | None = None) -> Response:
        """Install and remove components, bought by Acquisition Test or taken from the hold.

        Args:
            ship: Which one. Leave it out for the flagship
        """
        return build_refit_screen(ctx.game, resolve_ship_option(ctx, ship))

    @slash_command("adjust", Role.GM, autocomplete=SHIP_AUTOCOMPLETE)
    def adjust_ship(self, ctx: Context, ship: str | None = None) -> Response:
        """Set anything about a ship, or add a hull or component from another book.

        Args:
            ship: Which one. Leave it out for the flagship
        """
        return build_adjust_screen(ctx.game, resolve_ship_option(ctx, ship))

    @slash_command("new", Role.EXPLORER, warm_up={})
    def start_ship_draft(
        self,
        ctx: Context,
        name: Range[str, 1, MAX_NAME_LENGTH] | None = None,
        ship_points: Range[int, MIN_SHIP_POINTS, MAX_SHIP_POINT_BUDGET] | None = None,
    ) -> Response:
        """Design a ship together, step by step.

        Args:
            name: You can name it later
            ship_points: Leave it out to roll them, or to take the usual 50
        """
        draft = drafts.create_draft(ctx.game, validate_name(name) if name else "", ship_points)
        draft.step = "hull" if ship_points else "points"
        return build_live_screen(ctx.game, draft)

    @slash_command("show", Role.ANYONE, autocomplete=SHIP_AUTOCOMPLETE)
    def show_ship(self, ctx: Context, ship: str | None = None) -> Response:
        """A ship's sheet and schematic.

        Args:
            ship: Which one. Leave it out for the flagship
        """
        return build_visible_screen(ctx.game, resolve_ship_option(ctx, ship))

    @slash_command("fleet", Role.ANYONE)
    def show_fleet(self, ctx: Context) -> Response:
        """The dynasty's ships and open designs. A GM also sees the NPC ships."""
        return build_fleet_screen(ctx.game, 0)

    @slash_command(
        "random",
        Role.GM,
        choices={"role": SHIP_ROLE_NAMES | {"wolfpack": "Wolfpack Raider", "wayfarer": "Wayfarer Station"}},
        autocomplete={"enemy": _get_enemy_ship_choices},
        warm_up={},
    )
    def generate_npc_ship(
        self,
        ctx: Context,
        budget: Range[int, MIN_SHIP_POINTS, MAX_SHIP_POINT_BUDGET] = generator.DEFAULT_SHIP_POINT_BUDGET,
        role: str = "warship",
        name: Range[str, 1, MAX_NAME_LENGTH] | None = None,
        enemy: str | None = None,
    ) -> Response:
        """Make a random NPC ship that only GMs can see.

        Args:
            budget: The most Ship Points to spend. 50 makes a well-armed frigate
            role: What it is for, or one of the book's two stock vessels
            name: Leave it out for a random one
            enemy: A xenos or Chaos ship from the campaign's books, in place of budget and role
        """
        if enemy:
            key = resolve_name(enemy, _get_enemy_ship_choices(ctx), "ship")
            is_species = key in enemies.load_enemy_tables().species.rows_by_id
            ship = enemies.generate_enemy_ship(
                ctx.game.dice, enemies.roll_enemy_class(ctx.game.dice, key).id if is_species else key
            )
            ship.name = validate_name(name) if name else ship.name
            return build_generated_ship_screen(
                ctx.game, ctx.game.entities.add(ship), budget, role, keeps_name=bool(name)
            )
        factory = STOCK_SHIP_FACTORIES.get(role)
        ship = (
            factory()
            if factory
            else generator.generate_ship(ctx.game.dice, budget, role, books=ctx.game.campaign.enabled_books)
        )
        ship.name = validate_name(name) if name else ship.name
        return build_generated_ship_screen(ctx.game, ctx.game.entities.add(ship), budget, role, keeps_name=bool(name))
