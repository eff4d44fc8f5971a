"""Text formatting for colonies."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from bot.ui import Text, format_count, format_subtext, get_explorer_name, join_markdown
from rules.colony import construction, harvest, tables
from rules.colony.models import ColonyLeader, ColonyStage, SupportUpgrade
from rules.colony.profile import BreakdownTerms, merge_terms
from rules.colony.projections import ColonyDetailsProjection, ColonyHazardProjection, ColonyProjection
from rules.colony.tables import COLONY_TRAITS, TraitBonuses
from rules.game import Game

CLOSED_STAGE_LABELS: dict[ColonyStage, str] = {
    "abandoned": "Never built",
    "lost": "Lost",
    "sold": "Sold",
    "bought_out": "Left to its backer",
    "plundered": "Plundered and left",
}
MAX_BREAKDOWN_TERMS = 9


def format_bonuses(amounts: TraitBonuses, value: int = 0) -> str:
    terms = [f"{trait.title()} {amount:+}" for trait, amount in amounts.items()]
    return ", ".join(terms + [f"value {value:+}"] * bool(value))


def format_breakdown(terms: BreakdownTerms, limit: int | None = MAX_BREAKDOWN_TERMS) -> str:
    """Return `terms` as text, such as "base 2, Pious +1". Terms beyond `limit` are summed as one."""
    base_term, *other_terms = merge_terms(terms)
    parts = [
        f"{base_term.reason} {base_term.value}",
        *(f"{term.reason} {term.value:+}" for term in other_terms[:limit]),
    ]
    if limit and other_terms[limit:]:
        parts.append(f"{len(other_terms[limit:])} more {sum(term.value for term in other_terms[limit:]):+}")
    return ", ".join(parts)


def format_subtitle(projection: ColonyProjection) -> Text:
    return join_markdown(" · ", [projection.type.name, projection.location_name])


def format_summary(projection: ColonyProjection) -> str:
    """Return a one-line status of `projection`, for a list."""
    if projection.stage in CLOSED_STAGE_LABELS:
        return CLOSED_STAGE_LABELS[projection.stage]
    if projection.stage == "founding":
        return "Being founded"
    size = f"Size {projection.size} {projection.size_name}"
    if projection.stage == "rival" or not projection.details:
        return f"{size}, held by {projection.owner}"
    return ", ".join(
        [
            size,
            f"pays {projection.details.income} Profit Factor",
            *(state.name for state in projection.details.profile.crises),
        ]
    )


def format_income(projection: ColonyProjection, details: ColonyDetailsProjection) -> Iterator[Text]:
    value = details.profile.value
    if projection.stage == "active":
        yield t"**Pays {details.income} Profit Factor**"
    breakdown = f"Value {value}: {format_breakdown(details.profile.value_terms)}"
    if details.contract:
        breakdown += f". By contract with {details.contract.backer}, the dynasty's share is {details.share}"
    if projection.stage == "active" and details.income < details.share:
        breakdown += f". Stakes sold {details.income - details.share:+}"
    yield format_subtext(breakdown)


def format_characteristics(
    projection: ColonyProjection, details: ColonyDetailsProjection, limit: int | None = MAX_BREAKDOWN_TERMS
) -> Iterator[Text]:
    profile = details.profile
    yield t"**Size {projection.size}** · {projection.size_name}"
    for trait in COLONY_TRAITS:
        state = profile.states.get(trait)
        yield join_markdown(" · ", [t"**{trait.title()} {profile.totals[trait]}**", state.name if state else None])
        if len(profile.terms[trait]) > 1:
            yield format_subtext(format_breakdown(profile.terms[trait], limit))


def format_leader(game: Game, leader: ColonyLeader) -> str:
    name = get_explorer_name(game, leader.explorer) if leader.explorer else leader.name
    parts = [
        name,
        leader.row.name if leader.row else "",
        f"Bonus {leader.bonus}",
        *(quirk.row.name for quirk in leader.quirks),
    ]
    return ", ".join(filter(None, parts))


def format_assets(game: Game, details: ColonyDetailsProjection) -> Iterator[Text]:
    """Yield one line each for the leader, harvest, infrastructure, upgrades and uncollected treasures."""
    if details.leader:
        yield t"**Leader** {format_leader(game, details.leader)}"
    if harvest_status := details.harvest_status:
        abundance_text = "" if harvest_status.abundance is None else f", Abundance {harvest_status.abundance}"
        pace_text = ", conservatively" * harvest_status.conservative
        yield t"**Harvest** {harvest_status.name}{abundance_text}{pace_text} · {harvest.POLICY_LABELS[details.policy]}"
    for condition in ("needed", "disrupted", "working"):
        buildings = [building for building in details.infrastructure if building.condition == condition]
        if buildings:
            yield t"**{condition.title()}** {_format_building_counts(buildings)}"
    if details.upgrades:
        yield t"**Upgrades** {_format_building_counts(details.upgrades)}"
    if details.finds:
        yield t"**To collect** {format_count(details.finds, 'treasure')}"


def _format_building_counts(buildings: Iterable[construction.ColonyBuilding]) -> str:
    names = sorted(
        construction.format_building_name(building) + " (under way)" * bool(building.endeavour)
        for building in buildings
    )
    counts = ((name, len(list(duplicates))) for name, duplicates in groupby(names))
    return ", ".join(name + f" ×{count}" * (count > 1) for name, count in counts)


def format_special_rules(projection: ColonyProjection, details: ColonyDetailsProjection) -> Iterator[Text]:
    """Yield the special rules of the colony's type, leader and upgrades."""
    yield t"- **{projection.type.name}** {projection.type.summary}"
    if details.penance:
        yield t"- Losses of Order fall on Piety, while that stays above 0."
    if details.leader and (row := details.leader.row):
        yield t"- **{row.name}** {row.summary}"
    for upgrade in details.upgrades:
        yield t"- **{construction.format_building_name(upgrade)}** {_format_upgrade(upgrade, projection.type.id)}"


def _format_upgrade(upgrade: SupportUpgrade, colony_type: str) -> str:
    bonus_text = format_bonuses(upgrade.get_trait_bonuses(colony_type), upgrade.row.value)
    people = format_count(upgrade.people, "person", "people") if upgrade.people else ""
    return ". ".join(filter(None, [upgrade.note, people, bonus_text, upgrade.row.summary]))


def format_hazards(hazards: list[ColonyHazardProjection], limit: int) -> Iterator[Text]:
    if hazards:
        yield t"**Hazards**"
    yield from (format_subtext(t"**{hazard.name}.** {hazard.summary}") for hazard in hazards[:limit])
    if omitted := hazards[limit:]:
        yield format_subtext(
            f"And {len(omitted)} more: {', '.join(hazard.name for hazard in omitted[:6])}{'…' * (len(omitted) > 6)}"
        )


def build_type_choices() -> dict[str, str]:
    return {row.id: f"{row.name} ({row.cost} Profit Factor)" for row in tables.load_colony_tables().types.rows}
