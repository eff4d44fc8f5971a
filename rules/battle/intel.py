"""Which details of a ship the other side knows, by intel level."""

from collections.abc import Iterable

from rules.battle.context import ShipCombatant
from rules.battle.models import IntelLevel
from rules.ships.components import Component
from rules.ships.critical_effects import CriticalTargeting
from rules.ships.stats import ShipTrait
from rules.ships.tables import ESSENTIAL_KINDS, MOUNTED_KINDS, ComponentKind
from rules.skills import Modifier

DISGUISED_COMPONENT_COUNT = 3


def _get_required_intel(component: Component) -> IntelLevel:
    if component.kind in MOUNTED_KINDS:
        return IntelLevel.WEAPONS
    if component.kind in (ComponentKind.AUGUR_ARRAY, ComponentKind.VOID_SHIELD, ComponentKind.AUGMENT):
        return IntelLevel.DEFENCES
    return IntelLevel.ESSENTIALS if component.kind in ESSENTIAL_KINDS else IntelLevel.EVERYTHING


def list_known_components(combatant: ShipCombatant) -> list[Component]:
    """Return the components of `combatant` that the other side has scanned.

    The DISGUISED trait hides weapons first, and never hides an essential component.
    """
    ship = combatant.ship
    if not combatant.unit.intel:
        return []
    non_essentials = sorted(
        (component for component in ship.components if component.kind not in ESSENTIAL_KINDS), key=_get_required_intel
    )
    hidden_numbers = (
        {component.number for component in non_essentials[:DISGUISED_COMPONENT_COUNT]}
        if ship.has_trait(ShipTrait.DISGUISED)
        else set()
    )
    return [
        component
        for component in ship.components
        if _get_required_intel(component) <= combatant.unit.intel and component.number not in hidden_numbers
    ]


def is_known_to_players(combatant: ShipCombatant, component: Component) -> bool:
    return not combatant.ship.npc or any(
        known_component is component for known_component in list_known_components(combatant)
    )


def build_critical_targeting(attacker: ShipCombatant, target: ShipCombatant) -> CriticalTargeting:
    return CriticalTargeting(
        known=[component.number for component in list_known_components(target)], explorers_pick=not attacker.ship.npc
    )


def split_visible_modifiers(
    target: ShipCombatant, terms: Iterable[Modifier], required_intel: IntelLevel = IntelLevel.DEFENCES
) -> tuple[list[Modifier], list[Modifier]]:
    """Split `terms`, which come from `target`, into (visible to players, hidden from players)."""
    if not target.ship.npc:
        return list(terms), []
    if target.unit.intel < required_intel:
        return [], list(terms)
    hidden_names = {source.name for source in target.ship.components if not is_known_to_players(target, source)}
    if target.unit.intel < IntelLevel.EVERYTHING:
        hidden_names |= {source.name for source in target.ship.complications}
    visible: list[Modifier] = []
    hidden: list[Modifier] = []
    for term in terms:
        (hidden if term.reason in hidden_names else visible).append(term)
    return visible, hidden
