"""BattleContext, which joins a battle to its ships, and the base classes of battle effects."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.battle.models import Battle, BattleTurn, BattleUnit, GaugeSnapshot
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.game import Game
from rules.references import ShipId
from rules.ships.models import Ship

type FollowUpEffects = Iterable[Effect] | None


def snapshot_gauges(ship: Ship) -> GaugeSnapshot:
    return GaugeSnapshot(hull_integrity=ship.hull_integrity, population=ship.population, morale=ship.morale)


@dataclass(frozen=True, slots=True, eq=False)
class ShipCombatant:
    """A ship together with its per-battle state."""

    unit: BattleUnit
    ship: Ship
    max_firing_range: int | None = None  # copied from Battle.sight

    @property
    def id(self) -> str:
        return self.ship.id

    @property
    def name(self) -> str:
        return self.ship.name

    @property
    def is_active(self) -> bool:
        return not self.unit.out and not self.ship.fate

    @property
    def is_hidden(self) -> bool:
        """Whether this is an NPC ship that is running silent, and so is hidden from the players."""
        return self.unit.silent and self.ship.npc

    def get_distance_to(self, other: ShipCombatant) -> int:
        return self.unit.pose.get_distance_to(other.unit.pose)


class BattleContext:
    """A battle with its ships loaded.

    Deleted ships are omitted. For a finished battle, the ships are the snapshots taken when it ended.
    """

    def __init__(self, game: Game, battle: Battle) -> None:
        self.game, self.battle = game, battle
        game.entities.prefetch_keys((Ship.kind, unit.ship) for unit in battle.units if not unit.final)
        ships = ((unit, unit.final or game.entities.get(Ship, unit.ship)) for unit in battle.units)
        self.combatants = {unit.ship: ShipCombatant(unit, ship, battle.sight) for unit, ship in ships if ship}

    @property
    def turn(self) -> BattleTurn:
        return self.battle.turn

    @property
    def acting_combatant(self) -> ShipCombatant | None:
        return None if self.battle.outcome else self.combatants.get(self.turn.ship)

    @property
    def visible_acting_combatant(self) -> ShipCombatant | None:
        """The ship that players see as acting. A hidden ship's turn appears as the next NPC ship's."""
        if not (actor := self.acting_combatant) or not actor.is_hidden:
            return actor
        next_visible = next((combatant for combatant in self.queued_combatants if not combatant.is_hidden), None)
        return next_visible if next_visible and next_visible.ship.npc else None

    @property
    def queued_combatants(self) -> list[ShipCombatant]:
        return [
            combatant
            for ship_id in self.battle.queue
            if (combatant := self.combatants.get(ship_id)) and combatant.is_active
        ]

    @property
    def active_combatants(self) -> list[ShipCombatant]:
        return [combatant for combatant in self.combatants.values() if combatant.is_active]

    @property
    def initiative_order(self) -> list[ShipCombatant]:
        """All combatants by descending Initiative, with those in a boarding action last."""
        return sorted(
            self.combatants.values(), key=lambda combatant: (bool(combatant.unit.grappled), -combatant.unit.initiative)
        )

    def require_combatant(self, ship_id: str) -> ShipCombatant:
        if ship_id not in self.combatants:
            raise UserError("That ship is no longer in this battle.")
        return self.combatants[ship_id]

    def list_visible_enemies(self, actor: ShipCombatant, max_distance: int | None = None) -> list[ShipCombatant]:
        """Return the enemies visible to `actor` within `max_distance`, nearest first."""
        visible = [
            other for other in self.active_combatants if other.unit.side != actor.unit.side and not other.unit.silent
        ]
        return sorted(
            (other for other in visible if max_distance is None or actor.get_distance_to(other) <= max_distance),
            key=actor.get_distance_to,
        )

    def log_combatant_note(self, combatant: ShipCombatant, text: str, *, is_internal: bool = False) -> None:
        """Log `text` after the combatant's name.

        The note is GM-only if the ship is hidden, or if it is an NPC ship and `is_internal` is true.
        """
        self.game.log_note(
            f"{combatant.name} {text}", secret=combatant.is_hidden or (is_internal and combatant.ship.npc)
        )

    def assign_map_marker(self, combatant: ShipCombatant) -> None:
        if not combatant.unit.marker and not combatant.is_hidden:
            self.battle.sighted += 1
            combatant.unit.marker = self.battle.sighted

    def reveal_combatant(self, combatant: ShipCombatant) -> None:
        if combatant.unit.silent:
            combatant.unit.silent = False
            self.assign_map_marker(combatant)
            self.log_combatant_note(combatant, "is no longer running silent")

    def end_boarding(self, combatant: ShipCombatant) -> None:
        """End the boarding action of `combatant`, for both ships."""
        for participant in filter(None, (combatant, self.combatants.get(combatant.unit.grappled))):
            participant.unit.grappled, participant.unit.boarder, participant.unit.wrong_footed = "", False, False


class BattleEffect(Effect):
    """Base class of effects that run in a battle. Does nothing once the battle has ended."""

    def apply(self, game: Game, flow: Flow) -> FollowUpEffects:
        assert isinstance(flow, Battle)
        return None if flow.outcome else self.apply_to_battle(BattleContext(game, flow))

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        raise NotImplementedError


class TurnEffect(BattleEffect):
    """Base class of effects performed by the acting ship. Does nothing if that ship is inactive."""

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        return (
            self.apply_to_actor(battle_ctx, actor)
            if (actor := battle_ctx.acting_combatant) and actor.is_active
            else None
        )

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> FollowUpEffects:
        raise NotImplementedError


class TargetedTurnEffect(TurnEffect):
    """Base class of effects by the acting ship on `target`. Does nothing if either ship is inactive."""

    target: ShipId

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> FollowUpEffects:
        target = battle_ctx.combatants.get(self.target)
        return self.apply_to_target(battle_ctx, actor, target) if target and target.is_active else None

    def apply_to_target(
        self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant
    ) -> FollowUpEffects:
        raise NotImplementedError
