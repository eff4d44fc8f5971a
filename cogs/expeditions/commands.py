"""The commands `/explore expedition`, `danger` and `foe`. Each replies privately to the GM."""

from bot.core.cog import SubcommandCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from cogs.expeditions import encounter_views, foe_views, gm_views
from cogs.expeditions.autocomplete import OPTION_COMPLETERS, get_completers, resolve_option, resolve_setting
from rules.crew import Role
from rules.errors import UserError
from rules.expeditions import encounters, services, tables
from rules.expeditions.models import Expedition
from rules.name_resolver import resolve_entity
from rules.worlds import repository


class ExpeditionCog(SubcommandCog):
    """The expedition subcommands of `/explore`."""

    parent_group_name = "explore"

    @slash_command(
        "expedition",
        Role.GM,
        autocomplete=get_completers("world", "territory", "motive", "site", "phenomenon", "complication")
        | {"reopen": make_entity_autocompleter(Expedition)},
        warm_up={},
    )
    def plan_expedition(
        self,
        ctx: Context,
        world: str | None = None,
        territory: str | None = None,
        motive: str | None = None,
        site: str | None = None,
        phenomenon: str | None = None,
        complication: str | None = None,
        reopen: str | None = None,
    ) -> Response:
        """Build a planetside adventure. Whatever you leave out is rolled.

        Args:
            world: A saved world to set it on. Left out, the one that the ship is at
            territory: One of that world's territories
            motive: Why they go
            site: Where they go
            phenomenon: What the place is like
            complication: What goes wrong
            reopen: Show the brief of an earlier expedition instead
        """
        if reopen:
            if any([world, territory, motive, site, phenomenon, complication]):
                raise UserError("Use the reopen option alone. To edit the expedition, open its Change page.")
            return gm_views.build_expedition_gm_screen(ctx.game, resolve_entity(ctx.game, Expedition, reopen))
        parts = (
            resolve_option(ctx, "motive", motive),
            resolve_option(ctx, "phenomenon", phenomenon),
            resolve_option(ctx, "complication", complication),
        )
        orbited_world = None if world else repository.find_orbited_world(ctx.game)
        setting = resolve_setting(
            ctx, orbited_world.ref if orbited_world else world, territory, resolve_option(ctx, "site", site)
        )
        return gm_views.build_expedition_gm_screen(ctx.game, services.create_expedition(ctx.game, setting, *parts))

    @slash_command(
        "danger",
        Role.GM,
        autocomplete={"name": OPTION_COMPLETERS["danger"]} | get_completers("site", "world", "territory"),
    )
    def prepare_danger(
        self,
        ctx: Context,
        name: str | None = None,
        site: str | None = None,
        world: str | None = None,
        territory: str | None = None,
    ) -> Response:
        """Prepare a danger to spring, within the running expedition unless you name a site or world.

        Args:
            name: A danger, phenomenon, complication or trap
            site: Roll on this site's dangers
            world: A saved world, for its conditions and creatures
            territory: One of that world's territories
        """
        game, hazard_id, site_id = ctx.game, resolve_option(ctx, "danger", name), resolve_option(ctx, "site", site)
        hazard_site = tables.find_site_for_hazard(hazard_id)
        open_expedition = None if site or world or territory else services.find_open_expedition(game)
        scope = open_expedition or resolve_setting(
            ctx, world, territory, site_id or (hazard_site.id if hazard_site else "")
        )
        hazard = tables.get_hazards_by_id()[hazard_id] if hazard_id else encounters.roll_danger(game, scope)
        return encounter_views.build_encounter_gm_screen(game, encounters.prepare_encounter(game, scope, hazard))

    @slash_command("foe", Role.GM, autocomplete={"name": OPTION_COMPLETERS["foe"]})
    def show_foe(self, ctx: Context, name: str | None = None) -> Response:
        """Look up a foe's stat block or a tomb trap.

        Args:
            name: Leave it out to browse
        """
        return foe_views.build_foe_screen(ctx.game, resolve_option(ctx, "foe", name))
