"""The card game, through the real bot."""

import re

import pytest

from bot.ui import PRIMARY
from rules.campaign.creation import add_crew_member
from rules.discovery.cards import CARDS
from rules.discovery.models import DiscoverySite, SitePhenomenon
from rules.discovery.tables import load_phenomenon_rows
from tests.support.harness import BotHarness
from tests.support.sites import get_deal_rolls

DEALT_CARDS = "J♥", "J♦", "5♥", "J♠", "7♠"


async def start_site_with_cards(harness, *cards, **options):
    harness.script_dice(*get_deal_rolls(*cards))
    options = {"difficulty": 2, "name": "The Vault", "players": len(cards) - 1} | options
    return (await harness.gm.run_command("discovery start", **options)).public_messages[0]


async def load_site(harness):
    return (await harness.load_game()).entities.find_all(DiscoverySite)[0]


async def test_a_new_server_can_join_and_draw_at_once_even_across_a_restart(harness):
    site_message = (await harness.gm.run_command("discovery start", difficulty=2)).public_messages[0]
    assert all(site_message.find_button(label) for label in ("Join team", "Draw card", "Walk away"))
    assert "Chance of a black card: 50%. Black is a reward" in site_message.text
    assert "5 cards face down" in site_message.text
    await harness.restart_bot()
    await harness.players[0].press_button("Join team")
    await harness.players[0].press_button("Draw card")
    assert len((await load_site(harness)).draws) == 1


async def test_a_site_is_scanned_analysed_and_won(harness):
    await harness.create_crew(2)
    captain, explorer = harness.players[:2]
    await start_site_with_cards(harness, *DEALT_CARDS)
    harness.script_dice(5)
    scan_reply = await explorer.press_button("Crew rolls")  # rating 30, Detection 15, Difficulty -20: 2 degrees
    assert "Jack · Jackpot!: Lose 2 Profit Factor" in scan_reply.text
    assert "Worst card showing: Jackpot! (Jack of Hearts)" in scan_reply.text
    assert "black card: 31%" in scan_reply.text  # 3 of 5 are face down, and 26 of the 50 unseen are black
    await explorer.press_button("Join team")
    assert "Only the Captain" in (await explorer.press_button("Analyse")).text
    panel = (await captain.press_button("Nominate…")).messages[-1]
    assert f"<@{explorer.id}>, your turn" in (await captain.select_option("Explorator", panel)).text
    harness.script_dice(10)
    await explorer.submit_modal(await explorer.select_option("Tech-Use -20"), target=40)
    assert "Removed: Jack of Hearts" in (await explorer.press_button("Remove Jackpot! (Jack of Hearts)")).text
    harness.script_dice(1, 3)
    assert "Profit Factor 40 → 38" in (await captain.press_button("Draw card")).text
    draw_reply = await captain.press_button("Draw card")
    assert "7 of Spades: Celestial phenomena" in draw_reply.text
    assert "exhausted" in draw_reply.text
    assert not any(message.find_button("Draw card") for message in captain.visible_messages)
    assert "7 of Spades" in (await explorer.run_command("crew sheet")).text
    rename_reply = await explorer.submit_modal(
        await explorer.press_button("Rename…"), name="**Hope** @everyone", description="a\r\nb"
    )
    assert r"## \*\*Hope\*\* @everyone" in rename_reply.public_messages[0].components[1]["content"]
    deck_reply = await explorer.run_command("discovery deck")
    assert "51 cards: 25 black and 26 red" in deck_reply.text
    assert not deck_reply.messages[0].find_button("Restore")
    await harness.gm.run_command("discovery deck")
    assert "52 cards" in (await harness.gm.press_button("Restore the deck")).text


async def test_an_insight_card_won_at_one_site_is_offered_at_the_next(harness):
    player = harness.players[0]
    await start_site_with_cards(harness, "8♣", "J♥", difficulty=3)
    await player.press_button("Join team")
    harness.script_dice(1)
    await player.press_button("Draw card")
    await start_site_with_cards(harness, "2♠", "3♠", name="The Spire")
    await player.press_button("Join team")
    await player.press_button("Analyse")
    reply = await player.press_button("Use Insight card")
    assert "Navigation (Surface) → Pass, 3 degrees" in reply.text
    assert "8 of Clubs): spent" in (await player.run_command("discovery deck")).text


async def press_stale_button(harness, user, snapshot, label):
    """Press a button from the earlier `snapshot`, as a client that has not received the edit would."""
    stored_message = harness.env.backend.get_message(harness.channel.id, snapshot.message.id)
    stored_message.components = [component.to_dict() for component in snapshot.message.components]
    return await user.press_button(label, snapshot)


async def test_presses_on_same_render_all_join_but_draw_only_one_card(harness):
    site_message = await start_site_with_cards(harness, *DEALT_CARDS)
    for player in harness.players:
        await press_stale_button(harness, player, site_message, "Join team")
    harness.script_dice(1)
    replies = [
        await press_stale_button(harness, user, site_message, "Draw card") for user in (*harness.players, harness.gm)
    ]
    site = await load_site(harness)
    assert (len(site.team), len(site.draws)) == (4, 1)
    assert ["out of date" in reply.text for reply in replies] == [False, True, True, True, True]


async def test_undo_reverts_draw_and_invalidates_its_old_button(harness):
    await start_site_with_cards(harness, *DEALT_CARDS)
    stale_message = (await harness.players[0].press_button("Join team")).public_messages[0]
    harness.script_dice(1)
    await harness.players[0].press_button("Draw card")
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert "out of date" in (await press_stale_button(harness, harness.players[0], stale_message, "Draw card")).text
    assert (await harness.load_profit_factor(), (await load_site(harness)).draws) == (40, [])


async def test_non_members_get_permission_errors_but_can_read_legend(harness):
    await start_site_with_cards(harness, *DEALT_CARDS, difficulty=3)
    await harness.players[0].press_button("Join team")
    await harness.players[2].press_button("Join team")
    await harness.players[1].run_command("crew join")
    original_site = await load_site(harness)
    for label in "Draw card", "Walk away", "Analyse", "Nominate…", "Stay aboard", "Rename…", "GM":
        for user in harness.bystander, harness.players[1]:
            reply = await user.press_button(label)
            assert reply.is_private
            assert re.search("Only|not on the team", reply.text)
    assert await load_site(harness) == original_site
    legend_reply = await harness.bystander.press_button("Card key")
    assert legend_reply.is_private
    assert (legend_reply.text.count("Black:"), legend_reply.text.count("Red:")) == (13, 13)
    assert "Agility -30 or take 3d10" in legend_reply.text
    assert "3 × 1d5 Morale" in (await harness.bystander.press_button("Phenomena")).text


async def capture_player_output(harness, *cards):
    """Return all that a player sees when one card is revealed, one is removed and the second is drawn."""
    player = harness.players[0]
    await start_site_with_cards(harness, *cards)
    output = []

    async def capture_messages():
        for message in player.visible_messages:
            output.extend([message.text, *(part["custom_id"] for part in message.controls)])
            output.extend([await attachment.read() for attachment in message.message.attachments])

    await player.press_button("Join team")
    await capture_messages()
    harness.script_dice(25, 1, 2)
    await player.press_button("Crew rolls")
    await player.press_button("Analyse")
    await player.submit_modal(await player.select_option("Search"), target=40)
    await capture_messages()
    await player.press_button("Remove a face-down card")
    await player.press_button("Draw card")
    await capture_messages()
    await player.press_button("Walk away")
    for command in "campaign log", "campaign status", "discovery list", "discovery deck", "discovery show":
        await player.run_command(command)
    await capture_messages()
    id_pattern = re.compile(r"\b[0-9a-f]{12}\b|<@\d+>|<t:\d+:\w>|/\d+")
    return [id_pattern.sub("", entry) if isinstance(entry, str) else entry for entry in output]


async def test_different_face_down_cards_give_identical_player_output(harness):
    other_harness = BotHarness(harness.env, harness.database_url, "Another")
    black_output = await capture_player_output(harness, "Q♠", "J♥", "A♠", "K♣", "2♠")
    red_output = await capture_player_output(other_harness, "Q♠", "J♥", "3♦", "10♥", "A♦")
    assert any(isinstance(entry, bytes) for entry in black_output)
    assert black_output == red_output
    assert "3 of Diamonds" in (await other_harness.gm.press_button("GM")).text
    assert len((await harness.load_game()).entities.find_all(DiscoverySite)) == 1


async def test_rumour_is_secret_then_published_then_dealt(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    reply = await harness.gm.run_command(
        "discovery rumour", difficulty=4, name="Saint's Rest", description="Gold lies there"
    )
    assert reply.is_private
    await harness.gm.select_option("Warp touched")
    for command in "discovery list", "campaign log", "campaign status", "discovery show":
        assert not re.search("Saint|Warp touched", (await player.run_command(command)).text)
    assert await player.get_suggestions("discovery show", "site") == {}
    assert "No site is called" in (await player.run_command("discovery show", site=(await load_site(harness)).id)).text
    (rumour_message,) = (await harness.gm.press_button("Post to channel")).public_messages
    assert "Gold lies there" in rumour_message.text
    assert not re.search(
        "Difficulty|Warp touched", rumour_message.text + (await player.run_command("discovery list")).text
    )
    assert "A GM deals" in (await player.press_button("Explore it")).text
    assert "+4 Psy Rating" in (await harness.gm.press_button("Explore it")).text


async def test_gm_can_override_team_drawn_card_and_time(harness):
    await harness.create_crew(2)
    await start_site_with_cards(harness, *DEALT_CARDS)
    await harness.gm.press_button("GM")
    await harness.gm.select_option("Explorator")
    await harness.gm.submit_modal(await harness.gm.press_button("Time spent…"), days=" 3 ", hours="")
    await harness.gm.select_option("Jack of Spades")
    game = await harness.load_game()
    assert (game.dynasty.profit_factor, game.calendar.day) == (42, 3)
    assert (await load_site(harness)).draws[0].who == game.crew[1].id
    await harness.gm.press_button("Delete")
    assert (await harness.load_game()).entities.find_all(DiscoverySite) == []


async def test_several_sites_are_open_at_once_and_one_can_be_revisited(harness):
    first_message = await start_site_with_cards(harness, *DEALT_CARDS, augurs=False)
    assert first_message.find_button("Scrutiny -20")
    await start_site_with_cards(harness, *DEALT_CARDS, name="The Spire")
    await harness.gm.press_button("Walk away", first_message)
    list_text = (await harness.bystander.run_command("discovery list")).text
    assert "left for now" in list_text
    assert "being explored" in list_text
    assert "Press Revisit" in (await harness.bystander.run_command("discovery show", site="vault")).text
    assert (await harness.gm.press_button("Revisit")).public_messages[0].find_button("Draw card")


@pytest.mark.parametrize("card", ["3♥", "3♠", "8♥"])
async def test_largest_site_screen_fits_message_limits(harness, card):
    await start_site_with_cards(
        harness,
        card,
        *[other_card for other_card in CARDS[6::2] if other_card != card][:20],
        name="W" * 60,
        description="W" * 300,
    )

    def fill_site(game):
        site = game.entities.find_all(DiscoverySite)[0]
        site.team = [add_crew_member(game, user_id, "W" * 60).id for user_id in range(1, 21)]
        site.phenomena = [
            SitePhenomenon(id=phenomenon_id)
            for phenomenon_id in load_phenomenon_rows()
            if phenomenon_id not in ("chemicals", "stars")
        ]
        for dealt_card in site.cards:
            dealt_card.face_up = True

    await harness.edit_game(fill_site)
    show_reply = await harness.gm.run_command("discovery show")
    harness.script_dice(1, 5, then=0)
    draw_reply = await harness.gm.press_button("Draw card")
    assert "does not fit" not in show_reply.text + draw_reply.text + (await harness.gm.press_button("GM")).text
    assert len((await load_site(harness)).draws) == 1


async def test_site_appears_on_world_screen_and_world_name_is_hidden_until_revealed(harness):
    await harness.gm.run_command("explore planet", name="Cinder")
    site_message = await start_site_with_cards(harness, "8♥", "J♠", world="cinder")
    assert "Cinder" not in site_message.text + (await harness.bystander.run_command("discovery list")).text
    await harness.players[0].press_button("Join team")
    harness.script_dice(1, 2)
    await harness.players[0].press_button("Draw card")
    post_reply = await harness.gm.press_button("Post to channel")
    assert "Discovery site: The Vault" in post_reply.text
    assert "Rage of storms: -20 to Pilot" in post_reply.text
    assert "Cinder" in (await harness.bystander.run_command("discovery show")).text


@pytest.mark.parametrize("card", [card for card in CARDS if card[-1] in "♠♥"])
async def test_solo_user_can_resolve_any_card_using_primary_buttons(harness, card):
    await start_site_with_cards(harness, card, "J♣")
    await harness.gm.press_button("Join team")
    harness.script_dice(1, then=card)
    draw_reply = await harness.gm.press_button("Draw card")
    assert any("Back to the buttons" in message.text or card[-1] == "♠" for message in draw_reply.public_messages)
    site_image_message, card_message = draw_reply.public_messages[:2]
    assert len(site_image_message.message.attachments) == len(card_message.message.attachments) == 1
    while (await load_site(harness)).waiting:
        site_message = next(message for message in harness.gm.visible_messages if message.find_button("Card key"))
        (primary_label,) = [part["label"] for part in site_message.controls if part.get("style") == PRIMARY.value]
        if (reply := await harness.gm.press_button(primary_label, site_message)).modal_fields:
            await harness.gm.submit_modal(reply, target=35)
    if card[-1] == "♥":
        await harness.gm.press_button("Draw card")
    assert (await load_site(harness)).stage == "exhausted"


async def test_each_removal_option_shows_resulting_odds(harness):
    await start_site_with_cards(harness, "J♥", "J♠", "2♠", "3♠")
    harness.script_dice(5, 1)
    await harness.gm.press_button("Crew rolls")
    await harness.gm.press_button("Join team")
    await harness.gm.press_button("Analyse")
    analysis_reply = await harness.gm.submit_modal(await harness.gm.select_option("Search"), target=40)
    site_message = analysis_reply.public_messages[0]
    # Half of the 50 unseen cards are black, so each of the two that are face down counts as a half.
    for label in "(Jack of Hearts) → 67% black", "(Jack of Spades) → 33% black", "face-down card → 50% black":
        assert site_message.find_button(label)
