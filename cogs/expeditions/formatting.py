"""Text formatting of an expedition's GM-only details."""

from collections.abc import Iterator
from itertools import groupby

from bot.ui import SEPARATOR, ScreenPart, format_subtext
from rules.books import ALL_BOOKS
from rules.expeditions import services, tables
from rules.expeditions.environment import EnvironmentCondition, ExpeditionEnvironment, get_hazard_rules
from rules.expeditions.models import Expedition
from rules.game import Game
from rules.worlds.species import get_archetype_names

STAGE_LABELS = {"secret": "not posted yet", "open": "under way", "ended": "ended"}
CONDITION_LABELS = {
    "gravity": "Gravity",
    "atmosphere": "Atmosphere",
    "composition": "Air quality",
    "climate": "Climate",
    "terrain": "Terrain",
    "trait": "Territory traits",
    "landmark": "Landmarks",
}


def format_location(game: Game, expedition: Expedition) -> str:
    environment = ExpeditionEnvironment.from_setting(game, expedition.setting)
    territory_label = services.format_territory_name(environment.territory) if environment.territory else ""
    return ", ".join(filter(None, [territory_label, environment.world.place.name if environment.world else ""]))


def format_gm_details(game: Game, expedition: Expedition) -> Iterator[ScreenPart]:
    """Yield the details that the public hook omits: true motive, site, hazards, conditions and rewards."""
    motive, site = tables.get_motives_by_id()[expedition.motive], tables.load_site_table()[expedition.setting.site]
    yield t"**What is really going on**\n{motive.summary}"
    yield format_subtext(f"{(table := tables.get_motive_category(motive)[1]).title} · {table.format_citation()}")
    yield SEPARATOR
    yield t"**Site: {site.name}**\n{site.summary}"
    yield format_subtext(f"Dangers: {', '.join(danger.name for danger in site.dangers.rows)} · p. {site.page}")
    for kind, hazard in list_phenomena_and_complication(expedition):
        yield SEPARATOR
        yield t"**{kind}: {hazard.name}**\n{hazard.rules} (p. {tables.get_hazard_table(hazard).page})"
    yield SEPARATOR
    environment = ExpeditionEnvironment.from_setting(game, expedition.setting)
    for category, conditions in groupby(environment.list_conditions(), lambda condition: condition.category):
        yield t"**{CONDITION_LABELS[category]}** {', '.join(map(format_condition_name, conditions))}"
    yield t"**Rewards** {', '.join(reward.name for reward in expedition.rewards)}"


def list_phenomena_and_complication(expedition: Expedition) -> list[tuple[str, tables.HazardDefinition]]:
    hazards = tables.get_hazards_by_id()
    phenomena = [("Phenomenon", hazards[phenomenon]) for phenomenon in expedition.phenomena]
    return [*phenomena, ("Complication", hazards[expedition.complication])]


def format_condition_name(condition: EnvironmentCondition) -> str:
    """Return the name that the world's survey uses for `condition`, to follow its label."""
    return condition.entry.name + f" ×{condition.count}" * (condition.count > 1)


def get_triggered_prefix(expedition: Expedition, hazard: tables.HazardDefinition) -> str:
    return "✅ " * (hazard.id in expedition.sprung)


def format_dangers(expedition: Expedition, environment: ExpeditionEnvironment) -> Iterator[ScreenPart]:
    """Yield the site's danger table, then the conditions and species of `environment`."""
    dangers, conditions = tables.load_site_table()[expedition.setting.site].dangers, environment.list_conditions()
    yield [
        t"{get_triggered_prefix(expedition, entry)}**{entry.roll[0]} {entry.name}** {entry.rules}"
        for entry in dangers.rows
    ]
    yield format_subtext(f"{dangers.title} · {dangers.format_citation()}")
    if conditions:
        yield SEPARATOR
        for condition in conditions:
            rules_text = get_hazard_rules(condition.hazard) if condition.hazard else condition.entry.summary
            yield t"**{CONDITION_LABELS[condition.category]}: {format_condition_name(condition)}** {rules_text}"
    if species := environment.list_species():
        type_names = get_archetype_names(ALL_BOOKS)
        species_labels = (
            entry.name + f" ({type_names[entry.type_id]})" if entry.type_id else entry.name for entry in species
        )
        yield t"**Native species** {', '.join(species_labels)}"
