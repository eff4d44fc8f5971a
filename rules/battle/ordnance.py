"""Queries and bookkeeping that torpedoes, attack craft and nova cannons share."""

from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.geometry import Pose
from rules.battle.models import MAX_ORDNANCE_MARKERS, Battle, CraftWing, OrdnanceMarker, TorpedoSalvo
from rules.errors import UserError
from rules.formatting import format_count
from rules.ships.components import Component, ComponentCondition
from rules.ships.ordnance import Squadron
from rules.ships.stats import ShipStat
from rules.ships.tables import ComponentKind, LauncherProfile
from rules.skills import Modifier

EXTRA_SQUADRON_BONUS = 5
GUIDED_ID = "guided"
_GUIDANCE_TURNS = {"port": -45, "starboard": 45}


def get_launcher_profile(component: Component) -> LauncherProfile:
    assert component.type.launcher, f"component {component.name} is not a launcher"
    return component.type.launcher


def list_working_launchers(combatant: ShipCombatant, kind: ComponentKind) -> list[Component]:
    return [component for component in combatant.ship.launchers if component.kind is kind and component.is_working]


def list_ready_launchers(battle_ctx: BattleContext, actor: ShipCombatant, kind: ComponentKind) -> list[Component]:
    """Return the loaded torpedo tubes or nova cannons, by `kind`, that `actor` can fire in this turn."""
    if battle_ctx.turn.holding_fire or actor.unit.grappled:
        return []
    return [
        component
        for component in list_working_launchers(actor, kind)
        if component.ordnance_count and not component.reload_rounds and component.number not in battle_ctx.turn.fired
    ]


def list_markers(battle: Battle) -> list[OrdnanceMarker]:
    return sorted([*battle.salvoes, *battle.wings], key=lambda marker: marker.number)


def find_marker(battle: Battle, number: int) -> OrdnanceMarker | None:
    return next((marker for marker in list_markers(battle) if marker.number == number), None)


def allocate_marker_number(battle: Battle) -> int:
    """Return an unused marker number. Raises UserError if the map has MAX_ORDNANCE_MARKERS markers."""
    if not count_free_markers(battle):
        raise UserError(f"The map holds at most {MAX_ORDNANCE_MARKERS} salvoes and wings at a time.")
    battle.last_marker_number += 1
    return battle.last_marker_number


def count_free_markers(battle: Battle) -> int:
    return max(0, MAX_ORDNANCE_MARKERS - len(battle.salvoes) - len(battle.wings))


def remove_marker(battle_ctx: BattleContext, marker: OrdnanceMarker) -> None:
    """Remove `marker` from the map. The squadrons of a wing return to their carrier."""
    battle = battle_ctx.battle
    battle.salvoes = [salvo for salvo in battle.salvoes if salvo is not marker]
    battle.wings = [wing for wing in battle.wings if wing is not marker]
    if isinstance(marker, CraftWing) and (carrier := battle_ctx.combatants.get(marker.ship)):
        for squadron in marker.squadrons:
            stow_squadron(carrier, squadron)


def stow_squadron(carrier: ShipCombatant, squadron: Squadron) -> None:
    """Put `squadron` in a bay of `carrier`, preferably a working one. It is lost if no undestroyed bay has room."""
    bays = [
        bay
        for bay in carrier.ship.launchers
        if bay.kind is ComponentKind.LANDING_BAY
        and bay.free_capacity
        and ComponentCondition.DESTROYED not in bay.conditions
    ]
    if bays and squadron.craft_count:
        max(bays, key=lambda bay: bay.is_working).squadrons.append(squadron)


def recall_wings(battle_ctx: BattleContext, carrier: ShipCombatant) -> None:
    for wing in list_wings(battle_ctx, carrier):
        remove_marker(battle_ctx, wing)


def list_wings(battle_ctx: BattleContext, carrier: ShipCombatant) -> list[CraftWing]:
    return [wing for wing in battle_ctx.battle.wings if wing.ship == carrier.id]


def move_patrols_with_carrier(battle_ctx: BattleContext, carrier: ShipCombatant, start: Pose) -> None:
    """Move the patrols that were on the square `start` to the current pose of `carrier`."""
    for wing in list_wings(battle_ctx, carrier):
        if wing.mission == "patrol" and wing.pose[:2] == start[:2]:
            wing.pose, wing.trail = carrier.unit.pose, []


def is_marker_hidden(battle_ctx: BattleContext, marker: OrdnanceMarker) -> bool:
    """Return whether `marker` is a wing of a hidden ship, whose position it would reveal."""
    owner = battle_ctx.combatants.get(marker.ship)
    return isinstance(marker, CraftWing) and bool(owner and owner.is_hidden)


def log_marker_note(battle_ctx: BattleContext, marker: OrdnanceMarker, text: str) -> None:
    battle_ctx.game.log_note(f"{marker.label} {text}", secret=is_marker_hidden(battle_ctx, marker))


def list_stowed_squadrons(carrier: ShipCombatant) -> list[Squadron]:
    """Return the squadrons in the working bays of `carrier`, those with the fewest losses first."""
    squadrons = (
        squadron for bay in list_working_launchers(carrier, ComponentKind.LANDING_BAY) for squadron in bay.squadrons
    )
    return sorted((squadron for squadron in squadrons if squadron.craft_count), key=lambda squadron: squadron.losses)


def count_ready_squadrons(carrier: ShipCombatant, *, after_readying: bool = False) -> int:
    bays = list_working_launchers(carrier, ComponentKind.LANDING_BAY)
    total_strength = sum(get_launcher_profile(bay).strength for bay in bays)
    launched_count = 0 if after_readying else carrier.unit.launched_squadron_count
    return max(0, min(total_strength - launched_count, len(list_stowed_squadrons(carrier))))


def list_craft_modifiers(carrier: ShipCombatant, squadrons: list[Squadron]) -> list[Modifier]:
    """Return the modifiers to the Command test of `squadrons`. One at half strength or less counts as half."""
    half_squadron_count = sum(1 if 2 * entry.craft_count <= entry.craft_entry.size else 2 for entry in squadrons)
    rating = min(entry.craft_entry.rating for entry in squadrons) + carrier.ship.get_stat(ShipStat.CRAFT_RATING)
    extra_count = max(0, half_squadron_count // 2 - 1)
    terms = [Modifier("Craft Rating", rating), Modifier("extra squadrons", EXTRA_SQUADRON_BONUS * extra_count)]
    return [term for term in terms if term.value]


def get_ordnance_action_targets(battle_ctx: BattleContext, actor: ShipCombatant, action: str) -> dict[str, str]:
    """Return {key: name} for the Extended Action "reload", "ready_craft" or "guide"."""
    if action == "reload":
        tubes = list_working_launchers(actor, ComponentKind.TORPEDO_TUBES)
        return {str(entry.number): entry.name for entry in tubes if entry.reload_rounds and entry.ordnance_count}
    if action == "ready_craft":
        return {"": ""} if count_ready_squadrons(actor) < count_ready_squadrons(actor, after_readying=True) else {}
    return {
        f"{salvo.number},{direction}": f"{salvo.label}, 45° to {direction}"
        for salvo in battle_ctx.battle.salvoes
        if salvo.ship == actor.id and salvo.torpedoes.guidance == GUIDED_ID and not salvo.is_turned
        for direction in _GUIDANCE_TURNS
    }


def apply_ordnance_action(battle_ctx: BattleContext, actor: ShipCombatant, action: str, target_key: str) -> None:
    """Apply a success at `action`. `target_key` is a key from `get_ordnance_action_targets`."""
    if action == "reload" and (tubes := actor.ship.find_component(int(target_key))):
        tubes.reload_rounds = 0
        battle_ctx.log_combatant_note(actor, f"reloads its {tubes.name}", is_internal=True)
    elif action == "ready_craft":
        actor.unit.launched_squadron_count = 0
        count_text = format_count(count_ready_squadrons(actor), "squadron")
        battle_ctx.log_combatant_note(actor, f"has {count_text} ready", is_internal=True)
    elif action == "guide":
        number, direction = target_key.split(",")
        if isinstance(salvo := find_marker(battle_ctx.battle, int(number)), TorpedoSalvo):
            salvo.set_course(salvo.pose, salvo.bearing + _GUIDANCE_TURNS[direction])
            salvo.is_turned = True
            log_marker_note(battle_ctx, salvo, f"turns 45° to {direction}")
