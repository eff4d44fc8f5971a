"""Helpers for tests that drive a battle through the bot."""

from rules.battle.context import BattleContext
from rules.battle.models import Battle
from tests.support.battles import DuelFixture

SECRET_TEXTS = "Wolfpack", "Hull 30", "Armour", "Crew rating", "Scrutiny 50", "🔒 "


async def load_battle_context(harness):
    game = await harness.load_game()
    return BattleContext(game, (game.entities.find_all(Battle, open=True) or game.entities.find_all(Battle))[0])


async def set_up_duel(harness, explorers=2, enemy_position=(11, 0), modify_duel=lambda duel: None):
    """Start a battle against a raider named Jackal, with the flagship acting, and return its message."""
    await harness.create_crew(explorers)
    await harness.edit_game(lambda game: modify_duel(DuelFixture(enemy_position, game=game)))
    return (await harness.gm.run_command("battle show")).public_messages[0]


async def open_gm_ship_screen(harness, name="Jackal"):
    await harness.gm.press_button("GM")
    return await harness.gm.select_option(name)


async def open_campaign_log(user):
    return (await user.run_command("campaign log")).messages[0]
