"""The GM's screen and modals for homebrew hulls and components."""

from itertools import batched

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.shared.inputs import build_name_field
from bot.ui import (
    LOCK_EMOJI,
    MAX_SELECT_OPTIONS,
    PRIMARY,
    Accent,
    PrivateScreen,
    SelectField,
    SelectOption,
    TextField,
    format_count,
    format_events,
    format_subtext,
)
from cogs.shipyard import formatting
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.models import Campaign
from rules.search import find_misspelled_name
from rules.ships import homebrew
from rules.ships.shipyard_state import Shipyard, release_homebrew
from rules.ships.tables import WEAPON_KINDS, ComponentKind, ComponentOrigin, HullClass
from rules.text import validate_name
from rules.treasure.ship_installation import correct_stored_components

COMPONENT_ORIGINS: dict[str, ComponentOrigin] = {
    "standard": "standard",
    "archeotech": "archeotech",
    "xenotech": "xenotech",
}
_LAUNCHER_EXAMPLES = {
    ComponentKind.TORPEDO_TUBES: "\nStrength 2\nCapacity 12",
    ComponentKind.LANDING_BAY: "\nStrength 2",
    ComponentKind.NOVA_CANNON: "\nDamage 2d5+4\nRange 40",
}
HULL_STATS_EXAMPLE = (
    "Speed 8\nManoeuvrability +20\nDetection +15\nHull Integrity 35\nArmour 18\nTurrets 1\nSpace 40\nShip Points 40"
)


@control_handler("shipyard.homebrew", Campaign, Role.GM, StalenessPolicy.BROWSE)
def show_homebrew_screen(ctx: Context, _: Campaign) -> Response:
    return _build_homebrew_screen(ctx.game)


def _build_homebrew_screen(game: Game) -> PrivateScreen:
    shipyard, campaign = game.entities.get_singleton(Shipyard), game.campaign
    options = [formatting.build_hull_option(hull) for hull in shipyard.hulls]
    options += [
        formatting.build_component_option(component_type, HullClass.CRUISER) for component_type in shipyard.parts
    ]
    unreleased_options = [option for option in options if option.value in shipyard.unreleased]
    batches = batched(options, MAX_SELECT_OPTIONS, strict=False)
    unreleased_batches = batched(unreleased_options, MAX_SELECT_OPTIONS, strict=False)
    return PrivateScreen(
        t"## Your own hulls and components",
        f"{format_count(len(shipyard.hulls), 'hull')} and {format_count(len(shipyard.parts), 'component')}.",
        f"{LOCK_EMOJI} {len(unreleased_options)} hidden from the players." if unreleased_options else None,
        format_subtext(
            "A new one is offered only to GMs, in /shipyard refit and adjust. Players get it, there and in "
            "/shipyard new, once you release it or install it on their ship. "
            "To correct one on every ship, add it again by name."
        ),
        format_events(game, game.events, include_secrets=True),
        _open_hull_modal.build_button(campaign, "Add a hull…", style=PRIMARY),
        _open_component_modal.build_select(
            campaign,
            "Add a component: choose its kind…",
            [SelectOption(kind, formatting.format_kind_heading(kind)) for kind in ComponentKind],
        ),
        (
            _release_homebrew_entry.build_select(campaign, "Release one to the players…", batch, index)
            for index, batch in enumerate(unreleased_batches)
        ),
        (
            _delete_homebrew_entry.build_select(campaign, "Delete one…", batch, index)
            for index, batch in enumerate(batches)
        ),
        accent=Accent.SECRET,
    )


def _list_entry_names(game: Game) -> list[str]:
    shipyard = game.entities.get_singleton(Shipyard)
    return [hull.name for hull in shipyard.hulls] + [part.name for part in shipyard.parts]


def _build_similar_name_field(game: Game) -> SelectField:
    options = [SelectOption("new", "Add it as a separate entry")] if _list_entry_names(game) else []
    return SelectField("similar", "If its name is close to another's", options, "Usually left empty", required=False)


def _read_entry_name(ctx: Context) -> str:
    """Return the submitted name. Raises UserError if it misspells an entry's and the `similar` field is empty."""
    name, entry_names = validate_name(ctx.fields.get_text("name")), _list_entry_names(ctx.game)
    is_confirmed = ctx.fields.get_text("similar") or name.casefold() in map(str.casefold, entry_names)
    if not is_confirmed and (similar_name := find_misspelled_name(name, entry_names)):
        raise UserError(
            f"Did you mean {similar_name}? Nothing was changed. Correct the name, "
            "or choose “Add it as a separate entry” at the end of the form."
        )
    return name


@control_handler("shipyard.ask_hull", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _open_hull_modal(ctx: Context, campaign: Campaign) -> Response:
    class_options = [
        SelectOption(hull_class, hull_class.label.capitalize(), selected=hull_class is HullClass.FRIGATE)
        for hull_class in HullClass
    ]
    return _submit_hull_modal.build_modal(
        campaign,
        "Add a hull",
        build_name_field(),
        SelectField("class", "Class", class_options, "It decides which components fit"),
        TextField(
            "figures",
            "Numbers",
            HULL_STATS_EXAMPLE,
            "Change the numbers, or paste them from the book",
            max_length=400,
            multiline=True,
        ),
        TextField("slots", "Weapon slots", "Prow 1, Dorsal 1", "Prow, Dorsal, Port, Starboard or Keel", required=False),
        _build_similar_name_field(ctx.game),
    )


@control_handler("shipyard.add_hull", Campaign, Role.GM, StalenessPolicy.SHARED)
def _submit_hull_modal(ctx: Context, _: Campaign) -> Response:
    name, hull_class = _read_entry_name(ctx), HullClass(ctx.fields.get_text("class"))
    homebrew.add_homebrew_hull(ctx.game, name, hull_class, ctx.fields.get_text("figures"), ctx.fields.get_text("slots"))
    return _build_homebrew_screen(ctx.game)


@control_handler("shipyard.ask_part", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _open_component_modal(ctx: Context, campaign: Campaign, kind: ComponentKind) -> Response:
    costs = "Power 45\nSpace 10\nShip Points 1" if kind is ComponentKind.DRIVE else "Power 2\nSpace 2\nShip Points 1"
    example = costs + "\nStrength 3\nDamage 1d10+2\nCrit 5\nRange 6" * (kind in WEAPON_KINDS)
    example += _LAUNCHER_EXAMPLES.get(kind, "")
    hint = (
        "Power is the amount that it generates"
        if kind is ComponentKind.DRIVE
        else "Change the numbers, or paste them from the book"
    )
    effects_hint = "Such as: Detection +5, Command +10, Trade AP +50. Rule: any text"
    return _submit_component_modal.build_modal(
        campaign,
        f"Add a component: {kind.label}",
        build_name_field(),
        TextField("figures", "Numbers", example, hint, max_length=300, multiline=True),
        TextField("effects", "Effects", None, effects_hint, required=False, max_length=250),
        SelectField(
            "origin",
            "Origin",
            [SelectOption(origin, origin.capitalize(), selected=origin == "standard") for origin in COMPONENT_ORIGINS],
        ),
        _build_similar_name_field(ctx.game),
        argument=kind,
    )


@control_handler("shipyard.add_part", Campaign, Role.GM, StalenessPolicy.SHARED)
def _submit_component_modal(ctx: Context, _: Campaign, kind: ComponentKind) -> Response:
    name, origin = _read_entry_name(ctx), COMPONENT_ORIGINS[ctx.fields.get_text("origin")]
    stats_text, effects_text = ctx.fields.get_text("figures"), ctx.fields.get_text("effects")
    component_type = homebrew.add_homebrew_component(ctx.game, name, kind, origin, stats_text, effects_text)
    correct_stored_components(ctx.game, component_type)
    return _build_homebrew_screen(ctx.game)


@control_handler("shipyard.release", Campaign, Role.GM, StalenessPolicy.SHARED)
def _release_homebrew_entry(ctx: Context, _: Campaign, _select_index: int, entry_id: str) -> Response:
    release_homebrew(ctx.game, entry_id)
    return _build_homebrew_screen(ctx.game)


@control_handler("shipyard.forget", Campaign, Role.GM, StalenessPolicy.SHARED)
def _delete_homebrew_entry(ctx: Context, _: Campaign, _select_index: int, entry_id: str) -> Response:
    homebrew.delete_homebrew_entry(ctx.game, entry_id)
    return _build_homebrew_screen(ctx.game)
