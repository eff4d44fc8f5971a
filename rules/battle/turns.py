"""Strategic Rounds, turn order and the end of a battle."""

from collections.abc import Iterator

from rules.battle import (
    assault,
    component_rules,
    craft,
    extended_actions,
    manoeuvres,
    nova_cannons,
    ordnance,
    pirate_dens,
    repairs,
    shooting,
    torpedoes,
)
from rules.battle.context import (
    BattleContext,
    BattleEffect,
    FollowUpEffects,
    ShipCombatant,
    TurnEffect,
    snapshot_gauges,
)
from rules.battle.explosions import iter_explosion_effects
from rules.battle.models import Battle, BattleOutcome, BattleTurn, ExitReason
from rules.crew import Role
from rules.errors import UserError
from rules.flows import Effect
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.ships.component_effects import FightFire, InflictConditions, SpreadFire, list_burning_components
from rules.ships.components import ComponentCondition
from rules.ships.gauge_effects import change_gauge, leave_battle
from rules.ships.stats import ShipTrait

STANDOFF_ROUND_COUNT = 20  # consecutive rounds without losses after which the battle ends in a stand-off
MAX_REPAIR_TURNS = 5
OUTCOME_LABELS: dict[BattleOutcome, str] = {
    "victory": "Victory",
    "defeat": "Defeat",
    "escape": "The dynasty withdraws",
    "ruin": "Nobody is left to fight",
    "standoff": "A stand-off",
    "ended": "The battle is over",
}
EXIT_DESCRIPTIONS: dict[ExitReason, str] = {
    "": "is still able to fight",
    "disengaged": "has disengaged",
    "surrendered": "has surrendered",
    "mutinied": "has been seized by mutineers",
    "lifeless": "drifts with no crew",
    "hulk": "is a drifting hulk",
    "destroyed": "is destroyed",
}


def require_commandable_actor(battle_ctx: BattleContext) -> ShipCombatant:
    """Return the acting combatant. Raises UserError if the current user may not give it an order now."""
    game, actor = battle_ctx.game, battle_ctx.acting_combatant
    if actor is None:
        raise UserError(
            "This battle is over."
            if battle_ctx.battle.outcome
            else "No ship can act now. A GM can press GM, then Skip this turn."
        )
    if actor.ship.npc and not game.is_gm:
        turn_owner = f"{visible_actor.name}'s" if (visible_actor := battle_ctx.visible_acting_combatant) else "the GM's"
        raise UserError(
            f"It is {turn_owner} turn, so only a GM can give orders now. You will be pinged when yours comes."
        )
    game.require_role(Role.EXPLORER)
    if battle_ctx.battle.waiting:
        raise UserError("A test or a choice is still waiting in this battle. Answer it before you give another order.")
    return actor


def build_order_effects(game: Game, battle: Battle, order_effect: Effect) -> list[Effect]:
    """Check that the current user may command the acting ship, and return the effects to run."""
    require_commandable_actor(BattleContext(game, battle))
    return [order_effect, AdvanceBattle()]


def _get_exit_reason(combatant: ShipCombatant) -> ExitReason:
    ship = combatant.ship
    if ship.fate in ("hulk", "destroyed"):
        return ship.fate
    if not ship.population or ship.has_trait(ShipTrait.INOPERABLE):
        return "lifeless"
    return "mutinied" if ship.fate or not ship.morale else ""


def _get_outcome(battle_ctx: BattleContext) -> BattleOutcome:
    sides = {combatant.unit.side for combatant in battle_ctx.active_combatants}
    if len(sides) == 2:
        return ""
    if "dynasty" in sides:
        return "victory"
    if any(unit.side == "dynasty" and unit.out == "disengaged" for unit in battle_ctx.battle.units):
        return "escape"
    return "defeat" if sides else "ruin"


def _is_turn_exhausted(battle_ctx: BattleContext, actor: ShipCombatant) -> bool:
    """Return whether `actor` has no move, action, attack or fire left to deal with in this turn."""
    if (
        manoeuvres.must_move(battle_ctx, actor)
        or manoeuvres.list_available_manoeuvres(battle_ctx, actor)
        or extended_actions.count_remaining_actions(battle_ctx, actor)
    ):
        return False
    return not (
        shooting.list_shootable_enemies(battle_ctx, actor)
        or assault.list_available_assaults(battle_ctx, actor)
        or list_burning_components(actor.ship)
        or torpedoes.list_ready_tubes(battle_ctx, actor)
        or nova_cannons.list_ready_cannons(battle_ctx, actor)
        or craft.list_commandable_wings(battle_ctx, actor)
    )


class ResolveCasualties(BattleEffect):
    """Effect that marks ships that can no longer fight, and ends the battle if a side has none left."""

    do: str = "battle.reckon"

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        for combatant in battle_ctx.combatants.values():
            if not combatant.unit.out and (exit_reason := _get_exit_reason(combatant)):
                combatant.unit.out = exit_reason
                if exit_reason in ("lifeless", "mutinied"):
                    battle_ctx.log_combatant_note(combatant, EXIT_DESCRIPTIONS[exit_reason])
                return [*iter_explosion_effects(battle_ctx, combatant), self]
            if not combatant.is_active:
                ordnance.recall_wings(battle_ctx, combatant)
            partner = battle_ctx.combatants.get(combatant.unit.grappled)
            if combatant.unit.grappled and not (combatant.is_active and partner and partner.is_active):
                battle_ctx.end_boarding(combatant)
        return [EndBattle(outcome=outcome)] if (outcome := _get_outcome(battle_ctx)) else None


class AdvanceBattle(BattleEffect):
    """Effect that follows every order: resolves casualties, then ends the turn if it is exhausted.

    `reckoned` is true once the casualties are resolved.
    """

    do: str = "battle.settle"

    reckoned: bool = False

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        if not self.reckoned:
            return [ResolveCasualties(), AdvanceBattle(reckoned=True)]
        if not (actor := battle_ctx.acting_combatant) or not actor.is_active:
            return [StartNextTurn()]
        return [EndTurn()] if _is_turn_exhausted(battle_ctx, actor) else None


class EndTurn(TurnEffect):
    do: str = "battle.end_turn"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        if manoeuvres.must_move(battle_ctx, actor):
            raise UserError(f"{actor.name} must move before its turn ends.")
        actor.unit.last_turn, actor.unit.jammed = snapshot_gauges(actor.ship), False
        for penalty in actor.ship.turn_penalties:
            penalty.turn_count -= 1
        actor.ship.turn_penalties = [penalty for penalty in actor.ship.turn_penalties if penalty.turn_count > 0]
        repairs.advance_repairs(battle_ctx, actor)
        yield from (SpreadFire(ship=actor.id, component=number) for number in battle_ctx.turn.fires)
        yield from map(craft.start_wing_move, ordnance.list_wings(battle_ctx, actor))
        if actor.unit.boarder:
            yield assault.FightBoardingRound(target=actor.unit.grappled)
        yield ResolveCasualties()
        yield StartNextTurn()


class StartNextTurn(BattleEffect):
    do: str = "battle.next_turn"

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        battle, game = battle_ctx.battle, battle_ctx.game
        if outcome := _get_outcome(battle_ctx):
            return [EndBattle(outcome=outcome)]
        if not battle.queue:
            if _start_round(battle_ctx):
                return [EndBattle(outcome="standoff")]
            # A salvo whose ship is out of the fight has no turn to move in.
            active_ids = {combatant.id for combatant in battle_ctx.active_combatants}
            if orphaned_salvoes := [salvo for salvo in battle.salvoes if salvo.ship not in active_ids]:
                battle.turn = BattleTurn(number=battle.turn.number)
                return [*map(torpedoes.start_salvo_move, orphaned_salvoes), ResolveCasualties(), self]
        component_rules.reveal_jamming_ships(battle_ctx)
        _reorder_hidden_turns(battle_ctx)
        actor = battle_ctx.combatants.get(battle.queue.pop(0))
        if not actor or not actor.is_active:
            return [self]
        actor.unit.evasion = actor.unit.repelling = 0
        ordnance_effects = [torpedoes.start_salvo_move(salvo) for salvo in battle.salvoes if salvo.ship == actor.id]
        if actor.ship.is_crippled and actor.ship.has_trait(ShipTrait.FIGHTS_CRIPPLED) and battle.round % 2 == 0:
            battle_ctx.log_combatant_note(
                actor, "is crippled and short of crew, so it skips this round", is_internal=True
            )
            return [*ordnance_effects, ResolveCasualties(), self] if ordnance_effects else [self]
        burning_numbers = [component.number for component in list_burning_components(actor.ship)]
        battle.turn = BattleTurn(ship=actor.id, number=battle.turn.number + 1, fires=burning_numbers)
        player_user_ids = [explorer.user_id for explorer in game.crew if explorer.user_id]
        game.ping_user_ids = player_user_ids if player_user_ids and not actor.ship.npc else list(game.campaign.gms)
        effects = list(_apply_rebellious_trait(battle_ctx, actor)) if 0 < actor.unit.rebels_in <= battle.round else []
        if actor.unit.is_infected:
            ordnance_effects.append(torpedoes.SpreadVirus())
        return [*effects, *ordnance_effects, AdvanceBattle()] if ordnance_effects else effects


def _apply_rebellious_trait(battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
    actor.unit.rebels_in, hull_class = 0, actor.ship.hull.hull_class
    if powered_components := [
        component
        for component in actor.ship.components
        if component.is_working and component.get_size(hull_class).power
    ]:
        battle_ctx.log_combatant_note(
            actor, "has a Rebellious machine spirit, which cuts the power to a component", is_internal=True
        )
        yield InflictConditions(
            ship=actor.id,
            component=battle_ctx.game.dice.pick_one(powered_components).number,
            conditions=[ComponentCondition.UNPOWERED],
        )


def _reorder_hidden_turns(battle_ctx: BattleContext) -> None:
    """Move hidden ships just before the first visible NPC ship, so that their turns do not reveal them."""
    queued, queue = battle_ctx.queued_combatants, battle_ctx.battle.queue
    hidden_ids = [combatant.id for combatant in queued if combatant.is_hidden]
    if hidden_ids and (
        first_visible_npc := next((entry for entry in queued if entry.ship.npc and not entry.is_hidden), None)
    ):
        visible_ids = [entry for entry in queue if entry not in hidden_ids]
        index = visible_ids.index(first_visible_npc.id)
        queue[:] = [*visible_ids[:index], *hidden_ids, *visible_ids[index:]]


def _start_round(battle_ctx: BattleContext) -> bool:
    """Start the next round and return False, or return True if the battle is a stand-off instead."""
    battle = battle_ctx.battle
    strength = sum(
        combatant.ship.hull_integrity + combatant.ship.population for combatant in battle_ctx.combatants.values()
    )
    if strength < battle.least_strength:
        battle.least_strength, battle.last_harm = strength, battle.round
    if battle.round - battle.last_harm >= STANDOFF_ROUND_COUNT:
        return True
    battle.round, battle.blast = battle.round + 1, None
    battle.queue = [combatant.id for combatant in battle_ctx.initiative_order if combatant.is_active]
    for combatant in battle_ctx.active_combatants:
        for component in combatant.ship.components:
            component.overcharge, component.reload_rounds = 0, max(0, component.reload_rounds - 1)
            if component.shut_down:
                component.shut_down -= 1
    return False


def release_from_battle(battle_ctx: BattleContext, combatant: ShipCombatant) -> list[Effect]:
    """Clear the battle state of `combatant`, keeping its damage. Return its fire and mutiny effects."""
    ship = combatant.ship
    if ship.battle != battle_ctx.battle.id:
        return []
    battle_ctx.end_boarding(combatant)
    ordnance.recall_wings(battle_ctx, combatant)
    battle_ctx.battle.salvoes = [salvo for salvo in battle_ctx.battle.salvoes if salvo.ship != combatant.id]
    if combatant.unit.den and combatant.unit.out not in ("", "disengaged"):
        pirate_dens.record_den_ship_loss(battle_ctx.game, combatant.unit.den)
    repairs.advance_repairs(battle_ctx, combatant, MAX_REPAIR_TURNS)
    if combatant.unit.bravado:  # removing the temporary Morale leaves at least 1
        change_gauge(
            battle_ctx.game,
            ship,
            "morale",
            -max(0, min(combatant.unit.bravado, ship.morale - 1)),
            reason="Disinformation ends with the battle",
        )
    burning_components = list_burning_components(ship)
    if ship.npc or ship.fate:
        for component in burning_components:
            component.remove_conditions(ComponentCondition.BURNING)
    return [
        *(
            FightFire(ship=ship.id, component=burning_component.number)
            for burning_component in list_burning_components(ship)
        ),
        *craft.list_craft_repair_effects(battle_ctx, combatant),
        *leave_battle(ship),
    ]


def format_final_status(battle: Battle, combatant: ShipCombatant) -> str:
    """Return the status of `combatant` at the end of `battle`, such as "survives"."""
    return (
        EXIT_DESCRIPTIONS[combatant.unit.out]
        if combatant.unit.out or battle.outcome in ("victory", "defeat")
        else "survives"
    )


def format_gauge_changes(combatant: ShipCombatant) -> str:
    ship, initial = combatant.ship, combatant.unit.entered
    return (
        f"Hull {initial.hull_integrity} → {ship.hull_integrity}, Crew {initial.population} → {ship.population}, "
        f"Morale {initial.morale} → {ship.morale}"
    )


class EndBattle(BattleEffect):
    do: str = "battle.finish"

    outcome: BattleOutcome

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        battle, game = battle_ctx.battle, battle_ctx.game
        follow_ups = [
            effect
            for combatant in battle_ctx.combatants.values()
            for effect in release_from_battle(battle_ctx, combatant)
        ]
        battle.outcome, battle.queue, battle.turn, game.ping_user_ids = self.outcome, [], BattleTurn(), []
        summary = f"{battle.name} ends in round {battle.round}."
        game.log_events(HeadlineEvent(title=OUTCOME_LABELS[self.outcome], summary=summary))
        for combatant in battle_ctx.combatants.values():
            combatant.unit.final, status = combatant.ship.model_copy(deep=True), format_final_status(battle, combatant)
            battle_ctx.log_combatant_note(
                combatant, status if combatant.ship.npc else f"{status}. {format_gauge_changes(combatant)}"
            )
            if combatant.ship.npc:
                game.log_note(f"{combatant.name}: {format_gauge_changes(combatant)}", secret=True)
        return follow_ups
