"""The `/colony` commands."""

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen, build_visible_screen
from bot.shared.autocomplete import suggest_visible_worlds
from cogs.colony import gm_views
from cogs.colony.autocomplete import get_grant_names, get_objective_names, resolve_colony, resolve_colony_location
from cogs.colony.control_helpers import run_colony_effects
from cogs.colony.creation_views import (
    COLONY_TYPE_CHOICES,
    build_founding_modal,
    build_founding_screen,
    find_head_start_world,
    found_and_respond,
)
from cogs.colony.list_views import build_list_screen
from rules.campaign.engine import run_effects
from rules.colony import changes, creation, events, fortunes, outsourcing, tables
from rules.colony.models import MAX_CHARTER_LENGTH, MAX_COLONY_SIZE, MAX_TRAIT_TOTAL, Colony
from rules.colony.tables import COLONY_CHARACTERISTICS, COLONY_TRAITS
from rules.crew import Role
from rules.dice import parse_formula
from rules.endeavours import services
from rules.endeavours.grants import ColonyGrant
from rules.errors import UserError
from rules.flows import Effects
from rules.search import resolve_name
from rules.ships.acquisition import load_acquisition_tables
from rules.text import validate_name
from rules.worlds.repository import PlaceLocation

ShortTextOption = Range[str, 1, 100]
TraitTotalOption = Range[int, 0, MAX_TRAIT_TOTAL]
TraitDeltaOption = Range[int, -MAX_TRAIT_TOTAL, MAX_TRAIT_TOTAL]
DISRUPTION_CHOICES = {events.ANY_INFRASTRUCTURE: "Any that works"} | {
    row.id: row.name for row in tables.load_colony_tables().infrastructure.rows
}
EVENT_TABLE_CHOICES = {
    "house": "Our house table",
    "fortune": "Fortune (one fan's paraphrase of the book)",
    "calamity": "Calamity (one fan's paraphrase of the book)",
}
HIRELING_CHOICES = {
    quality: f"{quality.title()} (Command {modifier:+})"
    for quality, modifier in outsourcing.load_outsourcing_tables().hirelings.items()
}
AVAILABILITY_CHOICES = {row.id: row.name for row in load_acquisition_tables().availability.rows}


class ColonyCog(FeatureGroupCog, name="colony", group_description="Found colonies, grow them, and live off them"):
    """The `/colony` commands."""

    @slash_command("show", Role.ANYONE, autocomplete={"colony": make_entity_autocompleter(Colony)})
    def show_colony(self, ctx: Context, colony: ShortTextOption = "") -> Response:
        """A colony's dashboard: its numbers and their reasons, its troubles, and its history.

        Args:
            colony: Which one. The default is the newest
        """
        return build_visible_screen(ctx.game, resolve_colony(ctx, colony))

    @slash_command(
        "adjust",
        Role.GM,
        autocomplete={"colony": make_entity_autocompleter(Colony, open=True), "world": suggest_visible_worlds},
    )
    def adjust_colony(
        self,
        ctx: Context,
        colony: ShortTextOption = "",
        size: Range[int, -MAX_COLONY_SIZE, MAX_COLONY_SIZE] = 0,
        complacency: TraitDeltaOption = 0,
        order: TraitDeltaOption = 0,
        productivity: TraitDeltaOption = 0,
        piety: TraitDeltaOption = 0,
        name: ShortTextOption = "",
        world: ShortTextOption = "",
        place: ShortTextOption = "",
    ) -> Response:
        """Correct a colony. Numbers are changes, not totals. With none, this opens your tools for it.

        Args:
            colony: Which one, if there are several
            size: Such as 1 or -1. It adds no infrastructure need
            complacency: Such as 2 or -2
            order: Such as 2 or -2
            productivity: Such as 2 or -2
            piety: Such as 2 or -2
            name: A new name
            world: Move it to this saved world
            place: Move it to somewhere that is not a saved world
        """
        game, target = ctx.game, resolve_colony(ctx, colony, for_update=True)
        if name:
            creation.rename_colony(game, target, name)
            game.log_note(f"A colony is renamed {target.name}")
        if world or place:
            creation.relocate_colony(game, target, resolve_colony_location(game, world, place))
        deltas = dict(zip(COLONY_CHARACTERISTICS, (size, complacency, order, productivity, piety), strict=True))
        events.adjust_totals(game, target, deltas)
        changes.finalize_change(game, target)
        if game.events:
            run_colony_effects(game, target)
        return gm_views.build_colony_gm_screen(game, target)

    @slash_command(
        "event",
        Role.GM,
        choices={"disrupts": DISRUPTION_CHOICES, "table": EVENT_TABLE_CHOICES},
        autocomplete={"colony": make_entity_autocompleter(Colony, open=True, public=True)},
    )
    def trigger_colony_event(
        self,
        ctx: Context,
        colony: ShortTextOption = "",
        title: ShortTextOption = "",
        size: ShortTextOption = "",
        complacency: ShortTextOption = "",
        order: ShortTextOption = "",
        productivity: ShortTextOption = "",
        piety: ShortTextOption = "",
        disrupts: str = "",
        table: str = "",
    ) -> Response:
        """Something happens to a colony. Give its effects, or leave them all out to roll on a table.

        Args:
            colony: Which one, if there are several
            title: What happens
            size: A number or dice, with its sign: -1
            complacency: A number or dice, with its sign: -1d5
            order: A number or dice, with its sign: -1d5
            productivity: A number or dice, with its sign: +2
            piety: A number or dice, with its sign: +2
            disrupts: Infrastructure that it puts out of action
            table: The table to roll on. The default is our house table
        """
        game, target = ctx.game, resolve_colony(ctx, colony, for_update=True)
        inputs = zip(COLONY_CHARACTERISTICS, (size, complacency, order, productivity, piety), strict=True)
        deltas = {characteristic: str(parse_formula(amount)) for characteristic, amount in inputs if amount.strip()}
        effects: Effects = []
        if table and (title or deltas or disrupts):
            raise UserError("Give either a table to roll on or effects of your own, not both.")
        if table in ("fortune", "calamity"):
            effects = fortunes.roll_fortune_table(game, target, "fortune" if table == "fortune" else "calamity")
        elif title or deltas or disrupts:
            events.apply_custom_event(
                game, target, validate_name(title, 100) if title else "An event", deltas, disrupts
            )
        else:
            effects = events.roll_event(game, target)
        run_colony_effects(game, target, *effects)
        return build_live_screen(game, target)

    @slash_command(
        "outsource",
        Role.GM,
        choices={"hirelings": HIRELING_CHOICES, "availability": AVAILABILITY_CHOICES},
        autocomplete={
            "objective": get_objective_names,
            "colony": make_entity_autocompleter(Colony, open=True, public=True),
        },
    )
    def outsource_objective(
        self,
        ctx: Context,
        objective: ShortTextOption,
        hirelings: str = "",
        colony: ShortTextOption = "",
        availability: str = "scarce",
        supporting_tests: Range[int, 0, 6] = 0,
        equipped: bool = False,
        days: Range[int, 0, 3650] = 0,
    ) -> Response:
        """Give an Objective to hirelings or a Representative, for half its points (one fan's paraphrase).

        Args:
            objective: An Objective of the current Endeavour
            hirelings: Their quality. Hiring them takes an Acquisition Test
            colony: Send this colony's Representative instead
            availability: How easy the hirelings are to find. The default is Scarce (+0)
            supporting_tests: How many supporting tests the explorers passed: Command +10 each
            equipped: Whether they have the right equipment: Command +10
            days: How many days the work is planned to take
        """
        game = ctx.game
        if not (endeavour := services.get_current_endeavour(game)):
            raise UserError("No Endeavour is open. A GM begins one with /endeavour start.")
        key = resolve_name(objective, get_objective_names(ctx), "open Objective of the current Endeavour")
        source_colony = resolve_colony(ctx, colony) if colony else None
        plan = outsourcing.OutsourcingPlan(hirelings, source_colony, availability, supporting_tests, equipped, days)
        selected_objective = endeavour.objectives[int(key.removeprefix("objective-"))]
        effect = outsourcing.start_outsourcing(game, endeavour, selected_objective, plan)
        run_effects(game, endeavour, effect, first_event_index=0)
        return build_live_screen(game, endeavour)

    @slash_command("list", Role.ANYONE)
    def list_colonies(self, ctx: Context) -> Response:
        """Every colony, and what it pays."""
        if ctx.game.is_gm and ctx.game.entities.find_latest(Colony, open=True, public=False):
            ctx.add_followup(build_list_screen(ctx.game, 0, public=False))
        return build_list_screen(ctx.game, 0, public=True)

    @slash_command(
        "found",
        Role.CAPTAIN,
        choices={"type": COLONY_TYPE_CHOICES},
        autocomplete={"world": suggest_visible_worlds, "reward": get_grant_names},
    )
    def found_new_colony(
        self,
        ctx: Context,
        type: str = "",  # noqa: A002
        name: ShortTextOption = "",
        world: ShortTextOption = "",
        place: ShortTextOption = "",
        backer: ShortTextOption = "",
        charter: Range[str, 1, MAX_CHARTER_LENGTH] = "",
        reward: ShortTextOption = "",
    ) -> Response:
        """Pay for a new colony, and begin its Colonial Endeavour.

        Args:
            type: What it is for. Leave it out to see the choices first
            name: What to call it
            world: A saved world to settle. The default is where the ship is, or else where a head start was won
            place: The name of somewhere that is not a saved world
            backer: Found it by contract for them: half the cost, and a quarter of its value
            charter: Its purpose and terms, in your own words
            reward: Claim a ready-made colony that the explorers have won, instead
        """
        game, location = ctx.game, resolve_colony_location(ctx.game, world, place)
        if reward and (type or backer):
            raise UserError(
                "A ready-made colony has its own type and no backer. Leave those out, or leave out the reward."
            )
        if type:
            plan = creation.ColonyPlan(type, name, location or find_head_start_world(game), backer, charter)
            return found_and_respond(game, plan)
        if not (reward or name or world or place or backer or charter):
            return build_founding_screen(game)
        if not reward:
            world_id = location.ref if world and isinstance(location, PlaceLocation) else ""
            return build_founding_modal(game, creation.ColonyPlan("", name, place, backer, charter), world_id)
        grant = game.entities.require(ColonyGrant, resolve_name(reward, get_grant_names(ctx), "ready-made colony"))
        colony = creation.claim_colony_grant(game, grant, name, location)
        creation.set_charter(colony, charter)
        run_colony_effects(game, colony)
        return build_live_screen(game, colony)

    @slash_command(
        "add",
        Role.GM,
        choices={"type": COLONY_TYPE_CHOICES},
        autocomplete={"world": suggest_visible_worlds},
        warm_up={},
    )
    def add_colony(
        self,
        ctx: Context,
        type: str = "",  # noqa: A002
        name: ShortTextOption = "",
        world: ShortTextOption = "",
        place: ShortTextOption = "",
        size: Range[int, 0, MAX_COLONY_SIZE] = 1,
        complacency: TraitTotalOption | None = None,
        order: TraitTotalOption | None = None,
        productivity: TraitTotalOption | None = None,
        piety: TraitTotalOption | None = None,
        rival: ShortTextOption = "",
        backer: ShortTextOption = "",
        invested: TraitTotalOption = 0,
        counted: bool = False,
    ) -> Response:
        """Enter a colony that the group already has, or a rival's for them to seize.

        Args:
            type: What it is for. The default is a Research Mission
            name: What it is called
            world: The saved world that it is on
            place: The name of somewhere that is not a saved world
            size: From 0, a Ghost Town, to 10, a Hive
            complacency: Its total. The default is its type's
            order: Its total. The default is its type's
            productivity: Its total. The default is its type's
            piety: Its total. The default is its type's
            rival: Who holds it, if the dynasty does not. It is your secret until you post it
            backer: Who it was founded for, if by contract
            invested: The Profit Factor that founding it cost
            counted: Whether the dynasty's Profit Factor already includes what it pays
        """
        game, inputs = ctx.game, zip(COLONY_TRAITS, (complacency, order, productivity, piety), strict=True)
        plan = creation.ColonyPlan(type or "research", name, resolve_colony_location(game, world, place), backer)
        totals = {trait: total for trait, total in inputs if total is not None}
        from_paper = bool(totals) or counted or size != 1
        colony = creation.add_existing_colony(
            game, plan, size, totals, rival=rival, invested=invested, already_counted=counted, from_paper=from_paper
        )
        if not type:
            game.log_note("No type was given, so it is assumed to be a Research Mission")
        run_colony_effects(game, colony)
        return build_visible_screen(game, colony)
