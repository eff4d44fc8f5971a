"""Resolution of weapon attacks: hits, void shields, Armour and criticals."""

from collections import Counter
from collections.abc import Iterator

from rules.dice import DiceAmount, Roll, add_constant, parse_formula
from rules.entity import SavedModel
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.formatting import format_count, join_with_commas
from rules.game import Game
from rules.log_events import RollEvent
from rules.ships.component_effects import InflictConditions, list_undestroyed_components
from rules.ships.components import Component, ComponentCondition
from rules.ships.critical_effects import CriticalTargeting, InflictCritical
from rules.ships.gauge_effects import ChangeCrewPopulation, ChangeHullIntegrity, ShipEffect, log_ship_roll
from rules.ships.models import Ship, TurnPenalty
from rules.ships.stats import ShipBonus, ShipStat, ShipTestTag, ShipTrait
from rules.ships.tables import ShipWeaponProfile, load_component_table
from rules.skill_tests import resolve_rating_test

DEGREES_PER_LANCE_HIT = 3
DAMAGE_PER_DISRUPTION = 5
MANOEUVRABILITY_PER_DRAIN = 5
MAX_SHIELD_FAILURE_ROLL = 3
BLINDED_PENALTY = TurnPenalty(name="blinded", bonus=ShipBonus(value=-15, skills=("Ballistic Skill",)))


def get_catalogue_weapon(component_id: str) -> ShipWeaponProfile:
    """Return the weapon profile of the catalogue component `component_id`, such as "ryza"."""
    weapon = load_component_table()[component_id].weapon
    assert weapon, f"component {component_id} is not a weapon"
    return weapon


def find_overcharge_drive(game: Game, ship: Ship) -> Component | None:
    """Return a working drive that can overcharge a weapon in this battle and session, or None."""
    drives = (
        component for component in ship.components if component.is_working and ShipTrait.OVERCHARGES in component.traits
    )
    return next(
        (component for component in drives if ship.battle and component.overcharged_in != game.calendar.session), None
    )


def overcharge_weapon(game: Game, ship: Ship, weapon: Component) -> None:
    if not (drive := find_overcharge_drive(game, ship)):
        raise UserError("A weapon can be overcharged only once a session, in battle, and with a working drive.")
    roll = game.dice.roll_formula("1d5")
    drive.overcharged_in, weapon.overcharge = game.calendar.session, roll.total
    log_ship_roll(game, ship, f"{weapon.name} is overcharged", roll, f"Damage {roll.total:+} this round")


class WeaponShot(SavedModel):
    """A successful Ballistic Skill test with `weapon`, passed by `degrees`."""

    weapon: ShipWeaponProfile
    degrees: int
    hits_per_step: int = 1  # multiplies the hits that degrees add
    extra_crew_loss: int = 0  # for each hit that passes the shields

    @property
    def hit_count(self) -> int:
        degrees_per_hit = self.weapon.degrees_per_hit or (DEGREES_PER_LANCE_HIT if self.weapon.lance else 1)
        return min(self.weapon.strength, 1 + self.degrees // degrees_per_hit * self.hits_per_step)

    @property
    def is_critical(self) -> bool:
        return 0 < self.weapon.crit <= self.degrees


def limit_damage_by_distance(shot: WeaponShot, distance: float) -> WeaponShot:
    """Return `shot` without its damage constant if `distance` exceeds the weapon's `full_damage_range`."""
    weapon = shot.weapon
    if not 0 < weapon.full_damage_range < distance:
        return shot
    damage = add_constant(weapon.damage, -parse_formula(str(weapon.damage)).constant)
    return WeaponShot(weapon=weapon.model_copy(update={"damage": damage}), degrees=shot.degrees)


class ApplyImpactDamage(ShipEffect):
    """Effect that applies `damage`, less Armour, after shields. `at_least` is the minimum result.

    On a crippled ship the remaining damage is used as a critical result instead.
    """

    do: str = "ship.impact"

    damage: DiceAmount
    ignores_armour: bool = False
    fore: bool = False  # whether it hits the prow
    at_least: int = 0
    penetration: int = 0  # subtracted from Armour
    aim: CriticalTargeting | None = None
    why: str = ""

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        damage = game.roll_and_log(self.why or "Damage", self.damage)
        armour = 0 if self.ignores_armour else ship.get_stat(ShipStat.ARMOUR, *[ShipTestTag.FORE] * self.fore)
        armour = max(0, armour - self.penetration)
        net_damage = max(self.at_least, damage - armour)
        if net_damage <= 0:
            game.log_note(f"The armour of {ship.name} holds")
        elif ship.is_crippled:
            yield InflictCritical(ship=self.ship, result=net_damage, aim=self.aim)
        else:
            if ship.npc:  # an NPC ship's values are GM-only
                game.log_note(f"The hull of {ship.name} is damaged")
            breakdown = f"{damage} less Armour {armour}" if armour and damage else ""
            yield ChangeHullIntegrity(ship=self.ship, lose=net_damage, why=join_with_commas(self.why, breakdown))


def count_absorbed_hits(game: Game, ship: Ship, shield_count: int, hit_count: int) -> int:
    """Return how many of `hit_count` hits are stopped by `shield_count` void shields of `ship`."""
    absorbed_count = min(shield_count, hit_count)
    if ship.has_trait(ShipTrait.UNRELIABLE_SHIELDS):
        return sum(game.dice.roll_die(10) > MAX_SHIELD_FAILURE_ROLL for _ in range(absorbed_count))
    return absorbed_count


class ResolveHits(ShipEffect):
    """Effect that resolves simultaneous `shots`: one lance, or a macrobattery salvo.

    It causes at most one critical. Shields absorb the first hits; `shields` is the number still up against this
    attacker, or None for all of them.
    """

    do: str = "ship.strike"

    shots: list[WeaponShot]
    shields: int | None = None
    secret_weapons: bool = False  # the damage total is public, but its dice are GM-only
    fore: bool = False
    aim: CriticalTargeting | None = None

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        shields = ship.get_stat(ShipStat.SHIELDS) if self.shields is None else self.shields
        hits = [shot.weapon for shot in self.shots for _ in range(shot.hit_count)]
        absorbed_count = count_absorbed_hits(game, ship, shields, len(hits))
        unshielded_hits = hits[absorbed_count:]
        damaging_hits = [weapon for weapon in unshielded_hits if weapon.on_hit in ("", "blind")]
        rolls = [game.dice.roll_formula(weapon.damage) for weapon in damaging_hits]
        hit_summary = format_count(len(hits), "hit") + (
            f", {absorbed_count} stopped by shields" if absorbed_count else ""
        )
        total = sum(roll.total for roll in rolls)
        if rolls:
            formula_counts = Counter(roll.formula for roll in rolls)
            formula = " + ".join(
                f"{count} × ({hit_formula})" if count > 1 else hit_formula
                for hit_formula, count in formula_counts.items()
            )
            faces = tuple(face for roll in rolls for face in roll.faces)
            game.log_events(
                RollEvent(what=f"Damage ({hit_summary})", roll=Roll(formula, faces, total), secret=self.secret_weapons)
            )
            if self.secret_weapons:
                game.log_note(f"Damage ({hit_summary}): {total}")
        else:
            game.log_note(hit_summary)
        critical_shot = next((shot for shot in self.shots if shot.is_critical), None)
        if rolls or (critical_shot and not ship.is_crippled):
            is_lance = all(weapon.lance for weapon in hits)
            min_damage = int(bool(critical_shot) and not ship.is_crippled)
            yield ApplyImpactDamage(
                ship=self.ship,
                damage=total,
                ignores_armour=is_lance,
                fore=self.fore,
                at_least=min_damage,
                aim=self.aim,
                penetration=max((weapon.penetration for weapon in damaging_hits), default=0),
            )
        if critical_shot:
            weapon = critical_shot.weapon
            yield InflictCritical(
                ship=self.ship, result=weapon.critical_result, components_hit=weapon.components_hit, aim=self.aim
            )
        crew_losses = [shot.extra_crew_loss for shot in self.shots for _ in range(shot.hit_count)]
        if crew_loss := sum(crew_losses[absorbed_count:]):
            yield ChangeCrewPopulation(ship=self.ship, lose=crew_loss)
        yield from self._apply_special_hits(game, ship, unshielded_hits)

    def _apply_special_hits(self, game: Game, ship: Ship, hits: list[ShipWeaponProfile]) -> Iterator[Effect]:
        """Apply the `on_hit` rules of `hits`, which have passed the shields."""
        rule_counts = Counter(weapon.on_hit for weapon in hits)
        if rule_counts["blind"] and ship.battle and BLINDED_PENALTY not in ship.turn_penalties:
            ship.turn_penalties.append(BLINDED_PENALTY.model_copy())
            game.log_note(f"{ship.name} takes {BLINDED_PENALTY.bonus.value} to shoot on its next turn")
        if (drain_count := rule_counts["drain"]) and ship.battle:
            ship.turn_penalties.append(
                TurnPenalty(name="drained", bonus=ShipBonus(value=-drain_count, stat=ShipStat.SPEED))
            )
            game.log_note(f"{ship.name} loses {drain_count} Speed on its next turn")
        if (loss := MANOEUVRABILITY_PER_DRAIN * rule_counts["drain_manoeuvrability"]) and ship.battle:
            ship.turn_penalties.append(
                TurnPenalty(name="drained", bonus=ShipBonus(value=-loss, stat=ShipStat.MANOEUVRABILITY))
            )
            game.log_note(f"{ship.name} loses {loss} Manoeuvrability on its next turn")
        if rule_counts["disrupt"]:
            total = sum(game.dice.roll_formula(weapon.damage).total for weapon in hits if weapon.on_hit == "disrupt")
            game.log_note(f"Disruption: {total}")
            net_damage = max(0, total - ship.get_stat(ShipStat.ARMOUR, *[ShipTestTag.FORE] * self.fore))
            powered = [other for other in list_undestroyed_components(ship) if other.is_working]
            for component in game.dice.pick_distinct(powered, net_damage // DAMAGE_PER_DISRUPTION):
                yield InflictConditions(
                    ship=self.ship, component=component.number, conditions=[ComponentCondition.UNPOWERED]
                )


class FireSalvo(ShipEffect):
    """Effect for an attack from outside a battle: a Ballistic Skill test, then ResolveHits.

    `weapon` is a weapon profile or a catalogue component id.
    """

    do: str = "salvo"

    weapon: ShipWeaponProfile | str
    ballistic_skill: int
    shields: int | None = None  # overrides the ship's shield count
    attacker: str = "The enemy"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> Iterator[Effect]:
        weapon = get_catalogue_weapon(self.weapon) if isinstance(self.weapon, str) else self.weapon
        modifiers = ship.get_stat_breakdown(ShipStat.ENEMY_SHOOTING, *[ShipTestTag.LANCE] * weapon.lance)
        result = resolve_rating_test(game, "Ballistic Skill", self.ballistic_skill, self.attacker, modifiers)
        if result.passed:
            yield ResolveHits(
                ship=self.ship, shots=[WeaponShot(weapon=weapon, degrees=result.degrees)], shields=self.shields
            )
