"""Controls that give orders to the acting ship. They list only the currently valid orders."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, control_handler
from bot.ui import (
    DANGER,
    MAX_SELECT_OPTIONS,
    PRIMARY,
    SECONDARY,
    ModalSpec,
    ScreenPart,
    SelectField,
    SelectOption,
    format_count,
    format_subtext,
    truncate_text,
)
from cogs.battle import formatting, ordnance_views
from cogs.battle.order_arguments import PLOT_COURSE_OPTION, AttackArgument, ExtendedActionArgument, MovementArgument
from cogs.battle.turn_log import build_order_response, require_actor, run_order
from rules.battle import assault, component_rules, extended_actions, manoeuvres, shooting, tactics, turns
from rules.battle.checks import GUNNERY_DUTY, HELM_DUTY, load_battle_action_table
from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.manoeuvres import Course
from rules.battle.models import Battle
from rules.campaign import resolution
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.decisions import SkillCheck
from rules.ships.attack_effects import find_overcharge_drive
from rules.ships.component_effects import list_burning_components

MAX_FIRE_BUTTONS, MAX_LISTED_WEAPONS = 2, 5


def build_order_controls(battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[ScreenPart]:
    """Yield the order controls for `actor`. The first button is the suggested next order."""
    battle, is_move_required = battle_ctx.battle, manoeuvres.must_move(battle_ctx, actor)
    courses = []
    if is_move_required:
        limits = manoeuvres.get_move_limits(battle_ctx, actor)
        courses = [course for _, course in tactics.rank_courses(battle_ctx, actor, limits)]
    targets = shooting.list_shootable_enemies(battle_ctx, actor)
    if is_move_required:
        yield format_subtext(
            f"{formatting.format_course(courses[0])}: {formatting.format_course_result(battle_ctx, actor, courses[0])}"
        )
        yield _order_movement.build_button(
            battle, f"Move {formatting.format_course(courses[0])}", MovementArgument(courses[0]), style=PRIMARY
        )
    else:
        for target in targets[:MAX_FIRE_BUTTONS]:
            yield _format_shot_odds(battle_ctx, actor, target)
            yield _fire_all_weapons.build_button(battle, f"Fire on {target.name}", target.id, style=DANGER)
        yield _end_turn.build_button(battle, "End turn", style=SECONDARY if targets else PRIMARY)
    yield _order_movement.build_select(
        battle, "Moves and manoeuvres…", _build_movement_options(battle_ctx, actor, courses)
    )
    placeholder = "Fire before moving…" if is_move_required else "Target and weapons…"
    yield _select_attack.build_select(battle, placeholder, _build_attack_options(battle_ctx, actor, targets))
    yield ordnance_views.build_ordnance_select(battle_ctx, actor)
    yield _select_extended_action.build_select(
        battle,
        f"Extended Action ({extended_actions.count_remaining_actions(battle_ctx, actor)} left)…",
        _build_extended_action_options(battle_ctx, actor),
    )


def build_auto_turn_buttons(
    battle_ctx: BattleContext, actor: ShipCombatant | None, *, include_all_npc_turns: bool = False
) -> ScreenPart:
    """Return the buttons that play the acting ship's turn automatically."""
    is_dynasty_ship = actor and not actor.ship.npc
    label = "Leave it to the crew" if is_dynasty_ship else "Take its turn"
    battle, style = battle_ctx.battle, SECONDARY if is_dynasty_ship else PRIMARY
    return [
        _play_automatic_turn.build_button(battle, label, style=style),
        _play_automatic_turn.build_button(battle, "All NPC turns", "onward") if include_all_npc_turns else None,
    ]


def _build_movement_options(
    battle_ctx: BattleContext, actor: ShipCombatant, courses: list[Course]
) -> list[SelectOption]:
    manoeuvre_options = []
    for manoeuvre in manoeuvres.list_available_manoeuvres(battle_ctx, actor):
        odds = formatting.format_check_odds(
            battle_ctx, actor, manoeuvres.build_manoeuvre_check(battle_ctx, actor, manoeuvre), HELM_DUTY
        )
        manoeuvre_options.append(SelectOption(manoeuvre.id, f"{manoeuvre.name} ({odds})", manoeuvre.summary, "🎲"))
    remaining_slots = MAX_SELECT_OPTIONS - len(manoeuvre_options)
    plot_option = SelectOption(PLOT_COURSE_OPTION, "Plot another course…", f"{len(courses)} courses are possible", "📐")
    plot_options = [plot_option] if len(courses) > remaining_slots else []
    course_options = [
        SelectOption(
            str(MovementArgument(course)),
            formatting.format_course(course),
            formatting.format_course_result(battle_ctx, actor, course),
        )
        for course in courses[: remaining_slots - len(plot_options)]
    ]
    return course_options + plot_options + manoeuvre_options


@control_handler("battle.steer", Battle, Role.ANYONE)
def _order_movement(ctx: Context, battle: Battle, argument: MovementArgument) -> Response:
    if isinstance(argument.movement, Course):
        return run_order(ctx, battle, manoeuvres.MoveShip(course=argument.movement))
    if argument.movement == PLOT_COURSE_OPTION:
        return _build_course_modal(*require_actor(ctx, battle))
    return run_order(ctx, battle, manoeuvres.AttemptManoeuvre(id=argument.movement))


def _build_course_modal(battle_ctx: BattleContext, actor: ShipCombatant) -> ModalSpec:
    limits = manoeuvres.get_move_limits(battle_ctx, actor)
    turn_values = range(-limits.max_turn, limits.max_turn + 1)
    turn_options = [
        SelectOption(str(turn), formatting.format_turn_angle(turn), selected=not turn) for turn in turn_values
    ]
    distance_options = [SelectOption(str(distance), f"{distance} VU") for distance in limits.distances]
    early_turn_options = [
        SelectOption(str(distance), f"{distance} VU before the end")
        for distance in range(1, limits.max_early_distance + 1)
    ]
    return _submit_course_modal.build_modal(
        battle_ctx.battle,
        "Plot a course",
        SelectField(
            "distance",
            "Distance",
            distance_options[:MAX_SELECT_OPTIONS],
            required=len(distance_options) <= MAX_SELECT_OPTIONS,
        ),
        SelectField(
            "shorter",
            "Or a shorter distance",
            distance_options[MAX_SELECT_OPTIONS:][:MAX_SELECT_OPTIONS],
            required=False,
        ),
        SelectField("turn", "Turn" if limits.first_turn_distance is None else "Turn at half Speed", turn_options),
        SelectField(
            "early",
            "Turn early",
            early_turn_options[:MAX_SELECT_OPTIONS],
            "Leave blank to turn at the end of the move.",
            required=False,
        ),
        SelectField("final", "Turn at the end", [] if limits.first_turn_distance is None else turn_options),
    )


@control_handler("battle.plot", Battle, Role.ANYONE)
def _submit_course_modal(ctx: Context, battle: Battle) -> Response:
    limits = manoeuvres.get_move_limits(*require_actor(ctx, battle))
    distance = int(ctx.fields.get_text("shorter") or ctx.fields.get_text("distance") or limits.distances[0])
    turn, early, final = (int(ctx.fields.get_text(name) or 0) for name in ("turn", "early", "final"))
    early = early if limits.first_turn_distance is None else distance - limits.first_turn_distance
    course = Course(distance, turn, early, final) if turn else Course(distance, final)
    return run_order(ctx, battle, manoeuvres.MoveShip(course=course))


def _format_shot_odds(battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> Iterator[ScreenPart]:
    names_by_odds: dict[str, list[str]] = {}
    for weapon in shooting.list_weapons_covering(battle_ctx, actor, target):
        odds = formatting.format_check_odds(
            battle_ctx,
            actor,
            shooting.build_shot_check(battle_ctx, actor, weapon, target),
            GUNNERY_DUTY,
            formatting.MAX_LISTED_EXPLORERS,
        )
        names_by_odds.setdefault(odds.removeprefix(shooting.SHOOTING_SKILL), []).append(truncate_text(weapon.name, 40))
    for odds, names in islice(names_by_odds.items(), MAX_LISTED_WEAPONS):
        yield format_subtext(truncate_text(", ".join(dict.fromkeys(names)), 120) + odds)


def _build_attack_options(
    battle_ctx: BattleContext, actor: ShipCombatant, targets: list[ShipCombatant]
) -> list[SelectOption]:
    options = []
    for assault_kind, enemy in assault.list_available_assaults(battle_ctx, actor):
        odds = formatting.format_check_odds(
            battle_ctx,
            actor,
            assault.build_assault_check(battle_ctx, actor, assault_kind, enemy),
            assault.get_assault_duty(actor, assault_kind),
        )
        options.append(
            SelectOption(
                str(AttackArgument(assault_kind, enemy.id)),
                f"{assault_kind.capitalize()} {enemy.name}",
                f"{odds} · in place of shooting",
                "💥",
            )
        )
    for enemy in targets:
        weapon_count_text = format_count(
            len(shooting.list_weapons_covering(battle_ctx, actor, enemy)), "weapon can fire", "weapons can fire"
        )
        detail = f"{formatting.format_relative_position(actor.unit.pose, enemy.unit.pose)} · {weapon_count_text}"
        options.append(SelectOption(str(AttackArgument("aim", enemy.id)), f"Aim at {enemy.name}", detail, "🎯"))
    return options[:MAX_SELECT_OPTIONS]


@control_handler("battle.fire", Battle, Role.ANYONE)
def _fire_all_weapons(ctx: Context, battle: Battle, target_id: str) -> Response:
    """Fire every usable weapon, rolling at once if the user's explorer has a recorded Ballistic Skill.

    No confirmation is needed, because the target numbers are shown above the button.
    """
    game, gunner, earlier_events = ctx.game, ctx.game.current_explorer, list(battle.recent)
    run_effects(game, battle, *turns.build_order_effects(game, battle, shooting.FireWeapons(target=target_id)))
    while gunner and gunner.can_act and gunner.has_known_target(shooting.SHOOTING_SKILL) and battle.waiting:
        check = battle.waiting[0]
        if not isinstance(check, SkillCheck) or check.setback:
            break
        if check.only[:1] != [gunner.id] or check.skills != [shooting.SHOOTING_SKILL]:
            break
        resolution.roll_check(game, battle, check, shooting.SHOOTING_SKILL, gunner)
    return build_order_response(ctx, battle, earlier_events)


@control_handler("battle.attack", Battle, Role.ANYONE)
def _select_attack(ctx: Context, battle: Battle, attack: AttackArgument) -> Response:
    if attack.kind != "aim":
        return run_order(ctx, battle, assault.AttemptAssault(way=attack.kind, target=attack.target_id))
    battle_ctx, actor = require_actor(ctx, battle)
    target = battle_ctx.require_combatant(attack.target_id)
    options = []
    for weapon in shooting.list_weapons_covering(battle_ctx, actor, target)[:MAX_SELECT_OPTIONS]:
        odds = formatting.format_check_odds(
            battle_ctx, actor, shooting.build_shot_check(battle_ctx, actor, weapon, target), GUNNERY_DUTY, 2
        )
        options.append(SelectOption(str(weapon.number), weapon.name, odds, selected=True))
    if not options:
        raise StaleControlError
    weapons_field = SelectField(
        "weapons", "Weapons", options, "Macrobatteries fired together add their damage.", max_values=len(options)
    )
    return _submit_weapons_modal.build_modal(battle, f"Fire on {target.name}", weapons_field, argument=target.id)


@control_handler("battle.fire_weapons", Battle, Role.ANYONE)
def _submit_weapons_modal(ctx: Context, battle: Battle, target_id: str) -> Response:
    return run_order(ctx, battle, shooting.FireWeapons(target=target_id, weapons=list(map(int, ctx.fields["weapons"]))))


def _format_action_odds(battle_ctx: BattleContext, actor: ShipCombatant, action_id: str, target_key: str) -> str:
    return formatting.format_check_odds(
        battle_ctx,
        actor,
        extended_actions.build_first_action_check(battle_ctx, actor, action_id, target_key),
        f"{action_id}:{target_key}",
    )


def _build_action_option(
    action_id: str, target_key: str | None, label: str, description: str, emoji: str | None = None
) -> SelectOption:
    return SelectOption(str(ExtendedActionArgument(action_id, target_key)), label, description, emoji)


def _build_extended_action_options(battle_ctx: BattleContext, actor: ShipCombatant) -> list[SelectOption]:
    options = []
    for action in load_battle_action_table("actions").rows:
        if not (targets := extended_actions.get_action_targets(battle_ctx, actor, action.id)):
            continue
        target_key, target_name = next(iter(targets.items()))
        detail = f"{_format_action_odds(battle_ctx, actor, action.id, target_key)} · {action.summary}"
        if len(targets) > 1:
            options.append(_build_action_option(action.id, None, f"{action.name}…", detail))
        else:
            label = f"{action.name}: {target_name}" if target_name else action.name
            options.append(_build_action_option(action.id, target_key, label, detail))
    if shooting.can_toggle_ghost_field(battle_ctx, actor):
        label = "Raise the void shields" if actor.ship.ghosting else "Raise the Ghost Field"
        options.append(
            _build_action_option(
                "field", "", label, "Takes no action. The void shields and the Ghost Field cannot both be up."
            )
        )
    options += [
        _build_action_option(
            "deploy", str(component.number), f"Use {component.name}", f"Takes no action. {component.type.summary}"
        )
        for component in component_rules.list_deployable_components(battle_ctx, actor)
    ]
    if find_overcharge_drive(battle_ctx.game, actor.ship):
        detail = "Takes no action. Once a session: 1d5 more damage in this round."
        options += [
            _build_action_option("overcharge", str(weapon.number), f"Overcharge {weapon.name}", detail, "⚡")
            for weapon in shooting.list_ready_weapons(battle_ctx, actor)[:MAX_LISTED_WEAPONS]
        ]
    for component in list_burning_components(actor.ship):
        detail = "Takes no action. Puts the fire out, and costs 1d5 Crew and 2d10 Morale."
        options.append(_build_action_option("vent", str(component.number), f"Vent the {component.name}", detail, "🔥"))
    return options[:MAX_SELECT_OPTIONS]


@control_handler("battle.act", Battle, Role.ANYONE)
def _select_extended_action(ctx: Context, battle: Battle, argument: ExtendedActionArgument) -> Response:
    action_id, target_key = argument.action_id, argument.target_key
    if target_key is None:
        return _build_action_target_modal(*require_actor(ctx, battle), action_id)
    if action_id == "field":
        return run_order(ctx, battle, shooting.ToggleGhostField())
    if action_id == "overcharge":
        return run_order(ctx, battle, shooting.OverchargeWeapon(weapon=int(target_key)))
    if action_id == "deploy":
        return run_order(ctx, battle, component_rules.DeployComponent(component=int(target_key)))
    if action_id == "vent":
        return run_order(ctx, battle, extended_actions.VentBurningComponent(component=int(target_key)))
    return run_order(ctx, battle, extended_actions.TakeExtendedAction(action=action_id, what=target_key))


def _build_action_target_modal(battle_ctx: BattleContext, actor: ShipCombatant, action_id: str) -> ModalSpec:
    targets = islice(extended_actions.get_action_targets(battle_ctx, actor, action_id).items(), MAX_SELECT_OPTIONS)
    options = [
        SelectOption(key, name, _format_action_odds(battle_ctx, actor, action_id, key), selected=not index)
        for index, (key, name) in enumerate(targets)
    ]
    if not options:
        raise StaleControlError
    action = load_battle_action_table("actions")[action_id]
    target_field = SelectField("what", "Target of the action", options, action.summary)
    return _submit_action_target_modal.build_modal(battle_ctx.battle, action.name, target_field, argument=action_id)


@control_handler("battle.act_on", Battle, Role.ANYONE)
def _submit_action_target_modal(ctx: Context, battle: Battle, action_id: str) -> Response:
    return run_order(
        ctx, battle, extended_actions.TakeExtendedAction(action=action_id, what=ctx.fields.get_text("what"))
    )


@control_handler("battle.end_turn", Battle, Role.ANYONE)
def _end_turn(ctx: Context, battle: Battle) -> Response:
    return run_order(ctx, battle, turns.EndTurn())


@control_handler("battle.auto", Battle, Role.ANYONE)
def _play_automatic_turn(ctx: Context, battle: Battle, scope: Literal["", "onward"]) -> Response:
    battle_ctx, _ = require_actor(ctx, battle)
    ctx.game.require_role(Role.CAPTAIN)
    visible_actor = None if ctx.is_from_private_message else battle_ctx.visible_acting_combatant
    effect = tactics.PlayAutomaticTurn(onward=scope == "onward", through=visible_actor.id if visible_actor else "")
    return run_order(ctx, battle, effect)
