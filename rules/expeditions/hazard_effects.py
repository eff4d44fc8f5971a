"""Hazard effects that harm or trap the explorers that they target."""

from collections.abc import Iterator
from math import ceil
from typing import Literal

from rules.characters.weapons import DamageType
from rules.crew import Explorer, HarmTrack, Role
from rules.damage.conditions import is_dead_or_dying, remove_condition
from rules.damage.hits import SHOCKING_BONUS_PER_ARMOUR_POINT, TOXIC_MODIFIER_PER_WOUND
from rules.damage.models import DamageResult
from rules.damage.ongoing_harm import ResolveOngoingHarm
from rules.decisions import Choice, ChoiceOption, ConcurrentDecisions
from rules.dice import DiceAmount
from rules.effects import AddCondition, AddSheetNote, ChangeHarmTrack, DamageExplorer, build_toughness_choice
from rules.expeditions import tables
from rules.expeditions.checks import RequestHazardTest, TargetedHazardEffect, get_flow_environment
from rules.expeditions.exposure import PROTECTION_BONUSES, PROTECTION_NAMES, get_protection, list_unsealed_ids
from rules.expeditions.models import require_encounter
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_modifiers
from rules.game import Game
from rules.health.exposure import expose_character
from rules.log_events import RollEvent
from rules.skill_tests import resolve_rating_test
from rules.skills import Modifier
from rules.treasure.falls import reduce_fall
from rules.worlds import tables as world_tables

DEGREES_PER_FATIGUE, MIN_DEGREES_FOR_COLLAPSE = 3, 3
_DAMAGE_TYPES: dict[str, DamageType] = {"Energy": "E", "Explosive": "X", "Rending": "R"}


class InflictHazardDamage(TargetedHazardEffect):
    """Effect that damages each target, then asks for the tests that its `qualities` require."""

    do: str = "expedition.hit"

    amount: DiceAmount
    type: Literal["", "Energy", "Explosive", "Impact", "Rending"] = ""
    qualities: list[Literal["Primitive", "Shocking", "Snare", "Tearing", "Toxic"]] = []
    penetration: int = 0
    ignores_armour: bool = False
    raw: bool = False  # it ignores Toughness Bonus too
    times: DiceAmount = 1
    # Multiply the integer `amount` by the last test's degrees of failure, minimum 1
    per_degree: bool = False

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        amount = int(self.amount) * max(1, flow.degrees) if self.per_degree else self.amount
        damage = DamageExplorer(
            amount=amount,
            penetration=self.penetration,
            ignores_armour=self.ignores_armour or self.raw,
            ignores_toughness=self.raw,
            primitive="Primitive" in self.qualities,
            tearing="Tearing" in self.qualities,
            damage_type=_DAMAGE_TYPES.get(self.type, "I"),
        )
        is_rending_toxic = self.type == "Rending" and any(
            hazard.festers for _, hazard, _ in get_flow_environment(game, flow).list_active_hazards()
        )
        follow_up_tests: list[RequestHazardTest] = []
        toughness_prompts: list[Effect] = []
        harm_effects: list[Effect] = []
        for explorer in self.list_targets(game, flow):
            if not (self.raw or explorer.has_toughness_bonus):
                deferred_damage = self.model_copy(update={"who": [explorer.id], "amount": amount, "per_degree": False})
                toughness_prompts.append(build_toughness_choice(explorer, deferred_damage))
                continue
            hit_count = game.roll_and_log("Hits", self.times)
            results = [damage.inflict_hit(game, explorer) for _ in range(hit_count)]
            if any(result.critical_ids for result in results):
                harm_effects.append(ResolveOngoingHarm(who=explorer.id))
            if results and not is_dead_or_dying(explorer):
                is_toxic = is_rending_toxic or "Toxic" in self.qualities
                follow_up_tests += self._iter_quality_tests(explorer, results, toxic=is_toxic)
        yield ConcurrentDecisions(
            decisions=[
                *toughness_prompts,
                *(check for follow_up in follow_up_tests for check in follow_up.iter_checks(game, flow)),
            ]
        )
        yield from harm_effects

    def _iter_quality_tests(
        self, explorer: Explorer, results: list[DamageResult], *, toxic: bool
    ) -> Iterator[RequestHazardTest]:
        """Yield the tests as decisions, which `apply_damage` would roll at once, so that Fate can re-roll them."""
        explorer_ids, wounds = [explorer.id], sum(result.wounds for result in results)
        if toxic and wounds:
            poison = InflictHazardDamage(amount="1d10", type="Impact", raw=True)
            yield RequestHazardTest(
                who=explorer_ids,
                prompt="Resist the poison",
                skills={"Toughness": TOXIC_MODIFIER_PER_WOUND * wounds},
                tags=["poison"],
                failed=[poison],
            )
        if "Shocking" in self.qualities and wounds:
            stun = AddCondition(condition="stunned", rounds=ceil(wounds / 2))
            bonus = SHOCKING_BONUS_PER_ARMOUR_POINT * results[-1].armour_points
            yield RequestHazardTest(
                who=explorer_ids, prompt="Withstand the shock", skills={"Toughness": bonus}, failed=[stun]
            )
        if "Snare" in self.qualities:
            snared = TrapExplorers(escape={"Strength": 0, "Agility": 0}, rescue={"Strength": 0})
            failed: Effects = [AddCondition(condition="snared"), snared]
            yield RequestHazardTest(who=explorer_ids, prompt="Slip the snare", skills={"Agility": 0}, failed=failed)


class InflictFallDamage(TargetedHazardEffect):
    do: str = "expedition.fall"

    metres: DiceAmount

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        for explorer in self.list_targets(game, flow):
            roll = game.dice.roll_formula(self.metres)
            game.log_events(RollEvent(what="Metres fallen", roll=roll, who=explorer.id))
            if metres := reduce_fall(game, explorer, roll.total):
                yield InflictHazardDamage(
                    who=[explorer.id], amount=f"1d10+{metres}", type="Impact", ignores_armour=True
                )


class ShootAtExplorers(TargetedHazardEffect):
    """Effect that rolls Ballistic Skill `skill` against each target. Those hit must Dodge or suffer `then`."""

    do: str = "expedition.shot"

    skill: int
    then: Effects

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        hit_ids = []
        for explorer in self.list_targets(game, flow):
            result = resolve_rating_test(game, "Ballistic Skill", self.skill, "The attacker", secret=True)
            game.log_note("The shot is on target" if result.passed else "The shot goes wide", explorer_id=explorer.id)
            hit_ids += [explorer.id] * result.passed
        if hit_ids:
            yield RequestHazardTest(who=hit_ids, prompt="Dive for cover", skills={"Dodge": 0}, failed=self.then)


def list_harm_modifiers(game: Game, flow: Flow, track: HarmTrack) -> list[Modifier]:
    """Return what the environment and motive of the encounter `flow` add to each gain on `track`."""
    modifiers = get_flow_environment(game, flow).list_harm_modifiers(track)
    expedition = require_encounter(flow).find_expedition(game)
    if expedition and (motive_modifier := tables.get_motives_by_id()[expedition.motive].worsens.get(track)):
        modifiers.append(Modifier("this place", motive_modifier))
    return modifiers


class InflictTrackHarm(TargetedHazardEffect):
    """Effect that adds Fatigue, Corruption or Insanity, including the modifiers of the environment and motive."""

    do: str = "expedition.suffer"

    track: HarmTrack
    amount: DiceAmount = 1
    per_degree: bool = False  # as in `InflictHazardDamage`
    fatal: bool = False  # kills an explorer whom this Fatigue knocks out
    # Heat or cold Fatigue: increases with degrees of failure, and the excess becomes Wounds
    elements: bool = False

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        modifiers = list_harm_modifiers(game, flow, self.track)
        reason = format_modifiers(modifiers)
        for explorer in self.list_targets(game, flow):
            roll = game.dice.roll_formula(self.amount)
            if roll.faces:
                game.log_events(RollEvent(what=self.track.title(), roll=roll, who=explorer.id))
            gain = roll.total * (max(1, flow.degrees) if self.per_degree else 1) + sum(
                modifier.value for modifier in modifiers
            )
            if self.elements:
                gain += max(0, flow.degrees - 1) // DEGREES_PER_FATIGUE
            # If the Toughness Bonus is unknown, apply no Fatigue limit.
            excess_fatigue = (
                max(0, explorer.fatigue + gain - explorer.toughness_bonus) if explorer.toughness_bonus else 0
            )
            wounds = min(gain, excess_fatigue) * self.elements
            yield ChangeHarmTrack(who=explorer.id, track=self.track, gain=gain - wounds, why=reason)
            yield ChangeHarmTrack(who=explorer.id, track="wounds", gain=wounds, why="exposure")
            if self.fatal and excess_fatigue:
                yield AddCondition(who=explorer.id, condition="dying")


class RecordNarrativeEffect(TargetedHazardEffect):
    """Effect that records `text`, a consequence with no field on the sheet.

    `{}` is replaced by the rolled `amount`.
    """

    do: str = "expedition.befall"

    text: str
    amount: DiceAmount = 0
    plus_degrees: bool = False
    lasting: bool = False  # add it to the sheet's notes instead of only logging it

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        for explorer in self.list_targets(game, flow):
            roll = game.dice.roll_formula(self.amount, flow.degrees * self.plus_degrees)
            text = self.text.format(f"{roll.total} ({roll.formula})" if roll.faces else roll.total)
            if self.lasting and (roll.faces or text not in explorer.notes):
                yield AddSheetNote(who=explorer.id, text=text)
            else:
                game.log_note(text, explorer_id=explorer.id)


class TrapExplorers(TargetedHazardEffect):
    """Effect that traps each target until an `escape` test or a teammate's `rescue` test succeeds.

    A severe failure deals `shifts` damage to everyone who is trapped.
    """

    do: str = "expedition.trapped"

    escape: dict[str, int] = {}
    rescue: dict[str, int]
    shifts: DiceAmount = 0

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        encounter, victims = require_encounter(flow), self.list_targets(game, flow)
        for victim in victims:
            if victim.id not in encounter.trapped:
                encounter.trapped.append(victim.id)
                game.log_note("Trapped", explorer_id=victim.id)
        yield ConcurrentDecisions(decisions=[self._build_escape_choice(victim) for victim in victims])

    def _build_escape_choice(self, victim: Explorer) -> Choice:
        def build_option(label: str, skills: dict[str, int], *, helped: bool) -> ChoiceOption:
            detail = " or ".join(f"{skill} {difficulty:+}" for skill, difficulty in skills.items())
            trap = self.model_copy(update={"who": [victim.id]})
            return ChoiceOption(label=label, detail=detail, then=[_AttemptEscape(trap=trap, helped=helped)])

        escape_options = [build_option("Struggle free", self.escape, helped=False)] if self.escape else []
        options = [*escape_options, build_option("Call for help", self.rescue, helped=True)]
        return Choice(prompt="Trapped: find a way out", by=Role.EXPLORER, only=[victim.id], options=options)


class _AttemptEscape(Effect):
    do: str = "expedition.struggle"

    trap: TrapExplorers
    helped: bool

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield _ReleaseTrapped(who=self.trap.who)

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        encounter, trap = require_encounter(flow), self.trap
        free_ids = [explorer_id for explorer_id in encounter.team if explorer_id not in encounter.trapped]
        escape_test = RequestHazardTest(
            who=free_ids if self.helped else trap.who,
            anyone=True,
            prompt="Free a trapped comrade" if self.helped else "Struggle free",
            skills=trap.rescue if self.helped else trap.escape,
        )
        # If no team member is free, any explorer aboard may attempt the rescue.
        for check in escape_test.iter_checks(game, flow):
            yield check.model_copy(
                update={"passed": [_ReleaseTrapped(who=trap.who)], "failed": [_CollapseRubble(trap=trap), trap]}
            )


class _ReleaseTrapped(TargetedHazardEffect):
    do: str = "expedition.freed"

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield self

    def apply(self, game: Game, flow: Flow) -> None:
        encounter = require_encounter(flow)
        encounter.trapped = [explorer_id for explorer_id in encounter.trapped if explorer_id not in self.who]
        for explorer in self.list_targets(game, flow):
            remove_condition(game, explorer, "snared")
            game.log_note("Free again", explorer_id=explorer.id)


class _CollapseRubble(Effect):
    do: str = "expedition.shift"

    trap: TrapExplorers

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        if self.trap.shifts and flow.degrees >= MIN_DEGREES_FOR_COLLAPSE:
            game.log_note("The rubble shifts")
            yield InflictHazardDamage(who=list(require_encounter(flow).trapped), amount=self.trap.shifts, type="Impact")


class RequestTemperatureTest(TargetedHazardEffect):
    """Effect for one hour of heat or cold (page 23). `difficulty` applies if neither world nor territory sets one."""

    do: str = "expedition.elements"

    difficulty: int
    exposure: str = ""  # the test's tag, "heat" or "cold"; if blank, that of the climate

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        environment = get_flow_environment(game, flow)
        skills = {"Toughness": environment.get_temperature_difficulty(self.difficulty)}
        test = RequestHazardTest(
            prompt="Endure the hour",
            tags=[tag] if (tag := self.exposure or environment.get_exposure()) else [],
            skills=skills,
            failed=[InflictTrackHarm(track="fatigue", elements=True)],
        )
        checks = [] if self.who else list(test.iter_checks(game, flow))
        for explorer in self.list_targets(game, flow):
            protection = get_protection(game, explorer, environment.setting)
            if protection == "sealed":
                game.log_note("Sealed against the heat and cold, so makes no test", explorer_id=explorer.id)
                continue
            bonus = PROTECTION_BONUSES.get(protection)
            modifiers = [Modifier(PROTECTION_NAMES[protection], bonus)] if bonus else []
            checks += test.model_copy(update={"who": [explorer.id], "modifiers": modifiers}).iter_checks(game, flow)
        yield ConcurrentDecisions(decisions=[*checks])


class ExposeToVacuum(TargetedHazardEffect):
    """Effect that rolls for how many rounds each target's suit is breached, and applies that exposure."""

    do: str = "expedition.vacuum"

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in self.list_targets(game, flow):
            expose_character(game, explorer, "vacuum", game.roll_and_log("Rounds until the suit is sealed", "1d10"))


class ExposeToAtmosphere(TargetedHazardEffect):
    """Effect for one round of exposure to the atmosphere `composition` of Table 1-10."""

    do: str = "expedition.air"

    composition: str

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        composition_row = world_tables.load_planet_tables().compositions[self.composition]
        environment = get_flow_environment(game, flow)
        atmosphere_row = environment.get_atmosphere()
        unsealed_ids = list_unsealed_ids(game, self.list_targets(game, flow), environment.setting)
        if self.who and not unsealed_ids:
            game.log_note("Environmental seals keep the air out")
            return
        harm = InflictHazardDamage(who=unsealed_ids, amount=composition_row.damage, raw=True)
        if composition_row.difficulty is None:
            yield harm
        else:
            skills = {"Toughness": composition_row.difficulty}
            modifiers = [Modifier(f"{atmosphere_row.name} air", atmosphere_row.exposure)]
            yield RequestHazardTest(
                who=unsealed_ids,
                prompt="Survive the air",
                tags=["gas"] * (self.composition == "toxic"),
                skills=skills,
                modifiers=modifiers,
                failed=[harm],
            )
