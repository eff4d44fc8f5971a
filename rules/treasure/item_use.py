"""Tests made with an item: situational bonuses, quirks and once-a-session powers."""

from collections.abc import Iterator
from dataclasses import replace

from rules.characters.tables import find_skill_row
from rules.crew import Explorer
from rules.damage.conditions import add_fatigue
from rules.damage.reporting import roll_resistance_test
from rules.errors import UserError
from rules.formatting import format_count, join_with_commas
from rules.game import Game
from rules.health.tracks import change_track
from rules.skill_tests import (
    FATE_REROLL_TAG,
    RolledTest,
    SkillTestRequest,
    build_target,
    modifier_provider,
    resolve_test,
    result_adjuster,
)
from rules.skills import Modifier, evaluate_test, includes_skill
from rules.treasure import inventory
from rules.treasure.models import TreasureItem
from rules.treasure.profiles import ItemProfile
from rules.treasure.tables import SessionPowerId

TRUSTY_BONUS, ZEALOUS_MAX_MODIFIER, SURLY_MIN_ROLL = 10, 30, 96
DEATH_DREAM_BONUS, IMPOSING_BONUS = 10, 20
_ITEM_COST_TAG = "item_cost"  # marks a test that an item causes, which causes no further one
SEARCH_SKILL, _CRAFTSMANSHIP_REASON = "Search", "craftsmanship"
SESSION_POWER_LABELS: dict[SessionPowerId, str] = {
    "test-bonus": "+10 on a test",
    "test-reroll": "Re-roll a failed test",
    "damage-reroll": "Re-roll Damage",
}


def is_power_available(game: Game, item: TreasureItem, power_id: SessionPowerId) -> bool:
    """Return whether `item` has the power `power_id`, and it is unused in the current game session."""
    return power_id in item.get_profile().session_powers and item.power_sessions.get(power_id) != game.calendar.session


def spend_session_power(game: Game, item: TreasureItem, power_id: SessionPowerId) -> None:
    """Mark `power_id` as used until the next game session. Raises UserError if it is unavailable."""
    if not is_power_available(game, item, power_id):
        raise UserError(f"{item.name} cannot do that again until a GM starts a new game session.")
    item.power_sessions[power_id] = game.calendar.session
    if power_id in item.armed_powers:
        item.armed_powers.remove(power_id)


def use_session_power(game: Game, item: TreasureItem, power_id: SessionPowerId) -> None:
    """Spend a Damage re-roll now, or toggle whether another power applies to the next test made with `item`."""
    inventory.require_item_permission(game, item)
    _require_carrier(game, item)
    if power_id == "damage-reroll" or not is_power_available(game, item, power_id):
        spend_session_power(game, item, power_id)
        text = f"Re-rolls Damage with {item.name}, which cannot do so again this session"
    elif power_id in item.armed_powers:
        item.armed_powers.remove(power_id)
        text = f"Keeps the power of {item.name} for later"
    else:
        item.armed_powers.append(power_id)
        benefit = "+10 on the next test" if power_id == "test-bonus" else "a re-roll of the next failed test"
        text = f"Calls on {item.name} for {benefit} made with it"
    game.log_note(text, explorer_id=item.holder)


def list_item_skills(profile: ItemProfile) -> list[str]:
    """Return the skills whose tests are made with the item: those of a tool, and that of a weapon."""
    weapon = profile.weapon
    weapon_skills = ["Weapon Skill" if weapon.wielded == "Melee" else "Ballistic Skill"] if weapon else []
    return [*profile.uses, *weapon_skills]


def roll_item_test(game: Game, item: TreasureItem, skill: str, modifier: int = 0, target: int | None = None) -> None:
    """Roll and log its carrier's test of `skill` with `item`, or with SEARCH_SKILL a test to find `item`.

    `target` replaces the sheet's target number.
    """
    inventory.require_item_permission(game, item)
    profile, carrier = item.get_profile(), _require_carrier(game, item)
    situation = Modifier("situation", modifier)
    if skill in list_item_skills(profile):
        attack_bonus = Modifier(_CRAFTSMANSHIP_REASON, 0 if skill in profile.uses else profile.combat.get("attack", 0))
        request = SkillTestRequest(skill, carrier, target, [situation, attack_bonus], item_id=item.id)
    else:
        request = SkillTestRequest(
            SEARCH_SKILL, carrier, target, [situation, Modifier(item.name, profile.search_modifier)]
        )
    if build_target(game, request) is None:
        raise UserError(f"The sheet of {carrier.name} gives no target number for {request.skill}. Enter one.")
    resolve_test(game, request)


def _find_used_item(game: Game, request: SkillTestRequest) -> TreasureItem | None:
    """Return the item `request.item_id`, else the equipped tool with the highest bonus to `request.skill`, or None."""
    if request.item_id:
        return game.entities.get(TreasureItem, request.item_id)
    tools = [
        (item, profile.bonus)
        for item, profile in _list_equipped_profiles(game, request)
        if any(includes_skill(skill, request.skill) for skill in profile.uses)
    ]
    return max(tools, key=lambda tool: (tool[1], bool(tool[0].armed_powers)))[0] if tools else None


@result_adjuster
def _apply_item_effects(game: Game, request: SkillTestRequest, rolled: RolledTest) -> RolledTest:
    """Return `rolled` after the armed powers, Surly quirk and extra degrees of the item that it is made with."""
    result, item = rolled.result, _find_used_item(game, request)
    if result.roll is None or item is None or _ITEM_COST_TAG in request.tags:
        return rolled
    roll, target, notes, profile = result.roll, result.target, [rolled.explanation], item.get_profile()
    if "test-bonus" in item.armed_powers and is_power_available(game, item, "test-bonus"):
        spend_session_power(game, item, "test-bonus")
        target += TRUSTY_BONUS
        notes.append(f"Trusty {TRUSTY_BONUS:+}")
    # A Fate Point's re-roll is the same use of the item, so it repeats none of the item's costs.
    user = (
        request.character if isinstance(request.character, Explorer) and FATE_REROLL_TAG not in request.tags else None
    )
    if user and "tests-intelligence" in profile.tags:
        if roll_resistance_test(game, user, "Intelligence", [Modifier(item.name, 10)], [_ITEM_COST_TAG]):
            target += DEATH_DREAM_BONUS
            notes.append(f"Death-Dream {DEATH_DREAM_BONUS:+}")
        else:
            change_track(game, user, "insanity", 1, reason=item.name)
    if roll > target and "test-reroll" in item.armed_powers and is_power_available(game, item, "test-reroll"):
        spend_session_power(game, item, "test-reroll")
        notes.append(f"Steady re-rolled a {roll}")
        roll = game.dice.roll_die(100)
    result = evaluate_test(result.skill, target, roll, result.who)
    if item_degrees := profile.success_degrees if result.passed else profile.failure_degrees:
        notes.append(f"+{format_count(item_degrees, 'degree')} for {item.name}")
    result = replace(result, degrees=result.degrees + item_degrees)
    if "surly" in profile.tags and roll >= SURLY_MIN_ROLL:
        notes.append(f"{item.name} cuts out for a few moments")
        result = replace(result, passed=False, degrees=0) if result.passed else result
    is_draining = "fatigues-on-failure" in profile.tags and not result.passed
    if user and is_draining and not roll_resistance_test(game, user, "Toughness", tags=[_ITEM_COST_TAG]):
        add_fatigue(game, user, 1, reason=item.name)
    return RolledTest(result, join_with_commas(*notes))


@modifier_provider
def _iter_situational_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    skill_row = find_skill_row(request.skill)
    tags = {*request.tags, *(skill_row.descriptors if skill_row else ())}
    modifiers = [
        Modifier(name, aid.value)
        for _, profile in _list_equipped_profiles(game, request)
        for name, aid in profile.situational_aids
        if aid.tags & tags and (not aid.skills or aid.applies_to_skill(request.skill))
    ]
    if modifiers:  # gear for one situation does not stack, such as a respirator and filtration plugs
        yield max(modifiers, key=lambda modifier: modifier.value)
    item = _find_used_item(game, request)
    if item and request.is_opposed and "opposed-bonus" in item.get_profile().tags:
        yield Modifier("Imposing", IMPOSING_BONUS)
    if item and "zealous" in item.get_profile().tags:
        total = sum(modifier.value for modifier in request.modifiers if modifier.reason != _CRAFTSMANSHIP_REASON)
        yield Modifier("Zealous", max(-ZEALOUS_MAX_MODIFIER, min(ZEALOUS_MAX_MODIFIER, total)) - total)


def _require_carrier(game: Game, item: TreasureItem) -> Explorer:
    if not (item.is_equipped and (carrier := game.entities.get(Explorer, item.holder))):
        raise UserError(f"An explorer must have {item.name} in use first.")
    return carrier


def _list_equipped_profiles(game: Game, request: SkillTestRequest) -> list[tuple[TreasureItem, ItemProfile]]:
    items = game.entities.find_all(TreasureItem, parent=request.explorer_id) if request.explorer_id else []
    return [(item, item.get_profile()) for item in items if item.is_equipped]


@result_adjuster
def _apply_gas_immunity(game: Game, request: SkillTestRequest, rolled: RolledTest) -> RolledTest:
    if rolled.result.passed or "gas" not in request.tags:
        return rolled
    for item, profile in _list_equipped_profiles(game, request):
        if "gas-proof" in profile.tags:
            result = replace(rolled.result, target=0, roll=None, passed=True, degrees=0)
            return RolledTest(result, f"{item.name}: no test is needed")
    return rolled


@result_adjuster
def _reroll_gas_test(game: Game, request: SkillTestRequest, rolled: RolledTest) -> RolledTest:
    result = rolled.result
    if result.passed or "gas" not in request.tags:
        return rolled
    for item, profile in _list_equipped_profiles(game, request):
        if "rerolls-gas" in profile.tags:
            reroll = evaluate_test(result.skill, result.target, game.dice.roll_die(100), result.who)
            return RolledTest(reroll, join_with_commas(rolled.explanation, f"{item.name} re-rolled a {result.roll}"))
    return rolled
