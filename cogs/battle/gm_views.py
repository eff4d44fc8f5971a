"""The ship detail screen, and the GM's controls to edit ships, skip a turn or end the battle."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.core.screens import build_gm_screen
from bot.decisions import run_and_respond
from bot.shared import ship_modals
from bot.shared.inputs import build_name_field
from bot.ui import (
    DANGER,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    Select,
    SelectField,
    SelectOption,
    TextField,
    format_events,
    format_subtext,
)
from cogs.battle import formatting
from rules.battle import gm_overrides, projections
from rules.battle.context import BattleContext, ShipCombatant
from rules.battle.extended_effects import INTEL_DESCRIPTIONS
from rules.battle.geometry import HEADING_LABELS, Pose
from rules.battle.models import Battle, ExitReason, IntelLevel
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.errors import UserError
from rules.ships import gm_adjustments
from rules.ships.stats import ShipStat, ShipTrait

type _ModalName = Literal["Move", "Edit", "Profile"]
type _CombatantStatus = Literal["fighting", "silent", "disengaged", "surrendered"]

_MODAL_NAMES: tuple[_ModalName, ...] = ("Move", "Edit", "Profile")
_EDITABLE_STAT_RANGES = {  # stat -> (minimum, maximum)
    ShipStat.SPEED: (0, 30),
    ShipStat.MANOEUVRABILITY: (-100, 100),
    ShipStat.ARMOUR: (0, 100),
    ShipStat.SHIELDS: (0, 10),
    ShipStat.MAX_HULL: (1, 999),
}
_STATUS_OPTIONS: dict[_CombatantStatus, tuple[str, ExitReason]] = {
    "fighting": ("In the fight", ""),
    "silent": ("Running silent, unseen by the other side", ""),
    "disengaged": ("Disengaged", "disengaged"),
    "surrendered": ("Surrendered", "surrendered"),
}


@dataclass(frozen=True)
class _CombatantModalArgument(CompositeArgument):
    combatant_id: str
    modal_name: _ModalName


def build_ship_select(battle: Battle, projection: projections.BattleProjection, placeholder: str) -> Select:
    options = [
        SelectOption(
            combatant.id,
            combatant.name,
            formatting.format_side_and_class(combatant).capitalize(),
            formatting.get_combatant_emoji(combatant),
        )
        for combatant in projection.combatants
    ]
    return _show_combatant.build_select(battle, placeholder, options)


def build_gm_battle_controls(battle: Battle) -> ScreenPart:
    return [
        _skip_turn.build_button(battle, "Skip this turn", battle.turn.number),
        _end_battle.build_button(battle, "End the battle", style=DANGER),
        format_subtext("/battle add brings in a ship, and /campaign undo takes an action back."),
    ]


@control_handler("battle.ship", Battle, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_combatant(ctx: Context, battle: Battle, combatant_id: str) -> Response:
    battle_ctx = BattleContext(ctx.game, battle)
    combatant = battle_ctx.combatants.get(combatant_id)
    if not combatant or (combatant.is_hidden and not ctx.game.is_gm):
        raise UserError("That ship has left the battle, or the augurs cannot detect it now.")
    return _build_combatant_screen(battle_ctx, combatant)


def _build_combatant_screen(battle_ctx: BattleContext, combatant: ShipCombatant) -> PrivateScreen:
    game, battle, unit = battle_ctx.game, battle_ctx.battle, combatant.unit
    details = formatting.format_combatant_details(
        projections.project_combatant_details(battle_ctx, combatant, secrets=game.is_gm)
    )
    if not game.is_gm or battle.outcome:
        is_prize = game.is_gm and combatant.ship.npc and unit.out in ("surrendered", "mutinied", "lifeless", "hulk")
        hint = format_subtext("/shipyard adjust can give it to the dynasty as a prize.") if is_prize else None
        return PrivateScreen(details, hint, accent=Accent.VOID)
    status = unit.out or ("silent" if unit.silent else "fighting")
    status_options = [SelectOption(key, label, selected=key == status) for key, (label, _) in _STATUS_OPTIONS.items()]
    intel_options = [
        SelectOption(str(level), f"Players know {INTEL_DESCRIPTIONS[level]}", selected=level is unit.intel)
        for level in IntelLevel
    ]
    has_feuding_enemy = any(
        enemy.ship.has_trait(ShipTrait.FEUDING) for enemy in battle_ctx.list_visible_enemies(combatant)
    )
    hail_options = [
        SelectOption(str(value), f"It {text}", f"{value:+} to hail it", selected=value == unit.regard)
        for value, text in gm_overrides.HAIL_MODIFIER_DESCRIPTIONS.items()
    ]
    return PrivateScreen(
        details,
        format_subtext(f"Initiative {unit.initiative}. /shipyard adjust changes its components and its other numbers."),
        SEPARATOR,
        format_events(game, game.events, include_secrets=True, limit=8),
        _set_combatant_status.build_select(battle, "Its status in the battle", status_options, combatant.id),
        _set_intel_level.build_select(
            battle, "What players know", intel_options if combatant.ship.npc else [], combatant.id
        ),
        _set_hail_modifier.build_select(
            battle, "Its faction's attitude to the dynasty", hail_options if has_feuding_enemy else [], combatant.id
        ),
        [
            _open_edit_modal.build_button(battle, f"{modal_name}…", _CombatantModalArgument(combatant.id, modal_name))
            for modal_name in _MODAL_NAMES
        ],
        _reload_launchers.build_button(battle, "Ready its launchers", combatant.id)
        if combatant.ship.launchers
        else None,
        _end_infection.build_button(battle, "End its virus", combatant.id) if unit.is_infected else None,
        _remove_combatant.build_button(battle, "Remove", combatant.id, style=DANGER),
        _show_gm_screen.build_button(battle, "Back"),
        accent=Accent.SECRET,
    )


def _resolve_edited_combatant(ctx: Context, battle: Battle, combatant_id: str) -> tuple[BattleContext, ShipCombatant]:
    battle_ctx = BattleContext(ctx.game, battle)
    gm_overrides.require_ongoing_battle(battle_ctx)
    return battle_ctx, battle_ctx.require_combatant(combatant_id)


def _resume_and_build_screen(battle_ctx: BattleContext, combatant: ShipCombatant) -> PrivateScreen:
    run_effects(battle_ctx.game, battle_ctx.battle, *gm_overrides.build_resume_effects(battle_ctx), first_event_index=0)
    return _build_combatant_screen(battle_ctx, combatant)


@control_handler("battle.gm", Battle, Role.GM, StalenessPolicy.BROWSE)
def _show_gm_screen(ctx: Context, battle: Battle) -> Response:
    return build_gm_screen(ctx.game, battle) or ctx.build_summary()


@control_handler("battle.ask_edit", Battle, Role.GM, StalenessPolicy.BROWSE)
def _open_edit_modal(ctx: Context, battle: Battle, argument: _CombatantModalArgument) -> Response:
    return _build_combatant_modal(argument.modal_name, ctx, battle, argument.combatant_id)


def _build_combatant_modal(modal_name: _ModalName, ctx: Context, battle: Battle, combatant_id: str) -> Response:
    _, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    ship, pose = combatant.ship, combatant.unit.pose
    if modal_name == "Move":
        heading_options = [
            SelectOption(str(index), name, selected=index == pose.heading) for index, name in enumerate(HEADING_LABELS)
        ]
        return _submit_move_modal.build_modal(
            battle,
            f"Move {ship.name}",
            TextField("x", "East, in VU", pose.x, "As numbered along the bottom of the map.", max_length=8),
            TextField("y", "North, in VU", pose.y, "As numbered up the side of the map.", max_length=8),
            SelectField("heading", "Heading", heading_options),
            TextField("initiative", "Initiative", combatant.unit.initiative, max_length=8),
            argument=combatant.id,
        )
    if modal_name == "Edit":
        fields = (
            build_name_field(ship.name),
            *ship_modals.build_gauge_fields(ship),
            ship_modals.build_crew_rating_field(ship),
        )
        return _submit_edit_modal.build_modal(battle, f"Edit {ship.name}", *fields, argument=combatant.id)
    stat_fields = ship_modals.build_stat_fields(ship, _EDITABLE_STAT_RANGES)
    return _submit_profile_modal.build_modal(battle, f"Profile of {ship.name}", *stat_fields, argument=combatant.id)


@control_handler(
    "battle.place", Battle, Role.GM, StalenessPolicy.SHARED, prefill=partial(_build_combatant_modal, "Move")
)
def _submit_move_modal(ctx: Context, battle: Battle, combatant_id: str) -> Response:
    battle_ctx, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    max_coordinate = gm_overrides.MAX_MAP_COORDINATE
    x = ctx.fields.get_int("x", "East", -max_coordinate, max_coordinate)
    y = ctx.fields.get_int("y", "North", -max_coordinate, max_coordinate)
    pose = Pose(x, y, int(ctx.fields.get_text("heading")))
    initiative = ctx.fields.get_int("initiative", "Initiative", -999, 999)
    gm_overrides.set_pose_and_initiative(battle_ctx, combatant, pose, initiative)
    return _resume_and_build_screen(battle_ctx, combatant)


@control_handler(
    "battle.edit", Battle, Role.GM, StalenessPolicy.SHARED, prefill=partial(_build_combatant_modal, "Edit")
)
def _submit_edit_modal(ctx: Context, battle: Battle, combatant_id: str) -> Response:
    battle_ctx, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    ship_modals.apply_name_and_rating(ctx, combatant.ship)
    ship_modals.apply_gauge_fields(ctx, combatant.ship)
    return _resume_and_build_screen(battle_ctx, combatant)


@control_handler(
    "battle.profile", Battle, Role.GM, StalenessPolicy.SHARED, prefill=partial(_build_combatant_modal, "Profile")
)
def _submit_profile_modal(ctx: Context, battle: Battle, combatant_id: str) -> Response:
    battle_ctx, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    for stat, (min_value, max_value) in _EDITABLE_STAT_RANGES.items():
        current_value = combatant.ship.get_stat(stat)
        value = ctx.fields.get_int(stat, stat.label, min(min_value, current_value), max(max_value, current_value))
        gm_adjustments.set_stat(ctx.game, combatant.ship, stat, value)
    return _resume_and_build_screen(battle_ctx, combatant)


@control_handler("battle.standing", Battle, Role.GM, StalenessPolicy.SHARED)
def _set_combatant_status(ctx: Context, battle: Battle, combatant_id: str, status: _CombatantStatus) -> Response:
    battle_ctx, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    gm_overrides.set_combatant_status(battle_ctx, combatant, _STATUS_OPTIONS[status][1], silent=status == "silent")
    return _resume_and_build_screen(battle_ctx, combatant)


@control_handler("battle.disclose", Battle, Role.GM, StalenessPolicy.SHARED)
def _set_intel_level(ctx: Context, battle: Battle, combatant_id: str, level_value: int) -> Response:
    battle_ctx, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    gm_overrides.set_intel_level(battle_ctx, combatant, IntelLevel(level_value))
    return _resume_and_build_screen(battle_ctx, combatant)


@control_handler("battle.regard", Battle, Role.GM, StalenessPolicy.SHARED)
def _set_hail_modifier(ctx: Context, battle: Battle, combatant_id: str, modifier: int) -> Response:
    battle_ctx, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    gm_overrides.set_hail_modifier(battle_ctx, combatant, modifier)
    return _resume_and_build_screen(battle_ctx, combatant)


@control_handler("battle.reload", Battle, Role.GM, StalenessPolicy.SHARED)
def _reload_launchers(ctx: Context, battle: Battle, combatant_id: str) -> Response:
    battle_ctx, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    gm_overrides.reload_launchers(battle_ctx, combatant)
    return _resume_and_build_screen(battle_ctx, combatant)


@control_handler("battle.end_infection", Battle, Role.GM, StalenessPolicy.SHARED)
def _end_infection(ctx: Context, battle: Battle, combatant_id: str) -> Response:
    battle_ctx, combatant = _resolve_edited_combatant(ctx, battle, combatant_id)
    gm_overrides.end_infection(battle_ctx, combatant)
    return _resume_and_build_screen(battle_ctx, combatant)


@control_handler("battle.remove", Battle, Role.GM, StalenessPolicy.SHARED)
def _remove_combatant(ctx: Context, battle: Battle, combatant_id: str) -> Response:
    return run_and_respond(
        ctx, battle, *gm_overrides.remove_combatant(*_resolve_edited_combatant(ctx, battle, combatant_id))
    )


@control_handler("battle.skip_turn", Battle, Role.GM, StalenessPolicy.SHARED)
def _skip_turn(ctx: Context, battle: Battle, turn_number: int) -> Response:
    if turn_number != battle.turn.number:
        raise StaleControlError
    return run_and_respond(ctx, battle, *gm_overrides.skip_turn(BattleContext(ctx.game, battle)))


@control_handler("battle.end", Battle, Role.GM, StalenessPolicy.SHARED)
def _end_battle(ctx: Context, battle: Battle) -> Response:
    return run_and_respond(ctx, battle, *gm_overrides.end_battle(BattleContext(ctx.game, battle)))
