"""The `/sector` commands."""

from typing import cast

import discord
from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.decisions import build_live_screen_with_gm_followup
from bot.ui import SEPARATOR, format_events, format_subtext
from cogs.sector.autocomplete import (
    resolve_battle_options,
    resolve_faction,
    resolve_or_create_faction,
    resolve_or_register_world,
    resolve_registered_world,
    resolve_system_or_current,
    suggest_worlds_and_systems,
)
from cogs.sector.benefit_views import BATTLE_ROLE_LABELS, build_benefits_screen
from cogs.sector.faction_views import build_faction_list_screen, build_faction_screen
from cogs.sector.ledger_views import build_transaction_screen
from cogs.sector.map_views import build_map_screen
from cogs.sector.options import (
    BATTLE_COMPLETERS,
    NO_CONTROLLER,
    PURCHASE_LABELS,
    REPAIRS,
    SYSTEM_COMPLETER,
    TRAIT_CHOICES,
    UNIT_KIND_LABELS,
    BannerCountOption,
    CostOption,
    NameOption,
    PointDeltaOption,
    PointsOption,
)
from cogs.sector.removal_views import remove_faction, remove_world
from cogs.sector.world_views import build_world_list_screen, build_world_screen
from rules.campaign.creation import add_crew_member
from rules.campaign.engine import run_effects
from rules.campaign.reassignment import review_pending_decisions
from rules.crew import Role
from rules.errors import UserError
from rules.name_resolver import get_visible_names, resolve_entity
from rules.search import strip_label_details
from rules.sector import generator, ledger, map_editor, ownership
from rules.sector.benefits import PurchaseType
from rules.sector.end_phase import EndPhase, start_end_phase
from rules.sector.models import MAX_INCOME, Faction
from rules.sector.tables import load_trait_tables
from rules.warp.models import MAX_VOYAGE_DAYS
from rules.warp.tables import load_warp_tables
from rules.worlds.models import StarSystem


class SectorCog(
    FeatureGroupCog, name="sector", group_description="The star map, warp routes, factions and Planetary Traits"
):
    """The `/sector` commands."""

    @slash_command("benefits", Role.ANYONE, autocomplete=BATTLE_COMPLETERS, choices={"role": BATTLE_ROLE_LABELS})
    def show_benefits(
        self,
        ctx: Context,
        faction: NameOption = "",
        system: NameOption = "",
        role: str = "",
        world: NameOption = "",
        cost: CostOption | None = None,
    ) -> Response:
        """Work out what a faction's Planetary Traits change in a battle, after it, and in its purchases.

        Args:
            faction: Whose. Left out, yours
            system: Where the battle is. Links count
            role: Its part in the battle. Left out, a defender's benefits are marked as such
            world: The world fought over, where the system has several
            cost: A usual cost in points, to see it with each discount and minimum
        """
        target_faction = resolve_faction(ctx, faction)
        battle = resolve_battle_options(ctx, system, world, role or "defender")
        return build_benefits_screen(ctx.game, target_faction, battle, role, cost)

    @slash_command("end-phase", Role.ANYONE, permission_text="GM. Anyone can look")
    def run_end_phase(self, ctx: Context, show: bool = False) -> Response:
        """For a GM: pay each faction its Armoury and Honour income. Others see the latest payments.

        Args:
            show: Only show the latest End phase again, and pay nothing
        """
        game = ctx.game
        latest = game.entities.find_latest(EndPhase)
        should_pay = game.is_gm and not show
        if latest and not (latest.over and should_pay):
            return build_live_screen_with_gm_followup(ctx, latest)
        if not should_pay:
            raise UserError("There has been no End phase yet. A GM runs one with /sector end-phase.")
        phase, effects = start_end_phase(game)
        run_effects(game, phase, *effects)
        ctx.journal_subject = phase.get_index_fields().name
        return build_live_screen_with_gm_followup(ctx, phase)

    @slash_command(
        "world",
        Role.ANYONE,
        permission_text="GM. Anyone can look",
        autocomplete={
            "name": suggest_worlds_and_systems,
            "controller": lambda ctx: get_visible_names(ctx.game, Faction) | {NO_CONTROLLER: "Nobody"},
        },
        choices={"type": {row.id: row.name for row in load_trait_tables().types.rows}, "trait": TRAIT_CHOICES},
    )
    def manage_world(
        self,
        ctx: Context,
        name: NameOption = "",
        type: str = "",  # noqa: A002 - the option's name
        controller: NameOption = "",
        armoury: Range[int, 0, MAX_INCOME] | None = None,
        honour: Range[int, 0, 100] | None = None,
        trait: str = "",
        remove: bool = False,
    ) -> Response:
        """Show the worlds and their Planetary Traits. A GM gives one a type, a controller and an income.

        Args:
            name: A planet, a moon, or a system that counts as one world. Left out, all are listed
            type: Its first type rolls a trait. A change of type loses the trait
            controller: The faction that holds it, or Nobody
            armoury: Armoury points that it pays in each End phase, before its trait
            honour: Honour that it pays in each End phase, before its trait
            trait: Assign a trait, or roll again
            remove: Take away its type, trait and controller
        """
        game = ctx.game
        if not (type or controller or trait or remove or armoury is not None or honour is not None):
            if not name:
                return build_world_list_screen(game, 0)
            return build_world_screen(game, resolve_registered_world(ctx, name))
        game.require_role(Role.GM)
        if not name:
            raise UserError("Give the world's name. /explore system and /sector generate make worlds.")
        if remove:
            return remove_world.handler(ctx, ownership.require_sector_world(game, strip_label_details(name)).world)
        named_world = resolve_or_register_world(ctx, name)
        if controller:
            is_uncontrolled = controller.strip().casefold() == NO_CONTROLLER
            ownership.set_controller(
                game, named_world, None if is_uncontrolled else resolve_entity(ctx.game, Faction, controller)
            )
        ownership.set_world_type(game, named_world, type, trait)
        ownership.set_income(game, named_world, armoury, honour)
        return build_world_screen(game, named_world)

    @slash_command(
        "faction",
        Role.ANYONE,
        permission_text="GM. Anyone can look",
        autocomplete={"name": make_entity_autocompleter(Faction), "home": suggest_worlds_and_systems},
    )
    def manage_faction(
        self,
        ctx: Context,
        name: NameOption = "",
        player: discord.User | None = None,
        home: NameOption = "",
        armoury: PointDeltaOption = 0,
        honour: PointDeltaOption = 0,
        household: bool | None = None,
        rename: NameOption = "",
        remove: bool = False,
        new: bool = False,
    ) -> Response:
        """Show the factions. A GM makes or changes one, with its player, home world, Armoury and Honour.

        Args:
            name: Which. From a GM, a new name makes a faction
            player: Who runs it. They come aboard as an explorer if they have not yet
            home: Its home world, whose trait its player then chooses
            armoury: Armoury points to add, or to take away with a minus
            honour: Honour to add, or to take away with a minus
            household: It fields a Knight Household
            rename: Its new name
            remove: Remove it, and free its worlds
            new: Make a new faction, even if another has a similar name
        """
        game = ctx.game
        if has_changes := bool(player or home or armoury or honour or rename or remove or new or household is not None):
            game.require_role(Role.GM)
        if not (name or has_changes):
            return build_faction_list_screen(game)
        if not name and (remove or new):
            raise UserError(f"Give the name of the faction to {'remove' if remove else 'make'}.")
        if new:
            target_faction = ownership.create_faction(game, name)
        elif name and game.is_gm and not (remove or rename):
            target_faction = resolve_or_create_faction(ctx, name)
        else:
            target_faction = resolve_faction(ctx, name)
        if remove:
            return remove_faction.handler(ctx, target_faction)
        if rename:
            ownership.rename_faction(game, target_faction, rename)
        if player:
            if player.bot:
                raise UserError("A bot cannot run a faction.")
            target_faction.player = add_crew_member(game, player.id, player.display_name).id
            game.log_note(f"Runs {target_faction.name}", explorer_id=target_faction.player)
            review_pending_decisions(game)
        if household is not None and household != target_faction.household:
            target_faction.household = household
            game.log_note(f"{target_faction.name} fields a {'Knight Household' if household else 'Titan Legion'}")
        if home:
            ownership.set_home_world(game, target_faction, resolve_or_register_world(ctx, home))
        ownership.adjust_balances(game, target_faction, armoury, honour)
        return build_faction_screen(game, target_faction, 0)

    @slash_command(
        "spend",
        Role.EXPLORER,
        permission_text="The faction's player",
        autocomplete={"faction": make_entity_autocompleter(Faction)},
        choices={"on": PURCHASE_LABELS, "kind": UNIT_KIND_LABELS},
    )
    def spend_points(
        self,
        ctx: Context,
        on: str = "",
        cost: CostOption | None = None,
        kind: str = "",
        structure: Range[int, 1, 100] | None = None,
        scale: Range[int, 1, 20] | None = None,
        faction: NameOption = "",
    ) -> Response:
        """Pay for a purchase or a repair from your faction's Armoury, at the price that its traits give.

        Args:
            on: What it is for
            cost: The usual cost in points, before any trait
            kind: Of Titan or Knight, where a trait favours one
            structure: For a repair: the Structure points restored
            scale: For a repair: the unit's Scale
            faction: Whose. Left out, yours
        """
        game, target_faction = ctx.game, resolve_faction(ctx, faction)
        if structure and scale and not cost and on in (REPAIRS, "other", ""):
            ledger.record_repair(game, target_faction, structure, scale, kind)
        elif not cost or structure or scale:
            raise UserError("Give the usual cost. For a repair, you can give structure and scale instead.")
        elif on == REPAIRS:
            ledger.record_repair_by_cost(game, target_faction, cost, kind, PURCHASE_LABELS[on])
        elif kind and not on:
            raise UserError(f"Nothing was spent. You gave a kind, so {ledger.MISSING_PURCHASE_TYPE_HINT}")
        else:
            if not on:
                ledger.require_no_discounts(game, target_faction)
                on = "other"
            label = PURCHASE_LABELS[on] + (f": {UNIT_KIND_LABELS[kind]}" if kind else "")
            ledger.record_purchase(game, target_faction, cast("PurchaseType", on), cost, kind, label)
        return build_transaction_screen(ctx, target_faction)

    @slash_command(
        "aftermath",
        Role.GM,
        autocomplete=BATTLE_COMPLETERS,
        choices={"role": BATTLE_ROLE_LABELS, "result": {"won": "Won", "drawn": "Drawn", "lost": "Lost"}},
    )
    def record_battle(
        self,
        ctx: Context,
        faction: NameOption = "",
        result: str = "",
        system: NameOption = "",
        role: str = "attacker",
        world: NameOption = "",
        own_losses: PointsOption = 0,
        enemy_losses: PointsOption = 0,
        questoris: BannerCountOption = 0,
        cerastus: BannerCountOption = 0,
        acastus: BannerCountOption = 0,
    ) -> Response:
        """Add one faction's salvage after a tabletop battle, and make the rolls that its traits give.

        Args:
            faction: Whose
            result: How the battle went for it
            system: Where the battle was
            role: Its part in the battle. Left out, the attacker
            world: The world fought over, where the system has several
            own_losses: The starting points of its destroyed Titans or Banners
            enemy_losses: The starting points of the enemy Titans destroyed
            questoris: Questoris Banners on its roster
            cerastus: Cerastus Banners on its roster
            acastus: Acastus Banners on its roster
        """
        target_faction = resolve_faction(ctx, faction)
        if not result:
            raise UserError(f"Give the battle's result for {target_faction.name}, and the losses on each side.")
        ledger.record_battle_result(
            ctx.game,
            target_faction,
            resolve_battle_options(ctx, system, world, role),
            lost=result == "lost",
            own_losses=own_losses,
            enemy_losses=enemy_losses,
            banners={"questoris": questoris, "cerastus": cerastus, "acastus": acastus},
        )
        return build_transaction_screen(ctx, target_faction)

    @slash_command("map", Role.ANYONE, autocomplete={"system": SYSTEM_COMPLETER})
    def show_map(self, ctx: Context, system: NameOption = "") -> Response:
        """Draw the known systems, their links, the ship, the colonies and who controls what.

        Args:
            system: Look at this system and those around it. Left out, the whole map
        """
        return build_map_screen(
            ctx.game, resolve_entity(ctx.game, StarSystem, system).id if system else "", zoomed=True
        )

    @slash_command("generate", Role.GM, warm_up={})
    def create_subsector(
        self,
        ctx: Context,
        systems: Range[int, generator.MIN_GENERATED_SYSTEMS, generator.MAX_GENERATED_SYSTEMS] = 12,
        revealed: bool = False,
        traits: bool = False,
        apart: bool = False,
    ) -> Response:
        """Roll a whole connected sub-sector, with each system linked to at least two others.

        Args:
            systems: How many new systems
            revealed: Players know their names and links at once
            traits: Each counts as a world with a random type and Planetary Trait
            apart: Start a new map, linked to the present one, even if there is room on that
        """
        new_systems = generator.generate_subsector(ctx.game, systems, revealed=revealed, apart=apart)
        if traits:
            ownership.register_systems_as_worlds(ctx.game, new_systems)
        note = format_subtext(
            f"{len(new_systems)} systems were added. /explore show opens one, and /campaign undo removes them all."
        )
        return build_map_screen(ctx.game, new_systems[0].id, note)

    @slash_command(
        "link",
        Role.GM,
        autocomplete={"system": SYSTEM_COMPLETER, "to": SYSTEM_COMPLETER},
        choices={"quality": {row.id: f"{row.name} ({row.modifier:+})" for row in load_warp_tables().routes.rows}},
    )
    def edit_link(
        self,
        ctx: Context,
        system: NameOption = "",
        to: NameOption = "",
        days: Range[int, 1, MAX_VOYAGE_DAYS] | None = None,
        quality: str = "",
        secret: bool | None = None,
        remove: bool = False,
    ) -> Response:
        """Join two systems with a warp route, or change or remove their link.

        Args:
            system: One end. Left out, the ship's system
            to: The other end
            days: How long the passage takes. Left out, it goes by the distance on the map
            quality: How well the way is known
            secret: Players do not know of it, even once they know both systems
            remove: Remove the link
        """
        game = ctx.game
        if not to:
            usage_hint = format_subtext("To join two systems, name one in the system option and the other in to.")
            return build_map_screen(game, resolve_entity(ctx.game, StarSystem, system).id if system else "", usage_hint)
        origin, destination = resolve_system_or_current(ctx, system), resolve_entity(game, StarSystem, to)
        if remove:
            map_editor.unlink_systems(game, origin, destination)
        else:
            map_editor.link_systems(game, origin, destination, days, quality, secret)
        return build_map_screen(game, origin.id, format_events(game, game.events, include_secrets=True), SEPARATOR)

    @slash_command("move", Role.GM, autocomplete={"system": SYSTEM_COMPLETER, "beside": SYSTEM_COMPLETER})
    def reposition_system(self, ctx: Context, system: NameOption = "", beside: NameOption = "") -> Response:
        """Move a system on the map. Its links and their days stay as they are.

        Args:
            system: Which. Left out, the ship's system
            beside: It takes the nearest free place to this one
        """
        if not beside:
            raise UserError("Name the system to move, and give the beside option: the system to put it next to.")
        moved_system = resolve_system_or_current(ctx, system)
        map_editor.move_system(ctx.game, moved_system, resolve_entity(ctx.game, StarSystem, beside))
        return build_map_screen(ctx.game, moved_system.id)
