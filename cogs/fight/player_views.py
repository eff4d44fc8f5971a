"""A player's private options in a fight: standing orders, Fate Points, a delayed action and missing numbers."""

import re

from discord import ButtonStyle

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.decisions import build_flow_response
from bot.ui import (
    MAX_SELECT_OPTIONS,
    SECONDARY,
    Button,
    ModalSpec,
    PrivateScreen,
    SelectOption,
    TextField,
    format_subtext,
    parse_int,
)
from rules.campaign.engine import run_effects
from rules.characters.characteristics import find_characteristic
from rules.crew import MAX_TARGET_NUMBER, Role
from rules.errors import UserError
from rules.fight import fate, item_powers, leadership, roster, setup, turns, weapons
from rules.fight.context import Combatant, FightContext
from rules.fight.models import Fight, ReactionOrder
from rules.fight.tactics import equip_best_weapons
from rules.fight.turns import ContinueFight
from rules.treasure import item_use
from rules.treasure.armoury import add_named_item
from rules.treasure.models import TreasureItem

NEEDED_CHARACTERISTICS = ("WS", "BS", "S", "T", "Ag", "WP")
MAX_EQUIPMENT_LINES, MAX_WOUNDS = 10, 999
# The label, then the Reaction order, whether Fate Points are offered, and whether turns are automatic
STANDING_ORDERS: dict[str, tuple[str, ReactionOrder, bool, bool]] = {
    "ask": ("Ask me about Reactions and Fate Points", "ask", True, False),
    "react": ("Always Dodge or Parry, and ask about Fate Points", "auto", True, False),
    "quick": ("Always Dodge or Parry, and keep my Fate Points", "auto", False, False),
    "no_fate": ("Ask me about Reactions, and keep my Fate Points", "ask", False, False),
    "never": ("Never react, and keep my Fate Points", "never", False, False),
    "automatic": ("Play my turns for me", "auto", False, True),
}
_SCORE_PATTERN = re.compile(r"([A-Za-z][A-Za-z ]*?)[ :=]*([0-9]+)")


def needs_combat_numbers(fight_ctx: FightContext, combatant: Combatant) -> bool:
    """Return whether the sheet lacks Wounds or a needed characteristic, or the explorer starts with no weapon."""
    if not (explorer := combatant.explorer):
        return False
    is_unarmed = not combatant.state.has_acted and len(weapons.list_weapons(fight_ctx, combatant)) == 1
    return is_unarmed or not explorer.profile.wounds or bool(_list_missing_characteristics(combatant))


def _list_missing_characteristics(combatant: Combatant) -> list[str]:
    return [name for name in NEEDED_CHARACTERISTICS if combatant.character.get_characteristic(name) is None]


def build_options_button(fight: Fight) -> Button:
    return _open_options.build_button(fight, "My options")


def build_numbers_button(fight: Fight, combatant: Combatant, style: ButtonStyle = SECONDARY) -> Button:
    has_gaps = _list_missing_characteristics(combatant) or not combatant.character.profile.wounds
    label = "Enter combat numbers" if has_gaps else "Add weapons"
    return _ask_numbers.build_button(fight, label, combatant.number, style=style)


def build_numbers_modal(fight: Fight, combatant: Combatant) -> ModalSpec:
    """Return a modal that asks only for what the sheet lacks, and for equipment."""
    fields = []
    if missing_names := _list_missing_characteristics(combatant):
        scores = ", ".join(f"{name} {combatant.get_score(name)}" for name in missing_names)
        fields.append(
            TextField("scores", "Characteristics", scores, "These are assumed. Correct them, and they are saved")
        )
    if not combatant.character.profile.wounds:
        fields.append(TextField("wounds", "Wounds when unhurt", turns.ASSUMED_WOUNDS, max_length=3))
    hint = "One on each line, such as Boltgun or Guard Flak Armour"
    fields.append(TextField("equipment", "Weapons and armour to add", None, hint, False, 1000, multiline=True))
    return _submit_numbers.build_modal(fight, "Combat numbers", *fields, argument=combatant.number)


def _require_own_combatant(fight_ctx: FightContext, number: int) -> Combatant:
    turns.require_ongoing(fight_ctx)
    combatant = fight_ctx.require_combatant(number)
    if not (fight_ctx.game.can_control(combatant.explorer) if combatant.explorer else fight_ctx.game.is_gm):
        raise UserError(f"Only the player of {combatant.name} or a GM can do that.")
    return combatant


def build_options_screen(fight_ctx: FightContext, combatant: Combatant) -> PrivateScreen:
    fight, state, number = fight_ctx.fight, combatant.state, combatant.number
    current_settings = state.reaction_order, state.offers_fate, state.plays_automatically
    order_options = [
        SelectOption(key, label, selected=tuple(settings) == current_settings)
        for key, (label, *settings) in STANDING_ORDERS.items()
    ]
    fate_options = [SelectOption(use, fate.FATE_USE_LABELS[use]) for use in fate.list_fate_uses(fight_ctx, combatant)]
    follower_options = [
        SelectOption(str(ally.number), ally.name) for ally in leadership.list_followers(fight_ctx, combatant)
    ]
    power_options = [
        SelectOption(item.id, item.name, "+10 on the next attack or Parry with it, once a session")
        for item in _list_trusty_weapons(combatant)
    ]
    fate_count = combatant.explorer.fate if combatant.explorer else 0
    return PrivateScreen(
        t"### {combatant.name}",
        format_subtext("Standing orders answer for you in this fight, so that nobody waits."),
        None if fight.outcome else [
            _set_standing_orders.build_select(fight, "Standing orders…", order_options, number),
            _spend_fate_point.build_select(fight, f"Spend a Fate Point ({fate_count} left)…", fate_options, number),
            _grant_leadership.build_select(
                fight, "Exceptional Leader: +10 to an ally's attack…", follower_options[:MAX_SELECT_OPTIONS], number
            ),
            _arm_item_power.build_select(fight, "Use a Trusty weapon…", power_options[:MAX_SELECT_OPTIONS], number),
            build_delay_button(fight, combatant) if state.has_delayed_action else None,
            build_numbers_button(fight, combatant) if combatant.explorer else None,
        ],
    )  # fmt: skip


def _list_trusty_weapons(combatant: Combatant) -> list[TreasureItem]:
    items = item_powers.list_available_powers(combatant, "test-bonus")
    return [item for item in items if item.get_profile().weapon and "test-bonus" not in item.armed_powers]


def build_delay_button(fight: Fight, combatant: Combatant) -> Button:
    return _take_delayed_action.build_button(fight, "Take the delayed action", combatant.number)


def _continue_with_options(ctx: Context, fight: Fight, number: int) -> Response:
    run_effects(ctx.game, fight, ContinueFight(), first_event_index=0)
    fight_ctx = FightContext(ctx.game, fight)
    return build_options_screen(fight_ctx, fight_ctx.require_combatant(number))


@control_handler("fight.options", Fight, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_options(ctx: Context, fight: Fight) -> Response:
    game, fight_ctx = ctx.game, FightContext(ctx.game, fight)
    turns.require_ongoing(fight_ctx)
    candidates = [*filter(None, [fight_ctx.actor]), *fight_ctx.combatants.values()]
    own = (combatant for combatant in candidates if combatant.explorer and combatant.explorer.user_id == game.user_id)
    if combatant := next(own, None):
        return build_options_screen(fight_ctx, combatant)
    if game.current_explorer is None:
        raise UserError("You have no explorer. A GM sets anyone's standing orders with the GM button.")
    return PrivateScreen("Your explorer is not in this fight.", _join_fight.build_button(fight, "Join the fight"))


@control_handler("fight.join", Fight, Role.EXPLORER, StalenessPolicy.SHARED)
def _join_fight(ctx: Context, fight: Fight) -> Response:
    fight_ctx, explorer = FightContext(ctx.game, fight), ctx.game.current_explorer
    turns.require_ongoing(fight_ctx)
    if explorer is None:
        raise UserError("You have no explorer.")
    setup.require_not_fighting(ctx.game, explorer)
    roster.add_explorers(fight_ctx, [explorer])
    return _continue_with_options(ctx, fight, fight.combatants[-1].number)


@control_handler("fight.standing_orders", Fight, Role.EXPLORER, StalenessPolicy.SHARED)
def _set_standing_orders(ctx: Context, fight: Fight, number: int, orders_key: str) -> Response:
    state = _require_own_combatant(FightContext(ctx.game, fight), number).state
    if orders_key not in STANDING_ORDERS:
        raise UserError("Pick one of the standing orders.")
    _, state.reaction_order, state.offers_fate, state.plays_automatically = STANDING_ORDERS[orders_key]
    return _continue_with_options(ctx, fight, number)


@control_handler("fight.fate", Fight, Role.EXPLORER, StalenessPolicy.SHARED)
def _spend_fate_point(ctx: Context, fight: Fight, number: int, use: str) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    fate.spend_fate_point(fight_ctx, _require_own_combatant(fight_ctx, number), use)
    return _continue_with_options(ctx, fight, number)


@control_handler("fight.lead", Fight, Role.EXPLORER, StalenessPolicy.SHARED)
def _grant_leadership(ctx: Context, fight: Fight, number: int, ally_number: int) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    leader = _require_own_combatant(fight_ctx, number)
    leadership.grant_leadership_bonus(fight_ctx, leader, fight_ctx.require_combatant(ally_number))
    return _continue_with_options(ctx, fight, number)


@control_handler("fight.item_power", Fight, Role.EXPLORER, StalenessPolicy.SHARED)
def _arm_item_power(ctx: Context, fight: Fight, number: int, item_id: str) -> Response:
    items = _list_trusty_weapons(_require_own_combatant(FightContext(ctx.game, fight), number))
    if not (item := next((item for item in items if item.id == item_id), None)):
        raise UserError("That weapon's power is already used in this game session.")
    item_use.use_session_power(ctx.game, item, "test-bonus")
    return _continue_with_options(ctx, fight, number)


@control_handler("fight.delayed_action", Fight, Role.EXPLORER, StalenessPolicy.SHARED)
def _take_delayed_action(ctx: Context, fight: Fight, number: int) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    turns.use_delayed_action(fight_ctx, _require_own_combatant(fight_ctx, number))
    run_effects(ctx.game, fight, first_event_index=0)
    return build_flow_response(ctx, fight)


@control_handler("fight.ask_numbers", Fight, Role.EXPLORER, StalenessPolicy.BROWSE)
def _ask_numbers(ctx: Context, fight: Fight, number: int) -> Response:
    return build_numbers_modal(fight, _require_own_combatant(FightContext(ctx.game, fight), number))


@control_handler("fight.numbers", Fight, Role.EXPLORER, StalenessPolicy.SHARED)
def _submit_numbers(ctx: Context, fight: Fight, number: int) -> Response:
    game, combatant = ctx.game, _require_own_combatant(FightContext(ctx.game, fight), number)
    if not (explorer := combatant.explorer):
        raise UserError("Only an explorer has a sheet.")
    missing_names = _list_missing_characteristics(combatant)
    scores = {find_characteristic(name): score for name, score in _SCORE_PATTERN.findall(ctx.fields.get_text("scores"))}
    for name in missing_names if "scores" in ctx.fields else ():
        if name not in scores:
            raise UserError(f"Give a number for each of {', '.join(missing_names)}, as in {name} 35.")
        explorer.profile.characteristics[name] = parse_int(scores[name], name, 1, MAX_TARGET_NUMBER)
    if "wounds" in ctx.fields and not explorer.profile.wounds:
        explorer.profile.wounds = ctx.fields.get_int("wounds", "Wounds", 1, MAX_WOUNDS)
    lines = [line for line in ctx.fields.get_text("equipment").splitlines() if line.strip()]
    if len(lines) > MAX_EQUIPMENT_LINES:
        raise UserError(f"Add at most {MAX_EQUIPMENT_LINES} items at a time.")
    for line in lines:
        item = add_named_item(game, explorer.id, line)
        if not (item.get_profile().weapon or item.get_profile().armour):
            raise UserError(
                f"“{item.name}” is not a known weapon or armour. Add its numbers, as in Axe (1d10+2 R; Pen 1)."
            )
        game.log_note(f"Carries {item.name}", explorer_id=explorer.id)
    game.log_note("Combat numbers saved on the sheet", explorer_id=explorer.id)
    if lines:
        fight_ctx = FightContext(game, fight)
        equip_best_weapons(fight_ctx, fight_ctx.combatants[number])
    run_effects(game, fight, first_event_index=0)
    return build_flow_response(ctx, fight)
