"""Duplicate and misspelled names in command options."""

import pytest

from rules.errors import UserError
from rules.search import disambiguate_labels, resolve_name
from rules.sector.models import Faction
from rules.ships.shipyard_state import Shipyard
from rules.worlds.models import LonePlanet
from tests.support.sectors import create_system


def test_duplicate_names_get_unique_labels_that_resolve_to_their_keys():
    names = {"a": "Lasgun · Kade", "b": "lasgun · Kade", "c": "Sword · Kade", "d": "x" * 60, "e": "x" * 60}
    labels = disambiguate_labels(names)
    assert labels["c"] == "Sword · Kade"
    assert [resolve_name(label, names, "item") for label in labels.values()] == list(names)
    with pytest.raises(UserError, match="More than one item"):
        resolve_name("Lasgun · Kade", names, "item")


async def test_duplicate_planet_name_is_rejected_and_each_suggestion_resolves(harness):
    gm = harness.gm
    for seed in "1", "2":
        await gm.run_command("explore planet", name="Hesper", seed=seed)
    assert "More than one" in (await gm.run_command("explore reveal", name="Hesper")).text
    assert (await harness.load_game()).entities.find_all(LonePlanet, public=True) == []
    labels = [
        label for label in await gm.get_suggestions("explore reveal", "name", "Hesper") if label.startswith("Hesper ·")
    ]
    assert len(set(labels)) == 2
    for expected_count, label in enumerate(labels, start=1):
        await gm.run_command("explore reveal", name=label)
        assert len((await harness.load_game()).entities.find_all(LonePlanet, public=True)) == expected_count


async def test_duplicate_explorer_names_are_labelled_by_seat(harness):
    await harness.gm.run_command("campaign status")
    for player in harness.players[:2]:
        await player.run_command("crew join", name="Kade")
    labels = await harness.players[1].get_suggestions("crew sheet", "explorer", "Kade")
    assert sorted(label.split(" · ")[1][:6] for label in labels) == ["seat 1", "seat 2"]
    assert ["yours" in label for label in sorted(labels)] == [False, True]
    assert "More than one explorer" in (await harness.gm.run_command("crew leave", explorer="Kade")).text
    assert len((await harness.load_game()).crew) == 2


async def test_hidden_duplicate_affects_only_the_gm(harness):
    await harness.create_crew()
    await harness.edit_game(lambda game: [create_system(game, "Footfall", revealed=flag) for flag in (True, False)])
    player = harness.players[0]
    assert list(await player.get_suggestions("sector map", "system", "Foot")) == ["Footfall"]
    assert "### Footfall" in (await player.run_command("sector map", system="Footfall")).text
    gm_labels = await harness.gm.get_suggestions("sector map", "system", "Foot")
    assert [label.split(" · ")[1] for label in gm_labels] == ["newest, hidden", "1 before the newest"]


@pytest.mark.parametrize("name", ["Legio Astorun", "legio-astorum", "Astorum"])
async def test_similar_faction_name_creates_nothing_without_the_new_option(harness, name):
    gm = harness.gm
    await gm.run_command("sector faction", name="Legio Astorum")
    await gm.run_command("sector faction", name="Legio Mortis")
    assert "Did you mean Legio Astorum?" in (await gm.run_command("sector faction", name=name, armoury=1000)).text
    assert [faction.armoury for faction in (await harness.load_game()).entities.find_all(Faction)] == [0, 0]
    await gm.run_command("sector faction", name=name, armoury=1000, new=True)
    factions = (await harness.load_game()).entities.find_all(Faction)
    assert {faction.name: faction.armoury for faction in factions} == {
        name: 1000,
        "Legio Astorum": 0,
        "Legio Mortis": 0,
    }


async def test_misspelled_skill_is_added_only_with_the_new_option(harness):
    await harness.create_crew()
    player = harness.players[0]
    assert "Did you mean Awareness?" in (await player.run_command("crew set", skill="Awarness", target=40)).text
    assert "Awarness" not in (await harness.load_game()).crew[0].skills
    await player.run_command("crew set", skill="Awarness", target=40, new=True)
    assert (await harness.load_game()).crew[0].skills["Awarness"] == 40


async def test_endeavour_complete_asks_if_several_are_open(harness):
    for name in "First Venture", "Second Venture":
        await harness.gm.run_command("endeavour start", name=name)
    assert "Second Venture, First Venture" in (await harness.gm.run_command("endeavour complete")).text


async def test_misspelled_homebrew_name_is_added_only_if_confirmed(harness):
    gm = harness.gm

    async def list_hull_names():
        return [hull.name for hull in (await harness.load_game()).entities.get_singleton(Shipyard).hulls]

    async def submit_hull(**fields):
        await gm.run_command("shipyard adjust")
        await gm.press_button("Your own")
        return await gm.submit_modal(await gm.press_button("Add a hull"), **fields)

    await submit_hull(name="Falchion")
    assert "Did you mean Falchion?" in (await submit_hull(name="Falchon")).text
    assert await list_hull_names() == ["Falchion"]
    await submit_hull(name="Falchon", similar=["new"])
    assert await list_hull_names() == ["Falchion", "Falchon"]
