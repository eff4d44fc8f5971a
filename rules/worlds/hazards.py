"""System hazards (pages 9 and 14-16). Asteroids, tides and nebulae follow core rulebook pages 226-227."""

from collections.abc import Iterator

from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.effects import AdvanceDays
from rules.flows import Effect, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, SkillTestEvent
from rules.references import SystemId
from rules.ships.attack_effects import ResolveHits, WeaponShot
from rules.ships.effects import ApplyImpactDamage, ChangeHullIntegrity, InflictCritical
from rules.ships.models import get_flagship
from rules.ships.stats import ShipStat, ShipTestTag
from rules.ships.tables import ShipWeaponProfile
from rules.skill_tests import SHIP_TEST_TAG, SkillTestRequest, roll_test
from rules.skills import PILOT_SKILL, Modifier
from rules.worlds.models import WORLD_KINDS, Place, StarSystem
from rules.worlds.repository import save_world_entity
from rules.worlds.surroundings import find_zone_hazard

DETOUR_DAYS = "1d5+2"
RADIATION_SURGE_ODDS = 30  # a surge occurs on 1 day in this many
SENSORS_DAMAGED_CRITICAL = 3
GRAVITY_WELL_DIFFICULTY = -10
_SOLAR_FLARE_WEAPON = ShipWeaponProfile(strength=5, damage="1d10+3", crit=99, range=0)


class InSystemEffect(Effect):
    """Base class of effects located in the system with id `system`, optionally at the place with id `place`.

    The effect is skipped if the system was deleted, or the flagship has left it or is lost.
    """

    system: SystemId
    place: str = ""

    def apply(self, game: Game, flow: Flow) -> list[Effect]:
        system = game.entities.get(StarSystem, self.system)
        if not system or game.surroundings.system != system.id or get_flagship(game).fate:
            return []
        return list(self.apply_in_system(game, flow, system, system.find_place(self.place)))

    def apply_in_system(self, game: Game, flow: Flow, system: StarSystem, place: Place | None) -> Iterator[Effect]:
        raise NotImplementedError


def _build_pilot_check(
    prompt: str, difficulty: int, failed: list[Effect], passed: list[Effect] | None = None
) -> SkillCheck:
    tags: list[str] = [ShipTestTag.MANOEUVRABILITY, ShipTestTag.HAZARD]
    return SkillCheck(
        prompt=prompt,
        skills=[PILOT_SKILL],
        difficulty=difficulty,
        aboard=True,
        tags=tags,
        failed=failed,
        passed=passed or [],
    )


def _build_scrutiny_check(prompt: str, difficulty: int, passed: Effect, failed: Effect) -> SkillCheck:
    return SkillCheck(
        prompt=prompt,
        skills=["Scrutiny"],
        difficulty=difficulty,
        aboard=True,
        tags=[ShipTestTag.DETECTION],
        passed=[passed],
        failed=[failed],
    )


class RevealHazard(InSystemEffect):
    """Effect that reveals the hazard at `place`, and logs a headline if `title` is set."""

    do: str = "worlds.found"

    title: str = ""
    summary: str = ""

    def apply_in_system(self, game: Game, flow: Flow, system: StarSystem, place: Place | None) -> Iterator[Effect]:
        if place:
            place.revealed = True
            save_world_entity(game, system)
        if self.title:
            game.log_events(HeadlineEvent(title=self.title, summary=self.summary))
        yield from ()


class ApplyHazardPenalty(Effect):
    """Effect that inflicts damage or delay by the degrees of the last failed test.

    `of` is the hazard: "asteroids", "well" or "dust".
    """

    do: str = "worlds.toll"

    of: str

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        degrees = flow.degrees
        if degrees < (2 if self.of == "well" else 1):
            game.log_note("A near thing, but no harm is done")
        elif self.of == "asteroids":
            constant = degrees - get_flagship(game).get_stat(ShipStat.IMPACT_REDUCTION)
            yield ApplyImpactDamage(damage=f"{degrees}d5{constant:+}", why="asteroids")
        elif self.of == "well":
            yield ChangeHullIntegrity(lose=degrees // 2, why="the gravity well")
        else:
            yield AdvanceDays(days=degrees, why="lost in the dust")


class CatchInRiptide(Effect):
    do: str = "worlds.caught"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield ChangeHullIntegrity(lose="1d5", why="a gravity riptide")
        yield _build_pilot_check("Break free of the riptide", -20, [CatchInRiptide()])


def roll_daily_hazards(game: Game, system: StarSystem, zone: str, place: Place | None) -> list[Effect]:
    """Return the hazard effects of one day in `zone`. A ship at a world is shielded from flares and radiation."""
    if place and (system.find_parent(place) or place).kind in WORLD_KINDS:
        return _roll_gravity_well_damage(game) if _has_churning_well(system, place) else []
    effects: list[Effect] = []
    flares, bursts = find_zone_hazard(system, zone, "solar-flares"), find_zone_hazard(system, zone, "radiation-bursts")
    if flares and game.dice.roll_die(10) + (flares.count if flares.count > 1 else 0) >= 10:
        effects.append(RevealHazard(system=system.id, place=flares.id, title="Solar flare"))
        effects.append(ResolveHits(shots=[WeaponShot(weapon=_SOLAR_FLARE_WEAPON, degrees=game.dice.roll_die(5) - 1)]))
    if bursts and game.dice.roll_one_in(RADIATION_SURGE_ODDS):
        disable_augurs = DisableAugurs()
        insulate_check = SkillCheck(
            prompt="Insulate the augurs", skills=["Tech-Use"], difficulty=-20, aboard=True, failed=[disable_augurs]
        )
        effects.append(RevealHazard(system=system.id, place=bursts.id, title="Radiation surge"))
        effects.append(_build_scrutiny_check("Read the star's warning in time", 10, insulate_check, disable_augurs))
    return effects


class DisableAugurs(Effect):
    do: str = "worlds.blinded"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        game.roll_and_log("The vox is dead. Hours before repairs can begin", "1d5")
        yield InflictCritical(result=SENSORS_DAMAGED_CRITICAL)


def _has_churning_well(system: StarSystem, place: Place) -> bool:
    return place.kind in WORLD_KINDS and "churning-wells" in system.get_effect_ids()


def _roll_gravity_well_damage(game: Game) -> list[Effect]:
    """Roll the crew's daily Pilot test in a churning gravity well. The test is logged only if it causes damage."""
    request = SkillTestRequest(
        PILOT_SKILL,
        base_target=get_flagship(game).effective_crew_rating,
        modifiers=[Modifier("difficulty", GRAVITY_WELL_DIFFICULTY)],
        tags=[SHIP_TEST_TAG, ShipTestTag.HAZARD],
        reason="holding orbit",
    )
    rolled = roll_test(game, request)
    if (result := rolled.result).passed or result.degrees < 2:
        return []
    game.log_events(SkillTestEvent(result=result, by="The crew", why=rolled.explanation))
    return [ChangeHullIntegrity(lose=result.degrees // 2, why="the gravity well")]


def iter_crossing_effects(system: StarSystem, place: Place, ride_success_effect: Effect) -> Iterator[Effect]:
    """Yield the effects of crossing the orbit of `place`.

    An asteroid belt must be crossed or bypassed. A gravity riptide is a hazard only while it is unrevealed.
    """
    if place.kind == "asteroid-belt":
        yield RevealHazard(system=system.id, place=place.id)
        thread_check = _build_pilot_check(f"Thread {place.name}", 20, [ApplyHazardPenalty(of="asteroids")])
        yield Choice(
            prompt=f"An asteroid belt, {place.name}, lies across the course",
            options=[
                ChoiceOption(
                    label="Thread the belt", detail="Pilot (Space Craft) + Manoeuvrability at +20", then=[thread_check]
                ),
                ChoiceOption(
                    label="Go round",
                    detail=f"{DETOUR_DAYS} more days",
                    then=[AdvanceDays(days=DETOUR_DAYS, why="a detour")],
                ),
            ],
        )
    elif place.kind == "gravity-riptide" and not place.revealed:
        reveal_effect = RevealHazard(system=system.id, place=place.id, title="Gravity riptide", summary=place.name)
        avoid_check = _build_pilot_check("Avoid the riptide", 0, [CatchInRiptide()])
        ride_check = _build_pilot_check("Ride the riptide", -20, [CatchInRiptide()], [ride_success_effect])
        choice = Choice(
            prompt="The riptide is seen in time",
            options=[
                ChoiceOption(
                    label="Avoid it", detail="Pilot (Space Craft) + Manoeuvrability at +0", then=[avoid_check]
                ),
                ChoiceOption(
                    label="Ride it", detail="The same at -20, to save a day for each degree", then=[ride_check]
                ),
            ],
        )
        detect_check = _build_scrutiny_check("The augurs flicker: read them", -20, choice, CatchInRiptide())
        yield detect_check.model_copy(
            update={"passed": [reveal_effect, *detect_check.passed], "failed": [reveal_effect, *detect_check.failed]}
        )


def get_ring_difficulty(debris_rings: int) -> int:
    return -10 * (debris_rings - 1)


def build_ring_check(giant: Place) -> Effect:
    return _build_pilot_check(
        f"Fly through the rings of {giant.name}",
        get_ring_difficulty(giant.debris_rings),
        [ApplyHazardPenalty(of="asteroids")],
    )


def iter_arrival_effects(system: StarSystem, place: Place) -> Iterator[Effect]:
    if place.kind in ("asteroid-belt", "asteroid-cluster"):
        yield _build_pilot_check(
            f"Pick a way into {place.name}",
            20 if place.kind == "asteroid-belt" else 10,
            [ApplyHazardPenalty(of="asteroids")],
        )
    elif place.kind == "dust-cloud":
        prompt, skills = f"Find a way through {place.name}", ["Navigation (Stellar)"]
        yield SkillCheck(
            prompt=prompt,
            skills=skills,
            difficulty=-10,
            aboard=True,
            tags=[ShipTestTag.DETECTION, ShipTestTag.NEBULA],
            failed=[ApplyHazardPenalty(of="dust")],
        )
    elif place.kind == "gravity-riptide":
        yield _build_pilot_check(f"Skirt {place.name}", 0, [CatchInRiptide()])
    elif _has_churning_well(system, place):
        prompt = f"The gravity well of {place.name} churns: make orbit"
        yield SkillCheck(
            prompt=prompt,
            skills=[PILOT_SKILL],
            difficulty=GRAVITY_WELL_DIFFICULTY,
            aboard=True,
            tags=[ShipTestTag.HAZARD],
            failed=[ApplyHazardPenalty(of="well")],
        )
