"""The GM's controls for a fight: automatic turns, each combatant's numbers, the battlefield and loot."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.decisions import build_gm_button, run_and_respond
from bot.shared.stat_block import format_stat_block
from bot.ui import (
    DANGER,
    MAX_SELECT_OPTIONS,
    PRIMARY,
    Accent,
    Button,
    PrivateScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
    join_with_dots,
)
from cogs.fight import player_views, stat_blocks
from cogs.fight.formatting import ENVIRONMENT_LABELS
from rules.campaign.engine import run_effects
from rules.characters.tables import get_conditions_by_id
from rules.characters.weapons import parse_weapon_line
from rules.crew import Role
from rules.damage.conditions import get_toughness_bonus
from rules.errors import UserError
from rules.fight import gm_overrides, loot, roster, setup, turns
from rules.fight.context import Combatant, FightContext
from rules.fight.models import MAX_COVER_POINTS, MAX_POSITION, Environment, Fight
from rules.fight.projections import project_combatant
from rules.fight.turns import ContinueFight


def _open_context(ctx: Context, fight: Fight) -> FightContext:
    fight_ctx = FightContext(ctx.game, fight)
    turns.require_ongoing(fight_ctx)
    return fight_ctx


def build_play_buttons(fight: Fight, actor: Combatant | None) -> list[Button]:
    """Return the buttons that play the turn of `actor`, an NPC or an automatic explorer, or resume a paused fight."""
    if actor and actor.is_npc:
        return [
            _play_turns.build_button(fight, "Play foes' turns", "round", style=PRIMARY),
            _play_turns.build_button(fight, "Play this turn", "turn"),
        ]
    return [_play_turns.build_button(fight, "Play their turn for them" if actor else "Continue", "turn", style=PRIMARY)]


def build_loot_button(fight: Fight) -> Button:
    return _ask_loot.build_button(fight, "Take loot…", style=PRIMARY)


def build_gm_controls(fight_ctx: FightContext) -> Iterator[ScreenPart]:
    fight = fight_ctx.fight
    combatant_options = []
    for combatant in fight_ctx.combatants.values():
        projection = project_combatant(fight_ctx, combatant, secrets=True)
        description = join_with_dots(projection.exit_label, projection.health)
        combatant_options.append(SelectOption(str(combatant.number), combatant.name, description))
    for start in range(0, len(combatant_options), MAX_SELECT_OPTIONS):
        placeholder = "Change a later combatant…" if start else "Change a combatant…"
        yield _open_combatant.build_select(
            fight, placeholder, combatant_options[start : start + MAX_SELECT_OPTIONS], start
        )
    present_ids = {state.explorer for state in fight.combatants}
    entry_options = [
        *(
            SelectOption(str(index), f"Reveal {group.count} × {group.name}")
            for index, group in enumerate(fight.hidden_groups)
        ),
        *(SelectOption(f"@{one.id}", one.name) for one in fight_ctx.game.crew if one.id not in present_ids),
    ]
    yield _bring_in.build_select(fight, "Bring in hidden foes or an explorer…", entry_options[:MAX_SELECT_OPTIONS])
    label = "Stop playing foes" if fight.always_automatic else "Always play foes"
    yield _toggle_automatic.build_button(fight, label)
    yield _ask_add.build_button(fight, "Paste foes…")
    yield _ask_battlefield.build_button(fight, "Battlefield…")
    yield _end_fight.build_button(fight, "End fight", style=DANGER)


@control_handler("fight.play", Fight, Role.GM)
def _play_turns(ctx: Context, fight: Fight, extent: str) -> Response:
    """Play the current turn. If `extent` is "round", all later NPC turns of this round are played too."""
    _open_context(ctx, fight)
    if fight.waiting:
        raise UserError("A Reaction or another decision must be answered first.")
    fight.last_input_round, fight.turn.is_automatic = fight.round, True
    fight.automatic_round = fight.round if extent == "round" else fight.automatic_round
    return run_and_respond(ctx, fight, ContinueFight())


@control_handler("fight.always_play", Fight, Role.GM)
def _toggle_automatic(ctx: Context, fight: Fight) -> Response:
    _open_context(ctx, fight)
    fight.always_automatic, fight.automatic_round, fight.last_input_round = not fight.always_automatic, 0, fight.round
    return run_and_respond(ctx, fight, ContinueFight())


@control_handler("fight.end", Fight, Role.GM)
def _end_fight(ctx: Context, fight: Fight) -> Response:
    return run_and_respond(ctx, fight, *turns.finish_fight(_open_context(ctx, fight), "ended"))


@control_handler("fight.bring_in", Fight, Role.GM)
def _bring_in(ctx: Context, fight: Fight, selection: str) -> Response:
    fight_ctx = _open_context(ctx, fight)
    if explorer := next((one for one in ctx.game.crew if f"@{one.id}" == selection), None):
        setup.require_not_fighting(ctx.game, explorer)
        roster.add_explorers(fight_ctx, [explorer])
    elif selection in map(str, range(len(fight.hidden_groups))):
        roster.reveal_group(fight_ctx, int(selection))
    else:
        raise UserError("They can no longer join the fight.")
    return run_and_respond(ctx, fight, ContinueFight())


@control_handler("fight.ask_add", Fight, Role.GM, StalenessPolicy.BROWSE)
def _ask_add(ctx: Context, fight: Fight) -> Response:
    return stat_blocks.build_add_modal(fight, 1, fight.distance, [])


@control_handler("fight.ask_battlefield", Fight, Role.GM, StalenessPolicy.BROWSE)
def _ask_battlefield(ctx: Context, fight: Fight) -> Response:
    options = [SelectOption(key, label, selected=key in fight.environment) for key, label in ENVIRONMENT_LABELS.items()]
    return _submit_battlefield.build_modal(
        fight,
        "Battlefield",
        TextField("cover", "Armour Points of the cover", fight.cover_points, "Crates 8, stone 16, a bulkhead 32"),
        SelectField("environment", "What hinders everyone", options, required=False, max_values=len(options)),
    )


@control_handler("fight.battlefield", Fight, Role.GM)
def _submit_battlefield(ctx: Context, fight: Fight) -> Response:
    _open_context(ctx, fight)
    fight.cover_points = ctx.fields.get_int("cover", "Cover", 0, MAX_COVER_POINTS)
    names = [name for name in ENVIRONMENT_LABELS if name in ctx.fields.get("environment", [])]
    fight.environment = cast("list[Environment]", names)
    return run_and_respond(ctx, fight)


@control_handler("fight.ask_loot", Fight, Role.GM, StalenessPolicy.BROWSE)
def _ask_loot(ctx: Context, fight: Fight) -> Response:
    text = "\n".join(loot.list_loot_lines(FightContext(ctx.game, fight)))[:4000]
    field = TextField(
        "loot", "Items for the hold", text, "One on each line. Delete what is left behind", False, 4000, True
    )
    return _submit_loot.build_modal(fight, "Take loot", field)


@control_handler("fight.loot", Fight, Role.GM)
def _submit_loot(ctx: Context, fight: Fight) -> Response:
    lines = [line for line in ctx.fields.get_text("loot").splitlines() if line.strip()]
    loot.take_loot(FightContext(ctx.game, fight), lines)
    return run_and_respond(ctx, fight)


def _build_combatant_screen(ctx: Context, fight: Fight, number: int) -> PrivateScreen:
    fight_ctx = FightContext(ctx.game, fight)
    combatant = fight_ctx.require_combatant(number)
    state, projection = combatant.state, project_combatant(fight_ctx, combatant, secrets=True)
    condition_options = [
        SelectOption(key, f"{'End' if combatant.has_condition(key) else 'Add'}: {get_conditions_by_id()[key].name}")
        for key in gm_overrides.EDITABLE_CONDITION_IDS
    ]
    status_options = [SelectOption(key, label) for key, label in gm_overrides.STATUS_LABELS.items()]
    character, asks_gm = combatant.character, state.reaction_order == "ask" and combatant.is_npc
    rank = "" if combatant.explorer else "minor" if state.minor else "major"
    return PrivateScreen(
        t"## {combatant.name}",
        join_with_dots(projection.exit_label, projection.health, rank, f"at {state.position} m", *projection.states),
        join_with_dots("The GM is asked for its Reactions" * asks_gm, "Fleeing" * state.is_fleeing),
        None if combatant.explorer else format_stat_block(character.profile, get_toughness_bonus(character)),
        None if fight.outcome else [
            _apply_status.build_select(fight, "Change status…", status_options, number),
            _toggle_condition.build_select(fight, "Add or end a condition…", condition_options, number),
            _ask_edit.build_button(fight, "Damage and position…", number),
            _open_orders.build_button(fight, "Standing orders", number) if combatant.explorer
            else _ask_profile.build_button(fight, "Stat block…", number),
            player_views.build_delay_button(fight, combatant) if state.has_delayed_action else None,
        ],
        replace(build_gm_button(fight), label="Back", emoji=None),
        accent=Accent.SECRET,
    )  # fmt: skip


def _continue_with_combatant(ctx: Context, fight: Fight, number: int) -> Response:
    run_effects(ctx.game, fight, ContinueFight(), first_event_index=0)
    return _build_combatant_screen(ctx, fight, number)


@control_handler("fight.combatant", Fight, Role.GM, StalenessPolicy.BROWSE)
def _open_combatant(ctx: Context, fight: Fight, _start_index: int, number: int) -> Response:
    return _build_combatant_screen(ctx, fight, number)


@control_handler("fight.open_orders", Fight, Role.GM, StalenessPolicy.BROWSE)
def _open_orders(ctx: Context, fight: Fight, number: int) -> Response:
    fight_ctx = _open_context(ctx, fight)
    return player_views.build_options_screen(fight_ctx, fight_ctx.require_combatant(number))


@control_handler("fight.status", Fight, Role.GM, StalenessPolicy.SHARED)
def _apply_status(ctx: Context, fight: Fight, number: int, status: str) -> Response:
    fight_ctx = _open_context(ctx, fight)
    gm_overrides.apply_status(fight_ctx, fight_ctx.require_combatant(number), status)
    return _continue_with_combatant(ctx, fight, number)


@control_handler("fight.condition", Fight, Role.GM)
def _toggle_condition(ctx: Context, fight: Fight, number: int, condition_id: str) -> Response:
    fight_ctx = _open_context(ctx, fight)
    gm_overrides.toggle_condition(fight_ctx, fight_ctx.require_combatant(number), condition_id)
    return _continue_with_combatant(ctx, fight, number)


@control_handler("fight.ask_edit", Fight, Role.GM, StalenessPolicy.BROWSE)
def _ask_edit(ctx: Context, fight: Fight, number: int) -> Response:
    combatant = _open_context(ctx, fight).require_combatant(number)
    state, character = combatant.state, combatant.character
    return _submit_edit.build_modal(
        fight,
        "Damage and position",
        TextField("damage", "Damage taken", character.wounds),
        TextField("fatigue", "Fatigue", character.fatigue),
        TextField("position", "Position in metres", state.position, "Within 1 m of an opponent is melee"),
        TextField("cover", "Armour Points of its cover", state.cover),
        TextField("initiative", "Initiative", state.initiative),
        argument=number,
    )


@control_handler("fight.edit", Fight, Role.GM, StalenessPolicy.SHARED, prefill=_ask_edit.handler)
def _submit_edit(ctx: Context, fight: Fight, number: int) -> Response:
    fight_ctx, fields = _open_context(ctx, fight), ctx.fields
    gm_overrides.set_combatant_numbers(
        fight_ctx,
        fight_ctx.require_combatant(number),
        damage=fields.get_int("damage", "Damage taken", 0, 9999),
        fatigue=fields.get_int("fatigue", "Fatigue", 0, 99),
        position=fields.get_int("position", "Position", -MAX_POSITION, MAX_POSITION),
        cover=fields.get_int("cover", "Cover", 0, MAX_COVER_POINTS),
        initiative=fields.get_int("initiative", "Initiative", -99, 999),
    )
    return _continue_with_combatant(ctx, fight, number)


@control_handler("fight.ask_profile", Fight, Role.GM, StalenessPolicy.BROWSE)
def _ask_profile(ctx: Context, fight: Fight, number: int) -> Response:
    profile = _open_context(ctx, fight).require_combatant(number).character.profile
    scores = ", ".join(f"{name} {score}" for name, score in profile.characteristics.items())
    entries = {"Skills": profile.skills, "Talents": profile.talents, "Traits": profile.traits}
    entry_lines = (f"{label}: {', '.join(values)}" for label, values in entries.items() if values)
    return _submit_profile.build_modal(
        fight,
        "Stat block",
        TextField("scores", "Characteristics and Wounds", f"{scores}, Wounds {profile.wounds}", max_length=200),
        TextField("armour", "Armour", profile.armour, max_length=200),
        TextField("entries", "Skills, talents and traits", "\n".join(entry_lines)[:4000], "", False, 4000, True),
        TextField("weapons", "Weapons, one on each line", "\n".join(profile.weapons)[:4000], "", False, 4000, True),
        argument=number,
    )


@control_handler("fight.profile", Fight, Role.GM, StalenessPolicy.SHARED, prefill=_ask_profile.handler)
def _submit_profile(ctx: Context, fight: Fight, number: int) -> Response:
    fight_ctx, fields = _open_context(ctx, fight), ctx.fields
    combatant = fight_ctx.require_combatant(number)
    parsed = stat_blocks.parse_foe_sheet(f"{fields.get_text('scores')}\n{fields.get_text('entries')}").profile
    weapon_lines = [line.strip() for line in fields.get_text("weapons").splitlines() if line.strip()]
    if invalid_line := next((line for line in weapon_lines if not parse_weapon_line(line)), None):
        raise UserError(f"“{invalid_line[:60]}” is not a weapon. Write it like Axe (Melee; 1d10+4 R; Pen 1).")
    old = combatant.character.profile
    bonuses = {
        key: bonus
        for key, bonus in old.bonuses.items()
        if old.characteristics.get(key) == parsed.characteristics.get(key)
    }
    profile = replace(
        parsed,
        armour=fields.get_text("armour"),
        weapons=weapon_lines,
        movement=old.movement,
        gear=old.gear,
        bonuses=bonuses,
    )
    gm_overrides.set_npc_profile(fight_ctx, combatant, profile)
    return _continue_with_combatant(ctx, fight, number)
