"""Page content of a native species."""

from collections.abc import Iterator

from bot.shared.stat_block import format_stat_block, is_ability_applied
from bot.ui import ScreenPart, format_subtext
from cogs.explore.formatting import format_row_counts, list_nature_rows
from rules.characters.profile import Profile
from rules.worlds import tables
from rules.worlds.bestiary.models import BestiaryDesign
from rules.worlds.bestiary.tables import load_creature_tables, load_trait_table
from rules.worlds.projections import CreatureProjection

_UNAPPLIED_QUALITIES = ("Razor Sharp",)


def build_creature_body(creature: CreatureProjection) -> Iterator[ScreenPart]:
    yield format_creature_description(creature)
    yield format_stat_block(creature.profile) if creature.profile else None
    yield format_creature_footnotes(creature)


def format_creature_description(creature: CreatureProjection) -> Iterator[ScreenPart]:
    """Yield the lines above the stat block of `creature`."""
    archetype = tables.load_species_tables().archetypes.rows_by_id.get(creature.archetype)
    base = load_creature_tables().bases_by_id.get(creature.bestiary_base)
    yield [t"**{row.name}**: {row.summary}" for row in (archetype, base, *list_nature_rows(creature)) if row]
    if creature.bestiary:
        yield from _format_design(creature.bestiary)


def format_creature_footnotes(creature: CreatureProjection) -> Iterator[ScreenPart]:
    """Yield the lines below the stat block of `creature`."""
    archetypes = tables.load_species_tables().archetypes
    archetype = archetypes.rows_by_id.get(creature.archetype)
    if creature.profile:
        yield format_subtext(archetype.rule) if archetype and archetype.rule else None
        if unapplied_entries := list_unapplied_entries(creature.profile):
            yield format_subtext(f"No effect in play, so the GM rules on: {', '.join(unapplied_entries)}.")
    yield format_subtext(archetypes.format_citation(archetype)) if archetype else None
    yield (
        format_subtext("The Koronus Bestiary pp. 127-144. The numbers are second-hand.")
        if creature.bestiary_base
        else None
    )


def list_unapplied_entries(profile: Profile) -> list[str]:
    """Return the talents, traits and weapon qualities of `profile` that no rule reads."""
    qualities = [quality for quality in _UNAPPLIED_QUALITIES if any(quality in line for line in profile.weapons)]
    return [entry for entry in (*profile.talents, *profile.traits) if not is_ability_applied(entry)] + qualities


def _format_design(design: BestiaryDesign) -> Iterator[ScreenPart]:
    creature_tables = load_creature_tables()
    if flora_type := creature_tables.flora_types.rows_by_id.get(design.flora_type):
        yield t"**{flora_type.name}**: {flora_type.summary}"
    is_swarm = creature_tables.bases_by_id[design.base].is_swarm  # any other size is among the profile's traits
    rows_by_label = {
        "Native to": creature_tables.worlds.rows_by_id.get(design.world_type),
        "Swarm size": creature_tables.sizes[design.size] if is_swarm else None,
        "Society": creature_tables.societies.rows_by_id.get(design.society),
        "Communication": creature_tables.communications.rows_by_id.get(design.communication),
    }
    yield [t"**{label}** {row.name}" for label, row in rows_by_label.items() if row]
    if trait_names := format_row_counts(load_trait_table()[trait_id] for trait_id in design.traits):
        yield t"**Built with** {', '.join(trait_names)}"
