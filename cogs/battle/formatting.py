"""Text formatting of ships, courses and test odds in a battle."""

from collections.abc import Iterator

from bot.ui import Text, format_count, format_subtext, join_markdown, truncate_text
from rules.battle import shooting
from rules.battle.checks import get_best_skill_modifier, list_eligible_explorer_ids
from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.geometry import HEADING_LABELS, Pose
from rules.battle.manoeuvres import Course
from rules.battle.models import BattleSide
from rules.battle.projections import BattleProjection, CombatantDetailProjection, ShipCombatantProjection
from rules.battle.turns import EXIT_DESCRIPTIONS
from rules.decisions import SkillCheck
from rules.ships.checks import get_visible_target

MAX_LISTED_MARKERS = 8
MAX_DAMAGE_LABELS, MAX_LISTED_EXPLORERS, MAX_SHIP_NAME_LENGTH = 3, 4, 28


def get_combatant_emoji(combatant: ShipCombatantProjection) -> str:
    return "⚫" if combatant.exit_reason else get_side_emoji(combatant.side, combatant.npc)


def get_side_emoji(side: BattleSide, npc: bool) -> str:
    return "🔴" if side == "enemy" else "🟢" if npc else "🟡"


def format_relative_position(observer: Pose, other: Pose) -> str:
    """Format the position of `other` from `observer`, e.g. `12 VU at 045°, fore and starboard`."""
    if not (distance := observer.get_distance_to(other)):
        return "0 VU, same square, counts as the fore arc"
    arcs_text = " and ".join(observer.list_arcs_containing(other))
    return f"{distance} VU at {observer.get_bearing_to(other):03}°, {arcs_text}"


def format_side_and_class(combatant: ShipCombatantProjection) -> str:
    side = "enemy " if combatant.side == "enemy" else "allied " if combatant.npc else ""
    return side + combatant.hull_class.label


def _list_status_texts(
    combatant: ShipCombatantProjection, max_damage_labels: int | None = MAX_DAMAGE_LABELS
) -> list[str]:
    damage_labels, gauges = combatant.damage_labels[:max_damage_labels], combatant.gauges.items()
    gauge_texts = [f"{label} {value}" + f"/{max_value}" * (label == "Hull") for label, (value, max_value) in gauges]
    omitted_count = len(combatant.damage_labels) - len(damage_labels)
    return [
        *gauge_texts,
        *combatant.status_labels,
        *damage_labels,
        *[f"{format_count(omitted_count, 'fault')} not shown"] * bool(omitted_count),
    ]


def _get_reference_combatant(projection: BattleProjection) -> ShipCombatantProjection | None:
    return projection.acting_combatant or next(
        (combatant for combatant in projection.combatants if not combatant.npc), None
    )


def format_combatant_list(projection: BattleProjection) -> Iterator[Text]:
    """Yield lines for every ship in Initiative order, with its range and bearing from the acting ship."""
    reference, is_crowded = _get_reference_combatant(projection), len(projection.combatants) > 6
    for combatant in projection.combatants:
        short_name = truncate_text(combatant.name, MAX_SHIP_NAME_LENGTH)
        title = t"{get_combatant_emoji(combatant)} **{combatant.marker or '?'} {short_name}**"
        if combatant.exit_reason:
            yield t"{title} {EXIT_DESCRIPTIONS[combatant.exit_reason]}"
            continue
        position_text = None
        if reference and combatant is not reference:
            position_text = format_relative_position(reference.pose, combatant.pose)
        yield join_markdown(" · ", [title, position_text])
        max_damage_labels = 0 if is_crowded and combatant is not reference else MAX_DAMAGE_LABELS
        summary = f"{format_side_and_class(combatant).capitalize()}, heading {HEADING_LABELS[combatant.pose.heading]}"
        yield format_subtext(" · ".join([summary, *_list_status_texts(combatant, max_damage_labels)]))


def format_marker_list(projection: BattleProjection) -> Iterator[Text]:
    """Yield a line for each salvo and wing, nearest to the acting ship first."""
    reference = _get_reference_combatant(projection)
    markers = sorted(
        projection.markers, key=lambda marker: reference.pose.get_distance_to(marker.pose) if reference else 0
    )
    for marker in markers[:MAX_LISTED_MARKERS]:
        position_text = f"at {marker.pose.x}, {marker.pose.y}"
        details = " · ".join(filter(None, [marker.contents, position_text, truncate_text(marker.status, 60)]))
        yield format_subtext(f"{get_side_emoji(marker.side, marker.npc)} {marker.label} · {details}")
    if omitted_markers := markers[MAX_LISTED_MARKERS:]:
        positions = (f"{marker.label.split()[-1]} at {marker.pose.x}, {marker.pose.y}" for marker in omitted_markers)
        yield format_subtext(truncate_text(f"Further away: {'; '.join(positions)}", 300))


def format_map_alt_text(projection: BattleProjection) -> str:
    ship_texts = (
        f"{truncate_text(combatant.name, MAX_SHIP_NAME_LENGTH)} at {combatant.pose.x}, {combatant.pose.y} "
        f"heading {HEADING_LABELS[combatant.pose.heading]}"
        for combatant in projection.combatants
    )
    return f"Map of round {projection.round}. {'; '.join(ship_texts)}."


def format_combatant_details(details: CombatantDetailProjection) -> Iterator[Text]:
    combatant = details.combatant
    yield t"### {get_combatant_emoji(combatant)} {combatant.name}"
    position_text = f"at {combatant.pose.x}, {combatant.pose.y}, heading {HEADING_LABELS[combatant.pose.heading]}"
    exit_text = f". It {EXIT_DESCRIPTIONS[combatant.exit_reason]}" if combatant.exit_reason else ""
    yield f"{details.hull}, {position_text}{exit_text}"
    yield " · ".join(_list_status_texts(combatant, None))
    yield " · ".join(f"{label} {value}" for label, value in details.stats.items())
    for weapon in combatant.weapons:
        profile, arcs = weapon.profile, ", ".join(weapon.arcs)
        strength = profile.strength_dice or profile.strength
        profile_text = f"Strength {strength}, {profile.damage}, Crit {profile.crit}, Range {profile.range}"
        yield t"- **{weapon.name}**: {profile_text} ({arcs})"
    for name, description in details.launchers.values():
        yield t"- **{name}**: {description}"
    if details.special_rules:
        yield details.special_rules
    if details.components:
        yield format_subtext(", ".join(details.components))
    if not details.is_fully_scanned:
        yield format_subtext("A Focused Augury within 20 VU shows more.")


def format_turn_angle(eighths: int) -> str:
    return f"{45 * abs(eighths)}° {'starboard' if eighths > 0 else 'port'}" if eighths else "no turn"


def format_course(course: Course) -> str:
    if not course.turn:
        return f"{course.distance} VU ahead" if course.distance else "Hold position"
    segments = [
        f"{course.distance - course.early} VU",
        format_turn_angle(course.turn),
        f"{course.early} VU" * bool(course.early),
    ]
    return ", ".join(filter(None, [*segments, format_turn_angle(course.final) * bool(course.final)]))


def format_course_result(battle_ctx: BattleContext, actor: ShipCombatant, course: Course) -> str:
    """Describe the end of `course`: the heading, and the distance to the enemy that most weapons cover."""
    end_pose, weapons = course.list_waypoints(actor.unit.pose)[-1], shooting.list_ready_weapons(battle_ctx, actor)
    heading = f"Heads {HEADING_LABELS[end_pose.heading]}"
    enemies = sorted(
        battle_ctx.list_visible_enemies(actor), key=lambda enemy: end_pose.get_distance_to(enemy.unit.pose)
    )
    if not enemies:
        return heading
    weapon_counts = {
        enemy: sum(
            shooting.get_shot_range_modifier(actor, weapon, end_pose, enemy.unit.pose) is not None for weapon in weapons
        )
        for enemy in enemies[:4]
    }
    enemy = max(weapon_counts, key=weapon_counts.__getitem__)
    weapon_count, distance = weapon_counts[enemy], end_pose.get_distance_to(enemy.unit.pose)
    weapons_text = (
        format_count(weapon_count, "weapon can fire", "weapons can fire") if weapon_count else "no weapon can fire"
    )
    return f"{heading} · {truncate_text(enemy.name, MAX_SHIP_NAME_LENGTH)} at {distance} VU · {weapons_text}"


def format_target_numbers(
    battle_ctx: BattleContext,
    combatant: ShipCombatant,
    check: SkillCheck,
    explorer_ids: list[str] | None,
    limit: int = MAX_LISTED_EXPLORERS,
) -> str:
    """Format the target numbers of those who may roll, highest first, e.g. `Explorator 55, crew 40`."""
    game, targets_by_explorer = battle_ctx.game, {}
    if explorer_ids is not None:
        for explorer in game.crew:
            targets = (get_visible_target(game, check, skill, explorer) for skill in check.skills)
            target_numbers = [target for target in targets if target is not None]
            if target_numbers and (not explorer_ids or explorer.id in explorer_ids):
                targets_by_explorer[explorer.id] = max(target_numbers), truncate_text(explorer.name, 16)
    entries = [f"{name} {number}" for number, name in sorted(targets_by_explorer.values(), reverse=True)[:limit]]
    return ", ".join(
        [*entries, f"crew {combatant.ship.effective_crew_rating + get_best_skill_modifier(battle_ctx, check)[1]}"]
    )


def format_check_odds(
    battle_ctx: BattleContext, combatant: ShipCombatant, check: SkillCheck, duty: str, limit: int = 1
) -> str:
    """Format `check` as e.g. `Scrutiny +15: Explorator 55, crew 45`, independently of the viewer."""
    skill, modifier = get_best_skill_modifier(battle_ctx, check)
    explorer_ids = list_eligible_explorer_ids(battle_ctx, combatant, duty, ignore_current_user=True)
    targets_text = format_target_numbers(battle_ctx, combatant, check, explorer_ids, limit)
    return f"{skill.removesuffix(' (Space Craft)')} {modifier:+}: {targets_text}"
