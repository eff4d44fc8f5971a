"""Integration tests of treasure with discovery sites, the shipyard and the gazetteer."""

from rules.campaign.creation import add_crew_member
from rules.crew import MAX_CREW_SIZE
from rules.discovery.models import DiscoverySite
from rules.ships.models import get_flagship
from rules.ships.stats import ShipStat
from rules.treasure import ship_installation
from rules.treasure.generator import ItemDesign
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.sites import get_deal_rolls


async def start_site_with_cards(harness, *cards):
    harness.script_dice(*get_deal_rolls(*cards))
    await harness.gm.run_command("discovery start", difficulty=2, players=len(cards) - 1, name="The Vault")


async def undo_last_action(harness):
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")


async def test_a_component_is_won_installed_found_cursed_and_replaced(harness):
    await harness.create_crew(2)
    captain, player = harness.players[:2]
    await start_site_with_cards(harness, "A♠", "2♥")
    harness.script_dice(1, 7, 1, 9, 5, 3, 9, then=0)  # the Ace: an M-100 array, Alluring, Common and Dogged
    assert "Dogged M-100 Augur Array" in (await captain.press_button("Draw card")).text
    assert "Only the Captain" in (await player.press_button("Install…")).text
    preview = await captain.press_button("Install…")
    assert "Installed: Dogged M-100" in (await captain.press_button("Install", preview.messages[-1])).text
    assert not any("Alluring" in message.text for message in captain.visible_messages)

    await harness.gm.run_command("treasure hold", item="Dogged M-100 Augur Array")
    await harness.gm.press_button("Reveal curse")
    await harness.gm.press_button("Reveal it")
    assert get_flagship(await harness.load_game()).get_stat(ShipStat.MAX_MORALE) == 103
    await captain.run_command("shipyard refit")
    preview = await captain.select_option("M-100 Augur Array")
    assert "Morale 100 → 94" in (await captain.press_button("Install", preview.messages[-1])).text
    assert [item.name for item in (await harness.load_game()).entities.find_all(TreasureItem, parent=HOLD_ID)] == [
        "Alluring M-100 Augur Array"
    ]

    await undo_last_action(harness)
    game = await harness.load_game()
    assert (get_flagship(game).morale, get_flagship(game).get_stat(ShipStat.MAX_MORALE)) == (103, 103)
    assert [item.name for item in game.entities.find_all(TreasureItem, parent=HOLD_ID)] == ["M-100 Augur Array"]


async def test_the_captain_re_rolls_a_refit_with_a_fate_point(harness):
    await harness.create_crew(2, fate=1)
    captain = harness.players[0]
    await captain.run_command("shipyard refit")
    await captain.select_option("Augur array")
    await captain.select_option("Deep Void")
    harness.script_dice(11, 10, 3)
    await captain.press_button("Roll to acquire")
    await harness.restart_bot()
    assert "can answer" in (await harness.players[1].press_button("Spend a Fate Point")).text
    assert "Installed: Deep Void" in (await captain.press_button("Spend a Fate Point")).text


async def test_gm_without_players_can_draw_and_equip_treasure(harness):
    await start_site_with_cards(harness, "K♠", "2♥")
    harness.script_dice(1, 6, 1, 9)  # the King: a Best Carapace Chestplate
    assert "Carapace Chestplate" in (await harness.gm.press_button("Draw card")).text
    assert "Armour in play Head 0, Body 7" in (await harness.gm.run_command("crew sheet")).text
    await harness.gm.press_button("Manage…")
    await harness.gm.press_button("Put away")
    assert "Armour in play" not in (await harness.gm.run_command("crew sheet")).text


async def test_gm_draw_without_team_uses_whole_crew_and_survives_explorer_removal(harness):
    await harness.create_crew(2)
    await start_site_with_cards(harness, "3♥", "J♠")
    assert "Captain" in (await harness.players[1].press_button("Draw card")).text
    harness.script_dice(1, then=0)
    await harness.gm.press_button("Draw card")
    game = await harness.load_game()
    assert len(game.entities.find_all(DiscoverySite)[0].waiting) == 2
    await harness.gm.run_command("crew leave", explorer=game.crew[0].id)
    [remaining_check] = (await harness.load_game()).entities.find_all(DiscoverySite)[0].waiting
    assert remaining_check.only == [game.crew[1].id]
    await harness.gm.press_button("GM")
    await harness.gm.press_button("Skip this")
    assert "Profit Factor 40 → 42" in (await harness.players[1].press_button("Draw card")).text


async def test_session_start_grants_lucky_fate_points_to_full_crew(harness):
    await harness.create_crew(0)
    lucky_design = ItemDesign("gear", "multikey", quirks=("lucky",))
    await harness.edit_game(
        lambda game: [
            game.entities.add(
                TreasureItem(design=lucky_design, holder=add_crew_member(game, user_id, f"E{user_id}").id)
            )
            for user_id in range(1, 21)
        ]
    )
    await harness.gm.run_command("campaign session")
    assert [explorer.fate for explorer in (await harness.load_game()).crew] == [4] * MAX_CREW_SIZE


async def test_player_gazetteer_omits_secret_ships_treasure_and_sites(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("shipyard random", name="Red Ruin")
    await harness.gm.run_command("treasure roll", base="Chainsword", mark="bloodlust")
    await harness.gm.press_button("Post to channel")
    await harness.gm.run_command("treasure roll", base="Scattergun")
    await harness.gm.run_command("discovery rumour", name="The Whisper", difficulty=4)
    await harness.gm.select_option("Baleful stars")
    await harness.gm.press_button("Post to channel")
    await harness.gm.run_command("discovery rumour", name="The Unheard")
    await start_site_with_cards(harness, "Q♥", "J♠")

    async def export_gazetteer(user, audience):
        (content,) = (
            await (await user.run_command("campaign export", what=audience)).messages[-1].read_attachments()
        ).values()
        return content.decode()

    player_text = await export_gazetteer(harness.players[0], "players")
    gm_text = await export_gazetteer(harness.gm, "gm")
    for expected_text in "Patient Avarice", "Sunsear", "Chainsword", "The Whisper", "The Vault":
        assert expected_text in player_text
    for secret in "Red Ruin", "Bloodlust", "Scattergun", "Difficulty 4", "Baleful", "Unheard", "Queen of Hearts":
        assert (secret in player_text, secret in gm_text) == (False, True), secret


async def test_peerless_elegance_drive_overcharges_one_weapon_per_session(harness):
    await harness.create_crew(1)
    design = ItemDesign("component", "jovian_2", origin="xenos", marks=("peerless-elegance",))
    await harness.edit_game(
        lambda game: ship_installation.install_from_hold(
            game, get_flagship(game), game.entities.add(TreasureItem(design=design))
        )
    )
    assert "Overcharge a" not in (await harness.players[0].run_command("shipyard show")).text
    await harness.edit_game(lambda game: setattr(get_flagship(game), "battle", "any"))
    await harness.players[0].run_command("shipyard show")
    harness.script_dice(4)
    assert "Damage +4 this round" in (await harness.players[0].select_option("Sunsear")).text
    sheet = (await harness.players[0].run_command("shipyard show")).text
    assert ("Str 4, 1d10+6" in sheet, "Overcharge a" in sheet) == (True, False)


async def test_purchased_weapon_replaces_another_and_incompatible_lance_shows_error(harness):
    await harness.create_crew(1)
    captain = harness.players[0]
    await captain.run_command("shipyard refit")
    await captain.select_option("Lance")
    assert "no slot that takes it" in (await captain.select_option("Starbreaker")).text
    await captain.press_button("Back")
    await captain.select_option("Macrobattery")
    await captain.select_option("Thunderstrike")
    harness.script_dice(10, 1)
    await captain.press_button("Roll, to replace Mars")
    game = await harness.load_game()
    assert [weapon.base for weapon in get_flagship(game).weapons] == ["sunsear", "thunderstrike"]
    assert [item.name for item in game.entities.find_all(TreasureItem, parent=HOLD_ID)] == ["Mars Pattern Macrocannons"]
