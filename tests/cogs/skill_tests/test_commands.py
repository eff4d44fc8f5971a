import pytest

from rules.characters.profile import Profile
from rules.errors import UserError
from rules.fate import claim_test


@pytest.fixture
async def crew(harness):
    def fill_sheets(game):
        for explorer in game.crew:
            explorer.profile = Profile(
                characteristics={"Ag": 45, "Int": 50, "Per": 30, "WP": 40}, skills=["Dodge +10", "Medicae", "Awareness"]
            )
        game.crew[0].fatigue, game.crew[1].profile.talents = 2, ["Fearless"]

    await harness.create_crew(2, fate=2)
    await harness.edit_game(fill_sheets)
    return harness.players


async def test_a_skill_is_read_from_the_sheet_and_logged(harness, crew):
    harness.script_dice(20, 20)
    reply = await crew[0].run_command("test", skill="dodge", modifier=20)
    assert "against 65" in reply.text
    assert "Fatigue -10" in reply.text
    await crew[0].run_command("test", skill="wp", secret=True)
    log_text = (await harness.gm.run_command("campaign log")).text
    assert "Dodge 65" in log_text
    assert "Willpower" not in log_text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give a skill"),
        ({"skill": "tech use"}, "not trained in Tech-Use"),
        ({"skill": "Dodje"}, "Did you mean Dodge?"),
        ({"skill": "Fel"}, "has no Fellowship"),
    ],
)
async def test_a_test_that_cannot_be_taken_is_refused_privately(crew, options, message):
    reply = await crew[0].run_command("test", **options)
    assert reply.is_private
    assert message in reply.text


async def test_a_target_is_asked_for_once(harness):
    await harness.create_crew(1)
    await harness.players[0].run_command("test", skill="pilot spacecraft", target=52)
    assert "against 52" in (await harness.players[0].run_command("test", skill="Pilot (Space Craft)")).text


async def test_helper_and_fate_each_add_10(harness, crew):
    helper_name = (await harness.load_game()).crew[0].name
    harness.script_dice(70)
    reply = await crew[1].run_command("test", skill="Medicae", helper=helper_name, fate=True)
    assert "against 70" in reply.text
    assert "Pass, 1 degree" in reply.text
    assert "Pass, 2 degrees" in (await crew[1].press_button("+1 degree")).text
    assert (await harness.load_game()).crew[1].fate == 0
    assert "Only" in (await crew[1].run_command("test", skill="Medicae", explorer=helper_name)).text


async def test_two_failures_can_each_be_rerolled_and_show_both_rolls(harness, crew):
    harness.script_dice(91, 92, 11, 12)
    replies = [await crew[1].run_command("test", target=45, reason=reason) for reason in ("*leap*", "climb")]
    for reply, first_roll, second_roll, reason in zip(replies, (91, 92), (11, 12), ("leap", "climb"), strict=True):
        text = (await crew[1].press_button("Spend Fate Point", reply.messages[0])).text
        for part in ("Pass, 3 degrees", f"{first_roll} against 45", f"{second_roll} against 45", reason):
            assert part in text
    assert (await harness.load_game()).crew[1].fate == 0


async def test_abbreviations_are_suggested(crew):
    assert list((await crew[0].get_suggestions("test", "skill", "WP")).values()) == ["Willpower"]


async def test_an_open_call_ends_with_one_summary(harness, crew):
    names = [explorer.name for explorer in (await harness.load_game()).crew]
    await harness.gm.run_command("crew call", skill="awareness", modifier=10)
    harness.script_dice(35, 35)
    await crew[0].press_button(f"{names[0]}: Awareness")
    await crew[0].press_button("Accept")
    assert "1 of 2 passed" in (await crew[1].press_button("Awareness")).text


async def test_fearless_is_not_called_to_test_fear(harness, crew):
    reply = await harness.gm.run_command("crew call", skill="WP", against="Fear")
    assert "Fearless" in reply.text
    harness.script_dice(1)
    assert "2 of 2 passed" in (await crew[0].press_button("Willpower")).text


async def test_a_secret_call_is_shown_to_the_gm_alone(harness, crew):
    harness.script_dice(25, 25)
    reply = await harness.gm.run_command("crew call", skill="Awareness", secret=True)
    assert reply.is_private
    assert "1 of 2 passed" in reply.text
    assert "Awareness" not in (await crew[0].run_command("campaign log")).text


async def test_assist_button_adds_to_a_pending_check(harness, crew):
    names = [explorer.name for explorer in (await harness.load_game()).crew]
    await harness.gm.run_command("crew call", skill="Medicae")
    harness.script_dice(1, 55)
    await crew[0].press_button(f"{names[0]}: Medicae")
    assert "assisted by" in (await crew[0].press_button("Assist")).text
    assert "Medicae 60, rolled 55" in (await crew[1].press_button("Medicae")).text


async def test_adjust_spends_a_fate_point_before_the_roll(harness, crew):
    await harness.gm.run_command("crew call", skill="WP", against="Fear")
    harness.script_dice(40)
    reply = await crew[0].submit_modal(await crew[0].press_button("Adjust"), fate=["bonus"])
    assert "Willpower 40, rolled 40" in reply.text
    assert "Fate Point +10, Fatigue -10" in reply.text


async def test_a_rerolled_test_cannot_be_claimed_again(harness, crew):
    harness.script_dice(91, 92)
    message = (await crew[1].run_command("test", target=45)).messages[0]
    await crew[1].press_button("Spend Fate Point", message)
    explorer = (await harness.load_game()).crew[1]
    with pytest.raises(UserError, match="already been spent"):
        claim_test(explorer, explorer.fate_test_keys[0])
    assert explorer.fate == 1


async def test_exceptional_leader_helps_only_an_ally(harness, crew):
    await harness.edit_game(lambda game: setattr(game.crew[0], "career", "Rogue Trader"))
    assert "against 65" in (await crew[1].run_command("test", skill="Dodge", leader=True)).text
    assert "needs another explorer" in (await crew[0].run_command("test", skill="Dodge", leader=True)).text
