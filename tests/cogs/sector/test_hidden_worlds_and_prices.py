"""What a faction's player knows and pays, and the revealing of secret links."""

import pytest

from rules.sector import ownership
from rules.sector.models import Faction
from rules.sector.waypoints import Waypoint
from tests.support.sectors import create_controlled_world, create_system


async def create_faction_with_hidden_world(harness, trait, speciality=""):
    def add_faction(game):
        faction = ownership.create_faction(game, "Legio Astorum")
        faction.player, faction.armoury = game.crew[0].id, 500
        create_controlled_world(game, faction, trait, speciality, system=create_system(game, "Nemesis", revealed=False))

    await harness.create_crew()
    await harness.edit_game(add_faction)
    return harness.players[0]


async def load_armoury(harness):
    return (await harness.load_game()).entities.find_latest(Faction).armoury


async def test_player_gets_the_price_of_a_hidden_world_that_others_cannot_see(harness):
    player = await create_faction_with_hidden_world(harness, "weapon-stores")
    assert "less a discount of 10" in (await player.run_command("sector spend", on="titan_weapon", cost=40)).text
    assert await load_armoury(harness) == 470
    other_player = harness.players[1]
    for command, options in ("world", {}), ("benefits", {}), ("faction", {"name": "Legio Astorum"}):
        assert "Nemesis" in (await player.run_command(f"sector {command}", **options)).text
        await other_player.run_command(f"sector {command}", **options)
    await other_player.run_command("campaign log")
    visible_text = " ".join(message.text for message in other_player.visible_messages)
    assert [text for text in ("Nemesis", "Weapon Stores", "discount") if text in visible_text] == []


async def test_player_chooses_the_trait_of_a_hidden_home_world(harness):
    await harness.create_crew()
    gm, player = harness.gm, harness.players[0]
    await gm.run_command("explore system", name="Nemesis", empty=True)
    await gm.run_command("sector faction", name="Legio Astorum", player=player, home="Nemesis")
    await gm.run_command("sector world", name="Nemesis", type="forge")
    await player.run_command("sector world", name="Nemesis")
    assert "### Preservation Teams" in (await player.select_option("Preservation Teams")).text
    assert "No world" in (await harness.players[1].run_command("sector world", name="Nemesis")).text


@pytest.mark.parametrize(
    ("speciality", "options", "expected_text"),
    [
        ("reaver", {"kind": "reaver", "cost": 250}, "the on option"),
        ("reaver", {"cost": 250}, "the on option"),
        ("reaver", {"on": "titan", "cost": 250}, "the kind option"),
        ("reaver", {"on": "repairs", "kind": "reaver", "cost": 32}, "structure and scale"),
        ("", {"on": "titan", "kind": "reaver", "cost": 250}, "choose it first"),
        ("", {"kind": "reaver", "structure": 2, "scale": 8}, "choose it first"),
    ],
)
async def test_spend_asks_for_what_the_price_depends_on(harness, speciality, options, expected_text):
    player = await create_faction_with_hidden_world(harness, "dedicated-production", speciality)
    assert expected_text in (await player.run_command("sector spend", **options)).text
    assert await load_armoury(harness) == 500


async def test_removing_a_faction_requires_its_name(harness):
    await create_faction_with_hidden_world(harness, "weapon-stores")
    assert "Give the name" in (await harness.gm.run_command("sector faction", remove=True)).text
    assert await load_armoury(harness) == 500


async def test_generated_secret_links_can_be_revealed_from_the_map(harness):
    async def count_secret_link_ends():
        waypoints = (await harness.load_game()).entities.find_all(Waypoint)
        return sum(link.secret for waypoint in waypoints for link in waypoint.links.values())

    await harness.create_crew()
    await harness.edit_game(lambda game: [create_system(game, f"Known {number}") for number in range(12)])
    harness.seed_dice(1)
    await harness.gm.run_command("sector generate", systems=3)
    secret_link_count = await count_secret_link_ends() // 2
    assert secret_link_count > 0
    for _ in range(secret_link_count):
        assert "Link revealed: Known" in (await harness.gm.select_option(" to Known")).text
    assert await count_secret_link_ends() == 0
