"""Autocomplete and resolution of the options of the expedition commands."""

from collections.abc import Iterable, Mapping

from bot.core.commands import (
    Autocompleter,
)
from bot.core.context import Context
from bot.shared.autocomplete import suggest_visible_worlds
from cogs.expeditions import encounter_views
from rules.expeditions import services, tables
from rules.expeditions.models import ExpeditionSetting
from rules.search import resolve_name
from rules.tables import CatalogueRow
from rules.worlds import repository


def _get_names_by_id(entries: Iterable[CatalogueRow]) -> dict[str, str]:
    return {entry.id: entry.name for entry in entries}


def _get_hazard_labels() -> dict[str, str]:
    """Return the labels, by id, of the triggerable hazards. A duplicate name is suffixed with its site."""
    hazards = [hazard for hazard in tables.get_hazards_by_id().values() if encounter_views.is_triggerable(hazard)]
    names = [hazard.name for hazard in hazards]
    return {
        hazard.id: f"{hazard.name} ({site.name})"
        if names.count(hazard.name) > 1 and (site := tables.find_site_for_hazard(hazard.id))
        else hazard.name
        for hazard in hazards
    }


def _suggest_territories(ctx: Context) -> Mapping[str, str]:
    world = repository.find_world(ctx.game, ctx.interaction.namespace.world or "")
    territories = world.place.territories if world else []
    return {territory.id: services.format_territory_name(territory) for territory in territories}


OPTION_COMPLETERS: dict[str, Autocompleter] = {
    "world": suggest_visible_worlds,
    "territory": _suggest_territories,
    "site": lambda _: _get_names_by_id(tables.load_site_table().rows),
    "motive": lambda _: _get_names_by_id(tables.get_motives_by_id().values()),
    "phenomenon": lambda _: _get_names_by_id(tables.get_phenomena_by_id().values()),
    "complication": lambda _: _get_names_by_id(tables.load_hazard_tables().complications.rows),
    "danger": lambda _: _get_hazard_labels(),
    "foe": lambda _: _get_names_by_id([*tables.load_foe_table().rows, *tables.load_hazard_tables().traps.rows]),
}


def get_completers(*options: str) -> dict[str, Autocompleter]:
    return {option: OPTION_COMPLETERS[option] for option in options}


def resolve_option(ctx: Context, option_name: str, query: str | None) -> str:
    return resolve_name(query, OPTION_COMPLETERS[option_name](ctx), option_name) if query else ""


def resolve_setting(ctx: Context, world: str | None, territory: str | None, site: str) -> ExpeditionSetting:
    return services.build_setting(
        ctx.game, repository.require_world(ctx.game, world) if world else None, territory or "", site
    )
