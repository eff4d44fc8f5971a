"""Ship effects shared by all features. Each has a `ship` id, which defaults to the flagship."""

from rules.ships.attack_effects import ApplyImpactDamage, FireSalvo
from rules.ships.component_effects import DamageComponents, IgniteComponent
from rules.ships.critical_effects import InflictCritical
from rules.ships.gauge_effects import (
    ChangeCrewPopulation,
    ChangeHullIntegrity,
    ChangeMorale,
    ChangeRepairParts,
    ChangeStores,
    CheckMutiny,
)

__all__ = [
    "ApplyImpactDamage",
    "ChangeCrewPopulation",
    "ChangeHullIntegrity",
    "ChangeMorale",
    "ChangeRepairParts",
    "ChangeStores",
    "CheckMutiny",
    "DamageComponents",
    "FireSalvo",
    "IgniteComponent",
    "InflictCritical",
]  # fmt: skip
