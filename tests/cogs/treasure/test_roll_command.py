import pytest

from rules.treasure.models import HOLD_ID, TreasureCache, TreasureItem

CURSED_ROLL_OPTIONS = {"base": "Chainsword", "mark": "bloodlust", "craftsmanship": "common"}
CURSE_REVEALING_TEXTS = ("Bloodlust", "urse", "Frenzy", "1d10+6", "🔒")


async def test_default_roll_is_gm_only_until_posted(harness):
    harness.script_dice(1, 9, 7, 1, 5, 2, 9)
    await harness.gm.run_command("treasure roll")
    [card] = [message for message in harness.gm.visible_messages if message.is_private]
    for expected_text in "Ramshackle Power Axe", "1d10+11 E · Pen 7 · Unbalanced, Unstable", "12 kg", "Cruel", "Dogged":
        assert expected_text in card.text
    assert "Artefact Origin: 1d10 = 7 → Alien Technology" in card.text
    bystander = harness.bystander
    assert await bystander.get_suggestions("treasure hold", "item") == {}
    assert "No item is called" in (await bystander.run_command("treasure hold", item="Ramshackle Power Axe")).text
    assert "Axe" not in (await bystander.run_command("campaign log")).text
    assert "0 items" in (await bystander.run_command("treasure hold", whose="everything")).text

    await harness.restart_bot()
    [posted] = (await harness.gm.press_button("Post to channel")).public_messages
    assert ("1d10+11 E" in posted.text, "In the hold" in posted.text, "1d10 =" in posted.text) == (True, True, False)
    assert [item.holder for item in (await harness.load_game()).entities.find_all(TreasureItem)] == [HOLD_ID]


async def test_roll_command_requires_gm_role(harness):
    await harness.create_crew()
    assert "Only a GM" in (await harness.players[0].run_command("treasure roll")).text


async def test_curse_is_absent_from_player_screens_until_revealed(harness):
    await harness.create_crew()
    captain = harness.players[0]
    assert "Hidden curse: Bloodlust" in (await harness.gm.run_command("treasure roll", **CURSED_ROLL_OPTIONS)).text
    await harness.gm.press_button("Post to channel")
    await captain.press_button("Manage")
    await captain.select_option("Rogue Trader")
    for command in "treasure hold", "crew sheet", "campaign log", "campaign status":
        await captain.run_command(command)
    await captain.press_button("Items")
    visible_text = " ".join(
        [
            *(message.text for message in captain.visible_messages),
            *await captain.get_suggestions("treasure give", "item"),
        ]
    )
    assert "1d10+2 R" in visible_text
    assert [secret_text for secret_text in CURSE_REVEALING_TEXTS if secret_text in visible_text] == []

    await harness.gm.run_command("treasure hold", item="Chainsword")
    await harness.gm.press_button("Reveal curse")
    public_text = " ".join(message.text for message in (await harness.gm.press_button("Reveal it")).public_messages)
    assert ("is cursed: Bloodlust" in public_text, "1d10+6 R · Pen 6" in public_text) == (True, True)


async def test_a_curse_can_be_posted_openly_or_hidden_again(harness):
    await harness.gm.run_command("treasure roll", hide_curses=False, **CURSED_ROLL_OPTIONS)
    assert "Hidden curse" in (await harness.gm.press_button("Hide curse")).text
    assert (await harness.gm.press_button("Reveal curse")).is_private
    [posted] = (await harness.gm.press_button("Post to channel")).public_messages
    assert "Chainsword of Bloodlust" in posted.text


async def test_reroll_keeps_requested_options(harness):
    harness.script_dice(1, 1, 6, 2)
    await harness.gm.run_command("treasure roll", type="ranged", origin="finely-wrought")
    assert "Cruel Flamer" in (await harness.gm.press_button("Roll again")).text
    assert "Unreliable" in (await harness.gm.select_option("Poor")).text
    assert len((await harness.load_game()).entities.find_all(TreasureItem)) == 1


async def test_cache_of_fifty_items_is_paginated_and_posted_in_full(harness):
    await harness.create_crew()
    assert "1 of 5" in (await harness.gm.run_command("treasure roll", count=50, origin="cursed")).text
    for _ in range(4):
        last_page = await harness.gm.press_button("Next")
    assert ("5 of 5" in last_page.text, last_page.text.count("🔒")) == (True, 10)
    [posted] = (await harness.gm.press_button("Post to channel")).public_messages
    second_page = await harness.bystander.press_button("Next")
    assert "2 of 5" in second_page.text
    assert second_page.is_private
    assert "🔒" not in posted.text + second_page.text
    assert len((await harness.load_game()).entities.find_all(TreasureItem, parent=HOLD_ID, public=True)) == 50


async def test_an_unposted_cache_can_be_found_again_and_discarded(harness):
    await harness.gm.run_command("treasure roll", count=3)
    await harness.gm.run_command("treasure hold", whose="not yet posted")
    await harness.gm.select_option("A cache of 3 items")
    await harness.gm.press_button("Discard")
    game = await harness.load_game()
    assert (game.entities.find_all(TreasureItem), game.entities.find_all(TreasureCache)) == ([], [])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"base": "Power Ax"}, "Did you mean Power Axe"),
        ({"base": "Flamer", "type": "armour"}, "not of type Armour"),
        ({"mark": "steady", "origin": "xenos"}, "only from Ancient Miracle"),
    ],
)
async def test_unknown_or_conflicting_roll_options_are_rejected(harness, options, reason):
    reply = await harness.gm.run_command("treasure roll", **options)
    assert (reason in reply.text, reply.is_private) == (True, True)


async def test_item_card_lists_source_of_each_stat_change(harness):
    card = await harness.gm.run_command("treasure roll", base="hunter’s rifle", mark="ramshackle", craftsmanship="good")
    assert "Already in the profile: Damage +2, weight ×2, damage type X." in card.text
    assert ("Already in the profile: gains Reliable." in card.text, "Stars of Inequity p. 88" in card.text) == (
        True,
        True,
    )


async def test_hold_shows_unposted_items_button_only_to_gm(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("treasure roll", base="Flamer", origin="finely-wrought")
    assert "Not yet posted" not in (await harness.players[0].run_command("treasure hold")).text
    await harness.gm.run_command("treasure hold")
    assert "Flamer" in (await harness.gm.press_button("Not yet posted (1)")).text
