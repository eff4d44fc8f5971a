import pytest


async def test_roll_shows_faces_publicly_or_privately(harness):
    harness.script_dice(4, 8, 3)
    reply = await harness.bystander.run_command("roll", dice="2D10 + 5")
    assert reply.public_messages[0].text == "## 17\n-# 2d10+5: 4, 8"
    assert (await harness.bystander.run_command("roll", dice="1d5–2", secret=True)).is_private


@pytest.mark.parametrize("dice", ["999999d999999", "banana", "W" * 6000, "1d10+SB"])
async def test_invalid_notation_returns_private_error(harness, dice):
    assert (await harness.bystander.run_command("roll", dice=dice)).is_private


async def test_damage_roll_uses_the_sheet_and_flags_a_natural_ten(harness):
    await harness.create_crew(1)
    await harness.edit_game(lambda game: game.crew[0].profile.characteristics.update(S=42))
    harness.script_dice(3, 10)
    text = (await harness.players[0].run_command("roll", dice="1d10+2+SB R tearing # *chainsword*")).text
    assert text.startswith("## 16\nNatural 10")
    assert "*chainsword*" in text
    assert "2d10kh1+2+SB Rending Tearing: ~~3~~, 10 (SB 4)" in text


async def test_several_rolls_each_show_their_result(harness):
    harness.script_dice(22, 7)
    text = (await harness.bystander.run_command("roll", dice="d100<=45 to hit; 1d10+3 E")).text
    assert text.startswith("## 22, 10\n")
    assert text.splitlines()[1:] == ["22 · to hit · 1d100<=45 · Pass, 2 degrees · Doubles", "10 · 1d10+3 Energy: 7"]


async def test_largest_roll_fits_one_message(harness):
    reply = await harness.bystander.run_command(
        "roll", dice="20x 10d1000!kh5+100000 Explosive #" + "*" * 360, reason="_" * 100
    )
    assert reply.public_messages[0].text.count("10d1000") == 20


async def test_only_open_rolls_are_logged(harness):
    await harness.create_crew(1)
    harness.script_dice(7, 9)
    await harness.players[0].run_command("roll", dice="1d10+4 # in the open")
    await harness.players[0].run_command("roll", dice="1d10", reason="in secret", secret=True)
    log_text = (await harness.gm.run_command("campaign log")).text
    assert "in the open: 1d10+4 = 11" in log_text
    assert "in secret" not in log_text


async def test_roll_to_gm_is_shown_to_the_gm_alone(harness):
    await harness.create_crew(2)
    roller = harness.players[0]
    harness.script_dice(777, 888)
    assert "777" not in (await roller.run_command("roll", dice="d1000", to_gm=True)).text
    assert "777" not in (await roller.press_button("GM: show the roll")).text
    assert "777" not in (await roller.run_command("campaign log")).text
    reply = await harness.gm.press_button("GM: show the roll")
    assert reply.is_private
    assert "1d1000 = 777" in reply.text

    reply = await roller.run_command("roll", dice="d1000", to_gm=True, secret=True)
    assert "## 888" in reply.text
    assert "888" not in reply.public_messages[0].text
    assert "888" in (await harness.gm.press_button("GM: show the roll")).text


async def test_roll_to_gm_needs_a_campaign(harness):
    assert "no GM" in (await harness.bystander.run_command("roll", dice="d10", to_gm=True)).text
