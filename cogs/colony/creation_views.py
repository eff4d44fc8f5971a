"""Founding a colony, from `/colony found` or from a world's screen."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.ui import PRIMARY, SEPARATOR, ModalSpec, PrivateScreen, ScreenPart, SelectField, SelectOption, TextField
from cogs.colony import formatting
from cogs.colony.autocomplete import resolve_colony_location
from cogs.colony.control_helpers import post_new_endeavours, run_colony_effects
from cogs.colony.list_views import build_grants_section
from rules.colony import creation, projections, tables
from rules.colony.models import MAX_CHARTER_LENGTH
from rules.crew import Role
from rules.endeavours.grants import ColonyGrant
from rules.game import Game
from rules.models import Campaign
from rules.worlds import repository
from rules.worlds.models import WorldPartSummary
from rules.worlds.repository import PlaceLocation

COLONY_TYPE_CHOICES = formatting.build_type_choices()


def find_head_start_world(game: Game) -> PlaceLocation | str:
    """Return the world of a head-start grant, or "". Players cannot name it if it is not revealed."""
    grant_worlds = (
        repository.resolve_ref(game, grant.world) for grant in game.entities.find_all(ColonyGrant) if grant.points
    )
    return next(filter(None, grant_worlds), None) or ""


def found_and_respond(game: Game, plan: creation.ColonyPlan) -> Response:
    colony = creation.found_colony(game, plan)
    post_new_endeavours(game)
    run_colony_effects(game, colony)
    return build_live_screen(game, colony, force_new_message=True)


@screen_addition(WorldPartSummary, order=30)
def _build_found_button(game: Game, world: WorldPartSummary) -> ScreenPart:
    can_found = repository.is_ready_to_land(game, world.id) and not projections.list_visible_colonies(game, world.id)
    return _open_found_modal.build_button(game.campaign, "Found a colony…", world.id) if can_found else None


def build_founding_screen(game: Game) -> PrivateScreen:
    """Return the colony types, the default site and the unused rewards. It changes nothing."""
    site, world_id = resolve_colony_location(game, "", "") or find_head_start_world(game), ""
    if not isinstance(site, PlaceLocation):
        site_text = "The ship is at no world. Type a place on the next form, or give /colony found a saved world."
    elif site.place.revealed:
        site_text, world_id = f"It will be on {site.place.name}.", site.ref
    else:
        site_text = "It will be on a world that is not yet charted: where the ship is, or where a head start was won."
    return PrivateScreen(
        t"### Found a colony",
        f"Nothing is spent until you choose a type. You can spend {max(0, game.dynasty.wealth)} Profit Factor.",
        [t"- **{COLONY_TYPE_CHOICES[row.id]}** {row.summary}" for row in tables.load_colony_tables().types.rows],
        SEPARATOR,
        site_text,
        _open_found_modal.build_button(game.campaign, "Choose a type…", world_id, style=PRIMARY),
        build_grants_section(game),
    )


def build_founding_modal(game: Game, plan: creation.ColonyPlan, world_id: str) -> ModalSpec:
    """Return the modal that asks for the colony type, prefilled from `plan`. `world_id` may be empty."""
    type_options = [
        SelectOption(row.id, COLONY_TYPE_CHOICES[row.id], row.summary) for row in tables.load_colony_tables().types.rows
    ]
    fields: list[TextField | SelectField] = [
        SelectField("type", "Type", type_options, "Submitting this form rolls the cost and pays it"),
        TextField("name", "Name", plan.name, "Blank: a name is chosen for you", required=False),
        TextField(
            "backer", "Backer", plan.backer, "Optional. They halve the cost; you get a quarter of its value", False
        ),
        TextField("charter", "Charter", plan.charter, "Optional. Its purpose", False, MAX_CHARTER_LENGTH, True),
    ]
    if not world_id:
        place = plan.location if isinstance(plan.location, str) else ""
        fields.append(TextField("place", "Place", place, "Blank: the world where the ship is, if any", required=False))
    return _submit_founding.build_modal(game.campaign, "Found a colony", *fields, argument=world_id)


@control_handler("colony.ask_found", Campaign, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _open_found_modal(ctx: Context, _: Campaign, world_id: str = "") -> Response:
    return build_founding_modal(ctx.game, creation.ColonyPlan(), world_id)


@control_handler("colony.found", Campaign, Role.CAPTAIN, StalenessPolicy.BROWSE)
def _submit_founding(ctx: Context, _: Campaign, world_id: str = "") -> Response:
    ctx.journal_title = "Founding a colony"
    type_id, name, place, backer, charter = map(ctx.fields.get_text, ("type", "name", "place", "backer", "charter"))
    location = resolve_colony_location(ctx.game, world_id, place) or find_head_start_world(ctx.game)
    return found_and_respond(ctx.game, creation.ColonyPlan(type_id, name, location, backer, charter))
