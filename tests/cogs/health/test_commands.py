import pytest

from rules.validation import validate_campaign

CHARACTERISTICS = {"WS": 30, "BS": 30, "S": 30, "T": 40, "Ag": 30, "Int": 50, "Per": 30, "WP": 40, "Fel": 30}


@pytest.fixture
async def crew(harness):
    """Two explorers with Toughness Bonus 4, 12 Wounds, Medicae 50, and 3 Fate Points that are all spent."""
    await harness.create_crew(2)

    def fill_sheets(game):
        for explorer in game.crew:
            explorer.profile.characteristics, explorer.profile.wounds = dict(CHARACTERISTICS), 12
            explorer.profile.skills = ["Medicae"]

    await harness.edit_game(fill_sheets)
    return harness


async def load_patient(harness):
    game = await harness.load_game()
    assert not validate_campaign(game)
    return game.crew[1]


async def inflict_harm(harness, kind, amount, **options):
    return await harness.gm.run_command("crew harm", kind=kind, amount=str(amount), explorer="Explorator", **options)


async def test_fatigue_past_the_toughness_bonus_collapses_and_rest_removes_it(crew):
    assert "Unconscious for 6 minutes" in (await inflict_harm(crew, "fatigue", 6)).text
    await crew.players[1].run_command("crew rest", hours=3)
    patient = await load_patient(crew)
    assert (patient.fatigue, patient.can_act) == (1, True)


async def test_thirty_days_heal_wounds_fatigue_and_characteristics(crew):
    for kind, amount in ("wounds", 10), ("fatigue", 2), ("Ag", 12):
        await inflict_harm(crew, kind, amount)
    assert "Heavily Damaged (10 taken) · Heals 1 in 7 days" in (await crew.players[0].run_command("crew heal")).text
    await crew.gm.run_command("campaign advance", days=30)
    patient = await load_patient(crew)
    assert (patient.wounds, patient.fatigue, patient.characteristic_damage) == (0, 0, {})


async def test_first_aid_heals_the_intelligence_bonus_once_for_each_injury(crew):
    await inflict_harm(crew, "wounds", 8)
    await crew.players[0].run_command("crew heal", explorer="Explorator")
    crew.script_dice(50)
    await crew.players[0].press_button("Medicae")
    assert (await load_patient(crew)).wounds == 8 - 5
    assert "has had first aid today" in (await crew.players[0].run_command("crew heal", explorer="Explorator")).text


async def test_extended_care_doubles_the_healing_and_adds_the_degrees(crew):
    await inflict_harm(crew, "wounds", 8)
    await crew.players[0].run_command("crew heal", care="extended")
    crew.script_dice(25)
    assert "heals 4 in 1 day" in (await crew.players[0].press_button("Medicae")).text
    await crew.gm.run_command("campaign advance", days=2)
    assert (await load_patient(crew)).wounds == 8 - (2 + 2) - 1


async def test_a_dying_explorer_burns_a_fate_point(crew):
    await inflict_harm(crew, "T", 40)
    assert "Only Explorator" in (await crew.players[0].press_button("Burn a Fate Point")).text
    await crew.players[1].press_button("Burn a Fate Point")
    patient = await load_patient(crew)
    assert (patient.fate_max, patient.get_characteristic("T")) == (2, 1)
    assert [condition.id for condition in patient.conditions] == ["barely_alive"]


async def test_only_the_gm_rules_a_death_and_it_can_be_undone(crew):
    await crew.gm.run_command("crew condition", explorer="Explorator", add="Dying")
    await crew.players[1].press_button("Let the GM rule")
    assert "Only a GM" in (await crew.players[1].press_button("Dies")).text
    await crew.gm.press_button("Dies")
    assert [explorer.name for explorer in (await crew.load_game()).crew] == ["Rogue Trader"]
    await crew.gm.run_command("campaign undo")
    await crew.gm.press_button("Undo")
    await crew.gm.press_button("Survives")
    assert (await load_patient(crew)).fate_max == 3


async def test_removing_dying_drops_its_decision(crew):
    await crew.gm.run_command("crew condition", explorer="Explorator", add="dying")
    await crew.gm.run_command("crew condition", explorer="Explorator", remove="dying")
    assert (await load_patient(crew)).conditions == []
    assert "death's door" not in (await crew.gm.run_command("campaign status")).text


async def test_insanity_from_play_asks_for_a_trauma_test_but_a_correction_does_not(crew):
    reply = await crew.gm.run_command("crew set", explorer="Explorator", insanity=19)
    assert "Trauma" not in reply.text
    await inflict_harm(crew, "insanity", 1)
    crew.script_dice(51, 41, 10, 10, 10)
    assert "Willpower 50, rolled 51" in (await crew.players[1].press_button("Willpower")).text
    (condition,) = (await load_patient(crew)).conditions
    assert (condition.id, condition.until_day) == ("trauma_compulsive", 2)
    crew.script_dice(50)
    assert "against 20" in (await crew.players[1].run_command("test", skill="Fel")).text


async def test_shock_counts_in_later_tests_until_the_scene_ends(crew):
    await crew.gm.run_command("crew fear", rating=1, explorer="Explorator", combat=True)
    crew.script_dice(41, 30, 50, 50)
    await crew.players[1].press_button("Willpower")
    assert "against 20" in (await crew.players[1].run_command("test", skill="Ag")).text
    await crew.players[1].run_command("crew rest", hours=0)
    assert "against 30" in (await crew.players[1].run_command("test", skill="Ag")).text


async def test_a_fate_point_heals_1d5(crew):
    await crew.players[1].run_command("crew set", fate=1, wounds=6)
    await crew.players[1].run_command("crew heal")
    crew.script_dice(4)
    await crew.players[1].press_button("Heal 1d5")
    patient = await load_patient(crew)
    assert (patient.wounds, patient.fate) == (2, 0)


async def test_bad_input_gets_a_private_error_and_changes_nothing(crew):
    bodies, gm, player = await crew.load_entity_bodies(), crew.gm, crew.players[1]
    for person, command, options, expected_text in (
        (gm, "crew harm", {"kind": "wounds", "amount": "lots", "explorer": "Explorator"}, "not dice"),
        (gm, "crew harm", {"kind": "wounds", "amount": "9999", "explorer": "Explorator"}, "-200 to 200"),
        (gm, "crew harm", {"kind": "fatigue", "amount": "1", "everyone": True, "permanent": True}, "permanent"),
        (gm, "crew harm", {"kind": "vacuum", "amount": "0", "everyone": True}, "1 to 30"),
        (gm, "crew harm", {"kind": "wounds", "amount": "1"}, "Name someone"),
        (gm, "crew condition", {"explorer": "Explorator", "add": "Stuned"}, "Did you mean"),
        (gm, "crew condition", {"explorer": "Explorator", "remove": "Stunned"}, "does not have"),
        (player, "crew harm", {"kind": "wounds", "amount": "-1"}, "Only a GM"),
        (player, "crew rest", {"explorer": "Rogue Trader"}, "Only a GM"),
        (player, "crew heal", {"explorer": "Rogue Trader"}, "not hurt"),
    ):
        reply = await person.run_command(command, **options)
        assert reply.is_private
        assert expected_text in reply.text
    assert await crew.load_entity_bodies() == bodies
