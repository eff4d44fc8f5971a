"""Minefields from a Minelayer Bay (Battlefleet Koronus, page 38). They are visible to both sides and harm either."""

from collections.abc import Iterator
from itertools import pairwise

from rules.battle.component_rules import list_components_with_trait
from rules.battle.context import BattleContext, ShipCombatant, TurnEffect
from rules.battle.geometry import Pose
from rules.battle.models import MAX_MINEFIELDS
from rules.flows import Effect
from rules.ships.attack_effects import ResolveHits, WeaponShot
from rules.ships.components import Component
from rules.ships.stats import ShipTrait
from rules.ships.tables import ShipWeaponProfile

MINEFIELD_RADIUS, MINEFIELD_HITS, MINE_DAMAGE = 2, "1d5+2", "1d10+2"


def find_loaded_minelayer(battle_ctx: BattleContext, actor: ShipCombatant) -> Component | None:
    if len(battle_ctx.battle.minefields) >= MAX_MINEFIELDS:
        return None
    return next((bay for bay in list_components_with_trait(actor, ShipTrait.LAYS_MINES) if bay.charge_count), None)


def lay_minefield(battle_ctx: BattleContext, actor: ShipCombatant) -> None:
    """Place a field astern of `actor`, which is just outside it."""
    if bay := find_loaded_minelayer(battle_ctx, actor):
        bay.spent_charges += 1
        centre = actor.unit.pose.move_forward(-MINEFIELD_RADIUS - 1)
        battle_ctx.battle.minefields.append(centre)
        battle_ctx.reveal_combatant(actor)
        battle_ctx.log_combatant_note(actor, f"lays a minefield at {centre.x}, {centre.y}")


def list_crossed_minefields(minefields: list[Pose], waypoints: list[Pose]) -> list[Pose]:
    """Return the `minefields` that a move along `waypoints` enters. One that it starts in does not count."""
    if not minefields:
        return []
    squares = [
        start.move_forward(distance)
        for start, end in pairwise(waypoints)
        for distance in range(start.get_distance_to(end) + 1)
    ]
    return [
        centre
        for centre in minefields
        if centre.get_distance_to(waypoints[0]) > MINEFIELD_RADIUS
        and any(centre.get_distance_to(square) <= MINEFIELD_RADIUS for square in squares)
    ]


class DetonateMines(TurnEffect):
    """Effect that resolves the hits of one minefield on the acting ship, as one salvo."""

    do: str = "battle.detonate_mines"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        battle_ctx.reveal_combatant(actor)
        battle_ctx.log_combatant_note(actor, "enters a minefield")
        hit_count = battle_ctx.game.roll_and_log("Mine hits", MINEFIELD_HITS)
        weapon = ShipWeaponProfile(strength=hit_count, damage=MINE_DAMAGE, crit=0, range=0)
        yield ResolveHits(ship=actor.id, shots=[WeaponShot(weapon=weapon, degrees=hit_count)])
