"""Standalone tests, called tests and assistance."""

from rules.campaign.engine import run_scene
from rules.decisions import SkillCheck
from rules.skills import Modifier

STEP_PATTERN = r"/?(test|crew call|dice\.fate|decision\.assist)"


def _prepare_sheets(game):
    for explorer in game.crew:
        explorer.fate = 3
        explorer.set_target("Awareness", 40)
    check = SkillCheck(prompt="Keep watch", skills=["Awareness"], unseen=[Modifier("Zqhiddenterm", -10)])
    run_scene(game, "The watch", check)


async def set_up(harness):
    await harness.edit_game(_prepare_sheets)
    await harness.gm.run_command("crew call", skill="Awareness", secret=True, reason="Zqambush")
    await harness.gm.run_command("crew call", skill="Awareness")
    await harness.players[0].run_command("test", skill="Awareness", target=-100)
    await harness.players[0].run_command("test", skill="Awareness", target=300)
    await harness.players[0].run_command("test", target=-100)
