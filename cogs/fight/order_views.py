"""The controls with which the acting combatant is given orders."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import control_handler
from bot.decisions import run_and_respond
from bot.ui import (
    MAX_SELECT_OPTIONS,
    PRIMARY,
    SECONDARY,
    ScreenPart,
    SelectField,
    SelectOption,
    format_subtext,
    join_with_dots,
    truncate_text,
)
from cogs.fight import player_views
from cogs.fight.formatting import format_weapon
from rules.armour import LOCATIONS, format_location
from rules.crew import Role
from rules.errors import UserError
from rules.fight import availability, orders, tactics, turns, weapons
from rules.fight.attacks import build_attack_request
from rules.fight.availability import Order
from rules.fight.context import Combatant, FightContext
from rules.fight.models import Fight
from rules.fight.projections import project_combatant
from rules.fight.tables import ActionRow, load_action_table
from rules.fight.turns import ContinueFight
from rules.skill_tests import TargetNumber

MAX_ACTION_BUTTONS = 3
_COST_LABELS = ("Free", "Half", "Full")


def _build_attack_target(
    fight_ctx: FightContext, actor: Combatant, target: Combatant | None, row: ActionRow
) -> TargetNumber | None:
    """Return the target number of the action `row`; None unless it is an attack roll from the current position."""
    weapon = weapons.get_selected_weapon(fight_ctx, actor)
    is_rolled = row.weapon and row.target and row.id not in availability.MOVING_SHOT_ACTIONS
    if not (target and is_rolled) or weapon.has_quality("Flame") or (weapon.is_melee and target.is_helpless):
        return None
    attack = orders.build_attack(fight_ctx, actor, target, weapon, Order(action=row.id))
    return fight_ctx.build_target(build_attack_request(fight_ctx, actor, target, weapon, attack))


def build_order_controls(fight_ctx: FightContext, actor: Combatant) -> Iterator[ScreenPart]:
    """Yield the main action with its terms, its alternatives, and the selects for target, weapon and other actions."""
    fight, table = fight_ctx.fight, load_action_table()
    target, weapon = fight_ctx.find_target(actor), weapons.get_selected_weapon(fight_ctx, actor)
    rows = availability.list_available_actions(fight_ctx, actor, target)
    main_id = tactics.recommend_action(fight_ctx, actor, target)
    attack_ids = (
        [action_id for _, action_id in tactics.rank_attacks(fight_ctx, actor, target, weapon)] if target else []
    )
    button_ids = list(dict.fromkeys(filter(None, [main_id, *attack_ids])))[:MAX_ACTION_BUTTONS]
    targets = {action_id: _build_attack_target(fight_ctx, actor, target, table[action_id]) for action_id in button_ids}
    target_name = f" → {truncate_text(target.name, 40)}" if target else ""
    yield t"**{truncate_text(weapon.name, 40)}** ({format_weapon(actor, weapon) or 'no damage'}){target_name}"
    if main_target := targets.get(main_id):
        base_text = f"{weapon.skill} {main_target.base}" + " (assumed)" * _is_skill_unknown(actor, weapon.skill)
        terms = truncate_text(", ".join(filter(None, (base_text, main_target.format_terms()))), 250)
        yield format_subtext(f"{table[main_id].name} hits on {main_target.total}: {terms}")
    needs_numbers = player_views.needs_combat_numbers(fight_ctx, actor)
    if needs_numbers:
        yield player_views.build_numbers_button(fight, actor, PRIMARY)
    better_weapon = tactics.recommend_weapon(fight_ctx, actor, target) if main_id in {"", "take_cover"} else None
    if better_weapon:
        label = "Fight unarmed" if better_weapon.is_unarmed else f"Switch to {truncate_text(better_weapon.name, 40)}"
        yield _select_weapon.build_button(
            fight, label, better_weapon.key, style=SECONDARY if needs_numbers else PRIMARY
        )
    has_main_button = needs_numbers or bool(better_weapon)
    for action_id, number in targets.items():
        label = table[action_id].name + (f" ({number.total})" if number else "")
        yield _take_action.build_button(
            fight, label, action_id, style=PRIMARY if action_id == main_id and not has_main_button else SECONDARY
        )
    yield _end_turn.build_button(fight, "End turn", style=SECONDARY if main_id or has_main_button else PRIMARY)
    options = [
        SelectOption(
            row.id, row.name, f"{_COST_LABELS[availability.get_action_cost(actor, row, weapon)]} · {row.summary}"
        )
        for row in rows
        if row.id not in button_ids
    ]
    yield _take_action.build_select(fight, "Another action…", options[:MAX_SELECT_OPTIONS], "menu")
    yield _take_action.build_select(fight, "More actions…", options[MAX_SELECT_OPTIONS:], "overflow")
    yield _select_target.build_select(fight, "Change target…", _list_target_options(fight_ctx, actor, target))
    weapon_options = [
        SelectOption(
            other.key,
            other.name,
            join_with_dots(format_weapon(actor, other), "Half Action to ready" * weapons.get_ready_cost(actor, other)),
        )
        for other in weapons.list_weapons(fight_ctx, actor)
        if other.key != weapon.key
    ]
    yield _select_weapon.build_select(fight, "Change weapon…", weapon_options)


def _list_target_options(fight_ctx: FightContext, actor: Combatant, target: Combatant | None) -> list[SelectOption]:
    """Return the nearest opponents, then the explorers whom `actor` could move to and treat."""
    patients = [
        other
        for other in fight_ctx.combatants.values()
        if actor.explorer
        and other.explorer
        and other is not actor
        and other.character.wounds
        and not other.state.exit_reason
    ][:5]
    options = []
    for other in [*fight_ctx.list_opponents(actor)[: MAX_SELECT_OPTIONS - len(patients)], *patients]:
        projection = project_combatant(fight_ctx, other)
        distance = "in melee" if other.number in actor.state.engaged_with else f"{actor.get_distance(other)} m"
        description = join_with_dots(distance, projection.health, *projection.states)
        if other is not target:
            options.append(
                SelectOption(str(other.number), other.name, description, "🔴" if other.state.side == "foes" else "🔵")
            )
    return options


def _is_skill_unknown(actor: Combatant, skill: str) -> bool:
    return bool(actor.explorer) and actor.character.get_base_target(skill) is None


@control_handler("fight.act", Fight, Role.EXPLORER)
def _take_action(ctx: Context, fight: Fight, action_id: str) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    last_input_round, actor = fight.last_input_round, turns.require_turn(fight_ctx)
    row = load_action_table().rows_by_id.get(action_id)
    if row and row.weapon and _is_skill_unknown(actor, weapons.get_selected_weapon(fight_ctx, actor).skill):
        fight.last_input_round = last_input_round  # opening a modal changes nothing
        return player_views.build_numbers_modal(fight, actor)
    if action_id == "called_shot":
        fight.last_input_round = last_input_round
        options = [SelectOption(location, format_location(location)) for location in LOCATIONS]
        return _submit_called_shot.build_modal(fight, "Called Shot", SelectField("location", "Location", options))
    return run_and_respond(ctx, fight, *orders.perform_order(fight_ctx, Order(action=action_id)), ContinueFight())


@control_handler("fight.called_shot", Fight, Role.EXPLORER)
def _submit_called_shot(ctx: Context, fight: Fight) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    turns.require_turn(fight_ctx)
    if (location := ctx.fields.get_text("location")) not in LOCATIONS:
        raise UserError("Pick a location.")
    order = Order(action="called_shot", location=location)
    return run_and_respond(ctx, fight, *orders.perform_order(fight_ctx, order), ContinueFight())


@control_handler("fight.target", Fight, Role.EXPLORER)
def _select_target(ctx: Context, fight: Fight, number: int) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    turns.require_turn(fight_ctx).state.target = fight_ctx.require_combatant(number).number
    return run_and_respond(ctx, fight)


@control_handler("fight.weapon", Fight, Role.EXPLORER)
def _select_weapon(ctx: Context, fight: Fight, weapon_key: str) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    orders.select_weapon(fight_ctx, turns.require_turn(fight_ctx), weapon_key)
    return run_and_respond(ctx, fight, ContinueFight())


@control_handler("fight.end_turn", Fight, Role.EXPLORER)
def _end_turn(ctx: Context, fight: Fight) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    turns.require_turn(fight_ctx)
    turns.end_turn(fight_ctx)
    return run_and_respond(ctx, fight, ContinueFight())
