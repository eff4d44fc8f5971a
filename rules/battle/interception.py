"""Defence against torpedoes and attack craft: turrets, patrols and dogfights."""

from collections.abc import Iterator
from math import ceil

from rules.battle import ordnance
from rules.battle.checks import RollCrewCheck, StoreOpposedRoll, build_battle_check, build_roll_effect
from rules.battle.context import BattleContext, BattleEffect, FollowUpEffects, ShipCombatant
from rules.battle.models import CraftWing, OrdnanceMarker, TorpedoSalvo
from rules.decisions import SkillCheck
from rules.flows import Effect
from rules.formatting import format_count
from rules.references import ShipId
from rules.ships.enemies import find_species
from rules.ships.gauge_effects import log_ship_roll
from rules.ships.ordnance import Squadron
from rules.ships.stats import ShipStat, ShipTestTag
from rules.skills import Modifier, SkillResult

PATROL_RANGE, TURRET_BONUS, ESCORT_PENALTY, DEGREES_FOR_NO_LOSSES = 5, 5, -10, 4


class MarkerEffect(BattleEffect):
    """Base class of effects on the marker `number`. Does nothing if it or its ship has left the battle."""

    number: int

    def apply_to_battle(self, battle_ctx: BattleContext) -> FollowUpEffects:
        marker = ordnance.find_marker(battle_ctx.battle, self.number)
        owner = battle_ctx.combatants.get(marker.ship) if marker else None
        return self.apply_to_marker(battle_ctx, marker, owner) if marker and owner else None

    def apply_to_marker(
        self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant
    ) -> FollowUpEffects:
        raise NotImplementedError


def destroy_ordnance(battle_ctx: BattleContext, marker: OrdnanceMarker, count: int, cause: str) -> None:
    """Remove up to `count` torpedoes or squadrons from `marker`, fighters first.

    A removed squadron loses craft and returns to its carrier.
    """
    if not (count := min(count, marker.count)):
        return
    unit_nouns = ("torpedo", "torpedoes") if isinstance(marker, TorpedoSalvo) else ("squadron", "squadrons")
    ordnance.log_marker_note(battle_ctx, marker, f"loses {format_count(count, *unit_nouns)} to {cause}")
    if isinstance(marker, TorpedoSalvo):
        marker.torpedoes.count -= count
    elif isinstance(marker, CraftWing):
        squadrons = [*marker.fighters, *marker.strike_squadrons]
        marker.squadrons = squadrons[count:]
        for squadron in squadrons[:count]:
            _apply_squadron_losses(battle_ctx, battle_ctx.combatants[marker.ship], squadron)
    if not marker.count:
        ordnance.remove_marker(battle_ctx, marker)


def _apply_squadron_losses(battle_ctx: BattleContext, carrier: ShipCombatant, squadron: Squadron) -> None:
    entry, ship = squadron.craft_entry, carrier.ship
    roll = battle_ctx.game.dice.roll_formula("1d10", entry.loss_modifier - ship.effective_crew_rating // 10)
    squadron.losses = min(entry.size, squadron.losses + max(0, roll.total))
    result = f"{squadron.craft_count} of {entry.size} return" if squadron.craft_count else "the squadron is lost"
    log_ship_roll(battle_ctx.game, ship, f"{entry.name} losses", roll, result)
    ordnance.stow_squadron(carrier, squadron)


class FireTurrets(MarkerEffect):
    """Effect in which the crew of `target` fires its turrets at the marker."""

    do: str = "battle.fire_turrets"

    target: ShipId

    def apply_to_marker(
        self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant
    ) -> FollowUpEffects:
        target = battle_ctx.combatants.get(self.target)
        if not target or not target.is_active or not (turret_count := target.ship.get_stat(ShipStat.TURRETS)):
            return None
        species, wing = find_species(owner.ship), marker if isinstance(marker, CraftWing) else None
        is_evasive = species and species.evades_turrets and (not wing or wing.role == "bomber")
        terms = [
            Modifier("turrets", 0 if is_evasive else TURRET_BONUS * turret_count),
            Modifier("escorts", ESCORT_PENALTY * len(wing.fighters) if wing else 0),
        ]
        check = SkillCheck(
            prompt=f"Turrets at {marker.label}",
            skills=["Ballistic Skill"],
            modifiers=[term for term in terms if term.value],
            ship=target.id,
            secret=target.ship.npc,
            passed=[ResolveTurretHits(number=self.number)],
        )
        return [RollCrewCheck(check=check)]


class ResolveTurretHits(MarkerEffect):
    do: str = "battle.turret_hits"

    def apply_to_marker(self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant) -> None:
        destroy_ordnance(battle_ctx, marker, 1 + battle_ctx.battle.degrees // 2, "turrets")


def list_intercepting_patrols(battle_ctx: BattleContext, marker: OrdnanceMarker) -> list[CraftWing]:
    """Return the enemy patrols within PATROL_RANGE that have not yet met `marker` during its current move."""
    return [
        wing
        for wing in battle_ctx.battle.wings
        if wing.mission == "patrol"
        and wing.side != marker.side
        and wing.number not in marker.met_patrols
        and wing.pose.get_distance_to(marker.pose) <= PATROL_RANGE
    ]


def iter_patrol_effects(battle_ctx: BattleContext, marker: OrdnanceMarker) -> Iterator[Effect]:
    for patrol in list_intercepting_patrols(battle_ctx, marker):
        marker.met_patrols.append(patrol.number)
        yield StartDogfight(number=patrol.number, opponent=marker.number)


def build_craft_check(
    battle_ctx: BattleContext,
    carrier: ShipCombatant,
    squadrons: list[Squadron],
    prompt: str,
    visible_modifiers: list[Modifier],
    hidden_modifiers: list[Modifier],
) -> SkillCheck:
    return build_battle_check(
        battle_ctx,
        carrier,
        prompt,
        ["Command"],
        tags=[ShipTestTag.ATTACK_CRAFT],
        terms=[*ordnance.list_craft_modifiers(carrier, squadrons), *visible_modifiers],
        hidden_modifiers=hidden_modifiers,
    )


class StartDogfight(MarkerEffect):
    """Effect in which the fighter wing `number` attacks the marker `opponent`. Torpedoes do not roll."""

    do: str = "battle.dogfight"

    opponent: int

    def apply_to_marker(
        self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant
    ) -> Iterator[Effect]:
        opponent = ordnance.find_marker(battle_ctx.battle, self.opponent)
        if not isinstance(marker, CraftWing) or not opponent or opponent.ship not in battle_ctx.combatants:
            return
        battle_ctx.reveal_combatant(owner)
        ordnance.log_marker_note(battle_ctx, marker, f"intercepts {opponent.label}")
        squadrons = marker.squadrons[: ceil(marker.count / 2)] if marker.mission == "patrol" else marker.squadrons
        check = build_craft_check(battle_ctx, owner, squadrons, f"{marker.label} against {opponent.label}", [], [])
        battle_ctx.turn.challenge = None
        yield build_roll_effect(battle_ctx, owner, check, passed=[StoreOpposedRoll()], failed=[StoreOpposedRoll()])
        resolution = ResolveDogfight(number=self.number, opponent=self.opponent, squadron_count=len(squadrons))
        if isinstance(opponent, CraftWing):
            carrier, prompt = battle_ctx.combatants[opponent.ship], f"{opponent.label} against {marker.label}"
            check = build_craft_check(battle_ctx, carrier, opponent.fighters or opponent.squadrons, prompt, [], [])
            yield build_roll_effect(battle_ctx, carrier, check, passed=[resolution], failed=[resolution])
        else:
            yield resolution


def _count_kills(result: SkillResult | None) -> int:
    return result.degrees if result and result.passed else 0


class ResolveDogfight(MarkerEffect):
    """Effect that applies both rolls of a dogfight. `squadron_count` bounds the losses of the wing `number`."""

    do: str = "battle.dogfight_result"

    opponent: int
    squadron_count: int

    def apply_to_marker(self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant) -> None:
        if not (opponent := ordnance.find_marker(battle_ctx.battle, self.opponent)):
            return
        kill_count = _count_kills(battle_ctx.turn.challenge)
        loss_count = _count_kills(battle_ctx.battle.last) if isinstance(opponent, CraftWing) else 0
        lead = kill_count - loss_count
        if not (kill_count or loss_count):
            battle_ctx.game.log_note("Nothing is shot down")
        if lead > -DEGREES_FOR_NO_LOSSES:
            destroy_ordnance(battle_ctx, opponent, kill_count, marker.label)
        if lead < DEGREES_FOR_NO_LOSSES:
            destroy_ordnance(battle_ctx, marker, min(loss_count, self.squadron_count), opponent.label)
