"""Recommends the single order that best addresses a colony's worst current or imminent problem."""

from dataclasses import dataclass

from rules.colony import construction, investment, projections, tables
from rules.colony.models import Colony, SupportUpgrade
from rules.colony.profile import compute_profile
from rules.colony.tables import ColonyTrait
from rules.game import Game

CRISIS_PRIORITY: tuple[ColonyTrait, ...] = ("piety", "complacency", "order", "productivity")
"""A crisis caps only the characteristics after its own, so earlier ones are addressed first."""


@dataclass(frozen=True, slots=True)
class ColonyRecommendation:
    """A recommended order: build `infrastructure_id`, add `upgrade`, or invest `points`."""

    label: str
    explanation: str
    infrastructure_id: str = ""
    upgrade: SupportUpgrade | None = None
    points: int = 0
    is_free: bool = False

    def execute_order(self, game: Game, colony: Colony) -> None:
        if self.infrastructure_id:
            construction.build_infrastructure(game, colony, self.infrastructure_id)
        elif self.upgrade:
            construction.build_upgrade(game, colony, self.upgrade.type, self.upgrade.trait)
        else:
            investment.invest_in_growth(game, colony, self.points)


def recommend_order(colony: Colony) -> ColonyRecommendation | None:
    if not colony.is_running:
        return None
    profile = compute_profile(colony)
    crisis_traits = {state.of for state in profile.crises or projections.compute_profile_after_growth(colony).crises}
    trait = next((candidate for candidate in CRISIS_PRIORITY if candidate in crisis_traits), None)
    if not profile.crises and construction.is_free_upgrade(colony, colony.row.gift):
        weakest_trait = trait or min(CRISIS_PRIORITY, key=lambda candidate: profile.totals[candidate])
        for row, chosen_trait in construction.iter_available_upgrades(colony):
            if row.id == colony.row.gift and chosen_trait in (None, weakest_trait):
                return _recommend_free_upgrade(colony, SupportUpgrade(id="", type=row.id, trait=chosen_trait))
    if trait:
        return _recommend_trait_increase(colony, trait)
    # Investment also makes growth more likely, so recommend it only if growth causes no crisis.
    if colony.size == 1 and projections.compute_size_change_percent(colony, -1):
        table = tables.load_colony_tables().growth
        points = sum(table.get_row(face + colony.growth_bonus).size < 0 for face in range(1, table.die + 1))
        explanation = f"Spending {points} Profit Factor keeps it from shrinking at the next report."
        return ColonyRecommendation(f"Invest {points} Profit Factor", explanation, points=points)
    return None


def _recommend_free_upgrade(colony: Colony, upgrade: SupportUpgrade) -> ColonyRecommendation:
    trait_names = " and ".join(trait.title() for trait in upgrade.get_trait_bonuses(colony.type))
    return ColonyRecommendation(
        f"Claim {construction.format_building_name(upgrade)}",
        f"Its free upgrade raises {trait_names} at once.",
        upgrade=upgrade,
        is_free=True,
    )


def _recommend_trait_increase(colony: Colony, trait: ColonyTrait) -> ColonyRecommendation | None:
    if any(
        candidate.endeavour and candidate.get_trait_bonuses(colony.type).get(trait) for candidate in colony.upgrades
    ):
        return None
    explanation = f"raises {trait.title()}, once its Lesser Endeavour is complete."
    for building in construction.list_unmet_needs(colony):
        if building.row.working.get(trait) or (trait == "complacency" and building.condition == "needed"):
            verb = "Build" if building.condition == "needed" else "Repair"
            return ColonyRecommendation(
                f"{verb} {building.row.name}", f"{building.row.name} {explanation}", infrastructure_id=building.id
            )
    available_upgrades = [
        SupportUpgrade(id="", type=row.id, trait=chosen_trait)
        for row, chosen_trait in construction.iter_available_upgrades(colony)
    ]
    matching_upgrades = [
        candidate for candidate in available_upgrades if candidate.get_trait_bonuses(colony.type).get(trait)
    ]
    if free_upgrade := next(
        (candidate for candidate in matching_upgrades if construction.is_free_upgrade(colony, candidate.type)), None
    ):
        return _recommend_free_upgrade(colony, free_upgrade)
    upgrade = min(matching_upgrades, key=lambda candidate: candidate.row.once, default=None)
    return (
        ColonyRecommendation(
            f"Build {construction.format_building_name(upgrade)}", f"This upgrade {explanation}", upgrade=upgrade
        )
        if upgrade
        else None
    )
