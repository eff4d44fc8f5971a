"""The commands `/explore surface` and `/explore trek`."""

from bot.core.cog import SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen
from bot.shared.autocomplete import suggest_visible_worlds
from cogs.explore import surface_views, trek_views
from rules import teams
from rules.campaign.calendar import require_calendar_idle
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.errors import UserError
from rules.search import resolve_name
from rules.surface import services
from rules.surface.projections import SurfaceMap, is_mapped, project_surface
from rules.surface.tables import load_travel_tables
from rules.worlds import repository
from rules.worlds.repository import PlaceLocation


def _resolve_world(ctx: Context, query: str | None) -> PlaceLocation:
    """Return the world that `query` names. If it is blank: the user's world, the open trek's, or the ship's."""
    game = ctx.game
    if query:
        return repository.require_world(game, query)
    location = teams.get_locations(game).get(game.current_explorer.id) if game.current_explorer else None
    trek = services.find_open_trek(game)
    for ref in location.world if location else "", trek.setting.world if trek else "", game.surroundings.location_ref:
        if (world := repository.resolve_ref(game, ref)) and (game.is_gm or world.place.revealed):
            return world
    raise UserError("The ship is at no known world. Name one with the world option.")


def _get_region_names(surface: SurfaceMap) -> dict[str, str]:
    regions = sorted(surface.regions.values(), key=lambda region: not region.territory)
    return {str(region.slot): region.name for region in regions}


def _suggest_regions(ctx: Context) -> dict[str, str]:
    world = _resolve_world(ctx, ctx.interaction.namespace.world)
    return _get_region_names(project_surface(ctx.game, world, gm=ctx.game.is_gm))


def _get_mode_names(_: Context) -> dict[str, str]:
    return {mode.id: mode.name for mode in load_travel_tables().modes.rows}


class SurfaceCog(SubcommandCog):
    """The surface subcommands of `/explore`."""

    parent_group_name = "explore"

    @slash_command("surface", Role.ANYONE, autocomplete={"world": suggest_visible_worlds})
    def show_surface(self, ctx: Context, world: str | None = None, secrets: bool = False) -> Response:
        """Draw the map of a world's surface.

        Args:
            world: Which planet or moon. Left out, the one that you or the ship are at
            secrets: For a GM: show privately what the players have not found
        """
        if secrets:
            ctx.game.require_role(Role.GM)
        location = _resolve_world(ctx, world)
        if ctx.game.is_gm and (secrets or not is_mapped(location)):
            return surface_views.build_gm_map_screen(ctx.game, location)
        return surface_views.build_map_screen(ctx.game, location)

    @slash_command(
        "trek",
        Role.EXPLORER,
        autocomplete={
            "world": suggest_visible_worlds,
            "territory": _suggest_regions,
            "by": _get_mode_names,
            "start": _suggest_regions,
        },
    )
    def run_trek(
        self,
        ctx: Context,
        world: str | None = None,
        territory: str | None = None,
        by: str | None = None,
        start: str | None = None,
    ) -> Response:
        """Take a team across a world's surface, or show the trek that is under way.

        Args:
            world: Which planet or moon. Left out, the one that you or the ship are at
            territory: The territory or zone to travel to now
            by: On foot, by vehicle or by lander
            start: The territory or zone where a new trek lands
        """
        game, location = ctx.game, _resolve_world(ctx, world)
        surface = project_surface(game, location, gm=game.is_gm)
        destination_slot, start_slot = (
            int(resolve_name(query, _get_region_names(surface), "territory or zone")) if query else 0
            for query in (territory, start)
        )
        mode = resolve_name(by, _get_mode_names(ctx), "way to travel") if by else ""
        if trek := services.find_open_trek(game, location):
            if start_slot:
                raise UserError("A team has already landed there. Leave out start, or end that trek first.")
            if mode:
                services.set_mode(game, trek, mode)
            if destination_slot:
                trek_views.run_trek_action(game, trek, services.start_leg(game, trek, destination_slot))
            return build_live_screen(game, trek, force_new_message=True)
        require_calendar_idle(game)
        start_slot = start_slot or services.choose_landing_slot(location, destination_slot)
        trek, effects = services.start_trek(game, location, start_slot, mode or "foot")
        if destination_slot not in (0, start_slot):
            effects.append(services.start_leg(game, trek, destination_slot))
        run_effects(game, trek, *effects, first_event_index=0)
        return build_live_screen(game, trek)
