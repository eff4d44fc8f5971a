"""The list of worlds, and the screen of one world's type, trait, controller and income."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import (
    LOCK_EMOJI,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    format_events,
    format_subtext,
    mark_if_hidden,
)
from cogs.sector.formatting import format_faction_name, format_world_entry, get_world_type_name
from rules.crew import Role
from rules.game import Game
from rules.models import Campaign
from rules.pagination import Page
from rules.sector import ownership
from rules.sector.models import (
    Faction,
    NamedSectorWorld,
    SectorWorld,
    can_control_faction,
    list_factions,
    list_known_worlds,
)
from rules.sector.tables import load_trait_tables

WORLD_PAGE_SIZE = 12


def build_world_list_screen(game: Game, page_index: int) -> PrivateScreen:
    factions_by_id = {faction.id: faction for faction in list_factions(game)}
    page = Page.from_items(
        sorted(list_known_worlds(game), key=lambda named_world: named_world.name.casefold()),
        page_index,
        WORLD_PAGE_SIZE,
    )
    empty_message = (
        "No world has a type yet. Planetary Traits are optional. "
        "To use them, a GM runs /sector world with a name and a type."
    )
    return PrivateScreen(
        t"## Worlds and their traits",
        [
            format_world_entry(named_world, factions_by_id.get(named_world.world.controller))
            for named_world in page.items
        ]
        or empty_message,
        open_world.build_select(
            game.campaign, "Open one…", [build_world_option(named_world) for named_world in page.items]
        ),
        _show_world_list_page.build_pager(game.campaign, page),
        accent=Accent.SECRET if game.is_gm else Accent.VOID,
    )


def build_world_option(named_world: NamedSectorWorld) -> SelectOption:
    return SelectOption(
        named_world.world.id,
        mark_if_hidden(named_world.name, named_world.hidden),
        named_world.world.trait_name or get_world_type_name(named_world),
    )


def build_world_screen(game: Game, named_world: NamedSectorWorld) -> PrivateScreen:
    world = named_world.world
    controller = game.entities.get(Faction, world.controller) if world.controller else None
    home_faction = next((faction for faction in list_factions(game) if faction.home == world.id), None)
    controller_text = format_faction_name(controller.badge, controller.name) if controller else "Held by nobody"
    occupied_suffix = ", and occupied" if controller and controller is not home_faction else ""
    rush_note = f" ({world.armoury} less {world.rushed} for Production Rushes)" * bool(world.rushed)
    return PrivateScreen(
        format_events(game, game.events, include_secrets=game.is_gm, limit=10),
        SEPARATOR,
        t"## {mark_if_hidden(named_world.name, named_world.hidden)}",
        t"**{get_world_type_name(named_world)}** · {controller_text}",
        home_faction and f"Home world of {home_faction.name}{occupied_suffix}",
        f"Income in each End phase: {world.income} Armoury{rush_note}, {world.honour} Honour",
        _format_trait(world),
        format_subtext(f"{LOCK_EMOJI} Only GMs and its holder see it. Others see its payments as “Other income”.")
        if named_world.hidden
        else None,
        _build_trait_selects(game, world) if can_control_faction(game, controller) else None,
        accent=Accent.SECRET if named_world.hidden else Accent.VOID,
    )


def _format_trait(world: SectorWorld) -> Iterator[ScreenPart]:
    if trait_row := world.trait_row:
        yield t"### {world.trait_name}"
        yield trait_row.summary + f" This world rolled +{world.bounty}." * bool(world.bounty)
        activation_text = (
            "Active: a second world with it adds nothing" if trait_row.active else "Passive: each world with it counts"
        )
        yield format_subtext(f"{activation_text} · {load_trait_tables().traits.format_citation()}")
    else:
        yield "No trait."
    if world.may_choose:
        yield "This is a home world, so the faction's player chooses its trait, once."


def _build_trait_selects(game: Game, world: SectorWorld) -> Iterator[ScreenPart]:
    if game.is_gm or world.may_choose:
        traits = [
            SelectOption(row.id, row.name, row.summary) for row in load_trait_tables().list_traits_for_type(world.type)
        ]
        yield _choose_trait.build_select(game.campaign, "Choose its trait…", traits, world.id)
    if world.trait_row and (game.is_gm or not world.speciality):
        kinds = [SelectOption(*kind) for kind in load_trait_tables().get_kind_names(world.trait_row.kinds).items()]
        yield _choose_speciality.build_select(game.campaign, "Choose what it builds…", kinds, world.id)


@control_handler("sector.worlds", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_world_list_page(ctx: Context, campaign: Campaign, page_index: int) -> Response:
    return build_world_list_screen(ctx.game, page_index)


@control_handler("sector.world", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def open_world(ctx: Context, campaign: Campaign, world_id: str) -> Response:
    return build_world_screen(ctx.game, ownership.require_sector_world(ctx.game, world_id))


@control_handler("sector.trait", Campaign, Role.EXPLORER, StalenessPolicy.BROWSE)
def _choose_trait(ctx: Context, campaign: Campaign, world_id: str, trait_id: str) -> Response:
    named_world = ownership.require_sector_world(ctx.game, world_id)
    ctx.journal_title = "Planetary Trait chosen"
    ownership.choose_trait(ctx.game, named_world, trait_id)
    return build_world_screen(ctx.game, named_world)


@control_handler("sector.speciality", Campaign, Role.EXPLORER, StalenessPolicy.BROWSE)
def _choose_speciality(ctx: Context, campaign: Campaign, world_id: str, speciality: str) -> Response:
    named_world = ownership.require_sector_world(ctx.game, world_id)
    ctx.journal_title = "Planetary Trait chosen"
    ownership.choose_speciality(ctx.game, named_world, speciality)
    return build_world_screen(ctx.game, named_world)
