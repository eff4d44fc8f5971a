"""End-to-end tests of the `/sector` commands."""

import pytest

from bot.db.repository import Repository
from bot.shared.removal import CONFIRM_LABEL
from rules.colony.models import Colony
from rules.entity import MAX_NAME_LENGTH
from rules.sector import map_editor, ownership
from rules.sector.models import MAX_FACTIONS, Faction, SectorWorld
from rules.sector.tables import load_trait_tables
from rules.sector.waypoints import MAX_LINKS, Waypoint
from rules.worlds.models import StarSystem
from tests.support.sectors import create_controlled_world, create_system, link_in_sequence
from tests.support.voyages import CLEAR_SAILING_ROLL


def create_three_linked_systems(game):
    return link_in_sequence(
        game,
        create_system(game, "Footfall"),
        create_system(game, "Damaris"),
        create_system(game, "Nemesis", revealed=False),
    )


async def read_attachments(reply):
    return list((await reply.messages[0].read_attachments()).values())


async def test_every_command_responds_without_options_in_new_server(harness):
    expected_by_command = {
        "map": "/sector generate",
        "link": "/sector generate",
        "move": "Name the system",
        "world": "optional",
        "faction": "no factions",
        "end-phase": "needs a faction",
        "benefits": "no factions",
        "spend": "no factions",
        "aftermath": "no factions",
        "generate": "12 systems",
    }
    for name, expected_text in expected_by_command.items():
        assert expected_text in (await harness.gm.run_command(f"sector {name}")).text


async def test_generating_is_one_action_that_can_be_undone(harness):
    await harness.gm.run_command("sector generate", systems=20, traits=True)
    assert "No system has been revealed" in (await harness.bystander.run_command("sector map")).text
    assert len((await harness.load_game()).entities.find_all(SectorWorld)) == 20
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    game = await harness.load_game()
    assert (
        game.entities.find_all(StarSystem) + game.entities.find_all(Waypoint) + game.entities.find_all(SectorWorld)
        == []
    )


async def test_map_loads_no_system_entity(harness, monkeypatch):
    await harness.gm.run_command("sector generate", systems=10, revealed=True, traits=True)
    loaded_kinds, fetch = set(), Repository.load_missing

    async def record_loaded_kinds(store, campaign, request):
        await fetch(store, campaign, request)
        loaded_kinds.update(kind for kind, _ in campaign.snapshot.rows)

    monkeypatch.setattr(Repository, "load_missing", record_loaded_kinds)
    assert "10 systems" in (await harness.bystander.run_command("sector map")).text
    assert (Waypoint.kind in loaded_kinds, StarSystem.kind in loaded_kinds) == (True, False)


async def test_players_see_nothing_of_a_hidden_system_until_it_is_revealed(harness):
    await harness.create_crew()
    player = harness.players[0]
    await harness.edit_game(
        lambda game: link_in_sequence(game, create_system(game, "Footfall"), create_system(game, "Damaris"))
    )
    before = await player.run_command("sector map")
    await harness.gm.run_command("explore system", name="Nemesis")
    await harness.gm.run_command("sector link", system="damaris", to="NEMESIS", days=3)
    await harness.gm.run_command("sector faction", name="Legio Mortis", home="Nemesis")
    await harness.gm.run_command("sector world", name="Nemesis", trait="portable-bulwark", armoury=70)
    await harness.edit_game(
        lambda game: game.entities.add(
            Colony(
                name="Nemesis Deep", type="mining", stage="rival", secret=True, world=f"{game.surroundings.system}.x"
            )
        )
    )
    after = await player.run_command("sector map")
    assert (after.text, await read_attachments(after)) == (before.text, await read_attachments(before))
    assert "Other income: +70 Armoury" in (await harness.gm.run_command("sector end-phase")).text
    await player.select_option("Legio Mortis")
    await harness.gm.run_command("sector map")
    await harness.gm.press_button("Post to channel")
    for command in ("sector world", "sector faction", "sector benefits", "campaign log"):
        await player.run_command(command)
    await player.run_command("sector faction", name="Legio Mortis")
    assert not [
        message.text for message in player.visible_messages if "Nemesis" in message.text or "Bulwark" in message.text
    ]
    assert await player.get_suggestions("warp travel", "destination", "Neme") == {}
    assert await player.get_suggestions("sector world", "name") == {}
    errors = [(await player.run_command("warp travel", destination=name)).text for name in ("Nemesis", "Nowhere")]
    assert errors[0].replace("Nemesis", "Nowhere") == errors[1]
    await harness.gm.run_command("sector map", system="Damaris")
    await harness.gm.press_button("Reveal with its neighbours")
    assert "Held by 🔴 Legio Mortis" in (await player.run_command("sector map", system="Nemesis")).text


async def test_bad_links_and_destinations_get_clear_errors(harness):
    await harness.create_crew()
    assert "Give a destination" in (await harness.gm.run_command("warp travel")).text
    await harness.edit_game(lambda game: (create_three_linked_systems(game), create_system(game, "Island")))
    assert "No system is called “Atlantis”" in (await harness.gm.run_command("sector link", to="Atlantis")).text
    assert "Footfall itself" in (await harness.gm.run_command("sector link", system="Footfall", to="footfall")).text
    assert "No known route reaches Island" in (await harness.gm.run_command("warp travel", destination="Island")).text
    assert "already" in (await harness.gm.run_command("warp travel", destination="Footfall")).text
    assert "Only a GM" in (await harness.players[0].run_command("sector link", to="Island")).text
    assert "Unlinked" in (await harness.gm.run_command("sector link", to="Damaris", remove=True)).text
    assert "No known route" in (await harness.gm.run_command("warp travel", destination="Damaris")).text


async def test_captain_travels_to_destination_and_map_shows_new_location(harness):
    await harness.create_crew()
    _, damaris, _ = await harness.edit_game(create_three_linked_systems)
    await harness.edit_game(lambda game: game.entities.add(Colony(name="Hope", type="mining", world=f"{damaris.id}.x")))
    captain = harness.players[0]
    assert "Colonies: Hope" in (await captain.run_command("sector map", system="Damaris")).text
    assert "10 days if nothing delays the ship" in (await captain.press_button("Route from the ship")).text
    harness.script_dice(CLEAR_SAILING_ROLL, CLEAR_SAILING_ROLL)
    assert "Arrived at Damaris" in (await captain.run_command("warp travel", destination="Damaris")).text
    assert "The ship is in Damaris" in (await captain.run_command("sector map")).text


async def test_hidden_destination_is_not_named_to_players_during_voyage(harness):
    await harness.create_crew()
    await harness.edit_game(create_three_linked_systems)
    harness.script_dice(2, 30, then=1)
    await harness.gm.run_command("warp travel", destination="Nemesis")
    assert "in the warp: Voyage to an uncharted star" in (await harness.bystander.run_command("sector map")).text
    assert not any("Nemesis" in message.text for message in harness.bystander.visible_messages)


async def test_campaign_round_sets_home_world_pays_income_and_records_repairs(harness):
    await harness.create_crew()
    await harness.edit_game(create_three_linked_systems)
    gm, player = harness.gm, harness.players[1]
    await gm.run_command("sector faction", name="Legio Astorum", player=player, home="Footfall", armoury=100)
    await gm.run_command("sector world", name="Footfall", type="forge", armoury=200, honour=1)
    await gm.run_command("sector world", name="Damaris", trait="supply-route", controller="legio astorum")
    assert "Only a GM" in (await player.run_command("sector world", name="Footfall", armoury=900)).text
    await player.run_command("sector world", name="Footfall")
    await player.select_option("Sacrificial Protocols")
    await gm.run_command("sector end-phase")
    assert (await harness.players[2].press_button("Production Rush")).is_private
    await harness.restart_bot()
    await player.press_button("Production Rush")
    text = (await player.press_button("Legio Astorum")).text
    assert "Armoury 100 → 500 · Honour 0 → 1" in text
    assert "Footfall, Production Rush: +200 Armoury (then 150 less in every later End phase)" in text
    assert "Armoury 500 → 480" in (await player.run_command("sector spend", structure=6, scale=10)).text
    assert "Only the player" in (await harness.players[2].run_command("sector spend", cost=5)).text
    assert "Armoury 480 → 560" in (await gm.run_command("sector aftermath", result="won", own_losses=400)).text
    (faction,) = (await harness.load_game()).entities.find_all(Faction)
    assert (faction.armoury, faction.honour) == (560, 1)


async def test_benefits_count_links_and_show_prices(harness):
    def set_up_campaign(game):
        footfall, *_ = create_three_linked_systems(game)
        legio = ownership.create_faction(game, "Legio")
        create_controlled_world(game, legio, "garrison", system=footfall)
        for trait in load_trait_tables().traits.rows * 2:
            create_controlled_world(
                game, legio, trait.id, {"titans": "warhound", "knights": "cerastus"}.get(trait.kinds, "")
            )

    await harness.create_crew()
    await harness.edit_game(set_up_campaign)
    text = (await harness.bystander.run_command("sector benefits", system="Damaris", role="defender", cost=12)).text
    assert ("+2 Stratagem points" in text, "+500" in text, "does not fit" in text) == (True, False, False)
    assert "A Warhound, before weapons: 30 points less" in text
    assert "Titan Upgrades: 10 points less, to a minimum of 5 (12 → 5)" in text
    assert "1d6+1 for a new Scion" in text


async def test_planet_can_be_assigned_and_removing_faction_clears_controller(harness):
    await harness.create_crew()
    system = await harness.edit_game(lambda game: create_system(game, "Hesper"))
    planet = next(place.name for place in system.places if place.body)
    await harness.gm.run_command("sector faction", name="Legio")
    text = (await harness.gm.run_command("sector world", name=planet, type="fortress", controller="Legio")).text
    assert (f"🔒 {planet}" in text, "Garrison" in text) == (True, True)
    assert "Legio" not in (await harness.bystander.run_command("sector map", system="Hesper")).text
    await harness.gm.run_command("sector faction", name="Legio", remove=True)
    await harness.gm.press_button(CONFIRM_LABEL)
    game = await harness.load_game()
    assert (game.entities.find_all(Faction), game.entities.find_all(SectorWorld)[0].controller) == ([], "")


@pytest.mark.parametrize("secrets", [True, False])
async def test_the_gazetteer_has_routes_and_worlds(harness, secrets):
    def set_up_campaign(game):
        legio = ownership.create_faction(game, "Legio")
        for system in create_three_linked_systems(game):
            create_controlled_world(game, legio, "garrison", system=system)

    await harness.create_crew()
    await harness.edit_game(set_up_campaign)
    text = await harness.render_gazetteer(secrets=secrets)
    assert ("- [Damaris](#damaris): 10 days" in text, "Garrison" in text, "Nemesis" in text) == (True, True, secrets)


async def test_gm_transactions_do_not_leak_hidden_world_traits(harness):
    def set_up_campaign(game):
        legio = ownership.create_faction(game, "Legio")
        legio.armoury, legio.household = 1000, True
        for trait in load_trait_tables().traits.rows:
            kind = {"titans": "warhound", "knights": "cerastus"}.get(trait.kinds, "")
            create_controlled_world(
                game, legio, trait.id, kind, system=create_system(game, f"Hidden {trait.id}", revealed=False)
            )

    await harness.create_crew()
    await harness.edit_game(set_up_campaign)
    gm = harness.gm
    text = (await gm.run_command("sector spend", on="titan", kind="warhound", cost=180)).text
    assert ("Armoury 1000 → 850" in text.replace(",", ""), "180 less a discount of 30" in text) == (True, True)
    await gm.run_command("sector spend", on="scion", kind="cerastus", cost=85)
    await gm.run_command("sector spend", kind="warhound", structure=2, scale=6)
    text = (await gm.run_command("sector aftermath", result="won", enemy_losses=200, questoris=1)).text
    assert ("15% of 200" in text, "Expert Training" in text) == (True, True)
    await gm.run_command("sector benefits")
    assert (await gm.press_button("Roll a new crew")).is_private
    await gm.press_button("Roll a new Seneschal")
    await harness.bystander.run_command("campaign log")
    visible_text = " ".join(message.text for message in harness.bystander.visible_messages)
    secret_strings = [
        *(trait.name for trait in load_trait_tables().traits.rows),
        " less ",
        "15%",
        "at 6 each",
        "Banner",
        "a new",
    ]
    assert [secret for secret in secret_strings if secret in visible_text] == []


async def test_a_gm_can_show_an_end_phase_again_without_paying_twice(harness):
    await harness.create_crew()
    await harness.edit_game(
        lambda game: create_controlled_world(game, ownership.create_faction(game, "Legio"), "garrison", armoury=70)
    )
    assert "no End phase yet" in (await harness.gm.run_command("sector end-phase", show=True)).text
    await harness.gm.run_command("sector end-phase")
    assert "Armoury 0 → 70" in (await harness.gm.run_command("sector end-phase", show=True)).text
    assert "Armoury 0 → 70" in (await harness.bystander.run_command("sector end-phase")).text
    assert "Armoury 70 → 140" in (await harness.gm.run_command("sector end-phase")).text


async def test_a_large_map_has_close_ups_and_pages(harness):
    whole_image = await read_attachments(await harness.gm.run_command("sector generate", systems=60, revealed=True))
    close_up_image = await read_attachments(await harness.gm.press_button("Close up"))
    assert (await read_attachments(await harness.gm.press_button("Whole map")), close_up_image != whole_image) == (
        whole_image,
        True,
    )
    await harness.bystander.run_command("sector map")
    assert "2 of 3" in (await harness.bystander.press_button("Next")).text


@pytest.mark.parametrize(
    ("feature", "legs", "expected_text"),
    [
        ("warp-stasis", 4, "20 days, as planned"),
        ("warp-turbulence", 2, "1d10-1"),
        ("stellar-anomaly", 1, "1 leg, 0 events"),
    ],
)
async def test_destination_features_modify_voyage(harness, feature, legs, expected_text):
    await harness.create_crew()
    _, end = await harness.edit_game(
        lambda game: link_in_sequence(game, create_system(game, "Footfall"), create_system(game, "Damaris", feature))
    )
    harness.script_dice(*[CLEAR_SAILING_ROLL] * legs)
    assert expected_text in (await harness.players[0].run_command("warp travel", destination=" damaris ")).text
    assert (await harness.load_game()).surroundings.system == end.id


async def test_largest_screens_fit_message_limit(harness):
    def set_up_campaign(game):
        factions = [ownership.create_faction(game, f"{number}{'*' * 39}") for number in range(MAX_FACTIONS)]
        hub = create_system(game, "_" * MAX_NAME_LENGTH)
        for number, trait in enumerate(load_trait_tables().traits.rows * 2):
            system = create_system(game, f"{number}".ljust(MAX_NAME_LENGTH, "_"), revealed=bool(number % 2))
            kinds = list(load_trait_tables().get_kind_names(trait.kinds)) or [""]
            named_world = create_controlled_world(
                game, factions[0], trait.id, kinds[number // 21 % len(kinds)], system=system, armoury=9999, honour=9
            )
            if trait.supply or trait.rush_loss:
                named_world.world.controller = ""
            if number < MAX_LINKS:
                map_editor.link_systems(game, hub, system, 365, "well_mapped")
        factions[0].household = True
        return factions[0].id, hub.id

    await harness.create_crew()
    faction_id, hub = await harness.edit_game(set_up_campaign)
    for command, options in [
        ("map", {"system": hub}),
        ("world", {}),
        ("faction", {}),
        ("faction", {"name": faction_id}),
        ("benefits", {"faction": faction_id, "system": hub, "cost": 100}),
        ("end-phase", {}),
    ]:
        assert "does not fit" not in (await harness.gm.run_command(f"sector {command}", **options)).text, command


async def test_showing_world_without_type_returns_error_and_changes_nothing(harness):
    await harness.create_crew()
    await harness.edit_game(create_three_linked_systems)
    selected_value = (await harness.gm.get_suggestions("sector world", "name", "footfall"))["Footfall · System"]
    before = await harness.load_entity_bodies()
    for name in (selected_value, " FOOTFALL "):
        assert "Footfall has no type yet" in (await harness.gm.run_command("sector world", name=name)).text
    assert await harness.load_entity_bodies() == before
    await harness.gm.run_command("sector world", name=selected_value, type="forge")
    assert "Forge World" in (await harness.gm.run_command("sector world", name=" FOOTFALL ")).text
