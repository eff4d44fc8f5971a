"""Rolls Psychic Phenomena and Perils of the Warp, and applies their rows."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Annotated

from rules.characters.character import Character
from rules.combinators import group_decisions
from rules.crew import Explorer
from rules.damage.conditions import add_condition
from rules.damage.models import Hit
from rules.damage.rolls import roll_damage
from rules.decisions import Opponent, SkillCheck
from rules.dice import Roll
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_count, format_modifiers
from rules.game import Game
from rules.health.fear import FearSource, build_fear_check, resolve_fear_test
from rules.health.tracks import add_corruption, add_insanity
from rules.log_events import HeadlineEvent, RollEvent
from rules.psychic import tables
from rules.psychic.area import Area, CharacterReference, is_present
from rules.psychic.powers import is_soul_bound
from rules.psychic.special_outcomes import apply_special_outcome, list_equipped_items
from rules.psychic.tables import OutcomeRow, OutcomeStep
from rules.skill_tests import resolve_rating_test, resolve_test
from rules.skills import Modifier, resolve_opposed
from rules.tables import RollTable, make_row_id_validator
from rules.treasure.falls import reduce_fall

PERILS_ROW_ID, MIRROR_ROW_ID = "perils", "psychic_mirror"
WARP_MARK_BONUS = 10
_DAEMON_NAME = "A daemon"


def roll_phenomena(
    game: Game, psyker: Character, modifiers: Sequence[Modifier], *, takes_lower: bool = False
) -> OutcomeRow:
    """Roll and log Psychic Phenomena. With `takes_lower`, the lower of two rolls counts."""
    results = [game.dice.roll_die(100) for _ in range(1 + takes_lower)]
    note = f"the lower of {results[0]} and {results[-1]}" * takes_lower
    return _look_up_row(game, psyker, tables.load_phenomena_table(), min(results), modifiers, note)


def roll_perils(game: Game, psyker: Character, modifiers: Sequence[Modifier]) -> OutcomeRow:
    """Roll and log Perils of the Warp. A Soul-bound `psyker` replaces a die with a third d10 if that is lower."""
    result, note = game.dice.roll_die(100), ""
    if is_soul_bound(psyker):
        (tens, units), extra = divmod(result % 100, 10), game.dice.roll_die(10) % 10
        note = f"Soul-bound: rolled {result} and an extra {extra}"
        result = min(result, extra * 10 + units or 100, tens * 10 + extra or 100)
    mark = Modifier("Marked by the warp", WARP_MARK_BONUS * bool(psyker.find_condition("warp_marked")))
    return _look_up_row(game, psyker, tables.load_perils_table(), result, [*modifiers, mark], note)


def _look_up_row(
    game: Game, psyker: Character, table: RollTable[OutcomeRow], result: int, modifiers: Sequence[Modifier], note: str
) -> OutcomeRow:
    modifiers = [modifier for modifier in modifiers if modifier.value]
    bonus = sum(modifier.value for modifier in modifiers)
    row, terms = table.get_row(result + bonus), ", ".join(filter(None, (note, format_modifiers(modifiers))))
    game.log_events(
        RollEvent(
            what=table.title + f" ({terms})" * bool(terms),
            roll=Roll("1d100" + f"{bonus:+}" * bool(bonus), (result,), result + bonus),
            result=row.name,
            who=psyker.id if isinstance(psyker, Explorer) else "",
            secret=not isinstance(psyker, Explorer),  # `modifiers` can reveal a foe's Psy Rating
        )
    )
    return row


def apply_outcome(area: Area, psyker: Character, row: OutcomeRow) -> Effects:
    """Announce and apply `row`. Returns the tests and rulings that wait for a user, which are pending together."""
    game = area.game
    game.log_events(HeadlineEvent(title=row.name, summary=row.summary))
    radius = game.roll_and_log("Radius in metres", row.radius)
    effects: Effects = []
    for step_index, step in enumerate(row.steps):
        for victim in _list_victims(area, psyker, step, radius):
            harm = _ApplyHarm(row=row.id, step_index=step_index, victim=area.build_reference(victim), radius=radius)
            if step.fear:
                effects += _test_fear(area, victim, step.fear)
            elif step.skills and isinstance(victim, Explorer) and area.can_offer_fate(victim):
                effects.append(_build_check(victim, row, step, harm))
            elif not (step.skills and _roll_resistance(area, victim, row, step)):
                effects += _apply_harm(area, victim, row, step, radius)
    return group_decisions(effects)


def _list_victims(area: Area, psyker: Character, step: OutcomeStep, radius: int) -> list[Character]:
    if step.who == "psyker":
        return [psyker]
    others = area.list_others(psyker, radius, only_opponents=step.who == "opponents")
    victims = [psyker, *others] if step.who in {"all", "implanted"} and is_present(psyker) else others
    return [victim for victim in victims if step.who != "implanted" or _has_implants(area.game, victim)]


def _has_implants(game: Game, character: Character) -> bool:
    has_trait = any(map(character.profile.has_ability, ("Machine", "Mechanicus Implants", "The Flesh is Weak")))
    return has_trait or any("cybernetic" in item.get_profile().tags for item in list_equipped_items(game, character))


def _test_fear(area: Area, victim: Character, rating: int) -> Effects:
    source = FearSource(rating=rating, in_combat=area.fight_ctx is not None, is_warp=True)
    if isinstance(victim, Explorer) and area.can_offer_fate(victim):
        check = build_fear_check(area.game, victim, source)
        return [check] if check else []
    resolve_fear_test(area.game, victim, source)
    return []


def _build_check(victim: Explorer, row: OutcomeRow, step: OutcomeStep, harm: Effect) -> SkillCheck:
    return SkillCheck(
        prompt=f"Withstand {row.name}",
        only=[victim.id],
        skills=list(step.skills),
        difficulty=step.difficulty,
        tags=list(step.tags),
        opponent=Opponent(name=_DAEMON_NAME, target=step.opposed_by) if step.opposed_by else None,
        failed=[harm],
    )


def _roll_resistance(area: Area, victim: Character, row: OutcomeRow, step: OutcomeStep) -> bool:
    """Roll the best of `step.skills` for `victim`, and return whether the harm is avoided."""
    skill = max(step.skills, key=lambda skill: victim.get_base_target(skill) or 0)
    request = area.build_request(victim, skill, [Modifier(row.name, step.difficulty)], step.tags)
    result = resolve_test(area.game, replace(request, is_opposed=bool(step.opposed_by)))
    if not step.opposed_by:
        return result.passed
    return bool(resolve_opposed(result, resolve_rating_test(area.game, skill, step.opposed_by, _DAEMON_NAME)))


def _apply_harm(area: Area, victim: Character, row: OutcomeRow, step: OutcomeStep, radius: int) -> Effects:
    game, dice = area.game, area.game.dice
    for condition_id, duration in step.conditions.items():
        add_condition(game, victim, condition_id, rounds=dice.roll_total(duration) or None)
    for amount, add_points in (step.insanity, add_insanity), (step.corruption, add_corruption):
        if amount and isinstance(victim, Explorer):
            roll = dice.roll_formula(amount)
            add_points(game, victim, roll.total, roll)
    if amount := step.wounds or step.damage:
        damage = roll_damage(dice, amount, is_attack=False)
        if step.is_halved_by_wards and any(map(victim.profile.has_ability, ("Untouchable", "Warded"))):
            damage = replace(damage, total=ceil(damage.total / 2), notes=("halved by wards",))
        hit = Hit(
            damage=damage,
            damage_type=step.damage_type,
            ignores_armour=step.ignores_armour or bool(step.wounds),
            ignores_toughness=bool(step.wounds),
            ignores_daemonic=True,
            source=row.name,
        )
        area.apply_hit(victim, hit)
    if step.fall and (metres := reduce_fall(game, victim, dice.roll_total(step.fall))):
        damage = roll_damage(dice, "1d10", bonus=metres, is_attack=False)
        area.apply_hit(victim, Hit(damage=damage, ignores_armour=True, source=f"a fall of {metres} m"))
    if step.blocked_hours:
        add_condition(game, victim, "powers_blocked", detail=format_count(dice.roll_total(step.blocked_hours), "hour"))
    return apply_special_outcome(area, victim, step.special, radius) if step.special else []


class _ApplyHarm(Effect):
    """Effect that applies one step of an outcome to `victim`, who failed its test."""

    do: str = "psychic.harm"

    row: Annotated[str, make_row_id_validator(tables.get_outcomes_by_id)]
    step_index: int
    victim: CharacterReference
    radius: int = 0

    def apply(self, game: Game, flow: Flow) -> Effects:
        area, row = Area(game, flow), tables.get_outcomes_by_id()[self.row]
        victim = area.find_character(self.victim)
        if victim is None or self.step_index not in range(len(row.steps)):
            return []
        return _apply_harm(area, victim, row, row.steps[self.step_index], self.radius)
