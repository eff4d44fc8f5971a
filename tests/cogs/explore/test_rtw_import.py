from rules.worlds.models import LoneCreature, StarSystem
from rules.worlds.name_index import NameIndex
from rules.worlds.rtw.nodes import MAX_WORKSPACE_BYTES
from tests.support.workspaces import (
    build_node,
    build_orbital_features_node,
    build_planet_node,
    build_ship_node,
    build_system_node,
    build_treasure_node,
    build_xenos_node,
    serialize_workspace,
)

WINTER_PLANET_NODE = build_planet_node(
    "Winter's Gate", build_orbital_features_node(build_planet_node("Sleet")), notes="<p>An <b>ambush</b> waits</p>"
)
WORKSPACE_FILE = (
    "campaign.rtw",
    serialize_workspace(
        build_system_node(outer=[WINTER_PLANET_NODE]),
        build_system_node("Korrow"),
        build_xenos_node(),
        build_node("treasure", "Cursed Rifle"),
    ),
)


async def test_import_reports_imported_and_omitted_entries(harness):
    reply = await harness.gm.run_command("explore import", file=WORKSPACE_FILE)
    answer = next(message for message in reply.messages if message.is_private).text
    assert "Imported 2 systems and 1 creature" in answer
    assert "Tessaly: 2 worlds" in answer
    assert "Cursed Rifle: it has no type" in answer
    assert not any("Tessaly" in message.text for message in reply.public_messages)
    assert "An ambush waits" in (await harness.gm.run_command("explore show", name="Winter's Gate")).text


async def test_imported_entities_are_hidden_from_players(harness):
    await harness.create_crew(1)
    await harness.gm.run_command("explore import", file=WORKSPACE_FILE)
    player = harness.players[0]
    assert await player.get_suggestions("explore show", "name") == {}
    for command in ("explore list", "campaign log"):
        text = (await player.run_command(command)).text
        assert not any(word in text for word in ("Tessaly", "Herd", "Imported"))
    assert not any(
        part.revealed
        for entity in (await harness.load_game()).entities.find_all(StarSystem)
        for part in entity.iter_parts()
    )


async def test_single_undo_reverts_whole_import(harness):
    await harness.create_crew(0)
    await harness.gm.run_command("explore import", file=WORKSPACE_FILE)
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    game = await harness.load_game()
    assert (
        game.entities.find_all(StarSystem)
        == game.entities.find_all(LoneCreature)
        == game.entities.find_all(NameIndex)
        == []
    )


async def test_reimport_adds_only_new_entries(harness):
    await harness.gm.run_command("explore import", file=WORKSPACE_FILE)
    extended_workspace = serialize_workspace(
        build_system_node(), build_system_node("Vesper"), build_xenos_node(), build_xenos_node(wounds=30)
    )
    reply = await harness.gm.run_command("explore import", file=("campaign.rtw", extended_workspace))
    assert "Imported 1 system and 1 creature" in reply.text
    assert "Tessaly: a system of that name is on the charts already" in reply.text
    assert sorted((await harness.load_game()).entities.get_names(StarSystem).values()) == [
        "Korrow",
        "Tessaly",
        "Vesper",
    ]


async def test_long_import_report_is_attached_as_file(harness):
    await harness.create_crew(0)
    roots = [build_system_node(f"{'*' * 55} {n}") for n in range(40)] + [
        build_node("ship", f"Tern {n}", notes="Ours") for n in range(40)
    ]
    reply = await harness.gm.run_command("explore import", file=("big.rtw", serialize_workspace(*roots)))
    assert reply.is_private
    assert "and 32 more" in reply.text
    report = (await reply.messages[0].read_attachments())["import-report.txt"].decode()
    assert "Tern 39: it has no hull\n    Tern 39: Ours" in report
    assert len((await harness.load_game()).entities.find_all(StarSystem)) == 40


async def test_import_errors_are_private_and_change_nothing(harness):
    await harness.create_crew(1)
    partly_invalid = serialize_workspace(build_system_node(), build_system_node("Korrow", children=5))
    for person, file, cause in (
        (harness.players[0], WORKSPACE_FILE, "GM"),
        (harness.gm, ("a.rtw", partly_invalid), "damaged"),
        (harness.gm, ("a.rtw", serialize_workspace()), "empty"),
        (harness.gm, ("a.rtg", b"<a/>"), "version 1"),
        (harness.gm, ("a.rtw", b" " * (MAX_WORKSPACE_BYTES + 2**20)), "16 MiB"),
    ):
        reply = await person.run_command("explore import", file=file)
        assert reply.is_private
        assert cause in reply.text
    assert (await harness.load_game()).entities.find_all(StarSystem) == []


async def test_ships_and_treasures_arrive_hidden_and_undo_removes_them(harness):
    await harness.create_crew(1)
    workspace_file = ("loot.rtw", serialize_workspace(build_ship_node(), build_treasure_node("Widow")))
    assert (
        "Imported 1 ship and 1 treasure" in (await harness.gm.run_command("explore import", file=workspace_file)).text
    )
    assert "Sunsear" in (await harness.gm.run_command("shipyard show", ship="Tern")).text
    assert "Bloodlust" in (await harness.gm.run_command("treasure hold", item="Widow")).text
    for command in ("shipyard fleet", "treasure hold", "campaign log"):
        text = (await harness.players[0].run_command(command)).text
        assert not any(name in text for name in ("Tern", "Widow"))
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert "Tern" not in (await harness.gm.run_command("shipyard fleet")).text
