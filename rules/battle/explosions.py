"""Effects of an exploding ship on nearby ships."""

from collections.abc import Iterator

from rules.battle.checks import build_roll_effect
from rules.battle.context import BattleContext, BattleEffect, ShipCombatant
from rules.battle.manoeuvres import build_pilot_check
from rules.flows import Effect
from rules.health.mortality import mark_crew_dying
from rules.log_events import HeadlineEvent
from rules.references import ShipId
from rules.ships.attack_effects import ApplyImpactDamage, ResolveHits, WeaponShot
from rules.ships.models import get_flagship
from rules.ships.tables import ShipWeaponProfile

EXPLOSION_DODGE_DIFFICULTY = -20
_UNREACHABLE_CRIT_RATING = 99


def iter_explosion_effects(battle_ctx: BattleContext, exploding_vessel: ShipCombatant) -> Iterator[Effect]:
    is_warp_explosion = "warp_explosion" in exploding_vessel.ship.injuries
    if not is_warp_explosion and "plasma_explosion" not in exploding_vessel.ship.injuries:
        return
    blast_radius = battle_ctx.game.roll_and_log("Reach of the blast, in VU", "2d10" if is_warp_explosion else "1d10")
    rift_radius = battle_ctx.game.roll_and_log("Reach of the rift, in VU", "1d5") if is_warp_explosion else -1
    for combatant in battle_ctx.active_combatants:
        if (distance := exploding_vessel.get_distance_to(combatant)) <= max(blast_radius, rift_radius):
            battle_ctx.reveal_combatant(combatant)
        if distance <= blast_radius:
            check = build_pilot_check(
                battle_ctx,
                combatant,
                f"Steer clear of the explosion of {exploding_vessel.name}",
                EXPLOSION_DODGE_DIFFICULTY,
            )
            warp_damage = ApplyImpactDamage(
                ship=combatant.id, damage="1d10", ignores_armour=True, why=f"Warp blast on {combatant.name}"
            )
            yield build_roll_effect(
                battle_ctx,
                combatant,
                check,
                failed=[warp_damage if is_warp_explosion else ApplyDebrisDamage(ship=combatant.id)],
            )
        if distance <= rift_radius:
            check = build_pilot_check(battle_ctx, combatant, "Pull clear of the rift", 0)
            yield build_roll_effect(battle_ctx, combatant, check, failed=[DestroyByWarpRift(ship=combatant.id)])


class ApplyDebrisDamage(BattleEffect):
    do: str = "battle.wreckage"

    ship: ShipId

    def apply_to_battle(self, battle_ctx: BattleContext) -> Iterator[Effect]:
        if combatant := battle_ctx.combatants.get(self.ship):
            hit_count = battle_ctx.game.roll_and_log(f"Wreckage strikes {combatant.name}", "1d5")
            debris = ShipWeaponProfile(strength=hit_count, damage="1d10+4", crit=_UNREACHABLE_CRIT_RATING, range=0)
            yield ResolveHits(ship=combatant.id, shots=[WeaponShot(weapon=debris, degrees=hit_count)])


class DestroyByWarpRift(BattleEffect):
    do: str = "battle.swallowed"

    ship: ShipId

    def apply_to_battle(self, battle_ctx: BattleContext) -> None:
        if (combatant := battle_ctx.combatants.get(self.ship)) and combatant.is_active:
            combatant.ship.fate = combatant.unit.out = "destroyed"
            summary = "The GM decides whether the ship ever returns."
            battle_ctx.game.log_events(
                HeadlineEvent(title=f"{combatant.name} is dragged into the warp", summary=summary)
            )
            if combatant.ship is get_flagship(battle_ctx.game):
                mark_crew_dying(battle_ctx.game)
