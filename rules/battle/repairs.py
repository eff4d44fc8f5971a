"""Emergency Repairs during a battle, which take one or more turns."""

from rules.battle.context import BattleContext, ShipCombatant
from rules.ships import tables
from rules.ships.components import ComponentCondition
from rules.ships.gauge_effects import log_ship_note

_REPAIRABLE_CONDITIONS = (ComponentCondition.UNPOWERED, ComponentCondition.DAMAGED, ComponentCondition.DEPRESSURISED)


def _get_damaged_targets(combatant: ShipCombatant) -> dict[str, str]:
    ship = combatant.ship
    components = [
        component for component in ship.components if not set(_REPAIRABLE_CONDITIONS).isdisjoint(component.conditions)
    ]
    components.sort(key=lambda component: (component.is_working, not component.weapon))
    injuries = {injury: tables.load_injury_table()[injury].name for injury in ship.injuries}
    return injuries | {str(component.number): component.name for component in components}


def get_repair_targets(combatant: ShipCombatant) -> dict[str, str]:
    """Return {injury id or component number: name} for damage not yet under repair, most urgent first."""
    return {key: name for key, name in _get_damaged_targets(combatant).items() if key not in combatant.unit.repairs}


def get_required_lore_skill(combatant: ShipCombatant, key: str) -> str:
    """Return the Lore skill needed to repair `key` if it is damaged archeotech or xenos treasure, or ""."""
    component = combatant.ship.find_component(int(key)) if key.isdigit() else None
    return (
        component.tweaks.lore
        if component and component.tweaks and ComponentCondition.DAMAGED in component.conditions
        else ""
    )


def get_repairs_in_progress(combatant: ShipCombatant) -> dict[str, int]:
    """Return the remaining turns of each repair, keyed by the name of its target."""
    damaged_targets = _get_damaged_targets(combatant) if combatant.unit.repairs else {}
    return {damaged_targets[key]: turns for key, turns in combatant.unit.repairs.items() if key in damaged_targets}


def advance_repairs(battle_ctx: BattleContext, combatant: ShipCombatant, turn_count: int = 1) -> None:
    jobs, ship = combatant.unit.repairs, combatant.ship
    for key in list(jobs):
        jobs[key] -= turn_count
        if jobs[key] > 0:
            continue
        del jobs[key]
        if name := _get_damaged_targets(combatant).get(key):
            log_ship_note(battle_ctx.game, ship, f"Repaired: {name}")
            ship.injuries = [injury for injury in ship.injuries if injury != key]
            if key.isdigit() and (component := ship.find_component(int(key))):
                component.remove_conditions(*_REPAIRABLE_CONDITIONS)
