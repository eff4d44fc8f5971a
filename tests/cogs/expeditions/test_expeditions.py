import pytest

from bot.core.screens import build_gm_screen, build_live_screen
from bot.ui.components import MAX_TEXT_LENGTH, Section
from bot.ui.markdown import get_utf16_length, render_markdown
from cogs.expeditions import foe_views, gm_views, images
from rules.dice import Dice
from rules.discovery.models import DiscoverySite
from rules.endeavours import deposit_refs
from rules.expeditions import encounters, services, tables
from rules.expeditions.models import Expedition
from rules.treasure.models import TreasureItem
from rules.worlds import generator
from rules.worlds.models import Deposit
from rules.worlds.repository import PlaceLocation, save_world_entity
from tests.support.expeditions import (
    create_posted_expedition,
    create_world,
    grant_reward,
    resolve_decision,
    trigger_hazard,
)
from tests.support.factories import create_game

pytestmark = pytest.mark.usefixtures("active_registry")
DEFAULT_OPTIONS = {
    "motive": "powder keg",
    "site": "jungle",
    "phenomenon": "warp touched",
    "complication": "hunter and prey",
}


def is_within_text_limit(screen):
    texts = [render_markdown(block.text) if isinstance(block, Section) else block for block in screen.blocks]
    return sum(get_utf16_length(text) for text in texts if isinstance(text, str)) <= MAX_TEXT_LENGTH


async def create_and_post_expedition(harness, **options):
    await harness.create_crew(2)
    harness.seed_dice(1)
    reply = await harness.gm.run_command("explore expedition", **DEFAULT_OPTIONS | options)
    assert reply.is_private
    return await harness.gm.press_button("Post to channel")


def test_every_page_of_every_row_fits_in_a_message():
    game, sites = create_game(Dice(5), explorer_count=20), tables.load_site_table().rows
    for index, motive in enumerate(tables.get_motives_by_id()):
        planet = save_world_entity(game, generator.generate_planet(Dice(index), "primary-biosphere", "verdant"))
        posted_expedition = create_posted_expedition(
            game, sites[index % 10].id, motive, PlaceLocation(planet, planet.world)
        )
        posted_expedition.phenomena = game.dice.pick_distinct(tables.get_phenomena_by_id(), services.MAX_PHENOMENA)
        posted_expedition.complication, posted_expedition.given_hook = (
            tables.load_hazard_tables().complications.rows[index % 10].id,
            "x" * 1000,
        )
        assert all(
            is_within_text_limit(gm_views.build_expedition_gm_screen(game, posted_expedition, name))
            for name in gm_views.PAGE_BUILDERS
        ), motive
        assert is_within_text_limit(build_live_screen(game, posted_expedition))
    assert all(
        is_within_text_limit(foe_views.build_foe_screen(game, row.id))
        for row in (*tables.load_foe_table().rows, *tables.load_hazard_tables().traps.rows)
    )
    assert set(images.SCENERY_BY_SITE) == set(tables.load_site_table().rows_by_id)


def test_every_hazard_screen_fits_message_limit_during_resolution():
    hazards = list(tables.get_hazards_by_id().values())
    for size, step in (5, 1), (20, 7):
        for hazard in hazards[::step]:
            game = create_game(Dice(hazard.id), explorer_count=size)
            posted_expedition = create_posted_expedition(game)
            assert is_within_text_limit(
                build_gm_screen(game, encounters.prepare_encounter(game, posted_expedition, hazard))
            )
            encounter = trigger_hazard(game, posted_expedition, hazard.id)
            for _ in range(3):
                assert is_within_text_limit(build_live_screen(game, encounter)), hazard.id
                assert is_within_text_limit(build_gm_screen(game, encounter)), hazard.id
                if encounter.waiting:
                    resolve_decision(game, encounter, roll=99)


async def test_commands_work_without_options_and_require_gm(harness):
    for command in "expedition", "danger", "foe":
        assert (await harness.gm.run_command(f"explore {command}")).messages[0].is_private
        assert "Only a GM" in (await harness.players[0].run_command(f"explore {command}")).text
    assert await harness.players[0].get_suggestions("explore expedition", "reopen") == {}


async def test_gm_details_are_never_shown_to_players(harness):
    await harness.create_crew(2)
    await harness.edit_game(lambda game: create_world(game, traits=["virulent"], composition="toxic"))
    player = harness.players[0]
    await harness.gm.run_command("explore expedition", world="Hesper", **DEFAULT_OPTIONS)
    await harness.gm.press_button("Dangers")
    await harness.gm.select_option("Deadly Swarms")
    await harness.gm.press_button("Back to the brief")
    assert "Powder Keg" not in (await player.run_command("campaign log")).text
    posted = await harness.gm.press_button("Post to channel")
    assert "sea of promethium" in posted.public_messages[0].text
    assert "Only a GM" in (await player.press_button("GM", posted.public_messages[0])).text
    await player.run_command("campaign log")
    await player.run_command("campaign status")
    visible_text = "\n".join(message.text for message in player.visible_messages)
    for secret in (
        "Chaos cult",
        "Jungle",
        "Swarms",
        "Warp Touched",
        "Krin",
        "Hunter",
        "Hesper",
        "Sump",
        "Toxic",
        "Cache",
    ):
        assert secret not in visible_text


async def test_danger_gives_each_team_member_a_button_and_updates_their_sheet(harness):
    await create_and_post_expedition(harness)
    first, second, late = harness.players[:3]
    await first.press_button("Join team")
    await late.press_button("Join team")
    await harness.gm.run_command("explore danger", name="deadly swarms")
    live_message = (await harness.gm.press_button("Post to channel")).public_messages[-1]
    assert live_message.find_button("Void-master: Toughness")
    assert not live_message.find_button("Explorator")
    assert "Only Rogue Trader" in (await second.press_button("Rogue Trader: Toughness")).text
    await harness.restart_bot()
    harness.script_dice(90, 6, 7)
    reply = await first.submit_modal(await first.press_button("Rogue Trader: Toughness"), target=35)
    assert "Wounds taken 0 → 10" in reply.text
    assert [explorer.wounds for explorer in (await harness.load_game()).crew] == [10, 0, 0]


async def test_gm_sees_hidden_enemies_and_can_reveal_them(harness):
    await harness.create_crew(3)
    assert "1 × Broodlord (unseen)" in (await harness.gm.run_command("explore danger", name="Devouring Infection")).text
    live_message = (await harness.gm.press_button("Post to channel")).public_messages[-1]
    assert "3 × Genestealer" in live_message.text
    assert "Broodlord" not in live_message.text
    assert "1 × Broodlord" in (await harness.gm.select_option("Bring on: 1 × Broodlord")).public_messages[-1].text
    profile = await harness.gm.select_option("Broodlord")
    assert profile.is_private
    assert "Wounds 32" in profile.text


async def test_reward_is_granted_once_across_two_screens_and_undo_reverts_it(harness):
    await create_and_post_expedition(harness, site="lost city")
    first = (await harness.gm.press_button("Rewards")).messages[0]
    await harness.gm.run_command("explore expedition", reopen="Powder Keg")
    second = (await harness.gm.press_button("Rewards")).messages[0]

    async def press_grant_button(message):
        button = next(part for part in message.controls if part["custom_id"].endswith("secret-lore"))
        return await harness.gm._capture_reply(harness.gm.actor.click(message.message, custom_id=button["custom_id"]))

    harness.script_dice(2, then=1)
    assert "Items found: 1d5+1 = 3" in (await press_grant_button(first)).text
    assert "granted already" in (await press_grant_button(second)).text
    assert len((await harness.load_game()).entities.find_all(TreasureItem)) == 3
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    game = await harness.load_game()
    assert (game.entities.find_all(TreasureItem), game.entities.find_all(Expedition)[0].claimed) == ([], [])


async def test_per_unit_reward_prompts_for_count(harness):
    await create_and_post_expedition(harness, site="derelict vessel")
    await harness.gm.press_button("Rewards")
    assert "held 0 → 30" in (await harness.gm.submit_modal(await harness.gm.press_button("Grant…"), count=2)).text


async def test_gm_can_change_parts_and_start_card_game(harness):
    await create_and_post_expedition(harness)
    await harness.gm.press_button("Change")
    assert "Black mouths" in (await harness.gm.select_option("Caverns")).public_messages[0].text
    await harness.gm.press_button("More")
    assert "Purge the cult" in (await harness.gm.select_option("Greater")).public_messages[-1].text
    await harness.gm.select_option("Difficulty 3")
    [site] = (await harness.load_game()).entities.find_all(DiscoverySite)
    assert (site.difficulty, len(site.cards)) == (3, 3)
    await harness.gm.press_button("End the expedition")
    assert (await harness.load_game()).entities.find_all(Expedition, open=True) == []


async def test_foe_is_private_until_posted_and_core_foe_cites_page_number(harness):
    assert "p. 378" in (await harness.gm.run_command("explore foe", name="ebon geist")).text
    assert "Did you mean Genestealer" in (await harness.gm.run_command("explore foe", name="genestaeler")).text
    assert (await harness.gm.run_command("explore foe", name="SANGER KRIN")).is_private
    assert "BS 64" in (await harness.gm.press_button("Post to channel")).public_messages[0].text


async def test_trapped_non_captain_can_resolve_own_decisions(harness):
    await create_and_post_expedition(harness)
    explorer = harness.players[1]
    await explorer.press_button("Join team")
    await harness.gm.run_command("explore danger", name="cave-in")
    await harness.gm.press_button("Post to channel")
    await explorer.submit_modal(await explorer.press_button("Agility"), target=30, d100=50)
    assert "Wounds taken 0 → 17" in (await explorer.press_button("Bonus 3")).text
    await explorer.press_button("Struggle free")
    assert (
        "Free again" in (await explorer.submit_modal(await explorer.press_button("Strength"), target=30, d100=5)).text
    )


async def test_gazetteer_shows_secret_details_and_hidden_deposits_only_to_gm(harness):
    await harness.create_crew(1)

    def set_up_campaign(game):
        location = create_world(game, deposits=[Deposit(category="mineral", resource="radioactive", abundance=50)])
        posted_expedition = create_posted_expedition(game, "jungle", "winterscales-lost-world", location)
        services.create_expedition(game, services.build_setting(game, None), "powder-keg")
        trigger_hazard(game, posted_expedition, "enduring-day")
        grant_reward(game, posted_expedition, "the-route-sold", "to-chorda")
        grant_reward(game, posted_expedition, "lost-colony")
        endeavour = services.create_expedition_endeavour(game, posted_expedition, "lesser")
        endeavour.deposit = endeavour.objectives[0].deposit = deposit_refs.make_deposit_ref(
            location, location.place.deposits[0]
        )

    await harness.edit_game(set_up_campaign)
    player_text, gm_text = await harness.render_gazetteer(secrets=False), await harness.render_gazetteer(secrets=True)
    for public_string in (
        "## Expeditions",
        "Enduring Day",
        "Chart the route",
        "**Rival** Winterscale",
        "head start of 150",
    ):
        assert (public_string in player_text, public_string in gm_text) == (True, True), public_string
    for secret in "Powder Keg", "Only one house", "Scoundrels", "Warp Touched", "Hesper", "Radioactive", "Xenotech":
        assert (secret in player_text, secret in gm_text) == (False, True), secret


async def test_reward_is_rejected_until_expedition_is_posted(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("explore expedition", site="caverns")
    [rewards] = (await harness.gm.press_button("Rewards")).messages
    [haven] = [control for control in rewards.controls if control["custom_id"].endswith("|safe-haven")]
    reply = await harness.gm.use_control(rewards, haven)
    assert reply.is_private
    assert "Post to channel on the Brief page first" in reply.text
    assert not (await harness.load_game()).entities.find_all(Expedition)[0].claimed


def test_brief_labels_each_condition():
    game = create_game()
    expedition = create_posted_expedition(game, location=create_world(game, ["virulent"], gravity="high"))
    brief_text = repr(gm_views.build_expedition_gm_screen(game, expedition).blocks)
    for expected in "**Gravity** High", "**Air quality** Pure", "**Terrain** Swamp", "**Territory traits** Virulent":
        assert expected in brief_text
