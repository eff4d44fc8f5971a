"""Several characters for one user, NPC officers, and stations."""

import pytest

from rules.campaign.health_review import review_health
from rules.characters.character import Condition
from rules.crew import Explorer, Role
from rules.decisions import Choice, SkillCheck
from rules.stations import Station, find_officer, post_officer
from tests.bot.decisions.test_decisions import start_scene
from tests.bot.decisions.test_reassignment import YES_OPTION, load_pending_decisions
from tests.support.battle_screens import set_up_duel
from tests.support.database_dump import dump_database


def build_ship_check(**fields):
    return SkillCheck(prompt="Mend the drive", skills=["Tech-Use"], **({"aboard": True} | fields))


async def load_crew_names(harness):
    return [explorer.name for explorer in (await harness.load_game()).crew]


async def start_after_choice(harness, build_decision):
    """Return the reply to the Captain's choice that makes the result of `build_decision(game)` pending."""
    await start_scene(harness, lambda game: [Choice(prompt="Go?", options=[YES_OPTION]), build_decision(game)])
    return await harness.players[0].press_button("Yes")


async def test_switch_changes_whose_sheet_commands_use_and_can_be_undone(harness):
    await harness.create_crew(2)
    player = harness.players[0]
    await player.run_command("crew switch", new="Vex")
    await player.run_command("crew set", corruption=3)
    assert "already" in (await player.run_command("crew switch", new="vex")).text
    assert not (await player.run_command("crew seating", seat=1)).is_private  # still has the Captain's rights
    await player.run_command("crew switch")
    assert "You are playing Rogue Trader" in (await player.select_option("Rogue Trader")).text
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert "Corruption 3" in (await player.run_command("crew sheet")).text
    assert "playing" not in (await player.run_command("crew switch", explorer="Explorator")).text


async def test_a_reserve_character_returns_unless_a_gm_removed_them(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await player.run_command("crew switch", new="Vex")
    await player.run_command("crew leave")
    await player.run_command("crew switch", explorer="Vex")
    assert await load_crew_names(harness) == ["Rogue Trader", "Vex"]
    await harness.gm.run_command("crew leave", explorer="Vex")
    assert "cannot join" in (await player.run_command("crew switch", explorer="Vex")).text
    await player.run_command("crew leave")
    await player.run_command("crew join")
    assert await load_crew_names(harness) == ["Rogue Trader"]


async def test_a_removed_user_cannot_return_with_any_character(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await player.run_command("crew switch", new="Vex")
    await player.run_command("crew leave")
    await harness.gm.run_command("crew leave", explorer="Rogue Trader")
    for command, options in [("join", {}), ("join", {"explorer": "Vex"}), ("switch", {"new": "Kell"})]:
        assert "cannot join" in (await player.run_command(f"crew {command}", **options)).text
    await player.run_command("crew forget-me")
    assert "cannot join" in (await player.run_command("crew switch", new="Kell")).text
    assert await load_crew_names(harness) == []


async def test_erasure_resets_every_character_and_frees_their_stations(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await player.run_command("crew post", station="helm")
    await player.run_command("crew switch", new="Zq name")
    await player.submit_modal(
        await player.select_option("Edit name and career", (await player.run_command("crew sheet")).messages[0]),
        career="Zq career",
        home_world="Zq world",
        xp_total=500,
    )
    await player.run_command("crew xp", buy="Zq talent", cost=100)
    await player.run_command("crew set", skill="Zq skill", target=40)
    await player.run_command("crew forget-me")
    game = await harness.load_game()
    assert (game.crew, game.campaign.stations, game.campaign.ban_hashes) == ([], {}, [])
    assert "Zq" not in await dump_database(harness)
    forgotten_id = game.entities.find_all(Explorer)[0].id
    assert "erased" in (await harness.gm.run_command("crew join", explorer=forgotten_id)).text


async def test_a_user_answers_for_their_inactive_character(harness):
    await harness.create_crew(2)
    await harness.players[0].run_command("crew set", skill="Tech-Use", target=50)
    await harness.players[0].run_command("crew switch", new="Vex")
    await start_scene(harness, lambda game: [build_ship_check(only=[game.crew[0].id])])
    assert "Only Rogue Trader" in (await harness.players[1].press_button("Tech-Use")).text
    harness.script_dice(20)
    assert "Rogue Trader: Tech-Use 50" in (await harness.players[0].press_button("Tech-Use")).text


async def test_a_gm_is_pinged_for_an_npc_officer_and_rolls_with_its_sheet(harness):
    await harness.create_crew(1)
    assert "Only a GM" in (await harness.players[0].run_command("crew join", npc=True, name="Bosun")).text
    await harness.gm.run_command("crew join", npc=True, name="Bosun")
    await harness.gm.run_command("crew set", explorer="Bosun", skill="Tech-Use", target=55)
    await harness.gm.run_command("crew post", station="enginarium", explorer="Bosun")
    assert f"<@{harness.gm.id}>, your turn" in (await start_after_choice(harness, lambda _: build_ship_check())).text
    harness.script_dice(20)
    assert "Bosun: Tech-Use 55" in (await harness.gm.press_button("Tech-Use")).text


async def test_an_npc_captains_choice_goes_to_the_gm_and_the_npc_can_leave_and_return(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("crew join", npc=True, name="Bosun")
    await harness.gm.run_command("crew captain", explorer="Bosun")
    await start_scene(harness, lambda _: [Choice(prompt="Go?", by=Role.CAPTAIN, options=[YES_OPTION])])
    assert "Only the Captain" in (await harness.players[0].press_button("Yes")).text
    await harness.gm.press_button("Yes")
    assert await load_pending_decisions(harness) == []
    await harness.gm.run_command("crew leave", explorer="Bosun")
    assert "Only a GM" in (await harness.players[0].run_command("crew join", explorer="Bosun")).text
    await harness.gm.run_command("crew join", explorer="Bosun")
    assert await load_crew_names(harness) == ["Rogue Trader", "Bosun"]


async def test_only_the_captain_displaces_an_officer(harness):
    await harness.create_crew(3)
    await harness.players[1].run_command("crew post", station="helm")
    for options in {}, {"vacant": True}:
        assert "Only the Captain" in (await harness.players[2].run_command("crew post", station="helm", **options)).text
    await harness.players[0].run_command("crew post", station="helm", explorer="Void-master")
    assert find_officer(await harness.load_game(), Station.HELM).name == "Void-master"
    assert "no problem" in (await harness.gm.run_command("campaign check")).text.lower()
    await harness.players[2].run_command("crew leave")
    assert "Helm vacant" in (await harness.gm.run_command("crew post")).text
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert "Helm Void-master" in (await harness.gm.run_command("crew post")).text


async def test_a_ship_test_names_and_pings_its_officer_and_another_explorer_can_roll(harness):
    await harness.create_crew(3)
    await harness.players[1].run_command("crew post", station="enginarium")
    await harness.players[2].run_command("crew set", skill="Tech-Use", target=30)
    reply = await start_after_choice(harness, lambda _: build_ship_check())
    assert "For Explorator first" in reply.text
    assert f"<@{harness.players[1].id}>, your turn" in reply.text
    assert "Explorator must roll" in (await harness.gm.run_command("campaign status")).text
    harness.script_dice(20)
    assert "Void-master: Tech-Use 30" in (await harness.players[2].press_button("Tech-Use")).text


@pytest.mark.parametrize("reason", ["dead", "untrained", "not a ship test"])
async def test_an_officer_is_passed_over(harness, reason):
    await harness.create_crew(2)

    def post_explorator(game):
        officer = game.crew[1]
        post_officer(game, Station.ENGINARIUM, officer)
        officer.conditions = [Condition(id="dead")] * (reason == "dead")
        officer.profile.skills = ["Dodge"] * (reason == "untrained")

    await harness.edit_game(post_explorator)
    reply = await start_after_choice(harness, lambda _: build_ship_check(aboard=reason != "not a ship test"))
    assert "For any explorer" in reply.text


async def test_in_a_battle_the_gunnery_officer_is_asked_before_whoever_gave_the_order(harness):
    await set_up_duel(harness)

    def post_gunner(game):
        post_officer(game, Station.GUNNERY, game.crew[1])
        game.crew[0].set_target("Ballistic Skill", 30)

    await harness.edit_game(post_gunner)
    await harness.players[0].press_button("Move 8 VU")
    reply = await harness.players[0].press_button("Fire on Jackal")
    assert "For Explorator first" in reply.text
    assert f"<@{harness.players[1].id}>, your turn" in reply.text


async def test_a_character_who_leaves_play_does_not_bar_the_reserve_one(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await player.run_command("crew switch", new="Vex")
    await player.run_command("crew leave")

    def remove_from_play(game):
        game.crew[0].health.is_leaving_play = True
        review_health(game)

    await harness.edit_game(remove_from_play)
    await player.run_command("crew switch", explorer="Vex")
    assert await load_crew_names(harness) == ["Vex"]


async def test_a_gm_puts_an_npc_officer_on_a_site_team(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("crew join", npc=True, name="Bosun")
    await harness.gm.run_command("discovery start", difficulty=2, name="The Vault")
    await harness.gm.press_button("GM")
    await harness.gm.select_option("Bosun")
    assert "Off the ship" in (await harness.gm.run_command("crew sheet", explorer="Bosun")).text
