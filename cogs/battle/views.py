"""A battle's live screen and its GM screen."""

from collections.abc import Iterator
from functools import partial

from bot.core.screens import gm_screen, public_screen
from bot.decisions import build_decision_panel, build_gm_button, build_gm_decision_panel
from bot.ui import SEPARATOR, Accent, ImageSpec, PrivateScreen, PublicScreen, ScreenPart, format_subtext
from cogs.battle import formatting, gm_ordnance_views, gm_views, images, order_views, turn_log
from rules.battle.context import BattleContext
from rules.battle.models import Battle
from rules.battle.projections import BattleProjection, project_battle
from rules.battle.turns import OUTCOME_LABELS
from rules.decisions import SkillCheck, get_assignee_ids
from rules.game import Game

MAX_LOG_LINES = 10


@public_screen(Battle)
def build_battle_screen(game: Game, battle: Battle) -> PublicScreen:
    battle_ctx = BattleContext(game, battle)
    projection = project_battle(battle_ctx)
    return PublicScreen(
        _build_overview(projection),
        SEPARATOR,
        turn_log.format_battle_events(battle_ctx, battle.recent, MAX_LOG_LINES),
        SEPARATOR,
        _build_turn_controls(battle_ctx, projection),
        build_gm_button(battle) if battle.get_index_fields().open else None,
        gm_views.build_ship_select(battle, projection, "Show a ship's details…"),
        accent=Accent.GOOD if battle.outcome == "victory" else Accent.VOID if battle.outcome else Accent.BAD,
    )


@gm_screen(Battle)
def _build_battle_gm_screen(game: Game, battle: Battle) -> PrivateScreen:
    battle_ctx = BattleContext(game, battle)
    projection, actor = project_battle(battle_ctx, secrets=True), battle_ctx.acting_combatant
    return PrivateScreen(
        _build_overview(projection),
        SEPARATOR,
        build_gm_decision_panel(game, battle),
        [
            SEPARATOR,
            order_views.build_order_controls(battle_ctx, actor),
            order_views.build_auto_turn_buttons(battle_ctx, actor),
        ]
        if actor and not battle.waiting
        else None,
        gm_views.build_ship_select(battle, projection, "Move, edit or remove a ship…"),
        gm_ordnance_views.build_marker_select(battle, projection),
        None if battle.outcome else gm_views.build_gm_battle_controls(battle),
        accent=Accent.SECRET,
    )


def _build_overview(projection: BattleProjection) -> Iterator[ScreenPart]:
    yield t"## {projection.name}"
    if projection.outcome:
        yield t"**{OUTCOME_LABELS[projection.outcome]}** in round {projection.round}"
    else:
        actor_name = projection.acting_combatant.name if projection.acting_combatant else "The GM"
        yield t"Round {projection.round} · **{actor_name}** is up"
        if projection.max_firing_range:
            yield format_subtext(f"In this nebula, no shot reaches past {projection.max_firing_range} VU.")
    yield ImageSpec(partial(images.draw_battle_map, projection), formatting.format_map_alt_text(projection))
    yield formatting.format_combatant_list(projection)
    yield formatting.format_marker_list(projection)
    if projection.minefields:
        positions = "; ".join(f"{centre.x}, {centre.y}" for centre in projection.minefields)
        yield format_subtext(f"Minefields, 4 VU across, at {positions}")


def _build_turn_controls(battle_ctx: BattleContext, projection: BattleProjection) -> Iterator[ScreenPart]:
    battle, actor = battle_ctx.battle, battle_ctx.acting_combatant
    if battle.waiting:
        yield build_decision_panel(battle_ctx.game, battle)
        yield _format_pending_target_numbers(battle_ctx)
    elif actor and not actor.ship.npc:
        yield order_views.build_order_controls(battle_ctx, actor)
        yield order_views.build_auto_turn_buttons(battle_ctx, actor)
    elif actor:
        yield format_subtext("Waiting for the GM to play this turn. To give its orders one by one, a GM presses GM.")
        others_by_id = {
            combatant.id: combatant
            for combatant in projection.combatants
            if not combatant.exit_reason and combatant is not projection.acting_combatant
        }
        next_combatant = next(
            (others_by_id[ship_id] for ship_id in (*battle.queue, *others_by_id) if ship_id in others_by_id), None
        )
        yield order_views.build_auto_turn_buttons(
            battle_ctx, actor, include_all_npc_turns=bool(next_combatant and next_combatant.npc)
        )


def _format_pending_target_numbers(battle_ctx: BattleContext) -> ScreenPart:
    check, *other_decisions = battle_ctx.battle.waiting
    if other_decisions or not isinstance(check, SkillCheck):
        return None
    if check.secret or check.setback or check.ship not in battle_ctx.combatants:
        return None
    combatant = battle_ctx.combatants[check.ship]
    targets_text = formatting.format_target_numbers(battle_ctx, combatant, check, get_assignee_ids(check))
    return format_subtext(f"Target: {targets_text}")
