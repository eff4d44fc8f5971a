"""Each path that deletes or overwrites, in the order of docs/data-safety.md. Modals are in `test_modal_merge.py`."""

import pytest

from rules.campaign.engine import run_scene
from rules.colony.models import Colony
from rules.crew import MAX_SHEET_NOTES
from rules.discovery.models import DiscoverySite
from rules.effects import AddSheetNote
from rules.endeavours.effects import GainObjectiveBonus
from rules.endeavours.models import MAX_OBJECTIVE_BONUSES, Endeavour, ObjectiveBonus
from rules.expeditions.models import Encounter, Expedition
from rules.sector import ownership
from rules.sector.models import SectorWorld
from rules.ships.drafts import MAX_OPEN_DRAFTS, ShipDraft
from rules.ships.models import Ship, get_flagship
from rules.ships.shipyard_state import Shipyard
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.validation import validate_campaign
from rules.worlds.models import StarSystem
from tests.support.workspaces import build_system_node, serialize_workspace
from tests.visibility.scenarios import chart_systems


async def undo_last_action(harness):
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")


async def get_ship_names(harness):
    return sorted((await harness.load_game()).entities.get_names(Ship).values())


async def commission_flagship(harness):
    await harness.gm.run_command("shipyard new", name="Second", ship_points=100)
    await harness.gm.press_button("Complete for me")
    return await harness.gm.press_button("Commission as flagship")


async def open_homebrew_screen(harness):
    await harness.gm.run_command("shipyard adjust")
    await harness.gm.press_button("Your own hulls")


@pytest.mark.parametrize("adjustment", [{}, {"crew_rating": 20}])
async def test_make_flagship_keeps_the_starting_frigate(harness, adjustment):
    await harness.gm.run_command("campaign adjust", **adjustment)
    await harness.gm.run_command("shipyard random", name="Prize")
    await harness.gm.run_command("shipyard adjust", ship="Prize")
    await harness.gm.press_button("Make flagship")
    assert await get_ship_names(harness) == ["Patient Avarice", "Prize"]


@pytest.mark.parametrize(
    ("field", "value"),
    [("crew_rating", 50), ("oddity", "stoic"), ("history", "haunted"), ("morale", 90), ("repair_parts", 3)],
)
async def test_commissioning_keeps_a_starting_frigate_that_differs_in_any_field(harness, field, value):
    await harness.create_crew(0)
    await harness.edit_game(lambda game: setattr(get_flagship(game), field, value))
    frigate_id = get_flagship(await harness.load_game()).id
    await commission_flagship(harness)
    assert getattr((await harness.load_game()).entities.require(Ship, frigate_id), field) == value


async def test_commissioning_says_when_it_removes_the_unchanged_frigate(harness):
    assert "Patient Avarice, the unchanged starting frigate, leaves" in (await commission_flagship(harness)).text
    assert await get_ship_names(harness) == ["Second"]


async def test_striking_off_a_ship_can_be_undone(harness):
    await harness.gm.run_command("shipyard random", name="Prize")
    initial_bodies = await harness.load_entity_bodies()
    await harness.gm.run_command("shipyard adjust", ship="Prize")
    await harness.gm.press_button("Delete ship")
    assert await get_ship_names(harness) == ["Patient Avarice"]
    await undo_last_action(harness)
    assert await harness.load_entity_bodies() == initial_bodies


async def test_rerolling_a_ship_keeps_an_entered_name_and_never_replaces_an_edited_ship(harness):
    await harness.gm.run_command("shipyard random", name="Prize")
    for _ in range(2):
        sheet = (await harness.gm.press_button("Roll again")).messages[0]
    await harness.gm.run_command("shipyard adjust", ship="Prize")
    await harness.gm.submit_modal(await harness.gm.press_button("Name and crew"), rating=66)
    assert "out of date" in (await harness.gm.press_button("Roll again", sheet)).text
    [ship] = (await harness.load_game()).entities.find_all(Ship, public=False)
    assert (ship.name, ship.crew_rating) == ("Prize", 66)


async def test_a_design_past_the_limit_is_rejected_and_displaces_none(harness):
    for index in range(MAX_OPEN_DRAFTS + 1):
        reply = await harness.gm.run_command("shipyard new", name=f"Design {index}")
    assert "already open" in reply.text
    names = (await harness.load_game()).entities.get_names(ShipDraft, open=True).values()
    assert sorted(names) == [f"Design {index}" for index in range(MAX_OPEN_DRAFTS)]


async def test_a_ship_points_modal_does_not_overwrite_a_roll_made_meanwhile(harness):
    await harness.gm.run_command("shipyard new")
    modal = await harness.gm.press_button("Enter Ship Points")
    await harness.gm.press_button("Roll Ship Points")
    initial_bodies = await harness.load_entity_bodies()
    assert "out of date" in (await harness.gm.submit_modal(modal)).text
    assert await harness.load_entity_bodies() == initial_bodies


async def test_homebrew_of_the_same_name_corrects_only_an_entry_of_the_same_kind(harness):
    await open_homebrew_screen(harness)
    await harness.gm.submit_modal(await harness.gm.select_option("Lance"), name="Sunhammer")
    error_reply = await harness.gm.submit_modal(await harness.gm.select_option("Macrobatter"), name="sunhammer")
    assert "That would replace Sunhammer (lance)" in error_reply.text
    correction_reply = await harness.gm.submit_modal(
        await harness.gm.select_option("Lance"), name="Sunhammer", effects="Detection +5"
    )
    assert "Corrected in the shipyard: Sunhammer" in correction_reply.text
    [part] = (await harness.load_game()).entities.get_singleton(Shipyard).parts
    assert (part.kind, part.summary) == ("lance", "Detection +5")


async def test_forgetting_homebrew_leaves_it_on_the_ships_that_have_it(harness):
    await open_homebrew_screen(harness)
    await harness.gm.submit_modal(await harness.gm.select_option("Augur"), name="Long Eye")
    await harness.gm.run_command("shipyard refit")
    await harness.gm.select_option("Augur")
    await harness.gm.select_option("Long Eye")
    await harness.gm.press_button("GM: install now")
    await open_homebrew_screen(harness)
    await harness.gm.select_option("Long Eye")
    game = await harness.load_game()
    assert game.entities.get_singleton(Shipyard).parts == []
    assert "Long Eye" in [component.name for component in get_flagship(game).components]


async def create_world_with_dependants(harness):
    """Return the reference of Haven, which has notes, a colony, a site, an expedition, a faction and the ship."""
    await harness.create_crew(0)
    _, haven_ref, deposit_ref = await harness.edit_game(chart_systems)
    await harness.gm.run_command("colony add", name="Landfall", world=haven_ref)
    await harness.gm.run_command("discovery rumour", difficulty=2, name="The Vault", world=haven_ref)
    await harness.gm.run_command(
        "explore expedition", world=haven_ref, territory="The Sump", motive="A Missing Dynasty"
    )
    await harness.gm.run_command("endeavour start", name="The Long Dig", deposit=deposit_ref)
    await harness.gm.run_command("sector faction", name="Legio Astorum", home="Haven")
    await harness.gm.run_command("sector link", system="Aurelia", to="Meridian", days=7)
    await harness.gm.run_command("explore travel", to=haven_ref, days=0)
    return haven_ref


HAVEN_LOSSES = [
    "The colony Landfall loses Haven", "The site The Vault loses Haven", "The expedition A Missing Dynasty loses Haven",
    "Legio Astorum loses the world Haven", "The GM's notes on Haven are deleted",
]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "label", "expected_losses"),
    [
        ("Haven", "Remove", [*HAVEN_LOSSES, "The ship is no longer at Haven"]),
        ("Aurelia", "Re-roll it all", [*HAVEN_LOSSES, "The Endeavour The Long Dig loses Zqworld"]),
        ("Aurelia", "Remove", [*HAVEN_LOSSES, "The route to Meridian is deleted", "no longer at Aurelia"]),
        ("Haven", "Re-roll it all", ["A Missing Dynasty loses The Sump", "The GM's notes on The Sump are deleted"]),
    ],
)
async def test_removing_or_rerolling_a_place_lists_its_notes_and_dependants_first(
    harness, name, label, expected_losses
):
    await create_world_with_dependants(harness)
    initial_bodies = await harness.load_entity_bodies()
    await harness.gm.run_command("explore edit", name=name)
    prompt = await harness.gm.press_button(label)
    assert [loss for loss in expected_losses if loss not in prompt.text] == []
    await harness.gm.press_button("Cancel")
    assert await harness.load_entity_bodies() == initial_bodies

    await harness.gm.press_button(label)
    await harness.gm.press_button("Go ahead")
    game = await harness.load_game()
    assert await harness.load_entity_bodies() != initial_bodies
    assert validate_campaign(game) == []
    entity_types = Colony, DiscoverySite, Expedition, Endeavour
    assert [len(game.entities.find_all(entity_type)) for entity_type in entity_types] == [1, 1, 1, 1]
    await undo_last_action(harness)
    assert await harness.load_entity_bodies() == initial_bodies


async def test_a_value_that_would_delete_notes_asks_first_and_a_rename_beside_it_holds(harness):
    haven_ref = await create_world_with_dependants(harness)

    async def get_haven():
        system_id, _, place_id = haven_ref.partition(".")
        return (await harness.load_game()).entities.require(StarSystem, system_id).find_place(place_id)

    prompt = await harness.gm.run_command(
        "explore edit", name="Haven", field="Habitability", value="Inhospitable", rename="Rest"
    )
    assert "The GM's notes on The Sump are deleted" in prompt.text
    assert ((await get_haven()).name, len((await get_haven()).territories)) == ("Rest", 2)
    assert "The GM's notes on The Sump are deleted" in (await harness.gm.press_button("Go ahead")).text
    haven = await get_haven()
    assert (haven.habitability, haven.territories, haven.notes) == ("inhospitable", [], "Zqnotes")


async def test_a_confirmation_is_stale_once_the_system_has_changed(harness):
    await create_world_with_dependants(harness)
    await harness.gm.run_command("explore edit", name="Haven")
    prompt = (await harness.gm.press_button("Remove")).messages[0]
    await harness.gm.run_command("explore note", name="Haven", text="Written after the question")
    initial_bodies = await harness.load_entity_bodies()
    assert "out of date" in (await harness.gm.press_button("Go ahead", prompt)).text
    assert await harness.load_entity_bodies() == initial_bodies


async def test_importing_a_workspace_leaves_a_system_of_the_same_name_alone(harness):
    await harness.gm.run_command("explore system", name="Tessaly")
    await harness.gm.run_command("explore note", name="Tessaly", text="Mine")
    initial_bodies = await harness.load_entity_bodies()
    await harness.gm.run_command(
        "explore import", file=("campaign.rtw", serialize_workspace(build_system_node("Tessaly")))
    )
    assert await harness.load_entity_bodies() == initial_bodies


async def test_at_the_world_limit_only_worlds_of_deleted_systems_are_evicted(harness, monkeypatch):
    monkeypatch.setattr(ownership, "MAX_WORLDS", 2)
    for name in "Alpha", "Beta", "Gamma":
        await harness.gm.run_command("explore system", name=name, empty=True)
        reply = await harness.gm.run_command("sector world", name=name, type="forge")
    assert "At most 2 worlds" in reply.text
    await harness.gm.run_command("explore edit", name="Alpha")
    await harness.gm.press_button("Remove")
    await harness.gm.press_button("Go ahead")
    await harness.gm.run_command("sector world", name="Gamma", type="forge")
    game = await harness.load_game()
    assert sorted(
        game.entities.require(StarSystem, world.id).name for world in game.entities.find_all(SectorWorld)
    ) == ["Beta", "Gamma"]


async def test_removing_a_faction_keeps_its_worlds(harness):
    await harness.gm.run_command("explore system", name="Alpha", empty=True)
    await harness.gm.run_command("sector faction", name="Legio Astorum")
    await harness.gm.run_command("sector world", name="Alpha", type="forge", controller="Legio Astorum", armoury=50)
    await harness.gm.run_command("sector faction", name="Legio Astorum", remove=True)
    await harness.gm.press_button("Go ahead")
    [world] = (await harness.load_game()).entities.find_all(SectorWorld)
    assert (world.type, world.armoury, world.controller) == ("forge", 50, "")


async def test_rerolling_treasure_keeps_the_name_and_note_that_the_gm_wrote(harness):
    await harness.gm.run_command("treasure roll")
    await harness.gm.submit_modal(await harness.gm.press_button("Rename"), name="Heirloom", note="From the old Captain")
    [original] = (await harness.load_game()).entities.find_all(TreasureItem)
    await harness.gm.press_button("Roll again")
    [item] = (await harness.load_game()).entities.find_all(TreasureItem)
    assert item.design != original.design
    assert (item.name, item.note) == ("Heirloom", "From the old Captain")


async def test_discarding_a_cache_keeps_the_items_already_posted(harness):
    cache_screen = (await harness.gm.run_command("treasure roll", count=3)).messages[0]
    select = next(part for part in cache_screen.controls if "options" in part)
    await harness.edit_game(
        lambda game: setattr(game.entities.require(TreasureItem, select["options"][0]["value"]), "holder", HOLD_ID)
    )
    await harness.gm.press_button("Discard", cache_screen)
    assert [item.id for item in (await harness.load_game()).entities.find_all(TreasureItem)] == [
        select["options"][0]["value"]
    ]


async def test_discarding_an_item_asks_first(harness):
    await harness.gm.run_command("treasure roll")
    await harness.gm.press_button("Post to channel")
    await harness.gm.press_button("Discard")
    await harness.gm.press_button("Cancel")
    assert len((await harness.load_game()).entities.find_all(TreasureItem)) == 1


async def test_deleting_a_site_can_be_undone(harness):
    await harness.gm.run_command("discovery rumour", difficulty=2, name="The Vault", description="A sealed door")
    initial_bodies = await harness.load_entity_bodies()
    await harness.gm.press_button("Delete")
    assert (await harness.load_game()).entities.find_all(DiscoverySite) == []
    await undo_last_action(harness)
    assert await harness.load_entity_bodies() == initial_bodies


async def test_leaving_a_danger_discards_it_only_if_it_is_unposted_and_the_button_says_so(harness):
    await harness.gm.run_command("explore expedition")
    await harness.gm.press_button("Post to channel")
    page = (await harness.gm.press_button("Dangers")).messages[0]
    select = next(part for part in page.controls if "expedition.prepare" in part["custom_id"])
    await harness.gm.use_control(page, select, [select["options"][0]["value"]])
    await harness.gm.press_button("Back to the brief, discarding this")
    assert (await harness.load_game()).entities.find_all(Encounter) == []
    posted = await harness.gm.press_button("Spring a danger")
    assert "discarding" not in posted.text
    await harness.gm.press_button("Back to the brief")
    assert len((await harness.load_game()).entities.find_all(Encounter)) == 1


async def test_rerolling_an_expeditions_motive_keeps_the_name_and_hook_that_the_gm_wrote(harness):
    await harness.gm.run_command("explore expedition")
    await harness.gm.press_button("Change")
    await harness.gm.submit_modal(await harness.gm.press_button("Reword"), name="Mine", hook="My hook")
    [original] = (await harness.load_game()).entities.find_all(Expedition)
    page = (await harness.gm.press_button("Change")).messages[0]
    button = next(part for part in page.controls if "options" not in part and "|motive" in part["custom_id"])
    await harness.gm.use_control(page, button)
    [expedition] = (await harness.load_game()).entities.find_all(Expedition)
    assert expedition.motive != original.motive
    assert (expedition.given_name, expedition.given_hook) == ("Mine", "My hook")


async def test_a_bonus_past_the_limit_displaces_none(harness):
    await harness.gm.run_command("endeavour start", name="The Long Dig")
    bonuses = [
        ObjectiveBonus(theme="trade", points=10, why=f"Reward {index}") for index in range(MAX_OBJECTIVE_BONUSES + 1)
    ]
    await harness.edit_game(
        lambda game: run_scene(game, "Rewards", *(GainObjectiveBonus(boon=bonus) for bonus in bonuses[:-1]))
    )
    await harness.edit_game(lambda game: run_scene(game, "Reward", GainObjectiveBonus(boon=bonuses[-1])))
    assert (await harness.load_game()).entities.find_all(Endeavour)[0].boons == bonuses[:-1]
    assert "a GM must award that one by hand" in (await harness.gm.run_command("campaign log")).text


async def test_a_sheet_note_past_the_limit_displaces_none(harness):
    await harness.create_crew(1)
    notes = [f"Scar {index}" for index in range(MAX_SHEET_NOTES + 1)]
    await harness.edit_game(
        lambda game: run_scene(game, "Scars", *(AddSheetNote(who="*", text=note) for note in notes))
    )
    assert (await harness.load_game()).crew[0].notes == notes[:-1]
