"""Tests of fights through the real bot."""

from rules.fight.models import Fight
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.validation import validate_campaign
from tests.support.fights import LOADOUTS, equip_explorer

STAT_BLOCK = "WS 31, BS 32, S 33, T 47, Ag 20, WP 30\nWounds: 23\nWeapons: Maul (Melee; 1d10+3 I; Pen 0)"


async def create_armed_crew(harness, explorer_count=2, fate=0):
    await harness.create_crew(explorer_count, fate)
    await harness.edit_game(
        lambda game: [equip_explorer(game, one, LOADOUTS[index % 3]) for index, one in enumerate(game.crew)]
    )


async def load_fight(harness):
    return (await harness.load_game()).entities.find_all(Fight)[0]


def find_live_message(person):
    return next(message for message in reversed(person.visible_messages) if message.find_button("Log"))


async def test_an_attack_shows_its_terms_first_and_takes_one_press(harness):
    await create_armed_crew(harness)
    harness.script_dice(10, 5, 1)
    reply = await harness.gm.run_command("fight start", foe="Stranded Ork", count=2, distance=30)
    assert "Full Auto Burst hits on 70: Ballistic Skill 40, Full Auto Burst +20, Short range +10" in reply.text
    assert reply.public_messages[0].message.attachments
    refusal = await harness.players[1].press_button("Full Auto Burst (70)")
    assert refusal.is_private
    assert "It is not your turn" in refusal.text
    harness.script_dice(70, 90, 9, 1)  # the attack, the failed Dodge, and the Tearing dice
    reply = await harness.players[0].press_button("Full Auto Burst (70)")
    assert "hurt" in reply.text
    assert "6/12" not in reply.text
    assert (await load_fight(harness)).combatants[2].character.wounds == 9 + 5 - 8
    assert "6/12 Wounds" in (await harness.gm.press_button("GM")).text


async def test_the_defender_reacts_in_one_press_and_undo_restores_the_hit(harness):
    await create_armed_crew(harness, 1)
    harness.script_dice(1, 10)
    await harness.gm.run_command("fight start", foe="Huntin' Squig", distance=8)
    harness.script_dice(30)
    await harness.gm.press_button("Play foes' turns")
    assert "must choose" in (await harness.gm.run_command("campaign status")).text
    harness.script_dice(5)
    assert "Dodges" in (await harness.players[0].press_button("Dodge (30)")).text
    assert not (await load_fight(harness)).waiting
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert (await load_fight(harness)).waiting


async def test_five_explorers_against_nine_foes_cost_the_gm_one_press_a_round(harness):
    await create_armed_crew(harness, 4)
    await harness.gm.run_command("crew join")
    await harness.edit_game(lambda game: equip_explorer(game, game.crew[4], LOADOUTS[0]))
    harness.seed_dice(3)
    await harness.gm.run_command("fight start", foe="Stranded Ork", count=3)
    await harness.gm.run_command("fight add", foe="Gretchin Headhunter", count=4)
    await harness.gm.run_command("fight add", foe="Huntin' Squig", count=2)
    gm_press_count = 0
    while not (fight := await load_fight(harness)).outcome and fight.round <= 4:
        message = find_live_message(harness.gm)
        gm_press_count += bool(message.find_button("Play foes' turns"))
        await harness.gm.use_control(message, message.controls[0])
    assert 1 <= gm_press_count <= fight.round
    assert validate_campaign(await harness.load_game()) == []


async def test_an_empty_sheet_is_asked_once(harness):
    await harness.create_crew(1)
    harness.script_dice(10, 1, then=1)
    await harness.gm.run_command("fight start", foe="Colonist", distance=30)
    modal = await harness.players[0].press_button("Enter combat numbers")
    rejection = await harness.players[0].submit_modal(modal, equipment="Blunderbuster")
    assert "not a known weapon" in rejection.text
    modal = await harness.players[0].press_button("Enter combat numbers")
    reply = await harness.players[0].submit_modal(
        modal, scores="ws 35 BS 44 S30 T 30 Ag 30 WP 30", equipment="Laspistol"
    )
    assert "Aim and attack hits on 54" in reply.text
    assert not reply.public_messages[0].find_button("Enter combat numbers")


async def test_the_gm_pastes_edits_and_loots_a_foe(harness):
    await create_armed_crew(harness, 1)
    harness.seed_dice(1)
    await harness.gm.submit_modal(await harness.gm.run_command("fight start"), stat_block=STAT_BLOCK, name="Brute")
    await harness.gm.press_button("GM")
    await harness.gm.select_option("Brute")
    await harness.gm.submit_modal(await harness.gm.press_button("Damage and position…"), damage=20)
    before = (await load_fight(harness)).combatants[1].character.profile
    await harness.gm.submit_modal(await harness.gm.press_button("Stat block…"), armour="All 3")
    after = (await load_fight(harness)).combatants[1].character.profile
    assert (after.armour, after.characteristics, after.wounds) == ("All 3", before.characteristics, 23)
    assert "badly hurt" in find_live_message(harness.players[0]).text
    await harness.gm.select_option("Surrenders")
    assert "Victory" in find_live_message(harness.players[0]).text
    await harness.gm.submit_modal(await harness.gm.press_button("Take loot…"))
    game = await harness.load_game()
    assert [item.name for item in game.entities.find_all(TreasureItem, parent=HOLD_ID)] == ["Maul"]
    assert "**Brute**: surrendered" in await harness.render_gazetteer(secrets=False)


async def test_a_dying_explorer_is_offered_a_burnt_fate_point(harness):
    await create_armed_crew(harness, 2, fate=1)
    harness.seed_dice(1)
    await harness.gm.run_command("fight start", foe="Colonist")
    await harness.gm.press_button("GM")
    await harness.gm.select_option(harness.players[0].actor.name)
    await harness.gm.select_option("Defeated: dead, or dying if an explorer")
    await harness.players[0].press_button("Burn a Fate Point")
    explorer = (await harness.load_game()).crew[0]
    assert (explorer.fate_max, explorer.find_condition("dying")) == (2, None)


async def test_a_full_fight_fits_discords_limits(harness):
    await create_armed_crew(harness, 4)
    harness.seed_dice(2)
    await harness.gm.run_command("fight start", foe="Ork Freebooter", count=20, name="W" * 60)
    for _ in range(2):
        await harness.gm.run_command("fight add", foe="Renegade", count=13, name="*" * 60)
    assert "at most 50" in (await harness.gm.run_command("fight add", foe="Renegade")).text
    for _ in range(6):
        assert (await harness.gm.press_button("GM", find_live_message(harness.gm))).is_private
        message = find_live_message(harness.gm)
        await harness.gm.use_control(message, message.controls[0])
        if (await load_fight(harness)).outcome:
            break
    assert validate_campaign(await harness.load_game()) == []


async def test_a_fight_needs_explorers_who_are_not_already_fighting(harness):
    assert "needs a conscious explorer" in (await harness.gm.run_command("fight start", foe="Colonist")).text
    await create_armed_crew(harness, 1)
    await harness.gm.run_command("fight start", foe="Colonist")
    assert "already in the fight" in (await harness.gm.run_command("fight start", foe="Colonist")).text
    assert "Ended by the GM" in (await harness.gm.run_command("fight end")).text
    assert "No fight is under way" in (await harness.players[0].run_command("fight show")).text


async def test_a_rifleman_in_melee_is_offered_a_melee_weapon(harness):
    await create_armed_crew(harness, 1)
    harness.script_dice(1, 10)
    await harness.gm.run_command("fight start", foe="Huntin' Squig", distance=8)
    await harness.edit_game(lambda game: setattr(game.entities.find_all(Fight)[0].combatants[0], "has_acted", True))
    await harness.gm.run_command("fight show")
    harness.script_dice(99)
    await harness.gm.press_button("Play foes' turns")
    assert "Standard Attack hits on 40" in (await harness.players[0].press_button("Switch to Chainsword")).text


async def test_a_player_stops_the_offers_of_fate_points(harness):
    await create_armed_crew(harness, 1, fate=1)
    harness.script_dice(10, 1)
    await harness.gm.run_command("fight start", foe="Stranded Ork", distance=30)
    harness.script_dice(90)
    await harness.players[0].press_button("Full Auto Burst (70)")
    await harness.players[0].press_button("Keep, and stop asking")
    fight = await load_fight(harness)
    assert (fight.combatants[0].offers_fate, fight.waiting) == (False, [])
