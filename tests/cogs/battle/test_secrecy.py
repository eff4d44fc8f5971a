"""Tests that a battle's screens hide what the players have not detected."""

from rules.battle.generator import FoeSpec
from rules.battle.models import Battle, IntelLevel
from rules.battle.setup import add_ships_from_spec
from rules.ships.components import Component, ComponentCondition
from rules.ships.models import Ship
from tests.support.battle_screens import SECRET_TEXTS, load_battle_context, open_campaign_log, set_up_duel


async def test_an_augury_shows_players_only_what_it_found(harness):
    await set_up_duel(harness)
    player = harness.players[0]
    await player.select_option("Jackal")
    await player.run_command("campaign log")
    assert not [secret for secret in SECRET_TEXTS for message in player.visible_messages if secret in message.text]
    prompt_reply = await player.select_option("Focused Augury")
    assert "Target: crew 45" in prompt_reply.text
    await player.submit_modal(await player.press_button("Scrutiny +15"), target=40, d100=45)
    sheet = (
        await player.select_option(
            "Jackal", next(message for message in player.visible_messages if message.find_option("Lock on"))
        )
    ).messages[-1]
    assert "Range 9" in sheet.text
    assert "Hull 30/30" in sheet.text
    assert "Armour" not in sheet.text
    assert not await player.get_suggestions("battle add", "ship")


async def test_a_hidden_ship_is_on_no_players_screen(harness):
    await set_up_duel(harness, enemy_position=(30, 0))
    reply = await harness.gm.run_command("battle add", name="Lurker", hidden=True, distance=10)
    player = harness.players[0]
    await player.run_command("battle show")
    await open_campaign_log(player)
    assert "Lurker" in reply.text
    assert not [message for message in player.visible_messages if "Lurker" in message.text]
    await player.select_option("Active Augury")
    harness.script_dice(1)
    assert "Lurker · 10 VU" in (await player.press_button("Crew rolls")).text


async def test_public_screens_are_independent_of_unscanned_enemy_state(harness):
    def modify_enemy(game):
        ship = next(ship for ship in game.entities.find_all(Ship) if ship.npc)
        ship.add_component(Component(base="ghost_field"))
        ship.add_component(Component(base="defence_grid"))
        ship.weapons[0].add_condition(ComponentCondition.DAMAGED)
        ship.ghosting, ship.crew_rating, ship.hull_integrity, ship.morale, ship.history = True, 60, 9, 44, "haunted"

    async def capture_player_view():
        battle_message = (await harness.players[0].run_command("battle show")).public_messages[0]
        sheet = (await harness.players[0].select_option("Jackal", battle_message)).messages[-1]
        return battle_message.text, sheet.text, await battle_message.message.attachments[0].read()

    await set_up_duel(harness, enemy_position=(9, 0))
    await harness.players[0].press_button("Move")
    initial_view = await capture_player_view()
    await harness.edit_game(modify_enemy)
    assert "Hit and Run" in initial_view[0]
    assert await capture_player_view() == initial_view


async def test_hidden_ship_turn_looks_like_next_visible_ship_turn(harness):
    def add_hidden_ship(duel):
        add_ships_from_spec(duel.game, duel.battle, FoeSpec(name="Lurker"), "enemy", 90, silent=True)
        duel.battle.queue.append(duel.battle.units[-1].ship)

    async def capture_player_view():
        battle_message = (await harness.players[0].run_command("battle show")).public_messages[0]
        error_reply = await harness.players[0].press_button("Take its turn", battle_message)
        return battle_message.text, error_reply.text, await battle_message.message.attachments[0].read()

    await set_up_duel(harness, enemy_position=(60, 0), modify_duel=add_hidden_ship)
    await harness.players[0].press_button("Move")
    await harness.players[0].press_button("End turn")
    assert "Lurker is up" in (await harness.gm.press_button("GM")).text
    view_during_hidden_turn = await capture_player_view()
    await harness.gm.press_button("Skip this turn")
    await harness.edit_game(lambda game: game.entities.find_all(Battle)[0].recent.clear())
    assert (await load_battle_context(harness)).acting_combatant.name == "Jackal"
    assert await capture_player_view() == view_during_hidden_turn


async def test_one_press_plays_hidden_turn_and_next_visible_turn(harness):
    def add_hidden_ship(duel):
        add_ships_from_spec(duel.game, duel.battle, FoeSpec(name="Lurker"), "enemy", 90, silent=True)
        duel.start_turn(list(duel.battle_ctx.combatants.values())[-1])
        duel.battle.queue = [duel.enemy.id, duel.player.id]

    await set_up_duel(harness, enemy_position=(60, 0), modify_duel=add_hidden_ship)
    harness.script_dice(1, then=1)
    reply = await harness.gm.press_button("Take its turn")
    assert ("Jackal moves" in reply.text, "Lurker" in reply.text) == (True, False)
    battle_ctx = await load_battle_context(harness)
    assert (battle_ctx.acting_combatant.ship.flagship, bool(battle_ctx.battle.units[-1].trail)) == (True, True)


async def test_finished_battle_shows_final_ship_snapshots(harness):
    await set_up_duel(harness, modify_duel=lambda duel: setattr(duel.enemy.unit, "intel", IntelLevel.EVERYTHING))
    await harness.gm.run_command("battle end")
    await harness.edit_game(
        lambda game: [ship.add_component(Component(base="ghost_field")) for ship in game.entities.find_all(Ship)]
    )
    battle_message = (await harness.players[0].run_command("battle show", battle="Duel")).public_messages[0]
    sheet = (await harness.players[0].select_option("Jackal", battle_message)).text
    assert ("Combat Bridge" in sheet, "Ghost Field" in sheet) == (True, False)


async def test_gazetteer_battle_chapter_hides_secrets_from_players(harness):
    def damage_ships(duel):
        duel.player.ship.hull_integrity, duel.enemy.ship.hull_integrity = 28, 11

    async def export_battle_chapter(user, audience):
        (content,) = (
            await (await user.run_command("campaign export", what=audience)).messages[-1].read_attachments()
        ).values()
        return content.decode().split("## Battles")[1]

    await set_up_duel(harness, modify_duel=damage_ships)
    await harness.gm.run_command("battle add", name="Lurker", hidden=True)
    assert "Still being fought" in await export_battle_chapter(harness.players[0], "players")
    await harness.gm.run_command("battle end")
    player_text = await export_battle_chapter(harness.players[0], "players")
    gm_text = await export_battle_chapter(harness.gm, "gm")
    for expected_text in "### Duel", "Hull 35 → 28", "**Jackal** (enemy raider) survives.":
        assert expected_text in player_text
    for secret in "Lurker", "Wolfpack", "Hull 30 → 11":
        assert (secret in player_text, secret in gm_text) == (False, True), secret


async def test_daemonship_name_does_not_reveal_its_type(harness):
    await harness.create_crew(1)
    reply = await harness.gm.run_command("battle start", enemy="Daemonship")
    assert "Daemonship" not in reply.text + (await open_campaign_log(harness.players[0])).text
    assert "Voidfarer's own" in (await harness.gm.press_button("GM")).text
