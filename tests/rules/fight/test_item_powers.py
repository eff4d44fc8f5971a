"""Tests of treasure, implants and launchers in a fight. Expected values follow Stars of Inequity, pages 86-92."""

from dataclasses import replace

import pytest

from rules.campaign.health_review import review_health
from rules.damage.hits import apply_damage
from rules.damage.models import Hit
from rules.damage.reporting import roll_resistance_test
from rules.fight import item_powers, leadership, orders, roster, turn_phases, weapons
from rules.skill_tests import SkillTestRequest, resolve_test
from rules.treasure import item_use
from rules.treasure.armoury import add_named_item
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game
from tests.support.fights import Duel, equip_explorer

CLUB = ["Club (Melee; 1d10+3 I; Pen 0)"]
ORIGINS = {"archeotech": {"potent", "swirling-energy", "imposing", "incalculable-precision"}}
ORIGINS["xenos"] = {"remnant-of-the-endless", "death-dreams-fragment"}


def create_duel(*item_names, mark="", quirk="", **options):
    """Return a duel, and its explorer's last item with `mark` and `quirk`."""
    duel = Duel(*item_names, **options)
    item = next(item for item in duel.game.entities.find_all(TreasureItem) if item.name in item_names[-1])
    origin = next((name for name, marks in ORIGINS.items() if mark in marks), "cursed") if mark else ""
    item.design = replace(item.design, origin=origin, marks=(mark,) * bool(mark), quirks=(quirk,) * bool(quirk))
    duel.get_state(1).reaction_order = "never"
    if options.get("weapons"):
        duel.get_state(2).held_weapons = ["0"]
    return duel, item


def test_potent_causes_righteous_fury_on_a_nine():
    duel, _ = create_duel("Lasgun", mark="potent", wounds=50)
    duel.perform("attack", 35, 9, 35, 2)
    assert duel.foe.wounds == (9 + 3 + 4) + (2 + 3 + 4) - 3


def test_precision_adds_degrees_to_an_attack():
    duel, _ = create_duel("Lasgun", mark="incalculable-precision", distance=120)
    duel.perform("attack", 35, 1)
    assert duel.foe.wounds == 2 + 3 - 3  # 2 degrees replace the die


def test_the_endless_ignores_armour_on_righteous_fury():
    duel, _ = create_duel("Lasgun", mark="remnant-of-the-endless", armour="All 8")
    duel.perform("attack", 35, 10, 35, 2)
    assert duel.foe.wounds == (10 + 3) + (2 + 3) - 3


def test_cruel_rerolls_low_damage_once_a_session():
    duel, _ = create_duel("Lasgun", quirk="cruel")
    duel.perform("attack", 35, 2)
    duel.choose("Re-roll damage", 8)
    duel.perform("attack", 35, 1)
    assert (duel.foe.wounds, duel.fight.waiting) == (8 + 1, [])


def test_cruel_is_kept_if_the_damage_is_accepted():
    duel, item = create_duel("Lasgun", quirk="cruel")
    duel.perform("attack", 35, 2)
    duel.choose("Keep 5")
    assert (duel.foe.wounds, item.power_sessions) == (2, {})


def test_trusty_adds_ten_to_one_attack():
    duel, item = create_duel("Lasgun", quirk="trusty")
    item_use.use_session_power(duel.game, item, "test-bonus")
    duel.perform("attack", 48, 4)
    duel.perform("attack", 48)
    assert duel.foe.wounds == 4


def test_entropic_weapon_strips_armour():
    duel, _ = create_duel("Lasgun", mark="entropic", armour="All 3")
    duel.perform("attack", 35, 2)
    assert duel.foe.armour_lost == {"body": 1}


def test_death_dream_drains_willpower_and_refills():
    duel, item = create_duel("Lasgun", mark="death-dreams-fragment")
    duel.perform("attack", 35, 4, 90, 7)
    assert (duel.foe.characteristic_damage, item.rounds_in_clip) == ({"WP": 7}, None)
    item.rounds_in_clip, duel.game.dice = 0, ScriptedDice(6)
    turn_phases.close_turn(duel.ctx, duel.ctx.combatants[1])
    assert (duel.explorer.insanity, item.rounds_in_clip) == (6, None)


def test_bloodlust_frenzy_lasts_until_the_weapon_kills():
    duel, _ = create_duel("Lasgun", mark="bloodlust", wounds=2, foe_count=2)
    turn_phases.open_turn(duel.ctx, duel.ctx.combatants[1])
    assert duel.explorer.find_condition("frenzied")
    duel.perform("attack", 39, 5, 1)  # hits only without the Frenzy's penalty
    turn_phases.open_turn(duel.ctx, duel.ctx.combatants[1])
    assert not duel.explorer.find_condition("frenzied")


def test_bloodlust_armour_trades_wounds_for_damage():
    duel, _ = create_duel("Lasgun", "Flak Coat", mark="bloodlust")
    duel.perform("overexert", 3)
    ctx = duel.ctx
    weapon = weapons.get_selected_weapon(ctx, ctx.combatants[1])
    attack = orders.build_attack(ctx, *ctx.combatants.values(), weapon, orders.Order(action="attack"))
    assert (duel.explorer.wounds, attack.damage_bonus) == (3, 6)


def test_mindkiller_armour_gives_fear_on_a_kill():
    duel, _ = create_duel("Lasgun", "Flak Coat", mark="mindkiller", wounds=2, foe_count=2)
    duel.perform("attack", 35, 8)
    assert item_powers.get_fear_rating(duel.ctx, duel.ctx.combatants[1]) == 1


def test_mindkiller_weapon_lowers_initiative():
    duel, _ = create_duel("Lasgun", mark="mindkiller")
    assert roster.get_initiative_bonus(duel.ctx, duel.ctx.combatants[2]) == 3 - 5


def test_swirling_armour_forces_one_reroll_a_round():
    duel, _ = create_duel("Knife", "Flak Coat", mark="swirling-energy", distance=1, weapons=CLUB)
    duel.perform("attack", 35, 35, actor=2)
    assert (duel.get_last_target_number(), duel.explorer.wounds) == (30, 0)
    duel.perform("attack", 35, 6, actor=2)
    assert duel.explorer.wounds


def test_endless_armour_shocks_a_melee_attacker():
    duel, _ = create_duel("Knife", "Flak Coat", mark="remnant-of-the-endless", distance=1, weapons=CLUB)
    duel.perform("attack", 35, 1, 90, 8, 5, actor=2)
    assert duel.foe.wounds == 4 + 2 - 3


def test_entropic_armour_degrades_a_melee_weapon():
    duel, _ = create_duel("Knife", "Flak Coat", mark="entropic", distance=1, weapons=CLUB)
    duel.perform("attack", 35, 6, actor=2)
    first_wounds = duel.explorer.wounds
    duel.perform("attack", 35, 6, actor=2)
    assert duel.explorer.wounds == 2 * first_wounds - 1


def test_death_dream_armour_turns_critical_damage_into_insanity():
    duel, _ = create_duel("Knife", "Flak Coat", mark="death-dreams-fragment")
    duel.game.dice = ScriptedDice(4)
    apply_damage(duel.game, duel.explorer, Hit(damage=15, location="body", ignores_armour=True, ignores_toughness=True))
    assert (duel.explorer.wounds, duel.explorer.insanity) == (12, 3)


@pytest.mark.parametrize(("location", "expected_wounds"), [("left_leg", 3), ("body", 5)])
def test_bionic_legs_add_toughness_there(location, expected_wounds):
    duel = Duel("Knife", "Bionic Legs")
    assert apply_damage(duel.game, duel.explorer, Hit(damage=8, location=location)).wounds == expected_wounds


def test_a_respirator_rerolls_a_test_against_gas():
    duel = Duel("Knife", "Respirator")
    duel.game.dice = ScriptedDice(90, 60)
    assert roll_resistance_test(duel.game, duel.explorer, "Toughness", tags=["gas"])


def test_a_granted_talent_follows_its_item():
    game = create_game(explorer_count=1)
    [explorer] = game.crew
    item = add_named_item(game, explorer.id, "Bionic Heart")
    game.log_note("Item added")
    review_health(game)
    assert explorer.profile.has_ability("Sprint")
    item.holder = HOLD_ID
    review_health(game)
    assert not explorer.profile.has_ability("Sprint")


def test_a_launcher_fires_and_consumes_a_carried_grenade():
    duel = Duel("Grenade Launcher (Voss)", "2 krak grenades")
    ctx = duel.ctx
    variant = next(weapon for weapon in weapons.list_weapons(ctx, ctx.combatants[1]) if weapon.payload)
    weapons.hold_weapon(ctx, ctx.combatants[1], variant)
    duel.perform("attack", 35, 3, 4)
    weapons.consume_thrown_grenades(duel.ctx)
    assert (duel.foe.wounds, variant.payload.quantity) == (3 + 4 + 4 - 3, 1)


def test_exceptional_leader_helps_one_attack_a_round():
    duel = Duel("Lasgun")
    leader = duel.game.entities.add(type(duel.explorer)(name="Leader", user_id=77, career="Rogue Trader"))
    equip_explorer(duel.game, leader, [])
    ctx = duel.ctx
    roster.add_explorers(ctx, [leader])
    leadership.grant_leadership_bonus(ctx, ctx.combatants[3], ctx.combatants[1])
    duel.perform("attack", 60)
    assert (duel.get_last_target_number(), leadership.list_followers(ctx, ctx.combatants[3])) == (50, [])


def test_a_master_chirurgeon_helps_to_keep_a_limb():
    game = create_game(explorer_count=2)
    patient, medic = game.crew
    equip_explorer(game, patient, [])
    equip_explorer(game, medic, [], talents=["Master Chirurgeon"])
    hit = Hit(damage=12 + 6, damage_type="E", location="left_arm", ignores_toughness=True)
    apply_damage(game, patient, hit)
    [test] = [event for event in game.events if event.fact == "tested"]
    assert "Master Chirurgeon +20" in str(test)


def create_tool_user(mark):
    duel, _ = create_duel("Knife", "Combi-tool", mark=mark)
    return duel.game, duel.explorer, SkillTestRequest("Tech-Use", duel.explorer, 40)


def test_an_entropic_tool_fatigues_after_a_failure():
    game, explorer, request = create_tool_user("entropic")
    game.dice = ScriptedDice(90, 31)
    resolve_test(game, request)
    assert explorer.fatigue == 1


@pytest.mark.parametrize(("face", "expected_target", "expected_insanity"), [(40, 60, 0), (41, 50, 1)])
def test_a_death_dream_tool_tests_intelligence(face, expected_target, expected_insanity):
    game, explorer, request = create_tool_user("death-dreams-fragment")
    game.dice = ScriptedDice(20, face)
    assert (resolve_test(game, request).target, explorer.insanity) == (expected_target, expected_insanity)
