"""Close-range attacks: ramming, boarding and Hit and Run."""

from collections.abc import Iterator
from typing import Literal

from rules.battle import component_rules, intel, species
from rules.battle.checks import GUNNERY_DUTY, HELM_DUTY, StoreOpposedRoll, build_battle_check, build_roll_effect
from rules.battle.context import BattleContext, BattleEffect, ShipCombatant, TargetedTurnEffect, TurnEffect
from rules.battle.manoeuvres import build_pilot_check, get_effective_speed
from rules.battle.models import IntelLevel
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.errors import UserError
from rules.flows import Effect
from rules.log_events import HeadlineEvent, RollEvent
from rules.references import ShipId
from rules.ships.attack_effects import ApplyImpactDamage
from rules.ships.critical_effects import InflictCritical, load_critical_hit_table
from rules.ships.gauge_effects import ChangeCrewPopulation, ChangeHullIntegrity, ChangeMorale
from rules.ships.stats import ShipStat, ShipTestTag, ShipTrait
from rules.ships.tables import HullClass
from rules.skills import PILOT_SKILL, Modifier, resolve_opposed

ASSAULT_APPROACH_DIFFICULTY, RAID_DIFFICULTY, FAILED_BREAK_AWAY_PENALTY = -20, 10, -20
RAID_RANGE, DEGREES_TO_BE_SHOT_DOWN, MAX_SERVITOR_CRITICAL_RESULT, MAX_OPPOSED_DEGREES = 5, 4, 6, 20
_RAM_DAMAGE = {
    HullClass.FRIGATE: "1d10",
    HullClass.LIGHT_CRUISER: "2d5",
    HullClass.CRUISER: "2d10",
    HullClass.BATTLECRUISER: "2d10",
    HullClass.GRAND_CRUISER: "2d10",
}

type AssaultKind = Literal["ram", "board"]


def list_available_assaults(battle_ctx: BattleContext, actor: ShipCombatant) -> list[tuple[AssaultKind, ShipCombatant]]:
    """Return each (kind, target) ram or boarding action that `actor` may take instead of shooting."""
    turn = battle_ctx.turn
    if (
        not turn.moved
        or turn.fired
        or turn.holding_fire
        or actor.unit.grappled
        or not (adjacent_enemies := battle_ctx.list_visible_enemies(actor, 1))
    ):
        return []
    options: list[tuple[AssaultKind, ShipCombatant]] = []
    if get_effective_speed(actor):
        options += [
            ("ram", enemy)
            for enemy in adjacent_enemies
            if "fore" in actor.unit.pose.list_arcs_containing(enemy.unit.pose)
        ]
    if not actor.ship.has_trait(ShipTrait.NO_BOARDING):
        options += [
            ("board", enemy) for enemy in adjacent_enemies if not enemy.unit.grappled and species.can_be_boarded(enemy)
        ]
    return options


def get_assault_duty(actor: ShipCombatant, assault_kind: AssaultKind) -> str:
    return GUNNERY_DUTY if assault_kind == "board" and actor.ship.has_trait(ShipTrait.GRAPPLES) else HELM_DUTY


def build_assault_check(
    battle_ctx: BattleContext, actor: ShipCombatant, assault_kind: AssaultKind, target: ShipCombatant
) -> SkillCheck:
    if get_assault_duty(actor, assault_kind) == GUNNERY_DUTY:
        return component_rules.build_grapple_check(battle_ctx, actor, target)
    difficulty = ASSAULT_APPROACH_DIFFICULTY + species.get_ram_bonus(actor) * (assault_kind == "ram")
    return build_pilot_check(battle_ctx, actor, f"{assault_kind.capitalize()} {target.name}", difficulty)


class AttemptAssault(TurnEffect):
    """Effect that requests the Pilot test to ram or board `target`. `way` is the kind of assault."""

    do: str = "battle.close"

    way: AssaultKind
    target: ShipId

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        target = battle_ctx.combatants.get(self.target)
        if not target or (self.way, target) not in list_available_assaults(battle_ctx, actor):
            raise UserError(
                f"{actor.name} cannot {self.way} that ship now. It must end its move within 1 VU and not have fired."
            )
        battle_ctx.turn.holding_fire = True
        battle_ctx.reveal_combatant(actor)
        battle_ctx.log_combatant_note(actor, f"tries to {self.way} {target.name}")
        success_effect = RamShip(target=target.id) if self.way == "ram" else StartBoarding(target=target.id)
        yield build_roll_effect(
            battle_ctx,
            actor,
            build_assault_check(battle_ctx, actor, self.way, target),
            get_assault_duty(actor, self.way),
            passed=[success_effect],
        )


class RamShip(TargetedTurnEffect):
    do: str = "battle.ram"

    def apply_to_target(
        self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant
    ) -> Iterator[Effect]:
        damage_dice = _RAM_DAMAGE.get(actor.ship.hull.hull_class, "1d5")
        extra_dice_count = actor.ship.get_stat(ShipStat.RAM_DICE)
        if extra_d5_count := actor.ship.get_stat(ShipStat.RAM_D5_COUNT):
            damage_dice += f"+{extra_d5_count}d5"
        hits_prow = "fore" in target.unit.pose.list_arcs_containing(actor.unit.pose)
        target_damage = battle_ctx.game.dice.roll_formula(
            damage_dice + f"+{extra_dice_count}d10" * (extra_dice_count > 0),
            actor.ship.get_stat(ShipStat.ARMOUR, ShipTestTag.FORE) - target.ship.get_stat(ShipStat.IMPACT_REDUCTION),
        )
        actor_damage = battle_ctx.game.dice.roll_formula(
            "1d5",
            target.ship.get_stat(ShipStat.ARMOUR, *[ShipTestTag.FORE] * hits_prow)
            - actor.ship.get_stat(ShipStat.IMPACT_REDUCTION),
        )
        battle_ctx.log_combatant_note(actor, f"rams {target.name}")
        battle_ctx.game.log_events(
            RollEvent(what="Ramming damage", roll=target_damage, secret=actor.ship.npc),
            RollEvent(what="Damage to the prow", roll=actor_damage, secret=target.ship.npc),
        )
        yield ApplyImpactDamage(
            ship=target.id,
            damage=target_damage.total,
            fore=hits_prow,
            aim=intel.build_critical_targeting(actor, target),
        )
        yield ApplyImpactDamage(ship=actor.id, damage=actor_damage.total, fore=True)


class StartBoarding(TargetedTurnEffect):
    do: str = "battle.grapple"

    def apply_to_target(self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> None:
        actor.unit.grappled, target.unit.grappled, actor.unit.boarder = target.id, actor.id, True
        battle_ctx.game.log_events(
            HeadlineEvent(
                title=f"{actor.name} boards {target.name}",
                summary="Neither ship can move or shoot until one surrenders or breaks away.",
            )
        )


def _list_repel_modifiers(defender: ShipCombatant) -> list[Modifier]:
    return [Modifier("prepared to repel", defender.unit.repelling)]


def build_boarding_check(battle_ctx: BattleContext, combatant: ShipCombatant, other: ShipCombatant) -> SkillCheck:
    ship, is_attacker = combatant.ship, combatant.unit.boarder
    relative_modifiers = [
        Modifier("more crew", 10 * max(0, (ship.population - other.ship.population) // 10)),
        Modifier("more Hull Integrity", 10 * max(0, (ship.hull_integrity - other.ship.hull_integrity) // 10)),
        *(other.ship.get_stat_breakdown(ShipStat.ENEMY_COMMAND) if is_attacker else []),
    ]
    visible_modifiers, hidden_modifiers = intel.split_visible_modifiers(
        other, relative_modifiers, IntelLevel.EVERYTHING
    )
    terms = [
        Modifier("turrets", 10 * ship.get_stat(ShipStat.TURRETS)),
        Modifier("failed to break away", FAILED_BREAK_AWAY_PENALTY * combatant.unit.wrong_footed),
        *([] if is_attacker else _list_repel_modifiers(combatant)),
        *visible_modifiers,
    ]
    prompt = f"{'Storm' if is_attacker else 'Repel the boarders from'} {other.name}"
    tags = [ShipTestTag.BOARDING, *[ShipTestTag.REPELLING] * (not is_attacker)]
    return build_battle_check(
        battle_ctx, combatant, prompt, ["Command"], tags=tags, terms=terms, hidden_modifiers=hidden_modifiers
    )


def _build_opposed_test(
    battle_ctx: BattleContext,
    sides: tuple[tuple[ShipCombatant, SkillCheck], tuple[ShipCombatant, SkillCheck]],
    resolution_effect: Effect,
    duty: str = "",
) -> list[Effect]:
    (attacker, attack), (defender, defence) = sides
    battle_ctx.turn.challenge = None
    return [
        build_roll_effect(battle_ctx, attacker, attack, duty, passed=[StoreOpposedRoll()], failed=[StoreOpposedRoll()]),
        build_roll_effect(battle_ctx, defender, defence, passed=[resolution_effect], failed=[resolution_effect]),
    ]


def _get_opposed_outcome(battle_ctx: BattleContext) -> tuple[bool | None, int]:
    """Return (whether the attacker won, the winner's degrees), or (None, 0) if neither side won."""
    attack, defence = battle_ctx.turn.challenge, battle_ctx.battle.last
    if not attack or not defence or (attacker_won := resolve_opposed(attack, defence)) is None:
        return None, 0
    return attacker_won, min(MAX_OPPOSED_DEGREES, (attack if attacker_won else defence).degrees)


def _prompt_or_use_first_option(
    battle_ctx: BattleContext, chooser: ShipCombatant, prompt: str, options: list[ChoiceOption]
) -> list[Effect]:
    """Return a Choice if the explorers control `chooser`, or else the effects of the first option."""
    should_prompt = (
        len(options) > 1
        and not chooser.ship.npc
        and not (battle_ctx.turn.auto and chooser is battle_ctx.acting_combatant)
    )
    return [Choice(prompt=prompt, by=Role.EXPLORER, options=options)] if should_prompt else list(options[0].then)


class FightBoardingRound(TargetedTurnEffect):
    """Effect that runs one opposed test of a boarding action, at the end of the boarder's turn."""

    do: str = "battle.struggle"

    def apply_to_target(self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> list[Effect]:
        sides = (
            (actor, build_boarding_check(battle_ctx, actor, target)),
            (target, build_boarding_check(battle_ctx, target, actor)),
        )
        actor.unit.wrong_footed = target.unit.wrong_footed = False
        return _build_opposed_test(battle_ctx, sides, ResolveBoardingRound(target=target.id))


class ResolveBoardingRound(TargetedTurnEffect):
    do: str = "battle.struggle_settled"

    def apply_to_target(
        self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant
    ) -> Iterator[Effect]:
        attacker_won, degrees = _get_opposed_outcome(battle_ctx)
        if attacker_won is None:
            battle_ctx.game.log_note("This round of the boarding action is a draw")
            return
        winner, loser = (actor, target) if attacker_won else (target, actor)
        battle_ctx.log_combatant_note(winner, "wins this round of the boarding action")
        if degrees:
            options = [_build_loss_option(loser, degrees - hull_loss, hull_loss) for hull_loss in range(degrees + 1)]
            yield from _prompt_or_use_first_option(
                battle_ctx, winner, f"Choose the loss that {loser.name} takes", options
            )
        yield RollSurrender(ship=loser.id)


def _build_loss_option(loser: ShipCombatant, crew_dice_count: int, hull_loss: int) -> ChoiceOption:
    labels = [f"{crew_dice_count}d5 Crew and Morale"] * bool(crew_dice_count) + [f"{hull_loss} Hull Integrity"] * bool(
        hull_loss
    )
    effects: list[Effect] = [ChangeHullIntegrity(ship=loser.id, lose=hull_loss, why="boarding")] * bool(hull_loss)
    if crew_dice_count:
        effects += [
            effect_type(ship=loser.id, lose=f"{crew_dice_count}d5", why="boarding")
            for effect_type in (ChangeCrewPopulation, ChangeMorale)
        ]
    return ChoiceOption(label=", ".join(labels), then=effects)


class RollSurrender(BattleEffect):
    """Effect that makes `ship` surrender if a d100 exceeds its Morale."""

    do: str = "battle.waver"

    ship: ShipId

    def apply_to_battle(self, battle_ctx: BattleContext) -> None:
        if (
            not (combatant := battle_ctx.combatants.get(self.ship))
            or not combatant.is_active
            or combatant.unit.fearless
        ):
            return
        roll = battle_ctx.game.dice.roll_formula("1d100")
        surrenders = roll.total > combatant.ship.morale
        label = f"{combatant.name}: surrender roll, against Morale {combatant.ship.morale}"
        battle_ctx.game.log_events(
            RollEvent(what=label, roll=roll, result="breaks" if surrenders else "holds", secret=combatant.ship.npc)
        )
        if surrenders:
            combatant.unit.out = "surrendered"
            battle_ctx.log_combatant_note(combatant, "surrenders")


def build_raid_approach_check(battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> SkillCheck:
    turrets = Modifier("enemy turrets", -10 * target.ship.get_stat(ShipStat.TURRETS))
    visible_modifiers, hidden_modifiers = intel.split_visible_modifiers(
        target, [turrets, *target.ship.get_stat_breakdown(ShipStat.ENEMY_PILOTING)]
    )
    return build_battle_check(
        battle_ctx,
        actor,
        f"Fly the raiders to {target.name}",
        [PILOT_SKILL],
        terms=visible_modifiers,
        hidden_modifiers=hidden_modifiers,
    )


def build_raid_check(
    battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant, bonus: int = 0
) -> SkillCheck:
    visible_modifiers, hidden_modifiers = intel.split_visible_modifiers(
        target, target.ship.get_stat_breakdown(ShipStat.ENEMY_COMMAND)
    )
    prompt = f"Lead the raid on {target.name}"
    return build_battle_check(
        battle_ctx,
        actor,
        prompt,
        ["Command"],
        RAID_DIFFICULTY,
        tags=[ShipTestTag.HIT_AND_RUN],
        terms=[*visible_modifiers, *[Modifier("squadrons landed", bonus)] * bool(bonus)],
        hidden_modifiers=hidden_modifiers,
    )


def start_hit_and_run(battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant, duty: str) -> Effect:
    battle_ctx.reveal_combatant(actor)
    battle_ctx.log_combatant_note(actor, f"sends raiders against {target.name}")
    raid = FightRaid(target=target.id, duty=duty)
    if actor.ship.has_trait(ShipTrait.TELEPORTARIUM):
        return raid
    return build_roll_effect(
        battle_ctx,
        actor,
        build_raid_approach_check(battle_ctx, actor, target),
        duty,
        passed=[raid],
        failed=[ResolveFailedRaidApproach()],
    )


class ResolveFailedRaidApproach(TurnEffect):
    do: str = "battle.turned_back"

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        if battle_ctx.battle.degrees >= DEGREES_TO_BE_SHOT_DOWN:
            summary = "The GM decides what happens to anyone who led the raid."
            battle_ctx.game.log_events(
                HeadlineEvent(title=f"The raiders from {actor.name} are shot down", summary=summary)
            )
            yield ChangeCrewPopulation(ship=actor.id, lose="1d5", why="raiders lost")
        else:
            battle_ctx.game.log_note("The raiders are turned back")


class FightRaid(TargetedTurnEffect):
    do: str = "battle.raid"

    duty: str
    bonus: int = 0  # to the raiders' test, from assault boats

    def apply_to_target(self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant) -> list[Effect]:
        if not species.can_be_boarded(target):
            battle_ctx.log_combatant_note(target, "cannot be boarded, so the raiders withdraw")
            return []
        prompt, terms = f"Repel the raiders from {actor.name}", _list_repel_modifiers(target)
        defence = build_battle_check(
            battle_ctx, target, prompt, ["Command"], RAID_DIFFICULTY, tags=[ShipTestTag.REPELLING], terms=terms
        )
        sides = (actor, build_raid_check(battle_ctx, actor, target, self.bonus)), (target, defence)
        return _build_opposed_test(battle_ctx, sides, ResolveRaid(target=target.id), self.duty)


class ResolveRaid(TargetedTurnEffect):
    do: str = "battle.raid_settled"

    def apply_to_target(
        self, battle_ctx: BattleContext, actor: ShipCombatant, target: ShipCombatant
    ) -> Iterator[Effect]:
        attacker_won, degrees = _get_opposed_outcome(battle_ctx)
        if not attacker_won:
            battle_ctx.log_combatant_note(target, "throws the raiders back")
            return
        if actor.ship.has_trait(ShipTrait.MURDER_SERVITORS):
            results = set(range(1, MAX_SERVITOR_CRITICAL_RESULT + 1))
        else:
            results = {battle_ctx.game.roll_and_log("Critical hit from the raid", "1d5") for _ in range(2)}
        options = []
        for result in sorted(results, reverse=True):
            hit = load_critical_hit_table().get_row(result)
            critical = InflictCritical(ship=target.id, result=result, aim=intel.build_critical_targeting(actor, target))
            options.append(ChoiceOption(label=hit.name, detail=hit.summary, then=[critical]))
        yield from _prompt_or_use_first_option(
            battle_ctx, actor, f"Choose the raid's critical hit on {target.name}", options
        )
        yield ChangeHullIntegrity(ship=target.id, lose=degrees, why="raiders")
