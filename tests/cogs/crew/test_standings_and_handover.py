"""Standings in `/test`, giving an NPC officer to a player, and erasing custom skill names."""

import pytest

from rules.npcs.models import Npc, NpcStanding
from tests.support.database_dump import dump_database
from tests.support.ships import configure_flagship


async def join_crew(harness):
    await harness.gm.run_command("campaign status")
    await harness.players[0].run_command("crew join", name="Vale")
    return harness.players[0]


@pytest.mark.parametrize(
    ("standing_types", "history", "talents", "expected_target"),
    [
        (["peer", "reputation"], "", [], 60),
        (["peer"], "", ["Peer (Imperial Navy)"], 50),
        (["rival", "offended"], "turbulent_past", [], 10),
        (["pleased"], "turbulent_past", [], 60),
        (["pleased"], "", [], 40),
    ],
)
async def test_standing_modifies_social_test_against_faction(
    harness, standing_types, history, talents, expected_target
):
    player = await join_crew(harness)

    def prepare_game(game):
        standings = [NpcStanding(id=game.entities.generate_id(), type=name) for name in standing_types]
        game.entities.add(Npc(name="Imperial Navy", type="faction", revealed=True, standings=standings))
        configure_flagship(game, history=history)
        game.crew[0].profile.talents = talents

    await harness.edit_game(prepare_game)
    reply = await player.run_command("test", skill="Charm", target=40, against="Imperial Navy")
    assert f"against {expected_target}" in reply.text


async def test_gm_gives_npc_officer_to_player(harness):
    player = await join_crew(harness)
    await harness.gm.run_command("crew join", npc=True, name="Orsk")
    await player.run_command("crew join", explorer="Orsk", user=player)
    assert (await harness.load_game()).crew[1].is_npc
    assert "not an NPC" in (await harness.gm.run_command("crew join", explorer="Vale", user=player)).text
    await harness.gm.run_command("crew join", explorer="Orsk", user=player)
    assert [explorer.is_npc for explorer in (await harness.load_game()).crew] == [False, False]
    assert "Orsk" in (await player.run_command("test", skill="Dodge", target=40)).text


async def test_erasure_removes_custom_skill_name_from_log(harness):
    player = await join_crew(harness)
    for skill in "Zqé Weaving", "Dodge":
        await player.run_command("test", skill=skill, target=40)
    assert "Zq" in await dump_database(harness)
    await player.run_command("crew forget-me")
    dump = await dump_database(harness)
    assert "Zq" not in dump
    assert "A custom skill" in dump
    assert '"skill":"Dodge"' in dump
