"""Per-viewer projections of a battle. They omit secrets, so no screen or image can leak them."""

from collections import Counter
from dataclasses import dataclass

from rules.battle import intel, ordnance, repairs, shooting, torpedoes
from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.geometry import Pose
from rules.battle.models import (
    BattleOutcome,
    BattleSide,
    CraftWing,
    ExitReason,
    IntelLevel,
    OrdnanceMarker,
    TorpedoSalvo,
)
from rules.formatting import format_count
from rules.ships import tables
from rules.ships.components import Component
from rules.ships.enemies import find_species
from rules.ships.models import ShipGauge
from rules.ships.ordnance import CraftRole
from rules.ships.stats import ShipStat
from rules.ships.tables import ComponentKind, FiringArc, HullClass, ShipWeaponProfile

CRAFT_ROLE_NOUNS: dict[CraftRole, str] = {"bomber": "bomber", "assault_boat": "assault boat", "fighter": "fighter"}
_GAUGE_VISIBILITY: dict[ShipGauge, tuple[str, IntelLevel]] = {
    "hull_integrity": ("Hull", IntelLevel.HULL),
    "population": ("Crew", IntelLevel.EVERYTHING),
    "morale": ("Morale", IntelLevel.EVERYTHING),
}
_REQUIRED_INTEL_BY_STAT = {
    ShipStat.SPEED: IntelLevel.ESSENTIALS,
    ShipStat.MANOEUVRABILITY: IntelLevel.ESSENTIALS,
    ShipStat.DETECTION: IntelLevel.DEFENCES,
    ShipStat.ARMOUR: IntelLevel.DEFENCES,
    ShipStat.SHIELDS: IntelLevel.DEFENCES,
    ShipStat.TURRETS: IntelLevel.DEFENCES,
}


@dataclass(frozen=True, slots=True)
class WeaponProjection:
    name: str
    profile: ShipWeaponProfile
    arcs: tuple[FiringArc, ...]
    is_working: bool


@dataclass(frozen=True, slots=True)
class ShipCombatantProjection:
    id: str
    marker: int
    name: str
    side: BattleSide
    npc: bool
    hull_class: HullClass
    pose: Pose
    trail: tuple[Pose, ...]
    exit_reason: ExitReason
    status_labels: tuple[str, ...]  # visible to everyone
    gauges: dict[str, tuple[int, int]]  # label -> (current, maximum)
    weapons: tuple[WeaponProjection, ...]
    damage_labels: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class MarkerProjection:
    number: int
    label: str
    is_salvo: bool
    side: BattleSide
    npc: bool
    pose: Pose
    trail: tuple[Pose, ...]
    next_pose: Pose | None  # the end of a salvo's next move
    count: int
    contents: str
    status: str


@dataclass(frozen=True, slots=True)
class BattleProjection:
    name: str
    round: int
    max_firing_range: int | None
    outcome: BattleOutcome
    combatants: tuple[ShipCombatantProjection, ...]  # in the order of Initiative
    acting_combatant: ShipCombatantProjection | None
    markers: tuple[MarkerProjection, ...] = ()
    blast: Pose | None = None
    minefields: tuple[Pose, ...] = ()


@dataclass(frozen=True, slots=True)
class CombatantDetailProjection:
    combatant: ShipCombatantProjection
    hull: str
    stats: dict[str, int]
    components: tuple[str, ...]
    is_fully_scanned: bool
    launchers: dict[int, tuple[str, str]]  # component number -> (name, description)
    special_rules: str


def _get_visible_intel_level(combatant: ShipCombatant, secrets: bool) -> IntelLevel:
    return IntelLevel.EVERYTHING if secrets or not combatant.ship.npc else combatant.unit.intel


def _list_visible_components(combatant: ShipCombatant, secrets: bool) -> list[Component]:
    return combatant.ship.components if secrets or not combatant.ship.npc else intel.list_known_components(combatant)


def _list_damage_labels(combatant: ShipCombatant, secrets: bool) -> list[str]:
    intel_level, labels = _get_visible_intel_level(combatant, secrets), []
    if combatant.ship.fate:
        return []
    if intel_level >= IntelLevel.ESSENTIALS:
        labels += [tables.load_injury_table()[injury].name for injury in combatant.ship.injuries]
    for component in _list_visible_components(combatant, secrets):
        if states := [*component.conditions, *["shut down"] * bool(component.shut_down)]:
            labels.append(f"{component.name} {' and '.join(states)}")
    if secrets or not combatant.ship.npc:
        labels += [
            f"repairing {name} (turns left: {turns})"
            for name, turns in repairs.get_repairs_in_progress(combatant).items()
        ]
    return labels


def _project_combatant(battle_ctx: BattleContext, combatant: ShipCombatant, secrets: bool) -> ShipCombatantProjection:
    unit, ship, intel_level = combatant.unit, combatant.ship, _get_visible_intel_level(combatant, secrets)
    other = battle_ctx.combatants.get(unit.grappled)
    status_flags = {
        "crippled": ship.is_crippled,
        "running silent": unit.silent,
        f"evading {unit.evasion}": unit.evasion,
        "jammed": unit.jammed,
        "infected": unit.is_infected,
        "surprised": unit.surprised and battle_ctx.battle.round == 1,
        f"in a boarding action with {other and other.name}": other,
    }
    gauges = {
        label: (getattr(ship, gauge), ship.get_gauge_maximum(gauge))
        for gauge, (label, required_intel) in _GAUGE_VISIBILITY.items()
        if intel_level >= required_intel
    }
    weapons = [component for component in _list_visible_components(combatant, secrets) if component.type.weapon]
    # The ship's weapon modifiers could reveal an unscanned component, so players get the base profile.
    get_profile = ship.get_weapon_profile if secrets or not ship.npc else lambda component: component.weapon
    weapon_projections = [
        WeaponProjection(weapon.name, visible_profile, shooting.get_weapon_arcs(combatant, weapon), weapon.is_working)
        for weapon in weapons
        if (visible_profile := get_profile(weapon))
    ]
    return ShipCombatantProjection(
        id=combatant.id,
        marker=unit.marker,
        name=ship.name,
        side=unit.side,
        npc=ship.npc,
        hull_class=ship.hull.hull_class,
        pose=unit.pose,
        trail=tuple(unit.trail),
        exit_reason=unit.out,
        status_labels=() if unit.out else tuple(status for status, is_set in status_flags.items() if is_set),
        gauges=gauges,
        weapons=tuple(weapon_projections),
        damage_labels=tuple(_list_damage_labels(combatant, secrets)),
    )


def _project_marker(battle_ctx: BattleContext, marker: OrdnanceMarker, secrets: bool) -> MarkerProjection:
    """Players see the size and course of any marker, but its type, fuel and orders only as the owner's intel allows."""
    owner, next_pose, contents, status = battle_ctx.combatants[marker.ship], None, "", ""
    is_identified, is_own = secrets or torpedoes.is_warhead_known(owner), secrets or not owner.ship.npc
    if isinstance(marker, TorpedoSalvo):
        type_name = f"{marker.torpedoes.label} " * is_identified
        contents = format_count(marker.count, f"{type_name}torpedo", f"{type_name}torpedoes")
        status = f"course {marker.bearing:03}°" + ", wide" * marker.is_wide
        status += f", {marker.remaining_range} VU of fuel" * is_own
        speed = marker.torpedoes.guidance_entry.speed
        next_pose = marker.origin.move_on_bearing(marker.bearing, marker.flown_distance + speed)
    elif isinstance(marker, CraftWing):
        role_counts = Counter(CRAFT_ROLE_NOUNS[squadron.craft_entry.role] for squadron in marker.squadrons)
        role_texts = (format_count(count, f"{noun} squadron") for noun, count in role_counts.items())
        contents = ", ".join(role_texts) if is_identified else format_count(marker.count, "squadron")
        status = _format_mission(battle_ctx, marker, secrets) if is_own else ""
    return MarkerProjection(
        marker.number,
        marker.label,
        isinstance(marker, TorpedoSalvo),
        marker.side,
        owner.ship.npc,
        marker.pose,
        tuple(marker.trail),
        next_pose,
        marker.count,
        contents,
        status,
    )


def _format_mission(battle_ctx: BattleContext, wing: CraftWing, secrets: bool) -> str:
    if wing.mission == "return" or not wing.endurance:
        return "returning"
    target = battle_ctx.combatants.get(wing.target)
    mission_texts = {
        "patrol": "on patrol",
        "strike": f"striking {target.name}" if target and (secrets or not target.is_hidden) else "without a target",
        "intercept": f"intercepting {marker.label}"
        if (marker := ordnance.find_marker(battle_ctx.battle, wing.target_number))
        else "without a target",
    }
    return f"{mission_texts[wing.mission]}, {format_count(wing.endurance, 'move')} left"


def _describe_launcher(launcher: Component, *, include_ammunition: bool) -> str:
    profile = ordnance.get_launcher_profile(launcher)
    is_nova_cannon = launcher.kind is ComponentKind.NOVA_CANNON
    parts = [f"{profile.damage}, Range {profile.range}" if is_nova_cannon else f"Strength {profile.strength}"]
    if include_ammunition:
        parts += [f"{stock.count} {stock.label}" for stock in launcher.torpedoes]
        parts += [
            f"{entry.craft_entry.name} {entry.craft_count}/{entry.craft_entry.size}"
            for entry in launcher.squadrons[:12]
        ]
        parts += [format_count(launcher.shells, "shell")] * bool(launcher.shells)
        parts += ["reloading" if launcher.ordnance_count else "empty"] * bool(
            launcher.reload_rounds or not launcher.ordnance_count
        )
    return ", ".join(parts)


def project_battle(battle_ctx: BattleContext, *, secrets: bool = False) -> BattleProjection:
    battle = battle_ctx.battle
    projections = [
        _project_combatant(battle_ctx, combatant, secrets)
        for combatant in battle_ctx.initiative_order
        if secrets or not combatant.is_hidden
    ]
    actor = battle_ctx.acting_combatant if secrets else battle_ctx.visible_acting_combatant
    acting_projection = next((projection for projection in projections if actor and projection.id == actor.id), None)
    markers = tuple(
        _project_marker(battle_ctx, marker, secrets)
        for marker in ordnance.list_markers(battle)
        if marker.ship in battle_ctx.combatants and (secrets or not ordnance.is_marker_hidden(battle_ctx, marker))
    )
    return BattleProjection(
        battle.name,
        battle.round,
        battle.sight,
        battle.outcome,
        tuple(projections),
        acting_projection,
        markers,
        battle.blast,
        tuple(battle.minefields),
    )


def project_combatant_details(
    battle_ctx: BattleContext, combatant: ShipCombatant, *, secrets: bool = False
) -> CombatantDetailProjection:
    ship, intel_level = combatant.ship, _get_visible_intel_level(combatant, secrets)
    stats = {
        stat.label: ship.get_stat(stat)
        for stat, required_intel in _REQUIRED_INTEL_BY_STAT.items()
        if intel_level >= required_intel
    }
    if intel_level is IntelLevel.EVERYTHING:
        stats["Crew rating"] = ship.crew_rating
    hull_name = ship.hull.name if intel_level else ship.hull.hull_class.label.capitalize()
    components, is_fully_scanned = _list_visible_components(combatant, secrets), intel_level is IntelLevel.EVERYTHING
    component_names = tuple(entry.name for entry in components if not (entry.type.weapon or entry.type.launcher))
    launchers = {
        entry.number: (entry.name, _describe_launcher(entry, include_ammunition=is_fully_scanned))
        for entry in components
        if entry.type.launcher
    }
    species = find_species(ship)
    return CombatantDetailProjection(
        _project_combatant(battle_ctx, combatant, secrets),
        hull_name,
        stats,
        component_names,
        is_fully_scanned,
        launchers,
        f"{species.summary} {ship.hull.summary}".strip() if species and is_fully_scanned else "",
    )
